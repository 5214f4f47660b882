"""Trains one model on all twenty tasks at once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from statistics import mean

import numpy as np
from torch import nn

from qa_engine.story_words import Vocabulary
from training.babi.batches import Encoded, Numbers
from training.babi.tasks import Question, Task
from training.trainer import Course

QUESTIONS_IN_EPOCH, PROBED, LEAST_WEIGHT, MOST_WEIGHT = 40_000, 150, 0.04, 0.2
# Task 3 has a fifth of the others' questions, so its stories are also told with these words shuffled.
INTERCHANGEABLE = (
    ("daniel", "john", "mary", "sandra"),
    ("bathroom", "bedroom", "garden", "hallway", "kitchen", "office"),
    ("apple", "football", "milk"),
)
RETELLINGS = 12


def retold(question: Question, random: Random) -> Question:
    swaps = {
        old: new for kind in INTERCHANGEABLE for old, new in zip(kind, random.sample(kind, len(kind)), strict=True)
    }
    *story, words = (tuple(swaps.get(word, word) for word in words) for words in (*question.story, question.words))
    return Question(tuple(story), words, swaps.get(question.answer, question.answer))


def with_retellings(task: Task, seed: int) -> Task:
    random = Random(seed)
    return replace(task, training=[retold(question, random) for question in task.training * RETELLINGS])


def joint_course(
    name: str, model: nn.Module, tasks: Mapping[int, Task], vocabulary: Vocabulary, window: int, epochs: int, batch: int
) -> Course[Numbers]:
    """Each epoch draws most from the tasks whose training questions the model still gets wrong."""
    training = Encoded.of([question for task in tasks.values() for question in task.training], vocabulary, window)
    members = np.split(np.arange(len(training)), np.cumsum([len(task.training) for task in tasks.values()])[:-1])
    validation = {number: Encoded.of(task.validation, vocabulary, window) for number, task in tasks.items()}

    def batches(random: Random) -> Sequence[Numbers]:
        generator = np.random.default_rng(random.getrandbits(32))
        errors = np.array([1 - training.accuracy(model, generator.choice(rows, PROBED)) for rows in members])
        weights = (errors + LEAST_WEIGHT).clip(max=MOST_WEIGHT)
        counts = (min(QUESTIONS_IN_EPOCH, len(training)) * weights / weights.sum()).astype(int)
        drawn = [generator.choice(rows, count) for rows, count in zip(members, counts, strict=True)]
        return training.deal(batch, random, np.concatenate(drawn))

    def measure() -> dict[str, float]:
        accuracies = {str(number): questions.accuracy(model) for number, questions in validation.items()}
        return {"validation": mean(accuracies.values()), **accuracies}

    return Course(name, epochs, batches, lambda chosen, _: training.loss(model, chosen), measure)
