"""Word meanings: a fixed vector and a rarity for each common English word."""

import re
from collections.abc import Sequence
from itertools import repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Prefix

from memory_store.words import WORD, fold, stem

WORD_SIZE = 128
EVERYDAY_WORDS = 5000
COMMONEST = 0.45  # a rarity: about the first 140 words
WITH_DIGITS = re.compile(r"\b[^\W\d]*\d\w*")  # a code, which is in no language
Floats = NDArray[np.float32]


def _unit(rows: Floats) -> Floats:
    unit: Floats = rows / np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-3)[:, None]
    return unit


class Lexicon:
    def __init__(self, path: Path) -> None:
        with np.load(path) as table:
            words = table["words"].tobytes().decode().split("\n")
            # The last row, of zeros, stands for every unknown word.
            self._vectors = np.concatenate([table["vectors"], np.zeros((1, WORD_SIZE), np.int8)])
        self._ranks = {word: rank for rank, word in enumerate(words)}
        self._rarities = (np.log1p(np.arange(len(words) + 1)) / np.log1p(len(words))).astype(np.float32)

    def ranks(self, words: Sequence[str]) -> NDArray[np.intp]:
        """Each word's place in order of frequency; unknown words come last."""
        return np.fromiter(map(self._ranks.get, words, repeat(len(self._ranks))), np.intp, len(words))

    def vectors(self, words: Sequence[str]) -> Floats:
        return _unit(self._vectors[self.ranks(words)].astype(np.float32))

    def rarity(self, words: Sequence[str]) -> Floats:
        """From 0 for "the" to 1 for an unknown word."""
        rarity: Floats = self._rarities[self.ranks(words)]
        return rarity

    def gists(self, texts: Sequence[Sequence[str]]) -> Floats:
        """One unit vector for each run of words, in which the rarer count for more."""
        words = [word for text in texts for word in (*text, "")]  # the unknown word keeps every run from being empty
        weighted = np.maximum(self.rarity(words) - 0.3, 0)[:, None] * self.vectors(words)
        return _unit(np.add.reduceat(weighted, np.cumsum([0, *(len(text) + 1 for text in texts[:-1])])))

    def compare(self, these: Sequence[str], those: Sequence[str]) -> Floats:
        """[these, those, 2]: how alike each pair is in spelling, and in meaning."""
        stems = list(map(stem, these)), list(map(stem, those))
        same = process.cdist(*stems, scorer=fuzz.ratio, score_cutoff=100) / 100
        # A near spelling counts for less, and only where one word is rare enough to be a slip.
        near = process.cdist(these, those, scorer=fuzz.ratio, score_cutoff=72) / 100
        rarities = self.rarity(these), self.rarity(those)
        rarer = np.maximum.outer(*rarities)
        # People clip words: "physio", "Cott"; but "the" is not short for "Thekla".
        shared = process.cdist(these, those, scorer=Prefix.similarity)
        clipped = (shared == np.minimum.outer(list(map(len, these)), list(map(len, those)))) * (shared > 2)
        clipped *= np.minimum.outer(*rarities) > COMMONEST
        spelling = np.maximum(same, np.maximum(0.8 * near**2, clipped * np.minimum(shared, 5) * 0.14) * rarer**2)
        meaning = np.maximum(self.vectors(these) @ self.vectors(those).T, same)
        return np.stack([spelling, meaning], -1).astype(np.float32)

    def is_foreign(self, text: str, is_terse: bool) -> bool:
        """Whether most of the words, names aside, are not everyday English: filler, code or another language."""
        words = [fold(word) for word in WORD.findall(WITH_DIGITS.sub("", text)) if word.islower() and len(word) > 1]
        everyday = int((self.ranks(words) < EVERYDAY_WORDS).sum())
        # In a terse message, "birria at zaragoza w moose", the rest may be names in lower case.
        return len(words) > (6 if everyday and is_terse else 3) and 3 * everyday < len(words)
