"""Markdown notes: an entry for each dated heading, or a file dated by its name, folders or front matter."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from assistant.importers.moments import NUMERIC, Moments
from assistant.importers.records import Found, Record, Setting, Skip, each

YEAR_FIRST = re.compile(r"(?<!\d)((?:18|19|20)\d\d)[-_./ ]?(\d\d)[-_./ ]?(\d\d)(?!\d)")
WORDED = re.compile(r"(?:\d\d?(?:st|nd|rd|th)? [^\W\d]{3,}\.?|[^\W\d]{3,}\.? \d\d?(?:st|nd|rd|th)?),? \d{4}")
FRONT_MATTER = re.compile(r"---\n(.*?\n)---", re.S)
# Dates in the body are appointments and due dates, so only a title that opens the note counts.
TITLE = re.compile(r"\s*#+ (.*)")
HEADING = re.compile(r"^#+ .*", re.M)
EMBED = re.compile(r"!\[\[[^\]\n]+\.\w{3,4}(?:\|[^\]\n]*)?\]\]|!\[[^\]\n]*\]\([^)\n]+\)")


def _date_in(words: str) -> str | None:
    if found := YEAR_FIRST.search(words):
        return "-".join(found.groups())
    return found[0] if (found := NUMERIC.search(words) or WORDED.search(words)) else None


def _dates_for(path: PurePosixPath, text: str) -> Iterator[str]:
    front = FRONT_MATTER.match(text)
    stated = re.findall(r"^(?:date|created): *(.*)", front[1], re.M | re.I) if front else []
    title = TITLE.match(text, front.end() if front else 0)
    for words in path.stem, *stated, "/".join(path.with_suffix("").parts[-3:]), title[1] if title else "":
        yield from filter(None, [_date_in(words)])


def _sections(path: PurePosixPath, text: str) -> list[tuple[str, str]]:
    """A file whose name is no day may hold many. What comes before the first goes with it."""
    dated = [(found.start(), day) for found in HEADING.finditer(text) if (day := _date_in(found[0]))]
    if not dated or _date_in(path.stem) or (len(dated) == 1 and any(_dates_for(path, text))):
        return [("", text)]
    starts = [start for start, _ in dated]
    sections = [(day, text[start:end]) for (start, day), end in zip(dated, [*starts[1:], None], strict=True)]
    return [(sections[0][0], f"{sections[0][1]}\n{text[: starts[0]]}"), *sections[1:]]


def read(path: PurePosixPath, text: str, neighbours: list[str], setting: Setting) -> Iterator[Found]:
    """`neighbours` are the names of the other notes, which settle the order of day and month."""

    sections = _sections(path, text)
    neighbours = [*neighbours, *(place for place, _ in sections if NUMERIC.fullmatch(place))]

    def note(words: str) -> Record:
        if not (dated := next(_dates_for(path, words), None)):
            raise Skip("it has no date in its name, front matter or title")
        day = Moments([dated, *neighbours] if NUMERIC.search(dated) else [], setting)(dated)
        return Record(words.strip(), day, f"markdown {day} {path.stem}", attachments=len(EMBED.findall(words)))

    return each(sections, note)
