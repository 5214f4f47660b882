"""Recognises a request to look back or ahead, and words the reply.

The tagger gives such a request the operation `recap`, and its target says which kind it is.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import timedelta

from assistant.dialogue import wording
from assistant.dialogue.queries import main_clause
from assistant.dialogue.quoting import evidence_for
from assistant.dialogue.reply import Reply, Section
from assistant.dialogue.state import State
from assistant.dialogue.turn import Outcome, Turn
from assistant.language.dates import period, resolve
from assistant.language.reading import Clause
from assistant.looking_back import reminders
from assistant.looking_back.recap import recap
from assistant.recording.timing import stated_days
from memory_store.graph import Days
from memory_store.words import words_of
from qa_engine.programs import OPERATIONS, TARGETS

AHEAD = timedelta(30)
LEAST_TRIP_FIT, MOST_BEHIND_A_LINE = 0.2, 200
BARE_RECAP = re.compile(r"recap (?:of |for )?((?:this |last )?\w+(?: \d{4})?)", re.I)
OWN_PERIOD = re.compile(r"\b(week|month|year)(?:ly)?\b", re.I)


def _outcome(turn: Turn, title: str, sections: Sequence[Section], nothing: str) -> Outcome:
    sections = [section for section in sections if section.lines]
    text, behind = [title if sections else nothing], list[list[int]]()
    for section in sections:
        text.append(section.title)
        for line in section.lines:
            behind.append(list(line.memories[-MOST_BEHIND_A_LINE:]))
            text.append(f"{len(behind):3}  {line.text}")
    text += ["“/show 1” quotes the entries behind a line."] * bool(sections)
    names = list(dict.fromkeys(line.name for section in sections for line in section.lines if line.name))
    evidence = evidence_for(turn.store, turn.store.memories.get(ids[-1] for ids in behind if ids))
    reply = Reply("\n".join(text), "answered", {"values": names} if names else None, evidence, sections=sections)
    return reply, State(forgot=turn.state.forgot, shown=behind)


def recap_of(turn: Turn, days: Days) -> Outcome:
    name = wording.days_name(days, turn.today)
    return _outcome(
        turn, f"Looking back on {name}", recap(turn.store, days, turn.today), f"I have no events for {name}."
    )


def on_this_day(turn: Turn) -> Outcome:
    nothing = f"I have nothing for {turn.today.day} {turn.today:%B} in earlier years."
    return _outcome(turn, "On this day", reminders.on_this_day(turn.store, turn.today), nothing)


def coming_up(turn: Turn, days: Days | None = None) -> Outcome:
    days = days if days and days.last.year < 2200 else Days(turn.today, turn.today + AHEAD)
    name = wording.days_name(days, turn.today)
    sections = reminders.coming_up(turn.store, turn.clock, days)
    return _outcome(turn, f"Coming up, {name}", sections, f"You have told me of no plans or birthdays for {name}.")


def not_seen(turn: Turn) -> Outcome:
    nothing = "In what you told me, nobody whom you used to meet has been missing for long."
    return _outcome(turn, "Not seen for a while", reminders.not_seen(turn.store, turn.today), nothing)


def _period_meant(turn: Turn, clauses: Sequence[Clause]) -> Days | None:
    """A trip that the words name, else their days, else the week, month or year that is running."""
    clause = main_clause(clauses)
    if clause.named("place", "thing") or clause.topic == "trip":
        reached = turn.models.engine.attender.attend(
            turn.store, turn.builder(turn.state.context).probe(clause, clauses)
        )
        fitting = (found.memory.days for found in reached.reached if found.fit > LEAST_TRIP_FIT)
        return next((days for days in fitting if days.known and days.first < days.last and not days.vague), None)
    unit = OWN_PERIOD.search(clause.text)
    days = stated_days(clause, turn.clock) or (period(unit[1].lower(), turn.today) if unit else None)
    return days if days and days.known and days.first < days.last and not clause.named("with", "who") else None


def recap_named(turn: Turn, words: str) -> Outcome:
    days = resolve(words or "this month", turn.clock) or _period_meant(turn, turn.models.reader.read(words))
    if not days or not days.known:
        return turn.only(Reply("Name a week, month, year or trip, as in “/recap March”.", "clarify"))
    return recap_of(turn, days)


def show(turn: Turn, number: str) -> Outcome:
    if not number.strip().isdecimal() or not 0 < int(number[:9]) <= len(turn.state.shown):
        return turn.only(Reply("Give the number of a line in the last recap or list, as in “/show 1”.", "clarify"))
    found = evidence_for(turn.store, turn.store.memories.get(turn.state.shown[int(number[:9]) - 1]))
    return turn.only(Reply("Behind that line:", "answered", evidence=found))


def requested(turn: Turn, clauses: Sequence[Clause]) -> Outcome | None:
    clause = main_clause(clauses)
    if (bare := BARE_RECAP.fullmatch(turn.text.strip(" .?"))) and (named := resolve(bare[1], turn.clock)):
        return recap_of(turn, named)
    if OPERATIONS[int(clause.operations.argmax())] != "recap" or words_of(clause.text)[:2] == ["how", "much"]:
        return None
    replies: dict[str, Callable[[], Outcome | None]] = {
        "amount": lambda: recap_of(turn, days) if (days := _period_meant(turn, clauses)) else None,
        "day": lambda: on_this_day(turn),
        "activity": lambda: coming_up(turn, stated_days(clause, replace(turn.clock, future=True))),
        "person": lambda: not_seen(turn),
    }
    target = TARGETS[int(clause.targets.argmax())]
    is_general = target == "amount" or not clause.named("with", "who", "place", "thing")
    if (
        target == "none"
        and (asked := turn.builder(turn.state.context).probe(clause, clauses).days)
        and asked.first > turn.today
    ):
        target = "activity"
    return replies[target]() if target in replies and is_general else None
