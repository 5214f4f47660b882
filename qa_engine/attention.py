"""Drives the exported network over a store: looks up slots, attends to them and walks on from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from math import ceil
from pathlib import Path

import numpy as np

from memory_store.graph import ALWAYS, Days, Floats, Memory
from memory_store.store import Store
from qa_engine.answer_kinds import of_the_kind_asked
from qa_engine.exclusions import ruled_out
from qa_engine.features import HOPS, attention_inputs
from qa_engine.lexicon import Lexicon
from qa_engine.lists import answering_together
from qa_engine.measures import settled
from qa_engine.nodes import RELATIONS, Node, nodes_of, walk_inputs
from qa_engine.programs import NEEDS_EVERY_MATCH, OPERATIONS
from qa_engine.query import Hop, Probe
from qa_engine.runtime import Graph, sigmoid, softmax
from qa_engine.slots import FIRST_SLOTS, Slot, gather

WEIGHTS = Path(__file__).with_name("weights")
LEAST_FIT, RULED_OUT = 0.02, 0.05
WEIGHED_AT_ONCE, WALKED_AT_ONCE = 200, 32
SURE, MOST_DOUBTFUL = 0.9, 12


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
    together: Sequence[Sequence[int]] = ()  # lists of nodes, of which all answer if one does

    @property
    def memory(self) -> Memory:
        return self.slot.memory


@dataclass(frozen=True, eq=False)
class Attention:
    probe: Probe
    hop: Hop | None
    reached: Sequence[Reached]  # best fit first
    operations: dict[str, float]
    is_complete: bool = True  # false where the search was given up, as too doubtful to end in an answer


def _beyond_the_surest(slots: Sequence[Slot], fits: Floats, operation: str) -> Days:
    sure = [
        slot.memory.days for slot, fit in zip(slots, fits, strict=True) if fit > SURE and slot.memory.status == "did"
    ]
    if not (starts := [days.first for days in sure if days.known]) or operation not in ("first", "last"):
        return ALWAYS
    return Days(max(starts), date.max) if operation == "last" else Days(date.min, min(starts))


class Attender:
    def __init__(self, lexicon: Lexicon, folder: Path = WEIGHTS) -> None:
        self.lexicon = lexicon
        self._attend, self._walk = Graph(folder / "attend.onnx"), Graph(folder / "walk.onnx")

    def attend(
        self, store: Store, probe: Probe, hop: Hop | None = None, also: frozenset[int] = frozenset()
    ) -> Attention:
        """The slots grow while many of them fit and more could change the answer, so a count covers every match."""
        limit, within, searched = FIRST_SLOTS, ALWAYS, None
        while slots := gather(store, self.lexicon, probe, hop, limit, within, also):
            chances, operations, encoded = self._weigh(probe, slots, hop)
            operation, fits = max(operations, key=operations.__getitem__), chances[:, 0]
            is_whole = 3 * (chances[:, 1] > 0.3).sum() < limit or searched == (len(slots), within)
            is_settled = operation == "confirm" and fits.max() > SURE
            is_hopeless = operation in NEEDS_EVERY_MATCH and (abs(fits - 0.5) < 0.3).sum() > MOST_DOUBTFUL
            if is_whole or is_settled or is_hopeless:
                reached = self._walk_on(store, probe, hop, slots, chances, encoded, also)
                return Attention(probe, hop, reached, operations, is_whole or is_settled)
            searched, narrowed = (len(slots), within), _beyond_the_surest(slots, fits, operation)
            # The last time can only be later than the latest that is sure.
            limit, within = (limit, narrowed) if narrowed not in (within, ALWAYS) else (4 * limit, within)
        return Attention(probe, hop, [], dict(zip(OPERATIONS, probe.cues.tolist(), strict=False)))

    def _weigh(
        self, probe: Probe, slots: list[Slot], hop: Hop | None
    ) -> tuple[Floats, dict[str, float], tuple[Floats, Floats]]:
        """Many slots are dealt into hands like cards, which bounds the memory and keeps each hand a fair sample."""
        hands = ceil(len(slots) / WEIGHED_AT_ONCE)
        inputs = (attention_inputs(self.lexicon, probe, slots[hand::hands], hop) for hand in range(hands))
        outputs = (self._attend(**{name: array[None] for name, array in one.items()}) for one in inputs)
        _, scores, modules, q, m = zip(*outputs, strict=True)
        undealt = np.argsort(np.concatenate([np.arange(hand, len(slots), hands) for hand in range(hands)]))
        operations = dict(zip(OPERATIONS, softmax(modules[0][0]).tolist(), strict=True))
        return sigmoid(np.hstack(scores)[0, undealt]), operations, (q[0], np.hstack(m)[0, undealt])

    def _walk_on(
        self, store: Store, probe: Probe, hop: Hop | None, slots: list[Slot], chances: Floats,
        encoded: tuple[Floats, Floats], also: frozenset[int],
    ) -> list[Reached]:  # fmt: skip
        q, m = encoded
        reached = [Reached(slot, *pair) for slot, pair in zip(slots, chances.tolist(), strict=True)]
        likely = [found.slot for found in reached if found.fit > LEAST_FIT]
        out = ruled_out(self.lexicon, store, probe, likely)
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
                answering, measuring = settled(found, ends[:, 0].tolist(), ends[:, 1].tolist(), probe)
                allowed, chosen = zip(*of_the_kind_asked(found, answering, probe), strict=True)
                reached[n] = replace(
                    reached[n],
                    nodes=allowed,
                    answering=chosen,
                    measuring=[*measuring, 0][: len(allowed)],
                    onward=onward,
                    together=list(answering_together(allowed, chosen, probe)),
                )
        return sorted(reached, key=lambda found: -found.fit)
