"""vCard 2.1, 3.0 and 4.0: what a card says of a person becomes facts about them."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

import vobject

from assistant.importers.records import Found, Record, Setting, Skip, Writer, each
from memory_store.entities import ALIAS
from memory_store.graph import Days, Link

CARD = re.compile(r"^BEGIN:VCARD", re.I | re.M)
# Taken out unread, so that a damaged photo does not cost its card.
MEDIA = re.compile(r"^(?:\w+\.)?(?:PHOTO|LOGO|SOUND|KEY)[;:].*\n(?:[ \t].*\n|[A-Za-z0-9+/=]+\n)*", re.I | re.M)
DAY = re.compile(r"(\d{4}|-)-?(\d\d)-?(\d\d)(?!\d)")
# Apple writes this year where it has none; it is a leap year.
NO_YEAR = 1604
CONTACTS = {"tel": "phone number", "email": "email address"}


def _lines(card: Any, *names: str) -> list[Any]:
    return [line for name in names for line in card.contents.get(name, [])]


def _text(value: Any) -> str:
    return " ".join(" ".join(value if isinstance(value, list) else [str(value)]).split())


def _label(card: Any, line: Any) -> str:
    """Apple labels a line by another of its group, and version 4.0 by its type."""
    labels = [other.value for other in _lines(card, "x-ablabel") if line.group and other.group == line.group]
    return " ".join(re.findall(r"[^\W_]+", next(iter(labels or line.params.get("TYPE", [])), ""))).lower()


def _name(card: Any) -> str:
    given = [_text(part) for line in _lines(card, "n")[:1] for part in (line.value.given, line.value.family)]
    whole = " ".join(filter(None, given)) or next((_text(line.value) for line in _lines(card, "fn")), "")
    if not whole:
        raise Skip("the card has no name")
    return whole


def _day(value: str) -> str:
    if not (found := DAY.match(value.strip())):
        return ""
    day = date(NO_YEAR if found[1] == "-" else int(found[1]), int(found[2]), int(found[3]))
    return f"{day.day} {day:%B}" + (f" {day.year}" if day.year != NO_YEAR else "")


def _attributes(card: Any) -> Iterator[tuple[str, str, str]]:
    """Each topic, with the words for it and its value."""
    yield from [("birthday", "birthday", day) for line in _lines(card, "bday") if (day := _day(line.value))][:1]
    for line in _lines(card, "anniversary", "x-anniversary", "x-abdate"):
        if line.name != "X-ABDATE" or _label(card, line) == "anniversary":
            yield "anniversary", "anniversary", _day(line.value)
    for line in _lines(card, "related", "x-abrelatednames"):
        if (label := _label(card, line)) and ":" not in line.value:
            yield "relation", label, _text(line.value)
    yield from (("relation", "spouse", _text(line.value)) for line in _lines(card, "x-spouse", "x-ms-spouse"))
    yield from (("employer", "employer", _text(line.value[:1])) for line in _lines(card, "org")[:1])
    yield from (("job", "job", _text(line.value)) for line in _lines(card, "title")[:1])
    for name, words in CONTACTS.items():
        yield from (("contact", words, _text(line.value).removeprefix("tel:")) for line in _lines(card, name))
    for address in (line.value for line in _lines(card, "adr")):
        lines = map(_text, (address.street, address.city, address.code, address.country))
        yield "contact", "address", ", ".join(filter(None, lines))


def read(text: str, setting: Setting) -> Iterator[Found]:
    # A card does not say since when it has held, so whatever the user has told outranks it.
    undated = Days(date.min, setting.now.date(), "year", vague=True)

    def person(lines: str) -> Record:
        lines, attached = MEDIA.subn("", lines)
        try:
            card = vobject.readOne(lines, allowQP=True)
        except (vobject.base.VObjectError, StopIteration, LookupError):
            raise Skip("the card is damaged") from None
        writer, name = Writer("vcard", setting.now), _name(card)
        writer.sentence("note", "misc", ("Contact: ", "who", name), days=undated)
        for topic, words, value in dict.fromkeys(_attributes(card)):
            if value:
                pieces = ("", "who", name), ("'s ", "attr", words), (" is ", "value", value)
                writer.sentence("fact", topic, *pieces, days=undated)
        for nickname in filter(None, (_text(line.value) for line in _lines(card, "nickname"))):
            pieces = ("", "who", name), ("'s ", "attr", "nickname"), (" is ", "value", nickname)
            writer.sentence("fact", "name", *pieces, days=undated, links=[Link(name, ALIAS, nickname)])
        writer.remark("\n".join(line.value for line in _lines(card, "note")))
        return writer.record(name, attached)

    cards = ("BEGIN:VCARD" + rest for rest in CARD.split(text)[1:])
    return each(((f"card {number}", card) for number, card in enumerate(cards, 1)), person)
