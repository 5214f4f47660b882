"""What a process keeps in memory to search a store: vectors, days and names."""

from datetime import date

import numpy as np
from sqlalchemy import Connection, Integer, bindparam, select

from memory_store import rows
from memory_store.entities import Entities
from memory_store.graph import VECTOR_SIZE, Days, Floats, Link
from memory_store.knowledge import Knowledge
from memory_store.roles import NAMING_ROLES
from memory_store.schema import links, memories, owners, parts

OWNER, SEEN = bindparam("owner", type_=Integer), bindparam("seen", type_=Integer)
GENERATION = select(owners.c.generation).where(owners.c.id == OWNER)
NEW_MEMORIES = (
    select(*memories.c["id", "first_day", "last_day", "status", "topic", "vague", "slot", "vector"])
    .where(memories.c.owner == OWNER, memories.c.id > SEEN, memories.c.repeat_of.is_(None))
    .order_by(memories.c.id)
)
NEW_NAMES = (
    select(parts.c.role, parts.c.text)
    .join(memories)
    .where(memories.c.owner == OWNER, memories.c.id > SEEN, parts.c.role.in_(NAMING_ROLES))
    .order_by(parts.c.id)
)
NEW_LINKS = select(links).where(links.c.owner == OWNER, links.c.id > SEEN).order_by(links.c.id)
LONGEST_TRIP = 60
AWAY_TOPICS = ("trip", "stay")


def _table_row(key: int, first: date, last: date, status: str, topic: str, vague: bool, slot: str | None) -> list[int]:
    is_trip = status == "did" and topic in AWAY_TOPICS and not vague
    return [key, first.toordinal(), last.toordinal(), status == "fact" or slot is not None, is_trip]


class Index:
    def __init__(self, connection: Connection, owner: int, knowledge: Knowledge) -> None:
        self._run, self._owner, self._knowledge = connection.execute, owner, knowledge
        self.discard()

    def discard(self) -> None:
        self._generation: int | None = None
        self._last_link = 0
        self._table = np.zeros((0, 5), np.int64)  # id, first day, last day, is a fact, is a trip
        self._vectors = np.zeros((0, VECTOR_SIZE), np.float32)
        self.entities = Entities(self._knowledge)

    def refresh(self) -> None:
        """Catch up with what this or any other process has written."""
        generation = self._run(GENERATION, {"owner": self._owner}).scalar_one()
        if generation != self._generation:
            self.discard()
            self._knowledge.reload()
            self._generation = generation
        since = {"owner": self._owner, "seen": int(self._table[-1, 0]) if len(self._table) else 0}
        if fresh := self._run(NEW_MEMORIES, since).all():
            table = [_table_row(*row[:-1]) for row in fresh]
            vectors = rows.unpack(b"".join(row.vector for row in fresh)).reshape(-1, VECTOR_SIZE)
            self._table, self._vectors = np.concatenate([self._table, table]), np.concatenate([self._vectors, vectors])
            for role, name in self._run(NEW_NAMES, since):
                self.entities.mention(role, name)
        for row in self._run(NEW_LINKS, {"owner": self._owner, "seen": self._last_link}):
            self.entities.link(Link(row.subject, row.relation, row.object))
            self._last_link = row.id

    def nearest(self, vector: Floats, days: Days, limit: int) -> list[int]:
        """Facts pass the filter on days, since they hold beyond the day that they were told."""
        ids, first, last, is_fact, _ = self._table.T
        allowed = np.flatnonzero(is_fact | ((first <= days.last.toordinal()) & (last >= days.first.toordinal())))
        return list(ids[allowed[np.argsort(-(self._vectors @ vector)[allowed], kind="stable")[:limit]]].tolist())

    def newest(self, count: int) -> list[int]:
        return list(self._table[-count:, 0].tolist())

    def trips_around(self, spans: list[Days]) -> list[int]:
        ids, first, last, _, _ = self._table[self._table[:, 4] == 1].T
        starts = np.array([days.first.toordinal() for days in spans])[:, None]
        return list(ids[((first <= starts) & (starts <= last)).any(0) & (last - first < LONGEST_TRIP)].tolist())
