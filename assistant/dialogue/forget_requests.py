"""Handles "forget ...": quotes what would go, and on a yes erases it. The request itself is never stored."""

import re
from collections.abc import Iterator, Sequence

from assistant.dialogue import wording
from assistant.dialogue.quoting import evidence_for
from assistant.dialogue.reply import Reply
from assistant.dialogue.state import State
from assistant.dialogue.turn import Outcome, Turn
from assistant.language.reading import Clause
from assistant.recording.forgetting import forget, passages_behind, without
from assistant.recording.pages import LONGEST_CHAT
from memory_store.graph import Memory, Passage
from memory_store.words import stems_of, words_of

EVERYTHING = re.compile(r"\b(?:everything|anything|all|every)\b(?! about (?:it|that))", re.I)
WHOLE_DIARY = re.compile(r"\b(?:everything|all my (?:data|memories|entries))\W*$", re.I)
LEAST_FIT, RARE, MOST_STAYING = 0.05, 0.6, 5


def _meant(turn: Turn, clause: Clause, clauses: Sequence[Clause]) -> list[Memory]:
    store = turn.store
    named = " ".join(clause.named("with", "who", "place", "thing", "do", "attr"))
    probe = turn.builder(turn.state.context).probe(clause, clauses)
    if EVERYTHING.search(clause.text) and (every := store.containing(named, probe.days)):
        return store.memories.get(every)
    # The network knows little of notes, which have no parts, so they are found by their words.
    words = words_of(clause.text)[1:]
    rare = [word for word, rarity in zip(words, turn.models.lexicon.rarity(words), strict=True) if rarity > RARE]
    worded = store.memories.get(store.containing(named or " ".join(rare), limit=1))
    reached = turn.models.engine.attender.attend(store, probe).reached
    sure = [found.memory for found in reached if found.fit > 0.5]
    # Losing a neighbour would be for good, so those that hold every name outrank those that only resemble them.
    holding = set(store.containing(" ".join(clause.named("with", "who", "place", "thing"))))
    sure = [memory for memory in sure if memory.id in holding] or sure
    if worded and (not sure or not set(stems_of(named)) & {word for one in sure for word in stems_of(one.text)}):
        return worded
    is_a_stranger = any(not store.containing(name, limit=1) for name in clause.named("with", "who", "place"))
    return sure or [found.memory for found in reached[:1] if found.fit > LEAST_FIT and not is_a_stranger]


def request(turn: Turn, clauses: Sequence[Clause]) -> Outcome:
    if WHOLE_DIARY.search(turn.text):
        text = "I changed nothing. To erase the whole diary, run “memwalk user remove me” in a terminal."
        return turn.only(Reply(text, "chat"))
    memories = [memory for clause in clauses if clause.type == "forget" for memory in _meant(turn, clause, clauses)]
    if not memories:
        text = "I found nothing like that to forget, and saved nothing. To keep these words, put /note before them."
        return turn.only(Reply(text, "clarify"))
    return ask_about(turn, memories)


def _asides(turn: Turn, memories: Sequence[Memory]) -> Iterator[Memory]:
    """Where a short message told of nothing else, its remarks were about what goes: "…but don't tell Karen"."""
    going = {memory.id for memory in memories}
    for entry in turn.store.journal.entries({one.passage.entry_id for one in memories if one.status != "note"}):
        rest = [one for one in turn.store.memories.of_entries([entry.id]) if one.id not in going]
        is_one_sentence = len(entry.text) <= LONGEST_CHAT and not re.search(r"[.!?]\s+\w|\n", entry.text)
        yield from rest if is_one_sentence and all(one.status == "note" for one in rest) else ()


def ask_about(turn: Turn, memories: Sequence[Memory]) -> Outcome:
    passages = passages_behind(turn.store, [*memories, *_asides(turn, memories)])
    entries = {entry.id: entry.text for entry in turn.store.journal.entries({one.entry_id for one in passages})}
    quotes = [
        f"  “{wording.shortened(entries[one.entry_id][one.start : one.end].strip(' ,;'), 400)}”" for one in passages
    ]
    rests = (without(text, [one for one in passages if one.entry_id == key]) for key, text in entries.items())
    staying = [f"  “{wording.shortened(rest, 400)}”" for rest in rests if len(words_of(rest)) > 1][:MOST_STAYING]
    lines = ["This would go for good:", *quotes, *["The rest would stay:"] * bool(staying), *staying]
    text = "\n".join([*lines, "Forget it? (yes or no)"])
    pending = [[one.entry_id, one.start, one.end] for one in passages]
    reply = Reply(text, "confirm", evidence=evidence_for(turn.store, memories), choices=("Yes", "No"))
    return reply, State(turn.state.context, turn.state.last, to_forget=pending)


def go_ahead(turn: Turn) -> Outcome:
    forget(turn.recorder, [Passage(*passage) for passage in turn.state.to_forget])
    return Reply("Forgotten.", "forgot"), State(forgot=True)
