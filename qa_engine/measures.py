"""Which of a memory's amounts a question means, where its words leave no choice."""

import re
from itertools import pairwise, zip_longest

from memory_store.graph import Memory, Part
from memory_store.words import stem, stems_of
from qa_engine.nodes import Node
from qa_engine.query import Probe

SPENDING = frozenset("spend spent cost costs pay paid price charge charged".split())
TIME_WORDS = frozenset("time long hours minutes days nights weeks".split())
COUNTED = re.compile(r"\b(?:many|number of) (\w+)")


def counting(memory: Memory, probe: Probe) -> list[Part]:
    """For "how many cakes", the part that says "4 cakes"."""
    # A follow-up keeps only the parts of the question before it.
    kept = (term.word for term in probe.terms if term.source == "earlier" and term.part and term.part.role == "kind")
    noun = found[1] if (found := COUNTED.search(" ".join(probe.words))) else next(kept, None)
    if not noun or noun == "times" or probe.unit:
        return []
    said = (
        (part, f"{part.text} {after.text}" if after and part.text.isalnum() else part.text)
        for part, after in zip_longest(memory.parts, memory.parts[1:])
    )
    # "A 5k run" is one run.
    plain = (pair for pair in said if pair[0].quantity and pair[0].quantity.unit.dimension in ("count", "number"))
    return [part for part, words in plain if stem(noun) in stems_of(words)[1:3] and words in memory.text]


def _meant(memory: Memory, probe: Probe) -> list[Part]:
    amounts = [part for part in memory.parts if part.quantity]
    money = [part for part in amounts if part.quantity and part.quantity.unit.dimension == "money"]
    if SPENDING & set(probe.words) and not TIME_WORDS & set(probe.words) and len(money) == 1 < len(amounts):
        return money
    # "3 kg of cucumbers and 2 kg of tomatoes"
    weighed = [(one, thing) for one, thing in pairwise(memory.parts) if one.quantity and thing.lead == "of"]
    asked = [one for one, thing in weighed if {*stems_of(thing.text)} & {*map(stem, probe.words)}]
    return counting(memory, probe) or (asked if len(weighed) > 1 else [])


def settled(
    nodes: list[Node], answering: list[float], measuring: list[float], probe: Probe
) -> tuple[list[float], list[float]]:
    """The network's chances, moved onto the amount that is meant; an answer moves only if it was some amount."""
    if not (meant := _meant(nodes[0].memory, probe)):
        return answering, measuring

    def best_amount(chances: list[float]) -> float:
        return max((chance for node, chance in zip(nodes, chances, strict=True) if node.quantity), default=0)

    def moved(chances: list[float]) -> list[float]:
        sure = max(best_amount(chances), 0.95)
        return [
            sure if node.part in meant else 0 if node.quantity else chance
            for node, chance in zip(nodes, chances, strict=True)
        ]

    return answering if best_amount(answering) < 0.5 else moved(answering), moved(measuring)
