"""Counts and sums over time, as bars."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from dateutil.rrule import DAILY, MONTHLY, YEARLY, rrule

from assistant.dialogue.reply import Chart
from memory_store.graph import Days
from qa_engine.engine import Answer

MOST_DAYS, MOST_MONTHS = 31, 24


def chart_of(title: str, points: Sequence[tuple[date, float]], over: Days | None = None) -> Chart | None:
    """A bar for each day, month or year, the empty ones too."""
    if not points:
        return None
    first, last = (over.first, over.last) if over else (min(points)[0], max(points)[0])
    if (last - first).days < MOST_DAYS:
        steps, label = rrule(DAILY, first, until=last), "%d %b"
    elif (last - first).days < 30 * MOST_MONTHS:
        steps, label = rrule(MONTHLY, first.replace(day=1), until=last), "%b %Y"
    else:
        steps, label = rrule(YEARLY, date(first.year, 1, 1), until=last), "%Y"
    totals: dict[str, float] = defaultdict(float)
    for day, value in points:
        totals[f"{day:{label}}"] += value
    bars = [(f"{step:{label}}".lstrip("0"), round(totals[f"{step:{label}}"], 2)) for step in steps]
    return Chart(title, bars) if len(bars) > 1 else None


def chart_for(answer: Answer) -> Chart | None:
    used, unit = [match for match in answer.result.used if match.memory.days.known], answer.result.unit
    if answer.operation == "count":
        return chart_of("times", [(match.memory.days.first, 1) for match in used])
    if answer.operation == "sum" and unit:
        amounts = ((match.memory.days.first, amount) for match in used for amount in match.measures)
        return chart_of(unit.name, [(day, amount.to(unit)) for day, amount in amounts if amount.unit.converts_to(unit)])
    return None
