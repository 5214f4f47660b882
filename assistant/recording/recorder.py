"""Derives the memory graph from entries and edits. Saving, undoing and rebuilding all come through here."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from assistant.language import labels
from assistant.language.headings import headings
from assistant.language.moods import FORGETTING
from assistant.language.pronouns import Mention, all_fit, is_pronoun, mentions_in, resolve_pronouns
from assistant.language.reader import Reader
from assistant.language.reading import Clause, certain
from assistant.recording.edits import LINK_KINDS, edited, links_of, read_interval
from assistant.recording.facts import relations_in, slot_of
from assistant.recording.fields import FIELDS, clauses_of
from assistant.recording.pages import LONGEST_CHAT, tells_no_event
from assistant.recording.repeats import news_in, original_of
from assistant.recording.timing import MIDDAY, STEP, clock_of, days_of, order_of
from memory_store.graph import Edit, Entry, Memory, Passage
from memory_store.store import Store
from qa_engine.lexicon import Lexicon

TO_DO = re.compile(r"(?:i |we )?(?:really |still )?(?:need|have|want|remember) to\b", re.I)
LONGEST_LINE = 120
SITTING = timedelta(minutes=30)
PRONOUN_REACH = timedelta(days=2)
CHANGING_KINDS = ("fix", "more", "retract", "pin", "happened")
STATEMENTS = (*labels.EVENTS, "fact")


def status_of(clause: Clause) -> str:
    """Whatever is not a statement is kept as a note, so that stored words never act as commands."""
    if clause.type in LINK_KINDS:
        return "fact"
    if clause.type not in (*STATEMENTS, "more") or not clause.parts:
        return "note"
    is_event = clause.named("do") and not clause.named("attr", "value")
    return max(labels.EVENTS if is_event and clause.named("when") else STATEMENTS, key=clause.chance_of)


def passage_of(entry: Entry, clause: Clause) -> Passage:
    return Passage(entry.id, clause.start, clause.end)


def memory_at(store: Store, passage: Passage) -> Memory | None:
    """The memory that most overlaps a passage, however the tagger now splits that entry."""
    found = [memory for memory in store.memories.of_entries([passage.entry_id]) if memory.passage.overlap(passage)]
    best = max(found, key=lambda memory: (memory.status != "note", memory.passage.overlap(passage)), default=None)
    return store.memories.get([best.repeat_of])[0] if best and best.repeat_of else best


def rest_of_sentence(entry: Entry, clauses: Sequence[Clause], number: int) -> Iterable[Clause]:
    for clause, following in zip(clauses[number:], clauses[number + 1 : number + 4], strict=False):
        if any(mark in entry.text[clause.end - 2 : following.start] for mark in ".!?\n"):
            return
        yield following


def given_memory(entry: Entry, clause: Clause, fields: Edit, number: int) -> Memory:
    order = (MIDDAY if entry.day else entry.at.hour + entry.at.minute / 60) + STEP * number
    placed = clause.type, clause.topic, read_interval(fields.change["days"]), order
    described = clause.types, clause.topics, clause.vector, clause.parts
    slot = slot_of(clause.type, clause.topic, clause.parts)
    return Memory(fields.source, clause.text, *placed, *described, slot, source=fields.change["source"])


@dataclass(frozen=True)
class Recorder:
    store: Store
    reader: Reader
    lexicon: Lexicon

    def record(self, entry: Entry, clauses: Sequence[Clause], edits: Sequence[Edit] = ()) -> list[Memory]:
        """Derive an entry's own memories, then apply the edits that were made in it."""
        given = {edit.source: edit for edit in edits if edit.kind == FIELDS}
        is_told = any(passage_of(entry, clause) not in given for clause in clauses)
        before = self.store.journal.latest(before=entry.id) if is_told else None
        follows = before.id if before and not entry.day and abs(entry.at - before.at) <= SITTING else None
        mentions = self._mentions_before(entry, before, clauses)
        commands = [edit.source for edit in edits if edit.kind not in LINK_KINDS]
        told: list[Memory] = []
        days, dated, first_of_day = list(headings(entry.text, clock_of(entry)))[::-1], entry, 0
        for number, clause in enumerate(clauses):
            passage = passage_of(entry, clause)
            # Under a heading, a page reads as a note that is filed under that day.
            while days and days[-1][0] <= clause.start:
                _, heading_end, day = days.pop()
                dated, first_of_day = replace(entry, day=day), len(told)
            if dated is not entry and clause.end <= heading_end:
                continue
            if passage in given:
                told.append(self._add(given_memory(entry, clause, given[passage], number)))
                continue
            clause = replace(clause, parts=resolve_pronouns(self.lexicon, clause.parts, mentions))
            mentions += mentions_in(clause.parts, clause.topic)
            if 2 * sum(map(passage.overlap, commands)) <= clause.end - clause.start:
                memory = self._memory_of(
                    dated, clause, told[first_of_day:], list(rest_of_sentence(entry, clauses, number))
                )
                told.append(self._add(replace(memory, follows=follows)))
        for edit in edits:
            self._apply(edit, entry, clauses)
        return told

    def keep(self, entry: Entry, clauses: Sequence[Clause], edits: Sequence[Edit]) -> list[Memory]:
        """Store the edits that were made in a new entry, and derive it."""
        for edit in edits:
            self.store.journal.add_edit(edit)
        return self.record(entry, clauses, edits)

    def _mentions_before(self, entry: Entry, before: Entry | None, clauses: Sequence[Clause]) -> list[Mention]:
        has_pronoun = any(is_pronoun(part.text) for clause in clauses for part in clause.parts)
        if not has_pronoun or not before or abs(entry.at - before.at) > PRONOUN_REACH:
            return []
        mentions = self._mentions_of(entry, before)
        # "Her" may mean someone from the entry before a man's.
        if not all_fit(self.lexicon, [part for clause in clauses for part in clause.parts], mentions):
            earlier = self.store.journal.latest(before=before.id)
            is_near = earlier and abs(entry.at - earlier.at) <= 2 * PRONOUN_REACH
            return [*self._mentions_of(entry, earlier), *mentions] if earlier and is_near else mentions
        return mentions

    def _mentions_of(self, entry: Entry, earlier: Entry) -> list[Mention]:
        self.store.journal.rely(entry.id, earlier.id)
        told = self.store.memories.of_entries([earlier.id])
        return [pair for memory in told for pair in mentions_in(memory.parts, memory.topic)]

    def _memory_of(self, entry: Entry, clause: Clause, told: Sequence[Memory], following: Sequence[Clause]) -> Memory:
        status, clock = status_of(clause), clock_of(entry)
        if FORGETTING.match(clause.text) or self.lexicon.is_foreign(clause.text, len(entry.text) <= LONGEST_LINE):
            status, clause = "note", replace(clause, parts=())
        elif status in labels.EVENTS and tells_no_event(entry.text, clause):
            status = "note"
        if TO_DO.match(clause.text) and clause.parts and status in ("did", "note") and len(entry.text) <= LONGEST_CHAT:
            status, clause = "wish", replace(clause, types=certain("wish", labels.CLAUSE_TYPES))
        previous = next((memory for memory in reversed(told) if memory.status != "note"), None)
        days = days_of(clause, status, clock, previous, following)
        if status == "did" and days.first > clock.today + timedelta(1):
            status, clause = "plan", replace(clause, types=certain("plan", labels.CLAUSE_TYPES))
        order, slot = order_of(clause, days, clock, told), slot_of(status, clause.topic, clause.parts)
        described = clause.types, clause.topics, clause.vector, clause.parts
        return Memory(passage_of(entry, clause), clause.text, status, clause.topic, days, order, *described, slot)

    def _add(self, memory: Memory) -> Memory:
        entry_id = memory.passage.entry_id
        for link in relations_in(memory):
            self.store.memories.link(entry_id, link)
        if original := original_of(self.store, memory):
            news = news_in(memory, original)
            self._change(replace(original, parts=(*original.parts, *news)) if news else None, entry_id, original)
            memory = replace(memory, repeat_of=original.id)
        return self.store.memories.add(memory)

    def _change(self, changed: Memory | None, entry_id: int, original: Memory) -> None:
        """An entry that changes another's memory is derived again with it, whichever of them is touched."""
        self.store.journal.rely(entry_id, original.passage.entry_id)
        if changed:
            self.store.journal.rely(original.passage.entry_id, entry_id)
            self.store.memories.change(changed)

    def _apply(self, edit: Edit, entry: Entry, clauses: Sequence[Clause]) -> None:
        for link in links_of(edit):
            self.store.memories.link(entry.id, link)
        if edit.kind in CHANGING_KINDS and edit.target and (memory := memory_at(self.store, edit.target)):
            words = entry.text[edit.source.start : edit.source.end].strip(" ,;.")
            read = [part for clause in clauses for part in clause.parts]
            self._change(edited(memory, edit, words, read), entry.id, memory)

    def derive_again(self, entry_ids: Collection[int]) -> None:
        """Read these entries afresh, with all that relied on them, and replay their edits."""
        journal = self.store.journal
        affected = journal.release(entry_ids)
        self.store.memories.clear(affected)
        edits: dict[int, list[Edit]] = {entry_id: [] for entry_id in affected}
        for edit in journal.edits(affected):
            edits.get(edit.source.entry_id, []).append(edit)
        for entry in journal.entries(affected):
            self.record(entry, clauses_of(self.reader, entry.text, edits[entry.id]), edits[entry.id])

    def remove(self, entry: Entry) -> None:
        affected = self.store.journal.release([entry.id])
        self.store.journal.remove(entry.id)
        self.derive_again(affected)
