"""The learning-rate schedule and the arithmetic that every model here is trained with."""

import torch
from torch.optim import Optimizer

WARM_UP = 0.06


def set_rate(optimizer: Optimizer, progress: float) -> None:
    """Rise to each group's `peak` rate, then fall in a line to zero as `progress` goes to 1."""
    for group in optimizer.param_groups:
        group["lr"] = group["peak"] * min(progress / WARM_UP + 0.01, (1 - progress) / (1 - WARM_UP))


def fast_arithmetic() -> torch.autocast:
    """bfloat16 where the processor has it; elsewhere it is emulated, and far slower than float32."""
    return torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())
