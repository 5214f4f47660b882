"""Makes a tagged span into a Part: trimmed, cut into its items, and with its amount read."""

import re
from collections.abc import Sequence
from dataclasses import replace

from assistant.language.amounts import read_amount
from assistant.language.numbers import with_digits
from assistant.language.pronouns import is_pronoun
from assistant.language.reading import certain
from assistant.language.tokens import Span
from memory_store.graph import OWNER, Floats, Part
from memory_store.roles import PERSON_ROLES, ROLES
from memory_store.words import DETERMINERS, words_of

LIST_JOINT = re.compile(r",? (?:and|&|n) |, ")
RAGGED_EDGE = re.compile(r"^[ ,;:(]+|(?:[ ,;:(]| (?:of|a|the|to|with|on|in|at|and|my|for)|(?<!s)['’])+$")
LONGEST_CODE = 100
BEFORE_CODE = re.compile(r"""[^\s:="“‘'(]+\Z""")
AFTER_CODE = re.compile(rf"""[^\s,;]{{0,{LONGEST_CODE}}}[^\s.,;:?)"”’'](?<!\d!)""")
FORMER = re.compile(r"(?:\bnot|n['’]t)\b[^,;.]{1,80}? any ?(?:more|longer)\b|\bno longer\b[^,;.]{1,80}", re.I)


def is_name(text: str) -> bool:
    return is_pronoun(text) or not set(words_of(text)) <= DETERMINERS | {"s"}


def items_of(text: str, span: Span, role: str, topic: str) -> list[Span]:
    """Cut "Ana and Jon" into its people. "Fish and chips" and "Pride and Prejudice" are things, and stay whole."""
    if role not in PERSON_ROLES and (role != "value" or topic not in ("allergy", "relation")):
        return [span]
    joints = [edge for joint in LIST_JOINT.finditer(text, *span) for edge in joint.span()]
    return list(zip([span[0], *joints[1::2]], [*joints[::2], span[1]], strict=True))


def as_typed(text: str, span: Span, role: str, topic: str) -> Span:
    """A password or an address runs from one space to the next, whatever marks are in it."""
    if role != "value" or topic not in ("code", "contact"):
        return span
    before, after = BEFORE_CODE.search(text, max(span[0] - LONGEST_CODE, 0), span[0]), AFTER_CODE.match(text, span[1])
    return before.start() if before else span[0], after.end() if after else span[1]


def without_former(parts: Sequence[Part], clause: str) -> tuple[Part, ...]:
    """In "it isn't in the drawer any more, it's in the car", the drawer is the old value."""
    former, values = " ".join(FORMER.findall(clause)), [part for part in parts if part.role in ("value", "place")]
    old = [part for part in values if part.text in former]
    return tuple(
        replace(one, role="old", roles=certain("old", ROLES)) if one in old != values else one for one in parts
    )


def make_part(text: str, span: Span, roles: Floats, key: Floats, topic: str, clause: str) -> Part:
    role, words = ROLES[int(roles.argmax())], RAGGED_EDGE.sub("", " ".join(text[slice(*span)].split()))
    before = re.search(r"(\w+|@) ?(?:(?:the|an?|my|our) )?$", text[max(span[0] - 30, 0) : span[0]].lower())
    lead = before[1] if before else ""
    if role in PERSON_ROLES and re.search(r"['’]s\b", text[span[1] - 2 : span[1] + 3]):
        words, lead = re.sub(r"['’]s$", "", words), OWNER
    # "2 goats" is a thing that also says how many.
    quantity = (
        read_amount(words, topic, clause) if role == "amount" or re.match(r"\d+ [a-z]", with_digits(words)) else None
    )
    return Part(role, words, roles, key, lead, quantity if role in ("amount", "thing", "value", "detail") else None)
