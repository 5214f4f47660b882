"""Builds the engine's Query from a reading and the conversation so far."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from assistant.dialogue.conditions import conditions_in
from assistant.dialogue.rewording import alternatives_in, as_time_between
from assistant.dialogue.state import Context
from assistant.language import labels
from assistant.language.amounts import unit_named
from assistant.language.dates import Clock, is_loose, resolve
from assistant.language.pronouns import resolve_pronouns
from assistant.language.reader import Reader
from assistant.language.reading import Clause
from assistant.recording.timing import stated_days
from memory_store.graph import Days, Part
from memory_store.quantities import Unit
from memory_store.words import words_of
from qa_engine.features import one_hot
from qa_engine.lexicon import Lexicon
from qa_engine.programs import OPERATIONS
from qa_engine.query import Focus, Probe, Query, Term

MOST_TERMS, LONGEST_CHAIN, LOOSE_DAYS = 32, 4, 14
FOLLOW_UP = labels.TOPICS.index("same")
UNIT_ASKED = re.compile(r"\b(?:many|in|total|of|much) (?:total |more )?(?=(\w+s|k[mg]|[cm]m|feet)\b)", re.I)
OPTION_OPENING = re.compile(
    r"^(?:.*[,:?] |(?:which|what|who).*?\b(?:first|earlier|later|last|recent|recently|sooner)\b)?"
    r"\W*(?:or )?(?:the |my |our )?",
    re.I,
)
PAST = re.compile(r"\b(?:did|was|were|used|had|before|previous\w*|old|former\w*|first|then|original\w*)\b", re.I)
AHEAD = re.compile(
    r"\b(?:will|am i|are we|going to|coming up|planned|upcoming|due"
    r"|(?:have (?:i|we) got|do (?:i|we) have)(?: \w+)? on)\b",
    re.I,
)
# A time even where the tagger missed it, unlike "my last year of school".
SURELY_A_PERIOD = re.compile(r"(?<!my )(?<!the )(?<!our )\b(?:last|this) (?:year|month|week)\W*$", re.I)
WHICH_SIDE = re.compile(r"\b(?:before or after|after or before)\b", re.I)
LONGEST_OPTION = 5
# A follow-up's part takes the place of the earlier question's parts of the same kind.
KIND_OF_ROLE = {"who": "with", "rel": "with", "kind": "thing"}


def is_follow_up(clause: Clause) -> bool:
    return bool(clause.topics[FOLLOW_UP] > 0.4)


def main_clause(clauses: Sequence[Clause]) -> Clause:
    return max(
        clauses,
        key=lambda clause: (clause.type != "note", round(clause.chance_of(*labels.QUESTIONS), 1), bool(clause.parts)),
    )


def anchor_clause(clauses: Sequence[Clause], main: Clause) -> Clause | None:
    anchors = (clause for clause in clauses if clause is not main and clause.type in labels.ANCHORS)
    return max(anchors, key=lambda clause: (len(clause.parts), len(clause.text)), default=None)


def terms_of(clause: Clause, source: str) -> Iterator[Term]:
    """A resolved pronoun's name is not among the clause's words, and comes after them."""
    waiting = [(word, part) for part in clause.parts for word in words_of(part.text)]
    for word in words_of(clause.text):
        owner = next((pair for pair in waiting if pair[0] == word), None)
        if owner:
            waiting.remove(owner)
        yield Term(word, source, owner[1] if owner else None)
    yield from (Term(word, source, part) for word, part in waiting)


def unit_asked(text: str) -> Unit | None:
    units = (unit_named(found[1]) for found in UNIT_ASKED.finditer(text))
    return next(filter(None, units), None)


def option_in(clause: Clause) -> str:
    """How "which came first, the zine fair" or "or my date with Noor?" names its event; nothing if at great length."""
    option = OPTION_OPENING.sub("", clause.text.strip(" ?")).strip()
    return option if len(words_of(option)) <= LONGEST_OPTION else ""


def carried_over(earlier: Sequence[Part], new: Sequence[Part]) -> list[Part]:
    replaced = {KIND_OF_ROLE.get(part.role, part.role) for part in new}
    return [part for part in earlier if KIND_OF_ROLE.get(part.role, part.role) not in replaced]


@dataclass(frozen=True)
class QueryBuilder:
    reader: Reader
    lexicon: Lexicon
    clock: Clock
    context: Context
    entries_ago: Mapping[int, int]

    def query(self, clauses: Sequence[Clause]) -> Query:
        if reworded := as_time_between(" ".join(clause.text for clause in clauses)):
            clauses = self.reader.read(reworded)
        main = main_clause(clauses)
        if len(clauses) == 1 and (found := conditions_in(main.text, main.topic)):
            rest, conditions = self.reader.read(found[0]), found[1]
            probe = (
                replace(self.probe(main_clause(rest), rest), conditions=conditions)
                if rest
                else self.probe(main, clauses)
            )
            return Query(probe, module="pick" if conditions.times else None)
        anchor = anchor_clause(clauses, main)
        if not anchor:
            either = [self.probe(one, [one]) for text in alternatives_in(main) for one in self.reader.read(text)[:1]]
            return Query(self.probe(main, clauses), either=tuple(either))
        probes = self.probe(main, clauses), self.probe(anchor, clauses)
        if WHICH_SIDE.search(" ".join(clause.text for clause in clauses)):
            return Query(*probes, ("before", "after"), "earlier")
        return Query(*probes, (option_in(main), option_in(anchor)))

    def chain_after(self, text: str, clauses: Sequence[Clause]) -> list[str]:
        """The questions that the next follow-up will lean on: the last full one, and its latest follow-ups."""
        chain = [*self.context.questions, text] if is_follow_up(main_clause(clauses)) else [text]
        return chain[:1] + chain[1:][-LONGEST_CHAIN:]

    def probe(self, clause: Clause, clauses: Sequence[Clause]) -> Probe:
        refers_back = clause.type in labels.REFERENCES
        main = clause if refers_back else main_clause(clauses)
        others = [other for other in clauses if other is not clause]
        follows = not refers_back and clause is main and is_follow_up(clause)
        chain = [main_clause(self.reader.read(text)) for text in self.context.questions] if follows else []
        own = replace(clause, parts=resolve_pronouns(self.lexicon, clause.parts, self.context.mentions))
        inherited: list[Part] = []
        for earlier in chain:
            inherited = [*carried_over(inherited, earlier.parts), *earlier.parts]
        inherited = carried_over(inherited, own.parts)
        terms = [
            *terms_of(own, "own"),
            *(Term(word, "earlier", part) for part in inherited for word in words_of(part.text)),
        ]
        terms += [term for other in others for term in terms_of(other, self._source_of(other, clause))]
        days, slack = self._days(replace(own, parts=(*inherited, *own.parts)), refers_back)
        root, last = (chain[0], chain[-1]) if chain else (clause, None)
        unit = unit_asked(main.text) or (unit_asked(root.text) if chain and own.parts else None)
        program = [main.operations, main.targets]
        cues: list[ArrayLike] = [
            *(np.zeros_like(chances) if refers_back else chances for chances in program),
            clause.types,
            one_hot(last and self.context.operation, OPERATIONS),
            last.targets if last else np.zeros_like(main.targets),
            [
                clause.topics[FOLLOW_UP],
                last is not None,
                bool(own.parts),
                days is not None,
                bool(slack),
                unit is not None,
            ],
            [any(other.type == kind for other in others) for kind in labels.ANCHORS],
        ]
        return Probe(
            tuple(terms[:MOST_TERMS]) or (Term("?", "own"),),
            np.concatenate(cues, dtype=np.float32),
            root.topics,
            root.vector,
            np.stack([main.key, last.key if last else np.zeros_like(main.key)]),
            self.clock.today,
            self.entries_ago,
            Focus(tuple(self.context.matched), tuple(self.context.chosen)),
            days,
            slack,
            unit,
            refers_back,
            bool(PAST.search(" ".join(one.text for one in (root, *clauses)))),
        )

    @staticmethod
    def _source_of(other: Clause, clause: Clause) -> str:
        """Where the tagger has cut one question in two, both halves are the question's own."""
        if other.type in labels.QUESTIONS and clause.type in labels.QUESTIONS:
            return "own"
        return "aside" if other.type in ("note", "chat") else "other"

    def _days(self, clause: Clause, refers_back: bool) -> tuple[Days | None, int | None]:
        """The time in a correction may be the new one, so it filters nothing."""
        ahead = AHEAD.search(clause.text)
        clock = replace(self.clock, future=bool(ahead) and not refers_back)
        days = stated_days(clause, clock)
        if not days and (unmarked := SURELY_A_PERIOD.search(clause.text)):
            days = resolve(unmarked[0], clock)
        # "What did I buy for Christmas" says nothing of when.
        if refers_back or any(part.role == "when" and part.lead == "for" for part in clause.parts):
            return days, None
        is_exact = any(part.role == "when" and part.lead == "on" for part in clause.parts)
        return days, LOOSE_DAYS * (any(map(is_loose, clause.time_phrases)) and not is_exact)
