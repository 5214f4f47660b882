"""Writes derived memories, and reads them with their neighbours in the graph."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, insert, select, update

from memory_store import rows, sqlite
from memory_store.graph import Days, Link, Memory, Part
from memory_store.knowledge import Knowledge
from memory_store.rows import among
from memory_store.schema import links, memories, owners, parts
from memory_store.words import stems_of

PARTS = select(parts).where(parts.c.memory_id.in_(bindparam("ids", literal_execute=True))).order_by(parts.c.id)
ADD, ADD_PARTS = insert(memories).returning(memories.c.id), insert(parts)
SAME_DAYS = select(memories).where(
    *(memories.c[name] == bindparam(name) for name in ("owner", "first_day", "last_day", "topic"))
)


class Memories:
    def __init__(self, connection: Connection, owner: int, knowledge: Knowledge) -> None:
        self._connection, self._run = connection, connection.execute
        self._owner, self._knowledge = owner, knowledge

    def add(self, memory: Memory) -> Memory:
        values = {"owner": self._owner, **rows.memory_columns(memory)}
        memory = replace(memory, id=self._run(ADD, values).scalar_one())
        self._write_parts(memory)
        return memory

    def change(self, memory: Memory) -> Memory:
        self._run(update(memories).where(memories.c.id == memory.id).values(rows.memory_columns(memory)))
        self._run(delete(parts).where(parts.c.memory_id == memory.id))
        self._write_parts(memory)
        self.outdate_indexes()
        return memory

    def _write_parts(self, memory: Memory) -> None:
        if memory.parts:
            self._run(ADD_PARTS, [{"memory_id": memory.id, **rows.part_columns(part)} for part in memory.parts])
        self.index_words(memory)

    def index_words(self, memory: Memory) -> None:
        """What the world knows of a memory's parts is indexed with it, so that "sci-fi" finds Dune."""
        if memory.repeat_of is None:
            known = (path[-1].object for part in memory.parts for path in self._knowledge.about(part.text, part.role))
            unsaid = (part.text for part in memory.parts if part.text not in memory.text)
            sqlite.index_words(self._connection, memory.id, stems_of(" ".join((memory.text, *unsaid, *known))))

    def link(self, entry_id: int, link: Link) -> None:
        edge = {"subject": link.subject, "relation": link.relation, "object": link.object}
        self._run(insert(links), {"owner": self._owner, "entry_id": entry_id, **edge})

    def clear(self, entry_ids: Collection[int]) -> None:
        """Remove all that was derived from these entries."""
        for table in memories, links:
            self._run(delete(table).where(among(table.c.entry_id, entry_ids)))
        self.outdate_indexes()

    def outdate_indexes(self) -> None:
        self._run(update(owners).where(owners.c.id == self._owner).values(generation=owners.c.generation + 1))

    def _where(self, *conditions: ColumnElement[bool]) -> list[Memory]:
        return self._with_parts(self._run(select(memories).where(*conditions)))

    def _with_parts(self, selected: Iterable[Row[Any]]) -> list[Memory]:
        found = [row for row in selected if row.owner == self._owner]
        edges: dict[int, list[Part]] = defaultdict(list)
        for row in self._run(PARTS, {"ids": [row.id for row in found]}) if found else ():
            edges[row.memory_id].append(rows.part_from(row))
        return sorted((rows.memory_from(row, edges[row.id]) for row in found), key=lambda memory: memory.moment)

    def all(self) -> list[Memory]:
        return self._where(memories.c.owner == self._owner)

    def get(self, ids: Iterable[int]) -> list[Memory]:
        return self._where(among(memories.c.id, ids))

    def of_entries(self, entry_ids: Iterable[int]) -> list[Memory]:
        found = self._where(among(memories.c.entry_id, entry_ids))
        return sorted(found, key=lambda memory: (memory.passage.entry_id, memory.passage.start))

    def repeats_of(self, ids: Iterable[int]) -> list[Memory]:
        return self._where(among(memories.c.repeat_of, ids))

    def on_same_days(self, memory: Memory) -> list[Memory]:
        same = {"first_day": memory.days.first, "last_day": memory.days.last, "topic": memory.topic}
        return self._with_parts(self._run(SAME_DAYS, {"owner": self._owner, **same}))

    def in_slots(self, slots: Collection[str]) -> list[Memory]:
        return self._where(memories.c.slot.in_(slots), memories.c.repeat_of.is_(None)) if slots else []

    def told_with(self, these: Sequence[Memory]) -> list[Memory]:
        """The other memories of the same entries, and of those told minutes before or after."""
        own = {memory.passage.entry_id for memory in these}
        earlier = {memory.follows for memory in these if memory.follows}
        near = among(memories.c.entry_id, own | earlier) | among(memories.c.follows, own)
        return self._where(near, ~among(memories.c.id, (memory.id for memory in these)))

    def beside_in_time(self, days: Days, count: int) -> list[int]:
        """The episodes that begin nearest before and after the start of these days, and after their end."""
        day = memories.c.first_day
        episodes = select(memories.c.id).where(
            memories.c.owner == self._owner, memories.c.status != "note", memories.c.repeat_of.is_(None)
        )
        sides = [episodes.where(day < days.first).order_by(day.desc()), episodes.where(day >= days.first).order_by(day)]
        if days.first < days.last < date.max:
            sides.append(episodes.where(day >= days.last).order_by(day))
        return [found for side in sides for found in self._run(side.limit(count)).scalars()]
