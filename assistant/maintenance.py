"""Work on a whole store: export, rebuild and loading knowledge."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

from assistant.dialogue import wording
from assistant.dialogue.turn import Models
from assistant.recording.recorder import Recorder
from memory_store.graph import Edit, Link
from memory_store.store import Store


def _edit_json(edit: Edit) -> dict[str, Any]:
    target = edit.target and {"entry": edit.target.entry_id, "span": [edit.target.start, edit.target.end]}
    return {"kind": edit.kind, "span": [edit.source.start, edit.source.end], "target": target, "change": edit.change}


def export(store: Store) -> Iterator[dict[str, Any]]:
    """One record for each entry, oldest first, with the edits that were made in it."""
    with store.transaction():
        entries, edits = store.journal.entries(), store.journal.edits()
    made_in: dict[int, list[dict[str, Any]]] = {}
    for edit in edits:
        made_in.setdefault(edit.source.entry_id, []).append(_edit_json(edit))
    for entry in entries:
        record = {
            "say": entry.text,
            "at": entry.at.isoformat(),
            "id": entry.id,
            "zone": entry.zone,
            "date_order": entry.date_order,
        }
        yield record | ({"day": str(entry.day)} if entry.day else {}) | {"edits": made_in.get(entry.id, [])}


@dataclass(frozen=True)
class Rebuilt:
    entries: int
    gone: list[str]
    new: list[str]


class _Declined(Exception):
    """Rolls a trial rebuild back."""


def _described(store: Store) -> Counter[str]:
    memories = (memory for memory in store.memories.all() if not memory.repeat_of)
    return Counter(f"{wording.dated(memory, date.min)} [{memory.status} {memory.topic}]" for memory in memories)


def rebuild(store: Store, models: Models, keep: bool) -> Rebuilt:
    """Read every entry again with today's models, and replay the edits. Unless told to `keep` it, only report."""
    with suppress(_Declined), store.transaction():
        before, ids = _described(store), [entry.id for entry in store.journal.entries()]
        Recorder(store, models.reader, models.lexicon).derive_again(ids)
        store.journal.dialogue = {}
        after = _described(store)
        if not keep:
            raise _Declined
    return Rebuilt(len(ids), list((before - after).elements()), list((after - before).elements()))


def load_knowledge(store: Store, links: Iterable[Link]) -> int:
    """Add all the facts or none, link what has been told already, and return how many were new."""
    with store.transaction():
        added = store.knowledge.add(links)
        store.knowledge.reload()
        for memory in store.memories.all():
            store.memories.index_words(memory)
        store.memories.outdate_indexes()
    return added
