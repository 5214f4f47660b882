"""Daylio's CSV export: a mood, activities and a note for each moment."""

from collections.abc import Iterator

from assistant.importers.moments import Moments, at_time
from assistant.importers.records import Found, Record, Setting, Writer, day_of
from assistant.importers.sheets import Row, Sheet, without_html


def fits(headings: list[str]) -> bool:
    return {"full date", "mood"} <= set(headings)


def read(sheet: Sheet, setting: Setting) -> Iterator[Found]:
    moments = Moments(sheet.column("full date"), setting)

    def moment(row: Row) -> Record:
        when = day_of(moments(row("full date")))
        if row("time"):
            when = at_time(when, row("time"))
        writer = Writer("daylio", when)
        writer.sentence("note", "misc", ("Mood: ", "detail", row("mood")))
        for activity in row("activities").split("|"):
            writer.sentence("did", None, ("", "do", activity))
        writer.remark(row("scales"))
        for words in row("note title"), row("note"), *row.overflow:
            writer.prose(without_html(words))
        return writer.record(str(when))

    return sheet.each(moment)
