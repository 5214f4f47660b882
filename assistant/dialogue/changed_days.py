"""Finds the plan or event that a statement moves or calls off. The tagger, with one message, cannot know of it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date

from assistant.dialogue.turn import Turn
from assistant.language.dates import ImpossibleDate
from assistant.language.pronouns import is_pronoun
from assistant.language.reading import Clause
from assistant.recording.timing import stated_days
from memory_store.graph import Days, Memory
from memory_store.words import DETERMINERS, stems_of

CALLED_OFF = re.compile(
    r"\b(?:cancel+(?:ed|ing)|called (?:\w+ ){0,3}off|(?:is|are|['’]s) off\W*$|f[ae]l+(?:en)? through|not happening"
    r"|(?:not|no longer|n['’]t) (?:be )?(?:going|coming|flying)|won['’]?t be)(?!\w)",
    re.I,
)
MOVED = re.compile(
    r"\b(?:moved|rescheduled|postponed|rebooked|shifted|changed|pushed|put back|brought forward)\b"
    r"(?=.* (?:to|until|till) )",
    re.I,
)


def _names(clause: Clause) -> set[str]:
    said = (part.text for part in clause.parts if part.role in ("do", "with", "who", "place", "thing", "attr"))
    words = " ".join(text for text in said if not is_pronoun(text))
    return set(stems_of(MOVED.sub("", CALLED_OFF.sub("", f"{words} to ")))) - DETERMINERS - {"to"}


def _plans_named(turn: Turn, clause: Clause) -> list[Memory]:
    """Those still to come that hold every name. The activity may be in other words: "flight" for "flying"."""
    names, deeds = _names(clause), set(stems_of(" ".join(clause.named("do"))))
    coming = turn.store.history.beginning_in(Days(turn.today, date.max), "plan") if names else []
    return [
        plan for plan in coming if names - (deeds if plan.topic == clause.topic else set()) <= set(stems_of(plan.text))
    ]


def _redated(turn: Turn, clause: Clause) -> tuple[Clause, Memory] | None:
    """Said of what was just told, "the run was on 26 May" is its day, and no second run."""
    if clause.type not in ("did", "more") or not any(
        re.fullmatch(rf"the [\w' ]+ was (?:on )?{re.escape(when)}\W*", turn.text, re.I) for when in clause.time_phrases
    ):
        return None
    in_play, names = turn.store.memories.get(turn.state.context.chosen), _names(clause)
    meant = [one for one in in_play if one.status == "did" and names and names <= set(stems_of(one.text))]
    times = tuple(part for part in clause.parts if part.role == "when")
    return (replace(clause, type="fix", parts=times), meant[0]) if len(meant) == 1 else None


def _change(turn: Turn, clause: Clause) -> tuple[Clause, Memory] | None:
    calls_off, moves = CALLED_OFF.search(clause.text), MOVED.search(clause.text)
    if clause.type not in ("not", "plan", "did", "other", "fix", "retract") or not (calls_off or moves):
        return None
    plans, days = _plans_named(turn, clause), stated_days(clause, replace(turn.clock, future=True))
    if moves and days:
        # Only the last day named is the new one: "moved from Monday to Friday".
        times = (part for part in clause.parts if part.role == "when" and (part.lead != "from" or " to " in part.text))
        new = [replace(part, text=part.text.split(" to ")[-1]) for part in times]
        changed = replace(clause, type="fix", parts=tuple(new))
    elif calls_off and clause.type != "fix":
        changed, plans = replace(clause, type="retract"), [one for one in plans if not days or one.days.overlaps(days)]
    else:
        return None
    # With a choice of plans, the words are kept as they are.
    return (changed, plans[0]) if len(plans) == 1 else None


def with_changed_days(turn: Turn, clauses: Sequence[Clause]) -> tuple[list[Clause], dict[Clause, Memory]]:
    """The clauses, with each such change as an edit, and the memory that each changes."""
    edited, targets = list(clauses), {}
    for number, clause in enumerate(clauses):
        with suppress(ImpossibleDate):
            if found := _change(turn, clause) or _redated(turn, clause):
                edited[number], targets[found[0]] = found
    return edited, targets
