"""Turns the tagger's chances for each word into spans, and mends the spans that it is known to get wrong."""

from collections.abc import Sequence
from itertools import pairwise

from assistant.language import labels
from assistant.language.tokens import Span
from memory_store.graph import Floats

JOINERS = "'’-"
# Neighbouring clauses of one family are one clause that the tagger has broken.
FAMILIES = {"ask": "ask", "ask-fact": "ask", "fix": "fix", "forget": "forget"} | dict.fromkeys(labels.ANCHORS, "anchor")
NOT_A_SEQUENCE = ("since", "back", "by", "until", "till", "before", "even", "from")
NOT_AN_ANCHOR = ("look", "looked", "looking", "named", "day", "night", "week", "year", "or")


def as_whole_words(chances: Floats, words: Sequence[Span], text: str) -> Floats:
    """No span ends inside "five-a-side" or "Mother's": each takes the chances of its surest piece."""
    chances, start = chances.copy(), 0
    for number, (before, after) in enumerate(pairwise([*words, (-1, -1)]), 1):
        if before[1] != after[0] or not (text[before[1] - 1] in JOINERS or text[after[0]] in JOINERS):
            if number - start > 2:
                outside = chances[start:number, 0].min()
                chances[start, 0] = outside
                chances[start + 1 : number] = outside, 0, 1
            start = number
    return chances


def segments(chances: Floats, most_outside: float, cuts: Sequence[int] = ()) -> list[Span]:
    """Runs of words, from each word's chance of being outside, beginning or continuing one."""
    found: list[Span] = []
    for word, (outside, begin, inside) in enumerate(chances.tolist()):
        if outside > most_outside:
            continue
        if found and found[-1][1] == word and inside > begin and word not in cuts:
            found[-1] = found[-1][0], word + 1
        else:
            found.append((word, word + 1))
    return found


def gaps(spans: Sequence[Span], length: int) -> list[Span]:
    edges = [0, *(edge for span in spans for edge in span), length]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def _turns(span: Span, kind: str, words: Sequence[str], parts: Sequence[Span], anchored: bool) -> list[int]:
    """Where a "then" starts a new event, or a "before" or "after" starts the anchor of a question."""
    first, last = span
    named = [start for start, _ in parts if first <= start < last]
    free = [n for n in range(first + 1, last) if named and n < named[-1] and not any(a <= n < b for a, b in parts)]
    if kind == "did":
        return [n for n in free if words[n] == "then" and words[n - 1] not in NOT_A_SEQUENCE and named[0] < n]
    if kind in labels.QUESTIONS and not anchored:
        return [n for n in free if words[n] in ("before", "after") and words[n - 1] not in NOT_AN_ANCHOR][:1]
    return []


def mended(clauses: dict[Span, str], words: Sequence[str], parts: Sequence[Span]) -> dict[Span, str | None]:
    """Each clause with the type that its wording settles, or None where the tagger is to say."""
    joined: list[tuple[Span, str]] = []
    for span, kind in clauses.items():
        if joined and kind in FAMILIES and FAMILIES.get(joined[-1][1]) == FAMILIES[kind]:
            (first, last), _ = joined[-1]
            both_named = all(any(a <= start < b for start, _ in parts) for a, b in ((first, last), span))
            if kind == "fix" or not both_named:
                joined[-1] = (first, span[1]), kind
                continue
        joined.append((span, kind))
    anchored = any(kind in labels.ANCHORS for _, kind in joined)
    result: dict[Span, str | None] = {}
    for span, kind in joined:
        for piece in pairwise([span[0], *_turns(span, kind, words, parts, anchored), span[1]]):
            opening = words[piece[0]]
            result[piece] = opening if kind in labels.QUESTIONS and piece[0] > span[0] else None
    return result
