"""COUNT and CONFIRM as section 2.3 of the Memory Graph Network's paper has them. The chat's are exact arithmetic."""

import torch
from torch import Tensor, nn

SLOTS, MOST_COUNTED = 40, 20
ANSWERS = {"count": [str(number) for number in range(MOST_COUNTED + 1)], "confirm": ["no", "yes"]}


class LearnedModules(nn.Module):
    """a = W^T [α; max α; min α]. The attention α, [B, SLOTS], is sorted, so that a weight has one meaning."""

    def __init__(self) -> None:
        super().__init__()
        self.weights = nn.ModuleDict({name: nn.Linear(SLOTS + 2, len(answers)) for name, answers in ANSWERS.items()})

    def forward(self, module: str, alpha: Tensor) -> Tensor:
        logits: Tensor = self.weights[module](torch.cat([alpha, alpha.amax(1, True), alpha.amin(1, True)], 1))
        return logits


def as_attention(fits: Tensor) -> Tensor:
    """The best SLOTS of one question's fits, padded with zeros."""
    return nn.functional.pad(fits, (0, SLOTS)).topk(SLOTS).values
