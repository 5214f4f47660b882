"""Answers a Query: attend to the anchor, walk, attend again, and run the modules that the selector picks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from memory_store.store import Store
from qa_engine.answer_kinds import question_word
from qa_engine.attention import LEAST_FIT, SURE, Attender, Attention, Reached
from qa_engine.calibration import chance_of, signs_of
from qa_engine.hops import over_whole_trip, told_next
from qa_engine.modules import CHANGING, MODULES, OWING, Match, Operands, Result
from qa_engine.query import Hop, Query
from qa_engine.worlds import worlds

# Chosen on the development set; docs/benchmarks.md has the curve.
THRESHOLD = 0.6
MOST_ANCHORS, LEAST_SHARE = 3, 0.1
AT_ONCE = frozenset(("right", "straight", "just", "immediately", "directly"))
TWO_OPERANDS = ("gap", "earlier", "later", "both")


@dataclass(frozen=True, eq=False)
class Answer:
    """The likeliest result other than "unknown" is `guess`; `result` is that, or unknown where it is too unsure."""

    result: Result
    guess: Result
    confidence: float
    operation: str
    matches: Sequence[Match]
    attention: Attention
    anchor: Attention | None
    signs: dict[str, float] = field(default_factory=dict)  # what the confidence was worked out from
    ranked: Sequence[Result] = ()  # every result that was weighed, the guess first


@dataclass(frozen=True)
class Engine:
    attender: Attender
    threshold: float = THRESHOLD
    walks_in_time: bool = True

    def answer(self, store: Store, query: Query) -> Answer:
        anchor = self.attender.attend(store, query.anchor) if query.anchor else None
        chances: dict[Result, float] = defaultdict(float)
        likeliest: dict[Result, Answer] = {}
        for answer in self._possible_answers(store, query, anchor):
            chances[answer.guess] += answer.confidence
            if answer.guess not in likeliest or answer.confidence > likeliest[answer.guess].confidence:
                likeliest[answer.guess] = answer
        ranked = sorted(chances, key=lambda result: (result.form == "unknown", -chances[result]))
        best = likeliest[ranked[0]]
        signs = signs_of(self.attender.lexicon, chances[best.guess], best.guess, best.operation, best.attention)
        confidence = chance_of(signs) if best.guess.form != "unknown" and best.attention.is_complete else 0
        if confidence >= self.threshold:
            return replace(best, confidence=confidence, signs=signs, ranked=ranked)
        usual = max(likeliest.values(), key=lambda answer: answer.confidence)
        return replace(usual, result=Result(), guess=best.guess, confidence=confidence, signs=signs, ranked=ranked)

    def _routes(self, store: Store, query: Query, anchor: Attention | None) -> Iterator[tuple[float, Attention]]:
        """Attention on the asked clause from each likely anchor, or from none where the walker stops."""
        starts = [found for found in anchor.reached[:MOST_ANCHORS] if found.fit > LEAST_FIT] if anchor else []
        starts = [found for found in starts if found.fit > LEAST_SHARE * starts[0].fit]
        if not anchor or not starts or not starts[0].onward or not self.walks_in_time or query.module:
            # An anchor that is not found leaves "after what?" open, and the answer is the less sure for it.
            yield 0.5 if anchor and not starts else 1, self._attend(store, query, None)
            return
        total = sum(found.fit for found in starts)
        for found in starts:
            if found.onward:
                share = found.fit / total * min(1, total) ** 0.25
                yield share, self._attend_beyond(store, query, found, over_whole_trip(found.onward, anchor))

    def _attend(self, store: Store, query: Query, hop: Hop | None) -> Attention:
        """For "either this or that", a memory fits as well as it fits one of the two."""
        if not query.either:
            return self.attender.attend(store, query.asked, hop, query.put_in)
        sides = [self.attender.attend(store, probe, hop, query.put_in) for probe in query.either]
        ranked = sorted((found for one in sides for found in one.reached), key=lambda found: found.fit)
        best = {found.memory.id: found for found in ranked}
        reached = sorted(best.values(), key=lambda found: -found.fit)
        return replace(sides[0], reached=reached, is_complete=all(one.is_complete for one in sides))

    def _attend_beyond(self, store: Store, query: Query, start: Reached, hop: Hop) -> Attention:
        """ "Straight after" leaves no choice where the entry itself says what came next."""
        adjacent = told_next(start, hop) if AT_ONCE & set(query.asked.words) else frozenset[int]()
        attention = self._attend(store, replace(query, put_in=query.put_in | adjacent), hop)
        sure = (replace(one, fit=max(one.fit, SURE)) if one.memory.id in adjacent else one for one in attention.reached)
        return replace(attention, reached=sorted(sure, key=lambda one: -one.fit))

    def _possible_answers(self, store: Store, query: Query, anchor: Attention | None) -> Iterator[Answer]:
        identity = cache(store.entities.identity)
        for share, attention in self._routes(store, query, anchor):
            asked = _repaired(attention.reached, query)
            for operation, chance in _programs(query, attention).items():
                paired = anchor is not None and operation in TWO_OPERANDS
                for odds, found in worlds([*asked, *(anchor.reached if anchor and paired else ())], operation):
                    ordered = sorted(found.items(), key=lambda pair: pair[1].memory.moment)
                    matches = [match for number, match in ordered if number < len(asked)]
                    others = [match for number, match in ordered if number >= len(asked)] if paired else None
                    result = MODULES[operation](Operands(matches, others, query.asked, identity, query.options))
                    yield Answer(result, result, share * chance * odds, operation, matches, attention, anchor)


def _programs(query: Query, attention: Attention) -> dict[str, float]:
    """The selector's likely modules, each as it applies to this question's operands."""
    if query.module:
        return {query.module: 1}
    instead = (
        {"first": "earlier", "last": "later"}
        if query.anchor and not attention.hop and "or" in query.asked.words
        else {}
    )
    if attention.hop and attention.hop.relation != "during" and {*AT_ONCE, "next"} & set(query.asked.words):
        instead["pick"] = "first" if attention.hop.relation == "next" else "last"
    if query.asked.unit and "days" not in query.asked.words:
        instead["count"] = "sum"  # "how many nights" adds up an amount
    if question_word(query.asked) and "or" not in query.asked.words:
        instead["confirm"] = "pick"  # "do you know when" wants no yes
    if query.asked.words[:2] == ["how", "much"]:
        instead["recap"] = "sum"
    if "how" in query.asked.words and (OWING | CHANGING) & set(query.asked.words):
        instead |= dict.fromkeys(("pick", "sum", "count", "last"), "difference")
    chances: dict[str, float] = defaultdict(float)
    for operation, chance in attention.operations.items():
        chances[instead.get(operation, operation)] += chance
    return {name: chance for name, chance in chances.items() if chance > LEAST_SHARE * max(chances.values())}


def _repaired(reached: Sequence[Reached], query: Query) -> list[Reached]:
    """The user's word on what counts, and an exact bound, outrank the network."""
    bound = query.asked.conditions.bound
    kept = (one for one in reached if one.memory.id not in query.left_out and (not bound or bound.admits(one.memory)))
    return [replace(found, fit=1.0) if found.memory.id in query.put_in else found for found in kept]
