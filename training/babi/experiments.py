"""The bAbI runs: a model for each task in every column of the papers' tables, and the two joint models."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import nn
from torch.optim import Optimizer

from qa_engine.papers.attention_lstm import AttentionLSTM
from qa_engine.papers.dynamic_memory import VARIANTS, DynamicMemoryNetwork
from qa_engine.papers.memn2n import MemN2N
from qa_engine.papers.story_reader import StoryReader
from qa_engine.story_words import LONGEST_STORY, Vocabulary
from training.babi.batches import Encoded, vocabulary_of
from training.babi.export import export_reader
from training.babi.joint import joint_course, with_retellings
from training.babi.tasks import TASKS, Size, read_task
from training.muon import muon
from training.runs import Result, Run, Workspace
from training.trainer import Course, adam, train

CURVE_QUESTIONS = 500


@dataclass(frozen=True)
class Recipe:
    """`window` is how many of a story's latest sentences the model is shown."""

    model: Callable[[int, int], nn.Module]
    size: Size
    epochs: int
    rate: float
    batch: int = 64
    window: int = 50
    weight_decay: float = 0.1
    optimizers: Callable[[nn.Module, float, float], list[Optimizer]] = adam

    def fresh(self, vocabulary: Vocabulary, seed: int) -> tuple[nn.Module, list[Optimizer]]:
        torch.manual_seed(seed)
        model = self.model(vocabulary.size, len(vocabulary.answers))
        return model, self.optimizers(model, self.rate, self.weight_decay)


NONLINEAR = partial(MemN2N, nonlinear=True)
COLUMNS = {
    "attention-lstm": Recipe(AttentionLSTM, "10k", 6, 1e-2, window=20),
    "pyramid-lstm": Recipe(partial(AttentionLSTM, pyramid=True), "1k", 30, 1e-2, 32, window=20),
    "memn2n-10k": Recipe(NONLINEAR, "10k", 30, 1e-2, weight_decay=0.3),
    "memn2n-1k": Recipe(MemN2N, "1k", 50, 1e-2, 32, weight_decay=0.5),
    "memn2n-pe-1k": Recipe(partial(MemN2N, combiner="position"), "1k", 50, 1e-2, 32, weight_decay=0.5),
    "memn2n-lstm": Recipe(partial(NONLINEAR, combiner="lstm"), "10k", 8, 8e-3, 128, optimizers=muon),
    "memn2n-mlp": Recipe(partial(MemN2N, mlp_score=True), "10k", 5, 1e-2),
    "memn2n-pe-10k": Recipe(partial(NONLINEAR, combiner="position"), "10k", 30, 1e-2, weight_decay=0.3),
}
DYNAMIC = {
    variant: Recipe(partial(DynamicMemoryNetwork, variant=variant), "10k", 20, 8e-3, optimizers=muon)
    for variant in VARIANTS
}
JOINT = {
    "memn2n": Recipe(partial(NONLINEAR, combiner="position"), "10k", 24, 8e-3, 128),
    "reader": Recipe(StoryReader, "10k", 16, 3e-3, window=120, optimizers=muon),
}


def run_task(recipe: Recipe, number: int, name: str, workspace: Workspace) -> Result:
    task = read_task(workspace.babi, number, recipe.size)
    vocabulary = vocabulary_of([task])
    training, validation = (Encoded.of(part, vocabulary, recipe.window) for part in (task.training, task.validation))
    model, optimizers = recipe.fresh(vocabulary, workspace.seed)
    sample = np.arange(min(CURVE_QUESTIONS, len(training)))
    course = Course(
        name,
        recipe.epochs,
        partial(training.deal, recipe.batch),
        lambda chosen, _: training.loss(model, chosen),
        lambda: {"training": training.accuracy(model, sample), "validation": validation.accuracy(model)},
    )
    history = train(model, optimizers, course, workspace.seed, workspace.checkpoint(name))
    return {
        "validation": history.validation,
        "test": Encoded.of(task.test, vocabulary, recipe.window).accuracy(model),
        "core_seconds": round(history.core_seconds),
        "curves": {curve: [epoch[curve] for epoch in history.epochs] for curve in ("training", "validation")},
    }


def run_joint(recipe: Recipe, name: str, workspace: Workspace) -> Result:
    tasks = {number: read_task(workspace.babi, number, recipe.size) for number in TASKS}
    tasks[3] = with_retellings(tasks[3], workspace.seed)
    vocabulary = vocabulary_of(tasks.values())
    model, optimizers = recipe.fresh(vocabulary, workspace.seed)
    course = joint_course(name, model, tasks, vocabulary, recipe.window, recipe.epochs, recipe.batch)
    history = train(model, optimizers, course, workspace.seed, workspace.checkpoint(name))
    if is_reader := isinstance(model, StoryReader):
        export_reader(model, vocabulary, tasks.values(), workspace.checkpoint(name).with_suffix(""))
    # The reader is tested as it is shipped, on whole stories.
    window = LONGEST_STORY if is_reader else recipe.window
    tests = {number: Encoded.of(task.test, vocabulary, window) for number, task in tasks.items()}
    return {
        "validation": history.validation,
        "test": {number: test.accuracy(model) for number, test in tests.items()},
        "core_seconds": round(history.core_seconds),
        "curves": {"validation": [epoch["validation"] for epoch in history.epochs]},
    }


RUNS: dict[str, Run] = {
    **{f"babi/{name}/{task}": partial(run_task, one, task) for name, one in COLUMNS.items() for task in TASKS},
    **{f"babi/dmn/{name}/{task}": partial(run_task, one, task) for name, one in DYNAMIC.items() for task in (1, 2)},
    **{f"babi/joint/{name}": partial(run_joint, one) for name, one in JOINT.items()},
}
