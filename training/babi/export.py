"""Exports the joint reader for `memwalk story`."""

import json
from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor, nn

from memory_store.words import DETERMINERS
from qa_engine.papers.story_reader import StoryReader
from qa_engine.story_words import Vocabulary
from training.babi.tasks import Task
from training.export import export


class Explaining(nn.Module):
    def __init__(self, reader: StoryReader) -> None:
        super().__init__()
        self.reader = reader

    def forward(self, sentences: Tensor, stories: Tensor, questions: Tensor) -> tuple[Tensor, Tensor]:
        logits, attention = self.reader.read(sentences, stories, questions)
        return logits, attention[:, :, :, -1].amax(2)


def subjects_of(tasks: Iterable[Task]) -> list[str]:
    """The words that a question uses only where its story does. Elsewhere the reader could only guess."""
    asked, free = set[str](), set[str]()
    for question in (question for task in tasks for question in task.training):
        asked.update(question.words)
        free.update(set(question.words).difference(*question.story))
    return sorted(asked - free - DETERMINERS)


def export_reader(reader: StoryReader, vocabulary: Vocabulary, tasks: Iterable[Task], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    inputs = {
        "sentences": (torch.ones(7, 3, dtype=torch.long), [0, 1]),
        "stories": (torch.arange(1, 6)[None], [1]),
        "questions": (torch.tensor([6]), []),
    }
    export(Explaining(reader), inputs, ["logits", "attention"], folder / "story.onnx")
    described = {"words": vocabulary.words, "answers": vocabulary.answers, "subjects": subjects_of(tasks)}
    (folder / "story.json").write_text(json.dumps(described) + "\n", encoding="utf-8")
