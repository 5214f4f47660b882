"""How text is cut into comparable words, for names, the search index and match features alike."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+(?:['’][^\W\d_]+)*")
LONGEST_KEY = 400  # a row of a PostgreSQL index holds 2.7 kB
DETERMINERS = frozenset(("a", "an", "the", "my", "our", "his", "her", "their", "some"))


@lru_cache(maxsize=50_000)
def fold(word: str) -> str:
    """Drop case, accents and apostrophes, and a possessive ending: "Žofie's" is "zofie"."""
    letters = unicodedata.normalize("NFKD", re.sub(r"['’]s$", "", word.casefold()))
    return "".join(letter for letter in letters if not unicodedata.combining(letter) and letter not in "'’,")


@lru_cache(maxsize=20_000)
def _words_of(text: str) -> tuple[str, ...]:
    return tuple(map(fold, WORD.findall(unicodedata.normalize("NFC", text))))


def words_of(text: str) -> list[str]:
    return list(_words_of(text))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A Stemmer must not be shared between threads.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def stems_of(text: str) -> list[str]:
    return [stem(word) for word in words_of(text)]


@lru_cache(maxsize=50_000)
def name_key(name: str) -> str:
    """The identity of an entity: "the Blue Herons" and "blue heron" are one node."""
    words = words_of(name.replace("&", " and "))
    if len(words) > 1 and words[0] in DETERMINERS:
        del words[0]
    return " ".join(word.removesuffix("s") if len(word) > 3 else word for word in words)[:LONGEST_KEY]
