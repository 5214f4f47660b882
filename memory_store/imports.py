"""Which entries came in together, so that an import can be undone as a whole."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, func, insert, select

from memory_store.schema import entries, imports


@dataclass(frozen=True)
class Import:
    id: int
    name: str
    at: str
    entries: int


class Imports:
    def __init__(self, connection: Connection, owner: int) -> None:
        self._run, self._owner = connection.execute, owner

    def begin(self, name: str, at: datetime) -> int:
        values = {"owner": self._owner, "name": name, "at": at.isoformat(timespec="seconds")}
        return int(self._run(insert(imports).returning(imports.c.id), values).scalar_one())

    def all(self) -> list[Import]:
        """Newest first."""
        found = select(imports.c.id, imports.c.name, imports.c.at, func.count()).join(entries).group_by(imports.c.id)
        return [Import(*row) for row in self._run(found.where(imports.c.owner == self._owner).order_by(-imports.c.id))]

    def entry_ids(self, import_id: int) -> list[int]:
        return list(self._run(select(entries.c.id).where(entries.c.import_id == import_id)).scalars())

    def remove(self, import_id: int) -> None:
        """Its entries go with it."""
        self._run(delete(imports).where(imports.c.id == import_id, imports.c.owner == self._owner))
