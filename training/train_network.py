"""Trains the Memory Graph Network: the walker alone first, then the walk, module and answer losses together."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from qa_engine.network import MemoryGraphNetwork, Sizes
from training.examples import Example
from training.trainer import Course, adam, train
from training.variations import variations

BATCH, RATE, WEIGHT_DECAY = 32, 2.5e-3, 0.1
WALKER_EPOCHS = 1
GENERATED_WEIGHT = 0.5


@dataclass(frozen=True)
class Batch:
    inputs: dict[str, Tensor]
    attended: Tensor
    operations: Tensor
    weights: Tensor
    walked: tuple[Tensor, Tensor]  # example and slot
    walk: dict[str, Tensor]


def padded(arrays: Sequence[NDArray[np.float16]], filler: float = 0) -> Tensor:
    stacked = np.full((len(arrays), *np.max([array.shape for array in arrays], 0)), filler, np.float16)
    for row, array in zip(stacked, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(stacked).float()


def collate(examples: Sequence[Example]) -> Batch:
    walks = [example.walk for example in examples if example.walked]
    pairs = [(number, slot) for number, example in enumerate(examples) for slot in example.walked]
    walk = {}
    for name in walks[0] if walks else ():
        pieces = [torch.from_numpy(one[name]).float() for one in walks]
        walk[name] = torch.block_diag(*pieces) if name == "owners" else torch.cat(pieces)
    rows, slots = torch.tensor(pairs, dtype=torch.long).reshape(-1, 2).unbind(1)
    return Batch(
        {name: padded([example.inputs[name] for example in examples]) for name in examples[0].inputs},
        padded([example.attended for example in examples], filler=-1),
        torch.tensor([example.operation for example in examples]),
        torch.tensor([GENERATED_WEIGHT if example.generated else 1.0 for example in examples]),
        (rows, slots),
        walk,
    )


def batches_of(examples: Sequence[Example], random: Random) -> list[list[Example]]:
    """Examples of like size go together, which spares padding."""

    def size(example: Example) -> tuple[float, float]:
        slots, terms, _ = example.inputs["matches"].shape
        return (terms + random.random() * 3) // 3, slots + random.random() * 8

    ordered = sorted(examples, key=size)
    batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    random.shuffle(batches)
    return batches


def labelled_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, labels.clamp(min=0), reduction="none") * (labels >= 0)


def losses_of(network: MemoryGraphNetwork, batch: Batch) -> dict[str, Tensor]:
    drafts, attended, modules, q, m = network(**batch.inputs)
    attention = (labelled_loss(attended, batch.attended) * torch.tensor([1, 0.3])).sum((1, 2))
    attention = attention + 0.15 * labelled_loss(drafts, batch.attended[..., :1].expand_as(drafts)).sum((1, 2))
    module = functional.cross_entropy(modules, batch.operations, ignore_index=-1, reduction="none")
    losses = {"attention": attention @ batch.weights, "module": 0.5 * module @ batch.weights}
    if batch.walk:
        rows, slots = batch.walked
        edges, scores = network.walker(
            q[rows], m[rows, slots], *(batch.walk[name] for name in ("nodes", "paths", "owners"))
        )
        weights = batch.weights[rows] / rows.bincount()[rows].sqrt()
        losses["walk"] = 0.3 * labelled_loss(edges, batch.walk["edges"]).sum((1, 2)) @ weights
        losses["answer"] = labelled_loss(scores, batch.walk["scores"]).sum(1) @ batch.walk["owners"] @ weights
    return {name: loss / BATCH for name, loss in losses.items()}


def sizes_of(examples: Sequence[Example]) -> Sizes:
    example = next(example for example in examples if example.walked)
    arrays = example.inputs | example.walk
    return Sizes(**{name: arrays[name].shape[-1] for name in Sizes.__annotations__})


def loss_of(network: MemoryGraphNetwork, batch: Batch, epoch: int) -> Tensor:
    losses = losses_of(network, batch)
    return sum((loss for name, loss in losses.items() if epoch >= WALKER_EPOCHS or name == "walk"), torch.zeros(()))


def train_network(
    examples: Sequence[Example], epochs: int, seed: int, checkpoint: Path | None = None
) -> MemoryGraphNetwork:
    torch.manual_seed(seed)
    network = MemoryGraphNetwork(sizes_of(examples))
    course = Course(
        "network",
        epochs,
        lambda random: batches_of([*examples, *variations(examples, random)], random),
        lambda batch, epoch: loss_of(network, collate(batch), epoch),
    )
    train(network, adam(network, RATE, WEIGHT_DECAY), course, seed, checkpoint)
    return network
