"""The one training loop: a schedule, clipping, progress, checkpoints, and the choice of an epoch on validation data."""

import logging
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from time import process_time
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

log = logging.getLogger(__name__)
WARM_UP, LONGEST_GRADIENT = 0.06, 2.0
Batch = TypeVar("Batch")


@dataclass(frozen=True)
class Course(Generic[Batch]):
    """What a model is trained on. `batches` deals one epoch, and `loss` is told the epoch's number, from 0.

    `measure` gives accuracies after each epoch. Its "validation" chooses the epoch to keep, and ends the course when
    it reaches 1.
    """

    name: str
    epochs: int
    batches: Callable[[Random], Sequence[Batch]]
    loss: Callable[[Batch, int], Tensor]
    measure: Callable[[], dict[str, float]] | None = None


@dataclass
class History:
    epochs: list[dict[str, float]] = field(default_factory=list)
    core_seconds: float = 0

    @property
    def validation(self) -> float:
        return max((epoch.get("validation", 0) for epoch in self.epochs), default=0)


def adam(model: nn.Module, rate: float, weight_decay: float = 0.01) -> list[Optimizer]:
    return [torch.optim.AdamW([{"params": model.parameters(), "peak": rate}], weight_decay=weight_decay, fused=True)]


def fast_arithmetic() -> torch.autocast:
    """bfloat16 where the processor has it; elsewhere it is emulated, and far slower than float32."""
    return torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())


def train(
    model: nn.Module, optimizers: Sequence[Optimizer], course: Course[Any], seed: int, checkpoint: Path | None = None
) -> History:
    """Each parameter group names its `peak` rate. The model is left in evaluation mode, as of its chosen epoch."""
    history, chosen = History(), deepcopy(model.state_dict())
    parts: list[nn.Module | Optimizer] = [model, *optimizers]
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint)
        history, chosen = History(**saved["history"]), saved["chosen"]
        for part, state in zip(parts, saved["states"], strict=True):
            part.load_state_dict(state)
    while len(history.epochs) < course.epochs and history.validation < 1:
        started = process_time()
        figures = {"loss": _run_epoch(model.train(), optimizers, course, len(history.epochs), seed)}
        model.eval()
        with torch.no_grad():
            figures |= course.measure() if course.measure else {}
        history.epochs.append({name: round(figure, 4) for name, figure in figures.items()})
        if history.epochs[-1].get("validation", 0) == history.validation:
            chosen = deepcopy(model.state_dict())
        history.core_seconds += process_time() - started
        shown = ", ".join(f"{name} {figure:.3f}" for name, figure in figures.items())
        log.info("%s: epoch %d of %d, %s", course.name, len(history.epochs), course.epochs, shown)
        if checkpoint:
            states = [part.state_dict() for part in parts]
            checkpoint.parent.mkdir(parents=True, exist_ok=True)
            partial = checkpoint.with_suffix(".partial")
            torch.save({"history": vars(history), "chosen": chosen, "states": states}, partial)
            partial.replace(checkpoint)
    model.eval().load_state_dict(chosen)
    return history


def _run_epoch(model: nn.Module, optimizers: Sequence[Optimizer], course: Course[Any], epoch: int, seed: int) -> float:
    # Seeded for each epoch, so that a resumed run ends as an unbroken one does.
    random = Random(f"{seed} {course.name} {epoch}")
    torch.manual_seed(random.getrandbits(32))
    batches, weights, total = course.batches(random), list(model.parameters()), 0.0
    for number, batch in enumerate(batches):
        loss = course.loss(batch, epoch)
        if not loss.requires_grad:
            continue
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(weights, LONGEST_GRADIENT, foreach=True)
        for optimizer in optimizers:
            _set_rate(optimizer, (epoch + number / len(batches)) / course.epochs)
            optimizer.step()
        for weight in weights:
            weight.grad = None
        total += loss.item()
    return total / len(batches)


def _set_rate(optimizer: Optimizer, progress: float) -> None:
    """Rise to each group's peak rate, then fall in a line to zero as `progress` goes to 1."""
    for group in optimizer.param_groups:
        group["lr"] = group["peak"] * min(progress / WARM_UP + 0.01, (1 - progress) / (1 - WARM_UP))
