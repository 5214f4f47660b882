"""What the tagger makes of a message."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from assistant.language import labels
from memory_store.graph import Floats, Part


def certain(label: str, choices: Sequence[str]) -> Floats:
    """The probabilities for a label that is given, and not guessed."""
    return np.array([choice == label for choice in choices], np.float32)


@dataclass(frozen=True, eq=False)
class Clause:
    """A span of the message with the tagger's probabilities. Words outside every clause have the type "note"."""

    start: int
    end: int
    text: str
    type: str
    types: Floats
    topics: Floats
    operations: Floats
    targets: Floats
    vector: Floats
    key: Floats
    parts: tuple[Part, ...]

    @property
    def topic(self) -> str:
        return labels.TOPICS[int(self.topics.argmax())]

    def chance_of(self, *types: str) -> float:
        return float(sum(self.types[labels.CLAUSE_TYPES.index(name)] for name in types))

    def named(self, *roles: str) -> list[str]:
        return [part.text for part in self.parts if part.role in roles]

    @property
    def time_phrases(self) -> list[str]:
        """Each time expression, with a preposition that changes its meaning."""
        opens = ("since", "before", "after", "last", "next")
        return [
            f"{part.lead} {part.text}" if part.lead in opens else part.text
            for part in self.parts
            if part.role == "when"
        ]
