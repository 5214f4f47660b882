"""Whatever is done to a file, reading it gives records, skipped rows or a clear refusal."""

from contextlib import suppress
from datetime import UTC, datetime

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from assistant.importers.gathering import gather
from assistant.importers.records import Setting, moment_of
from memory_store.errors import MemwalkError

SETTING = Setting(datetime(2025, 3, 14, tzinfo=UTC), "DMY")
FILES = {
    "strava.csv": 'Activity Date,Activity Type,Elapsed Time,Distance\n"Feb 20, 2025, 7:00:00 AM",Run,2400,8\n',
    "diary.csv": "Name,Year,Rating,Watched Date\nHeat,1995,4.5,2024-01-05\n",
    "goodreads.csv": "Title,Author,My Rating,Date Read\nEmma,Jane Austen,5,2024/05/03\n",
    "daylio.csv": "full_date,time,mood,activities,note\n2025-03-01,8:00 pm,rad,yoga | chess,fine\n",
    "table.csv": "date;text\n1.2.2025 10:00;swam\n",
    "a.ics": "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nSUMMARY:Lunch\nDTSTART;TZID=Europe/Paris:20250106T120000\n"
    "DURATION:PT1H\nRRULE:FREQ=MONTHLY;COUNT=5\nATTENDEE;CN=Paul:mailto:p\nEND:VEVENT\nEND:VCALENDAR\n",
    "a.vcf": "BEGIN:VCARD\nVERSION:3.0\nN:Moss;Ida\nFN:Ida Moss\nORG:Globex\nBDAY:1990-03-20\nEND:VCARD\n",
    "dayone.json": '{"entries": [{"creationDate": "2025-02-02T12:00:00Z", "timeZone": "UTC", "text": "swam", '
    '"tags": ["a"], "location": {"placeName": "Lido"}}]}',
    "timeline.json": '[{"startTime": "2025-02-02T12:00:00+01:00", "endTime": "2025-02-02T14:00:00+01:00", '
    '"activity": {"distanceMeters": "5000", "topCandidate": {"type": "walking"}}}]',
    "jrnl.txt": "[2025-02-02 12:00] Swam.\nCold.\n\n[2025-02-03 09:00 PM] Ran.\n",
    "note.md": "---\ndate: 2025-02-02\n---\n# Monday\nSwam.\n",
    "own.jsonl": '{"say": "swam", "at": "2025-02-02T12:00:00Z", "id": 1, "zone": "UTC", "day": "2025-02-01", '
    '"edits": [{"kind": "alias", "span": [0, 4], "target": null, "change": {"links": [["a", "also called", "b"]]}}]}\n',
}
SCRAPS = st.sampled_from([*'",;:\n\r\t\\=-0\0[{T', "", "9999", "0001", "1e999", "nan", "null", "[]", "\\ud800", "é"])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(sorted(FILES)), st.lists(st.tuples(st.integers(0, 300), st.integers(0, 6), SCRAPS), max_size=3))
@example("own.jsonl", [(7, 3, '"')])
@example("a.ics", [(68, 6, ":")])
def test_a_damaged_file_gives_sound_records_or_a_reason(file, name, damage):
    text = FILES[name]
    for place, length, scrap in damage:
        text = text[: place % len(text)] + scrap + text[place % len(text) + length :]
    records = []
    with suppress(MemwalkError):
        records = gather(file(name, text), SETTING).records
    assert records or damage
    for record in records:
        assert record.text.encode().strip() and 1800 <= moment_of(record.when, SETTING).year <= 2200
        assert all(0 <= edit.source.start <= edit.source.end <= len(record.text) for edit in record.edits)
