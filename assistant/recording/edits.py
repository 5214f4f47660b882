"""Turns a correction or teaching into a typed edit, and applies edits to memories."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np

from assistant.language import labels
from assistant.language.amounts import read_amount
from assistant.language.dates import Clock, resolve
from assistant.language.reading import Clause, certain
from assistant.recording.facts import slot_of
from memory_store.entities import ALIAS, DISTINCT, Entities
from memory_store.graph import KEY_SIZE, Days, Edit, Link, Memory, Part
from memory_store.roles import PERSON_ROLES, ROLES
from memory_store.words import name_key, stems_of

Change = dict[str, Any]
FROM_NOW = re.compile(r"\b(?:to(?:day|night|morrow)|yest\w*|yday|ago|last|this|next)\b", re.I)
MISTOLD = re.compile(r"\b(?:said|told you|wrote|put down|typed|not)\b", re.I)
NEGATION = re.compile(r"\bnot\b|n['’]?t\b|\b(?:never|wrong|said|wrote)\b", re.I)
CONTENT_ROLES = ("with", "who", "place", "thing", "amount", "detail", "value")
TITLED = ("film", "tv", "read", "concert", "theatre", "game", "listen")
LINK_KINDS = ("alias", "teach", "split")


def says_the_same(text: str, part: Part, entities: Entities) -> bool:
    if part.quantity and (amount := read_amount(text)):
        return amount.value == part.quantity.value or name_key(text) == name_key(part.text)
    these, those = set(stems_of(name_key(text))), set(stems_of(name_key(part.text)))
    return bool(these and those) and (these <= those or entities.identity(text) == entities.identity(part.text))


def _competes(new: Part, old: Part) -> bool:
    if new.quantity and old.quantity:
        return new.quantity.unit.converts_to(old.quantity.unit)
    # In "my dentist is Ana" the person is a value.
    is_person = old.role == "value" and new.role in PERSON_ROLES and old.text[:1].isupper()
    return is_person or new.role == old.role or (new.text.isdigit() and old.text.isdigit())


def spell_interval(days: Days) -> list[Any]:
    return [str(days.first), str(days.last), days.precision, days.vague]


def read_interval(spelt: Sequence[Any]) -> Days:
    first, last, precision, vague = spelt
    return Days(date.fromisoformat(first), date.fromisoformat(last), precision, vague)


def _new_days(clause: Clause, memory: Memory, now: Clock, then: Clock) -> Days | None:
    """ "It was Tuesday" counts from when the event was told, and "it was yesterday" from now."""
    found = []
    for phrase in clause.time_phrases:
        clock = now if FROM_NOW.search(phrase) or memory.status == "plan" else then
        days = resolve(phrase, replace(clock, future=memory.status == "plan"))
        if days and not (days.holds(memory.days) and (days.vague or days == memory.days)):
            found.append(days)
    return min(found, key=lambda days: (days.vague, -found.index(days)), default=None)


def change_for(clause: Clause, memory: Memory, entities: Entities, now: Clock, then: Clock) -> Change:
    """What a `fix` or `more` clause changes. Parts that the memory already has only say which memory is meant."""
    roles = [part.role for part in clause.parts]
    has_only_a_place = memory.named("place") and not memory.named("thing") and memory.topic not in TITLED
    if clause.type == "fix" and roles == ["thing"] and clause.parts[0].text.istitle() and has_only_a_place:
        # "No, it was Subko" may name the place or the person, and only the user knows which.
        if memory.named(*PERSON_ROLES):
            return {}
        clause = replace(clause, parts=(replace(clause.parts[0], role="place"),))
    if roles == ["old"] and not NEGATION.search(clause.text):
        # With nothing else said, "typo, 241" gives what is right.
        role = max(CONTENT_ROLES, key=lambda name: clause.parts[0].roles[ROLES.index(name)] * bool(memory.named(name)))
        clause = replace(clause, parts=(replace(clause.parts[0], role=role),))
    current = [part for part in memory.parts if part.role not in ("old", "except")]
    wrong = [
        part for part in current if any(says_the_same(text, part, entities) for text in clause.named("old", "except"))
    ]
    kept = [part for part in current if part not in wrong]
    new = [
        part
        for part in clause.parts
        if part.role not in ("old", "when", "except")
        and not any(says_the_same(part.text, old, entities) for old in kept)
    ]
    days = _new_days(clause, memory, now, then)
    about_time = any(resolve(text, now) for text in clause.named("old") if not read_amount(text) or not wrong)
    # One amount beside another of its kind is more likely its correction than a second one.
    restates = roles == ["amount"] and clause.chance_of("fix") > 0.2 and any(_competes(a, b) for a in new for b in kept)
    if clause.type == "fix" or restates:
        new = [part for part in new if part.role in CONTENT_ROLES or any(old.role == part.role for old in wrong)]
        if wrong and not any(_competes(part, old) for part in new for old in wrong) and new:
            new = [replace(new[-1], role=wrong[0].role)] if wrong[0].role != "when" else []
        elif wrong or (days and about_time):
            new = [part for part in new if any(_competes(part, old) for old in wrong)]
        else:
            wrong = [old for old in kept if any(_competes(part, old) for part in new if part.role != "detail")]
            # "Ana was with Jon" keeps Jon, but "I said 27 minutes and it was 28" keeps no 27.
            named = [old for old in wrong if any(says_the_same(part.text, old, entities) for part in clause.parts)]
            wrong = [old for old in wrong if old not in named or old.quantity or MISTOLD.search(clause.text)]
    moves = days and ((clause.type == "fix" and (about_time or not new)) or not memory.days.known)
    change: Change = {"add": [[part.role, part.text] for part in new], "remove": [part.text for part in wrong]}
    return change | ({"days": spell_interval(days)} if days and moves else {})


def links_for(clause: Clause) -> Change:
    """The edges that an `alias`, `teach` or `split` clause states."""

    def stated() -> Iterator[list[str]]:
        names = clause.named("who", "with", "place", "thing", "value")
        if clause.type == "split":
            yield from ([name, DISTINCT, name] for name in names)
        elif clause.type == "alias":
            yield from ([names[0], ALIAS, other] for other in names[1:])
        elif names:
            yield from ([names[0], "is a", kind] for kind in clause.named("kind", "detail"))
            rest = [part for part in clause.parts if part.text in names[1:]]
            yield from ([names[0], "is by" if part.lead in ("by", "of") else "is in", part.text] for part in rest)

    return {"links": list(stated())}


def links_of(edit: Edit) -> list[Link]:
    return [Link(*edge) for edge in edit.change.get("links", ())]


def _added_part(role: str, text: str, memory: Memory, read: Sequence[Part]) -> Part:
    """The tagger's description of the part, where today's tagger still finds it."""
    roles = certain(role, ROLES)
    part = next((part for part in read if part.text == text), Part(role, text, roles, np.zeros(KEY_SIZE, np.float32)))
    quantity = read_amount(text, memory.topic, memory.text) if role == "amount" else None
    peer = next((old.quantity for old in memory.parts if old.quantity), None)
    if quantity and peer and quantity.unit.dimension == "number":
        quantity = replace(quantity, unit=peer.unit)
    return replace(part, role=role, roles=part.roles if part.role == role else roles, quantity=quantity)


def edited(memory: Memory, edit: Edit, words: str, read: Sequence[Part]) -> Memory:
    change, old = edit.change, certain("old", ROLES)
    removed = {name_key(text) for text in change.get("remove", ())}
    parts = [
        replace(part, role="old", roles=old, quantity=None)
        if name_key(part.text) in removed or (part.role == "when" and "days" in change and edit.kind == "fix")
        else part
        for part in memory.parts
    ]
    for added in (_added_part(role, text, memory, read) for role, text in change.get("add", ())):
        # A bare "47" says nothing of what it is, so it takes the description of what it replaces.
        gone = next((part for part in memory.parts if name_key(part.text) in removed and _competes(added, part)), None)
        parts.append(
            replace(gone, text=added.text, quantity=added.quantity if gone.quantity else None) if gone else added
        )
    memory = replace(memory, parts=tuple(parts), slot=slot_of(memory.status, memory.topic, parts))
    if "days" in change:
        memory = replace(memory, days=read_interval(change["days"]))
    if edit.kind == "happened":
        slot = slot_of("did", memory.topic, parts)
        return replace(memory, status="did", statuses=certain("did", labels.CLAUSE_TYPES), slot=slot)
    if edit.kind == "more":
        return replace(memory, text=f"{memory.text}; {words}")
    return replace(memory, status="not", slot=None) if edit.kind == "retract" else memory
