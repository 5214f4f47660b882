"""Finds the memory that a correction means."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from assistant.dialogue.turn import Turn
from assistant.language.dates import ImpossibleDate, resolve
from assistant.language.pronouns import is_pronoun
from assistant.language.reading import Clause
from assistant.language.time_words import WEEKDAYS, normal_form
from assistant.recording.recorder import STATEMENTS
from memory_store.graph import Memory
from memory_store.words import stems_of, words_of
from qa_engine.attention import Reached
from qa_engine.exclusions import MEANT_ALIKE

EDITING = ("fix", "more", "retract", "drop", "add")
# A fix must also find something to change, so it may be less sure of its memory than other edits.
LEAST_FIT, LEAST_FIT_UNCHECKED = 0.2, 0.5
LONGEST_BARE = 50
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


def _is_another(turn: Turn, clause: Clause, found: Reached) -> bool:
    """A fix must not fall on the nearest memory when it plainly speaks of something else."""
    memory, old = found.memory, clause.named("old")
    weekdays = [WEEKDAYS.index(word) for word in map(normal_form, old) if word in WEEKDAYS]
    if weekdays and memory.days.first == memory.days.last and memory.days.first.weekday() not in weekdays:
        return True
    # "The Taj was 42,500" is about the Taj, unless what it calls wrong shows which memory is meant.
    subject = next((part.text for part in clause.parts[:-1] if part.role in ("place", "thing")), None)
    if old or not subject or not re.search(rf"{re.escape(subject)} (?:was|is|were|cost)\b", clause.text):
        return False
    return bool(turn.models.lexicon.compare(words_of(subject), found.slot.words).max(initial=0) < MEANT_ALIKE)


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
        reached = [found for found in reached if clause.type != "fix" or not _is_another(turn, clause, found)]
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
