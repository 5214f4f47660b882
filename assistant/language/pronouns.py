"""Replaces pronouns with what was last spoken of."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from memory_store.graph import Part
from memory_store.roles import PERSON_ROLES
from memory_store.words import name_key, words_of
from qa_engine.lexicon import Lexicon

# How far a pronoun leans to "she".
SINGULAR = {"he": -1, "him": -1, "his": -1, "hes": -1, "she": 1, "her": 1, "hers": 1, "shes": 1}
PLURAL = frozenset(("they", "them", "their", "theyre"))
STAND_INS = {"there": "place", "it": "thing", "that": "thing"}
NEUTRAL, CLEAR_GENDER = 0.06, 0.09
Mention = tuple[str, str]  # role and name


def is_pronoun(text: str) -> bool:
    word = " ".join(words_of(text))
    return word in SINGULAR or word in PLURAL or word in STAND_INS


def mentions_in(parts: Iterable[Part], topic: str = "") -> list[Mention]:
    """The names that a later pronoun may mean, the likeliest last."""
    # In "my dentist is Ana", the value is a person.
    roles = (("who" if (part.role, topic) == ("value", "relation") else part.role, part.text) for part in parts)
    named = [(role, name) for role, name in roles if role in (*PERSON_ROLES, "place", "thing")]
    named[:0] = [("with", name[:-2]) for role, name in named if role == "place" and re.fullmatch(r"\w+['’]s", name)]
    return [mention for mention in sorted(named, key=lambda pair: pair[0] == "who") if not is_pronoun(mention[1])]


def _leaning(lexicon: Lexicon, name: str) -> float:
    she, he, first = lexicon.vectors(["she", "he", *words_of(name)[:1]])
    return float(first @ (she - he)) - NEUTRAL


def all_fit(lexicon: Lexicon, parts: Sequence[Part], earlier: Sequence[Mention]) -> bool:
    """False where a "he" or "she" has only people of the other sex to stand for."""
    people = [name for role, name in (*earlier, *mentions_in(parts)) if role in PERSON_ROLES]
    sexes = {SINGULAR.get(" ".join(words_of(part.text)), 0) for part in parts} - {0}
    return not people or all(any(sex * _leaning(lexicon, name) >= -CLEAR_GENDER for name in people) for sex in sexes)


def _meant(lexicon: Lexicon, word: str, role: str, earlier: Sequence[Mention]) -> list[str]:
    if word in STAND_INS or (word in PLURAL and role not in PERSON_ROLES):
        return [name for kind, name in earlier if kind == STAND_INS.get(word, "thing")][-1:]
    people = list({name_key(name): name for kind, name in reversed(earlier) if kind in PERSON_ROLES}.values())
    if word in PLURAL:
        return people[:2][::-1]
    return sorted(people, key=lambda name: SINGULAR[word] * _leaning(lexicon, name) < -CLEAR_GENDER)[:1]


def resolve_pronouns(lexicon: Lexicon, parts: Sequence[Part], earlier: Sequence[Mention]) -> tuple[Part, ...]:
    """A pronoun for a person stays where nobody fits, so that what they did is not taken for the user's own."""
    resolved: list[Part] = []
    for part in parts:
        word = " ".join(words_of(part.text))
        if not is_pronoun(word):
            resolved.append(part)
            continue
        named = {name_key(other.text) for other in parts}
        meant = _meant(lexicon, word, part.role, [pair for pair in earlier if name_key(pair[1]) not in named])
        stays = not meant and part.role in (*PERSON_ROLES, "value")
        resolved += [part] if stays else [replace(part, text=name) for name in meant]
    return tuple(resolved)
