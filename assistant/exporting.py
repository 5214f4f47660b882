"""Writes a store out: whole as JSON Lines, or as Markdown, CSV or GraphML for other programs."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from assistant.dialogue import wording
from memory_store.graph import Edit, Entry
from memory_store.roles import NAMING_ROLES
from memory_store.store import Store

GRAPHML = "http://graphml.graphdrawing.org/xmlns"
FACTS_A_LINE = 1000
# What a Markdown viewer would take for HTML, a remote image or one of our headings.
MARKUP = re.compile(r"<|!(?=\[)|^#", re.M)
FORMULA = re.compile(r"\s*[=+@＝＋＠－-]|[\t\r\n]")
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _edit_json(edit: Edit) -> dict[str, Any]:
    target = edit.target and {"entry": edit.target.entry_id, "span": [edit.target.start, edit.target.end]}
    return {"kind": edit.kind, "span": [edit.source.start, edit.source.end], "target": target, "change": edit.change}


def _day(entry: Entry) -> date:
    return entry.day or entry.at.date()


def _by_day(store: Store) -> list[Entry]:
    with store.transaction():
        return sorted(store.journal.entries(), key=lambda entry: (_day(entry), entry.at))


def as_json_lines(store: Store) -> Iterator[str]:
    """A line for each entry, in the order saved, with the edits made in it; then any knowledge that was loaded."""
    with store.transaction():
        entries, edits, known = store.journal.entries(), store.journal.edits(), store.knowledge.loaded()
    made_in = defaultdict(list)
    for edit in edits:
        made_in[edit.source.entry_id].append(_edit_json(edit))
    for entry in entries:
        record = {"say": entry.text, "at": entry.at.isoformat(), "id": entry.id, "origin": entry.origin}
        record |= {"zone": entry.zone, "date_order": entry.date_order} | ({"day": str(entry.day)} if entry.day else {})
        yield json.dumps(record | {"edits": made_in[entry.id]}, ensure_ascii=False) + "\n"
    for start in range(0, len(known), FACTS_A_LINE):
        facts = [[link.subject, link.relation, link.object] for link in known[start : start + FACTS_A_LINE]]
        yield json.dumps({"knowledge": facts}, ensure_ascii=False) + "\n"


def as_markdown(store: Store) -> Iterator[str]:
    for day, entries in groupby(_by_day(store), _day):
        yield f"## {day}, {day:%A}\n\n"
        for entry in entries:
            yield ("" if entry.day else f"**{entry.at:%H:%M}** ") + MARKUP.sub(r"\\\g<0>", entry.text) + "\n\n"


def as_csv(store: Store) -> Iterator[str]:
    """The byte order mark tells spreadsheets that it is UTF-8, and an apostrophe that a cell is no formula."""
    sheet = io.StringIO()
    rows = csv.writer(sheet, quoting=csv.QUOTE_ALL)
    rows.writerow(["date", "time", "text"])
    for entry in _by_day(store):
        rows.writerow(
            [_day(entry), "" if entry.day else f"{entry.at:%T}", "'" * bool(FORMULA.match(entry.text)) + entry.text]
        )
    yield "\ufeff" + sheet.getvalue()


def as_graphml(store: Store) -> Iterator[str]:
    """Element by element, since a tree of a whole life takes over a gigabyte."""
    lines, ids = ['<?xml version="1.0" encoding="UTF-8"?>\n', f'<graphml xmlns="{GRAPHML}">\n'], dict[str, str]()

    def add(tag: str, attributes: dict[str, str], **values: str) -> None:
        element = Element(tag, attributes)
        for name, value in values.items():
            SubElement(element, "data", key=name).text = NOT_XML.sub("\ufffd", value)
        lines.append(tostring(element, "unicode") + "\n")

    for name in "label", "kind", "day", "topic", "said", "relation":
        owner = "edge" if name == "relation" else "node"
        add("key", {"id": name, "for": owner, "attr.name": name, "attr.type": "string"})
    lines.append('<graph edgedefault="directed">\n')

    def node(key: str, label: str, kind: str) -> str:
        if key not in ids:
            ids[key] = f"n{len(ids)}"
            add("node", {"id": ids[key]}, label=label, kind=kind)
        return ids[key]

    with store.transaction():
        entities = store.entities
        for memory in (memory for memory in store.memories.each() if not memory.repeat_of):
            own, day = f"m{memory.id}", str(memory.days.first) if memory.days.known else ""
            described = {"kind": memory.status, "day": day, "topic": memory.topic, "said": memory.text}
            add("node", {"id": own}, label=wording.summary(memory), **described)
            for part in (part for part in memory.parts if part.role not in ("when", "old")):
                key = entities.identity(part.text) if part.role in NAMING_ROLES else f"{part.role}: {part.text}"
                add("edge", {"source": own, "target": node(key, part.text, part.role)}, relation=part.role)
        for link in entities.links():
            source, target = (node(entities.identity(name), name, "name") for name in (link.subject, link.object))
            if source != target:
                add("edge", {"source": source, "target": target}, relation=link.relation)
    yield from [*lines, "</graph>\n</graphml>\n"]


FORMATS: dict[str, Callable[[Store], Iterator[str]]] = {
    "jsonl": as_json_lines,
    "markdown": as_markdown,
    "csv": as_csv,
    "graphml": as_graphml,
}
