"""Finds the header and the rows of a table, however it is separated and whatever title stands above it."""

import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from memory_store.words import words_of

SEPARATORS = ",\t;|"
LINES_BEFORE_HEADER = 20
LONGEST_CELL = 1_000_000


@dataclass(frozen=True)
class Table:
    """Each row comes with the number of its first line. Empty rows and repeats of the header are left out."""

    header: Sequence[str]
    rows: Iterator[tuple[int, list[str]]]


def heading(cell: str) -> str:
    return " ".join(words_of(cell))


def _rows(lines: Iterator[str], separator: str, header: Sequence[str], before: int) -> Iterator[tuple[int, list[str]]]:
    rows, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), before + 1
    for row in rows:
        cells = [cell.strip() for cell in row]
        if any(cells) and cells != header:
            yield line, cells
        line = before + rows.line_num + 1


def find_table(lines: Iterator[str], *wishes: Callable[[list[str]], object]) -> Table | None:
    """The header is the first line whose headings meet the first wish, else the second, and so on."""
    csv.field_size_limit(LONGEST_CELL)
    opening = list(islice(lines, LINES_BEFORE_HEADER))
    splits = [
        (
            number,
            separator,
            [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])],
        )
        for number, line in enumerate(opening, 1)
        for separator in SEPARATORS
    ]
    for wish in wishes:
        for number, separator, cells in splits:
            if len(list(filter(None, cells))) > 1 and wish(list(map(heading, cells))):
                return Table(cells, _rows(chain(opening[number:], lines), separator, cells, number))
    return None
