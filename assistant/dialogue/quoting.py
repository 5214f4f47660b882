"""Finds the user's own words behind memories."""

from collections.abc import Sequence

from assistant.dialogue.reply import Evidence
from assistant.recording.forgetting import passages_behind
from memory_store.graph import Entry, Memory, Passage
from memory_store.store import Store
from qa_engine.modules import spell_days

LONGEST_WHOLE_QUOTE = 240


def excerpt(entry: Entry, passage: Passage) -> str:
    if len(entry.text) <= LONGEST_WHOLE_QUOTE:
        return entry.text
    return "…" * (passage.start > 0) + entry.text[passage.start : passage.end] + "…" * (passage.end < len(entry.text))


def evidence_for(store: Store, memories: Sequence[Memory]) -> list[Evidence]:
    """The entries that told these memories, in the order given, and then those that repeated or corrected them."""
    if not memories:
        return []
    days = {memory.passage: next(iter(spell_days(memory.days)), None) for memory in memories}
    passages = [*days, *passages_behind(store, memories)]
    entries = {entry.id: entry for entry in store.journal.entries({passage.entry_id for passage in passages})}
    found: dict[tuple[int, str], Evidence] = {}
    for passage in passages:
        entry = entries[passage.entry_id]
        told, words = str(entry.at.date()), excerpt(entry, passage)
        day = days.get(passage, days[memories[0].passage] if len(memories) == 1 else told)
        found.setdefault((entry.id, words), Evidence(entry.text, day, told, words))
    return list(found.values())
