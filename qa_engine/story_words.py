"""Stories as the bAbI models see them: sentences of lower-case words, numbered by a fixed vocabulary."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

PAD, LONGEST_SENTENCE, LONGEST_STORY = 0, 16, 500
WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
LINE_NUMBER, SENTENCE = re.compile(r"^\s*\d+[.)]?\s", re.M), re.compile(r"[^\W_][^.!?\n]*[.!?]?")
ASKING = frozenset(("where", "what", "who", "why", "how", "is", "does", "will"))


def sentences_in(text: str) -> list[str]:
    """Without the line numbers of a pasted bAbI story."""
    return [sentence.strip() for sentence in SENTENCE.findall(LINE_NUMBER.sub("", text))]


def is_question(sentence: str) -> bool:
    return sentence.endswith("?") or words_of(sentence)[0] in ASKING


def words_of(sentence: str) -> tuple[str, ...]:
    return tuple(WORD.findall(sentence.casefold()))


@dataclass(frozen=True)
class Vocabulary:
    """An answer is one class, spelt as in the files: "Fred", or "apple,milk" for a list."""

    words: Sequence[str]
    answers: Sequence[str]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words, PAD + 1)}

    @property
    def size(self) -> int:
        return len(self.words) + 1

    def encode(self, words: Sequence[str], width: int) -> list[int]:
        return [self.numbers[word] for word in words] + [PAD] * (width - len(words))
