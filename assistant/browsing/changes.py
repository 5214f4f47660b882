"""Changes made by pointing at a memory, with no words to interpret. Each is kept as an entry, so it can be undone."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from assistant.dialogue import forget_requests, telling
from assistant.dialogue.turn import Outcome, Turn
from assistant.language.dates import one_day
from assistant.recording.edits import spell_interval
from memory_store.entities import ALIAS
from memory_store.errors import MemwalkError
from memory_store.graph import Memory
from memory_store.words import name_key

STALE = "That memory has changed or gone meanwhile, so I changed nothing. Load it again."


def _memories(turn: Turn, ids: Sequence[int]) -> list[Memory]:
    if len(found := turn.store.memories.get(ids)) < len(set(ids)) or not found:
        raise MemwalkError(STALE)
    return found


def correct_part(turn: Turn, memory_id: int, role: str, old: str, new: str) -> Outcome:
    """An empty `new` removes the part, and an empty `old` adds one."""
    (memory,), new = _memories(turn, [memory_id]), " ".join(new.split())
    if (old and old not in memory.named(role)) or not (old or new):
        raise MemwalkError(STALE)
    words = "Correction: " + ", ".join(filter(None, [new, old and f"not {old}"]))
    change = {"add": [[role, new]] if new else [], "remove": [old] if old else []}
    return telling.amend(replace(turn, text=words), "fix", memory.passage, change)


def correct_day(turn: Turn, memory_id: int, day: date) -> Outcome:
    (memory,), words = _memories(turn, [memory_id]), f"Correction: it was on {day}"
    return telling.amend(replace(turn, text=words), "fix", memory.passage, {"days": spell_interval(one_day(day))})


def merge(turn: Turn, name: str, other: str) -> Outcome:
    if not name_key(name) or not name_key(other) or name_key(name) == name_key(other):
        raise MemwalkError("Give two different names to merge.")
    words = f"{name} is also called {other}"
    return telling.amend(replace(turn, text=words), "alias", None, {"links": [[name, ALIAS, other]]})


def forget(turn: Turn, ids: Sequence[int], name: str, confirmed: bool) -> Outcome:
    """Those memories, or all that hold a name. Until it is `confirmed`, this only quotes what would go."""
    if name:
        whole = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        notes = (one for one in turn.store.memories.get(turn.store.containing(name)) if one.status == "note")
        ids = turn.store.history.ids_naming(turn.store.entities.keys_of(name))
        ids += [note.id for note in notes if whole.search(note.text)]
    reply, state = forget_requests.ask_about(turn, _memories(turn, ids))
    return forget_requests.go_ahead(replace(turn, state=state)) if confirmed else turn.only(reply)
