"""Letterboxd's diary.csv and reviews.csv. "Date" is the day logged, and "Watched Date" the day seen."""

from collections.abc import Iterator

from assistant.importers.moments import Moments
from assistant.importers.records import Found, Record, Setting, Skip, Writer, figure
from assistant.importers.sheets import Row, Sheet, number_in, without_html


def fits(headings: list[str]) -> bool:
    return {"name", "watched date"} <= set(headings)


def read(sheet: Sheet, setting: Setting) -> Iterator[Found]:
    moments = Moments(sheet.column("watched date", "date"), setting)

    def viewing(row: Row) -> Record:
        if not row("name"):
            raise Skip("it names no film")
        writer, stars = Writer("letterboxd", moments(row("watched date"))), number_in(row("rating"))
        rating = ", rated ", "amount", f"{figure(stars)} stars" if stars else ""
        writer.sentence("did", "film", ("", "do", "Watched"), (" ", "thing", row("name")), rating)
        writer.remark(row("tags") and f"Tags: {row('tags')}")
        writer.remark(without_html(row("review")))
        return writer.record(f"{writer.when} {row('name')} {row('year')}")

    return sheet.each(viewing)
