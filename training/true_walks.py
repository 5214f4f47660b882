"""Derives a question's true walk, the edges and nodes that lead to its answer, from its matches."""

from collections.abc import Sequence
from math import isclose

import numpy as np

from memory_store.graph import Floats
from memory_store.quantities import Quantity
from qa_engine.nodes import RELATIONS, Node
from qa_engine.query import Probe
from qa_engine.slots import Slot
from qa_engine.worlds import NEEDS_MEASURES, NEEDS_NO_NODES
from training.corpus import Solution

UNLABELLED = -1.0
Reached = Sequence[tuple[Slot, list[Node]]]
Labels = list[list[bool] | None]  # for each slot, its nodes' labels where they are known
RELATIONS_OF_TARGET = {"person": ("with", "who"), "activity": ("do",)}
HOP_OF_CLAUSE = {"after": "next", "before": "previous", "during": "during"}


def _value(quantity: Quantity, probe: Probe) -> float:
    return quantity.to(probe.unit) if probe.unit else quantity.value


def _gives(node: Node, solution: Solution, probe: Probe) -> bool:
    if solution.answer[0] == "@":
        return node.relation == "day"
    if solution.answer[0] == "#":
        return node.quantity is not None and isclose(
            _value(node.quantity, probe), float(solution.answer[1:]), rel_tol=0.01
        )
    return solution.is_named_by(node.text)


def _own_first(slot: Slot, nodes: list[Node], wanted: list[bool]) -> list[bool]:
    """A node told beside the memory counts only where none of its own does."""
    own = [is_wanted and node.memory is slot.memory for node, is_wanted in zip(nodes, wanted, strict=True)]
    return own if any(own) else wanted


def answer_labels(reached: Reached, solution: Solution, probe: Probe) -> Labels:
    if solution.operation in (*NEEDS_NO_NODES, "sum", "mean", "recap"):
        return [None] * len(reached)
    giving = [_own_first(slot, nodes, [_gives(node, solution, probe) for node in nodes]) for slot, nodes in reached]
    if solution.operation in ("distinct", "both", "most") and solution.answer != "?":
        # Here the answer shows only some of the nodes that were gathered, so take all of their relation.
        shown = {
            node.relation
            for (_, nodes), flags in zip(reached, giving, strict=True)
            for node, flag in zip(nodes, flags, strict=True)
            if flag
        }
        relations = (
            shown
            if shown and solution.operation != "distinct"
            else RELATIONS_OF_TARGET.get(solution.target, (solution.target,))
        )
        return [
            [node.relation in relations and node.memory is slot.memory and not node.walk for node in nodes]
            for slot, nodes in reached
        ]
    if solution.operation == "pick" or solution.answer == "?":
        return list(giving)
    return [flags if any(flags) else None for flags in giving]


def measure_labels(reached: Reached, solution: Solution, probe: Probe) -> Labels:
    """The amounts of the one dimension that gives the answer."""
    if solution.operation not in NEEDS_MEASURES:
        return [None] * len(reached)

    def of(dimension: str, borrowing: bool) -> list[list[bool]]:
        """Where the tagger cut an event in two, its amount may have to be borrowed from the other half."""
        flags = []
        for slot, nodes in reached:
            fits = [bool(node.quantity and node.quantity.unit.dimension in (dimension, "number")) for node in nodes]
            own = [fit and node.memory is slot.memory for node, fit in zip(nodes, fits, strict=True)]
            flags.append(_own_first(slot, nodes, fits) if borrowing else own)
        return flags

    def reproduces(flags: list[list[bool]]) -> bool:
        amounts = [
            (node.quantity, nodes)
            for (_, nodes), row in zip(reached, flags, strict=True)
            for node, flag in zip(nodes, row, strict=True)
            if flag and node.quantity
        ]
        if solution.operation in ("max", "min"):
            pick = max if solution.operation == "max" else min
            winner = pick(amounts, key=lambda pair: pair[0].value * pair[0].unit.size)[1]
            return any(_gives(node, solution, probe) for node in winner)
        total = sum(_value(amount, probe) for amount, _ in amounts) / (
            len(amounts) if solution.operation == "mean" else 1
        )
        return solution.answer[0] == "#" and isclose(total, float(solution.answer[1:]), rel_tol=0.01)

    if solution.answer == "?":
        return [[False] * len(nodes) for _, nodes in reached]
    dimensions = [
        node.quantity.unit.dimension
        for slot, nodes in reached
        for node in nodes
        if node.quantity and node.memory is slot.memory
    ]
    ranked = sorted(set(dimensions), key=lambda name: (-dimensions.count(name), name))
    options = [of(dimension, borrowing) for borrowing in (False, True) for dimension in ranked]
    obvious = options[0] if len(ranked) == 1 and max(map(sum, options[0])) == 1 else None
    chosen = next(filter(reproduces, options), obvious)
    return list(chosen) if chosen else [None] * len(reached)


def true_walk(reached: Reached, solution: Solution | None, probe: Probe, hop: str | None) -> tuple[Floats, Floats]:
    """Labels for each slot's edges [slots, steps, relations] and for each node [nodes, 2]."""
    unknown: Labels = [None] * len(reached)
    answers = answer_labels(reached, solution, probe) if solution else unknown
    measures = measure_labels(reached, solution, probe) if solution else unknown
    edges = np.zeros((len(reached), 2, len(RELATIONS)), np.float32)
    scores = []
    for steps, (_, nodes), *columns in zip(edges, reached, answers, measures, strict=True):
        scores.append(np.array([flags or np.full(len(nodes), UNLABELLED) for flags in columns], np.float32).T)
        ends = [node for node, row in zip(nodes, scores[-1], strict=True) if row.max() > 0]
        for node in ends:
            steps[0, RELATIONS.index(node.relation)] = steps[1, RELATIONS.index("world" if node.walk else "stop")] = 1
        if not ends and solution and solution.operation not in NEEDS_NO_NODES:
            steps[:, [name not in HOP_OF_CLAUSE.values() for name in RELATIONS]] = UNLABELLED
        elif not ends:
            steps[0, RELATIONS.index(hop or "stop")] = steps[1, RELATIONS.index("stop")] = 1
    return edges, np.concatenate(scores)
