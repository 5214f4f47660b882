"""Cuts words out of the source of truth, with their repeats and their edits."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.recording.edits import spell_interval
from assistant.recording.recorder import Recorder, memory_at
from memory_store.graph import Edit, Memory, Passage
from memory_store.store import Store
from memory_store.words import words_of

CUT = "…"


def passages_behind(store: Store, memories: Sequence[Memory]) -> list[Passage]:
    """Every span that told, repeated or corrected these memories."""
    told = [memory.passage for memory in (*memories, *store.memories.repeats_of(memory.id for memory in memories))]
    edits = store.journal.edits({passage.entry_id for passage in told})
    editing = [edit.source for edit in edits if edit.target and any(map(edit.target.overlap, told))]
    found = {passage for passage in (*told, *editing) if passage.end > passage.start}
    return sorted(found, key=lambda passage: (passage.entry_id, passage.start))


def _shifted(passage: Passage, cuts: Sequence[Passage]) -> Passage:
    def moved(offset: int) -> int:
        earlier = (cut for cut in cuts if cut.entry_id == passage.entry_id and cut.start < offset)
        return offset - sum(min(cut.end, offset) - cut.start - len(CUT) for cut in earlier)

    return Passage(passage.entry_id, moved(passage.start), moved(passage.end))


def _joined(passages: Sequence[Passage]) -> list[Passage]:
    joined: list[Passage] = []
    for passage in passages:
        if joined and joined[-1].overlap(passage):
            joined[-1] = replace(joined[-1], end=max(joined[-1].end, passage.end))
        else:
            joined.append(passage)
    return joined


def without(text: str, passages: Sequence[Passage]) -> str:
    for cut in reversed(_joined(passages)):
        text = text[: cut.start] + CUT + text[cut.end :]
    return text


def _goes_with(passage: Passage | None, cuts: Sequence[Passage]) -> bool:
    return passage is not None and 2 * sum(map(passage.overlap, cuts)) > passage.end - passage.start


def forget(recorder: Recorder, passages: Sequence[Passage]) -> None:
    store, journal, cuts = recorder.store, recorder.store.journal, _joined(passages)
    entry_ids = {cut.entry_id for cut in cuts}
    survivors = [memory for memory in store.memories.of_entries(entry_ids) if not _goes_with(memory.passage, cuts)]
    affected = journal.release(entry_ids)
    for edit in journal.edits(entry_ids):
        if _goes_with(edit.source, cuts) or _goes_with(edit.target, cuts):
            journal.remove_edit(edit)
        else:
            target = edit.target and _shifted(edit.target, cuts)
            journal.move_edit(replace(edit, source=_shifted(edit.source, cuts), target=target))
    for entry in journal.entries(entry_ids):
        store.receipts.add(entry.origin)
        if words_of(text := without(entry.text, [cut for cut in cuts if cut.entry_id == entry.id])):
            journal.rewrite(replace(entry, text=text))
        else:
            journal.remove(entry.id)
    recorder.derive_again(affected)
    _keep_days(recorder, [replace(memory, passage=_shifted(memory.passage, cuts)) for memory in survivors])


def _keep_days(recorder: Recorder, survivors: Sequence[Memory]) -> None:
    """The forgotten words may have held the "last night" that dated the rest of their entry."""
    pinned = set()
    for before in survivors:
        after = memory_at(recorder.store, before.passage)
        if after and after.days != before.days and before.status != "note":
            nowhere = Passage(before.passage.entry_id, 0, 0)
            recorder.store.journal.add_edit(Edit("pin", nowhere, before.passage, {"days": spell_interval(before.days)}))
            pinned.add(nowhere.entry_id)
    if pinned:
        recorder.derive_again(pinned)
