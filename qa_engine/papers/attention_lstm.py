"""The attention LSTM and the pyramid attention LSTM of "Memory networks on bAbI", section 4.2."""

import torch
from torch import Tensor, nn

from qa_engine.papers.stories import MASKED, Stories, at_last_word, rows
from qa_engine.story_words import PAD

D = 48


class AttentionLSTM(nn.Module):
    """Attends to every word of the story. The pyramid attends to sentences, which a second LSTM has read in turn."""

    def __init__(self, words: int, answers: int, pyramid: bool = False) -> None:
        super().__init__()
        self.embedding = nn.Sequential(nn.Embedding(words, D, PAD), nn.Dropout(0.1))
        self.f_u = nn.LSTM(D, D, batch_first=True)
        self.f_r = nn.LSTM(D, D, batch_first=True)
        self.upper = nn.LSTM(D, D, batch_first=True) if pyramid else None
        self.context, self.question, self.score = nn.Linear(2 * D, D), nn.Linear(D, D), nn.Linear(D, 1)
        self.answer = nn.Linear(2 * D, answers)

    def forward(self, batch: Stories) -> Tensor:
        asked = batch.sentences[batch.questions]
        u = at_last_word(self.f_u(self.embedding(asked))[0], asked)  # [B, D]
        states, padding = self.read(batch)
        hidden = self.context(torch.cat([states, states * u[:, None]], -1)) + self.question(u)[:, None]
        attention = (self.score(hidden.tanh())[..., 0] + padding).softmax(1)
        r = (attention[..., None] * states).sum(1)
        logits: Tensor = self.answer(torch.cat([u, r], -1))  # g(c, q) = u ‖ r
        return logits

    def read(self, batch: Stories) -> tuple[Tensor, Tensor]:
        if self.upper:
            sentences = at_last_word(self.f_r(self.embedding(batch.sentences))[0], batch.sentences)
            sentences = rows(sentences, batch.stories) * (batch.stories != 0)[..., None]
            return sentences + self.upper(sentences)[0], batch.padding
        text, _ = batch.running_text()
        return self.f_r(self.embedding(text))[0], MASKED * (text == PAD)
