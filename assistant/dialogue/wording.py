"""Puts days, memories and results into plain sentences."""

import textwrap
from collections.abc import Sequence
from datetime import date
from itertools import groupby

from memory_store.graph import Days, Memory
from memory_store.quantities import Quantity
from qa_engine.modules import Result

MOST_LISTED = 8
PREPOSITIONS = ("at", "in", "to", "from", "on", "near", "around", "round", "along", "via", "for", "by", "with")
SAVED_AS = {
    "did": "Saved for {day}",
    "other": "Saved for {day}, as about someone else",
    "not": "Saved as not happening, for {day}",
    "wish": "Saved as a wish, not an event",
    "plan": "Saved as a plan for {day}",
    "fact": "Saved as a fact",
}
ACTIVITY_NAMES = {
    "misc": "Other", "tv": "TV", "diy": "DIY", "meal": "Meals", "film": "Films", "read": "Reading", "run": "Running",
    "walk": "Walking", "cycle": "Cycling", "swim": "Swimming", "hike": "Hiking", "cook": "Cooking", "buy": "Shopping",
    "pay": "Payments", "play-sport": "Sport", "watch-sport": "Watching sport", "fly": "Flights", "ill": "Illness",
}  # fmt: skip
HELP = """Tell me about your life, and ask me later. For example:
  ramen at Kizuki with Jon last night, then we saw Dune     saves two events
  my bike lock code is 4471                                 saves a fact
  where did we eat before Dune?   who with?                 asks, and follows up
  how many films this year?   what did I do last weekend?   counts, and looks back
  recap March   what's coming up?   on this day             reviews, and lists plans
  why?                                                      shows the weights and what lost
  no, it was Tuesday   Ana came too   don't count that one  corrects
  Kizuki is a ramen place   Jon is short for Jonathan       teaches
  undo   redo   forget the dinner with Sam                  takes back, or erases for good
  /note any text   /note 3 May: any text                    keeps words, and never obeys them
  /find boiler                                              finds entries by their words
I can't send reminders, give advice or look things up, and I read English only."""


def listed(items: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def activity_name(topic: str) -> str:
    return ACTIVITY_NAMES.get(topic, topic.replace("-", " ").capitalize())


def shortened(text: str, width: int = 60) -> str:
    return textwrap.shorten(text, width, placeholder="…") if " " in text[:width] else text[:width]


def day_name(day: date, today: date) -> str:
    return f"{day:%a} {day.day} {day:%b}" + (f" {day.year}" if day.year != today.year else "")


def days_name(days: Days, today: date) -> str:
    if not days.known:
        return "an unknown day"
    spell = {
        "day": lambda day: day_name(day, today),
        "month": lambda day: f"{day:%B %Y}",
        "year": lambda day: str(day.year),
    }
    return " to ".join(dict.fromkeys(map(spell[days.precision], (days.first, days.last))))


def _deed(memory: Memory) -> list[str]:
    """With its next word, where the tagger has cut "got engaged" in two."""
    deeds = memory.named("do", "detail")[:2]
    return deeds if memory.named("do")[:1] == deeds[:1] and " ".join(deeds) in memory.text else memory.named("do")[:1]


def _lead_of_company(memory: Memory) -> str | None:
    """As it was told: "sold to Ana", and nothing at all for "rang Ana"; None where nobody was there."""
    if not (first := next((part for part in memory.parts if part.role == "with"), None)):
        return None
    if first.lead and any(deed.lower().endswith(first.lead) for deed in memory.named("do")[:1]):
        return ""
    return first.lead if first.lead in ("to", "for", "from", "against") else "with"


def summary(memory: Memory) -> str:
    """A memory as its parts, so that a misreading shows."""
    parts = [part for part in memory.parts if part.role not in ("when", "old", "rel", "except")]
    if memory.status == "note" or not parts:
        return f"“{shortened(memory.text)}”"
    if memory.status == "fact":
        about = " ".join(part.text for part in parts if part.role != "value")
        return " → ".join(filter(None, [about, listed(memory.named("value"))]))
    deed, lead = _deed(memory), _lead_of_company(memory)
    words = [
        listed(memory.named("who")),
        *deed,
        listed(memory.named("with")) if lead == "" else "",
        listed(memory.named("thing") or memory.named("kind")),
    ]
    places = (part for part in parts if part.role == "place")
    for word, alike in groupby(places, lambda part: part.lead if part.lead in PREPOSITIONS else "at"):
        words.append(f"{word} {listed([part.text for part in alike])}")
    words += [f"{lead} {listed(memory.named('with'))}"] if lead else []
    extras = [text for text in memory.named("amount", "detail", "value") if text not in deed]
    return " ".join(filter(None, [*words, f"({', '.join(extras)})" if extras else ""]))


def short_name(memory: Memory) -> str:
    return next(iter(memory.named("thing") or memory.named("do", "place", "value")), memory.text)


def label(memory: Memory, today: date) -> str:
    """A memory's short name in a walk."""
    name = " ".join([*memory.named("do", "attr")[:1], *memory.named("thing")[:1]]) or summary(memory)
    return f"{shortened(name, 40)}, {days_name(memory.days, today)}"


def dated(memory: Memory, today: date) -> str:
    off = " (called off)" if memory.days.first > today else " (did not happen)"
    status = {"not": off, "plan": " (planned)", "wish": " (a wish)"}.get(memory.status, "")
    return f"{days_name(memory.days, today)}: {summary(memory)}{status}"


def _saved_as(memory: Memory, today: date) -> str:
    """Where the summary names whom it happened to, that says enough: a wife's death is not "someone else's news"."""
    status = "did" if memory.status == "other" and memory.named("who") else memory.status
    return SAVED_AS[status].format(day=days_name(memory.days, today))


def saved(memories: Sequence[Memory], day: date, today: date) -> str:
    understood = [memory for memory in memories if memory.status != "note"]
    if not understood:
        return f"Saved as a note for {day_name(day, today)}."
    if all(memory.repeat_of for memory in understood):
        return f"Saved. I had that already, so it counts once: {listed([summary(memory) for memory in understood])}."
    sentences = [
        f"{opening}: {'; '.join(map(summary, group))}."
        for opening, group in groupby(understood[:MOST_LISTED], lambda memory: _saved_as(memory, today))
    ]
    more = len(understood) - MOST_LISTED
    return " ".join(sentences) + (f" And {more} more." if more > 0 else "")


def stated(result: Result, today: date) -> str:
    match result.form:
        case "values":
            return listed(result.shown)
        case "number":
            return str(Quantity(result.value, result.unit) if result.unit else result.value)
        case "dates":
            return listed(list(dict.fromkeys(days_name(match.memory.days, today) for match in result.used)))
    return "Yes" if result.value else "No, not in what you told me"
