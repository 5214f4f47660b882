"""jrnl's journal files, whose entries open with a date and time, in brackets or (in old files) without."""

import re
from collections.abc import Iterator

from assistant.importers.moments import Moments
from assistant.importers.records import Found, Record, Setting, each

# The format is the user's choice, so a header is known by a year or a numeric date: "[1]" and "[12:55]" have neither.
BRACKETED = re.compile(
    r"^\[([^\]\n]{0,30}(?:\b\d{4}\b\W+\w|\w\W+\d{4}\b|\d\d?[./-]\d\d?[./-]\d\d)[^\]\n]{0,30})\](?![(:]) ?", re.M
)
BARE = re.compile(r"^(\d{1,4}[./-]\d\d?[./-]\d{1,4} \d\d?:\d\d(?::\d\d)?(?: [AP]M)?) ", re.M)
STAR = re.compile(r"\A([^\n]*?) ?(?<!\*)\*$", re.M)


def fits(text: str) -> bool:
    return bool(BRACKETED.match(text.lstrip()) or BARE.match(text.lstrip()))


def read(text: str, setting: Setting) -> Iterator[Found]:
    headers = list((BRACKETED if text.lstrip().startswith("[") else BARE).finditer(text))
    moments = Moments((header[1] for header in headers), setting)

    def entries() -> Iterator[tuple[str, tuple[str, str]]]:
        line, counted = 1, 0
        for header, end in zip(headers, [*(later.start() for later in headers[1:]), len(text)], strict=False):
            line, counted = line + text.count("\n", counted, header.start()), header.start()
            yield f"line {line}", (header[1], text[header.end() : end])

    def entry(found: tuple[str, str]) -> Record:
        when, words = moments(found[0]), STAR.sub(r"\1", found[1].strip())
        title = words.partition("\n")[0]
        return Record(words, when, f"jrnl {when} {title}")

    return each(entries(), entry)
