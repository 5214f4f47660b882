from contextlib import suppress
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.language.dates import Clock, ImpossibleDate, resolve
from assistant.language.time_words import HOLIDAYS, MONTHS, WEEKDAYS

FRIDAY = datetime(2025, 3, 14, 9)
DAYS = st.dates(date(1950, 1, 1), date(2090, 1, 1))


def interval(phrase, now=FRIDAY, **settings):
    days = resolve(phrase, Clock(now, **settings))
    return days and "..".join(dict.fromkeys(map(str, (days.first, days.last))))


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("last night", "2025-03-13"),
        ("yesteday", "2025-03-13"),
        ("the day before yesterday", "2025-03-12"),
        ("Tues", "2025-03-11"),
        ("Friday", "2025-03-14"),
        ("last Friday", "2025-03-07"),
        ("Monday of last week", "2025-03-03"),
        ("three days ago", "2025-03-11"),
        ("a fortnight ago", "2025-02-28"),
        ("a couple of days back", "2025-03-12"),
        ("28 December", "2024-12-28"),
        ("March the twenty-first", "2024-03-21"),
        ("the 20th", "2025-02-20"),
        ("the 30th", "2025-01-30"),
        ("29 February", "2024-02-29"),
        ("3/1", "2025-01-03"),
        ("12/25/23", "2023-12-25"),
        ("2022-01-04", "2022-01-04"),
        ("5-7 March", "2025-03-05..2025-03-07"),
        ("Feb 27 to March 2", "2025-02-27..2025-03-02"),
        ("June 5-7", "2024-06-05..2024-06-07"),
        ("Saturday to Monday", "2025-03-08..2025-03-10"),
        ("last weekend", "2025-03-08..2025-03-09"),
        ("last month", "2025-02-01..2025-02-28"),
        ("between May and July 2023", "2023-05-01..2023-07-31"),
        ("October to December last year", "2024-10-01..2024-12-31"),
        ("since June", "2024-06-01..2025-03-14"),
        ("the past 2 weeks", "2025-02-28..2025-03-14"),
        ("2019", "2019-01-01..2019-12-31"),
        ("New Year's Eve", "2024-12-31"),
        ("Easter last year", "2024-03-31"),
        ("at dawn", None),
        ("first thing", None),
        ("7.30pm", None),
    ],
)
def test_past_phrases(phrase, expected):
    assert interval(phrase) == expected


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("Friday", "2025-03-21"),
        ("3 March", "2026-03-03"),
        ("in two weeks", "2025-03-28"),
        ("a week on Monday", "2025-03-24"),
        ("23rd to 25th May", "2025-05-23..2025-05-25"),
    ],
)
def test_plans_look_ahead(phrase, expected):
    assert interval(phrase, future=True) == expected


def test_tonight_in_the_small_hours_is_the_day_just_ended():
    assert interval("tonight", datetime(2025, 3, 14, 1, 30)) == "2025-03-13"
    assert interval("tonight", datetime(2025, 3, 14, 1, 30), future=True) == "2025-03-14"


def test_order_and_place_change_the_reading():
    assert interval("3/1", date_order="MDY") == "2025-03-01"
    assert interval("Mother's Day 2024", zone="Europe/London") == "2024-03-10"
    assert interval("Mother's Day 2024", zone="America/Chicago") == "2024-05-12"
    assert interval("winter", zone="Australia/Perth") == "2024-06-01..2024-08-31"


@pytest.mark.parametrize("phrase", ["31 February", "29 February 2025", "April 31st", "31/31", "the 45th"])
def test_an_impossible_day_is_named(phrase):
    with pytest.raises(ImpossibleDate, match=phrase):
        interval(phrase)


@given(DAYS, st.sampled_from(["%d %B %Y", "%b %d, %Y", "%d/%m/%Y", "%d.%m.%Y", "%Y-%m-%d", "%A %d %b %Y"]))
def test_a_full_date_reads_back(day, spelling):
    assert interval(day.strftime(spelling)) == str(day)


@given(DAYS, st.integers(0, 364))
def test_a_day_without_a_year_is_the_latest_such_day(today, back):
    day = today - timedelta(back)
    assert interval(f"{day.day} {day:%B}", datetime(today.year, today.month, today.day, 12)) == str(day)


WORDS = [*MONTHS, *WEEKDAYS, *HOLIDAYS, *"last next since before after to and - / . ago week year day in a the".split()]


@given(
    st.lists(st.sampled_from(WORDS) | st.integers(0, 3000).map(str) | st.text(max_size=4), max_size=6), st.booleans()
)
def test_any_phrase_gives_an_ordered_interval_or_a_clear_error(words, future):
    with suppress(ImpossibleDate):
        days = resolve(" ".join(words), Clock(FRIDAY, future=future))
        assert days is None or days.first <= days.last
