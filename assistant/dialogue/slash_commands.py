"""The commands that begin with a slash, which take their text as it is."""

import re
from collections.abc import Callable
from dataclasses import replace

from assistant.dialogue import telling
from assistant.dialogue.quoting import evidence_for
from assistant.dialogue.reply import Reply
from assistant.dialogue.turn import Outcome, Turn
from assistant.language.headings import filed_day
from assistant.looking_back import requests

COMMAND = re.compile(r"\s*/(note|find|recap|show|onthisday|upcoming|unseen)(?:[ \t]+|\r?\n|$)(.*)", re.I | re.S)
MOST_FOUND = 20
LISTS: dict[str, Callable[[Turn], Outcome]] = {
    "onthisday": requests.on_this_day,
    "upcoming": requests.coming_up,
    "unseen": requests.not_seen,
}


def note(turn: Turn, text: str) -> Outcome:
    day, words = filed_day(text, turn.clock)
    return telling.tell(replace(turn, text=words), turn.models.reader.read(words), None, day)


def find(turn: Turn, words: str) -> Outcome:
    ids = turn.store.containing(words)
    found = evidence_for(turn.store, turn.store.memories.get(ids[:MOST_FOUND]))
    text = f"The best {MOST_FOUND} of {len(ids)}:" if len(ids) > MOST_FOUND else "Found:"
    return turn.only(Reply(text if ids else "No entry has those words.", "answered", evidence=found))


def run(turn: Turn, only_asks: bool) -> Outcome | None:
    if not (command := COMMAND.match(turn.text)) or (only_asks and command[1].lower() == "note"):
        return None
    name, words = command[1].lower(), command[2]
    if name in LISTS:
        return LISTS[name](turn)
    if name != "recap" and not words.strip():
        return turn.only(Reply(f"Put the words after /{command[1]}. Nothing was saved.", "clarify"))
    return {"note": note, "find": find, "recap": requests.recap_named, "show": requests.show}[name](turn, words)
