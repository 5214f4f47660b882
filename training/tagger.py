"""The tagger: one fine-tuned MiniLM that finds a message's clauses and parts, and describes each."""

import torch
from torch import Tensor, nn
from transformers import AutoModel

from assistant.language.labels import CLAUSE_TYPES, TOPICS
from assistant.language.tokens import SHAPES
from memory_store.graph import KEY_SIZE, VECTOR_SIZE
from memory_store.roles import ROLES
from qa_engine.programs import OPERATIONS, TARGETS

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
HIDDEN = 384
HEADS = {
    "types": len(CLAUSE_TYPES),
    "topics": len(TOPICS),
    "operations": len(OPERATIONS),
    "targets": len(TARGETS),
    "roles": len(ROLES),
    "vector": VECTOR_SIZE,
    "key": KEY_SIZE,
}


class WordEncoder(nn.Module):
    """Gives each word a state, and says whether it is outside, begins or continues a clause and a part."""

    def __init__(self) -> None:
        super().__init__()
        # Eager attention trains half again as fast on a CPU.
        bert = AutoModel.from_pretrained(ENCODER, attn_implementation="eager", attention_probs_dropout_prob=0.0)
        self.embeddings, self.layers = bert.embeddings, bert.encoder
        # Frozen, so that words that the corpus lacks stay comparable with those that it has.
        self.embeddings.word_embeddings.requires_grad_(False)
        self.shapes = nn.Embedding.from_pretrained(torch.zeros(SHAPES, HIDDEN), freeze=False)
        self.boundaries = nn.Sequential(nn.Linear(2 * HIDDEN, HIDDEN), nn.GELU(), nn.Linear(HIDDEN, 6))

    def forward(self, ids: Tensor, shapes: Tensor, positions: Tensor, first_pieces: Tensor) -> tuple[Tensor, Tensor]:
        # Several messages share a row in training; each starts at position 0 and sees only itself.
        message = (positions == 0).long().cumsum(1)  # [rows, pieces]
        mask = (message[:, None, :, None] != message[:, None, None, :]) * -1e4
        pieces = self.embeddings.word_embeddings(ids) + 0.1 * self.shapes(shapes)
        pieces = self.embeddings(inputs_embeds=pieces, position_ids=positions, token_type_ids=torch.zeros_like(ids))
        states = self.layers(pieces, attention_mask=mask).last_hidden_state.flatten(0, 1)
        words = states[first_pieces]  # [words, HIDDEN]
        boundaries = self.boundaries(torch.cat([words, states[first_pieces - 1]], -1))
        return words, boundaries.view(-1, 2, 3)


class SpanHeads(nn.Module):
    """Describes spans of words. A part's `key` points the same way as that of a question that it answers."""

    def __init__(self) -> None:
        super().__init__()
        self.salience = nn.Linear(HIDDEN, 2)
        self.hidden = nn.Sequential(nn.Linear(3 * HIDDEN, 512), nn.GELU(), nn.Dropout(0.1))
        self.heads = nn.Linear(512 + HIDDEN, sum(HEADS.values()))

    def forward(self, words: Tensor, spans: Tensor) -> tuple[Tensor, ...]:
        outside = (1 - spans) * -1e4  # [spans, words]
        pooled = (outside + self.salience(words).T[:, None]).softmax(-1) @ words  # [2, spans, HIDDEN]
        mean = outside.softmax(-1) @ words
        hidden = self.hidden(torch.cat([pooled[0], pooled[1], mean], -1))
        *logits, vector, key = self.heads(torch.cat([hidden, mean], -1)).float().split(list(HEADS.values()), -1)
        return (*logits, nn.functional.normalize(vector), nn.functional.normalize(key))


class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = WordEncoder()
        self.spans = SpanHeads()
