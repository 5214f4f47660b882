"""MemN2N as a baseline on MemQA. It points at a slot's fields, since a new user's names are in no fixed vocabulary."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from qa_engine.lexicon import WORD_SIZE
from qa_engine.papers.static_slots import FIELDS, MOST_SLOTS, Slots
from qa_engine.papers.stories import MASKED, rows

D, HOPS, F, LONGEST_QUESTION = 64, 3, len(FIELDS), 64


class PointingMemN2N(nn.Module):
    """A slot is a bag of symbols. Each field that the question names adds one (Bordes et al., 2017: match types)."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.question = nn.Linear(WORD_SIZE, D)
        self.positions = nn.Parameter(torch.ones(LONGEST_QUESTION, D))
        self.bags = nn.Linear(WORD_SIZE + 3 * F, (HOPS + 1) * D)
        self.temporal = nn.Parameter(0.1 * torch.randn(MOST_SLOTS, (HOPS + 1) * D))
        self.update = nn.Sequential(nn.Linear(D, D), nn.ReLU())
        self.wanted = nn.Linear(D, D + 2 * F)
        self.answer = nn.Linear(D, classes)

    def forward(self, batch: Slots) -> tuple[Tensor, Tensor]:
        words = self.question(batch.words) * self.positions[: batch.mask.shape[1]].flip(0)
        u = (words.relu() * batch.mask[..., None]).sum(1)
        filled, named = (batch.fields != 0).float(), batch.matches.sum(-1)  # [B, K, F]
        bag = torch.cat([rows(batch.values, batch.fields).sum(2), filled, named, named.clamp(max=1)], -1)
        memories = (self.bags(bag) + self.temporal[: bag.shape[1]]).chunk(HOPS + 1, -1)
        for m, c in pairwise(memories):
            p = ((m * u[:, None]).sum(-1) + MASKED * (1 - filled[..., 0])).softmax(1)
            u = u + self.update(u + (p[..., None] * c).sum(1))
        slot, field, if_named = self.wanted(u)[:, None].split([D, F, F], -1)
        return (slot * memories[-1]).sum(-1, keepdim=True) + field + if_named * named.clamp(max=1), self.answer(u)
