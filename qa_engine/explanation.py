"""Retraces the edges that an answer really used."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from memory_store.graph import Memory
from memory_store.words import words_of
from qa_engine.attention import Attention, Reached
from qa_engine.engine import Answer
from qa_engine.lexicon import Lexicon
from qa_engine.modules import Match, spell_days
from qa_engine.nodes import Node
from qa_engine.slots import Phrase

LEAST_LIKENESS = 0.6
MOST_PATHS = 12


@dataclass(frozen=True)
class Step:
    """An edge, in the direction walked. It is `backward` where the graph holds it the other way round."""

    source: Memory | str
    relation: str
    target: Memory | str
    weight: float
    backward: bool = False
    world: bool = False


Path = list[Step]


def way_in(lexicon: Lexicon, attention: Attention, found: Reached) -> Path:
    """From the question's words to a memory, by the edge that matched best. A longer way shows more, and wins a tie."""
    edges = [phrase for phrase in found.slot.phrases if phrase.part and phrase.words and phrase.field != "absent"]
    asked = [words for part in attention.probe.parts if part.role != "when" and (words := words_of(part.text))]
    scored: list[tuple[float, Phrase]] = []
    if edges and asked:
        by_word = lexicon.compare(list(chain(*asked)), [word for phrase in edges for word in phrase.words])[..., 1]
        by_edge = np.maximum.reduceat(by_word, np.cumsum([0, *(len(phrase.words) for phrase in edges[:-1])]), 1)
        by_part = [
            rows.mean(0) for rows in np.split(by_edge, np.cumsum([len(words) for words in asked[:-1]], dtype=int))
        ]
        scored = list(zip(np.max(by_part, 0).tolist(), edges, strict=True))

    def merit(pair: tuple[float, Phrase]) -> tuple[float, bool, bool]:
        likeness, phrase = pair
        return round(likeness, 1), bool(phrase.walk), phrase.field != "do"

    best = max(scored, key=merit, default=None)
    if not best or best[0] < LEAST_LIKENESS or not (part := best[1].part):
        said = " ".join(part.text for part in attention.probe.parts)
        return [Step(said or "the question", "matches", found.memory, found.fit)]
    likeness, phrase = best
    known = [
        Step(link.object, link.relation, link.subject, likeness, True, link.world) for link in reversed(phrase.walk)
    ]
    relation = "during" if phrase.field == "trip" else part.role
    return [*known, Step(part.text, relation, found.memory, found.fit, backward=True)]


def way_out(found: Reached, node: Node) -> Path:
    weight = max(
        found.answering[found.nodes.index(node)], found.measuring[found.nodes.index(node)] * bool(node.quantity)
    )
    path = [Step(found.memory, "told with", node.memory, weight)] if node.memory.id != found.memory.id else []
    dates = spell_days(node.memory.days)
    end = node.part.text if node.part else node.text or " to ".join(dict.fromkeys([*dates[:1], *dates[-1:]]))
    path.append(Step(node.memory, node.relation, end, weight))
    return path + [Step(link.subject, link.relation, link.object, weight, world=link.world) for link in node.walk]


def paths_through(lexicon: Lexicon, answer: Answer, match: Match) -> Iterator[Path]:
    sides = [side for side in (answer.attention, answer.anchor) if side]
    slots = [(side, found) for side in sides for found in side.reached if found.memory.id == match.memory.id]
    # One memory may have been reached from both clauses.
    attention, found = min(
        slots, key=lambda pair: (not {*match.nodes} <= {*pair[1].nodes}, pair[1].fit != match.weight)
    )
    path = way_in(lexicon, attention, found)
    if (hop := attention.hop) and answer.anchor and hop.origin.id != found.memory.id:
        origin = next(start for start in answer.anchor.reached if start.memory.id == hop.origin.id)
        path = [
            *way_in(lexicon, answer.anchor, origin),
            Step(hop.origin, hop.relation, found.memory, hop.weight * found.fit),
        ]
    ends = match.nodes[:1] if answer.operation in ("earlier", "later") else match.nodes
    ends = ends or tuple(node for node in found.nodes if any(node.quantity is amount for amount in match.measures))
    yield path + (way_out(found, ends[0]) if ends else [])
    yield from (way_out(found, node) for node in ends[1:])


def explain(lexicon: Lexicon, answer: Answer) -> list[Path]:
    return [path for match in answer.result.used[:MOST_PATHS] for path in paths_through(lexicon, answer, match)]
