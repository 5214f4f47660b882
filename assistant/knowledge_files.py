"""Reads world knowledge from a user's files: tables (CSV or TSV) and N-Triples, gzipped or not."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO
from urllib.parse import unquote

from memory_store.errors import MemwalkError
from memory_store.graph import Link
from memory_store.words import words_of

NAME_COLUMNS = ("name", "title")
SEPARATORS = ",\t;"
LINES_BEFORE_HEADER = 20
LONGEST_NAME, MOST_EDGES = 200, 5_000_000
# Spellings of the relation that leads on from a category to a wider one.
IS_A = frozenset(("type", "kind", "category", "is a", "instance of", "sub class of", "subclass of"))
NODE = r"<[^<>\s]*>|_:\S+"
TRIPLE = re.compile(
    rf'\s*({NODE})\s*(<[^<>\s]*>)\s*({NODE}|"((?:[^"\\]|\\.)*)"(?:@([A-Za-z0-9-]+)|\^\^<[^<>]*>)?)\s*\.\s*(?:#.*)?'
)
LABELS = ("label", "name", "pref label")


def relation_named(heading: str) -> str:
    name = " ".join(words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)))
    return "is a" if name in IS_A else name


def table_links(lines: Iterator[str]) -> Iterator[Link]:
    """The column called name or title, else the first, is the subject. A cell may list several values with |."""
    opening = list(islice(lines, LINES_BEFORE_HEADER))
    splits = [
        (number, separator, [relation_named(cell) for cell in next(csv.reader([line], delimiter=separator), [])])
        for number, line in enumerate(opening)
        for separator in SEPARATORS
    ]
    headers = [split for split in splits if len(list(filter(None, split[2]))) > 1]
    if not headers:
        raise MemwalkError("I found no header row with a name column and at least one other.")
    start, separator, relations = next((split for split in headers if set(split[2]) & set(NAME_COLUMNS)), headers[0])
    subject = next(
        (n for n, name in enumerate(relations) if name in NAME_COLUMNS), relations.index(next(filter(None, relations)))
    )
    rows = csv.reader(chain(opening[start + 1 :], lines), delimiter=separator, skipinitialspace=True, strict=True)
    for row in rows:
        cells = [" ".join(cell.split()) for cell in row]
        if any(cells[len(relations) :]):
            raise MemwalkError(f"Line {start + 1 + rows.line_num} has more cells than the header.")
        if len(cells) > subject and [relation_named(cell) for cell in cells[: subject + 1]] != relations[: subject + 1]:
            pairs = (pair for n, pair in enumerate(zip(relations, cells, strict=False)) if n != subject and pair[0])
            yield from (
                Link(cells[subject], relation, value.strip()) for relation, cell in pairs for value in cell.split("|")
            )


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else " " if code in "tbnrf" else code

    return re.sub(r"\\(u[0-9A-Fa-f]{4}|U00(?:0[0-9A-Fa-f]|10)[0-9A-Fa-f]{4}|.)", character, text)


def _last_segment(node: str) -> str:
    return unquote(_unescaped(re.split("[/#]", node.strip("<>"))[-1])).replace("_", " ")


def triple_links(lines: Iterable[str]) -> Iterator[Link]:
    """A node is called by its English label where the file gives one, and else by the end of its address."""
    labels, triples = {}, []
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if not (found := TRIPLE.fullmatch(line.rstrip())):
            raise MemwalkError(f"Line {number} is not an N-Triples statement.")
        subject, predicate, target, literal, language = found.groups()
        relation = relation_named(_last_segment(predicate))
        if language and language.lower().split("-")[0] != "en":
            continue
        if literal is not None and relation in LABELS:
            labels[subject] = _unescaped(literal)
        else:
            triples.append((subject, predicate, target, literal))

    def name(node: str) -> str:
        return labels.get(node) or ("" if node.startswith("_:") else _last_segment(node))

    for subject, predicate, target, literal in triples:
        yield Link(
            name(subject), relation_named(name(predicate)), name(target) if literal is None else _unescaped(literal)
        )


def read_links(name: str, file: IO[bytes]) -> Iterator[Link]:
    """The file's name says its format."""
    name = name.lower()
    lines = io.TextIOWrapper(gzip.GzipFile(fileobj=file) if name.endswith(".gz") else file, "utf-8-sig", newline="")
    try:
        links = triple_links(lines) if name.removesuffix(".gz").endswith(".nt") else table_links(lines)
        for number, link in enumerate(links):
            if number == MOST_EDGES:
                raise MemwalkError(f"The file has more than {MOST_EDGES:,} facts, which is the limit.")
            if all(words_of(text) and len(text) <= LONGEST_NAME for text in (link.subject, link.relation, link.object)):
                yield link
    except UnicodeError:
        raise MemwalkError("The file is not UTF-8 text; save it as “CSV UTF-8” and try again.") from None
    except (csv.Error, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise MemwalkError(f"The file is damaged: {error}.") from None
