"""Any table with a column of dates and a column of text. Its other cells follow the text, each after its heading."""

from collections.abc import Iterator

from assistant.importers.moments import Moments, at_time
from assistant.importers.records import Found, Record, Setting, Skip
from assistant.importers.sheets import Row, Sheet

DATE_WORDS = ("date", "datetime", "timestamp", "at", "when", "day", "created", "time")
TEXT_WORDS = {
    "text", "say", "entry", "note", "notes", "title", "body", "content", "description", "what", "event", "memory",
    "message", "journal", "diary", "comment", "comments", "summary", "details", "activity",
}  # fmt: skip


def _date_column(headings: list[str]) -> str | None:
    return next((name for word in DATE_WORDS for name in headings if word in name.split()), None)


def _text_columns(headings: list[str]) -> list[str]:
    others = [name for name in headings if name and name != _date_column(headings)]
    named = [name for name in others if TEXT_WORDS & set(name.split()) and name.split()[-1] not in ("id", *DATE_WORDS)]
    return named or (others if len(others) == 1 else [])


def fits(headings: list[str]) -> bool:
    return bool(_date_column(headings) and _text_columns(headings)) and all(len(name) < 40 for name in headings)


def read(sheet: Sheet, setting: Setting) -> Iterator[Found]:
    dated, texts = _date_column(sheet.headings) or "", _text_columns(sheet.headings)
    moments = Moments(sheet.column(dated), setting)

    def entry(row: Row) -> Record:
        when = moments(row(dated))
        if dated != "time" and row("time"):
            when = at_time(when, row("time"))
        if row.overflow and sheet.headings[-1] not in texts:
            raise Skip("it has more cells than the header")
        # Commas in a last cell that was typed without quotes.
        text = ", ".join(["\n".join(filter(None, row.all(*texts))), *row.overflow])
        others = zip(sheet.headings, row.cells, strict=False)
        labelled = [
            f"{name} {cell}".strip()
            for name, cell in others
            if cell and name not in (dated, "time", *texts) and name.split()[-1:] != ["id"]
        ]
        text = ", ".join([text, *labelled]) if text else text
        return Record(text, when, f"table {when} {' '.join(text.split())}")

    return sheet.each(entry)
