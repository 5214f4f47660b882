"""One owner's memory graph."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import bindparam, select, update

from memory_store import schema
from memory_store.backups import Backups
from memory_store.database import Database
from memory_store.entities import Entities
from memory_store.errors import MemwalkError
from memory_store.graph import ALWAYS, Days, Floats
from memory_store.history import History
from memory_store.imports import Imports
from memory_store.index import Index
from memory_store.journal import Journal
from memory_store.knowledge import STARTER, Knowledge, World, open_starter
from memory_store.memories import Memories
from memory_store.receipts import Receipts
from memory_store.schema import owners
from memory_store.tokens import Tokens
from memory_store.users import DEFAULT_USER, Users
from memory_store.words import stems_of

MOST_NAMES = 30
# On PostgreSQL this makes one owner's transactions take turns, as SQLite's all do.
LOCK = (
    select(owners.c.generation, owners.c.derived_by)
    .where(owners.c.id == bindparam("owner"))
    .with_for_update(key_share=True)
)
OTHER_MODELS = "These memories now come from another version's models, so nothing was saved. Please restart Memwalk."


class Store:
    """Use it inside `transaction()`. Once `used_with` is a fingerprint, it refuses memories that have another."""

    def __init__(self, database: Database, owner: int, starter: World, used_with: str | None = None) -> None:
        self.database, self.owner, self._starter, self.used_with = database, owner, starter, used_with
        connection = database.connection
        self._search = database.search_for(owner)
        self.knowledge = Knowledge(connection, owner, starter)
        self.journal = Journal(connection, owner)
        self.index = Index(connection, owner, self.knowledge, self._search)
        self.memories = Memories(connection, owner, self.knowledge, self._search, self.index)
        self.history = History(connection, owner, self.memories)
        self.imports = Imports(connection, owner)
        self.receipts = Receipts(connection, owner)
        self.tokens = Tokens(connection, owner)

    def of(self, owner: int) -> "Store":
        """Another owner's, on the same connection."""
        return Store(self.database, owner, self._starter)

    @contextmanager
    def apart(self) -> Iterator["Store"]:
        """The same memories on a connection of their own, for long work."""
        with closing(Database(self.database.location)) as database, open_starter(self._starter.path) as starter:
            yield Store(database, self.owner, starter, self.used_with)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            with self.database.transaction():
                if not (owner := self.database.connection.execute(LOCK, {"owner": self.owner}).first()):
                    raise MemwalkError("This user has been removed, so nothing was saved.")
                if self.used_with not in (None, owner.derived_by):
                    raise MemwalkError(OTHER_MODELS)
                self.index.begin(owner.generation)
                yield
        except BaseException:
            # The index may hold rows that were rolled back.
            self.index.discard()
            raise

    @property
    def derived_by(self) -> str:
        """The fingerprint of the models whose vectors and tags are stored; empty for a new owner."""
        return str(self.database.connection.execute(LOCK, {"owner": self.owner}).one().derived_by)

    @derived_by.setter
    def derived_by(self, fingerprint: str) -> None:
        self.database.connection.execute(update(owners).where(owners.c.id == self.owner), {"derived_by": fingerprint})

    @property
    def entities(self) -> Entities:
        return self.index.entities

    def candidates(self, phrases: Sequence[str], vector: Floats, days: Days | None, limit: int) -> list[int]:
        """The first memory slots: up to `limit` by meaning, and as many by words and names."""
        names = dict.fromkeys(name for phrase in phrases for name in self.entities.meant_by(phrase))
        stems = [stems_of(phrase) for phrase in (*phrases, *list(names)[:MOST_NAMES])]
        grams = {" ".join(run[n : n + size]) for run in stems for size in (1, 2) for n in range(len(run))}
        by_words = self._search.by_words(sorted(grams), days or ALWAYS, limit, False)
        return list(dict.fromkeys([*by_words, *self._search.by_meaning(vector, days or ALWAYS, limit)]))

    def containing(self, words: str, days: Days | None = None, limit: int = 1_000_000) -> list[int]:
        """The memories that hold every one of these words, best first."""
        return self._search.by_words(stems_of(words), days or ALWAYS, limit, True)


@contextmanager
def open_database(location: str | Path) -> Iterator[Database]:
    """In today's format. A file in an older one is copied first."""
    with closing(Database(location)) as database:
        if (revision := database.revision()) != schema.REVISION:
            if revision and database.path:
                Backups(database).keep("before-migration")
            database.migrate()
        yield database


@contextmanager
def open_store(location: str | Path, user: str = DEFAULT_USER, starter: Path | None = STARTER) -> Iterator[Store]:
    with open_database(location) as database, open_starter(starter) as world:
        with database.transaction():
            owner = Users(database.connection).find(user)
        yield Store(database, owner, world)
