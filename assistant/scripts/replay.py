"""Runs a dialogue script against a fresh store, and judges each answer."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from assistant.conversation import Assistant
from assistant.dialogue.reply import Reply
from assistant.dialogue.turn import Models
from assistant.language.zones import date_order_named, zone_named
from assistant.scripts.judge import Verdict, judge
from memory_store.errors import MemwalkError
from memory_store.knowledge import STARTER
from memory_store.store import open_store


@dataclass(frozen=True)
class Line:
    id: str
    at: datetime
    say: str
    kind: str = ""
    expect: dict[str, Any] | None = None
    evidence: tuple[str, ...] = ()
    confirm: bool = False


@dataclass(frozen=True)
class Script:
    name: str
    zone: str
    date_order: str
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Played:
    line: Line
    reply: Reply
    verdict: Verdict | None  # None for a message that expects nothing


def _line(number: int, fields: dict[str, Any]) -> Line:
    if not isinstance(fields["say"], str) or not isinstance(fields.get("expect", {}), dict):
        raise TypeError("say must be text, and expect an object")
    told = str(fields.get("id", number)), datetime.fromisoformat(fields["at"]), fields["say"]
    return Line(
        *told,
        fields.get("kind", ""),
        fields.get("expect"),
        tuple(fields.get("evidence", ())),
        bool(fields.get("confirm")),
    )


def read_script(path: Path) -> Script:
    header, lines, number = None, [], 0
    try:
        for number, row in enumerate(path.read_text("utf-8-sig").split("\n"), 1):
            if row.strip() and header:
                lines.append(_line(number, json.loads(row)))
            elif row.strip():
                fields = json.loads(row)
                header = zone_named(fields["zone"]).key, date_order_named(fields["date_order"])
    except KeyError as error:
        raise MemwalkError(f"Line {number} of {path} has no {error}.") from None
    except (OSError, UnicodeError) as error:
        raise MemwalkError(f"I could not read {path} as UTF-8 text: {getattr(error, 'strerror', error)}.") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise MemwalkError(f"Line {number} of {path} is not a script line: {error}.") from None
    if not header:
        raise MemwalkError(f"{path} is empty.")
    return Script(path.stem, *header, tuple(lines))


def play(assistant: Assistant, script: Script) -> Iterator[Played]:
    for line in script.lines:
        reply = assistant.say(line.say, line.at)
        if line.confirm and reply.act == "confirm":
            assistant.say("yes", line.at)
        yield Played(line, reply, judge(reply.answer, line.expect) if line.expect else None)


@contextmanager
def scratch_assistant(models: Models, script: Script, starter: Path | None = STARTER) -> Iterator[Assistant]:
    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder, "memory.db"), starter=starter) as store:
        yield Assistant(store, models, zone_named(script.zone), script.date_order)
