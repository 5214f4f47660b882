"""Places the clauses of an entry in time: on which days, and in what order within a day."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time

from assistant.language.dates import Clock, ImpossibleDate, is_loose, one_day, resolve
from assistant.language.reading import Clause
from memory_store.graph import Days, Entry, Memory
from memory_store.words import words_of

HOURS = {
    "dawn": 6, "sunrise": 6, "breakfast": 8, "morning": 9, "brunch": 11, "noon": 12, "lunch": 13, "lunchtime": 13,
    "afternoon": 15, "evening": 19, "dinner": 19, "supper": 20, "tonight": 20, "night": 20,
}  # fmt: skip
MIDDAY, STEP = 14, 0.01
CLOCK = re.compile(r"\b(1[0-2]|0?[1-9])(?:[:.]([0-5]\d))? ?([ap])\.?m\b", re.I)
LONG_AGO = re.compile(
    r"\bago\b|\bwhen (?:i|we) w|\bas a (?:kid|child|teen)|\bback (?:in|then|when)\b|\bother day\b", re.I
)
FIRST_IN_A_WHILE = re.compile(r"\b(?:first|1st|second|third|best|longest|last)\b.* (?:of|since|in|this) ", re.I)
# These are days even where the tagger missed them, unlike "May" or "Sunday".
SURELY_A_DAY = re.compile(r"(?<=\b[Oo]n )\d\d?/\d\d?(?:/\d{2,4})?\b|\b\d{4}-\d\d-\d\d\b|\byesterday\b|\blast night\b")
CAME_FIRST = re.compile(
    r"\b(?:beforehand|b(?:efore|4) (?:that|this|which|it|then)|earlier|on the way (?:there|over|up|down|out|in)"
    r"|prior to that|preceded|having)\b|\b(?:before|b4|first)\W*$"
    r"|^\W*(?:after|following) (?!that|this|which|it\b|wards|work|we\b|i\b|,)",
    re.I,
)
CAME_NEXT = re.compile(r"\b(?:then|afterwards?|after (?:that|which)|later|followed|on the way (?:home|back))\b", re.I)


def clock_of(entry: Entry) -> Clock:
    """A note filed under a day counts from the end of that day."""
    now = datetime.combine(entry.day, time(23)) if entry.day else entry.at
    return Clock(now, entry.zone, entry.date_order)


def unknown_days(clock: Clock) -> Days:
    return Days(date.min, date.max if clock.future else clock.today, "year", vague=True)


def stated_days(clause: Clause, clock: Clock) -> Days | None:
    """Two phrases are the ends of a range, or one narrows the other ("Monday", "last week"), or the more exact wins."""
    phrases = clause.time_phrases
    alone = [days for phrase in sorted(phrases, key=is_loose) if (days := resolve(phrase, clock))]
    if len(phrases) > 1:
        lead = [part.lead for part in clause.parts if part.role == "when"][-1]
        if lead in ("to", "until", "till", "through", "and"):
            return resolve(" to ".join(phrases), clock)
        if len(alone) < 2 or any(days.vague for days in alone):
            return resolve(" ".join(phrases), clock)
    return alone[0] if alone else None


def days_of(clause: Clause, status: str, clock: Clock, previous: Memory | None, following: Sequence[Clause]) -> Days:
    """A clause with no time of its own shares that of the one before it, or of one later in its sentence."""
    shares = previous is not None and previous.status != "fact" and (previous.status == "plan") == (status == "plan")
    clock = replace(clock, future=status == "plan", context=previous.days if previous else None)
    try:
        unmarked = None if clause.time_phrases else SURELY_A_DAY.search(clause.text)
        stated = resolve(unmarked[0], clock) if unmarked else stated_days(clause, clock)
        if stated and status in ("not", "wish") and (clock.today - stated.last).days > 180:
            # A trip "in June" that is called off in May lay ahead.
            stated = stated_days(clause, replace(clock, future=True))
        if stated and not (
            FIRST_IN_A_WHILE.search(clause.text) and stated.vague and stated.holds(one_day(clock.today))
        ):
            return stated
        if status in ("fact", "note"):
            return one_day(clock.waking_day)
        if LONG_AGO.search(" ".join(clause.time_phrases)):
            return unknown_days(clock)
        if previous and shares:
            return previous.days
        later = (stated_days(other, clock) for other in following if other.type == clause.type)
        return next(filter(None, later), None) or (unknown_days(clock) if clock.future else one_day(clock.waking_day))
    except ImpossibleDate:
        return unknown_days(clock)


def hour_named(texts: Sequence[str]) -> float | None:
    if clock := next(filter(None, map(CLOCK.search, texts)), None):
        return int(clock[1]) % 12 + 12 * (clock[3].lower() == "p") + int(clock[2] or 0) / 60
    return next((HOURS[word] for text in texts for word in words_of(text) if word in HOURS), None)


def order_of(clause: Clause, days: Days, clock: Clock, told: Sequence[Memory]) -> float:
    """An hour, as near as the words allow. Events of one day follow the order told, unless the words turn it round."""
    hour = hour_named(clause.named("when", "do"))
    same_day = [memory for memory in told if memory.days.first == days.first and memory.status != "note"]
    if not same_day:
        as_told = clock.now.hour + clock.now.minute / 60 if days.first == clock.today else None
        return hour or as_told or MIDDAY
    previous = same_day[-1]
    if CAME_FIRST.search(clause.text) and not CAME_NEXT.search(clause.text):
        return previous.order - STEP / len(same_day)
    if hour and hour_named(previous.named("when", "do")) not in (None, hour) and not CAME_NEXT.search(clause.text):
        return hour
    return max(memory.order for memory in same_day) + STEP
