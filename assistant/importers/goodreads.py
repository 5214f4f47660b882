"""Goodreads' library export. A book counts when it has a Date Read; Date Added is no substitute."""

import re
from collections.abc import Iterator

from assistant.importers.moments import Moments
from assistant.importers.records import Found, Record, Setting, Skip, Writer, figure
from assistant.importers.sheets import Row, Sheet, number_in, without_html

SERIES = re.compile(r" \([^()]*#\d[^()]*\)$")


def fits(headings: list[str]) -> bool:
    return {"title", "author", "date read"} <= set(headings)


def read(sheet: Sheet, setting: Setting) -> Iterator[Found]:
    moments = Moments(sheet.column("date read", "date added"), setting)

    def reading(row: Row) -> Record:
        title, shelf = SERIES.sub("", row("title")), row("exclusive shelf").lower()
        if not title:
            raise Skip("it names no book")
        if not row("date read"):
            raise Skip(f"“{title}” " + ("has no Date Read" if shelf in ("read", "") else f"is on the shelf {shelf}"))
        writer, stars = Writer("goodreads", moments(row("date read"))), number_in(row("my rating"))
        writer.sentence(
            "did",
            "read",
            ("", "do", "Finished reading"),
            (" ", "thing", title),
            (" by ", "detail", row("author")),
            (", rated ", "amount", f"{figure(stars)} stars" if stars else ""),
        )
        writer.remark("\n".join(filter(None, (without_html(row(name)) for name in ("my review", "private notes")))))
        return writer.record(f"{writer.when} {title} {row('author')}")

    return sheet.each(reading)
