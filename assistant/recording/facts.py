"""What a memory says beyond itself: the earlier fact that it ends, and the relations between people that it states."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from assistant.language.pronouns import is_pronoun
from memory_store.entities import ALIAS, RELATION
from memory_store.graph import OWNER, Link, Memory, Part
from memory_store.roles import PERSON_ROLES
from memory_store.words import LONGEST_KEY, name_key, stems_of

# A person has one of each at a time, and one for each qualifier of the rest. A second allergy ends nothing.
ONE_AT_A_TIME = frozenset(("home", "employer", "job", "school", "age", "birthday", "diet"))
QUALIFIED = frozenset(("code", "size", "contact", "kept-in", "relation", "medicine", "schedule", "likes"))
NICKNAMING = re.compile(r"\b(?:calls? (?:him|her)|known as|goes by|short for|nickname|aka)\b", re.I)
CHANGED_BY_EVENT = {"move-home": "home", "new-job": "employer", "promotion": "job"}


def slot_of(status: str, topic: str, parts: Sequence[Part]) -> str | None:
    doers = sorted((part for part in parts if part.role in PERSON_ROLES), key=lambda part: part.role != "who")
    subject = name_key(doers[0].text) if doers and (doers[0].role == "who" or status == "other") else ""
    if status in ("did", "other") and topic in CHANGED_BY_EVENT:
        return f"{subject}|{CHANGED_BY_EVENT[topic]}"
    things = [part.text for part in parts if part.role == "thing"]
    if status == "did" and topic == "put" and things and any(part.role in ("place", "value") for part in parts):
        return "|".join((subject, "kept-in", *sorted(set(stems_of(things[-1])))))[:LONGEST_KEY]
    if status != "fact" or topic not in ONE_AT_A_TIME | QUALIFIED:
        return None
    roles = () if topic in ONE_AT_A_TIME else ("thing",) if topic == "kept-in" else ("thing", "attr")
    qualifier = sorted({word for part in parts if part.role in roles for word in stems_of(part.text)})
    return "|".join((subject, topic, *qualifier))[:LONGEST_KEY]


def _nicknames(memory: Memory) -> Iterator[Link]:
    """From "everybody calls Dennis the Bishop" and "my sister Bryony (we call her Bean)", but no phone call."""
    for person, part in pairwise(memory.parts):
        if (
            person.role in PERSON_ROLES
            and part.role in (*PERSON_ROLES, "value", "attr")
            and not is_pronoun(person.text)
        ):
            whom = rf"him|her|{re.escape(person.text)}" if memory.status == "fact" else "him|her"
            called = rf"\bcall(?:s|ing)? (?:{whom}) (?:the )?\W?{re.escape(part.text)}"
            if memory.topic != "call" and re.search(called, memory.text, re.I):
                yield Link(person.text, ALIAS, part.text)


def relations_in(memory: Memory) -> Iterator[Link]:
    """From "my sister Joanna", and from "Ana is my dentist"."""
    parts = memory.parts
    for at, part in enumerate(parts):
        beside = (*parts[at + 1 : at + 2], *parts[max(at - 1, 0) : at]) if part.role == "rel" else ()
        if person := next((other for other in beside if other.role in (*PERSON_ROLES, "value")), None):
            is_anothers = at > 0 and parts[at - 1].lead == OWNER and parts[at - 1] is not person
            yield from [] if is_anothers else [Link(person.text, RELATION, part.text)]
    if nicknames := list(_nicknames(memory)):
        yield from nicknames
        return
    names = memory.named("who", "with", "value")
    if memory.status == "fact" and len(names) == 2 and NICKNAMING.search(memory.text) and not is_pronoun(names[0]):
        yield Link(names[0], ALIAS, names[1])
        return
    if memory.status == "fact" and memory.topic == "relation":
        people, kinds = memory.named("value"), memory.named("attr")
        if not kinds:
            people, kinds = memory.named("who"), people
        elif memory.named("who"):
            return  # somebody else's relation, which "my sister" must not find
        yield from (Link(person, RELATION, kind) for person in people for kind in kinds[:1])
