"""Keeps a statement: its words as an entry, its corrections and teachings as edits."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from assistant.dialogue import answering, wording
from assistant.dialogue.cards import cards_for
from assistant.dialogue.repairs import REPAIR_KINDS, signature
from assistant.dialogue.reply import Act, Reply
from assistant.dialogue.state import Context, State
from assistant.dialogue.targets import EDITING, Targets
from assistant.dialogue.turn import Outcome, Turn
from assistant.language.dates import ImpossibleDate
from assistant.language.pronouns import mentions_in, resolve_pronouns
from assistant.language.reading import Clause
from assistant.recording.edits import LINK_KINDS, Change, change_for, links_for
from assistant.recording.recorder import memory_at, passage_of
from assistant.recording.timing import clock_of, stated_days
from memory_store.graph import Edit, Entry, Memory, Passage

TELLS_APART = re.compile(r"\b(?:diff\w*|two|2|separate|not|isn\W?t|aren\W?t|another|other|mix\w*)\b", re.I)
MOST_CARDS = 12


def _change(turn: Turn, clause: Clause, target: Memory | None) -> Change | None:
    clause = replace(clause, parts=resolve_pronouns(turn.models.lexicon, clause.parts, turn.state.context.mentions))
    if clause.type == "split" and not TELLS_APART.search(clause.text):
        return None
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


def _new_entry(turn: Turn, day: date | None = None) -> Entry:
    return turn.store.journal.add(Entry(turn.text, turn.clock.now, turn.clock.zone, turn.clock.date_order, day))


def keep(
    turn: Turn, clauses: Sequence[Clause], targets: Targets | None, day: date | None = None
) -> tuple[list[Memory], list[Edit]]:
    """With no `targets` at all, nothing in the text is obeyed."""
    changes = (
        [(clause, _change(turn, clause, targets.get(clause))) for clause in clauses] if targets is not None else []
    )
    entry, edits = _new_entry(turn, day), []
    for clause, change in changes:
        if change is not None:
            target = targets[clause].passage if targets and clause in targets else None
            edits.append(Edit(clause.type, passage_of(entry, clause), target, change))
    return turn.recorder.keep(entry, clauses, edits), edits


def context_after(memories: Sequence[Memory]) -> Context:
    ids = [memory.repeat_of or memory.id for memory in memories if memory.status != "note"][-8:]
    return Context(
        [], None, ids, ids, [pair for memory in memories[-8:] for pair in mentions_in(memory.parts, memory.topic)]
    )


def edited_memories(turn: Turn, edits: Sequence[Edit]) -> list[Memory]:
    return [memory for edit in edits if edit.target and (memory := memory_at(turn.store, edit.target))]


def _described(turn: Turn, edit: Edit) -> str:
    if edit.kind == "split":
        name = edit.change["links"][0][0]
        return f"I'll keep them apart. Give each a fuller name, as in “the lunch was with {name} Lee, not {name}”."
    if edit.kind in LINK_KINDS:
        return f"Saved: {'; '.join(' '.join(link) for link in edit.change['links'])}."
    opening = {
        "happened": "Saved for",
        "more": "Corrected. Now" if edit.change.get("remove") else "Added. Now",
        "drop": "I'll leave out",
        "wrong": "I'll leave out",
        "add": "I'll include",
    }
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
                doubts.append(
                    "I changed nothing: name the event, what is right and what was wrong: “the run was 5 km, not 4”."
                )
    return list(dict.fromkeys(doubts))


def _saved(turn: Turn, text: str, act: Act, memories: Sequence[Memory]) -> Reply:
    entry, shown = turn.store.journal.latest(), [one for one in memories if one.status != "note" and not one.repeat_of]
    cards = cards_for(turn.store, shown[:MOST_CARDS], turn.today)
    return Reply(text, act, saved=True, entry=entry.id if entry else None, memories=cards)


def amend(turn: Turn, kind: str, target: Passage | None, change: Change) -> Outcome:
    """Keep an edit that is already settled, with the turn's text as its words."""
    if target and not turn.store.journal.entries([target.entry_id]):
        return turn.only(Reply("That memory is gone, so I changed nothing.", "chat"))
    entry = _new_entry(turn)
    edit = Edit(kind, Passage(entry.id, 0, len(turn.text)), target, change)
    turn.recorder.keep(entry, turn.models.reader.read(turn.text), [edit])
    changed = edited_memories(turn, [edit])
    return _saved(turn, _described(turn, edit), "corrected", changed), State(context_after(changed))


def tell(turn: Turn, clauses: Sequence[Clause], targets: Targets | None, day: date | None = None) -> Outcome:
    memories, edits = keep(turn, clauses, targets, day)
    sentences = [_described(turn, edit) for edit in edits]
    own = [memory for memory in memories if not any(memory.passage == edit.source for edit in edits)]
    if not edits or any(memory.status != "note" for memory in own):
        sentences.insert(0, wording.saved(own, day or turn.clock.waking_day, turn.today))
    doubts = _doubts(turn, clauses, edits) if targets is not None else []
    corrected = any(edit.target for edit in edits)
    act: Act = "clarify" if doubts else "corrected" if corrected else "saved"
    reply = _saved(turn, " ".join(sentences + doubts), act, [*own, *edited_memories(turn, edits)])
    if turn.state.last and any(edit.kind in REPAIR_KINDS for edit in edits):
        again, state = answering.ask_again(turn, turn.state.last)
        return replace(again, text=f"{reply.text}\n{again.text}", act=act, saved=True, entry=reply.entry), state
    # A remark does not end the matter in hand.
    is_remark = not edits and all(memory.status == "note" for memory in memories) and turn.state.context.questions
    context = turn.state.context if is_remark else context_after([*memories, *edited_memories(turn, edits)])
    return reply, State(context, turn.state.last)


def wrong(turn: Turn, clauses: Sequence[Clause]) -> Outcome:
    """A bare "that's wrong" rules out the one memory behind an answer. With several, only the user can say which."""
    chosen = turn.store.memories.get(turn.state.context.chosen)
    if turn.state.context.operation in ("pick", "first", "last") and len(chosen) == 1 and clauses:
        complaint = replace(clauses[0], type="wrong", start=0, end=len(turn.text))
        return tell(turn, [complaint], {complaint: chosen[0]})
    advice = "“don't count the one on Monday”, “you missed Tuesday's” or “it was Ana, not Jon”"
    return turn.only(Reply(f"Sorry. What is off? You can say {advice}, or “undo”.", "clarify"))
