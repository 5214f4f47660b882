"""A reader that makes more of one mistake, so that the network learns to look in the other half of a broken event."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random

from assistant.language.reader import Reader
from assistant.language.tokens import Span
from memory_store.graph import Floats

CHOPPED_SHARE, SHORTEST_CHOPPED = 0.4, 14


class ChoppyReader(Reader):
    """Cuts some clauses at a sentence's end or an "and", as the tagger does on people who write unlike the corpus."""

    def clause_spans(self, states: Floats, chances: Sequence[Floats], words: Sequence[str]) -> dict[Span, str | None]:
        spans, random = super().clause_spans(states, chances, words), Random(" ".join(words))
        if "?" in words or len(words) < SHORTEST_CHOPPED:
            return spans
        chopped: dict[Span, str | None] = {}
        for (first, last), kind in spans.items():
            joints = [
                n
                for n in range(first + 3, last - 3)
                if chances[1][n, 0] > 0.9 and (words[n - 1] == "." or words[n] == "and")
            ]
            cuts = random.sample(joints, 1) if joints and random.random() < CHOPPED_SHARE else []
            chopped |= dict.fromkeys(pairwise([first, *cuts, last]), kind)
        return chopped
