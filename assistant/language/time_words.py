"""The vocabulary of time, and the normal form that the time grammar reads."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import MO, SU, TH, relativedelta, weekday
from rapidfuzz import process
from rapidfuzz.distance import OSA

from assistant.language.numbers import with_digits

MONTHS = "january february march april may june july august september october november december".split()
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
# The first month of each season in the northern hemisphere.
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "winter": 12}
SHORT_FORMS = {
    "yesterday": "yday yest ytd yesty ystd ystrdy yestreen yda",
    "tomorrow": "tmr tmrw tmw tmro tomoz 2moro",
    "today": "2day tdy tday",
    "tonight": "tonite 2nite tn",
    "night": "nite",
    "morning": "morn",
    "afternoon": "arvo aft avo",
    "weekend": "wknd wkend",
    "week": "wk wks weeks",
    "year": "yr yrs years",
    "month": "months mth",
    "day": "days",
    "autumn": "fall",
    "christmas": "xmas chrissy",
    "new year eve": "nye hogmanay",
    "to": "till til until thru through",
    "tuesday": "tues",
    "wednesday": "weds wensday",
    "thursday": "thur thurs",
    "september": "sept",
    "ago": "back",
}
SPELLINGS = {name[:3]: name for name in (*MONTHS, *WEEKDAYS)} | {
    short: full for full, shorts in SHORT_FORMS.items() for short in shorts.split()
}
LONG_WORDS = [word for word in (*MONTHS, *WEEKDAYS, *SHORT_FORMS, "evening", "memorial") if len(word) > 5]

Holiday = Callable[[int], date]


def fixed(month: int, day: int) -> Holiday:
    return lambda year: date(year, month, day)


def floating(month: int, day: weekday) -> Holiday:
    return lambda year: date(year, month, 1) + relativedelta(day=1 if (day.n or 1) > 0 else 31, weekday=day)


def from_easter(days: int) -> Holiday:
    return lambda year: easter(year) + timedelta(days)


# Longer names come first. A name such as "mother day" has lost its possessive in the normal form.
HOLIDAYS: dict[str, Holiday] = {
    "christmas eve": fixed(12, 24),
    "christmas": fixed(12, 25),
    "boxing day": fixed(12, 26),
    "new year eve": fixed(12, 31),
    "new year": fixed(1, 1),
    "valentine": fixed(2, 14),
    "patrick": fixed(3, 17),
    "anzac": fixed(4, 25),
    "halloween": fixed(10, 31),
    "bonfire night": fixed(11, 5),
    "burns night": fixed(1, 25),
    "good friday": from_easter(-2),
    "easter monday": from_easter(1),
    "easter saturday": from_easter(-1),
    "easter": from_easter(0),
    "mothering sunday": from_easter(-21),
    "mother day": floating(5, SU(2)),
    "father day": floating(6, SU(3)),
    "memorial day": floating(5, MO(-1)),
    "labor day": floating(9, MO(1)),
    "thanksgiving": floating(11, TH(4)),
}
LOCAL_HOLIDAYS: dict[str, dict[str, Holiday]] = {
    "Europe/London Europe/Dublin": {"mother day": from_easter(-21)},
    "America/Toronto America/Vancouver America/Edmonton America/Winnipeg America/Halifax": {
        "thanksgiving": floating(10, MO(2))
    },
    "Australia/ Pacific/Auckland": {"father day": floating(9, SU(1))},
}
SOUTHERN_ZONES = (
    "Australia/", "Pacific/Auckland", "Africa/Johannesburg", "America/Argentina/", "America/Santiago",
    "America/Sao_Paulo", "America/Montevideo", "America/Lima",
)  # fmt: skip


def holidays_in(zone: str) -> dict[str, Holiday]:
    local = (days for zones, days in LOCAL_HOLIDAYS.items() if zone.startswith(tuple(zones.split())))
    return HOLIDAYS | next(local, {})


def _spelt_out(found: re.Match[str]) -> str:
    word = found[0]
    near = len(word) > 5 and process.extractOne(word, LONG_WORDS, scorer=OSA.distance, score_cutoff=1)
    return SPELLINGS.get(word) or (near[0] if near and word != "easter" else word)


def normal_form(phrase: str) -> str:
    """Lower case, full names, digits, and no clock times: "Fri. the twelfth, 9pm" is "friday 12th"."""
    text = re.sub(r"['’]s\b|(?<=year|ther)s(?= day| eve)|\bback (?=in|on)|['’]", "", phrase.lower())
    text = re.sub(r"\d*[a-z]+", _spelt_out, with_digits(text).replace("fortnight", "2 week"))
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "th", text)
    text = re.sub(
        r"\b(?:(?:half|quarter|\d+) past|quarter to|half|at \d+ to) \d\d?\b(?! (?:day|week|month))|\b\d\d? o ?clock",
        " ",
        text,
    )
    text = re.sub(r"\b\d+(?:[:.]\d\d)? ?[ap]\.?m\b\.?|\b\d+:\d\d\b|\bat \d\d?$", " today " * ("this" in text), text)
    text = re.sub(r"\b(?:the|of|on|at|from|just|about|around)\b|,|(?<!\d)\.|\.$", " ", text)
    return " ".join(re.sub(r"\ba 2\b", "2", text).replace("–", "-").split())
