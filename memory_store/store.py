"""One owner's memory graph."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from memory_store import sqlite
from memory_store.database import Database
from memory_store.entities import Entities
from memory_store.graph import Days, Floats
from memory_store.history import History
from memory_store.imports import Imports
from memory_store.index import Index
from memory_store.journal import Journal
from memory_store.knowledge import STARTER, Knowledge
from memory_store.memories import Memories
from memory_store.receipts import Receipts
from memory_store.schema import owners
from memory_store.tokens import Tokens
from memory_store.words import stems_of

ALWAYS = Days(date.min, date.max)
MOST_NAMES = 30


class Store:
    """Use it inside `transaction()`."""

    def __init__(self, location: str | Path, owner: int = 1, starter: Path | None = STARTER) -> None:
        self.database, self._owner = Database(location), owner
        connection = self.database.connection
        self.knowledge = Knowledge(connection, owner, starter)
        self.journal = Journal(connection, owner)
        self.memories = Memories(connection, owner, self.knowledge)
        self.index = Index(connection, owner, self.knowledge)
        self.history = History(connection, owner, self.memories)
        self.imports = Imports(connection, owner)
        self.receipts = Receipts(connection, owner)
        self.tokens = Tokens(connection, owner)
        with self.transaction():
            newcomer = {"id": owner, "generation": 0, "dialogue": {}, "secret": secrets.token_hex()}
            connection.execute(sqlite.insert_new(owners), newcomer)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            with self.database.transaction():
                yield
        except BaseException:
            # The index may hold rows that were rolled back.
            self.index.discard()
            raise

    @property
    def entities(self) -> Entities:
        self.index.refresh()
        return self.index.entities

    def candidates(self, phrases: Sequence[str], vector: Floats, days: Days | None, limit: int) -> list[int]:
        """The first memory slots: up to `limit` by meaning, and as many by words and names."""
        entities = self.entities
        names = dict.fromkeys(name for phrase in phrases for name in entities.meant_by(phrase))
        stems = [stems_of(phrase) for phrase in (*phrases, *list(names)[:MOST_NAMES])]
        grams = {" ".join(run[n : n + size]) for run in stems for size in (1, 2) for n in range(len(run))}
        by_words = sqlite.search(self.database.connection, self._owner, sorted(grams), days or ALWAYS, limit, False)
        return list(dict.fromkeys([*by_words, *self.index.nearest(vector, days or ALWAYS, limit)]))

    def containing(self, words: str, days: Days | None = None, limit: int = 1_000_000) -> list[int]:
        """The memories that hold every one of these words, best first."""
        return sqlite.search(self.database.connection, self._owner, stems_of(words), days or ALWAYS, limit, True)

    def close(self) -> None:
        self.knowledge.close()
        self.database.close()
