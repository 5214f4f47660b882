"""Free extra data: the same marked-up messages with other names, other times and careless typing."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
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
        words = re.finditer(r"[a-z]{5,}", message.text)
        changes = [(*word.span(), mistype(word[0], self._random)) for word in words if chance() < 0.02]
        if chance() < 0.25 and (stop := re.search(r"(?<=\w)[.?]$", message.text)):
            changes.append((*stop.span(), ""))
        message = rewrite(message, changes)
        if chance() < 0.18 and len(message.text.lower()) == len(message.text):
            return replace(message, text=message.text.lower())
        return message
