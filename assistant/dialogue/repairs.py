"""Makes "don't count that one" and "you missed Tuesday's" last, for every later question of the same kind."""

from dataclasses import replace

from assistant.language import labels
from assistant.recording.edits import Change
from assistant.recording.recorder import memory_at
from memory_store.store import Store
from memory_store.words import stems_of
from qa_engine.query import Probe, Query

REPAIR_KINDS = ("drop", "add", "wrong")


def signature(probe: Probe, kind: str) -> Change:
    """Which questions a repair covers: a bare "that's wrong" only its own, and the others any about the same things."""
    named = [part.text for part in probe.parts if part.role in ("with", "who", "place", "thing")]
    words = stems_of(" ".join(probe.words if kind == "wrong" else named))
    return {"topic": labels.TOPICS[int(probe.topics.argmax())], "words": sorted(set(words))}


def _covers(change: Change, probe: Probe, kind: str) -> bool:
    asked = signature(probe, kind)
    # Leaving a memory out holds for narrower questions too; putting one in does not.
    words_fit = set(change["words"]) <= set(asked["words"]) if kind == "drop" else change["words"] == asked["words"]
    return words_fit and change["topic"] == asked["topic"]


def with_repairs(store: Store, query: Query) -> Query:
    counts: dict[int, bool] = {}
    probe = query.asked
    for edit in store.journal.edits_of_kind(*REPAIR_KINDS):
        if edit.target and _covers(edit.change, probe, edit.kind) and (memory := memory_at(store, edit.target)):
            counts[memory.id] = edit.kind == "add" and (not probe.days or probe.days.overlaps(memory.days))
    put_in = frozenset(key for key, counted in counts.items() if counted)
    return replace(query, put_in=put_in, left_out=frozenset(counts) - put_in)
