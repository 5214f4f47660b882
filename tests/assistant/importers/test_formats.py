import json
import zipfile
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.importers import files
from assistant.importers.gathering import gather
from assistant.importers.moments import Moments
from assistant.importers.records import Setting, Skip, day_of
from memory_store.errors import MemwalkError

SETTING = Setting(datetime(2025, 3, 14, 9, tzinfo=ZoneInfo("Asia/Tokyo")))
DIARY = "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Tags,Watched Date\n"


@pytest.fixture
def read(file):
    def days_and_texts(name, content, setting=SETTING):
        return [(str(day_of(one.when)), one.text) for one in gather(file(name, content), setting).records]

    return days_and_texts


def test_day_one(read, file):
    entries = [
        {
            "creationDate": "2024-01-02T01:00:00Z",
            "timeZone": "America/Denver",
            "text": "Up\\-hill\u200b\\.",
            "richText": "x",
        },
        {"creationDate": "2024-06-01T23:00:00Z", "timeZone": "Europe/London", "isAllDay": True, "text": "Fair"},
        {"creationDate": "2024-07-01T10:00:00Z", "text": "![](dayone-moment://A1)"},
        {"text": "no date"},
    ]
    assert read("j.json", content := json.dumps({"entries": entries})) == [
        ("2024-01-01", "Up-hill."),
        ("2024-06-02", "Fair"),
        ("2024-07-01", "An entry of photos or recordings, with no words"),
    ]
    haul = gather(file("j.json", content), SETTING)
    assert (haul.attachments, [one.place for one in haul.skipped]) == (1, ["j.json, entry 4"])


def test_jrnl(read, file):
    body = "Swam @lido\n[1] a footnote\n[12:55] a chat line"
    journal = f"[03.04.2024 09:00] {body.replace('lido', 'lido *')}\n\n[2024-05 10:00] No day\n"
    assert read("a.journal", journal) == [("2024-04-03", body)]
    assert "2024-05" in gather(file("a.journal", journal), SETTING).skipped[0].reason
    old = "Old style\n[2020-01-01 10:00] a pasted log"
    assert read("b.txt", f"2012-02-03 08:00 {old}\n") == [("2012-02-03", old)]


def test_markdown_takes_its_date_from_its_name_and_never_from_its_body(read, file):
    note = "---\nmood:\n  score: 3\n---\n```query\nLIST\n```\n- [-] call [[Ida]] due:: 2030-01-01"
    assert read("2024-05-06.md", note) == [("2024-05-06", note)]
    assert read("2024/07/08.md", "x" * 3, SETTING) == []  # alone, it has no folders
    folder = file("vault/2024/07/08.md", "Swam").parents[2]
    file("vault/trip.md", "---\ndate: 2024-09-10\n---\nFlew"), file("vault/ideas.md", "Dentist on 2024-11-12")
    haul = gather(folder, SETTING)
    assert ([str(one.when) for one in haul.records], haul.skipped[0].place) == (
        ["2024-07-08", "2024-09-10"],
        "ideas.md",
    )


def test_letterboxd(read):
    rows = '2024-05-09,"Heat, Again",1995,u,4.5,Yes,"a ""b"", c",2024-05-01\n2023-01-09,"Heat, Again",1995,u,,,,2023-01-02\n'
    assert read("diary.csv", DIARY + rows) == [
        ("2023-01-02", "Watched Heat, Again"),
        ("2024-05-01", 'Watched Heat, Again, rated 4.5 stars\nTags: a "b", c'),
    ]


def test_goodreads(read):
    table = '''Title,Author,ISBN,My Rating,Date Read,Date Added,Exclusive Shelf,My Review,Read Count
"Tides (Sea, #2)",Ona Bell,"=""012""",0,2024/02/03,2020/01/01,read,Good.<br/>Long.,2
Undated,Ona Bell,,4,,2020/01/01,read,,1
Someday,Ona Bell,,0,,2020/01/01,to-read,,0
'''
    assert read("g.csv", table) == [("2024-02-03", "Finished reading Tides by Ona Bell\nGood.\nLong.")]


@pytest.mark.parametrize(
    "table",
    [
        'Activity ID,Activity Date,Activity Name,Activity Type,Elapsed Time,Distance,Distance\n,"Mar 1, 2024, 10:14:00 PM",,Run,1800,5.2,5210.0',
        "活动 ID,活动日期,活动名称,活动类型,全程耗时,距离\n7,2024年3月1日 22:14:00,,跑步,1800,5210.0",
        "Aktivitäts-ID;Aktivitätsdatum;Aktivitätsart;Verstrichene Zeit;Distanz\n7;01.03.2024, 22:14:00;Lauf;1800;5,21",
    ],
)  # fmt: skip
def test_strava(read, table):
    assert read("activities.csv", table) == [("2024-03-02", "Ran 5.21 km in 30 minutes")]


def test_daylio(file):
    table = """full_date,date,weekday,time,mood,activities,scales,note_title,note
2024-01-02,2 January,Tuesday,6:05 pm,sort of ok,chess | long walk,Sleep: 7,,Won<br>twice,spilled over
2024-01-02,2 January,Tuesday,07:30,rad,,,,
"""
    assert [(f"{one.when:%H:%M}", one.text) for one in gather(file("d.csv", table), SETTING).records] == [
        ("07:30", "Mood: rad"),
        ("18:05", "Mood: sort of ok\nchess\nlong walk\nSleep: 7\nWon\ntwice\nspilled over"),
    ]


def test_the_three_shapes_of_timeline(read):
    utc = {"startTimestamp": "2024-01-01T23:00:00Z", "endTimestamp": "2024-01-01T23:20:00Z"}
    takeout = [
        {"placeVisit": {"location": {"name": "Ueno Park", "latitudeE7": 1}, "duration": utc}},
        {"activitySegment": {"activityType": "WALKING", "distance": 1500, "duration": utc}},
    ]
    local = {"startTime": "2024-01-02T08:00:00+09:00", "endTime": "2024-01-02T08:20:00+09:00"}
    phone = [
        {**local, "visit": {"topCandidate": {"name": "Ueno Park", "placeLocation": "geo:1,2"}}},
        {**local, "visit": {"topCandidate": {"placeLocation": {"latLng": "1°, 2°"}}}},
        {**local, "activity": {"distanceMeters": "1500.0", "topCandidate": {"type": "walking"}}},
        {**local, "timelinePath": []},
    ]
    expected = [("2024-01-02", "Went to Ueno Park for 20 minutes"), ("2024-01-02", "Walked 1.5 km for 20 minutes")]
    for document in {"timelineObjects": takeout}, {"semanticSegments": phone, "rawSignals": [{}]}, phone:
        assert read("t.json", json.dumps(document)) == expected


def test_vcards(read):
    cards = [
        "VERSION:2.1\nFN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Zo=C3=AB =\nAmes\nTEL;CELL:123\nBDAY:19800321",
        "VERSION:3.0\nTEL:456",
        "VERSION:4.0\nFN:Ida\nBDAY;ALTID=1:--1201\nBDAY;ALTID=1;VALUE=text:December\nPHOTO;ENCODING=b:abc\n de",
        "VERSION:3.0\nFN:Bo\nitem9.X-ABDATE:2001-02-03\nitem9.X-ABLabel:_$!<Anniversary>!$_\nitem1.X-ABDATE:2002-01-01\n"
        "item2.X-ABRELATEDNAMES:Cy\nitem2.X-ABLabel:_$!<Sister>!$_",
    ]
    content = "".join(f"BEGIN:VCARD\n{card}\nEND:VCARD\n" for card in cards).replace("\n", "\r\r\n")
    assert [text.splitlines()[1:] for _, text in read("c.vcf", content)] == [
        ["Zoë Ames's birthday is 21 March 1980", "Zoë Ames's phone number is 123"],
        ["Ida's birthday is 1 December"],
        ["Bo's anniversary is 3 February 2001", "Bo's sister is Cy"],
    ]


@pytest.mark.parametrize(
    "content",
    [
        "date,text\n2024-03-04,Café with Zoë\n2024-03-25,Swam\n",
        "My diary;\n\nDATE;Text\r\n04/03/2024;Café with Zoë\r\n;\r\n25/03/2024;Swam\r\n".encode("cp1252"),
        "Text\tDate\nCafé with Zoë\t3/4/24\nSwam\t3/25/24\n".encode("utf-16"),
        '\ufeffsep=,\nDay,Note\n"March 4, 2024", Café with Zoë\n45376,Swam',
    ],
)
def test_a_table_as_spreadsheets_save_it(read, content):
    assert read("a.csv", content) == [("2024-03-04", "Café with Zoë"), ("2024-03-25", "Swam")]


def test_dates_that_read_both_ways_need_an_order(read):
    table = "date,text\n04/03/2024,Swam\n"
    with pytest.raises(MemwalkError, match="04/03/2024"):
        read("a.csv", table)
    assert read("a.csv", table, Setting(SETTING.now, "MDY")) == [("2024-04-03", "Swam")]


@given(
    st.dates(date(1900, 1, 1), date(2100, 1, 1)),
    st.sampled_from(["%F", "%d/%m/%Y", "%d %B %Y", "%b %d, %Y", "%Y/%m/%d"]),
)
def test_any_day_survives_its_spelling(day, form):
    assert Moments(["25/12/2020"], SETTING)(f"{day:{form}}") == day


@given(st.text("0123456789/-.: TZamp", max_size=25))
def test_any_cell_is_a_date_or_a_reason(cell):
    try:
        assert isinstance(Moments([], SETTING)(cell), date)
    except Skip as reason:
        assert "date" in str(reason)


def test_a_services_zip(tmp_path):
    row = "2024-05-09,Heat,1995,u,4,,,2024-05-01\n"
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        for name in "diary.csv", "deleted/diary.csv":
            archive.writestr(name, DIARY + row)
        archive.writestr("watchlist.csv", "Date,Name,Year,Letterboxd URI\n2024-01-01,Ran,1985,u\n")
        archive.writestr("comments.csv", "Date,Content,Comment\n2024-01-01,u,I saw it too\n")
        archive.writestr("avatar.jpg", b"\xff")
    haul = gather(path, SETTING)
    assert (len(haul.records), len(haul.skipped), haul.attachments) == (1, 2, 1)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "Dear diary", "do not know this format"),
        ("a.csv", "", "empty"),
        ("a.json", '{"entries": [', "cut short"),
        ("a.zip", b"PK\x03\x04", "damaged"),
        ("a.png", bytes(range(256)), "not text"),
        ("a.csv", 'date,text\n2024-01-01,"open', "damaged"),
        ("a.ics", "BEGIN:VCALENDAR\nBEGIN:VEVENT\n", "cut short"),
    ],
)
def test_a_refusal_names_its_cause(read, name, content, cause):
    with pytest.raises(MemwalkError, match=cause):
        read(name, content)


def test_an_archive_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LARGEST_TOTAL", 1000)
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", " " * 2000)
    with pytest.raises(MemwalkError, match="limit"):
        gather(path, SETTING)


def test_a_tables_other_columns_are_kept(chat, file):
    chat.take(file("costs.csv", 'Id,Date,Description,Amount\n7,2025-03-01,Stayed at the Savoy,"£1,250"\n'))
    assert chat.entries() == ["Stayed at the Savoy, amount £1,250"]
    assert chat("how much was the Savoy?").answer == {"number": 1250}


def test_a_journal_in_one_file_gives_an_entry_for_each_dated_heading(chat, file):
    chat.take(
        file("journal.md", "# Mine\n## 3 Mar 2025\nSwam at the lido.\n\n## 2025-03-09, Sunday\nHad lunch at Nopa.\n")
    )
    assert [(one.topic, one.days.first.day) for one in chat.memories() if one.status == "did"] == [
        ("swim", 3),
        ("meal", 9),
    ]
