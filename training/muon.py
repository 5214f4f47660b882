"""The Muon optimiser (Jordan et al., 2024): momentum, made orthogonal. Small networks learn in far fewer steps with it.

torch has one too, but it computes in bfloat16, which is many times slower on processors that lack it.
"""

from collections import defaultdict

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

MOMENTUM, STEPS, (A, B, C) = 0.95, 5, (3.4445, -4.775, 2.0315)
LIKE_ADAM = 0.2  # scales a step to about the size of Adam's, so that one rate serves both


def orthogonal(x: Tensor) -> Tensor:
    """A Newton-Schulz iteration on a stack of matrices."""
    if x.shape[1] > x.shape[2]:
        return orthogonal(x.mT).mT
    x = x / x.norm(dim=(1, 2), keepdim=True).clamp(min=1e-12)
    for _ in range(STEPS):
        gram = x @ x.mT
        x = x.baddbmm(gram.baddbmm(gram, gram, beta=B, alpha=C), x, beta=A)
    return x


class Muon(Optimizer):
    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        by_shape = defaultdict(list)
        for weight in (weight for weight in group["params"] if weight.grad is not None):
            mean = self.state[weight].setdefault("mean", torch.zeros_like(weight)).lerp_(weight.grad, 1 - MOMENTUM)
            by_shape[weight.shape].append((weight, weight.grad.lerp(mean, MOMENTUM)))
        for shape, pairs in by_shape.items():
            weights, directions = zip(*pairs, strict=True)
            for weight, direction in zip(weights, orthogonal(torch.stack(directions)), strict=True):
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(direction, alpha=group["lr"] * LIKE_ADAM * max(shape) ** 0.5)


def muon(model: nn.Module, rate: float, weight_decay: float) -> list[Optimizer]:
    """Muon for the hidden layers' matrices, and Adam for the rest."""
    layers = (layer for name, layer in model.named_modules() if not name.startswith("answer"))
    hidden = (layer for layer in layers if isinstance(layer, nn.Linear | nn.RNNBase | nn.RNNCellBase))
    matrices = [one for layer in hidden for one in layer.parameters() if one.ndim == 2 and min(one.shape) > 4]
    rest = [weight for weight in model.parameters() if weight not in set(matrices)]
    return [
        Muon([{"params": matrices, "peak": rate}], {"weight_decay": weight_decay}),
        torch.optim.AdamW([{"params": rest, "peak": rate}], weight_decay=weight_decay, fused=True),
    ]
