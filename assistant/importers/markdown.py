"""Markdown daily notes: one entry a file, dated by its name, its folders, its front matter or its title."""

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
EMBED = re.compile(r"!\[\[[^\]\n]+\.\w{3,4}(?:\|[^\]\n]*)?\]\]|!\[[^\]\n]*\]\([^)\n]+\)")


def _dates_for(path: PurePosixPath, text: str) -> Iterator[str]:
    front = FRONT_MATTER.match(text)
    stated = re.findall(r"^(?:date|created): *(.*)", front[1], re.M | re.I) if front else []
    title = TITLE.match(text, front.end() if front else 0)
    for words in path.stem, *stated, "/".join(path.with_suffix("").parts[-3:]), title[1] if title else "":
        if found := YEAR_FIRST.search(words):
            yield "-".join(found.groups())
        elif found := NUMERIC.search(words) or WORDED.search(words):
            yield found[0]


def read(path: PurePosixPath, text: str, neighbours: list[str], setting: Setting) -> Iterator[Found]:
    """`neighbours` are the names of the other notes, which settle the order of day and month."""

    def note(words: str) -> Record:
        if not (dated := next(_dates_for(path, words), None)):
            raise Skip("it has no date in its name, front matter or title")
        day = Moments([dated, *neighbours] if NUMERIC.search(dated) else [], setting)(dated)
        return Record(words.strip(), day, f"markdown {day} {path.stem}", attachments=len(EMBED.findall(words)))

    return each([("", text)], note)
