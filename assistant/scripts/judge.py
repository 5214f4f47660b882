"""Decides whether an answer is the one that a dialogue script expects."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any, Literal

Verdict = Literal["right", "wrong", "silent"]
IGNORED_WORDS = frozenset(("a", "an", "the", "my", "our", "some"))
MOST_EXTRA_WORDS = 2


def comparable(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold()).replace("&", " and ")
    bare = re.sub("[\u0300-\u036f'’]", "", letters)
    return [re.sub(r"(?<=.)s$", "", word) for word in re.findall(r"\w+", bare) if word not in IGNORED_WORDS]


def names(value: str, spellings: Sequence[str]) -> bool:
    """Whether the value holds one of the spellings and little else."""
    given = comparable(value)
    return any(
        len(given) <= len(wanted) + MOST_EXTRA_WORDS and f" {' '.join(wanted)} " in f" {' '.join(given)} "
        for wanted in map(comparable, spellings)
        if wanted
    )


def names_each(values: Sequence[str], expected: Sequence[Sequence[str]]) -> bool:
    if len(values) != len(expected) or not all(any(names(value, one) for one in expected) for value in values):
        return False
    if len({next(n for n, one in enumerate(expected) if names(value, one)) for value in values}) == len(values):
        return True
    return len(values) < 8 and any(all(map(names, values, order)) for order in permutations(expected))


def states(text: str, number: float) -> bool:
    """Whether the text holds this number and no other."""
    figures = re.findall(r"-?\d+(?:\.\d+)?", text.replace(",", ""))
    return len(figures) == 1 and math.isclose(float(figures[0]), number, abs_tol=0.011)


def is_expected(answer: Mapping[str, Any], expect: Mapping[str, Any]) -> bool:
    match dict(answer), dict(expect):
        case {"number": given}, {"number": number}:
            return math.isclose(given, number, abs_tol=0.011)
        case {"number": given}, {"values": [spellings]}:
            return any(states(spelling, given) for spelling in spellings) or names(f"{given:.12g}", spellings)
        case {"values": values}, {"number": number}:
            return states(" ".join(values), number)
        case {"values": values}, {"values": expected}:
            return names_each(values, expected)
        case {"dates": given}, {"dates": days}:
            return set(given) == set(days)
        case {"yes": given}, {"yes": wanted}:
            return given is wanted
    return False


def judge(answer: Mapping[str, Any] | None, expect: Mapping[str, Any]) -> Verdict:
    if not answer or answer.get("unknown"):
        return "right" if answer and expect.get("unknown") else "silent"
    return "right" if is_expected(answer, expect) else "wrong"
