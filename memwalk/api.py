"""The Python API."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from assistant.conversation import Assistant
from assistant.dialogue.reply import Reply
from memory_store.errors import MemwalkError
from memwalk.settings import open_assistant

__all__ = ["Diary", "MemwalkError", "Reply", "open_diary"]


class Diary:
    """`at` is the message's "now"; without an offset it is local time. Use a diary from one thread at a time."""

    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant

    def _send(self, text: str, at: datetime | None, only: str | None) -> Reply:
        reply = self._assistant.say(text, at or datetime.now(UTC), only)
        if reply.act == "error":
            raise MemwalkError(reply.text)
        return reply

    def say(self, text: str, at: datetime | None = None) -> Reply:
        """Whatever the chat takes."""
        return self._send(text, at, None)

    def tell(self, text: str, at: datetime | None = None) -> Reply:
        """Never taken for a question."""
        return self._send(text, at, "tell")

    def ask(self, question: str, at: datetime | None = None) -> Reply:
        """Never saved."""
        return self._send(question, at, "ask")


@contextmanager
def open_diary(
    db: str | Path | None = None, *, zone: str | None = None, date_order: str | None = None, user: str | None = None
) -> Iterator[Diary]:
    with open_assistant(db, zone, date_order, user) as assistant:
        yield Diary(assistant)
