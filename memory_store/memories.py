"""Writes derived memories, and reads them with their neighbours in the graph."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date

from sqlalchemy import Connection, Executable, bindparam, delete, insert, select, union, update

from memory_store import rows
from memory_store.graph import Days, Link, Memory, Part
from memory_store.index import Index
from memory_store.knowledge import Knowledge
from memory_store.rows import IDS, MORE_IDS, among
from memory_store.schema import links, memories, parts
from memory_store.search import Search
from memory_store.words import stems_of

MOST_RECALLED, READ_AT_ONCE = 4000, 2000
# Statements are built once, since building one takes longer than running it.
ID, DAY = memories.c.id, memories.c.first_day
OWN = select(ID).where(memories.c.owner == bindparam("owner"))
ORIGINALS = OWN.where(memories.c.repeat_of.is_(None))
ROWS, PARTS = select(memories).where(ID.in_(IDS)), select(parts).where(parts.c.memory_id.in_(IDS)).order_by(parts.c.id)
ADD, ADD_PARTS = insert(memories).returning(ID), insert(parts)
SAME_DAYS = OWN.where(*(memories.c[name] == bindparam(name) for name in ("first_day", "last_day", "topic")))
OF_ENTRIES, REPEATS = (select(ID).where(column.in_(IDS)) for column in memories.c["entry_id", "repeat_of"])
TOLD_WITH = union(OF_ENTRIES, select(ID).where(memories.c.follows.in_(MORE_IDS)))
IN_SLOTS = ORIGINALS.where(memories.c.slot.in_(bindparam("slots")))
NEWEST = ORIGINALS.order_by(ID.desc()).limit(bindparam("count"))
EPISODES = ORIGINALS.where(memories.c.status != "note").limit(bindparam("count"))
BEFORE = EPISODES.where(bindparam("day") > DAY).order_by(DAY.desc(), ID.desc())
FROM = EPISODES.where(bindparam("day") <= DAY).order_by(DAY, ID)


class Memories:
    def __init__(self, connection: Connection, owner: int, knowledge: Knowledge, search: Search, index: Index) -> None:
        self._run, self._owner = connection.execute, owner
        self._knowledge, self._search, self._index = knowledge, search, index

    def add(self, memory: Memory) -> Memory:
        values = {"owner": self._owner, **rows.memory_columns(memory)}
        memory = replace(memory, id=self._run(ADD, values).scalar_one())
        self._write_parts(memory)
        self._index.is_behind = True
        return memory

    def change(self, memory: Memory) -> Memory:
        self._run(update(memories).where(memories.c.id == memory.id).values(rows.memory_columns(memory)))
        self._run(delete(parts).where(parts.c.memory_id == memory.id))
        self._write_parts(memory)
        self._index.outdate()
        return memory

    def _write_parts(self, memory: Memory) -> None:
        if memory.parts:
            of = {"owner": self._owner, "memory_id": memory.id}
            self._run(ADD_PARTS, [of | rows.part_columns(part) for part in memory.parts])
        self.index_words(memory)

    def index_words(self, memory: Memory) -> None:
        """What the world knows of a memory's parts is indexed with it, so that "sci-fi" finds Dune."""
        if memory.repeat_of is None:
            known = (path[-1].object for part in memory.parts for path in self._knowledge.about(part.text, part.role))
            unsaid = (part.text for part in memory.parts if part.text not in memory.text)
            self._search.add(memory, stems_of(" ".join((memory.text, *unsaid, *known))))

    def link(self, entry_id: int, link: Link) -> None:
        edge = {"subject": link.subject, "relation": link.relation, "object": link.object}
        self._run(insert(links), {"owner": self._owner, "entry_id": entry_id, **edge})
        self._index.is_behind = True

    def clear(self, entry_ids: Collection[int]) -> None:
        """Remove all that was derived from these entries."""
        for table in memories, links:
            self._run(delete(table).where(among(table.c.entry_id, entry_ids)))
        self._index.outdate()

    def _ids(self, statement: Executable, **values: object) -> Sequence[int]:
        return self._run(statement, {"owner": self._owner, **values}).scalars().all()

    def _read(self, ids: Sequence[int]) -> Iterator[Memory]:
        """Every read ends here, which is where other owners' rows are turned away."""
        for start in range(0, len(ids), READ_AT_ONCE):
            chosen = {"ids": ids[start : start + READ_AT_ONCE]}
            edges: dict[int, list[Part]] = defaultdict(list)
            for row in self._run(PARTS, chosen).all():
                edges[row.memory_id].append(rows.part_from(row))
            found = (row for row in self._run(ROWS, chosen).all() if row.owner == self._owner)
            yield from (rows.memory_from(row, edges[row.id]) for row in found)

    def get(self, ids: Iterable[int]) -> list[Memory]:
        """In order of time."""
        recalled, wanted = self._index.recalled, sorted(set(ids))
        found = [recalled[key] for key in wanted if key in recalled]
        if fresh := list(self._read([key for key in wanted if key not in recalled])):
            if len(recalled) + len(fresh) > MOST_RECALLED:
                recalled.clear()
            recalled.update((memory.id, memory) for memory in fresh[:MOST_RECALLED])
        return sorted(found + fresh, key=lambda memory: memory.moment)

    def each(self) -> Iterator[Memory]:
        """A few at a time, in the order saved."""
        return self._read(self._ids(OWN.order_by(ID)))

    def of_entries(self, entry_ids: Iterable[int]) -> list[Memory]:
        found = self.get(self._ids(OF_ENTRIES, ids=list(entry_ids)))
        return sorted(found, key=lambda memory: (memory.passage.entry_id, memory.passage.start))

    def repeats_of(self, ids: Iterable[int]) -> list[Memory]:
        return self.get(self._ids(REPEATS, ids=list(ids)))

    def on_same_days(self, memory: Memory) -> list[Memory]:
        return self.get(
            self._ids(SAME_DAYS, first_day=memory.days.first, last_day=memory.days.last, topic=memory.topic)
        )

    def in_slots(self, slots: Collection[str]) -> list[Memory]:
        return self.get(self._ids(IN_SLOTS, slots=list(slots))) if slots else []

    def told_with(self, these: Sequence[Memory]) -> list[Memory]:
        """The other memories of the same entries, and of those told minutes before or after."""
        own = {memory.passage.entry_id for memory in these}
        earlier = {memory.follows for memory in these if memory.follows}
        near = self._ids(TOLD_WITH, ids=list(own | earlier), more=list(own)) if these else ()
        return self.get(set(near) - {memory.id for memory in these})

    def newest(self, count: int) -> Sequence[int]:
        return self._ids(NEWEST, count=count)

    def beside_in_time(self, days: Days, count: int) -> list[int]:
        """The episodes that begin nearest before and after the start of these days, and after their end."""
        sides = [(BEFORE, days.first), (FROM, days.first)] + [(FROM, days.last)] * (days.first < days.last < date.max)
        return [found for side, day in sides for found in self._ids(side, day=day, count=count)]
