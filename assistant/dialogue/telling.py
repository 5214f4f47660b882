"""Keeps a statement: its words as an entry, its corrections and teachings as edits."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from assistant.dialogue import answering, wording
from assistant.dialogue.repairs import REPAIR_KINDS, signature
from assistant.dialogue.reply import Reply
from assistant.dialogue.state import Context, State
from assistant.dialogue.turn import Outcome, Turn
from assistant.language.dates import ImpossibleDate
from assistant.language.pronouns import mentions_in, resolve_pronouns
from assistant.language.reading import Clause
from assistant.recording.edits import LINK_KINDS, Change, change_for, links_for
from assistant.recording.recorder import STATEMENTS, memory_at, passage_of
from assistant.recording.timing import clock_of, stated_days
from memory_store.graph import Edit, Entry, Memory

EDITING = ("fix", "more", "retract", "drop", "add")
# A fix must also find something to change, so it may be less sure of its memory than other edits.
LEAST_FIT, LEAST_FIT_UNCHECKED = 0.2, 0.5
Targets = dict[Clause, Memory]


def targets_of(turn: Turn, clauses: Sequence[Clause]) -> Targets:
    """The network finds which memory each correction means, as it finds those that a question means."""
    targets = {}
    for number, clause in enumerate(clauses):
        # What follows an event in the same message is about that event, unless it names what to correct.
        continues = any(other.type in STATEMENTS for other in clauses[:number])
        if clause.type not in EDITING or (continues and (clause.type == "more" or not clause.parts)):
            continue
        try:
            probe = turn.builder(turn.state.context).probe(clause, clauses)
        except ImpossibleDate:
            continue
        reached = turn.models.engine.attender.attend(turn.store, probe).reached
        if reached and reached[0].fit > (LEAST_FIT if clause.type == "fix" else LEAST_FIT_UNCHECKED):
            targets[clause] = reached[0].memory
    return targets


def _change(turn: Turn, clause: Clause, target: Memory | None) -> Change | None:
    clause = replace(clause, parts=resolve_pronouns(turn.models.lexicon, clause.parts, turn.state.context.mentions))
    if clause.type in LINK_KINDS:
        change = links_for(clause)
        return change if change["links"] else None
    if not target:
        return None
    if clause.type in REPAIR_KINDS:
        last = turn.state.last
        return signature(answering.last_query(turn, last).asked, clause.type) if last else None
    if clause.type == "retract":
        return {}
    then = clock_of(turn.store.journal.entries([target.passage.entry_id])[0])
    change = change_for(clause, target, turn.store.entities, turn.clock, then)
    return change if clause.type == "more" or any(change.values()) else None


def keep(
    turn: Turn, clauses: Sequence[Clause], targets: Targets | None, day: date | None = None
) -> tuple[list[Memory], list[Edit]]:
    """With no `targets` at all, nothing in the text is obeyed."""
    changes = (
        [(clause, _change(turn, clause, targets.get(clause))) for clause in clauses] if targets is not None else []
    )
    entry = turn.store.journal.add(Entry(turn.text, turn.clock.now, turn.clock.zone, turn.clock.date_order, day))
    edits = []
    for clause, change in changes:
        if change is not None:
            target = targets[clause].passage if targets and clause in targets else None
            edits.append(Edit(clause.type, passage_of(entry, clause), target, change))
            turn.store.journal.add_edit(edits[-1])
    return turn.recorder.record(entry, clauses, edits), edits


def context_after(memories: Sequence[Memory]) -> Context:
    ids = [memory.repeat_of or memory.id for memory in memories if memory.status != "note"][-8:]
    return Context([], None, ids, ids, [pair for memory in memories[-8:] for pair in mentions_in(memory.parts)])


def edited_memories(turn: Turn, edits: Sequence[Edit]) -> list[Memory]:
    return [memory for edit in edits if edit.target and (memory := memory_at(turn.store, edit.target))]


def _described(turn: Turn, edit: Edit) -> str:
    if edit.kind == "split":
        name = edit.change["links"][0][0]
        return f"I'll keep them apart. Give each a fuller name, as in “the lunch was with {name} Lee, not {name}”."
    if edit.kind in LINK_KINDS:
        return f"Saved: {'; '.join(' '.join(link) for link in edit.change['links'])}."
    opening = {"more": "Added. Now", "drop": "I'll leave out", "wrong": "I'll leave out", "add": "I'll include"}
    return " ".join(
        f"{opening.get(edit.kind, 'Corrected. Now')} {wording.dated(memory, turn.today)}."
        for memory in edited_memories(turn, [edit])
    )


def _doubts(turn: Turn, clauses: Sequence[Clause], edits: Sequence[Edit]) -> list[str]:
    doubts = []
    edited = {edit.source.start for edit in edits}
    for clause in clauses:
        try:
            stated_days(clause, turn.clock)
        except ImpossibleDate as error:
            doubts.append(f"{error} Which day was it?")
        else:
            if clause.type in EDITING and clause.type != "more" and clause.start not in edited and clause.parts:
                doubts.append("I changed nothing: say which event and what is right, as in “the run was 5 km, not 4”.")
    return list(dict.fromkeys(doubts))


def tell(turn: Turn, clauses: Sequence[Clause], targets: Targets | None, day: date | None = None) -> Outcome:
    memories, edits = keep(turn, clauses, targets, day)
    sentences = [_described(turn, edit) for edit in edits]
    own = [memory for memory in memories if not any(memory.passage == edit.source for edit in edits)]
    if not edits or any(memory.status != "note" for memory in own):
        sentences.insert(0, wording.saved(own, day or turn.clock.waking_day, turn.today))
    doubts = _doubts(turn, clauses, edits) if targets is not None else []
    corrected = any(edit.target for edit in edits)
    reply = Reply(
        " ".join(sentences + doubts), "clarify" if doubts else "corrected" if corrected else "saved", saved=True
    )
    if turn.state.last and any(edit.kind in REPAIR_KINDS for edit in edits):
        again, state = answering.ask_again(turn, turn.state.last)
        return replace(again, text=f"{reply.text}\n{again.text}", act=reply.act, saved=True), state
    return reply, State(context_after([*memories, *edited_memories(turn, edits)]), turn.state.last)


def wrong(turn: Turn, clauses: Sequence[Clause]) -> Outcome:
    """A bare "that's wrong" rules out the one memory behind an answer. With several, only the user can say which."""
    chosen = turn.store.memories.get(turn.state.context.chosen)
    if turn.state.context.operation in ("pick", "first", "last") and len(chosen) == 1 and clauses:
        complaint = replace(clauses[0], type="wrong", start=0, end=len(turn.text))
        return tell(turn, [complaint], {complaint: chosen[0]})
    advice = "“don't count the one on Monday”, “you missed Tuesday's” or “it was Ana, not Jon”"
    return turn.only(Reply(f"Sorry. What is off? You can say {advice}, or “undo”.", "clarify"))


def undo(turn: Turn) -> Outcome:
    if turn.state.forgot:
        return Reply(
            "Forgetting is final, so I changed nothing. “undo” again removes the last saved message.", "chat"
        ), State()
    entry = turn.store.journal.latest()
    if not entry:
        return turn.only(Reply("There is nothing to undo.", "chat"))
    turn.recorder.remove(entry)
    return Reply(f"Undone: “{wording.shortened(entry.text, 200)}”", "corrected"), State()
