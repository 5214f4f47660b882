"""Puts a question in the ways that the network knows, where its wording settles what is meant."""

import re
from itertools import pairwise

from assistant.language.reading import Clause
from memory_store.roles import PERSON_ROLES

TIME_BETWEEN = re.compile(r"(how (?:many \w+|long)) (?:after|before) (.+?) (?:did|was|were) (.+)", re.I)
OWED = re.compile(r"(?:(?P<mine>\b(?:i|we) (?:still )?owe\b)|\bowes? (?:me|us)\b)", re.I)
LOANS = {
    True: ("how much did I borrow from {}?", "how much did I pay {} back?"),
    False: ("how much did I lend {}?", "how much did {} pay me back?"),
}


def as_time_between(question: str) -> str | None:
    found = TIME_BETWEEN.match(question)
    return f"{found[1]} between {found[2]} and when {found[3]}" if found else None


def alternatives_in(clause: Clause) -> list[str]:
    """Questions whose matches together are this one's: each side of "hiking or surfing", a loan and its repayments."""
    if (owed := OWED.search(clause.text)) and (people := clause.named(*PERSON_ROLES)) and "much" in clause.text:
        return [clause.text, *(wording.format(people[0]) for wording in LOANS[bool(owed["mine"])])]
    # "Was it Ana or Jon?" is a choice.
    if "either" not in clause.text and re.search(r"[,:]|^(?:was|did|is)\b", clause.text, re.I):
        return []
    for one, other in pairwise(clause.parts):
        sides = rf"(?:either )?({re.escape(one.text)}) or (?:\w+ ){{0,2}}({re.escape(other.text)})"
        if found := re.search(sides, clause.text):
            return [f"{clause.text[: found.start()]}{side}{clause.text[found.end() :]}" for side in found.groups()]
    return []
