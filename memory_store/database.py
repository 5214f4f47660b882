"""Opens a database, brings its format up to date, and runs transactions on it."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from memory_store import postgres, schema, sqlite
from memory_store.errors import MemwalkError
from memory_store.search import Search

log = logging.getLogger(__name__)
MIGRATIONS = Path(__file__).with_name("migrations")


def address_of(location: str | Path) -> Path | URL:
    name = str(location).removeprefix("sqlite:///")
    if "://" not in name:
        return Path(name).expanduser().absolute()
    if name.partition("://")[0] not in ("postgresql", "postgres", "postgresql+psycopg"):
        raise MemwalkError(f"I can open SQLite files and postgresql addresses, not {name.split('://')[0]} addresses.")
    try:
        return make_url(name)
    except (ArgumentError, ValueError):
        raise MemwalkError("That address is not of the form postgresql://user:password@host:5432/name.") from None


class Database:
    """One connection. `path` is None for PostgreSQL."""

    def __init__(self, location: str | Path) -> None:
        self.location, address = location, address_of(location)
        self.path = address if isinstance(address, Path) else None
        # The query may hold a password too.
        self.name = str(address if isinstance(address, Path) else address.set(query={}))
        with self.explaining():
            self._engine = sqlite.open_engine(address) if isinstance(address, Path) else postgres.open_engine(address)
            self.connection: Connection = self._engine.connect()

    @contextmanager
    def explaining(self, path: Path | None = None) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error, OSError) as error:
            cause = getattr(error, "orig", None) or getattr(error, "strerror", None) or error
            # PostgreSQL's further lines may quote a row.
            summary = str(cause).partition("\n")[0]
            raise MemwalkError(
                f"I could not use {path or self.name} ({summary}), and nothing was saved or changed."
            ) from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.explaining(), self.connection.begin():
            yield

    def revision(self) -> str | None:
        """The format that the tables are in; None where there are none yet."""
        with self.transaction():
            if not self.path:
                postgres.claim(self.connection, self.name)
            if not inspect(self.connection).has_table("alembic_version"):
                return None
            revision = str(self.connection.scalar(text("SELECT version_num FROM alembic_version")))
        if revision > schema.REVISION:
            raise MemwalkError(f"{self.name} was made by a newer Memwalk, so please upgrade to open it.")
        return revision

    def migrate(self) -> None:
        # Alembic is slow to import, and most starts do not need it.
        from alembic import command, config

        settings = config.Config(attributes={"connection": self.connection})
        settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        with self.transaction():
            if not self.path:
                postgres.claim(self.connection, self.name)
            command.upgrade(settings, "head")

    def search_for(self, owner: int) -> Search:
        return (sqlite.SqliteSearch if self.path else postgres.PostgresSearch)(self.connection, owner)

    def erase_deleted(self) -> None:
        """PostgreSQL's files and log are not ours to rewrite."""
        try:
            if self.path and not sqlite.erase_deleted(self.connection):
                log.warning("It is deleted, but traces stay in %s until every program has closed it.", self.name)
        except sqlite3.Error as error:
            raise MemwalkError(f"It is deleted, but I could not wipe its traces from {self.name} ({error}).") from error

    def close(self) -> None:
        self.connection.close()
        self._engine.dispose()
