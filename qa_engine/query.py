"""What the engine is asked."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from memory_store.graph import Days, Floats, Memory, Part
from memory_store.quantities import Quantity, Unit

RECENT_ENTRIES = 120
SKIPPING = re.compile(
    r"\b(?:skip(?:ped)?|miss(?:ed)?|cancel+(?:ed)?|call(?:ed)? off"
    r"|bail(?:ed)?(?: on)?|abandon(?:ed)?|g[ai]ve up(?: on)?)\b"
)


@dataclass(frozen=True, eq=False)
class Term:
    """A word of the message. `source` is own, other (another clause), aside or earlier (the question before)."""

    word: str
    source: str
    part: Part | None = None


@dataclass(frozen=True)
class Focus:
    """What the conversation was last about, by memory id: all that matched, and those that gave the answer."""

    matched: tuple[int, ...] = ()
    chosen: tuple[int, ...] = ()


@dataclass(frozen=True)
class Bound:
    amount: Quantity
    is_least: bool
    inclusive: bool

    def admits(self, memory: Memory) -> bool:
        unit, limit = self.amount.unit, self.amount.value
        told = (part.quantity for part in memory.parts if part.quantity)
        values = [one.to(unit) for one in told if one.unit.dimension == unit.dimension and one.unit.converts_to(unit)]
        return any(self.inclusive if value == limit else (value > limit) == self.is_least for value in values)


@dataclass(frozen=True)
class Conditions:
    """What arithmetic settles, and not the network: "twice", "over 10 km", "skipped"."""

    times: range | None = None
    bound: Bound | None = None
    did_not_happen: bool = False


@dataclass(frozen=True, eq=False)
class Probe:
    """One clause that looks for memories. `cues` holds the tagger's probabilities for it and for the last question."""

    terms: tuple[Term, ...]
    cues: Floats
    topics: Floats
    vector: Floats
    keys: Floats  # [2, KEY_SIZE]: what this question wants, and what the one before wanted
    today: date
    entries_ago: Mapping[int, int]  # for each of the RECENT_ENTRIES, by id
    focus: Focus = field(default_factory=Focus)
    days: Days | None = None
    slack: int | None = 0  # how many days outside `days` a memory may lie; None for any number
    unit: Unit | None = None
    refers_back: bool = False
    looks_back: bool = False  # whether its tense or wording asks about the past
    conditions: Conditions = field(default_factory=Conditions)

    @property
    def parts(self) -> list[Part]:
        return list(dict.fromkeys(term.part for term in self.terms if term.part and term.source in ("own", "earlier")))

    @property
    def words(self) -> list[str]:
        return [term.word for term in self.terms]


@dataclass(frozen=True, eq=False)
class Query:
    """`anchor` is the event that the asked ones come before, after or during, or the other of two operands."""

    asked: Probe
    anchor: Probe | None = None
    options: tuple[str, ...] = ()
    module: str | None = None  # where the wording leaves the selector no choice
    either: tuple[Probe, ...] = ()  # questions whose matches together are the asked one's
    left_out: frozenset[int] = frozenset()
    put_in: frozenset[int] = frozenset()


@dataclass(frozen=True, eq=False)
class Hop:
    """A step in time from an anchor: next, previous or during."""

    relation: str
    origin: Memory
    weight: float = 1.0
