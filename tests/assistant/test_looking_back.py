from datetime import date, datetime

import pytest

from assistant.language.dates import months_from
from assistant.looking_back.recap import period_before
from memory_store.graph import Days


@pytest.fixture
def life(chat):
    for at, words in {
        "2024-03-14T20:00": "I had dinner with Odile at Vesper",
        "2024-04-02T20:00": "I had coffee with Odile",
        "2025-01-10T20:00": "I ran 3 miles with Priya",
        "2025-02-03T20:00": "I ran 5 km with Priya",
        "2025-02-20T20:00": "I ran 7 km at Green Lake with Priya",
        "2025-02-28T20:00": "We were in Lisbon from 24 to 27 February",
        "2025-02-28T22:00": "On 25 February I had lunch at Ramiro",
        "2025-03-01T20:00": "Jon's birthday is 20 March",
        "2025-03-02T20:00": "I'm having dinner with Ana on 28 March",
    }.items():
        chat(words, at)
    chat.now = datetime(2025, 3, 14, 9)
    return chat


@pytest.mark.parametrize(
    ("request_", "lines"),
    [
        (
            "/recap February",
            ["Running: twice, 12 km (before: once, 3 miles)", "Priya: twice", "First time at Green Lake"],
        ),
        ("give me a recap of last month", ["Running: twice, 12 km"]),
        ("sum up the Lisbon trip", ["Mon 24 Feb to Thu 27 Feb", "Ramiro: once"]),
        ("what happened on this day in past years?", ["Thu 14 Mar 2024: dinner at Vesper with Odile"]),
        ("what's coming up?", ["Fri 28 Mar: dinner with Ana", "Thu 20 Mar: Jon's birthday"]),
        ("who have I not seen for a while?", ["Odile: last on Tue 2 Apr 2024"]),
    ],
)
def test_looking_back(life, request_, lines):
    text = life(request_).text
    assert [line for line in lines if line not in text] == []


def test_each_line_leads_to_its_entries(life):
    assert "Priya" not in life("/unseen").text
    assert {item.said for item in life("/show 1").evidence} == {
        "I had dinner with Odile at Vesper",
        "I had coffee with Odile",
    }


def test_a_running_period_is_compared_with_as_much_of_the_last():
    assert period_before(months_from(2025, 3), date(2025, 6, 1)) == months_from(2025, 2)
    assert period_before(months_from(2025, 3), date(2025, 3, 14)) == Days(
        date(2025, 2, 1), date(2025, 2, 14), "month", True
    )


@pytest.mark.parametrize(("reply", "status"), [("yes", "did"), ("no", "not"), ("I swam with Ana", "plan")])
def test_a_plan_whose_day_has_passed_is_asked_about_once(chat, reply, status):
    chat("I'm having dinner with Ana on 28 March")
    assert chat.assistant.greet(datetime(2025, 3, 28, 23)).text == ""
    assert "Did that happen?" in chat.assistant.greet(later := datetime(2025, 3, 30)).text
    chat(reply, later.isoformat())
    assert (chat.memories()[0].status, chat.assistant.greet(later).text) == (status, "")


def test_a_count_has_a_bar_for_each_month(life):
    assert life("how many times did I go running?").chart.bars == [("Jan 2025", 1), ("Feb 2025", 2)]
