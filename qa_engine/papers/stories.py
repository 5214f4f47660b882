"""What every bAbI model is given.

Shapes: B questions, T sentences in a story, U different sentences, W words in a sentence, D hidden units.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from qa_engine.story_words import PAD

MASKED = -1e4


class Stories(NamedTuple):
    """Stories repeat their sentences, so each is listed, and encoded, once. Row 0 is the empty sentence."""

    sentences: Tensor  # [U, W] words, padded after
    stories: Tensor  # [B, T] rows of `sentences`, padded before, so that the latest comes last
    questions: Tensor  # [B] rows of `sentences`

    @property
    def padding(self) -> Tensor:
        """[B, T]: add it to scores before a softmax."""
        return MASKED * (self.stories == 0)

    def ages(self, oldest: int) -> Tensor:
        """[T]: how many sentences follow each one."""
        return torch.arange(self.stories.shape[1] - 1, -1, -1).clamp(max=oldest)

    def running_text(self) -> tuple[Tensor, Tensor]:
        """Each story's words in a row, padded before, [B, L], and the place where each sentence ends, [B, T]."""
        words = self.sentences[self.stories]
        real = (words != PAD).flatten(1)
        length = int(real.sum(1).max())
        text = words.flatten(1).gather(1, real.byte().argsort(dim=1, stable=True)[:, -length:])
        ends = (words != PAD).sum(2).cumsum(1)
        return text, (ends - ends[:, -1:] + length - 1).clamp(min=0)


def at_last_word(states: Tensor, sentences: Tensor) -> Tensor:
    """[U, W, D] to [U, D]."""
    return states[torch.arange(len(states)), (sentences != PAD).sum(1) - 1]


def rows(table: Tensor, numbers: Tensor) -> Tensor:
    """table[numbers], with a much faster gradient."""
    return nn.functional.embedding(numbers, table)
