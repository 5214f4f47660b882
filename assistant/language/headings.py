"""Days that stand by themselves: before a note's words, or as a line of a pasted journal."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from assistant.language.dates import Clock, ImpossibleDate, resolve
from assistant.language.time_words import MONTHS, WEEKDAYS, normal_form

DAY_PREFIX = re.compile(r"(\d{4}-\d\d-\d\d)(?::?\s+)(?=\S)|([^:\n]{3,40})(?::\s+|\r?\n\s*)(?=\S)")
DAY_WORDS = re.compile(
    rf"(?:(?:{'|'.join((*MONTHS, *WEEKDAYS))}|yesterday|today|last|night|day|ago|[\d/.-]+(?:th)?)(?: |$))+"
)
HEADING = re.compile(r"^[ \t#*_-]{0,12}(\w[^\n:*]{2,39}?)[ \t\r:*_.-]{0,12}\n(?=\s{0,20}\S)", re.M)
# "3.5" or "7-3" on a line of its own is more often a figure than a day.
FIGURE = re.compile(r"\d+(?:[.-]\d+)?")


def _day_in(phrase: str, clock: Clock) -> date | None:
    days = resolve(phrase, clock) if DAY_WORDS.fullmatch(normal_form(phrase)) and not phrase.isdigit() else None
    return days.first if days and days.first == days.last else None


def filed_day(text: str, clock: Clock) -> tuple[date | None, str]:
    """Split "3 May: words" into the day and the words."""
    found = DAY_PREFIX.match(text)
    day = found and _day_in(found[1] or found[2], clock)
    return (day, text[found.end() :]) if found and day else (None, text)


def headings(text: str, clock: Clock) -> Iterator[tuple[int, int, date]]:
    """Where each line that is only a day starts and ends, and that day."""
    for line in HEADING.finditer(text):
        with suppress(ImpossibleDate):
            if not FIGURE.fullmatch(line[1]) and (day := _day_in(line[1], clock)):
                yield *line.span(), day
