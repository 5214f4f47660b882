from contextlib import closing
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import settings

from assistant.conversation import Assistant
from assistant.dialogue.turn import Models
from memory_store.store import Store

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


class Chat:
    """Talks to the real models and a real store. Time starts on Friday 14 March 2025 and moves a minute a message."""

    def __init__(self, assistant):
        self.assistant, self.store = assistant, assistant.store
        self.now = datetime(2025, 3, 14, 9)

    def __call__(self, text, at=None):
        self.now = datetime.fromisoformat(at) if at else self.now + timedelta(minutes=1)
        return self.assistant.say(text, self.now)

    def entries(self):
        with self.store.transaction():
            return [entry.text for entry in self.store.journal.entries()]

    def memories(self):
        with self.store.transaction():
            return self.store.memories.all()

    def bytes_on_disk(self):
        return b"".join(path.read_bytes() for path in self.store.database.path.parent.iterdir()).lower()


@pytest.fixture(scope="session")
def models():
    return Models.load()


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "store" / "memory.db")) as opened:
        yield opened


@pytest.fixture
def chat(store, models):
    return Chat(Assistant(store, models, ZoneInfo("Europe/London"), "DMY"))
