from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from assistant.importers.gathering import gather
from assistant.importers.records import Setting, day_of

SETTING = Setting(datetime(2025, 3, 14, 9, tzinfo=ZoneInfo("Europe/London")))
ODD_ZONE = """BEGIN:VTIMEZONE
TZID:(UTC+10:00) Canberra\\, Sydney
BEGIN:STANDARD
DTSTART:16010101T000000
RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=4
TZOFFSETFROM:+1000
TZOFFSETTO:+1000
END:STANDARD
END:VTIMEZONE
"""


def calendar(*events, head=""):
    return (
        f"BEGIN:VCALENDAR\n{head}" + "".join(f"BEGIN:VEVENT\n{one}\nEND:VEVENT\n" for one in events) + "END:VCALENDAR\n"
    )


@pytest.mark.parametrize(
    ("events", "head", "days"),
    [
        pytest.param(
            ["UID:a\nRECURRENCE-ID:20250113T100000\nDTSTART:20250115T100000", "UID:a\nDTSTART:20250106T100000\nRRULE:FREQ=WEEKLY;COUNT=3"],
            "", "01-06 01-15 01-20", id="an override before its series moves a day",
        ),
        pytest.param(
            ["DTSTART:20250106T100000\nRRULE:FREQ=DAILY;COUNT=4\nEXDATE:20250107T100000,202501\n 08T100000"],
            "", "01-06 01-09", id="a folded EXDATE",
        ),
        pytest.param(
            ["DTSTART:20250105T100000\nRRULE:FREQ=WEEKLY;BYDAY=TU;UNTIL=20250110T000000"],
            "", "01-05 01-07", id="a start that its rule excludes",
        ),
        pytest.param(["DTSTART:20250106T030000Z"], "X-WR-TIMEZONE:America/Denver\n", "01-05", id="Google's zone"),
        pytest.param(["DTSTART:20240701T233000Z"], "", "07-02", id="UTC is read in the user's zone"),
        pytest.param(
            ["UID:b\nDTSTART;VALUE=DATE:20250106\nRRULE:FREQ=WEEKLY;UNTIL=20250119T230000Z",
             "UID:b\nRECURRENCE-ID;TZID=W. Europe Standard Time:20250113T000000\nDTSTART;VALUE=DATE:20250114"],
            "", "01-06 01-14", id="Exchange's all-day series",
        ),
        pytest.param(["DTSTART:20250106T100000\nSTATUS:CANCELLED", "DTSTART:20250107T100000"], "", "01-07", id="cancelled"),
        pytest.param(["SUMMARY:no start", "DTSTART:20250107T100000"], "", "01-07", id="a bad event stops nothing"),
        pytest.param(["DTSTART:20250106T100000\nRRULE:FREQ=SECONDLY"], "", "", id="a rule too fast to expand"),
    ],
)  # fmt: skip
def test_the_days_of_events(file, events, head, days):
    found = gather(file("a.ics", calendar(*events, head=head)), SETTING)
    assert [f"{record.when:%m-%d}" for record in found.records] == days.split()


@pytest.mark.parametrize(("zone", "hours"), [("Eastern Standard Time", -5), ('"(UTC+10:00) Canberra, Sydney"', 10)])
def test_exchange_zones(file, zone, hours):
    (record,) = gather(file("a.ics", calendar(f"DTSTART;TZID={zone}:20250106T230000", head=ODD_ZONE)), SETTING).records
    assert (record.when.hour, record.when.utcoffset().total_seconds()) == (23, 3600 * hours)


def test_an_endless_repeat_stops_a_year_ahead(file):
    records = gather(file("a.ics", calendar("DTSTART;VALUE=DATE:20250313\nRRULE:FREQ=DAILY")), SETTING).records
    assert day_of(records[-1].when) == date(2026, 3, 13)
    assert [record.edits[0].change["status"] for record in records[:2]] == ["did", "plan"]


def test_ends_alarms_and_rooms(file):
    event = """SUMMARY:Retreat
DTSTART;VALUE=DATE:20250106
DTEND;VALUE=DATE:20250108
ATTENDEE;CN=Paul Vega:mailto:paul@example.org
ATTENDEE;CN=Room 4;CUTYPE=ROOM:mailto:four@example.org
ATTENDEE;CN=Ida;PARTSTAT=DECLINED:mailto:ida@example.org
BEGIN:VALARM
DESCRIPTION:Reminder
TRIGGER:-PT5M
END:VALARM"""
    (record,) = gather(file("a.ics", calendar(event)), SETTING).records
    assert (record.text, record.edits[0].change["days"][:2]) == (
        "Retreat, with Paul Vega",
        ["2025-01-06", "2025-01-07"],
    )


def test_a_newer_calendar_moves_cancels_and_settles_events(chat, file):
    def events(dentist, lunch=""):
        return (
            f"UID:1\nSUMMARY:Dentist\nDTSTART:{dentist}T100000",
            f"UID:2\nSUMMARY:Lunch\nDTSTART:20250321T120000{lunch}",
        )

    chat.take(file("old.ics", calendar(*events("20250320"))))
    chat.now = datetime(2025, 4, 1)
    report = chat.take(file("new.ics", calendar(*events("20250325", "\nSTATUS:CANCELLED"))))
    assert (report.added, report.updated, report.withdrawn) == (0, 1, 1)
    assert [(one.text, one.status, one.days.first.day) for one in chat.memories()] == [("Dentist", "did", 25)]
