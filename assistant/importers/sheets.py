"""What the importers of tables share: rows by heading, and numbers and HTML in cells."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from assistant.importers.records import Found, Record, Skip, each
from assistant.language.amounts import read_number
from assistant.tables import Table, heading

TAG = re.compile(r"</?(?:[abiu]|em|strong|span|font|strike|[ou]l|div|blockquote|html|body)\b[^<>]*>", re.I)
BREAK = re.compile(r"<(?:br|/?p|/?li)\b[^<>]*>", re.I)


@dataclass(frozen=True)
class Row:
    headings: list[str]
    cells: list[str]

    def all(self, *names: str) -> list[str]:
        """Headings may repeat."""
        return [cell for name, cell in zip(self.headings, self.cells, strict=False) if name in names]

    def __call__(self, *names: str) -> str:
        return next(filter(None, self.all(*names)), "")

    @property
    def overflow(self) -> list[str]:
        return list(filter(None, self.cells[len(self.headings) :]))


class Sheet:
    def __init__(self, table: Table) -> None:
        self.headings = list(map(heading, table.header))
        self._rows = [(f"line {line}", Row(self.headings, cells)) for line, cells in table.rows]

    def column(self, *names: str) -> Iterator[str]:
        return (cell for _, row in self._rows for cell in row.all(*names))

    def each(self, read: Callable[[Row], Record]) -> Iterator[Found]:
        return each(self._rows, read)


def number_in(cell: str) -> float:
    digits = re.sub(r"['’\s]", "", unicodedata.normalize("NFKC", cell))
    if not re.fullmatch(r"(?:\d{1,12}(?:[.,]\d+)*)?", digits):
        raise Skip(f"“{cell[:40]}” is not a number")
    return read_number(digits) if digits else 0


def without_html(words: str) -> str:
    return html.unescape(TAG.sub("", BREAK.sub("\n", words))).strip()
