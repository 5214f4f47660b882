"""Copies of a store: those that the user asks for, and a few rotating ones that are made by themselves."""

import logging
import secrets
import shutil
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import delete, func, insert, select, update

from memory_store import sqlite
from memory_store.database import Database
from memory_store.errors import MemwalkError
from memory_store.schema import REVISION, owners, settings, tokens

log = logging.getLogger(__name__)
KEPT_OF_EACH_KIND = 3
FOLDER, MARK = "backup folder", "backup mark"


def _set(database: Database, values: list[dict[str, str]]) -> None:
    database.connection.execute(delete(settings))
    if values:
        database.connection.execute(insert(settings), values)


class Backups:
    """Use it outside any transaction."""

    def __init__(self, database: Database) -> None:
        if not database.path:
            raise MemwalkError("A PostgreSQL store is copied and restored with pg_dump and pg_restore.")
        self._database, self._path, self._checked_on = database, database.path, ""
        self._usual_folder = Path(f"{database.path}.backups")

    @property
    def _mark(self) -> str:
        """Tells this store's copies from another's in a shared folder."""
        return self._read(MARK) or "memory"

    def _read(self, name: str) -> str | None:
        with self._database.transaction():
            return self._database.connection.scalars(select(settings.c.value).where(settings.c.name == name)).first()

    def _folder(self) -> Path:
        return Path(self._read(FOLDER) or self._usual_folder)

    def automatic(self) -> list[Path]:
        """With any that a crash left half written."""
        return sorted(self._folder().glob(f"{self._mark}.*.db*"))

    def keep(self, kind: str) -> Path:
        self.save(target := self._folder() / f"{self._mark}.{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}.{kind}.db")
        for old in [path for path in self.automatic() if f".{kind}.db" in path.name][:-KEPT_OF_EACH_KIND]:
            old.unlink(missing_ok=True)
        return target

    def keep_daily(self) -> None:
        """A failure is reported, and must not fail the message that has just been saved."""
        if self._checked_on != (today := f"{datetime.now(UTC):%Y-%m-%d}"):
            self._checked_on = today
            try:
                if not any(f".{today}-" in path.name and path.suffix == ".db" for path in self.automatic()):
                    self.keep("daily")
            except (MemwalkError, OSError) as error:
                log.warning("Today's backup was not made. %s", error)

    def start_afresh(self) -> None:
        """Older copies hold what has just been forgotten."""
        folder = self._folder()
        try:
            if folder != self._usual_folder and not folder.is_dir():
                raise FileNotFoundError(0, "it is not there", folder)
            for path in self.automatic():
                path.unlink(missing_ok=True)
        except OSError as error:
            raise MemwalkError(f"It is forgotten here, but not in the copies in {folder}: {error.strerror}.") from None
        self._checked_on = ""
        self.keep_daily()

    def move_to(self, folder: Path) -> None:
        """The folder is kept in the store, so that every process that forgets finds the copies."""
        folder, mark = folder.expanduser().absolute(), f"memory-{secrets.token_hex(3)}"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for path in self.automatic():
                shutil.move(path, folder / f"{mark}.{path.name.partition('.')[2]}")
        except OSError as error:
            raise MemwalkError(f"I could not use {folder}: {error.strerror}.") from None
        with self._database.transaction():
            _set(self._database, [{"name": FOLDER, "value": str(folder)}, {"name": MARK, "value": mark}])

    def save(self, target: Path) -> None:
        if target.exists():
            raise MemwalkError(f"{target} exists already, so I left it alone.")
        with self._database.explaining(target):
            sqlite.copy(self._path, target)

    def restore(self, source: Path) -> Path:
        """Returns a copy of what the store held before. The source is only read."""
        with tempfile.TemporaryDirectory(dir=self._path.parent) as folder:
            with self._database.explaining(source):
                sqlite.check_is_store(source)
                sqlite.copy(source, staged := Path(folder, source.name))
            with self._database.transaction():
                run = self._database.connection.execute
                generation = run(select(func.max(owners.c.generation))).scalar() or 0
                own_settings = [row._asdict() for row in run(select(settings))]
                valid = run(select(tokens.c.digest)).scalars().all()
            with closing(Database(staged)) as restored:
                if restored.revision() != REVISION:
                    restored.migrate()
                with restored.transaction():
                    # Every process that has the store open must see that its index is out of date.
                    restored.connection.execute(update(owners).values(generation=owners.c.generation + generation + 1))
                    _set(restored, own_settings)
                    # A token that has been revoked since stays so.
                    restored.connection.execute(delete(tokens).where(tokens.c.digest.not_in(valid)))
            before = self.keep("before-restore")
            with self._database.explaining():
                sqlite.overwrite(self._database.connection, staged)
        return before
