import os
import re
import subprocess
import sys
from datetime import datetime, timedelta
from uuid import uuid4
from zoneinfo import ZoneInfo

import httpx
import psycopg
import pytest
from hypothesis import settings
from sqlalchemy import make_url

from assistant.conversation import Assistant
from assistant.dialogue.turn import Models
from assistant.importers.importing import run_import
from assistant.importers.records import Setting
from memory_store.store import open_store

# No test may reach a real diary.
os.environ.pop("MEMWALK_DB", None)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.register_profile("fuzz", deadline=None, max_examples=60_000)
settings.load_profile("seeded")


class Chat:
    """Talks to the real models and a real store. Time starts on Friday 14 March 2025 and moves a minute a message."""

    def __init__(self, assistant):
        self.assistant, self.store = assistant, assistant.store
        self.now = datetime(2025, 3, 14, 9)

    def __call__(self, text, at=None):
        self.now = datetime.fromisoformat(at) if at else self.now + timedelta(minutes=1)
        return self.assistant.say(text, self.now)

    def take(self, path, date_order=None, dry_run=False):
        setting = Setting(self.now.replace(tzinfo=self.assistant.zone), date_order)
        return list(run_import(self.assistant, path, setting, dry_run))[-1]

    def entries(self):
        with self.store.transaction():
            return [entry.text for entry in self.store.journal.entries()]

    def memories(self):
        with self.store.transaction():
            return sorted(self.store.memories.each(), key=lambda memory: memory.moment)

    def bytes_on_disk(self):
        return b"".join(
            path.read_bytes() for path in self.store.database.path.parent.rglob("*") if path.is_file()
        ).lower()


class Server:
    """A real `memwalk serve` on a free loopback port."""

    token = "a-token-for-tests"

    def __init__(self, db, *options):
        self.db, self.options, self.port = db, options, 0
        self.start()

    def start(self):
        command = [sys.executable, "-m", "memwalk", "serve", "--db", self.db, "--zone", "UTC", "--port", self.port]
        self.process = subprocess.Popen(
            list(map(str, [*command, *self.options])),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | {"MEMWALK_TOKEN": self.token},
        )
        self.link, self.port = re.search(r"http\S+:(\d+)/#\S+", self.process.stdout.readline()).group(0, 1)
        self.url = self.link.split("/#")[0]
        headers = {"Authorization": f"Bearer {self.token}"}
        self.client = httpx.Client(base_url=self.url, headers=headers, trust_env=False, timeout=60)

    def stop(self):
        """Returns the rest of its log."""
        self.client.close()
        self.process.terminate()
        return "" if self.process.stdout.closed else self.process.communicate()[0]

    def say(self, text, **fields):
        return self.client.post("/api/messages", json={"say": text, **fields}).json()


@pytest.fixture
def serve(location):
    servers = []

    def start(*options, db=location):
        servers.append(Server(db, *options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        (path := tmp_path / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def models():
    return Models.load()


@pytest.fixture(scope="session")
def postgres_server():
    if not (address := os.environ.get("MEMWALK_TEST_POSTGRES")):
        pytest.skip("needs PostgreSQL with pgvector: run `.ci/postgres make test`, or set MEMWALK_TEST_POSTGRES")
    with psycopg.connect(address, autocommit=True) as connection:
        yield connection, make_url(address)


@pytest.fixture
def location(request, tmp_path):
    """An empty database: a SQLite file, and a PostgreSQL one too for a test that is marked `both_databases`."""
    if getattr(request, "param", "sqlite") == "sqlite":
        yield tmp_path / "store" / "memory.db"
        return
    connection, address = request.getfixturevalue("postgres_server")
    connection.execute(f"CREATE DATABASE {(name := f'test_{uuid4().hex}')}")
    yield address.set(database=name).render_as_string(hide_password=False)
    connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("location", ["sqlite", "postgres"], indirect=True)


@pytest.fixture
def store(location):
    with open_store(location) as opened:
        yield opened


@pytest.fixture
def chat(store, models):
    return Chat(Assistant(store, models, ZoneInfo("Europe/London"), "DMY"))
