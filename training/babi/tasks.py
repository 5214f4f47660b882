"""Reads the bAbI tasks (Weston et al., 2015), plain or gzipped, from the folder that the user names."""

import gzip
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from memory_store.errors import MemwalkError
from qa_engine.story_words import words_of

TASKS = range(1, 21)
Size = Literal["1k", "10k"]
Sentence = tuple[str, ...]
FOLDERS = {"1k": "en", "10k": "en-10k"}
STATEMENT = re.compile(r"(?P<number>\d{1,9})\s+(?P<words>[^\t?]*\w[^\t?]*)")
QUESTION = re.compile(r"(?P<number>\d{1,9})\s+(?P<words>[^\t?]*\w[^\t?]*)\?\s*(?P<answer>[^\s\d]+)[\s\d]*")


@dataclass(frozen=True)
class Question:
    """The supporting facts that the files also give are never read: every model learns from answers alone."""

    story: tuple[Sentence, ...]
    words: Sentence
    answer: str


@dataclass(frozen=True)
class Task:
    training: list[Question]
    validation: list[Question]
    test: list[Question]


def read_stories(path: Path) -> list[list[Question]]:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            lines = [line.strip() for line in file]
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise MemwalkError(f"Cannot read {path}: {error}") from None
    stories: list[list[Question]] = []
    story: list[Sentence] = []
    previous = 0
    for place, line in enumerate(lines, 1):
        if not line:
            continue
        found = QUESTION.fullmatch(line) or STATEMENT.fullmatch(line)
        if not found or int(found["number"]) not in (1, previous + 1):
            raise MemwalkError(
                f"{path}, line {place}: expected the number 1 or {previous + 1}, then a sentence, "
                "or a question with its answer."
            )
        if (previous := int(found["number"])) == 1:
            stories.append([])
            story = []
        if found.re is STATEMENT:
            story.append(words_of(found["words"]))
        elif story:
            stories[-1].append(Question(tuple(story), words_of(found["words"]), found["answer"]))
        else:
            raise MemwalkError(f"{path}, line {place}: a question comes before its story.")
    if not any(stories):
        raise MemwalkError(f"{path} has no questions.")
    return [questions for questions in stories if questions]


def _find(folder: Path, pattern: str) -> Path:
    found = sorted(path for ending in (".txt", ".txt.gz") for path in folder.glob(pattern + ending))
    if not found:
        raise MemwalkError(f"{folder} has no file {pattern}.txt, plain or gzipped.")
    return found[0]


def read_task(root: Path | None, number: int, size: Size) -> Task:
    """The last tenth of the training stories is kept for validation."""
    if root is None:
        raise MemwalkError("Name the folder of the bAbI tasks with --babi; it holds en and en-10k.")
    folder = root / FOLDERS[size]
    if (number, size) == (3, "10k"):
        # Our copy lacks this file. Its stand-in is used with any copy, so that figures can be compared.
        files = [_find(root / "en", "qa3_*_train"), _find(root / "en-valid-10k", "qa3_valid")]
    else:
        files = [_find(folder, f"qa{number}_*_train")]
    stories = [story for file in files for story in read_stories(file)]
    if len(stories) < 2:
        raise MemwalkError(f"{files[0]} has one story; training and validation need one each.")
    cut = len(stories) * 9 // 10
    parts = stories[:cut], stories[cut:], read_stories(_find(folder, f"qa{number}_*_test"))
    return Task(*([question for story in part for question in story] for part in parts))
