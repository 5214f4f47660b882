"""Turns a real question into one that just misses, by putting another of the diary's names in it."""

from collections import defaultdict
from dataclasses import replace
from random import Random

from memory_store.words import DETERMINERS, stems_of
from training.augment import rewrite
from training.corpus import Diary, Message
from training.generator import Generated

POOLS = {"with": "person", "who": "person", "place": "place", "thing": "thing"}
NOTHING = {"pick": "?", "first": "?", "last": "?", "confirm": "no", "count": "#0"}


def content(text: str) -> set[str]:
    return set(stems_of(text)) - DETERMINERS


class NearMisses:
    def __init__(self, diary: Diary, random: Random) -> None:
        self._random = random
        self._words: dict[str, set[str]] = {}
        self._names: dict[str, list[str]] = defaultdict(list)
        self._aliased: set[str] = set()
        for message in (message for message in diary.messages if not message.solution):
            parts = [part for clause in message.clauses for part in clause.parts]
            words = content(" ".join([message.text, *(part.referent or "" for part in parts)]))
            for number, clause in enumerate(message.clauses, 1):
                self._words[f"{message.id}.{number}"] = set(words)
                if clause.refers_to:
                    self._words[clause.refers_to] |= words
                if clause.type == "alias":
                    self._aliased |= content(message.words(clause))
            for part in (part for part in parts if part.role in POOLS and not part.referent):
                self._names[POOLS[part.role]].append(message.words(part))

    def of(self, question: Message) -> Generated | None:
        solution, clause = question.solution, question.clauses[0]
        if not solution or not solution.matches or solution.operation not in NOTHING or solution.answer in ("no", "?"):
            return None
        matched = [self._words.get(name, set()) for name in solution.matches]
        roles = [part.role for part in clause.parts]
        named = [part for part in clause.parts if part.role in POOLS and roles.count(part.role) == 1]
        named = [part for part in named if all(content(question.words(part)) <= words for words in matched)]
        if not named or len(question.clauses) > 1 or clause.topic == "same":
            return None
        part = self._random.choice(named)
        old, present = question.words(part), set().union(*matched)
        others = [
            name
            for name in self._names[POOLS[part.role]]
            if name[0].isupper() == old[0].isupper() and content(name) - present and not content(name) & self._aliased
        ]
        if not others:
            return None
        # A name that shares a word with the true one, like the other Sam, is the most instructive.
        new = self._random.choices(others, [20 if content(name) & content(old) else 1 for name in others])[0]
        unsure = frozenset(name for name, words in self._words.items() if words & (content(new) - present))
        missed = replace(solution, matches=(), answer=NOTHING[solution.operation])
        return Generated(replace(rewrite(question, [(part.start, part.end, new)]), solution=missed), unsure)
