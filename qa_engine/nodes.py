"""The nodes that a walk can reach from a memory slot, which are the possible answers, and their features."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log1p

import numpy as np

from memory_store.entities import Entities
from memory_store.graph import KEY_SIZE, OWNER, Floats, Memory, Part
from memory_store.knowledge import Walk
from memory_store.quantities import DIMENSIONS, Quantity, Unit
from memory_store.roles import ROLES
from memory_store.words import stem, stems_of, words_of
from qa_engine.features import HOPS, NO_ROLES, one_hot
from qa_engine.lexicon import WORD_SIZE, Lexicon
from qa_engine.query import Hop, Probe
from qa_engine.slots import Slot

# What the walker chooses between at each step.
RELATIONS = (*ROLES, "day", "length", *HOPS, "world", "stop")
LEADS = (OWNER, "at", "in", "to", "from", "with", "for", "on", "of", "by", "and", "about", "is", "was", "not", "but")
SEQUENCE = re.compile(r"\b(?:then|after\w*|before\w*|later|also)\b", re.I)
MOST_SIBLING_NODES, MOST_OWN_NODES = 8, 24
DAY = Unit("days", "time", 86400)
NO_KEY = np.zeros(KEY_SIZE, np.float32)


@dataclass(frozen=True, eq=False)
class Node:
    """`memory` holds the edge: the slot's own, or one told beside it. `walk` goes on into world knowledge."""

    relation: str
    text: str
    memory: Memory
    part: Part | None = None
    walk: Walk = ()
    quantity: Quantity | None = None


def nodes_of(slot: Slot, probe: Probe, hop: Hop | None) -> list[Node]:
    memory = slot.memory
    found = [Node("day", "", memory), *list(_parts_of(memory))[:MOST_OWN_NODES]]
    if memory.days.first < memory.days.last and not memory.days.vague:
        length = Quantity((memory.days.last - memory.days.first).days + ("nights" not in probe.words), DAY)
        found.append(Node("length", str(length), memory, quantity=length))
    # What came before or after an event is never that event.
    left = hop.origin.id if hop and hop.relation != "during" else None
    found += [node for sibling in slot.siblings if sibling.id != left for node in _parts_of(sibling)][
        :MOST_SIBLING_NODES
    ]
    # World knowledge is an answer only where the question names its relation: "which country", "who directed".
    asked = {stem(word)[:6] for word in probe.words}
    asked |= {"author"} if asked & {"wrote", "writte"} else set()
    for phrase in slot.phrases:
        if (
            phrase.field == "world"
            and phrase.part
            and stems_of(phrase.walk[-1].relation)[-1][:6] in asked - {"a", "as", "in"}
        ):
            found.append(Node(phrase.part.role, phrase.walk[-1].object, memory, phrase.part, phrase.walk))
    return found


def _parts_of(memory: Memory) -> Iterator[Node]:
    for part in memory.parts:
        if part.role not in ("old", "when"):
            yield Node(part.role, part.text, memory, part, quantity=part.quantity)


def _unit_features(quantity: Quantity | None, asked: Unit | None) -> list[float]:
    unit = quantity and quantity.unit
    fits = [unit == asked, unit.dimension == asked.dimension] if unit and asked else [False, False]
    return [*one_hot(unit and unit.dimension, DIMENSIONS), asked is not None, *fits]


def _edge_features(node: Node, slot: Slot, probe: Probe, entities: Entities) -> list[float]:
    part, own = node.part, node.memory.id == slot.memory.id
    later = max(node.memory, slot.memory, key=lambda memory: memory.passage.start)
    peers = [other for other in node.memory.parts if part and other.role == part.role]
    return [
        own,
        not own and node.memory.passage.start < slot.memory.passage.start,
        node.memory.days == slot.memory.days,
        node.memory.status == slot.memory.status,
        own or any(other.role == node.relation for other in slot.memory.parts),
        not own and bool(SEQUENCE.search(later.text)),
        not own and float(node.memory.topics @ slot.memory.topics),
        not own and float(node.memory.vector @ slot.memory.vector),
        not own and 2 * float((node.memory.vector - slot.memory.vector) @ probe.vector),
        not own and min(len(node.memory.parts), 4) / 2,
        not own and bool(node.memory.named("do")),
        bool(node.walk),
        min(len(peers), 4) / 2,
        bool(peers) and peers[0] is part,
        node.text[:1].isupper(),
        any(letter.isdigit() for letter in node.text),
        node.text.endswith(("'s", "’s")),
        log1p(len(node.text.split())),
        entities.is_person(node.text),
        *one_hot(part and part.lead, LEADS),
        *_unit_features(node.quantity, probe.unit),
        *(3 * (probe.keys @ (part.key if part else NO_KEY))),
    ]


def _word_features(lexicon: Lexicon, probe: Probe, words: list[list[str]], kinds: list[list[str]]) -> Floats:
    """Each node's meaning, whether the question already names it, and whether it is of the kind asked for."""
    vocabulary = {word: row for row, word in enumerate(dict.fromkeys(w for run in (*words, *kinds, [""]) for w in run))}
    likeness, vectors = lexicon.compare(list(vocabulary), probe.words), lexicon.vectors(list(vocabulary))
    roles = [term.part.role if term.part else "" for term in probe.terms]
    groups = np.array([[role not in ("", "kind"), role == "kind", role == ""] for role in roles])
    best = (likeness[:, :, None] * groups[:, :, None]).max(1).reshape(-1, 6)  # [vocabulary, groups * channels]
    features = np.zeros((len(words), 18 + WORD_SIZE), np.float32)
    for row, own, around in zip(features, words, kinds, strict=True):
        if rows := [vocabulary[word] for word in own]:
            row[:6], row[6:12], row[18:] = best[rows].max(0), best[rows].mean(0), 2 * vectors[rows].mean(0)
        if rows := [vocabulary[word] for word in around]:
            row[12:18] = best[rows].max(0)
    return features


def walk_inputs(
    lexicon: Lexicon, entities: Entities, probe: Probe, reached: Sequence[tuple[Slot, list[Node]]]
) -> dict[str, Floats]:
    """The nodes of some slots, for MemoryGraphNetwork.walk. `owners` says which slot each belongs to."""
    pairs = [(slot, node) for slot, nodes in reached for node in nodes]
    kinds = [
        words_of(node.walk[-1].relation)
        if node.walk
        else [word for phrase in slot.phrases if phrase.walk and phrase.part is node.part for word in phrase.words]
        for slot, node in pairs
    ]
    described = [_edge_features(node, slot, probe, entities) for slot, node in pairs]
    roles = [node.part.roles if node.part else NO_ROLES for _, node in pairs]
    worded = _word_features(lexicon, probe, [words_of(node.text) for _, node in pairs], kinds)
    paths = [
        [one_hot(node.relation, RELATIONS), one_hot("world" if node.walk else "stop", RELATIONS)] for _, node in pairs
    ]
    return {
        "nodes": np.hstack([described, roles, worded], dtype=np.float32),
        "paths": np.array(paths, np.float32),
        "owners": np.repeat(np.eye(len(reached), dtype=np.float32), [len(nodes) for _, nodes in reached], axis=0),
    }
