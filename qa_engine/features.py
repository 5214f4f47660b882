"""The network's view of a probe and its slots: word meanings, match features and relation types, never ids."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from math import log1p

import numpy as np

from memory_store.graph import KEY_SIZE, Days, Floats, Memory
from memory_store.roles import ROLES, STATUSES
from memory_store.words import DETERMINERS, name_key, stem
from qa_engine.lexicon import Lexicon
from qa_engine.query import RECENT_ENTRIES, SKIPPING, Hop, Probe, Term
from qa_engine.slots import FIELDS, OWN_FIELDS, Slot

SOURCES = ("own", "other", "aside", "earlier")
HOPS = ("next", "previous", "during")
KIN = ("entry", "sitting", "topic", "slot", "unit", "do", "person", "place", "thing")
KIN_OF_FIELD = {
    "do": "do",
    "attr": "do",
    "with": "person",
    "who": "person",
    "place": "place",
    "thing": "thing",
    "value": "thing",
}
DESCRIBING = [number for number, field in enumerate(FIELDS[: FIELDS.index("sibling")]) if field != "absent"]
CONSTRAINTS = (("with", "who", "rel"), ("place",), ("thing", "value"), ("do", "attr"), ("kind", "detail"))
GIST_FIELDS = ("do", "thing", "detail", "attr", "value", "text")
SELF, PAST = frozenset(("i", "ive", "we", "weve")), frozenset(("did", "have", "ive", "weve", "was", "were", "last"))
AHEAD = frozenset("plan planned planning going supposed meant booked book want wanted will next cancelled".split())
MOST_TRAITS = 160
FIELD_NUMBERS = {field: number for number, field in enumerate(FIELDS)}
NO_ROLES = np.zeros(len(ROLES), np.float32)


def one_hot(value: object, choices: Sequence[str]) -> list[bool]:
    return [value == choice for choice in choices]


def term_features(lexicon: Lexicon, probe: Probe) -> Floats:
    def flags(position: int, term: Term) -> list[float]:
        named = term.part is not None and term.part.text[0].isupper()
        return [*one_hot(term.source, SOURCES), named, term.word[0].isdigit(), position == 0, position / 20]

    roles = [term.part.roles if term.part else NO_ROLES for term in probe.terms]
    described = [flags(position, term) for position, term in enumerate(probe.terms)]
    return np.hstack(
        [3 * lexicon.vectors(probe.words), roles, described, lexicon.rarity(probe.words)[:, None]], dtype=np.float32
    )


def part_means(probe: Probe) -> Floats:
    """Averages over the words of a part, so that "Sue Hartley" is told from "Sue Oldroyd"."""
    same = np.array([[a is b or (a.part is not None and a.part is b.part) for b in probe.terms] for a in probe.terms])
    means: Floats = (same / same.sum(1, keepdims=True)).astype(np.float32)
    return means


def word_matches(lexicon: Lexicon, probe: Probe, slots: Sequence[Slot]) -> tuple[Floats, Floats]:
    """How well each field of each slot matches each term, and how much of the slot's own parts the terms cover."""
    phrases = [
        (n * len(FIELDS) + FIELD_NUMBERS[one.field], one.words) for n, slot in enumerate(slots) for one in slot.phrases
    ]
    cells = np.repeat([cell for cell, _ in phrases], [len(words) for _, words in phrases])
    said = [word for _, words in phrases for word in words]
    vocabulary = {word: row for row, word in enumerate(dict.fromkeys(said))}
    columns = list(map(vocabulary.__getitem__, said))
    matches = np.zeros((len(slots) * len(FIELDS), len(probe.terms), 2), np.float32)
    covered = np.zeros((len(slots) * len(FIELDS), 2), np.float32)
    if said:
        order = np.argsort(cells, kind="stable")
        filled, starts, sizes = np.unique(cells[order], return_index=True, return_counts=True)
        likeness = lexicon.compare(list(vocabulary), probe.words)
        words = np.array(columns)[order]
        matches[filled] = np.maximum.reduceat(likeness[words], starts)
        asked = np.array([term.source != "other" for term in probe.terms])[:, None]
        covered[filled] = np.add.reduceat((likeness * asked).max(1)[words], starts) / sizes[:, None]
    by_term = matches.reshape(len(slots), len(FIELDS), -1, 2).transpose(0, 2, 1, 3)
    coverage = covered.reshape(len(slots), -1)[:, : 2 * OWN_FIELDS]
    return by_term.reshape(len(slots), len(probe.terms), -1), coverage


def constraints_missed(probe: Probe, matches: Floats) -> Floats:
    """For each kind of constraint, by how much a slot misses the one that it meets worst."""
    by_field = matches.reshape(*matches.shape[:2], len(FIELDS), 2)
    best = np.concatenate([by_field[:, :, DESCRIBING].max(2), by_field[..., :1].max(2)], -1)  # [slots, terms, 3]
    missed = np.zeros((len(matches), len(CONSTRAINTS), 6), np.float32)
    for part in probe.parts:
        terms = best[:, [term.part is part for term in probe.terms]]
        kind = next((n for n, roles in enumerate(CONSTRAINTS) if part.role in roles), None)
        if kind is not None:
            missed[:, kind] = np.maximum(missed[:, kind], 1 - np.concatenate([terms.mean(1), terms.min(1)], -1))
    return missed.reshape(len(matches), -1)


def days_apart(these: Days, those: Days) -> float:
    return log1p(max((these.first - those.last).days, (those.first - these.last).days, 0)) / 4


def time_features(probe: Probe, slot: Slot) -> list[float]:
    days, asked = slot.memory.days, probe.days
    age = (probe.today - days.last).days
    own = [days.vague, days.known, days.first < days.last, age < 0, log1p(abs(age)) / 4]
    own += [slot.memory.slot is not None, slot.ended is not None]
    own += [2 * (slot.ended is not None and probe.looks_back == past and not asked) for past in (False, True)]
    own += [probe.looks_back]
    if not asked:
        return [*own, 0, 0, 0, 0, 0, 0]
    held = days.first <= asked.last and (slot.ended is None or slot.ended > asked.first)
    return [*own, 1, asked.holds(days), asked.overlaps(days), days_apart(asked, days), days.first > asked.last, held]


def focus_features(probe: Probe, memory: Memory) -> list[float]:
    entries_ago = probe.entries_ago.get(memory.passage.entry_id, RECENT_ENTRIES)
    recency = [entries_ago == 0, 1 / (1 + entries_ago), min(log1p(entries_ago) / 4, 1.2)]
    return [memory.id in probe.focus.matched, memory.id in probe.focus.chosen, *recency]


def hop_features(hop: Hop | None, memory: Memory, rank: int) -> list[float]:
    if not hop:
        return [0] * 15
    origin = hop.origin
    names = {name_key(part.text) for part in origin.parts if part.role != "when"}
    return [
        *one_hot(hop.relation, HOPS),
        memory.id == origin.id,
        memory.passage.entry_id == origin.passage.entry_id,
        memory.days.first == origin.days.first,
        hop.relation != "during"
        and memory.id != origin.id
        and (memory.moment > origin.moment) == (hop.relation == "next"),
        origin.days.holds(memory.days),
        origin.days.first < origin.days.last,
        days_apart(origin.days, memory.days),
        float(memory.topics @ origin.topics),
        float(memory.vector @ origin.vector),
        any(name_key(part.text) in names for part in memory.parts),
        rank == 0,
        1 / (1 + rank),
    ]


def as_asked(probe: Probe, slot: Slot) -> Slot:
    """For a question about what was skipped, what happened and what did not change places."""
    memory, swapped = slot.memory, {"did": "not", "not": "did"}
    if not probe.conditions.did_not_happen or memory.status not in swapped:
        return slot
    if memory.status == "did" and SKIPPING.search(memory.text.lower()):
        return slot  # "missed the train" happened, and answers as it is
    statuses, pair = memory.statuses.copy(), [STATUSES.index(status) for status in swapped]
    statuses[pair] = statuses[pair[::-1]]
    return replace(slot, memory=replace(memory, status=swapped[memory.status], statuses=statuses))


def meaning_features(probe: Probe, memories: Sequence[Memory], topics: Floats, vectors: Floats) -> Floats:
    keys = np.array([part.key for memory in memories for part in memory.parts]).reshape(-1, KEY_SIZE)
    scores = iter((keys @ probe.keys[0]).tolist())
    answering = [max(islice(scores, len(memory.parts)), default=0) for memory in memories]
    likenesses = topics @ probe.topics, np.sqrt(topics * probe.topics).sum(1), 3 * vectors @ probe.vector - 1, answering
    return np.column_stack([[one_hot(memory.status, STATUSES) for memory in memories], *likenesses])


def standing_features(probe: Probe, memories: Sequence[Memory]) -> Floats:
    """Whether each memory is of a kind that the question's subject and tense rule out."""
    words = {term.word for term in probe.terms if term.source == "own"}
    of_self = bool(words & SELF) and not any(part.role == "who" for part in probe.parts)
    of_the_past = bool(words & PAST) and not words & AHEAD
    kinds = [
        [one.status == "other", one.status == "not", one.status in ("plan", "wish"), one.days.first > probe.today]
        for one in memories
    ]
    return 2 * np.array(kinds, np.float32) * np.array([of_self, *[of_the_past] * 3], np.float32)


def kinship(slots: Sequence[Slot]) -> dict[str, Floats]:
    """What slots share. A vague "3k at Cott with Bec" is a swim because the other memories at Cott are."""
    sharing: dict[tuple[str, object], list[int]] = defaultdict(list)
    for number, slot in enumerate(slots):
        memory, entry = slot.memory, slot.memory.passage.entry_id
        traits: list[tuple[str, object]] = [("entry", entry), ("sitting", entry), ("sitting", memory.follows or entry)]
        traits += [("topic", memory.topic)] + [("slot", memory.slot)] * bool(memory.slot)
        traits += [("unit", part.quantity.unit.name) for part in memory.parts if part.quantity]
        for phrase in slot.phrases:
            if kind := KIN_OF_FIELD.get(phrase.field):
                traits += [(kind, stem(word)[:5]) for word in phrase.words if len(word) > 2 and word not in DETERMINERS]
        for trait in dict.fromkeys(traits):
            sharing[trait].append(number)
    shared = sorted((trait for trait in sharing if len(sharing[trait]) > 1), key=lambda trait: -len(sharing[trait]))
    shared = shared[:MOST_TRAITS]
    has, kinds = np.zeros((len(slots), len(shared) + 1), np.float32), np.zeros((len(shared) + 1, len(KIN)), np.float32)
    has.flat[[number * has.shape[1] + column for column, trait in enumerate(shared) for number in sharing[trait]]] = 1
    kinds.flat[[column * len(KIN) + KIN.index(kind) for column, (kind, _) in enumerate(shared)]] = 1
    return {"traits": has, "trait_kinds": kinds}


def attention_inputs(lexicon: Lexicon, probe: Probe, slots: Sequence[Slot], hop: Hop | None) -> dict[str, Floats]:
    """One example for MemoryGraphNetwork.attend, without its batch axis."""
    slots = [as_asked(probe, slot) for slot in slots]
    matches, coverage = word_matches(lexicon, probe, slots)
    memories = [slot.memory for slot in slots]
    topics, vectors = np.array([one.topics for one in memories]), np.array([one.vector for one in memories])
    scalars = [
        [
            *time_features(probe, slot),
            *focus_features(probe, slot.memory),
            *hop_features(hop, slot.memory, rank),
        ]
        for rank, slot in enumerate(slots)
    ]
    said = ([word for phrase in slot.phrases if phrase.field in GIST_FIELDS for word in phrase.words] for slot in slots)
    together = lexicon.gists([*said, [term.word for term in probe.terms if term.source != "other"]])
    gists, likeness = together[:-1], 2 * together[:-1] @ together[-1]
    relations = np.minimum([sum((part.roles for part in memory.parts), NO_ROLES) for memory in memories], 3)
    return {
        "terms": term_features(lexicon, probe),
        "part_means": part_means(probe),
        "cues": np.concatenate([probe.cues, one_hot(hop and hop.relation, HOPS)], dtype=np.float32),
        "asked_topics": probe.topics,
        "matches": matches,
        "slots": np.hstack(
            [
                meaning_features(probe, memories, topics, vectors),
                standing_features(probe, memories),
                scalars,
                coverage,
                likeness[:, None],
                constraints_missed(probe, matches),
                [memory.statuses for memory in memories],
            ],
            dtype=np.float32,
        ),
        "relations": relations,
        "topics": topics,
        "vectors": vectors,
        "gists": gists,
        **kinship(slots),
    }
