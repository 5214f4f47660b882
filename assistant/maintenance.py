"""Work on a whole store: rebuilding, and loading knowledge."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from assistant.dialogue import wording
from assistant.dialogue.turn import Models
from assistant.recording.recorder import Recorder
from memory_store.graph import Link
from memory_store.store import Store


@dataclass(frozen=True)
class Rebuilt:
    entries: int
    gone: list[str]
    new: list[str]


class _Declined(Exception):
    """Rolls a trial rebuild back."""


def _described(store: Store) -> Counter[str]:
    memories = (memory for memory in store.memories.each() if not memory.repeat_of)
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
        store.index.outdate()
        for memory in store.memories.each():
            store.memories.index_words(memory)
    return added
