"""The Dynamic Memory Network (Kumar et al., 2016), as in section 5 of our paper, with the readers of its section 6."""

from typing import Literal, get_args

import torch
from torch import Tensor, nn

from qa_engine.papers.stories import Stories
from qa_engine.story_words import PAD

D, PASSES = 48, 3
Variant = Literal["gru", "lstm", "bilstm", "bilstm-dense", "convlstm"]
VARIANTS = get_args(Variant)


class Reader(nn.Module):
    """5.1 and 5.2: h_t = GRU(L[w_t], h_t-1) over running text, or what a variant has in the GRU's place."""

    def __init__(self, words: int, variant: Variant) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, D, PAD)
        self.dense = nn.Sequential(nn.Linear(D, D), nn.Tanh()) if variant == "bilstm-dense" else nn.Identity()
        # Text has no second dimension to convolve, so the ConvLSTM's gates take a convolution over the last words.
        self.convolution = nn.Conv1d(D, D, 3, padding=2) if variant == "convlstm" else None
        cell = nn.GRU if variant == "gru" else nn.LSTM
        self.recurrent = cell(D, D, batch_first=True, bidirectional=variant.startswith("bi"))

    def forward(self, text: Tensor, ends: Tensor) -> Tensor:
        """[B, L] words to the states at the ends of the sentences, [B, T, D]."""
        words = self.dense(self.embedding(text))
        if self.convolution:
            words = self.convolution(words.transpose(1, 2))[..., :-2].transpose(1, 2)
        states: Tensor = self.recurrent(words)[0]
        facts = states[..., :D].gather(1, ends[..., None].expand(-1, -1, D))
        if self.recurrent.bidirectional:  # read backwards, a sentence ends at its first word
            starts = torch.cat([(text == PAD).sum(1, keepdim=True), ends[:, :-1] + 1], 1).clamp(max=text.shape[1] - 1)
            facts = facts + states[..., D:].gather(1, starts[..., None].expand(-1, -1, D))
        return facts


class EpisodicMemory(nn.Module):
    """5.3: two nested GRUs. The inner one makes an episode of the facts that the gates let in."""

    def __init__(self) -> None:
        super().__init__()
        self.gate = nn.Sequential(nn.Linear(4 * D, D), nn.Tanh(), nn.Linear(D, 1))
        self.inner, self.outer = nn.GRUCell(D, D), nn.GRUCell(D, D)

    def forward(self, c: Tensor, q: Tensor, padding: Tensor) -> Tensor:
        m = q
        for _ in range(PASSES):
            z = torch.cat([c * q[:, None], c * m[:, None], (c - q[:, None]).abs(), (c - m[:, None]).abs()], -1)
            g = (self.gate(z)[..., 0] + padding).softmax(1)  # [B, T]
            e = torch.zeros_like(q)
            for c_t, g_t in zip(c.unbind(1), g[..., None].unbind(1), strict=True):
                e = e.lerp(self.inner(c_t, e), g_t)  # h_t = g GRU(c_t, h_t-1) + (1 - g) h_t-1
            m = self.outer(e, m)
        return m


class DynamicMemoryNetwork(nn.Module):
    def __init__(self, words: int, answers: int, variant: Variant = "gru") -> None:
        super().__init__()
        self.reader = Reader(words, variant)
        self.memory = EpisodicMemory()
        self.answer = nn.Linear(2 * D, answers)  # 5.4

    def forward(self, batch: Stories) -> Tensor:
        c = self.reader(*batch.running_text())
        q = self.reader(*batch._replace(stories=batch.questions[:, None]).running_text())[:, 0]
        logits: Tensor = self.answer(torch.cat([self.memory(c, q, batch.padding), q], -1))
        return logits
