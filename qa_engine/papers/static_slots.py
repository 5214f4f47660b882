"""What the Memory Graph Network's two baselines are given: the slots that a search found, and no walk.

Shapes: B questions, Q words in a question, K slots, F fields in a slot, V different field values, D hidden units.
"""

from typing import NamedTuple

from torch import Tensor

FIELDS = ("do", "place", "thing", "with", "with", "with", "day", "amount", "world", "about")
MOST_SLOTS = 80


class Slots(NamedTuple):
    """A model scores each field of each slot as an answer, [B, K, F], and some fixed answers, [B, classes]."""

    words: Tensor  # [B, Q, WORD_SIZE]
    mask: Tensor  # [B, Q]: 0 for padding, which comes first
    values: Tensor  # [V, WORD_SIZE]; row 0 is the empty field
    fields: Tensor  # [B, K, F] rows of `values`, the newest slot first
    matches: Tensor  # [B, K, F, Q]: whether the field holds that word
