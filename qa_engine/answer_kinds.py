"""Where a question's own words say what kind of thing answers it, no other node may."""

import re
from collections.abc import Sequence

from memory_store.words import stem, stems_of
from qa_engine.nodes import Node
from qa_engine.query import Probe

CLOCK = re.compile(
    r"\b(?:\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b|\d\d?:\d\d(?::\d\d)?\b|\w+ o['’ ]?clock|(?:half|quarter|\w+) past \w+"
    r"|quarter to \w+|noon|midday|midnight)"
    r"|(?<=\bat )\d\d?(?:\.\d\d)?(?=\s*$|[,.]\s| (?:on|in|with|tomorrow|today)\b)",
    re.I,
)
NAMES = ("place", "with", "who", "thing", "do")


def _opens_with(probe: Probe, *words: str) -> bool:
    """ "Whens" is "when is"."""
    own = [term.word for term in probe.terms if term.source == "own"]
    return [word.removesuffix("s") for word in own[: len(words)]] == list(words)


def of_the_kind_asked(nodes: Sequence[Node], chances: Sequence[float], probe: Probe) -> list[tuple[Node, float]]:
    """The first node is the memory's day."""
    pairs, memory = list(zip(nodes, chances, strict=True)), nodes[0].memory
    if _opens_with(probe, "what", "time"):
        if any(
            chance > 0.5 and (node.relation in ("amount", "value") or CLOCK.search(node.text)) for node, chance in pairs
        ):
            return pairs
        told = [(Node("when", found[0], memory), 0.95) for found in CLOCK.finditer(memory.text)]
        return [*((node, 0.0) for node in nodes), *told * (len(told) == 1)]
    if _opens_with(probe, "when") and memory.status != "fact":
        misplaced = max(
            (chance for node, chance in pairs if node.relation in NAMES and not CLOCK.search(node.text)), default=0
        )
        rest = [(node, chance * (node.relation not in NAMES)) for node, chance in pairs[1:]]
        return [(nodes[0], max(chances[0], misplaced)), *rest]
    if _opens_with(probe, "who") and "or" not in probe.words:
        # "Who is Priya?" is not answered by "Priya".
        asked = {stem(word) for word in probe.words}
        return [(node, 0 if node.text and {*stems_of(node.text)} <= asked else chance) for node, chance in pairs]
    return pairs
