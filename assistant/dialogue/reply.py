"""What the assistant says back, in the one shape that every front end shows."""

from collections.abc import Sequence
from dataclasses import dataclass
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
class Edge:
    """A step of a walk. It is `backward` where the graph holds it the other way round."""

    source: str
    relation: str
    target: str
    weight: float
    backward: bool = False
    world: bool = False

    def as_json(self) -> dict[str, Any]:
        rest = {"weight": round(self.weight, 2), "backward": self.backward, "world": self.world}
        return {"from": self.source, "relation": self.relation, "to": self.target, **rest}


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
        }
