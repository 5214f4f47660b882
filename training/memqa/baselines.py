"""Trains and scores MemN2N and MemexNet. Each answer gets a chance of its own, so that they too can give a set."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import combinations
from random import Random

import torch
from torch import Tensor, nn

from qa_engine.attention import WEIGHTS
from qa_engine.lexicon import Lexicon
from qa_engine.papers.stories import MASKED
from training.memqa.dataset import SPLITS, User, users_of
from training.memqa.scoring import Tally
from training.memqa.search import CLASSES, Index, Searched, collate
from training.muon import muon
from training.runs import Result, Workspace
from training.trainer import Course, train

SLOT_COUNTS, BATCH, RATE, WEIGHT_DECAY = (5, 10, 20, 40, 80), 64, 4e-3, 0.1
EPOCHS, COMBINED = 3, 6


def searched(users: Iterable[User]) -> list[Searched]:
    lexicon = Lexicon(WEIGHTS / "words.npz")
    indexed = ((user, Index(user, lexicon)) for user in users)
    return [Searched.of(question, index) for user, index in indexed for question in user.questions]


def logits_of(model: nn.Module, batch: Sequence[Searched], slots: int) -> Tensor:
    """For each of the user's answers, the score of the best field that holds it."""
    inputs, answers = collate(batch, slots)
    pointed, classes = model(inputs)
    logits = torch.full((len(batch), max(len(one.index.answers) for one in batch)), MASKED)
    logits = logits.scatter_reduce(1, answers.flatten(1), pointed.flatten(1), "amax")
    return torch.cat([torch.full((len(batch), 1), MASKED), classes, logits[:, 1 + len(CLASSES) :]], 1)


def loss_of(model: nn.Module, slots: int, batch: Sequence[Searched], _epoch: int) -> Tensor:
    logits = logits_of(model, batch, slots)
    labels = torch.zeros_like(logits)
    for row, one in zip(labels, batch, strict=True):
        row[[one.index.answers.index(answer) for answer in one.question.answer]] = 1
    losses = nn.functional.binary_cross_entropy_with_logits(logits, labels, reduction="none")
    return (losses * (logits > MASKED / 2)).sum() / len(batch)


def batches_of(questions: Sequence[Searched], random: Random) -> list[Sequence[Searched]]:
    """Questions that found as many slots go together, which spares padding."""
    ordered = sorted(questions, key=lambda one: len(one.ranking) * random.uniform(1, 2))
    batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    return random.sample(batches, len(batches))


@torch.no_grad()
def score(model: nn.Module, questions: Sequence[Searched], slots: int) -> Tally:
    tally = Tally()
    for batch in batches_of(questions, Random(0)):
        best = logits_of(model, batch, slots).topk(COMBINED)
        for one, logits, numbers in zip(batch, best.values.tolist(), best.indices.tolist(), strict=True):
            odds = {one.index.answers[number]: logit for number, logit in zip(numbers, logits, strict=True)}
            sets = (chosen for size in range(1, COMBINED + 1) for chosen in combinations(odds, size))
            tally.add(one.question, sorted(sets, key=lambda chosen: -sum(map(odds.__getitem__, chosen)))[:10])
    return tally


def course_for(
    name: str, model: nn.Module, training: list[Searched], validation: list[Searched], slots: int
) -> Course[Sequence[Searched]]:
    return Course(
        name,
        EPOCHS,
        partial(batches_of, training),
        partial(loss_of, model, slots),
        lambda: {"validation": score(model, validation, slots).precision},
    )


def run_baseline(make: Callable[[int], nn.Module], name: str, workspace: Workspace) -> Result:
    training, validation, test = (searched(users_of(workspace.data, split)) for split in SPLITS)
    models, histories = {}, {}
    for slots in SLOT_COUNTS:
        torch.manual_seed(workspace.seed)
        models[slots] = model = make(len(CLASSES))
        course = course_for(f"{name}.{slots}", model, training, validation, slots)
        optimizers = muon(model, RATE, WEIGHT_DECAY)
        histories[slots] = train(model, optimizers, course, workspace.seed, workspace.checkpoint(course.name))
    best = max(SLOT_COUNTS, key=lambda slots: histories[slots].validation)
    return {
        "slots": best,
        "validation": {slots: history.validation for slots, history in histories.items()},
        "core_seconds": round(sum(history.core_seconds for history in histories.values())),
        "test": score(models[best], test, best).figures(),
    }
