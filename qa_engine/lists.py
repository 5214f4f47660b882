"""Finds the lists in a memory's words, "peanuts, shellfish and penicillin", whose members answer together.

The network is apt to name one member alone, and half a list of allergies is worse than none.
"""

import re
from collections.abc import Iterator, Sequence

from memory_store.graph import Memory
from memory_store.words import stem, stems_of
from qa_engine.nodes import Node
from qa_engine.query import Probe

MEMBERS = ("thing", "place", "value", "detail")
JOINT = r"(?:,? (?:and|&|plus) |, ?)(?:(?:an?|the|some|my) )?"
LAST_JOINT = re.compile(r" (?:and|&|plus) ")
LEAST_CHANCE = 0.05
RANKING = re.compile(r"\w{3,}est|best|first|last|most|main|middle|favou?rite")


def _adjoin(one: Node, other: Node) -> re.Match[str] | None:
    if one.memory is not other.memory or other.walk or not {one.relation, other.relation} <= {*MEMBERS}:
        return None
    return re.search(f"{re.escape(one.text)}{JOINT}{re.escape(other.text)}", one.memory.text)


def lists_in(nodes: Sequence[Node]) -> Iterator[list[int]]:
    """The numbers of each list's nodes. It needs an "and", or three members: "Leith, Edinburgh" is no list."""
    run, has_and = [0], False
    for number in range(1, len(nodes) + 1):
        if number < len(nodes) and (joined := _adjoin(nodes[number - 1], nodes[number])):
            run, has_and = [*run, number], bool(LAST_JOINT.search(joined[0]))
            if not has_and:
                continue
        is_list = has_and or (len(run) > 2 and nodes[run[0]].relation != "place")
        if is_list and nodes[run[0]].relation == nodes[run[-1]].relation != "detail":
            yield run
        run, has_and = [number], False


def values_listed(memory: Memory) -> int:
    nodes = [Node(part.role, part.text, memory) for part in memory.parts]
    members = (nodes[number] for run in lists_in(nodes) for number in run if nodes[run[0]].relation == "value")
    return sum(len(LAST_JOINT.split(node.text)) for node in members)


def _may_single_out(memory: Memory, probe: Probe) -> bool:
    """ "Which fruit" and "what did we drink" may mean a part of what we had. A fact's list is given whole."""
    roles = {part.role for part in probe.parts if part.text.lower() not in ("have", "get")}
    is_narrower = memory.status != "fact" and ("kind" in roles or ("do" in roles and not memory.named("do")))
    return is_narrower or any(map(RANKING.fullmatch, probe.words))


def answering_together(nodes: Sequence[Node], chances: Sequence[float], probe: Probe) -> Iterator[list[int]]:
    """Members that the question names stay out, and so do the unlikely where it may single some out."""
    asked = {stem(word) for word in probe.words}
    for run in lists_in(nodes):
        least = LEAST_CHANCE if _may_single_out(nodes[run[0]].memory, probe) else 0
        yield [number for number in run if chances[number] >= least and not {*stems_of(nodes[number].text)} <= asked]
