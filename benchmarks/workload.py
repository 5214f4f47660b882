"""A life of any length to time things on: the development diaries, after years of the corpus's statements."""

from dataclasses import replace
from datetime import timedelta
from itertools import cycle, islice
from pathlib import Path

from assistant.recording.recorder import STATEMENTS
from assistant.scripts.replay import Line, read_script
from training.corpus import read_corpus

DIARIES, CORPUS = Path(__file__).with_name("development"), Path(__file__).parents[1] / "data" / "corpus"
QUESTIONS, ENTRIES_A_DAY = 400, 8


def _lines() -> list[Line]:
    return [line for path in sorted(DIARIES.glob("*.jsonl")) for line in read_script(path).lines]


def questions() -> list[Line]:
    return [line for line in _lines() if line.expect][:QUESTIONS]


def life(entries: int) -> list[Line]:
    recent = [line for line in _lines() if not line.expect and not line.confirm][:entries]
    messages = (one for fold in "ab" for diary in read_corpus(CORPUS / fold) for one in diary.messages)
    texts = (one.text for one in messages if all(clause.type in STATEMENTS for clause in one.clauses))
    first = min(recent, key=lambda line: line.at)
    earlier = [
        replace(first, say=text, at=first.at - timedelta((entries - len(recent) - number) / ENTRIES_A_DAY))
        for number, text in enumerate(islice(cycle(texts), entries - len(recent)))
    ]
    return earlier + recent
