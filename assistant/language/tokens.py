"""Turns text into the encoder's inputs, and cuts long text into windows that fit it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tokenizers import Tokenizer

WINDOW = 128
SHAPES = 9
SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
# A line break ends a passage, unless it only wraps a long line in mid-sentence.
PASSAGE = re.compile(r"\S(?:[^\n]|(?<=[^\n]{50}[\w,])\n(?=[a-z]))*")
Span = tuple[int, int]


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    shapes: list[int]
    first_pieces: list[int]
    words: list[Span]


def shape(text: str, start: int, end: int) -> int:
    """The letter case and spacing that the uncased vocabulary loses; 0 is for special tokens."""
    word = text[start:end]
    case = 0 if word.islower() else 1 if word.istitle() else 2 if word.isupper() else 3
    return 1 + case + 4 * (start > 0 and not text[start - 1].isspace())


def tokenize(tokenizer: Tokenizer, text: str) -> Tokens:
    encoding = tokenizer.encode(text)
    first_pieces: dict[int, int] = {}
    words: dict[int, Span] = {}
    for piece, (word, (start, end)) in enumerate(zip(encoding.word_ids, encoding.offsets, strict=True)):
        if word is not None:
            first_pieces.setdefault(word, piece)
            words[word] = (words.get(word, (start, end))[0], end)
    shapes = [0 if word is None else shape(text, *words[word]) for word in encoding.word_ids]
    return Tokens(encoding.ids, shapes, list(first_pieces.values()), list(words.values()))


def windows(tokenizer: Tokenizer, text: str) -> Iterator[Span]:
    """Cover the text with spans of at most WINDOW pieces, ending at a sentence's end where one is near."""
    for passage in PASSAGE.finditer(text):
        tokens = tokenize(tokenizer, passage[0])
        start = first = 0
        for number, piece in enumerate([*tokens.first_pieces[1:], len(tokens.ids) - 1][: len(tokens.words)]):
            if piece - tokens.first_pieces[first] > WINDOW - 2 and number > first:
                ends = (n for n in range(number, first, -1) if SENTENCE_END.match(passage[0], tokens.words[n - 1][1]))
                first = next(ends, number)
                yield passage.start() + start, passage.start() + tokens.words[first - 1][1]
                start = tokens.words[first][0]
        yield passage.start() + start, passage.end()
