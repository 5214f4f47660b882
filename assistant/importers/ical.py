"""iCalendar (RFC 5545). Past events happened and future ones are plans."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import Any

import icalendar
import recurring_ical_events

from assistant.importers.records import Found, Record, Setting, Skip, Skipped, Writer, day_of, each
from assistant.importers.sheets import without_html
from memory_store.errors import MemwalkError
from memory_store.graph import Days

HORIZON = timedelta(365)
EARLIEST, LATEST = date(1900, 1, 2), date(2200, 1, 1)
MOST_PEOPLE, MOST_TIMES_A_DAY = 12, 24
SERIES = ("RRULE", "RDATE", "RECURRENCE-ID")


def _all(event: Any, name: str) -> list[Any]:
    found = event.get(name, [])
    return found if isinstance(found, list) else [found]


def _words(event: Any, name: str) -> str:
    return str(next(iter(_all(event, name)), "")).strip()


def _local(when: date, setting: Setting) -> date:
    """UTC says nothing of where the event was."""
    in_utc = isinstance(when, datetime) and when.tzname() == "UTC"
    return when.astimezone(setting.now.tzinfo) if isinstance(when, datetime) and in_utc else when


def _people(event: Any, owner: str) -> list[str]:
    """Google names a calendar by its owner's address. Rooms, and those who declined, were no company."""
    names = []
    for person in *_all(event, "ORGANIZER"), *_all(event, "ATTENDEE"):
        name, declined = person.params.get("CN", "@"), person.params.get("PARTSTAT", "").upper() == "DECLINED"
        is_owner = person.lower() == f"mailto:{owner.lower()}"
        if is_owner and declined:
            raise Skip("you declined it")
        if not (is_owner or declined or "@" in name) and person.params.get("CUTYPE", "").upper() in ("", "INDIVIDUAL"):
            names.append(name)
    return list(dict.fromkeys(names))[:MOST_PEOPLE] if "ATTENDEE" in event else []


def _identity(event: Any, repeats: bool) -> str:
    """A moved event keeps it, since an occurrence is known by the time that its rule gave it."""
    planned = event.decoded("RECURRENCE-ID", event.start)
    planned = planned.astimezone(UTC) if isinstance(planned, datetime) and planned.tzinfo else planned
    uid = _words(event, "UID")
    return f"{uid or _words(event, 'SUMMARY')} {planned if repeats or not uid else ''}"


def _record(event: Any, identity: str, owner: str, setting: Setting) -> Record:
    start, end = _local(event.start, setting), _local(event.end, setting)
    # Ends are exclusive, and an evening that runs past midnight is still one day.
    last = day_of(end - timedelta(hours=6)) if isinstance(end, datetime) else end - timedelta(1)
    if isinstance(start, datetime):
        is_past = start.replace(tzinfo=start.tzinfo or setting.now.tzinfo) <= setting.now
    else:
        is_past = start < setting.now.date()
    writer, people = Writer("calendar", start), _people(event, owner)
    writer.sentence(
        "did" if is_past else "plan",
        None,
        (", at ", "place", _words(event, "LOCATION")),
        *((", " if number else ", with ", "with", name) for number, name in enumerate(people)),
        free=_words(event, "SUMMARY") or "An event",
        days=Days(day_of(start), max(day_of(start), last)),
    )
    writer.remark(without_html(_words(event, "DESCRIPTION")))
    return writer.record(identity, len(_all(event, "ATTACH")))


def _occurrences(calendar: Any, events: list[Any], repeats: bool, setting: Setting) -> list[Any]:
    for rule in (rule for event in events for rule in _all(event, "RRULE")):
        daily = len(rule.get("BYHOUR", [0])) * len(rule.get("BYMINUTE", [0])) * len(rule.get("BYSECOND", [0]))
        if {"SECONDLY", "MINUTELY", "HOURLY"} & set(rule.get("FREQ", ())) or daily > MOST_TIMES_A_DAY:
            raise Skip("it repeats too often to be remembered")
    alone = icalendar.Calendar(calendar)
    alone.subcomponents = events
    query = recurring_ical_events.of(alone)
    return list(query.between(EARLIEST, setting.now.date() + HORIZON if repeats else LATEST))


def _events_of(calendar: Any, setting: Setting) -> Iterator[Found]:
    """Each series is expanded by itself, so that a bad one can be named."""
    series, owner = defaultdict(list), _words(calendar, "X-WR-CALNAME")
    for number, event in enumerate(calendar.walk("VEVENT")):
        series[_words(event, "UID") or number].append(event)
    for events in series.values():
        title = f"event “{_words(events[0], 'SUMMARY')[:60]}”"
        repeats = any(name in event for event in events for name in SERIES)
        try:
            occurrences = _occurrences(calendar, events, repeats, setting)
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
            yield Skipped(title, str(error) if isinstance(error, Skip) else "its start or its rule cannot be read")
            continue
        for event in occurrences:
            place, identity = f"{title} of {day_of(event.start)}", _identity(event, repeats)
            if _words(event, "STATUS").upper() == "CANCELLED":
                yield Skipped(place, "it was cancelled", f"calendar {identity}")
            else:
                yield from each([(place, (event, identity))], lambda found: _record(*found, owner, setting))


def read(text: str, setting: Setting) -> Iterator[Found]:
    try:
        # As bytes, since the library would try a string of one line as a path.
        calendars = icalendar.Calendar.from_ical(text.encode(), multiple=True)
    except OSError:
        raise MemwalkError("The calendar is damaged: a TZID is only part of a time zone's name.") from None
    except ValueError as error:
        raise MemwalkError(f"The calendar is damaged: {str(error)[:200]}") from None
    if not calendars:
        raise MemwalkError("The calendar is cut short: it has no END:VCALENDAR.")
    return (found for calendar in calendars for found in _events_of(calendar, setting))
