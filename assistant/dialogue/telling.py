"""Keeps a statement: its words as an entry, its corrections and teachings as edits."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date

from assistant.dialogue import answering, wording
from assistant.dialogue.cards import cards_for
from assistant.dialogue.repairs import REPAIR_KINDS, signature
from assistant.dialogue.reply import Act, Reply
from assistant.dialogue.state import Context, State
from assistant.dialogue.turn import Outcome, Turn
from assistant.language.dates import ImpossibleDate, resolve
from assistant.language.pronouns import is_pronoun, mentions_in, resolve_pronouns
from assistant.language.reading import Clause
from assistant.recording.edits import LINK_KINDS, Change, change_for, links_for
from assistant.recording.recorder import STATEMENTS, memory_at, passage_of
from assistant.recording.timing import clock_of, stated_days
from memory_store.graph import Edit, Entry, Memory, Passage
from memory_store.words import stems_of, words_of
from qa_engine.attention import Reached

EDITING = ("fix", "more", "retract", "drop", "add")
# A fix must also find something to change, so it may be less sure of its memory than other edits.
LEAST_FIT, LEAST_FIT_UNCHECKED = 0.2, 0.5
TELLS_APART = re.compile(r"\b(?:diff\w*|two|2|separate|not|isn\W?t|aren\W?t|another|other|mix\w*)\b", re.I)
MOST_CARDS, LONGEST_BARE = 12, 50
Targets = dict[Clause, Memory]


def _is_bare(clause: Clause) -> bool:
    """ "No, it was at Zuni" names only what is new, so it can only mean what was just spoken of."""
    is_sure = clause.type == "fix" or clause.chance_of("more") > 0.9
    return is_sure and len({part.role for part in clause.parts} - {"old"}) == 1 and len(clause.text) <= LONGEST_BARE


def _points_back(clause: Clause) -> bool:
    """ "He moved it to Sunday" names no event, so "it" is what was just spoken of."""
    return "it" in words_of(clause.text) and all(part.role == "when" or is_pronoun(part.text) for part in clause.parts)


def _on_the_old_day(turn: Turn, clause: Clause, reached: Sequence[Reached]) -> Memory | None:
    """ "The date is Sunday, not Friday" means the plan that is on a Friday, however well another date fits."""
    with suppress(ImpossibleDate):
        wrong = [resolve(text, replace(turn.clock, future=True)) for text in clause.named("old")]
        named = set(stems_of(" ".join(clause.named("with", "who", "place", "thing"))))
        plans = (one.memory for one in reached if one.memory.status == "plan" and one.memory.days in wrong)
        return next((plan for plan in plans if named <= set(stems_of(plan.text))), None)
    return None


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
        if clause.type in ("drop", "add") and probe.days:
            reached = [found for found in reached if found.memory.days.overlaps(probe.days)]
        in_play = [one for one in reached if one.memory.id in turn.state.context.chosen]
        if on_old_day := _on_the_old_day(turn, clause, reached):
            targets[clause] = on_old_day
        elif in_play and clause.type == "fix" and _points_back(clause):
            targets[clause] = in_play[0].memory
        elif reached and reached[0].fit > (LEAST_FIT if clause.type == "fix" or probe.days else LEAST_FIT_UNCHECKED):
            targets[clause] = reached[0].memory
        elif _is_bare(clause) and in_play:
            targets[clause] = in_play[0].memory
    return targets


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
