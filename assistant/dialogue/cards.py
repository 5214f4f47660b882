"""Memories as a page shows them."""

from collections.abc import Sequence
from datetime import date

from assistant.dialogue import wording
from assistant.dialogue.quoting import excerpt
from assistant.dialogue.reply import Card
from memory_store.graph import Memory
from memory_store.store import Store

UNSHOWN_ROLES = ("when", "old", "except")


def cards_for(store: Store, memories: Sequence[Memory], today: date) -> list[Card]:
    entries = {entry.id: entry for entry in store.journal.entries({one.passage.entry_id for one in memories})}

    def card(memory: Memory) -> Card:
        entry = entries[memory.passage.entry_id]
        return Card(
            id=memory.id,
            entry=entry.id,
            status=memory.status,
            summary=wording.summary(memory),
            day=str(memory.days.first) if memory.days.known else None,
            when=wording.days_name(memory.days, today),
            parts=[{"role": part.role, "text": part.text} for part in memory.parts if part.role not in UNSHOWN_ROLES],
            words=entry.text[memory.passage.start : memory.passage.end].strip(" ,;"),
            excerpt=excerpt(entry, memory.passage),
            source=memory.source,
        )

    return list(map(card, memories))
