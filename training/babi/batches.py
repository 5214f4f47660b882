"""Turns bAbI questions into batches of tensors, and scores a model on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from qa_engine.papers.stories import Stories
from qa_engine.story_words import PAD, Vocabulary
from training.babi.tasks import Question, Sentence, Task

Numbers = NDArray[np.int64]
SCORED_AT_ONCE = 50


def vocabulary_of(tasks: Iterable[Task]) -> Vocabulary:
    """Test words and answers get numbers too, though nothing is learned of those that training lacks."""
    questions = [one for task in tasks for one in (*task.training, *task.validation, *task.test)]
    sentences = {sentence for one in questions for sentence in (*one.story, one.words)}
    return Vocabulary(
        sorted({word for words in sentences for word in words}), sorted({one.answer for one in questions})
    )


@dataclass(frozen=True)
class Encoded:
    """Questions as arrays. Each row of `nodes` is a story's latest sentences, padded before, then its question."""

    sentences: Numbers
    nodes: Numbers
    lengths: Numbers
    answers: Tensor

    @classmethod
    def of(cls, questions: Sequence[Question], vocabulary: Vocabulary, window: int) -> "Encoded":
        lengths = np.array([min(len(one.story), window) for one in questions])
        nodes, rows = np.zeros((len(questions), lengths.max() + 1), np.int64), dict[Sentence, int]({(): 0})
        for row, length, one in zip(nodes, lengths, questions, strict=True):
            row[-length - 1 :] = [rows.setdefault(words, len(rows)) for words in (*one.story[-length:], one.words)]
        width, answers = max(map(len, rows)), {answer: number for number, answer in enumerate(vocabulary.answers)}
        sentences = np.array([vocabulary.encode(words, width) for words in rows])
        return cls(sentences, nodes, lengths, torch.tensor([answers[one.answer] for one in questions]))

    def __len__(self) -> int:
        return len(self.nodes)

    def batch(self, chosen: Numbers) -> tuple[Stories, Tensor]:
        nodes = self.nodes[chosen, -self.lengths[chosen].max() - 1 :]
        used, places = np.unique(np.append(nodes, 0), return_inverse=True)
        sentences, rows = self.sentences[used], torch.from_numpy(places[:-1].reshape(nodes.shape))
        words = torch.from_numpy(sentences[:, : (sentences != PAD).sum(1).max()])
        return Stories(words, rows[:, :-1], rows[:, -1]), self.answers[chosen]

    def deal(self, size: int, random: Random, chosen: Numbers | None = None) -> list[Numbers]:
        """Stories of like length go together, which spares padding."""
        generator = np.random.default_rng(random.getrandbits(32))
        chosen = np.arange(len(self)) if chosen is None else chosen
        ordered = chosen[np.argsort(self.lengths[chosen] * generator.uniform(1, 1.5, len(chosen)))]
        batches = np.array_split(ordered, max(1, len(chosen) // size))
        random.shuffle(batches)
        return batches

    def loss(self, model: nn.Module, chosen: Numbers) -> Tensor:
        stories, answers = self.batch(chosen)
        return nn.functional.cross_entropy(model(stories), answers)

    @torch.no_grad()
    def accuracy(self, model: nn.Module, chosen: Numbers | None = None) -> float:
        batches = [self.batch(rows) for rows in self.deal(SCORED_AT_ONCE, Random(0), chosen)]
        right = torch.cat([model(stories).argmax(1) == answers for stories, answers in batches])
        return int(right.sum()) / len(right)
