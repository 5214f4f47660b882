"""What the page and other programs browse: the timeline, and the people, places and things."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from assistant.dialogue import wording
from assistant.dialogue.cards import cards_for
from assistant.dialogue.reply import Card
from assistant.language.pronouns import is_pronoun
from memory_store.errors import MemwalkError
from memory_store.graph import Memory
from memory_store.history import Position, position_of
from memory_store.roles import NAMING_ROLES, PERSON_ROLES
from memory_store.store import Store
from memory_store.words import fold, name_key

PAGE, MOST_NAMES = 40, 120
KINDS = {"people": PERSON_ROLES, "places": ("place",), "things": ("thing",)}


@dataclass(frozen=True)
class Page:
    """`next` asks for the page after this one."""

    memories: list[Card]
    next: str | None


@dataclass(frozen=True)
class Name:
    name: str
    mentions: int


@dataclass(frozen=True)
class Profile:
    name: str
    also_called: list[str]
    known: list[str]
    days: int
    first_seen: str | None
    last_seen: str | None
    facts: list[Card]


def _position(spelt: str | None) -> Position | None:
    try:
        day, order, number = (spelt or "").split("_")
        return date.fromisoformat(day), float(order), int(number[:15])
    except ValueError:
        if spelt:
            raise MemwalkError("“before” must be the “next” of an earlier page.") from None
        return None


def timeline(
    store: Store,
    today: date,
    words: str = "",
    name: str = "",
    ids: Sequence[int] | None = None,
    before: str | None = None,
) -> Page:
    """Newest first: every memory, those with all the `words`, the episodes with a `name`, or those with the `ids`."""
    with store.transaction():
        keys = store.entities.keys_of(name) if name else ()
        found = store.history.page(PAGE + 1, _position(before), keys, store.containing(words) if words.strip() else ids)
        following = "_".join(map(str, position_of(found[PAGE - 1]))) if len(found) > PAGE else None
        return Page(cards_for(store, found[:PAGE], today), following)


def names(store: Store, kind: str, words: str = "") -> list[Name]:
    with store.transaction():
        tally, wanted = store.entities.tally(*KINDS[kind]), fold(words.strip())
    return [Name(name, count) for name, count in tally if wanted in fold(name) and not is_pronoun(name)][:MOST_NAMES]


def _current(store: Store, facts: Sequence[Memory]) -> list[Memory]:
    """Less those that a later entry has ended."""
    latest = {one.slot: one.passage.entry_id for one in store.memories.in_slots({f.slot for f in facts if f.slot})}
    return [fact for fact in facts if not fact.slot or latest[fact.slot] == fact.passage.entry_id]


def profile(store: Store, name: str, today: date) -> Profile:
    with store.transaction():
        entities = store.entities
        keys = entities.keys_of(name)
        met = store.history.meetings(NAMING_ROLES, keys).values()
        roles = ["with"] if entities.is_person(name) else [r for r in ("place", "thing") if entities.was(name, r)]
        links = [walk[0] for role in roles for walk in entities.around(name, role) if len(walk) == 1]
        others = [walk[-1].object for walk in entities.aliases(name)]
        known = [f"{link.relation} {link.object}" for link in links if name_key(link.object) not in keys]
        ends = [
            wording.day_name(pick(day for one in met for day in (one.first, one.last)), today)
            for pick in (min, max)
            if met
        ]
        facts = cards_for(store, _current(store, store.history.facts(keys))[-PAGE:], today)
        first, last = ends or (None, None)
        return Profile(name, others, list(dict.fromkeys(known)), sum(one.days for one in met), first, last, facts)
