"""What the engine is asked."""

from dataclasses import dataclass, field
from datetime import date

from memory_store.graph import Days, Floats, Memory, Part
from memory_store.quantities import Unit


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


@dataclass(frozen=True, eq=False)
class Probe:
    """One clause that looks for memories. `cues` holds the tagger's probabilities for it and for the last question."""

    terms: tuple[Term, ...]
    cues: Floats
    topics: Floats
    vector: Floats
    keys: Floats  # [2, KEY_SIZE]: what this question wants, and what the one before wanted
    today: date
    latest_entry: int
    focus: Focus = field(default_factory=Focus)
    days: Days | None = None
    slack: int | None = 0  # how many days outside `days` a memory may lie; None for any number
    unit: Unit | None = None
    refers_back: bool = False
    looks_back: bool = False  # whether its tense or wording asks about the past
    times: range | None = None  # how often a name must come up to be an answer: "which films did I see twice?"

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
    left_out: frozenset[int] = frozenset()
    put_in: frozenset[int] = frozenset()


@dataclass(frozen=True, eq=False)
class Hop:
    """A step in time from an anchor: next, previous or during."""

    relation: str
    origin: Memory
    weight: float = 1.0
