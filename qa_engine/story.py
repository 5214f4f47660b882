"""Answers a question about a short story, with the exported reader of papers/story_reader.py."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from memory_store.errors import MemwalkError
from memory_store.graph import Floats
from qa_engine.runtime import Graph, softmax
from qa_engine.story_words import LONGEST_SENTENCE, LONGEST_STORY, Vocabulary, words_of

WEIGHTS = Path(__file__).with_name("weights")
MOST_NAMED = 10


@dataclass(frozen=True)
class StoryAnswer:
    answer: str
    chance: float
    attention: Floats  # [sentences, hops]: the question's strongest head


class StoryAnswerer:
    def __init__(self, folder: Path = WEIGHTS) -> None:
        self._read = Graph(folder / "story.onnx")
        saved = json.loads((folder / "story.json").read_bytes())
        self.vocabulary = Vocabulary(saved["words"], saved["answers"])
        self._subjects = frozenset(saved["subjects"])

    def check(self, sentences: Sequence[str]) -> list[tuple[str, ...]]:
        """Their words, if the reader can take them."""
        said = [words_of(sentence) for sentence in sentences]
        if unknown := list(
            dict.fromkeys(word for words in said for word in words if word not in self.vocabulary.numbers)
        ):
            named = ", ".join(f"“{word[:40]}”" for word in unknown[:MOST_NAMED])
            raise MemwalkError(f"I don't know {named}. “memwalk story --words” lists the words that I do.")
        if not all(0 < len(words) <= LONGEST_SENTENCE for words in said):
            raise MemwalkError(f"A sentence must have from 1 to {LONGEST_SENTENCE} words.")
        return said

    def answer(self, story: Sequence[str], question: str) -> StoryAnswer:
        if not 0 < len(story) <= LONGEST_STORY:
            raise MemwalkError(f"A story must have from 1 to {LONGEST_STORY} sentences, and this has {len(story):,}.")
        *told, asked = said = self.check([*story, question])
        if missing := [word for word in asked if word in self._subjects and not any(word in words for words in told)]:
            raise MemwalkError(f"The story does not mention “{missing[0]}”.")
        width = max(map(len, said))
        logits, attention = self._read(
            sentences=np.array([self.vocabulary.encode(words, width) for words in ((), *said)]),
            stories=np.arange(1, len(said))[None],
            questions=np.array([len(said)]),
        )
        chances = softmax(logits[0])
        return StoryAnswer(self.vocabulary.answers[int(chances.argmax())], float(chances.max()), attention[0, :, :-1].T)
