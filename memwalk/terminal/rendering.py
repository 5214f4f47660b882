"""Draws replies with Rich. Users' words go in as Text, so they are never read as markup or as escape codes."""

import re
import sys
from collections.abc import Iterator, Sequence
from datetime import date

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from assistant.dialogue.reply import Edge, End, Evidence, Reply
from assistant.dialogue.wording import day_name
from memory_store.errors import MemwalkError

CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
INDENT = 6
MOST_PATHS, MOST_QUOTES = 4, 20
STYLE_OF_ACT = {
    "answered": "bold",
    "error": "red",
    "confirm": "yellow",
    "clarify": "yellow",
    "saved": "green",
    "corrected": "green",
}


def plain(words: str, style: str = "") -> Text:
    return Text(CONTROLS.sub("\ufffd", words.replace("\r\n", "\n")), style)


def drawn(path: Sequence[Edge], weighted: bool) -> Text:
    """World knowledge has dotted edges."""

    def node(end: End) -> Text:
        return plain(f"[{end.name}]", "cyan") if end.memory else plain(end.name, "magenta")

    line = node(path[0].source)
    for edge in path:
        rule, name = "┄" if edge.world else "─", edge.relation + (f" {edge.weight:.2f}" if weighted else "")
        arrow = f" ←{name}{rule} " if edge.backward else f" {rule}{name}→ "
        line = Text.assemble(line, plain(arrow, "dim"), node(edge.target))
    return line


def quoted(evidence: Sequence[Evidence], opening: str, today: date) -> Iterator[Text]:
    for item in evidence[:MOST_QUOTES]:
        told = day_name(date.fromisoformat(item.told), today)
        yield Text.assemble((f"{opening} {told}: ", "dim"), plain(f"“{item.excerpt}”", "italic"))
    if len(evidence) > MOST_QUOTES:
        yield Text(f"…and {len(evidence) - MOST_QUOTES} more.", "dim")


def lines_of(reply: Reply, today: date) -> Iterator[Text]:
    yield plain(reply.text, "" if "\n" in reply.text and reply.act == "answered" else STYLE_OF_ACT.get(reply.act, ""))
    yield from (drawn(path, reply.weighted) for path in reply.paths[: None if reply.weighted else MOST_PATHS])
    if reply.act != "confirm" and not reply.sections:
        yield from quoted(reply.evidence, "You said, on", today)
        yield from quoted(reply.nearest, "Not counted, from", today)


def show(console: Console, reply: Reply, today: date) -> None:
    for line in lines_of(reply, today):
        if console.is_terminal:
            console.print(Padding(line, (0, 0, 0, INDENT), expand=False))
        else:
            console.print(line, soft_wrap=True)


def confirm(question: str) -> None:
    Console(soft_wrap=True).print(plain(f"{question} (yes or no) "), end="")
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise MemwalkError("Nothing was changed.")
