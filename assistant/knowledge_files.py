"""Reads world knowledge from a user's files: tables (CSV or TSV) and N-Triples, gzipped or not."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import IO
from urllib.parse import unquote

from assistant.tables import find_table
from memory_store.errors import MemwalkError
from memory_store.graph import Link
from memory_store.words import words_of

NAME_COLUMNS = ("name", "title")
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
    table = find_table(lines, lambda headings: set(headings) & set(NAME_COLUMNS), any)
    if not table:
        raise MemwalkError("I found no header row with a name column and at least one other.")
    relations = list(map(relation_named, table.header))
    subject = min(range(len(relations)), key=lambda n: (relations[n] not in NAME_COLUMNS, not relations[n]))
    for line, row in table.rows:
        cells = [" ".join(cell.split()) for cell in row]
        if any(cells[len(relations) :]):
            raise MemwalkError(f"Line {line} has more cells than the header.")
        pairs = (pair for n, pair in enumerate(zip(relations, cells, strict=False)) if n != subject and pair[0])
        for relation, cell in pairs if len(cells) > subject else ():
            yield from (Link(cells[subject], relation, value.strip()) for value in cell.split("|"))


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
