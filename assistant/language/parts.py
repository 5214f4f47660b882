"""Makes a tagged span into a Part: trimmed, cut into its items, and with its amount read."""

import re

from assistant.language.amounts import read_amount
from assistant.language.numbers import with_digits
from assistant.language.pronouns import is_pronoun
from assistant.language.tokens import Span
from memory_store.graph import OWNER, Floats, Part
from memory_store.roles import PERSON_ROLES, ROLES
from memory_store.words import DETERMINERS, words_of

LIST_JOINT = re.compile(r",? (?:and|&|n) |, ")
RAGGED_EDGE = re.compile(r"^[ ,;:(]+|(?:[ ,;:(]| (?:of|a|the|to|with|on|in|at|and|my|for)|(?<!s)['’])+$")


def is_name(text: str) -> bool:
    return is_pronoun(text) or not set(words_of(text)) <= DETERMINERS | {"s"}


def items_of(text: str, span: Span, role: str, topic: str) -> list[Span]:
    """Cut "Ana and Jon" into its people. "Fish and chips" and "Pride and Prejudice" are things, and stay whole."""
    if role not in PERSON_ROLES and (role != "value" or topic not in ("allergy", "relation")):
        return [span]
    joints = [edge for joint in LIST_JOINT.finditer(text, *span) for edge in joint.span()]
    return list(zip([span[0], *joints[1::2]], [*joints[::2], span[1]], strict=True))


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
