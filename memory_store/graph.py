"""The records that the store takes and gives. Entries and edits are the truth; the rest is derived."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from memory_store.quantities import Quantity

Floats = NDArray[np.float32]
Precision = Literal["day", "month", "year"]
VECTOR_SIZE = 128
KEY_SIZE = 48
OWNER = "'s"


@dataclass(frozen=True)
class Entry:
    """The user's exact words. `day` is set where they filed a note under another day."""

    text: str
    at: datetime
    zone: str
    date_order: str
    day: date | None = None
    id: int = 0
    origin: str = field(default_factory=lambda: uuid4().hex)  # the same for one entry in every file and store
    import_id: int | None = None


@dataclass(frozen=True)
class Passage:
    """A span of an entry's characters."""

    entry_id: int
    start: int
    end: int

    def overlap(self, other: "Passage") -> int:
        shared = min(self.end, other.end) - max(self.start, other.start)
        return max(shared, 0) if self.entry_id == other.entry_id else 0


@dataclass(frozen=True)
class Edit:
    """A correction, merge, teaching or imported field: the words that made it, the words that it changes, and how."""

    kind: str
    source: Passage
    target: Passage | None
    change: dict[str, Any]
    id: int = 0


@dataclass(frozen=True)
class Days:
    """An interval of local days. It is `vague` where the event lies somewhere inside it and does not fill it."""

    first: date
    last: date
    precision: Precision = "day"
    vague: bool = False

    @property
    def known(self) -> bool:
        return self.first > date.min

    def overlaps(self, other: "Days") -> bool:
        return self.first <= other.last and other.first <= self.last

    def holds(self, other: "Days") -> bool:
        return self.first <= other.first and other.last <= self.last


ALWAYS = Days(date.min, date.max)


@dataclass(frozen=True, eq=False)
class Part:
    """An edge from a memory to an entity or value. `roles` and `key` are the tagger's description of it."""

    role: str
    text: str
    roles: Floats
    key: Floats
    lead: str = ""  # the word before it: "from" or "to"; OWNER for the Ana of "Ana's dad"
    quantity: Quantity | None = None


@dataclass(frozen=True, eq=False)
class Memory:
    """An episode, a fact, or a note of words that were neither."""

    passage: Passage
    text: str
    status: str
    topic: str
    days: Days
    order: float  # within its day
    statuses: Floats
    topics: Floats
    vector: Floats
    parts: tuple[Part, ...] = ()
    slot: str | None = None  # a later memory with the same slot ends this one: "odile|home"
    repeat_of: int | None = None
    follows: int | None = None  # the entry told minutes before its own
    source: str | None = None  # the format whose fields gave it, where it was not read from free text
    id: int = 0

    @property
    def moment(self) -> tuple[date, float, int, int]:
        return self.days.first, self.order, self.passage.entry_id, self.passage.start

    @property
    def sought_in(self) -> Days:
        """A fact holds beyond the day that it was told."""
        return ALWAYS if self.status == "fact" or self.slot else self.days

    def named(self, *roles: str) -> list[str]:
        return [part.text for part in self.parts if part.role in roles]


@dataclass(frozen=True)
class Link:
    """An edge between entities: an alias, a relation, a teaching or world knowledge."""

    subject: str
    relation: str
    object: str
    world: bool = False
