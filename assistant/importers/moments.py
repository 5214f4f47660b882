"""Reads the dates of one file. Those that could be read both ways follow the file's other rows."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta

from dateutil import parser

from assistant.importers.records import Setting, Skip, day_of
from memory_store.errors import MemwalkError

NUMERIC = re.compile(r"(?<![\d:./-])(\d\d?) ?([./-]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?![\d:])")
CLOCK = re.compile(r"\d:\d\d|\d ?[ap]\.?m\b|\dT\d", re.I)
SERIAL, SERIAL_ZERO = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?"), datetime(1899, 12, 30)
# A date that reads the same over both of these defaults names its own day, month and year.
DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 2)


def _is_day_first(cells: Iterable[str], stated: str | None) -> bool:
    found = [match for cell in cells if (match := NUMERIC.search(cell))]
    shown = {int(match[1]) > 12 for match in found if (int(match[1]) > 12) != (int(match[3]) > 12)}
    doubtful = [match for match in found if int(match[1]) != int(match[3]) and max(int(match[1]), int(match[3])) <= 12]
    if len(shown) == 1:
        return shown.pop()
    # Where dates are written with dots, the day comes first.
    if stated or all(match[2] == "." for match in doubtful):
        return stated != "MDY"
    raise MemwalkError(
        f"The date “{doubtful[0][0]}” could have its day or its month first, and the other rows do not settle it. "
        "Give the date order, DMY or MDY."
    )


def at_time(when: datetime | date, cell: str) -> datetime:
    """Where the time of day has a column of its own."""
    return datetime.combine(day_of(when), parser.parse(cell).time())


class Moments:
    def __init__(self, cells: Iterable[str], setting: Setting) -> None:
        self._day_first, self._zone = _is_day_first(cells, setting.date_order), setting.now.tzinfo

    def __call__(self, cell: str) -> datetime | date:
        if not (cell := " ".join(cell.split())):
            raise Skip("it has no date")
        if SERIAL.fullmatch(cell):
            moment = SERIAL_ZERO + timedelta(seconds=round(86400 * float(cell.replace(",", "."))))
            return moment.date() if cell.isdigit() else moment
        if not (found := self._parsed(cell)):
            raise Skip(f"“{cell[:40]}” is not a whole date")
        return found if CLOCK.search(cell) else found.date()

    def _parsed(self, cell: str) -> datetime | None:
        with suppress(ValueError):
            return datetime.fromisoformat(cell)
        day_first = self._day_first and bool(NUMERIC.search(cell))
        with suppress(ValueError, OverflowError):
            found = parser.parse(cell, default=DEFAULTS[0], dayfirst=day_first)
            is_whole = all(getattr(found, unit) != getattr(DEFAULTS[0], unit) for unit in ("year", "month", "day"))
            return found if is_whole or found == parser.parse(cell, default=DEFAULTS[1], dayfirst=day_first) else None
        if not re.search(r"\d{4}", cell) or not re.search(r"[^\W\d]", cell) or len(cell) > 60:
            return None
        import dateparser  # for other languages; it is slow to load

        strictly = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
        translated: datetime | None = dateparser.parse(cell, settings=strictly)
        return translated
