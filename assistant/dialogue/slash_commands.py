"""The commands that begin with a slash, which take their text as it is."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date

from assistant.dialogue import telling
from assistant.dialogue.quoting import evidence_for
from assistant.dialogue.reply import Reply
from assistant.dialogue.turn import Outcome, Turn
from assistant.language.dates import Clock, resolve
from assistant.language.time_words import MONTHS, WEEKDAYS, normal_form
from assistant.looking_back import requests

COMMAND = re.compile(r"\s*/(note|find|recap|show|onthisday|upcoming|unseen)(?:[ \t]+|\r?\n|$)(.*)", re.I | re.S)
DAY_PREFIX = re.compile(r"(\d{4}-\d\d-\d\d)(?::?\s+)(?=\S)|([^:\n]{3,40})(?::\s+|\r?\n\s*)(?=\S)")
DAY_WORDS = re.compile(
    rf"(?:(?:{'|'.join((*MONTHS, *WEEKDAYS))}|yesterday|today|last|night|day|ago|[\d/.-]+(?:th)?)(?: |$))+"
)
MOST_FOUND = 20
LISTS: dict[str, Callable[[Turn], Outcome]] = {
    "onthisday": requests.on_this_day,
    "upcoming": requests.coming_up,
    "unseen": requests.not_seen,
}


def filed_day(text: str, clock: Clock) -> tuple[date | None, str]:
    """Split "3 May: words" into the day and the words."""
    found = DAY_PREFIX.match(text)
    if found and DAY_WORDS.fullmatch(normal_form(phrase := found[1] or found[2])) and not phrase.isdigit():
        days = resolve(phrase, clock)
        if days and days.first == days.last:
            return days.first, text[found.end() :]
    return None, text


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
