"""Word meanings: a fixed vector and a rarity for each common English word."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Prefix

from memory_store.words import WORD, fold, stem

WORD_SIZE = 128
EVERYDAY_WORDS = 5000
COMMONEST = 0.45  # a rarity: about the first 140 words
Floats = NDArray[np.float32]


class Lexicon:
    def __init__(self, path: Path) -> None:
        with np.load(path) as table:
            words = table["words"].tobytes().decode().split("\n")
            # The last row, of zeros, stands for every unknown word.
            self._vectors = np.concatenate([table["vectors"], np.zeros((1, WORD_SIZE), np.int8)])
        self._ranks = {word: rank for rank, word in enumerate(words)}

    def ranks(self, words: Sequence[str]) -> list[int]:
        """Each word's place in order of frequency; unknown words come last."""
        return [self._ranks.get(word, len(self._ranks)) for word in words]

    def vectors(self, words: Sequence[str]) -> Floats:
        vectors = self._vectors[self.ranks(words)].astype(np.float32)
        unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)
        return unit

    def rarity(self, words: Sequence[str]) -> Floats:
        """From 0 for "the" to 1 for an unknown word."""
        rarity: Floats = (np.log1p(self.ranks(words)) / np.log1p(len(self._ranks))).astype(np.float32)
        return rarity

    def gist(self, words: Sequence[str]) -> Floats:
        """One unit vector for several words, in which the rarer count for more."""
        total = np.maximum(self.rarity(words) - 0.3, 0) @ self.vectors(words)
        gist: Floats = total / max(float(np.linalg.norm(total)), 1e-3)
        return gist

    def compare(self, these: Sequence[str], those: Sequence[str]) -> Floats:
        """[these, those, 2]: how alike each pair is in spelling, and in meaning."""
        stems = [stem(word) for word in these], [stem(word) for word in those]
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

    def is_foreign(self, text: str) -> bool:
        """Whether most of the words, names aside, are not everyday English: filler, code or another language."""
        words = [fold(word) for word in WORD.findall(text) if word.islower() and len(word) > 1]
        everyday = sum(rank < EVERYDAY_WORDS for rank in self.ranks(words))
        # In a short line, "birria at zaragoza w moose", the rest may be names in lower case.
        return len(words) > (6 if everyday else 3) and 3 * everyday < len(words)
