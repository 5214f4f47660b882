"""What the assistant says back, in the one shape that every front end shows."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from qa_engine.engine import Answer

Act = Literal["saved", "answered", "corrected", "confirm", "forgot", "clarify", "chat", "error"]


@dataclass(frozen=True)
class Evidence:
    """An entry's exact words, the day of the memory that it holds, and the day on which it was told."""

    said: str
    day: str | None
    told: str
    excerpt: str


@dataclass(frozen=True)
class End:
    """A node of a walk. `kind` is episode, fact, person, place, thing, world or value."""

    name: str
    kind: str
    memory: int | None = None


@dataclass(frozen=True)
class Edge:
    """A step of a walk. It is `backward` where the graph holds it the other way round."""

    source: End
    relation: str
    target: End
    weight: float
    backward: bool = False
    world: bool = False

    def as_json(self) -> dict[str, Any]:
        ends = self.source, self.target
        rest = {"weight": round(self.weight, 2), "backward": self.backward, "world": self.world}
        nodes = {"kinds": [end.kind for end in ends], "memories": [end.memory for end in ends]}
        return {"from": self.source.name, "relation": self.relation, "to": self.target.name, **rest, **nodes}


@dataclass(frozen=True)
class Card:
    """A memory with its parts. `words` are its own, and `excerpt` has the rest of a short entry too."""

    id: int
    entry: int
    status: str
    summary: str
    day: str | None
    when: str
    parts: list[dict[str, str]]
    words: str
    excerpt: str
    source: str | None


@dataclass(frozen=True)
class Chart:
    title: str
    bars: list[tuple[str, float]]


@dataclass(frozen=True)
class Line:
    """A line of a recap or list, with the ids of the memories behind it and, in a list, the name of what it lists."""

    text: str
    memories: Sequence[int]
    name: str | None = None


@dataclass(frozen=True)
class Section:
    title: str
    lines: Sequence[Line]
    chart: Chart | None = None


@dataclass(frozen=True)
class Reply:
    """`evidence` supports the answer; `nearest` is what was found but not used."""

    text: str
    act: Act
    answer: dict[str, Any] | None = None
    evidence: Sequence[Evidence] = ()
    paths: Sequence[Sequence[Edge]] = ()
    nearest: Sequence[Evidence] = ()
    saved: bool = False
    confidence: float | None = None
    weighted: bool = False  # whether the user asked to see the weights
    reasoning: Answer | None = None
    entry: int | None = None  # the entry that was saved, with the `memories` that it made or changed
    memories: Sequence[Card] = ()
    choices: Sequence[str] = ()  # replies to our question
    chart: Chart | None = None
    sections: Sequence[Section] = ()

    def as_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "act": self.act,
            "answer": self.answer,
            "evidence": [vars(item) for item in self.evidence],
            "walk": [edge.as_json() for path in self.paths for edge in path],
            "nearest": [vars(item) for item in self.nearest],
            "saved": self.saved,
            "confidence": self.confidence and round(self.confidence, 2),
            "entry": self.entry,
            "memories": [vars(card) for card in self.memories],
            "choices": list(self.choices),
            "chart": self.chart and vars(self.chart),
            "sections": [asdict(section) for section in self.sections],
        }
