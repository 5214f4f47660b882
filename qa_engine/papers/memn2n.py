"""The End-to-End Memory Network (Sukhbaatar et al., 2015), with the variants of "Memory networks on bAbI", 4.1."""

from itertools import pairwise
from typing import Literal

import torch
from torch import Tensor, nn

from qa_engine.papers.stories import Stories, at_last_word, rows
from qa_engine.story_words import PAD

D, HOPS, OLDEST = 64, 3, 49
Combiner = Literal["sum", "position", "lstm"]


class SentenceEncoder(nn.Module):
    """An embedding matrix, and f_c, which combines a sentence's words."""

    def __init__(self, words: int, combiner: Combiner) -> None:
        super().__init__()
        self.combiner = combiner
        self.embedding = nn.Embedding(words, D)
        self.lstm = nn.LSTM(D, D, batch_first=True) if combiner == "lstm" else None
        nn.init.normal_(self.embedding.weight, std=1 if self.lstm else 0.1)

    def forward(self, sentences: Tensor) -> Tensor:
        real = (sentences != PAD)[..., None]
        words: Tensor = self.embedding(sentences) * real  # [U, W, D]
        if self.lstm:
            return at_last_word(self.lstm(words)[0], sentences) * real[:, 0]
        if self.combiner == "position":
            j = real.cumsum(1) / real.sum(1, keepdim=True).clamp(min=1)
            k = torch.arange(1, D + 1) / D
            words = words * 2 * ((1 - j) - k * (1 - 2 * j))  # doubled, so that the mean weight is 1
        return words.sum(1)


class MemN2N(nn.Module):
    """Adjacent weight tying: one hop's output embedding C is the next one's input embedding A, and B is the first."""

    def __init__(
        self, words: int, answers: int, combiner: Combiner = "sum", mlp_score: bool = False, nonlinear: bool = False
    ) -> None:
        """A `nonlinear` one has a rectified layer after each hop."""
        super().__init__()
        self.encoders = nn.ModuleList(SentenceEncoder(words, combiner) for _ in range(HOPS + 1))
        self.temporal = nn.Parameter(0.1 * torch.randn(HOPS + 1, OLDEST + 1, D))
        self.f_s = nn.Sequential(nn.Linear(3 * D, D), nn.Tanh(), nn.Linear(D, 1)) if mlp_score else None
        self.answer = nn.Linear(D, answers)
        self.updates = nn.ModuleList(nn.Linear(D, D) for _ in range(HOPS * nonlinear))

    def forward(self, batch: Stories) -> Tensor:
        encoded = [encoder(batch.sentences) for encoder in self.encoders]
        times = self.temporal[:, batch.ages(OLDEST)]
        memories = [rows(table, batch.stories) + time for table, time in zip(encoded, times, strict=True)]  # [B, T, D]
        u, padding = rows(encoded[0], batch.questions), batch.padding
        for hop, (m, c) in enumerate(pairwise(memories)):
            p = (self.score(m, u[:, None]) + padding).softmax(1)
            u = u + (p[..., None] * c).sum(1)
            u = u + self.updates[hop](u).relu() if self.updates else u
        logits: Tensor = self.answer(u)
        return logits

    def score(self, m: Tensor, u: Tensor) -> Tensor:
        return self.f_s(torch.cat([m, u.expand_as(m), m * u], -1))[..., 0] if self.f_s else (m * u).sum(-1)
