"""The Memory Graph Network (Moon et al., 2019, section 2) in torch. The chat runs its ONNX export.

Shapes: B examples, Q terms, K slots, N nodes, R relations, H hidden units.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from qa_engine.features import KIN
from qa_engine.lexicon import WORD_SIZE
from qa_engine.nodes import RELATIONS
from qa_engine.programs import OPERATIONS

H, TERM, TOPIC = 128, 64, 24
STEPS = 2
MASKED = -1e4


@dataclass(frozen=True)
class Sizes:
    """The width of each input; see features.py and nodes.py."""

    terms: int
    cues: int
    matches: int
    slots: int
    relations: int
    topics: int
    nodes: int


def mlp(inputs: int, outputs: int, hidden: int = H) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Dropout(0.1), nn.Linear(hidden, outputs))


class QueryEncoder(nn.Module):
    """Section 2.1. Attention over the question's words, beside what the tagger made of them."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.meaning = nn.Sequential(nn.Dropout(0.25), nn.Linear(WORD_SIZE, TERM))
        self.marks = nn.Linear(sizes.terms - WORD_SIZE, TERM)
        self.attention = nn.Linear(TERM, 2)
        self.query = nn.Sequential(mlp(2 * TERM + sizes.cues + TOPIC, H), nn.LayerNorm(H))
        self.in_context = mlp(TERM + H, TERM)

    def forward(self, terms: Tensor, mask: Tensor, cues: Tensor, topic: Tensor) -> tuple[Tensor, Tensor]:
        words = functional.gelu(self.meaning(terms[..., :WORD_SIZE]) + self.marks(terms[..., WORD_SIZE:]))
        weights = (self.attention(words) + MASKED * (1 - mask)).softmax(1)  # [B, Q, 2]
        q = self.query(torch.cat([(weights.transpose(1, 2) @ words).flatten(1), cues, topic], -1))
        return q, words + self.in_context(torch.cat([words, q[:, None].expand(-1, words.shape[1], -1)], -1))


class RecurrentQueryEncoder(nn.Module):
    """The paper's own: an attention Bi-LSTM over word vectors, which hears nothing from the tagger."""

    def __init__(self) -> None:
        super().__init__()
        self.onwards, self.backwards = (nn.LSTM(WORD_SIZE, TERM // 2, batch_first=True) for _ in range(2))
        self.attention = nn.Linear(TERM, 2)
        self.query = nn.Sequential(mlp(2 * TERM, H), nn.LayerNorm(H))

    def forward(self, terms: Tensor, mask: Tensor, _cues: Tensor, _topic: Tensor) -> tuple[Tensor, Tensor]:
        said = terms[..., :WORD_SIZE]
        # Turns each question round and leaves its padding behind, where the backward LSTM meets it last.
        mirror = (mask.sum(1, keepdim=True) - mask.cumsum(1)).long()
        backwards = self.backwards(said.gather(1, mirror.expand_as(said)))[0]
        words = 2 * torch.cat([self.onwards(said)[0], backwards.gather(1, mirror.expand_as(backwards))], -1)
        weights = (self.attention(words) + MASKED * (1 - mask)).softmax(1)
        return self.query((weights.transpose(1, 2) @ words).flatten(1)), words


class MemoryEncoder(nn.Module):
    """Section 2.1: m = [m_s; m_c], from a slot's relations and from its neighbours' words."""

    def __init__(self, sizes: Sizes, structural: bool) -> None:
        super().__init__()
        self.structural = structural
        self.match = nn.Linear(2 * sizes.matches, TERM)
        self.term = nn.Linear(TERM + 2 * sizes.matches, TERM)
        self.mix = nn.Linear(TERM, TERM)
        self.gamma = nn.Linear(TERM + 2 * sizes.matches, TERM)
        self.structure = nn.Linear(sizes.relations, TOPIC)
        self.features = nn.Linear(sizes.slots, H)
        self.gist = nn.Sequential(nn.Dropout(0.3), nn.Linear(WORD_SIZE, H))
        self.query = nn.Linear(H, H)
        self.memory = nn.Sequential(mlp(3 * TERM + 3 * TOPIC + 2 * H, H, 192), nn.LayerNorm(H))

    def forward(
        self, q: Tensor, words: Tensor, mask: Tensor, slot_mask: Tensor, matches: Tensor, part_means: Tensor,
        slots: Tensor, relations: Tensor, topics: Tensor, asked_topic: Tensor, gists: Tensor,
    ) -> Tensor:  # fmt: skip
        # A term's best match in any slot tells a word that this slot lacks from one that the diary never uses.
        terms = torch.cat([words, matches.amax(1), 3 * matches.sum(1) / slot_mask.sum(1, keepdim=True)], -1)
        evidence = self.match(2 * torch.cat([matches, part_means[:, None] @ matches], -1))  # [B, K, Q, TERM]
        evidence = self.mix((evidence + self.term(terms)[:, None]).relu()).relu()
        gamma = (self.gamma(terms).sigmoid() * mask)[:, None]
        evidence = gamma * evidence
        total = evidence.sum(2)
        m_c = torch.cat([total / 3, total / (gamma.sum(2) + 0.1), evidence.amax(2)], -1)
        m_s = torch.cat([self.structure(relations), topics, topics * asked_topic[:, None]], -1)
        m_s = m_s if self.structural else 0 * m_s
        features, query = self.features(slots) + self.gist(gists), self.query(q)[:, None]
        return self.memory(torch.cat([m_s, m_c, features * query.sigmoid(), functional.gelu(features + query)], -1))  # type: ignore[no-any-return]


class Context(nn.Module):
    """One round in which each slot hears how well its rivals and its kin fit, and thinks again."""

    def __init__(self) -> None:
        super().__init__()
        self.alone = nn.Linear(H, 2)
        self.message = nn.Linear(H, 6)
        self.update = mlp(3 * H + 14 + 10 * len(KIN), H)

    def forward(
        self, q: Tensor, m: Tensor, mask: Tensor, vectors: Tensor, traits: Tensor, kinds: Tensor
    ) -> tuple[Tensor, Tensor]:
        alone = self.alone(m) + MASKED * (1 - mask)  # [B, K, 2]
        weights, chances = alone[..., :1].softmax(1), alone.sigmoid()
        best = (weights * m).sum(1, keepdim=True)
        others = (weights * vectors).sum(1, keepdim=True) - weights * vectors
        likeness = (vectors * others).unflatten(-1, (2, -1)).sum(-1) / (1.05 - weights)
        # Slots come nearest first, so these are the chances that no nearer slot fits, and that no further one does.
        hazard = functional.softplus(alone)
        nearer = hazard.cumsum(1) - hazard
        further = hazard.sum(1, keepdim=True) - hazard - nearer
        lead = (alone - alone.amax(1, keepdim=True)).clamp(min=-12) / 4
        rivals = [
            (-nearer).exp(),
            (-further).exp(),
            lead,
            chances,
            alone.clamp(-12, 12) / 4,
            likeness,
            weights,
            1 - weights,
        ]
        kin = self.from_kin(torch.cat([chances, self.message(m).tanh()], -1), traits, kinds)
        heard = torch.cat([m, m - best, q[:, None].expand_as(m), 2 * torch.cat(rivals, -1), 2 * kin], -1)
        return alone[..., 0], m + self.update(heard)

    @staticmethod
    def from_kin(messages: Tensor, traits: Tensor, kinds: Tensor) -> Tensor:
        """For each kind of trait, the mean message of the other slots that share one, and how much they weigh."""
        messages = functional.pad(messages, (0, 1), value=1.0)  # [B, K, M]
        shares = traits / (traits.sum(1, keepdim=True) - 1).clamp(min=1)  # [B, K, traits]
        by_trait = (kinds[..., None] * (traits.transpose(1, 2) @ messages)[:, :, None]).flatten(2)
        totals = (shares @ by_trait).unflatten(-1, (len(KIN), -1)) - (shares @ kinds)[..., None] * messages[:, :, None]
        means = totals / totals[..., -1:].clamp(min=1)
        fitting = (traits @ by_trait[..., :: messages.shape[-1]] - (traits @ kinds) * messages[..., :1]).clamp(min=0)
        return torch.cat([means.flatten(2), fitting.log1p() / 2], -1)


class MemoryAttention(nn.Module):
    """Equations 7 and 8, with a sigmoid for each slot in place of the softmax, so that it can select a set."""

    def __init__(self) -> None:
        super().__init__()
        self.rounds = nn.ModuleList(Context() for _ in range(2))
        self.beta = nn.Linear(H, 2)

    def forward(self, q: Tensor, m: Tensor, *context: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        drafts = []
        for context_round in self.rounds:
            draft, m = context_round(q, m, *context)
            drafts.append(draft)
        return torch.stack(drafts, -1), self.beta(m) + drafts[-1][..., None], m


class Walker(nn.Module):
    """Equations 3 to 5. Each slot takes STEPS steps, and every node at the end of them gets a score of its own."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.context = nn.Linear(2 * H, H)
        self.relations = nn.Linear(len(RELATIONS), H, bias=False)
        self.alpha = mlp(2 * H, len(RELATIONS))
        self.gates = nn.Linear(2 * H, 3 * H)
        self.edge = nn.Linear(sizes.nodes - WORD_SIZE + STEPS * len(RELATIONS), H)
        self.meaning = nn.Sequential(nn.Dropout(0.25), nn.Linear(WORD_SIZE, H))
        self.wanted = nn.Linear(3 * H, H)
        self.relevance = mlp(3 * H + STEPS, H)
        self.salience = nn.Linear(H, 1)
        self.score = mlp(2 * H, 2)

    def step(self, x: Tensor, h: Tensor, c: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        alpha = self.alpha(torch.cat([x, h], -1))  # eq. 4
        z = h + self.relations(alpha.sigmoid())
        i, o, update = self.gates(torch.cat([z, h], -1)).chunk(3, -1)
        c = (1 - i.sigmoid()) * c + i.sigmoid() * update.tanh()  # eq. 3
        return alpha, o.sigmoid() * c.tanh(), c

    def forward(self, q: Tensor, m: Tensor, nodes: Tensor, paths: Tensor, owners: Tensor) -> tuple[Tensor, Tensor]:
        x = self.context(torch.cat([q, m], -1))  # [K, H]
        h = c = torch.zeros_like(x)
        alphas = []
        for _ in range(STEPS):
            alpha, h, c = self.step(x, h, c)
            alphas.append(alpha)
        edges = torch.stack(alphas, 1)  # [K, STEPS, R]
        # The log of each edge's sigmoid, through softplus: ONNX's Log of a Sigmoid underflows.
        path_score = -(functional.softplus(-owners @ edges.flatten(1)).view_as(paths) * paths).sum(-1)  # [N, STEPS]
        p_n = self.edge(torch.cat([nodes[:, :-WORD_SIZE], paths.flatten(1)], -1)) + self.meaning(nodes[:, -WORD_SIZE:])
        wanted = owners @ self.wanted(torch.cat([h, x, q], -1))
        relevance = self.relevance(torch.cat([p_n, wanted, p_n * wanted, path_score / 4], -1))
        rivals = (self.salience(relevance) + MASKED * (1 - owners)).softmax(0).T @ relevance
        scores = self.score(torch.cat([relevance, relevance - owners @ rivals], -1))
        # eq. 5. The second score is for the amount that a sum, mean or extreme measures.
        return edges, scores + functional.pad(0.3 * path_score.sum(-1, keepdim=True), (0, 1))


class MemoryGraphNetwork(nn.Module):
    def __init__(self, sizes: Sizes, structural: bool = True, recurrent: bool = False) -> None:
        """For ablations: the paper's G+N is not `structural`, and its own query encoder is `recurrent`."""
        super().__init__()
        self.recurrent = recurrent
        self.topic = nn.Linear(sizes.topics, TOPIC, bias=False)
        nn.init.normal_(self.topic.weight, std=0.4)
        self.query_encoder = RecurrentQueryEncoder() if recurrent else QueryEncoder(sizes)
        self.memory_encoder = MemoryEncoder(sizes, structural)
        self.attention = MemoryAttention()
        self.selector = mlp(2 * H + 2, len(OPERATIONS))
        self.walker = Walker(sizes)

    def forward(
        self, terms: Tensor, part_means: Tensor, cues: Tensor, asked_topics: Tensor, matches: Tensor,
        slots: Tensor, relations: Tensor, topics: Tensor, vectors: Tensor, gists: Tensor,
        traits: Tensor, trait_kinds: Tensor,
    ) -> tuple[Tensor, ...]:  # fmt: skip
        """Encode and attend: whether each slot fits the question or merely bears on it, and which module to run."""
        term_mask = (part_means.sum(-1, keepdim=True) > 0).float()
        slot_mask = (topics.sum(-1, keepdim=True) > 0).float()
        cues, asked_topics = (0 * cues, 0 * asked_topics) if self.recurrent else (cues, asked_topics)
        topic = self.topic(asked_topics)
        q, words = self.query_encoder(terms, term_mask, cues, topic)
        m = self.memory_encoder(
            q, words, term_mask, slot_mask, matches, part_means, slots, relations, self.topic(topics), topic, gists
        )
        drafts, attended, m = self.attention(q, m, slot_mask, torch.cat([vectors, gists], -1), traits, trait_kinds)
        fits = attended[..., :1]
        amount = torch.cat([fits.sigmoid().sum(1).log1p(), fits.sigmoid().amax(1)], -1)
        modules = self.selector(torch.cat([q, (fits.softmax(1) * m).sum(1), amount], -1))  # eq. 6
        # The first cues are the tagger's own chances for each module, which the selector corrects.
        return drafts, attended, modules + (cues[:, : len(OPERATIONS)] + 0.01).log(), q, m
