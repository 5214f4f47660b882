"""Recognises a file by its content, and hands it to its importer."""

import csv
import io
import json
from collections.abc import Iterator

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
from assistant.importers.files import File
from assistant.importers.records import Found, Setting
from assistant.importers.sheets import Sheet
from assistant.tables import find_table
from memory_store.errors import MemwalkError

SERVICES = {"Letterboxd": letterboxd, "Goodreads": goodreads, "Strava": strava, "Daylio": daylio}
DOCUMENTS = {"Day One": dayone, "Google Timeline": timeline}
PLAIN = "a table of dates and text"
UNKNOWN = (
    "I do not know this format. I read iCalendar, Day One, jrnl, Markdown daily notes, Letterboxd's diary, Goodreads, "
    "Strava, Daylio, Google Timeline, vCard, CSV with a date and a text column, and my own export."
)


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


def recognised(file: File, neighbours: list[str], setting: Setting) -> tuple[str, Iterator[Found]]:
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
