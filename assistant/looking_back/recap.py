"""A recap of a period: people, places, firsts, and totals against the period before."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from dateutil.relativedelta import relativedelta

from assistant.dialogue import wording
from assistant.dialogue.charts import chart_of
from assistant.dialogue.reply import Line, Section
from memory_store.graph import Days, Memory
from memory_store.quantities import Quantity, Unit
from memory_store.store import Store

MOST_LINES = 8
TOTALLED = ("length", "money")


def period_before(days: Days, today: date) -> Days:
    """Of a period that is still running, only as much as has passed is compared."""
    end = days.last + relativedelta(days=1) if days.last < date.max else days.last
    length = relativedelta(days=(end - days.first).days) if days.precision == "day" else relativedelta(end, days.first)
    passed = min(end, today + relativedelta(days=1))
    return replace(days, first=days.first - length, last=passed - length - relativedelta(days=1))


def _episodes(store: Store, days: Days) -> list[Memory]:
    """Something done "in 2019" is not known to lie in its January."""
    return [one for one in store.history.beginning_in(days, "did") if not one.days.vague or days.holds(one.days)]


def _by_name(store: Store, episodes: Sequence[Memory], role: str) -> list[tuple[str, list[Memory]]]:
    entities, shown, groups = store.entities, dict[str, str](), defaultdict(list)
    for memory in episodes:
        for name in {shown.setdefault(entities.identity(name), name) for name in memory.named(role)}:
            groups[name].append(memory)
    return sorted(groups.items(), key=lambda pair: (-len(pair[1]), pair[0]))


def _firsts(store: Store, days: Days, episodes: Sequence[Memory], today: date) -> Iterator[Line]:
    """In the first period of a diary everything is new, so nothing is."""
    if (store.history.earliest_day() or days.first) >= days.first:
        return
    for role, opening in ("with", "First time with"), ("place", "First time at"):
        named = [(name, group, store.entities.keys_of(name)) for name, group in _by_name(store, episodes, role)]
        met = store.history.meetings([role], {key for *_, keys in named for key in keys})
        new = [
            (name, group) for name, group, keys in named if all(met[k].first >= days.first for k in keys & met.keys())
        ]
        for name, (first, *_) in new[: MOST_LINES // 2]:
            yield Line(f"{opening} {name}, {wording.days_name(first.days, today)}", [first.id])


def _totals(episodes: Sequence[Memory]) -> str:
    """Units are converted, and currencies kept apart. An episode's second amount of a kind is not added."""
    sums: dict[Unit, float] = defaultdict(float)
    for memory in episodes:
        amounts = [part.quantity for part in reversed(memory.parts) if part.quantity and part.role == "amount"]
        for amount in {one.unit.dimension: one for one in amounts if one.unit.dimension in TOTALLED}.values():
            unit = next((unit for unit in sums if amount.unit.converts_to(unit)), amount.unit)
            sums[unit] += amount.to(unit)
    return ", ".join([wording.times(len(episodes)), *(str(Quantity(total, unit)) for unit, total in sums.items())])


def _activities(episodes: Sequence[Memory], earlier: Sequence[Memory]) -> Iterator[Line]:
    groups = defaultdict(list)
    for memory in episodes:
        groups[memory.topic].append(memory)
    for topic, group in sorted(groups.items(), key=lambda pair: (pair[0] == "misc", -len(pair[1])))[:MOST_LINES]:
        before = [memory for memory in earlier if memory.topic == topic]
        against = f" (before: {_totals(before) if before else 'none'})" if earlier else ""
        yield Line(f"{wording.activity_name(topic)}: {_totals(group)}{against}", [memory.id for memory in group])


def recap(store: Store, days: Days, today: date) -> list[Section]:
    if not (episodes := _episodes(store, days)):
        return []
    earlier = _episodes(store, period_before(days, today)) if days.first.year > 1800 else []
    points = [(memory.days.first, 1.0) for memory in episodes]
    chart = chart_of("episodes", points, Days(days.first, max(min(days.last, today), episodes[-1].days.first)))
    sections = [Section("What you did", list(_activities(episodes, earlier)), chart)]
    for role, title in ("with", "People"), ("place", "Places"):
        named = _by_name(store, episodes, role)[:MOST_LINES]
        lines = [Line(f"{name}: {wording.times(len(group))}", [one.id for one in group]) for name, group in named]
        sections.append(Section(title, lines))
    return [*sections, Section("Firsts", list(_firsts(store, days, episodes, today)))]
