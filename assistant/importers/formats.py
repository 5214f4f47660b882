"""Recognises each file by its content, and gathers what its importer finds."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from assistant.conversation import YEARS, check
from assistant.importers import (
    daylio,
    dayone,
    goodreads,
    jrnl,
    letterboxd,
    markdown,
    own_export,
    plain_table,
    strava,
    timeline,
)
from assistant.importers.files import File, files_in
from assistant.importers.records import Found, Record, Setting, Skipped, moment_of
from assistant.importers.sheets import Sheet
from assistant.tables import find_table
from memory_store.errors import MemwalkError
from memory_store.graph import Link

MOST_RECORDS = 500_000
SERVICES = {"Letterboxd": letterboxd, "Goodreads": goodreads, "Strava": strava, "Daylio": daylio}
DOCUMENTS = {"Day One": dayone, "Google Timeline": timeline}
PLAIN = "a table of dates and text"
UNKNOWN = (
    "I do not know this format. I read iCalendar, Day One, jrnl, Markdown daily notes, Letterboxd's diary, Goodreads, "
    "Strava, Daylio, Google Timeline, vCard, CSV with a date and a text column, and my own export."
)


@dataclass
class Haul:
    """All that a file, folder or zip holds."""

    formats: list[str] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    knowledge: list[Link] = field(default_factory=list)
    attachments: int = 0


def _from_json(text: str, setting: Setting) -> tuple[str, Iterator[Found]]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise MemwalkError(f"Its JSON is damaged or cut short: {error}.") from None
    for name, importer in DOCUMENTS.items():
        if importer.fits(document):
            return name, importer.read(document, setting)
    raise MemwalkError(UNKNOWN)


def _from_table(text: str, setting: Setting) -> tuple[str, Iterator[Found]]:
    importers = SERVICES | {PLAIN: plain_table}
    try:
        table = find_table(io.StringIO(text, newline=""), *(importer.fits for importer in importers.values()))
        if not table:
            raise MemwalkError(UNKNOWN)
        sheet = Sheet(table)
    except csv.Error as error:
        raise MemwalkError(f"The table is damaged: {error}.") from None
    name = next(name for name, importer in importers.items() if importer.fits(sheet.headings))
    return name, importers[name].read(sheet, setting)


def _recognised(file: File, neighbours: list[str], setting: Setting) -> tuple[str, Iterator[Found]]:
    text = file.text()
    opening = text.lstrip()[:20].upper()
    if not opening:
        raise MemwalkError("It is empty.")
    # These two libraries are slow to load.
    if opening.startswith("BEGIN:VCALENDAR"):
        from assistant.importers import ical

        return "iCalendar", ical.read(text, setting)
    if opening.startswith("BEGIN:VCARD"):
        from assistant.importers import vcard

        return "vCard", vcard.read(text, setting)
    if file.path.suffix.lower() in (".md", ".markdown"):
        return "Markdown", markdown.read(file.path, text, neighbours, setting)
    if jrnl.fits(text) and file.path.suffix.lower() not in (".csv", ".tsv", ".json"):
        return "jrnl", jrnl.read(text, setting)
    if own_export.fits(text):
        return "Memwalk", own_export.read(text, setting)
    return _from_json(text, setting) if opening[0] in "{[" else _from_table(text, setting)


def _checked(record: Record) -> Record | Skipped:
    try:
        check(record.text)
    except MemwalkError as error:
        return Skipped(record.place, str(error) if record.text.strip() else "it has no text")
    return record if record.when.year in YEARS else Skipped(record.place, f"the year {record.when.year} is unlikely")


def _add(haul: Haul, file: File, found: list[Found]) -> None:
    """Rows of one file that look alike are two events, so each gets its own identity."""
    seen: Counter[str] = Counter()
    for item in found:
        if isinstance(item, Link):
            haul.knowledge.append(item)
            continue
        item = replace(item, place=", ".join(filter(None, [str(file.path), item.place])))
        item = _checked(item) if isinstance(item, Record) else item
        if item.identity:
            seen[item.identity] += 1
            item = replace(item, identity=f"{item.identity} #{seen[item.identity]}")
        if isinstance(item, Record):
            haul.records.append(item)
        else:
            haul.skipped.append(item)


def gather(path: Path, setting: Setting) -> Haul:
    haul, read, room = Haul(), [], MOST_RECORDS
    with files_in(path) as files:
        texts = files if len(files) == 1 else [file for file in files if file.is_text]
        names = [file.path.stem for file in texts]
        for file in texts:
            try:
                name, found = _recognised(file, names, setting)
                read.append((name, file, list(islice(found, room + 1))))
                room -= sum(not isinstance(item, Link) for item in read[-1][2])
            except MemwalkError as error:
                if len(files) == 1:
                    raise
                haul.skipped.append(
                    Skipped(str(file.path), "its format is unknown" if str(error) == UNKNOWN else str(error))
                )
            if room < 0:
                raise MemwalkError(f"It has more than {MOST_RECORDS:,} records, which is the limit.")
    if not read:
        raise MemwalkError(
            next((f"{one.place}: {one.reason}" for one in haul.skipped if one.reason[0].isupper()), UNKNOWN)
        )
    # A service's archive also holds tables of logins and comments, which are no diary.
    from_service = path.is_file() and any(name in SERVICES for name, *_ in read)
    for name, file, items in read:
        if name == PLAIN and from_service:
            haul.skipped.append(Skipped(str(file.path), "it is one of the service's other tables"))
        else:
            haul.formats += [name] * (name not in haul.formats)
            _add(haul, file, items)
    if "Memwalk" not in haul.formats:
        haul.records.sort(key=lambda record: moment_of(record.when, setting))
    haul.attachments = max(len(files) - len(texts), sum(record.attachments for record in haul.records))
    return haul
