"""The reader behind `memwalk story`: hops of attention among a story's sentences and its question.

It joins three known ideas. Attention sees which words two sentences share, and in which roles (relation-aware
attention, Shaw et al., 2018). Most heads take the nearest fitting sentence, before or after (geometric attention,
Csordás et al., 2022), so a long story is no harder than a short one. And sentences attend to each other as well as
the question to them (recurrent relational networks, Palm et al., 2018).

Shapes: as in stories.py, with N = T + 1 nodes, of which the question is the last; R roles, H heads, V words.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from qa_engine.papers.stories import MASKED, Stories, rows
from qa_engine.story_words import LONGEST_SENTENCE, PAD

D, WORD, R, HOPS = 96, 48, 4, 4
BACK, FORWARD, ANYWHERE = 2, 1, 1
SHARING, RELUCTANCE = 2.5, 3
H = BACK + FORWARD + ANYWHERE


class SentenceEncoder(nn.Module):
    """Gives each word a share in each role, from its neighbours and its place."""

    def __init__(self, words: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, WORD)
        self.places = nn.Parameter(torch.randn(LONGEST_SENTENCE, WORD) / 2)
        self.neighbours = nn.Linear(3 * WORD, WORD)
        self.whole = nn.Linear(WORD, WORD)
        self.roles = nn.Linear(WORD, R)
        self.sentence = nn.Sequential(nn.Linear((R + 1) * WORD, D), nn.LayerNorm(D))

    def forward(self, sentences: Tensor) -> tuple[Tensor, Tensor]:
        real = (sentences != PAD)[..., None].float()
        words = self.embedding(sentences) * real  # [U, W, WORD]
        placed = functional.pad((words + self.places[: words.shape[1]]) * real, (0, 0, 1, 1))
        states = self.neighbours(torch.cat([placed[:, :-2], placed[:, 1:-1], placed[:, 2:]], -1))
        whole = (functional.gelu(states) * real).sum(1, keepdim=True) / 3
        states = functional.gelu(states + self.whole(whole)) * real
        # Before training, the roles divide a sentence evenly from its first word to its last.
        place = (real.cumsum(1) - 1) / (real.sum(1, keepdim=True) - 1).clamp(min=1)
        prior = 2 - 12 * (place - torch.arange(R) / (R - 1)).abs()
        roles = ((2 * self.roles(states) + prior).sigmoid() * real).transpose(1, 2)  # [U, R, W]
        vectors = self.sentence(torch.cat([(roles @ words).flatten(1), states.sum(1)], -1))
        bags = roles @ (sentences[..., None] == torch.arange(self.embedding.num_embeddings)).float()  # [U, R, V]
        return vectors, bags


class Hop(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(D)
        self.project = nn.Linear(D, 3 * D)
        self.wanted_matches = nn.Linear(D, H * R * R)
        # Before training, a sentence draws attention by sharing its first or last word.
        ends = torch.tensor([1.0, *[0] * (R - 2), 1])
        self.wanted_matches.bias.data = (SHARING * ends.outer(ends)).flatten().repeat(H)
        self.heard = nn.Linear(D + H * R * R, D)
        self.question = nn.Linear(D, D)
        self.think = nn.Sequential(nn.LayerNorm(D), nn.Linear(D, 2 * D), nn.GELU(), nn.Linear(2 * D, D))

    def forward(self, x: Tensor, matches: Tensor, closed: Tensor) -> tuple[Tensor, Tensor]:
        nodes = self.norm(x)
        q, k, v = self.project(nodes).unflatten(-1, (3, H, -1)).permute(2, 0, 3, 1, 4).unbind()  # [B, H, N, D / H]
        wanted = self.wanted_matches(nodes).unflatten(-1, (H, -1))  # [B, N, H, R²]
        scores = q @ k.transpose(2, 3) / (D / H) ** 0.5 + (wanted @ matches.transpose(2, 3)).transpose(1, 2)
        attention = self.attend(scores + closed)  # [B, H, N, N]
        heard = torch.cat([(attention @ v).transpose(1, 2), attention.transpose(1, 2) @ matches], -1)
        x = x + self.heard(heard.flatten(2)) + self.question(nodes[:, -1:])
        return x + self.think(x), attention

    @staticmethod
    def attend(scores: Tensor) -> Tensor:
        """A sentence is taken if it fits and no nearer one does; the last heads count every one that fits."""
        scores = scores - RELUCTANCE
        misses = functional.softplus(scores)  # -log(1 - chance of fitting)
        back, forward, anywhere = misses.split([BACK, FORWARD, ANYWHERE], 1)
        passed = torch.cat([back.flip(-1).cumsum(-1).flip(-1), forward.cumsum(-1), anywhere], 1)
        return (scores - passed).clamp(min=-30).exp()


class StoryReader(nn.Module):
    def __init__(self, words: int, answers: int) -> None:
        super().__init__()
        self.encoder = SentenceEncoder(words)
        self.asked = nn.Sequential(nn.Linear(R * R, D), nn.GELU(), nn.Linear(D, D))
        self.hops = nn.ModuleList(Hop() for _ in range(HOPS))
        self.answer = nn.Sequential(nn.LayerNorm(D), nn.Linear(D, answers))

    def forward(self, batch: Stories) -> Tensor:
        return self.read(*batch)[0]

    def read(self, sentences: Tensor, stories: Tensor, questions: Tensor) -> tuple[Tensor, Tensor]:
        """The answers' scores, and each hop's attention, [B, HOPS, H, N, N]."""
        vectors, bags = self.encoder(sentences)
        nodes = torch.cat([stories, questions[:, None]], 1)  # [B, N]
        bags = rows(bags.flatten(1), nodes).unflatten(-1, (R, -1)).flatten(1, 2)  # [B, N R, V]
        matches = (bags @ bags.transpose(1, 2)).unflatten(2, (-1, R)).unflatten(1, (-1, R))
        matches = 2 * matches.transpose(2, 3).flatten(3)  # [B, N, N, R²]: role r of one has a word of role s of another
        x = rows(vectors, nodes) + self.asked(matches[:, :, -1])
        order = torch.arange(nodes.shape[1])
        before = order[None] < order[:, None]
        seen = torch.stack([before] * BACK + [before.T] * FORWARD + [before | before.T] * ANYWHERE)  # [H, N, N]
        closed = MASKED * (~seen).float() + MASKED * (nodes == 0).float()[:, None, None]
        attentions = []
        for hop in self.hops:
            x, attention = hop(x, matches, closed)
            attentions.append(attention)
        return self.answer(x[:, -1]), torch.stack(attentions, 1)
