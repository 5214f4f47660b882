"""Replays a diary through the real store and a tagger that has not seen it, to make the network's examples."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from assistant.dialogue import answering, telling
from assistant.dialogue.intents import BARE_COMMANDS, intent_of
from assistant.dialogue.queries import anchor_clause, main_clause
from assistant.dialogue.state import Context, State
from assistant.dialogue.targets import Targets
from assistant.dialogue.turn import Models, Turn
from assistant.language import labels
from assistant.language.dates import Clock, ImpossibleDate
from assistant.language.pronouns import mentions_in
from assistant.language.reading import Clause
from assistant.recording.recorder import memory_at
from memory_store.graph import Memory, Passage
from memory_store.store import Store, open_store
from qa_engine.features import attention_inputs
from qa_engine.nodes import nodes_of, walk_inputs
from qa_engine.programs import OPERATIONS
from qa_engine.query import Hop, Probe
from qa_engine.slots import FIRST_SLOTS, gather, window_of
from training.corpus import Diary, MarkedClause, Message, Solution
from training.fact_questions import fact_questions
from training.generator import Episode, Generated, Generator, episodes_of
from training.near_misses import NearMisses
from training.true_walks import HOP_OF_CLAUSE, UNLABELLED, true_walk

GENERATED_PER_DIARY, NEAR_MISS_SHARE = 24, 0.5
EARLY_MESSAGES, GENERATED_EARLY = 16, 4
MOST_SLOTS = 80
Arrays = dict[str, NDArray[np.float16]]


@dataclass(frozen=True)
class Example:
    inputs: Arrays
    attended: NDArray[np.float16]  # [slots, 2]: fits, bears on it
    operation: int  # -1 where the clause is no question
    walked: list[int] = field(default_factory=list)
    walk: Arrays = field(default_factory=dict)  # the walker's inputs, with `edges` and `scores` as its labels
    generated: bool = False
    stands_alone: bool = False  # whether nothing else would answer, were its matches gone


@dataclass(frozen=True)
class Truth:
    matches: Sequence[Memory]
    unsure: frozenset[int] = frozenset()
    solution: Solution | None = None
    onward: str | None = None
    is_question: bool = False


def compact(arrays: dict[str, NDArray[np.float32]]) -> Arrays:
    return {name: array.astype(np.float16) for name, array in arrays.items()}


def overlapping(clauses: Sequence[Clause], mark: MarkedClause) -> Clause:
    return max(clauses, key=lambda clause: min(clause.end, mark.end) - max(clause.start, mark.start))


class Replay:
    """The tagger's reading is used as it is, mistakes included; only the targets of edits come from the marks."""

    def __init__(self, store: Store, models: Models, diary: Diary) -> None:
        self._store, self._models, self._diary = store, models, diary
        self._passages: dict[str, Passage] = {}
        self._gone: set[int] = set()
        self._context = Context()

    def examples(self, templates: Path, strangers: Sequence[Episode]) -> Iterator[Example]:
        random = Random(self._diary.name)
        near_misses = NearMisses(self._diary, random)
        # A new user asks about a nearly empty store, and often about what they have just said.
        early = {random.randint(1, 3), *random.sample(range(1, EARLY_MESSAGES), 3)}
        for number, message in enumerate(self._diary.messages, 1):
            with suppress(ImpossibleDate):
                chance = 1 if message.solution and message.solution.operation == "confirm" else NEAR_MISS_SHARE
                if (
                    message.solution
                    and self._diary.generates
                    and random.random() < chance
                    and (near_miss := near_misses.of(message))
                ):
                    yield from self._aside(near_miss)
                yield from self._asked(message) if message.solution else self._told(message)
            if self._diary.generates and (number in early or number == len(self._diary.messages)):
                so_far = replace(self._diary, messages=self._diary.messages[:number])
                count = min(GENERATED_PER_DIARY, 2 * number) if message is self._diary.messages[-1] else GENERATED_EARLY
                generated = Generator(templates, so_far, strangers, self._store.knowledge, random).questions(count)
                for question in (*generated, *fact_questions(so_far, random, count // 2)):
                    yield from self._aside(question)

    def _aside(self, question: Generated) -> list[Example]:
        """Ask a question that is not part of the diary's conversation."""
        context = self._context
        examples = [replace(example, generated=True) for example in self._asked(question.message, question.unsure)]
        self._context = context
        return examples

    def _turn(self, message: Message) -> Turn:
        clock = Clock(message.at, str(message.at.tzinfo), self._diary.date_order)
        return Turn(self._store, self._models, message.text, clock, State(self._context))

    def _memories(self, clause_ids: Sequence[str]) -> list[Memory]:
        found = (memory_at(self._store, self._passages[name]) for name in clause_ids if name in self._passages)
        return list({memory.id: memory for memory in found if memory and memory.id not in self._gone}.values())

    def _fragments(self, clause_ids: Sequence[str]) -> frozenset[int]:
        """Every memory that the tagger made from these clauses."""
        passages = [self._passages[name] for name in clause_ids if name in self._passages]
        found = self._store.memories.of_entries({passage.entry_id for passage in passages})
        return frozenset(memory.id for memory in found if max(map(memory.passage.overlap, passages)) > 5)

    def _told(self, message: Message) -> Iterator[Example]:
        turn, clauses = self._turn(message), self._models.reader.read(message.text)
        kinds = {mark.type for mark in message.clauses}
        targets: Targets = {}
        for mark in (mark for mark in message.clauses if mark.refers_to):
            clause, meant = overlapping(clauses, mark), self._memories(message.sought_by(mark) or ())
            if clause.type in labels.REFERENCES:
                probe = turn.builder(self._context).probe(clause, clauses)
                yield from self._example(probe, None, Truth(meant, self._fragments([mark.refers_to or ""])))
                targets |= dict(zip([clause], meant, strict=False))
            if mark.type == "forget":
                self._gone |= self._fragments([mark.refers_to or ""])
        if "undo" in kinds and (last := self._store.journal.latest()):
            self._gone |= {memory.id for memory in self._store.memories.of_entries([last.id])}
        if "forget" in kinds or (kinds and kinds <= {*BARE_COMMANDS, "drop", "add"}):
            return
        for clause in (clause for clause in clauses if clause.type == "more" and clause not in targets):
            if not kinds & set(labels.REFERENCES):
                yield from self._example(turn.builder(self._context).probe(clause, clauses), None, Truth([]))
        memories, edits = telling.keep(turn, clauses, targets)
        entry = self._store.journal.latest()
        assert entry
        for number, mark in enumerate(message.clauses, 1):
            own = Passage(entry.id, mark.start, mark.end)
            joined = overlapping(clauses, mark) in targets and mark.refers_to
            self._passages[f"{message.id}.{number}"] = self._passages.get(joined or "", own)
        self._context = telling.context_after([*memories, *telling.edited_memories(turn, edits)])

    def _asked(self, message: Message, unsure: frozenset[str] = frozenset()) -> Iterator[Example]:
        solution = message.solution
        assert solution
        read = self._models.reader.read(message.text)
        clauses = intent_of(message.text, read).question or read
        builder = self._turn(message).builder(self._context)
        matches, anchors = self._memories(solution.matches), self._memories(solution.anchors)
        readings = answering.earlier_years(builder.query(clauses))
        query = max(readings, key=lambda one: _in_time(one.asked, matches) + _in_time(one.anchor, anchors))
        open_ids = self._fragments(list(unsure))
        if solution.operation not in ("count", "sum", "mean"):
            open_ids |= self._fragments(solution.matches)
        hop, mark = None, next((mark for mark in message.clauses if mark.type in labels.ANCHORS), None)
        if query.anchor and (clause := anchor_clause(clauses, main_clause(clauses))):
            kind = mark.type if mark else clause.type
            if mark and overlapping(clauses, mark) is not clause and kind == "second":
                matches, anchors = anchors, matches
            onward = HOP_OF_CLAUSE.get(kind)
            anchors = anchors if mark else self._unmarked_anchors(clause, matches)
            truth = Truth(anchors, self._fragments(solution.anchors), None if onward else solution, onward)
            yield from self._example(query.anchor, None, truth)
            if onward and anchors:
                day = (matches or anchors)[0].days.first
                hop = Hop(onward, min(anchors, key=lambda anchor: abs(anchor.days.first - day)))
        elif mark and mark.type == "second":
            matches += anchors
        yield from self._example(query.asked, hop, Truth(matches, open_ids, solution, is_question=True))
        self._context = _context_after(builder.chain_after(message.text, clauses), query.asked, solution, matches)

    def _unmarked_anchors(self, clause: Clause, matches: Sequence[Memory]) -> list[Memory]:
        """For "my boss before Cheryl", which the corpus marks as one clause: the nearest memory with that name."""
        found = self._store.memories.get(self._store.containing(" ".join(part.text for part in clause.parts)))
        if not matches or clause.type not in ("before", "after"):
            return found[:1]
        if clause.type == "before":
            return [memory for memory in found if memory.moment >= matches[0].moment][:1]
        return [memory for memory in found if memory.moment <= matches[0].moment][-1:]

    def _example(self, probe: Probe, hop: Hop | None, truth: Truth) -> Iterator[Example]:
        lexicon, solution = self._models.lexicon, truth.solution
        limit = FIRST_SLOTS * (1 if 3 * len(truth.matches) < FIRST_SLOTS else 4)
        slots = [slot for slot in gather(self._store, lexicon, probe, hop, limit) if slot.memory.id not in self._gone]
        wanted = {memory.id for memory in truth.matches}
        spare = [slot for slot in slots if slot.memory.id not in wanted][MOST_SLOTS - len(wanted) :]
        if not (slots := [slot for slot in slots if slot not in spare]):
            return
        bears = [1 if slot.memory.id in wanted else UNLABELLED * (slot.memory.id in truth.unsure) for slot in slots]
        denied = solution is not None and solution.answer == "no"
        attended = np.array([[min(label, 0) if denied else label, label] for label in bears], np.float16)
        operation = OPERATIONS.index(solution.operation) if solution and truth.is_question else -1
        leans = hop or any(term.source == "earlier" for term in probe.terms) or any(m.slot for m in truth.matches)
        alone = solution is not None and solution.operation == "pick" and truth.is_question and not leans
        example = Example(
            compact(attention_inputs(lexicon, probe, slots, hop)), attended, operation, stands_alone=alone
        )
        walked = [number for number, slot in enumerate(slots) if slot.memory.id in wanted]
        if walked and not probe.refers_back:
            reached = [(slots[number], nodes_of(slots[number], probe, hop)) for number in walked]
            edges, scores = true_walk(reached, solution, probe, truth.onward)
            walk = walk_inputs(lexicon, self._store.entities, probe, reached) | {"edges": edges, "scores": scores}
            example = replace(example, walked=walked, walk=compact(walk))
        yield example


def _in_time(probe: Probe | None, memories: Sequence[Memory]) -> int:
    return sum(memory.days.overlaps(window_of(probe, None)) for memory in memories) if probe else 0


def _context_after(chain: list[str], probe: Probe, solution: Solution, matches: Sequence[Memory]) -> Context:
    ordered = sorted(matches, key=lambda memory: memory.moment)
    naming = [memory for memory in ordered if any(solution.is_named_by(part.text) for part in memory.parts)]
    chosen = {"first": ordered[:1], "last": ordered[-1:]}.get(solution.operation, naming or ordered)
    parts = [part for memory in chosen[-1:] for part in memory.parts]
    answers = [part for part in parts if solution.is_named_by(part.text)]
    mentions = [*mentions_in(parts), *mentions_in(probe.parts), *mentions_in(answers)]
    return Context(
        chain, solution.operation, [memory.id for memory in ordered], [memory.id for memory in chosen], mentions
    )


def examples_of(diary: Diary, stranger: Diary, models: Models, templates: Path) -> list[Example]:
    """Some generated questions are about the `stranger`'s life."""
    with (
        tempfile.TemporaryDirectory() as folder,
        open_store(Path(folder, "diary.db")) as store,
        store.transaction(),
    ):
        strangers = list(episodes_of(stranger, store.knowledge))
        return list(Replay(store, models, diary).examples(templates, strangers))
