"""Varies an example's slots, because real stores are emptier, fuller and more repetitive than the corpus's diaries."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from qa_engine.features import KIN
from qa_engine.programs import OPERATIONS
from training.examples import Example

FORGOTTEN_SHARE, THINNED_SHARE, CROWDED_SHARE = 0.15, 0.2, 0.12
MOST_CROWDED = 90
SLOT_INPUTS = ("matches", "slots", "relations", "topics", "vectors", "gists", "traits")
REPEATABLE = [OPERATIONS.index(name) for name in ("count", "sum", "first", "last")]


def with_slots(example: Example, rows: Sequence[int]) -> Example:
    """The walker's labels are kept only where each of its slots is."""
    inputs = {name: array[rows] if name in SLOT_INPUTS else array for name, array in example.inputs.items()}
    inputs["traits"] = inputs["traits"] * (inputs["traits"].sum(0) > 1)
    walked = [rows.index(slot) for slot in example.walked] if set(example.walked) <= set(rows) else []
    return replace(example, inputs=inputs, attended=example.attended[rows], walked=walked, generated=True)


def _told_together(example: Example) -> list[bool]:
    return list(example.inputs["trait_kinds"][:, [KIN.index("entry"), KIN.index("sitting")]].sum(1) > 0)


def forgotten(example: Example) -> list[int]:
    """The slots that are left once the matches go, so that the best of a bad lot is not taken for a match."""
    entries, gone = example.inputs["traits"][:, _told_together(example)], example.attended.any(1)
    return list(np.flatnonzero(~(gone | entries[:, entries[gone].any(0)].any(1))).tolist())


def few(rows: Sequence[int], random: Random) -> list[int]:
    return sorted(random.sample(rows, min(len(rows), random.choice([1, 1, 2, 3, 6]))))


def thinned(example: Example, random: Random) -> list[int]:
    """A new user's store: the matches, and next to nothing else."""
    spare = np.flatnonzero(~example.attended.any(1)).tolist()
    kept = few(spare, random) if len(spare) == len(example.attended) or random.random() < 0.7 else []
    return sorted([*np.flatnonzero(example.attended.any(1)).tolist(), *kept])


def crowded(example: Example, random: Random) -> Example:
    """A habit logged again and again in the same words."""
    rows = thinned(example, random)
    most = max(MOST_CROWDED // len(rows), 2)
    varied = with_slots(example, [row for row in rows for _ in range(random.randint(1, most))])
    varied.inputs["traits"][:, _told_together(example)] = 0
    return varied


def variations(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    for example in examples:
        if example.stands_alone and random.random() < FORGOTTEN_SHARE and (rows := forgotten(example)):
            yield with_slots(example, rows if random.random() < 0.6 else few(rows, random))
        if random.random() < THINNED_SHARE and (rows := thinned(example, random)):
            yield with_slots(example, rows)
        if example.operation in REPEATABLE and example.walked and random.random() < CROWDED_SHARE:
            yield crowded(example, random)
