"""A small grammar from time phrases to intervals of local days, counted from an explicit "now"."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from assistant.language.time_words import MONTHS, SEASONS, SOUTHERN_ZONES, WEEKDAYS, holidays_in, normal_form
from memory_store.graph import Days

DAY_STARTS_AT = 4
MONTH, WEEKDAY, SEASON = (f"({'|'.join(names)})" for names in (MONTHS, WEEKDAYS, SEASONS))
UNIT = r"(day|night|week|month|year)s?"
YEAR = r"\b((?:19|20)\d\d)\b"
STEPS = {"last": -1, "this": 0, "next": 1}


class ImpossibleDate(ValueError):
    """The phrase names a day that no calendar has."""


@dataclass(frozen=True)
class Clock:
    """Where a phrase is counted from. `context` is the day that the message has been speaking of."""

    now: datetime
    zone: str = "UTC"
    date_order: str = "DMY"
    future: bool = False
    context: Days | None = None

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def waking_day(self) -> date:
        """In the small hours, a past "today" is the day that has just ended."""
        return self.today - timedelta(self.now.hour < DAY_STARTS_AT and not self.future)

    def at(self, day: date, future: bool) -> "Clock":
        return replace(self, now=datetime(day.year, day.month, day.day, 12), future=future)


def one_day(day: date) -> Days:
    return Days(day, day)


def months_from(year: int, month: int, count: int = 1) -> Days:
    first = date(year, month, 1)
    return Days(first, first + relativedelta(months=count, days=-1), "month", vague=True)


def span_of(unit: str, count: float) -> relativedelta:
    if unit in ("month", "year"):
        return relativedelta(months=round(count * (12 if unit == "year" else 1)))
    return relativedelta(days=round(count * (7 if unit == "week" else 1)))


def period(unit: str, day: date) -> Days:
    """The week, month or year that holds the day."""
    if unit == "year":
        return Days(date(day.year, 1, 1), date(day.year, 12, 31), "year", vague=True)
    if unit == "month":
        return months_from(day.year, day.month)
    monday = day - timedelta(day.weekday())
    return Days(monday, monday + timedelta(6), vague=True)


def yearly(text: str, clock: Clock, in_year: Callable[[int], Days]) -> Days:
    """Something that comes round each year: in the year that the text names, else the nearest on the tense's side."""
    today = clock.today
    if stated := re.search(YEAR, text):
        years = [int(stated[1])]
    elif stated := re.search(r"(last|this|next) year", text):
        years = [today.year + STEPS[stated[1]]]
    else:
        # Eight years reach the nearest 29 February.
        years = [today.year + (n - 1 if clock.future or "next" in text else 1 - n) for n in range(10)]
    for year in years:
        try:
            days = in_year(year)
        except ValueError:
            continue
        if stated or _is_on_side(text, clock, days):
            return days
    raise ImpossibleDate(text)


def _is_on_side(text: str, clock: Clock, days: Days) -> bool:
    if "next" in text:
        return days.first > clock.today
    if clock.future:
        return days.last >= clock.today
    return days.last < clock.today if text.startswith("last") else days.first <= clock.today


def _iso(found: re.Match[str], clock: Clock) -> Days:
    return yearly(found[1], clock, lambda year: one_day(date(year, int(found[2]), int(found[3]))))


def _numeric(found: re.Match[str], clock: Clock) -> Days:
    day, month = (int(found[1]), int(found[2]))[:: 1 if clock.date_order == "DMY" else -1]
    if month > 12:
        day, month = month, day
    stated = found[3] or found.string
    if len(stated) == 2:
        stated = ("20" if int(stated) <= clock.today.year % 100 + 10 else "19") + stated
    return yearly(stated, clock, lambda year: one_day(date(year, month, day)))


def _day_and_month(found: re.Match[str], clock: Clock) -> Days:
    day, month = sorted(found.groups())
    return yearly(found.string, clock, lambda year: one_day(date(year, MONTHS.index(month) + 1, int(day))))


def _month(found: re.Match[str], clock: Clock) -> Days:
    return yearly(found.string, clock, lambda year: months_from(year, MONTHS.index(found[1]) + 1))


def _season(found: re.Match[str], clock: Clock) -> Days:
    month = (SEASONS[found[1]] + 6 * clock.zone.startswith(SOUTHERN_ZONES) - 1) % 12 + 1
    return yearly(found.string, clock, lambda year: months_from(year, month, 3))


def _year(found: re.Match[str], clock: Clock) -> Days:
    return period("year", date(int(found[1]), 1, 1))


def _day_of_month(found: re.Match[str], clock: Clock) -> Days:
    day, step = int(found[1]), 1 if clock.future else -1
    if day > 31 and "th" not in found.string:
        return period("year", date(1900 + day, 1, 1))
    stated = re.search(r"(last|this|next) month", found.string)
    for months in [STEPS[stated[1]]] if stated else range(0, 4 * step, step):
        candidate = clock.today + relativedelta(months=months, day=max(day, 1))
        if candidate.day == day and (stated or (candidate - clock.today).days * step >= 0):
            return one_day(candidate)
    raise ImpossibleDate(found.string)


def _weekday(found: re.Match[str], clock: Clock) -> Days:
    text, today, wanted = found.string, clock.today, WEEKDAYS.index(found[1])
    if stated := re.search(r"(last|this|next) week\b", text):
        return one_day(today + timedelta(7 * STEPS[stated[1]] + wanted - today.weekday()))
    further = 7 * bool(re.search(r"before last|after next|\bweek\b", text))
    if (clock.future and not text.startswith("last")) or re.search("next|coming", text):
        return one_day(today + timedelta(((wanted - today.weekday()) % 7 or 7) + further))
    back = (today.weekday() - wanted) % 7
    if not back and (re.search("last|past", text) or ("night" in text and clock.now.hour < 18)):
        back = 7
    return one_day(today - timedelta(back + further))


def _weekend(found: re.Match[str], clock: Clock) -> Days:
    text, today = found.string, clock.today
    saturday, begun = today + timedelta(5 - today.weekday()), today.weekday() >= 5
    if clock.future or "next" in text:
        saturday += timedelta(7 * ("next" in text and begun))
    elif "last" in text or not begun:
        saturday -= timedelta(14 if "before last" in text else 7)
    return Days(saturday, saturday + timedelta(1))


def _count(word: str) -> float:
    return float(word) if word[0].isdigit() else 1


def _ago(found: re.Match[str], clock: Clock) -> Days:
    day = clock.today - span_of(found[2], _count(found[1]))
    if weekday := re.search(WEEKDAY, found.string):
        return one_day(day - timedelta((day.weekday() - WEEKDAYS.index(weekday[1])) % 7))
    day -= timedelta("yesterday" in found.string)
    return period(found[2], day) if found[2] in ("month", "year") else one_day(day)


def _ahead(found: re.Match[str], clock: Clock) -> Days:
    start = _point(found.string[found.end() :], replace(clock, future=True)) or one_day(clock.today)
    day = start.first + span_of(found[2], _count(found[1]))
    return period(found[2], day) if found[2] in ("month", "year") else one_day(day)


def _trailing(found: re.Match[str], clock: Clock) -> Days:
    return Days(clock.today - span_of(found[2], _count(found[1] or "1")), clock.today, vague=found[2] != "day")


def _period(found: re.Match[str], clock: Clock) -> Days:
    return period(found[2], clock.today + span_of(found[2], STEPS[found[1]]))


def _before_last(found: re.Match[str], clock: Clock) -> Days:
    return period(found[1], clock.today - span_of(found[1], 2))


def _offset(days: int) -> Callable[[re.Match[str], Clock], Days]:
    return lambda _, clock: one_day(clock.today + timedelta(days))


def _in_context(days: int) -> Callable[[re.Match[str], Clock], Days]:
    return lambda _, clock: one_day((clock.context or one_day(clock.waking_day)).first + timedelta(days))


# The first rule that matches wins, so the more exact come first.
RULES: tuple[tuple[str, Callable[[re.Match[str], Clock], Days]], ...] = (
    (r"\b((?:19|20)\d\d)[-/.](\d\d?)[-/.](\d\d?)\b", _iso),
    (r"\b(\d\d?)[-/.](\d\d?)(?:[-/.]((?:19|20)?\d\d))?\b", _numeric),
    (rf"\b(\d\d?)(?:th|\.)?[ -]?{MONTH}", _day_and_month),
    (rf"{MONTH} ?(\d\d?)(?:th)?\b(?! week)", _day_and_month),
    (rf"\b(an?|\d{{1,3}}(?:\.\d)?) {UNIT} ago", _ago),
    (rf"\b(?:in (?=\w+ \w+)|(?=\w+ \w+ (?:now|today|tomorrow|time|{WEEKDAY[1:-1]})))(an?|\d{{1,3}}) {UNIT}\b", _ahead),
    (rf"\b(?:(?:last|past) (?=\d)|past |in last (?=week|month|year))(?:(\d{{1,3}}) )?{UNIT}\b", _trailing),
    (r"day before yesterday|night before last", _offset(-2)),
    (r"day after tomorrow", _offset(2)),
    (r"yesterday|last (?:night|evening|eve)\b|overnight", _offset(-1)),
    (r"tomorrow", _offset(1)),
    (
        r"today|tonight|this (?:morning|afternoon|evening|eve|[ap] ?m|noon)\b",
        lambda _, clock: one_day(clock.waking_day),
    ),
    (MONTH, _month),
    (r"(?:\b(?=\d\d?th)|^(?=\d\d?$)|day (?=\d\d?$))(\d\d?)(?!th (?:thing|day|night|week|time|half))", _day_of_month),
    (WEEKDAY, _weekday),
    (r"weekend", _weekend),
    (SEASON, _season),
    (YEAR, _year),
    (r"(week|month|year) before last", _before_last),
    (r"(last|this|next) (?:past )?(week|month|year)", _period),
    (r"(?:next|following) (?:day|morning|night|evening)|(?:day|morning) after", _in_context(1)),
    (r"same (?:day|night|week|month|year)", lambda _, clock: clock.context or one_day(clock.waking_day)),
    (r"previous (?:day|night|evening)|(?:day|night|evening) before", _in_context(-1)),
    (
        r"\b(?:all|this) (week|month|year)$|start (?:this )?(year|month)",
        lambda found, clock: period(found[1] or found[2], clock.today),
    ),
)


def _point(text: str, clock: Clock) -> Days | None:
    holiday = next((day for name, day in holidays_in(clock.zone).items() if name in text), None)
    if holiday and not re.search(MONTH, text):
        return yearly(text, clock, lambda year: one_day(holiday(year)))
    found = ((re.search(pattern, text), rule) for pattern, rule in RULES)
    return next((rule(match, clock) for match, rule in found if match), None)


def _halves(text: str) -> Iterator[tuple[str, str]]:
    if re.search(r"\d+-\d+-\d+", text):
        joints = re.finditer(r" (?:to|and|-) ", text)
    else:
        joints = re.finditer(r" (?:to|and|&) | ?- ?", text)
    return ((text[: joint.start()].removeprefix("between "), text[joint.end() :]) for joint in joints)


def _range(left: str, right: str, clock: Clock) -> Days | None:
    """Fix the end that says more, and count the other from it."""
    bare_left, bare_right = (re.fullmatch(rf"(?:{WEEKDAY} )?\d\d?(?:th)?(?: \d{{4}})?", side) for side in (left, right))
    if (bare_right and not bare_left) or (clock.future and not (bare_left and not bare_right)):
        year = re.search(YEAR, right)
        start = _point(f"{left} {year[1]}" if year and bare_right else left, clock)
        relative = re.search("today|tomorrow", right)
        end = start and _point(right, clock if relative else clock.at(start.first, future=True))
    else:
        end = _point(right, clock)
        relative = re.search("yesterday|ago|last|this", left)
        start = end and _point(left, clock if relative else clock.at(end.last, future=False))
    if not start or not end or start.first > end.last:
        return None
    return Days(start.first, end.last, start.precision, start.vague or end.vague)


NOT_A_BOUND = re.compile(r"(?:before|after) (?:work|school|class|breakfast|lunch|dinner|tea|dark|dawn|bed|church)\b")


def resolve(phrase: str, clock: Clock) -> Days | None:
    """The days that a phrase means, or None where it names none ("at dawn", "during lunch")."""
    text = normal_form(phrase[:200])
    try:
        days = next(filter(None, (_range(left, right, clock) for left, right in _halves(text))), None)
        days = days or _point(text, clock)
    except ImpossibleDate:
        raise ImpossibleDate(f"There is no such day as “{phrase}”.") from None
    if not days:
        return None
    # "After work today" is today.
    match "" if NOT_A_BOUND.match(text) else text.split()[0]:
        case "since":
            return Days(min(days.first, clock.today), clock.today, vague=days.vague)
        case "before" if not text.startswith("before yesterday"):
            return Days(date.min, days.first - timedelta(1), "year", vague=True)
        case "after":
            return Days(days.last + timedelta(1), max(clock.today, days.last + timedelta(1)), "year", vague=True)
    return days


def is_loose(phrase: str) -> bool:
    """Whether people stretch the phrase: "at Christmas", "last summer", "two weeks ago"."""
    text = normal_form(phrase)
    stretchy = re.search(rf"{SEASON}|(?:week|month) ago|weekend", text) or any(name in text for name in holidays_in(""))
    return bool(stretchy) and not text.startswith(("since", "between"))


def names_no_year(phrase: str) -> bool:
    """Whether the phrase could as well mean a year earlier: "in March", "on 3 May"."""
    text = normal_form(phrase)
    recurs = re.search(rf"{MONTH}|{SEASON}|\d/\d", text) or any(name in text for name in holidays_in(""))
    return bool(recurs) and not re.search(rf"{YEAR}|last|this|next|since|\d/\d+/\d", text)
