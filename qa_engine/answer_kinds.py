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
ASKING_FOR = re.compile(
    r"(?:(?:do|can|could) (?:you|u) )?(?:(?:know|remember|recall|tell me|remind me) )?"
    r"(what time|when|where|who|what|which)s?\b"
)
NAMES, MAKERS = ("place", "with", "who", "thing", "do"), ("director", "author")
Chances = list[tuple[Node, float]]


def question_word(probe: Probe) -> str | None:
    """The one that opens the question, after any "do you know"."""
    found = ASKING_FOR.match(" ".join(term.word for term in probe.terms if term.source == "own"))
    return found[1] if found else None


def _moved_to(wanted: Sequence[Node], pairs: Chances) -> Chances:
    """What the network gave to other names goes to the nodes that are wanted."""
    strays = [
        node for node, _ in pairs if node.relation in NAMES and node not in wanted and not CLOCK.search(node.text)
    ]
    misplaced = max((chance for node, chance in pairs if node in strays), default=0)
    return [
        (node, max(chance, misplaced) if node in wanted else chance * (node not in strays)) for node, chance in pairs
    ]


def _as_clock_time(pairs: Chances) -> Chances:
    if any(
        chance > 0.5 and (node.relation in ("amount", "value") or CLOCK.search(node.text)) for node, chance in pairs
    ):
        return pairs
    memory = pairs[0][0].memory
    told = [(Node("when", found[0], memory), 0.95) for found in CLOCK.finditer(memory.text)]
    return [*((node, 0.0) for node, _ in pairs), *told * (len(told) == 1)]


def of_the_kind_asked(nodes: Sequence[Node], chances: Sequence[float], probe: Probe) -> Chances:
    """The first node is the memory's day. A clock time is no node of the walk, and is added as the last."""
    pairs, memory, opening = list(zip(nodes, chances, strict=True)), nodes[0].memory, question_word(probe)
    asked = {stem(word) for word in probe.words}
    makers = [node for node in nodes if node.walk and node.walk[-1].relation in MAKERS]
    places = [node for node in nodes if node.relation == "place" and node.memory is memory and not node.walk]
    if opening == "what time":
        return _as_clock_time(pairs)
    if opening == "when" and memory.status != "fact":
        return _moved_to(nodes[:1], pairs)
    if (
        opening == "where"
        and len(places) == 1
        and max(pairs, key=lambda pair: pair[1])[0].relation in ("with", "thing")
    ):
        return _moved_to(places, pairs)
    if makers and opening != "where" and not any(asked & set(stems_of(node.text)) for node in makers):
        return _moved_to(makers, pairs)
    if opening == "who" and "or" not in asked:
        asked = {stem(term.word) for term in probe.terms if term.source != "other" or memory.status == "fact"}
        # "Who is Priya?" is not answered by "Priya".
        return [(node, 0 if node.text and {*stems_of(node.text)} <= asked else chance) for node, chance in pairs]
    return pairs
