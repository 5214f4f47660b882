"""What today calls to mind: this day in other years, what is coming up, and people not seen for a while."""

import calendar
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from assistant.dialogue import wording
from assistant.dialogue.reply import Line, Section
from assistant.language.dates import YEAR, Clock, ImpossibleDate, resolve
from assistant.language.pronouns import is_pronoun
from memory_store.graph import Days, Memory
from memory_store.history import Meetings
from memory_store.store import Store

MOST_LINES = 20
LEAST_ABSENCE, LEAST_MEETINGS = timedelta(30), 2
LONGEST_PLAN = timedelta(366)


def _line(memory: Memory, today: date) -> Line:
    return Line(
        f"{wording.days_name(memory.days, today)}: {wording.summary(memory)}", [memory.id], wording.short_name(memory)
    )


def on_this_day(store: Store, today: date) -> list[Section]:
    years = range((store.history.earliest_day() or today).year, today.year)
    days = [today.replace(year=year) for year in years if (today.month, today.day) != (2, 29) or calendar.isleap(year)]
    by_year = defaultdict(list)
    for memory in store.history.beginning_on(days):
        if memory.status in ("did", "other", "note") and not memory.days.vague:
            by_year[memory.days.first.year].append(memory)
    return [
        Section(
            str(year), [_line(one, today) for one in sorted(group, key=lambda one: one.status == "note")[:MOST_LINES]]
        )
        for year, group in sorted(by_year.items(), reverse=True)
    ]


def _yearly(store: Store, clock: Clock) -> Iterator[tuple[date, Line]]:
    """The next time that each birthday and anniversary comes round; the latest word on a person holds."""
    latest = {}
    for fact in store.history.facts_of_topic("birthday", "anniversary"):
        latest[fact.topic, *map(store.entities.identity, fact.named("who"))] = fact
    for fact in latest.values():
        with suppress(ImpossibleDate):
            # "Today" or "Friday" counts from when it was told, and is the fact's own day.
            phrase = re.sub(YEAR, "", " ".join(fact.named("value") or fact.named("when")))
            if not re.search(r"\d", phrase) and fact.days.known:
                told = resolve(phrase, clock.at(fact.days.first, future=bool(fact.named("value"))))
                phrase = f"{told.first.day} {told.first:%B}" if told and told.first == told.last else ""
            if (days := resolve(phrase, replace(clock, future=True))) and days.first == days.last:
                whose = f"{wording.listed(fact.named('who'))}'s" if fact.named("who") else "your"
                yield (
                    days.first,
                    Line(
                        f"{wording.day_name(days.first, clock.today)}: {whose} {fact.topic}",
                        [fact.id],
                        f"{whose} {fact.topic}",
                    ),
                )


def coming_up(store: Store, clock: Clock, days: Days) -> list[Section]:
    begun = store.history.beginning_in(Days(clock.today - LONGEST_PLAN, days.last), "plan")
    plans = [plan for plan in begun if plan.days.last >= max(days.first, clock.today)]
    more = [Line(f"and {len(plans) - MOST_LINES} more", [one.id for one in plans[MOST_LINES:]])] * (
        len(plans) > MOST_LINES
    )
    yearly = sorted(_yearly(store, clock), key=lambda pair: pair[0])
    return [
        Section("Plans", [*(_line(plan, clock.today) for plan in plans[:MOST_LINES]), *more]),
        Section("Birthdays and anniversaries", [line for day, line in yearly if days.first <= day <= days.last]),
    ]


def not_seen(store: Store, today: date) -> list[Section]:
    """Those met more than once, whose absence is longer than a month and than their usual gap; most often met first."""
    entities, names = store.entities, defaultdict[str, list[Meetings]](list)
    for met in store.history.meetings(["with"]).values():
        if not is_pronoun(met.name):
            names[entities.identity(met.name)].append(met)
    absent = []
    for group in names.values():
        days, first, last = sum(met.days for met in group), min(m.first for m in group), max(m.last for m in group)
        if days >= LEAST_MEETINGS and today - last > max(LEAST_ABSENCE, (last - first) / (days - 1)):
            absent.append((days, last, max(group, key=lambda met: met.days).name))
    lines = []
    for days, last, name in sorted(absent, reverse=True)[: MOST_LINES // 2]:
        latest = store.history.page(MOST_LINES, None, entities.keys_of(name))
        text = f"{name}: last on {wording.day_name(last, today)}, {(today - last).days} days ago; met on {days} days"
        lines.append(Line(text, [memory.id for memory in latest if memory.status == "did"], name))
    return [Section("People", lines)]
