"""Saying it twice makes one memory."""

import re
from math import isclose

from assistant.recording.timing import hour_named
from memory_store.graph import Memory, Part
from memory_store.store import Store
from memory_store.words import name_key, stems_of, words_of

ANOTHER = re.compile(r"\b(?:again|another|second|2nd|third|more|also|too|twice)\b", re.I)
# One of these on a day is most likely the one that a watch or a phone logged that day.
EXERCISE = frozenset(("run", "walk", "hike", "cycle", "swim", "gym", "yoga", "climb", "ski", "surf", "boat"))
ROUNDING = 0.15


def _keys(memory: Memory, *roles: str) -> set[str]:
    return {name_key(text) for text in memory.named(*roles)}


def _amounts_agree(these: Memory, those: Memory) -> bool:
    """Whether each kind of amount that both give is the same, as people round it."""
    mine, theirs = ([part.quantity for part in one.parts if part.quantity] for one in (these, those))
    for amount in mine:
        rivals = [other.to(amount.unit) for other in theirs if other.unit.dimension == amount.unit.dimension]
        if rivals and not any(isclose(rival, amount.value, rel_tol=ROUNDING) for rival in rivals):
            return False
    return True


def _is_same_event(memory: Memory, earlier: Memory) -> bool:
    """Whether two sources, such as Strava and the chat, tell of one event."""
    if not _amounts_agree(memory, earlier) or ANOTHER.search(f"{memory.text} {earlier.text}"):
        return False
    if memory.topic in EXERCISE:
        return True
    names = [_keys(one, "thing") for one in (memory, earlier)]
    if not all(names):
        names = [_keys(one, "with", "place", "thing") for one in (memory, earlier)]
    fewer, more = sorted(({word for name in side for word in name.split()} for side in names), key=len)
    shared = any(set(name.split()) <= more for side in names for name in side if set(name.split()) <= fewer)
    return shared or (not fewer and memory.passage.entry_id == earlier.passage.entry_id)


def _is_retelling(store: Store, memory: Memory, earlier: Memory) -> bool:
    if memory.status != earlier.status:
        return False
    if memory.status != "fact" and (memory.source or earlier.source):
        # Two rows of one source are two events, and each event has one row in a source.
        return (
            memory.source != earlier.source
            and _is_same_event(memory, earlier)
            and all(
                other.source != memory.source or not other.source for other in store.memories.repeats_of([earlier.id])
            )
        )
    if words_of(memory.text) == words_of(earlier.text):
        return True
    named = [_keys(one, "with", "who", "place", "thing", "value", "amount") for one in (memory, earlier)]
    hours = {hour_named(one.named("when", "do")) for one in (memory, earlier)} - {None}
    if memory.status == "fact":
        return bool(named[0]) and named[0] == named[1] and _keys(memory, "attr") == _keys(earlier, "attr")
    said = [
        set(stems_of(" ".join(part.text for part in one.parts if part.role != "when"))) for one in (memory, earlier)
    ]
    # A retelling that adds something is kept, as the fuller memory of the two.
    fewer, more = sorted(named, key=len)
    alike = fewer <= more and (len(fewer) > 1 or (fewer and _keys(memory, "do") == _keys(earlier, "do")))
    # The tagger may give the same words other roles.
    return (
        bool(alike or (len(said[0]) > 1 and said[0] == said[1])) and len(hours) < 2 and not ANOTHER.search(memory.text)
    )


def original_of(store: Store, memory: Memory) -> Memory | None:
    """The memory of an earlier entry that this one only repeats."""
    if memory.status == "note":
        return None
    if memory.slot and memory.status == "fact":
        rivals = store.memories.in_slots([memory.slot])
    elif memory.status == "fact":
        rivals = store.memories.get(store.containing(memory.text, limit=5))
    else:
        rivals = store.memories.on_same_days(memory)
    # An entry's own free text may repeat its fields.
    own = memory.passage.entry_id
    earlier = [one for one in rivals if one.passage.entry_id < own + bool(one.source) and not one.repeat_of]
    if memory.slot and memory.status == "fact":
        # Moving back to an old home is news.
        earlier = [other for other in earlier if other.passage.entry_id == earlier[-1].passage.entry_id]
    return next((other for other in earlier if _is_retelling(store, memory, other)), None)


def news_in(repeat: Memory, original: Memory) -> list[Part]:
    """What a repeat adds. An amount that is only rounded another way must not be counted twice."""
    known = {name_key(part.text) for part in original.parts}
    measured = {part.quantity.unit.dimension for part in original.parts if part.quantity and part.role == "amount"}
    return [
        part
        for part in repeat.parts
        if part.role not in ("when", "do")
        and name_key(part.text) not in known
        and not ((repeat.source or original.source) and part.quantity and part.quantity.unit.dimension in measured)
    ]
