"""Reads memories by day and by name, for browsing and looking back. Repeats are left out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy import ColumnElement, Connection, func, select, tuple_

from memory_store.graph import Days, Memory
from memory_store.memories import Memories
from memory_store.rows import among
from memory_store.schema import memories, parts

DAY = memories.c.first_day
Position = tuple[date, float, int]  # where a page ends: day, order within it, and id


@dataclass(frozen=True)
class Meetings:
    """The episodes with one name in them."""

    name: str
    days: int
    first: date
    last: date


class History:
    def __init__(self, connection: Connection, owner: int, stored: Memories) -> None:
        self._run, self._stored = connection.execute, stored
        self._own = memories.c.owner == owner, memories.c.repeat_of.is_(None)
        self._own_parts = parts.c.owner == owner
        # Adding 0 keeps SQLite off the owner's index, where a rarer condition should lead.
        self._own_too = memories.c.owner + 0 == owner, func.coalesce(memories.c.repeat_of, 0) == 0

    def _get(self, *conditions: ColumnElement[bool]) -> list[Memory]:
        return self._stored.get(self._run(select(memories.c.id).where(*conditions)).scalars())

    def _naming(self, keys: Collection[str]) -> tuple[ColumnElement[bool], ...]:
        return *self._own_too, memories.c.id.in_(
            select(parts.c.memory_id).where(self._own_parts, parts.c.name.in_(keys))
        )

    def page(
        self, size: int, before: Position | None, keys: Collection[str] = (), ids: Collection[int] | None = None
    ) -> list[Memory]:
        """Newest first: all memories, the episodes that name one of the `keys`, or those among `ids`."""
        order = DAY, memories.c.day_order, memories.c.id
        conditions = [*self._naming(keys), memories.c.status != "fact"] if keys else list(self._own)
        conditions = conditions if ids is None else [*self._own_too, among(memories.c.id, ids)]
        conditions += [before[0] >= DAY, tuple_(*order) < before] if before else []
        chosen = select(memories.c.id).where(*conditions).order_by(*(column.desc() for column in order)).limit(size)
        return sorted(self._stored.get(self._run(chosen).scalars()), key=position_of, reverse=True)

    def beginning_in(self, days: Days, *statuses: str) -> list[Memory]:
        return self._get(*self._own, DAY.between(days.first, days.last), memories.c.status.in_(statuses))

    def beginning_on(self, days: Sequence[date]) -> list[Memory]:
        return self._get(*self._own, DAY.in_(days), memories.c.precision == "day")

    def ids_naming(self, keys: Collection[str]) -> list[int]:
        return list(self._run(select(memories.c.id).where(*self._naming(keys))).scalars())

    def facts(self, keys: Collection[str]) -> list[Memory]:
        return self._get(*self._naming(keys), memories.c.status == "fact")

    def facts_of_topic(self, *topics: str) -> list[Memory]:
        return self._get(*self._own, memories.c.status == "fact", memories.c.topic.in_(topics))

    def earliest_day(self) -> date | None:
        return self._run(select(DAY).where(*self._own, date.min < DAY).order_by(DAY).limit(1)).scalar()

    def meetings(self, roles: Collection[str], keys: Collection[str] | None = None) -> dict[str, Meetings]:
        """By name key, over what the user took part in on a known day."""
        counted = func.min(parts.c.text), func.count(DAY.distinct()), func.min(DAY), func.max(DAY)
        conditions = [*self._own_too, memories.c.status == "did", date.min < DAY, parts.c.role.in_(roles)]
        conditions += [self._own_parts, parts.c.name.is_not(None) if keys is None else parts.c.name.in_(keys)]
        found = self._run(select(parts.c.name, *counted).join(memories).where(*conditions).group_by(parts.c.name))
        return {key: Meetings(name, days, first, last) for key, name, days, first, last in found}


def position_of(memory: Memory) -> Position:
    return memory.days.first, memory.order, memory.id
