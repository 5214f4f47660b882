"""Free extra data: the same marked-up messages with other names, other times and careless typing."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from random import Random

from training.corpus import Diary, MarkedPart, Message

Change = tuple[int, int, str]
POOLS = {"with": "person", "who": "person", "place": "place", "thing": "thing", "when": "when"}
# Titles are the hardest spans to find, so the knowledge tables lend theirs.
WELL_KNOWN = {
    "thing film": "films.csv",
    "thing tv": "series.csv",
    "thing read": "books.csv",
    "thing concert": "musicians.csv",
    "thing theatre": "stage.csv",
}
DATED_SHARE = 0.15
DATE_FORMS = (
    ("on", "{1} {0:%B}"), ("on", "{0:%B} {1}"), ("on", "{0:%B} {1}{3}"), ("on", "the {1}{3} of {0:%B}"),
    ("on", "{1} {0:%b %Y}"), ("on", "{0:%B} {1}, {0:%Y}"), ("on", "{1}/{2}"), ("on", "{2}/{1}/{0:%y}"), ("on", "{0}"),
    ("in", "{0:%B}"), ("in", "{0:%B}"), ("in", "{0:%B %Y}"), ("in", "{0:%Y}"),
)  # fmt: skip


def rewrite(message: Message, changes: Iterable[Change]) -> Message:
    """Apply changes that do not overlap, moving the marks with the text."""
    ordered = sorted(changes)
    text = message.text
    for start, end, words in reversed(ordered):
        text = text[:start] + words + text[end:]

    def moved(offset: int) -> int:
        return offset + sum(len(words) - (end - start) for start, end, words in ordered if end <= offset)

    def moved_part(part: MarkedPart) -> MarkedPart:
        return replace(part, start=moved(part.start), end=moved(part.end))

    clauses = tuple(
        replace(clause, start=moved(clause.start), end=moved(clause.end), parts=tuple(map(moved_part, clause.parts)))
        for clause in message.clauses
    )
    return replace(message, text=text, clauses=clauses)


def mistype(word: str, random: Random) -> str:
    at = random.randrange(1, len(word) - 1)
    slip = random.choice([word[at + 1] + word[at], word[at + 1], word[at] * 2 + word[at + 1]])
    return word[:at] + slip + word[at + 2 :]


def dated(message: Message, random: Random) -> Message:
    """Give a past event a calendar date. Diaries seldom do, so the tagger would take dates for questions or plans."""
    clause = message.clauses[0] if message.clauses else None
    if not clause or clause.type not in ("did", "other", "not"):
        return message
    day = date(2015, 1, 1) + timedelta(random.randrange(4000))
    preposition, form = random.choice(DATE_FORMS)
    words = form.format(day, day.day, day.month, {1: "st", 2: "nd", 3: "rd"}.get(day.day % 20, "th"))
    if times := [part for part in clause.parts if part.role == "when"]:
        opening = re.search(r"(?i)(?:\b(?:on|in|at|the|from|since) )*$", message.text[clause.start : times[0].start])
        start = times[0].start - len(opening[0] if opening else "")
        end, before, after = times[0].end, "", ""
    elif random.random() < 0.4:
        start, end, before, after = clause.start, clause.start, "", random.choice([" ", ", "])
    else:
        start, end, before, after = clause.end, clause.end, " ", ""
    opening_words = before + (preposition.title() if start == 0 else preposition) + " "
    changed = rewrite(message, [(start, end, opening_words + words + after)])
    when = MarkedPart(start + len(opening_words), start + len(opening_words + words), "when")
    # The new part comes last, so that the others keep their numbers; one that ended at `start` must not grow.
    kept = [new if old.end > start else old for old, new in zip(clause.parts, changed.clauses[0].parts, strict=True)]
    parts = [when if times and old is times[0] else new for old, new in zip(clause.parts, kept, strict=True)]
    first = replace(changed.clauses[0], start=clause.start, parts=(*parts, *([] if times else [when])))
    return replace(changed, clauses=(first, *changed.clauses[1:]))


def swappable(message: Message) -> list[tuple[MarkedPart, str, str]]:
    """Each name or time in the message, with its words and the pool that its stand-ins come from."""
    found = []
    for clause in message.clauses:
        for part in clause.parts:
            words, pool = message.text[part.start : part.end], POOLS.get(part.role)
            if (
                pool
                and not part.referent
                and (
                    pool == "when" or (words[0].isupper() and part.start > 0) or f"{pool} {clause.topic}" in WELL_KNOWN
                )
            ):
                # A title stays with its activity, a time with its tense, and a person's name keeps its length.
                group = {"person": len(words.split()), "when": clause.type}.get(pool, clause.topic)
                found.append((part, words, f"{pool} {group}"))
    return found


class Augmenter:
    def __init__(self, diaries: Sequence[Diary], tables: Path, random: Random) -> None:
        self._random = random
        pools: dict[str, set[str]] = defaultdict(set)
        for pool, table in WELL_KNOWN.items():
            with (tables / table).open(encoding="utf-8") as file:
                pools[pool].update(row["name"] for row in csv.DictReader(file))
        for diary in diaries:
            for message in diary.messages:
                for _, words, pool in swappable(message):
                    pools[pool].add(words)
        self._pools = {pool: sorted(names) for pool, names in pools.items()}

    def vary(self, messages: Sequence[Message]) -> list[Message]:
        """Swap names alike in all the messages, so that questions still fit their answers."""
        spans = sorted({(words, pool) for message in messages for _, words, pool in swappable(message)})
        swaps = {
            words: self._random.choice(self._pools[pool])
            for words, pool in spans
            if self._random.random() < (0.4 if pool.startswith("person") or pool in WELL_KNOWN else 0.15)
        }
        return [self._careless(self._swapped(message, swaps)) for message in messages]

    def _swapped(self, message: Message, swaps: dict[str, str]) -> Message:
        parts = [(part, message.text[part.start : part.end]) for clause in message.clauses for part in clause.parts]
        cased = str.lower if message.text.islower() else str
        return rewrite(
            message, ((part.start, part.end, cased(swaps[words])) for part, words in parts if words in swaps)
        )

    def _careless(self, message: Message) -> Message:
        chance = self._random.random
        message = dated(message, self._random) if chance() < DATED_SHARE else message
        words = re.finditer(r"[a-z]{5,}", message.text)
        changes = [(*word.span(), mistype(word[0], self._random)) for word in words if chance() < 0.02]
        if chance() < 0.25 and (stop := re.search(r"(?<=\w)[.?]$", message.text)):
            changes.append((*stop.span(), ""))
        message = rewrite(message, changes)
        if chance() < 0.18 and len(message.text.lower()) == len(message.text):
            return replace(message, text=message.text.lower())
        return message
