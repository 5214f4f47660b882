"""What a process keeps in memory of one owner's graph: names, links, trips and the memories last read."""

from collections.abc import Iterable

import numpy as np
from sqlalchemy import Connection, Integer, bindparam, func, select, update

from memory_store.entities import Entities
from memory_store.graph import Days, Link, Memory
from memory_store.knowledge import Knowledge
from memory_store.schema import links, memories, owners, parts
from memory_store.search import Search

LONGEST_TRIP = 60
AWAY_TOPICS = ("trip", "stay")
OWNER, SEEN = bindparam("owner", type_=Integer), bindparam("seen", type_=Integer)
NEWEST = select(
    *(select(func.max(table.c.id)).where(table.c.owner == OWNER).scalar_subquery() for table in (memories, links))
)
NEW_MEMORIES = memories.c.owner == OWNER, memories.c.id > SEEN, memories.c.repeat_of.is_(None)
NEW_TRIPS = select(*memories.c["id", "first_day", "last_day"]).where(
    *NEW_MEMORIES, memories.c.status == "did", memories.c.topic.in_(AWAY_TOPICS), ~memories.c.vague
)
NEW_NAMES = (
    select(parts.c.role, parts.c.text, func.count())
    .join(memories)
    .where(*NEW_MEMORIES, parts.c.name.is_not(None))
    .group_by(parts.c.role, parts.c.text)
    .order_by(func.min(parts.c.id))
)
NEW_LINKS = select(links).where(links.c.owner == OWNER, links.c.id > SEEN).order_by(links.c.id)
OUTDATE = (
    update(owners).where(owners.c.id == OWNER).values(generation=owners.c.generation + 1).returning(owners.c.generation)
)


class Index:
    """Rows that were added are caught up with; any other change moves the generation, and all is read again."""

    def __init__(self, connection: Connection, owner: int, knowledge: Knowledge, search: Search) -> None:
        self._run, self._owner, self._knowledge, self._search = connection.execute, owner, knowledge, search
        self.discard()

    def discard(self) -> None:
        self._generation: int | None = None
        self._last_memory = self._last_link = 0
        self._trips = np.zeros((0, 3), np.int64)  # id, first day, last day
        self._entities = Entities(self._knowledge)
        self.recalled: dict[int, Memory] = {}
        self.is_behind = True
        self._knowledge.discard()
        self._search.discard()

    def begin(self, generation: int) -> None:
        """Another process may have written since the last transaction."""
        if generation != self._generation:
            self.discard()
        self._generation, self.is_behind = generation, True

    def outdate(self) -> None:
        """In this process and every other."""
        self.begin(self._run(OUTDATE, {"owner": self._owner}).scalar_one())

    def _catch_up(self) -> None:
        if not self.is_behind:
            return
        last_memory, last_link = (found or 0 for found in self._run(NEWEST, {"owner": self._owner}).one())
        if last_memory > self._last_memory:
            since = {"owner": self._owner, "seen": self._last_memory}
            trips = [(key, first.toordinal(), last.toordinal()) for key, first, last in self._run(NEW_TRIPS, since)]
            self._trips = np.vstack([self._trips, *(trip for trip in trips if trip[2] - trip[1] < LONGEST_TRIP)])
            for role, name, times in self._run(NEW_NAMES, since):
                self._entities.mention(role, name, times)
        if last_link > self._last_link:
            for row in self._run(NEW_LINKS, {"owner": self._owner, "seen": self._last_link}):
                self._entities.link(Link(row.subject, row.relation, row.object))
        self._last_memory, self._last_link, self.is_behind = last_memory, last_link, False

    @property
    def entities(self) -> Entities:
        self._catch_up()
        return self._entities

    def trips_around(self, spans: Iterable[Days]) -> dict[Days, list[int]]:
        self._catch_up()
        ids, first, last = self._trips.T
        return {
            days: ids[(first <= days.first.toordinal()) & (days.last.toordinal() <= last)].tolist()
            for days in set(spans)
        }
