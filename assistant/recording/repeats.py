"""Saying it twice makes one memory."""

import re

from assistant.recording.timing import hour_named
from memory_store.graph import Memory
from memory_store.store import Store
from memory_store.words import name_key, words_of

ANOTHER = re.compile(r"\b(?:again|another|second|2nd|third|more|also|too|twice)\b", re.I)


def _keys(memory: Memory, *roles: str) -> set[str]:
    return {name_key(text) for text in memory.named(*roles)}


def _is_retelling(memory: Memory, earlier: Memory) -> bool:
    if memory.status != earlier.status:
        return False
    if words_of(memory.text) == words_of(earlier.text):
        return True
    named = [_keys(one, "with", "who", "place", "thing", "value", "amount") for one in (memory, earlier)]
    hours = {hour_named(one.named("when", "do")) for one in (memory, earlier)} - {None}
    if memory.status == "fact":
        return bool(named[0]) and named[0] == named[1] and _keys(memory, "attr") == _keys(earlier, "attr")
    # A retelling that adds something is kept, as the fuller memory of the two.
    fewer, more = sorted(named, key=len)
    alike = len(fewer) > 1 or (fewer and _keys(memory, "do") == _keys(earlier, "do"))
    return bool(alike) and fewer <= more and len(hours) < 2 and not ANOTHER.search(memory.text)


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
    earlier = [other for other in rivals if other.passage.entry_id < memory.passage.entry_id and not other.repeat_of]
    if memory.slot and memory.status == "fact":
        # Moving back to an old home is news.
        earlier = [other for other in earlier if other.passage.entry_id == earlier[-1].passage.entry_id]
    return next((other for other in earlier if _is_retelling(memory, other)), None)
