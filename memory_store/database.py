"""Opens a store's database, brings its format up to date, and runs transactions on it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from memory_store import schema, sqlite
from memory_store.errors import MemwalkError

MIGRATIONS = Path(__file__).with_name("migrations")


def path_of(location: str | Path) -> Path:
    name = str(location).removeprefix("sqlite:///")
    if "://" in name:
        raise MemwalkError(f"I can only open SQLite files, not {name.split('://')[0]} addresses.")
    return Path(name).expanduser().absolute()


class Database:
    def __init__(self, location: str | Path) -> None:
        self.path = path_of(location)
        with self.explaining():
            self._engine = sqlite.open_engine(self.path)
            self.connection: Connection = self._engine.connect()
        try:
            with self.transaction():
                self._migrate()
        except MemwalkError:
            self.close()
            raise

    @contextmanager
    def explaining(self, path: Path | None = None) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error, OSError) as error:
            cause = getattr(error, "orig", None) or getattr(error, "strerror", None) or error
            raise MemwalkError(
                f"I could not use {path or self.path} ({cause}), and nothing was saved or changed."
            ) from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.explaining(), self.connection.begin():
            yield

    def _migrate(self) -> None:
        revision = sqlite.revision_of(self.connection)
        if revision == schema.REVISION:
            return
        if revision and revision > schema.REVISION:
            raise MemwalkError(f"{self.path} was made by a newer Memwalk, so please upgrade to open it.")
        # Alembic is slow to import, and most starts do not need it.
        from alembic import command, config

        settings = config.Config(attributes={"connection": self.connection})
        settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(settings, "head")

    def erase_deleted(self) -> None:
        try:
            sqlite.erase_deleted(self.connection)
        except sqlite3.Error as error:
            raise MemwalkError(f"It is deleted, but I could not wipe its traces from {self.path} ({error}).") from error

    def close(self) -> None:
        self.connection.close()
        self._engine.dispose()
