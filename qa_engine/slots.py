"""Fills the memory slots: candidates from the store, each with the words of its neighbours in the graph."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, islice
from typing import NamedTuple

from memory_store.entities import Entities
from memory_store.graph import ALWAYS, Days, Memory, Part
from memory_store.knowledge import Walk
from memory_store.store import Store
from memory_store.words import words_of
from qa_engine.lexicon import Lexicon
from qa_engine.query import Hop, Probe

FIRST_SLOTS, LEADING_HITS = 20, 4
NEAR_DAYS, NEAR_EPISODES, MOST_NEIGHBOURS, MOST_WORDS = 45, 6, 4, 60
SEARCHED_RARITY = 0.45
# A memory's words are compared with the question's field by field. The first OWN_FIELDS are its own parts.
FIELDS = (
    "do", "with", "who", "place", "thing", "detail", "attr", "value", "absent", "when",
    "text", "topic", "alias", "world", "sibling", "aside", "sitting", "trip",
)  # fmt: skip
OWN_FIELDS = 8
FIELD_OF_ROLE = {"rel": "attr", "kind": "thing", "amount": "detail", "old": "absent", "except": "absent"}


class Phrase(NamedTuple):
    """Words that describe a memory, with the edge (`part`) and the further edges (`walk`) that lead to them."""

    field: str
    words: Sequence[str]
    part: Part | None = None
    walk: Walk = ()


@dataclass(frozen=True, eq=False)
class Slot:
    memory: Memory
    phrases: tuple[Phrase, ...]
    siblings: tuple[Memory, ...]
    ended: date | None  # when a later fact took its place

    @property
    def words(self) -> list[str]:
        return [word for phrase in self.phrases for word in phrase.words]


def widened(days: Days, by: int) -> Days:
    first, last = days.first.toordinal() - by, days.last.toordinal() + by
    return Days(date.fromordinal(max(first, 1)), date.fromordinal(min(last, date.max.toordinal())))


def shared(these: Days, those: Days) -> Days:
    return Days(max(these.first, those.first), min(these.last, those.last))


def window_of(probe: Probe, hop: Hop | None) -> Days:
    """The days on which a matching episode can lie."""
    window = widened(probe.days, probe.slack) if probe.days and probe.slack is not None else ALWAYS
    if not hop:
        return window
    origin = hop.origin.days
    side = {"next": Days(origin.first, date.max), "previous": Days(date.min, origin.last)}
    reach = side.get(hop.relation, widened(origin, 1))
    return shared(window, reach)


def candidate_ids(store: Store, lexicon: Lexicon, probe: Probe, hop: Hop | None, window: Days, limit: int) -> list[int]:
    loose = [term.word for term in probe.terms if not term.part and term.source != "other"]
    phrases = [part.text for part in probe.parts if part.role != "when"]
    phrases += [word for word, rarity in zip(loose, lexicon.rarity(loose), strict=True) if rarity > SEARCHED_RARITY]
    ids = [*store.candidates(phrases, probe.vector, window, limit), *probe.focus.matched, *probe.focus.chosen]
    if hop:
        near = shared(widened(hop.origin.days, NEAR_DAYS), window)
        ids += store.candidates(phrases, probe.vector, near, limit // 2)
        ids += store.memories.beside_in_time(hop.origin.days, NEAR_EPISODES)
    if probe.refers_back:
        ids += store.memories.newest(NEAR_EPISODES)
    return ids


def nearest_first(memories: Iterable[Memory], hop: Hop | None) -> list[Memory]:
    """Newest first, or outwards from a hop's origin, with those on its wrong side last."""
    backwards = not hop or hop.relation == "previous"
    ordered = sorted(memories, key=lambda memory: memory.moment, reverse=backwards)
    if not hop or hop.relation == "during":
        return ordered
    origin = hop.origin.moment
    return sorted(ordered, key=lambda memory: memory.moment >= origin if backwards else memory.moment <= origin)


def own_phrases(memory: Memory, entities: Entities) -> Iterator[Phrase]:
    named: set[str] = set()
    for part in memory.parts:
        words = words_of(part.text)
        named.update(words)
        yield Phrase(FIELD_OF_ROLE.get(part.role, part.role), words, part)
        if part.role not in ("old", "except", "when", "amount"):
            for walk in entities.around(part.text, part.role):
                is_category = walk[-1].world or part.role not in ("with", "who", "value")
                yield Phrase("world" if is_category else "alias", words_of(walk[-1].object), part, walk)
                if not is_category:
                    # Another name for someone is as good as the one used.
                    yield Phrase(part.role, words_of(walk[-1].object), part, walk)
    yield Phrase("text", [word for word in words_of(memory.text) if word not in named][:MOST_WORDS])
    if memory.status != "note":
        yield Phrase("topic", memory.topic.split("-"))


def context_phrases(memory: Memory, neighbours: Sequence[Memory]) -> Iterator[Phrase]:
    for other in neighbours:
        same_entry = other.passage.entry_id == memory.passage.entry_id
        field = "sitting" if not same_entry else "aside" if other.status == "note" else "sibling"
        yield Phrase(field, words_of(other.text)[:MOST_WORDS])


def trip_phrases(trip: Memory, entities: Entities) -> Iterator[Phrase]:
    yield Phrase("trip", ["trip"])
    for part in (part for part in trip.parts if part.role == "place"):
        yield Phrase("trip", words_of(part.text), part)
        for walk in entities.around(part.text, "place"):
            yield Phrase("trip", words_of(walk[-1].object), part, walk)


def slots_for(store: Store, memories: Sequence[Memory]) -> list[Slot]:
    if not memories:
        return []
    entities = store.entities
    by_entry, by_follows = defaultdict(list), defaultdict(list)
    for memory in (*memories, *store.memories.told_with(memories)):
        by_entry[memory.passage.entry_id].append(memory)
        by_follows[memory.follows].append(memory)
    around = store.index.trips_around(memory.days for memory in memories)
    trips = {trip.id: list(trip_phrases(trip, entities)) for trip in store.memories.get(chain(*around.values()))}
    by_slot = defaultdict(list)
    for memory in store.memories.in_slots({memory.slot for memory in memories if memory.slot}):
        by_slot[memory.slot].append(memory)

    def slot_of(memory: Memory) -> Slot:
        entry = memory.passage.entry_id
        others = (other for other in by_entry[entry] if other.id != memory.id)
        siblings = sorted(others, key=lambda other: abs(other.passage.start - memory.passage.start))[:MOST_NEIGHBOURS]
        sitting = [*by_entry[memory.follows or 0][-2:], *by_follows[entry][:2]]
        rivals = by_slot[memory.slot]
        later = islice(rivals, bisect(rivals, memory.moment, key=lambda other: other.moment), None)
        ended = next((other.days.first for other in later if other.passage.entry_id != entry), None)
        away = (phrase for trip in around[memory.days] if trip != memory.id for phrase in trips[trip])
        phrases = (*own_phrases(memory, entities), *context_phrases(memory, siblings + sitting), *away)
        return Slot(memory, phrases, tuple(siblings), ended)

    return [slot_of(memory) for memory in memories]


def gather(
    store: Store,
    lexicon: Lexicon,
    probe: Probe,
    hop: Hop | None,
    limit: int,
    within: Days = ALWAYS,
    also: Iterable[int] = (),
) -> list[Slot]:
    """Time is an exact filter on episodes. Facts pass it, since they hold beyond the day that they were told."""
    window, wanted = shared(window_of(probe, hop), within), set(also)
    ids = candidate_ids(store, lexicon, probe, hop, window, limit)
    found = store.memories.get({*ids, *wanted})
    # What was told beside the best hits often holds the answer, and shares no word with the question.
    leads = {*ids[:LEADING_HITS], *probe.focus.chosen[-2:]}
    leading = [memory for memory in found if memory.id in leads]
    known = set(ids)
    beside = [
        m for m in store.memories.told_with(leading) if m.id not in known and m.status != "note" and not m.repeat_of
    ]
    found += [memory for memory in beside if memory.id not in wanted][: 2 * LEADING_HITS]
    timely = (m for m in found if m.sought_in.overlaps(window) or m.id in wanted)
    return slots_for(store, nearest_first(timely, hop))
