"""MemexNet (Jiang et al., 2018) without its images, as the Memory Graph Network's paper uses it.

An LSTM reads the question, kernels match its words with each field's text, and attention over the slots feeds a
classifier. Like our MemN2N, it can also point at a field.
"""

import torch
from torch import Tensor, nn

from qa_engine.lexicon import WORD_SIZE
from qa_engine.papers.static_slots import FIELDS, Slots
from qa_engine.papers.stories import MASKED, rows

D, MATCH, F = 96, 12, len(FIELDS)


class MemexNet(nn.Module):
    def __init__(self, classes: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(WORD_SIZE, D // 2, batch_first=True, bidirectional=True)
        self.matched, self.missed = nn.Linear(D, MATCH), nn.Linear(D, 2 * MATCH)
        self.kernel = nn.Linear(D, WORD_SIZE)
        self.question = nn.Linear(D, D)
        self.lookup = nn.Linear(F * (MATCH + 2) + 2 * MATCH, D)
        self.slot = nn.Sequential(nn.ReLU(), nn.Linear(D, D), nn.ReLU())
        self.attention = nn.Linear(D, 1)
        self.pointer = nn.Linear(D, F)
        self.answer = nn.Sequential(nn.Linear(3 * D, D), nn.ReLU(), nn.Linear(D, classes))

    def forward(self, batch: Slots) -> tuple[Tensor, Tensor]:
        states = self.lstm(batch.words)[0] * batch.mask[..., None]  # [B, Q, D]
        q, filled = states.amax(1), (batch.fields != 0).float()
        exact = (batch.matches.flatten(1, 2) @ self.matched(states)).view(*filled.shape[:2], -1)
        alike = (rows(batch.values, batch.fields).flatten(1, 2) @ self.kernel(q)[..., None]).view_as(filled)
        missed = (1 - batch.matches.amax(2)) @ self.missed(states).relu()
        h = self.slot(self.lookup(torch.cat([exact, alike, filled, missed], -1)) + self.question(q)[:, None])
        scores = self.attention(h) + MASKED * (1 - filled[..., :1])  # [B, K, 1]
        pooled = [(weights * h).sum(1) for weights in (scores.softmax(1), scores.sigmoid())]
        return self.pointer(h) + scores, self.answer(torch.cat([q, *pooled], -1))
