"""Drives the exported network over a store: looks up slots, attends to them and walks on from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from memory_store.graph import Floats, Memory
from memory_store.store import Store
from qa_engine.exclusions import ruled_out
from qa_engine.features import HOPS, attention_inputs
from qa_engine.lexicon import Lexicon
from qa_engine.measures import settled
from qa_engine.nodes import RELATIONS, Node, nodes_of, walk_inputs
from qa_engine.programs import OPERATIONS
from qa_engine.query import Hop, Probe
from qa_engine.runtime import Graph, sigmoid, softmax
from qa_engine.slots import FIRST_SLOTS, Slot, gather

WEIGHTS = Path(__file__).with_name("weights")
LEAST_FIT, RULED_OUT = 0.02, 0.05
WALKED_AT_ONCE = 32


@dataclass(frozen=True, eq=False)
class Reached:
    """A slot with the network's chances: that it fits, that it bears on the question, and that each node answers."""

    slot: Slot
    fit: float
    bearing: float
    nodes: Sequence[Node] = ()
    answering: Sequence[float] = ()
    measuring: Sequence[float] = ()
    onward: Hop | None = None

    @property
    def memory(self) -> Memory:
        return self.slot.memory


@dataclass(frozen=True, eq=False)
class Attention:
    probe: Probe
    hop: Hop | None
    reached: Sequence[Reached]  # best fit first
    operations: dict[str, float]


class Attender:
    def __init__(self, lexicon: Lexicon, folder: Path = WEIGHTS) -> None:
        self.lexicon = lexicon
        self._attend, self._walk = Graph(folder / "attend.onnx"), Graph(folder / "walk.onnx")

    def attend(
        self, store: Store, probe: Probe, hop: Hop | None = None, also: frozenset[int] = frozenset()
    ) -> Attention:
        """The slots grow for as long as many of them fit, so that a count covers every match."""
        limit, size = FIRST_SLOTS, -1
        while slots := gather(store, self.lexicon, probe, hop, limit, also):
            inputs = attention_inputs(self.lexicon, probe, slots, hop)
            _, scores, modules, q, m = self._attend(**{name: array[None] for name, array in inputs.items()})
            chances = sigmoid(scores[0])
            if 3 * (chances[:, 1] > 0.3).sum() < limit or len(slots) == size:
                reached = self._walk_on(store, probe, hop, slots, chances, (q, m[0]), also)
                return Attention(probe, hop, reached, dict(zip(OPERATIONS, softmax(modules[0]).tolist(), strict=True)))
            limit, size = 4 * limit, len(slots)
        return Attention(probe, hop, [], dict(zip(OPERATIONS, probe.cues.tolist(), strict=False)))

    def _walk_on(
        self, store: Store, probe: Probe, hop: Hop | None, slots: list[Slot], chances: Floats,
        encoded: tuple[Floats, Floats], also: frozenset[int],
    ) -> list[Reached]:  # fmt: skip
        q, m = encoded
        reached = [Reached(slot, *pair) for slot, pair in zip(slots, chances.tolist(), strict=True)]
        likely = [found.slot for found in reached if found.fit > LEAST_FIT]
        out = ruled_out(self.lexicon, store.knowledge, probe, likely)
        reached = [replace(found, fit=RULED_OUT * found.fit) if found.slot in out else found for found in reached]
        live = [n for n, found in enumerate(reached) if found.fit > LEAST_FIT or found.memory.id in also]
        for start in range(0, len(live), WALKED_AT_ONCE):
            numbers = live[start : start + WALKED_AT_ONCE]
            nodes = [(slots[n], nodes_of(slots[n], probe, hop)) for n in numbers]
            inputs = walk_inputs(self.lexicon, store.entities, probe, nodes)
            edges, scores = self._walk(q=q.repeat(len(numbers), 0), m=m[numbers], **inputs)
            by_slot = np.split(sigmoid(scores), np.cumsum([len(found) for _, found in nodes])[:-1])
            for n, (slot, found), steps, ends in zip(numbers, nodes, sigmoid(edges), by_slot, strict=True):
                weight, relation = max((float(steps[0, RELATIONS.index(name)]), name) for name in HOPS)
                onward = Hop(relation, slot.memory, weight) if weight > 0.5 else None
                answering = settled(found, ends[:, 0].tolist(), probe, only_amounts=True)
                measuring = settled(found, ends[:, 1].tolist(), probe, only_amounts=False)
                reached[n] = replace(reached[n], nodes=found, answering=answering, measuring=measuring, onward=onward)
        return sorted(reached, key=lambda found: -found.fit)
