"""Answers a question: builds its Query, runs the engine and keeps the conversation's place."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from dateutil.relativedelta import relativedelta

from assistant.dialogue import answer_replies, wording
from assistant.dialogue.repairs import with_repairs
from assistant.dialogue.reply import Reply
from assistant.dialogue.state import Asked, Context, State
from assistant.dialogue.turn import Outcome, Turn
from assistant.language.dates import names_no_year
from assistant.language.pronouns import mentions_in
from assistant.language.reading import Clause
from memory_store.roles import PERSON_ROLES
from memory_store.words import name_key, words_of
from qa_engine.engine import Answer
from qa_engine.query import Probe, Query

MOST_IN_FOCUS = 200
YEARS_TRIED = 2


def a_year_earlier(probe: Probe) -> Probe:
    phrases = [part.text for part in probe.parts if part.role == "when"]
    if not probe.days or not probe.days.known or not phrases or not all(map(names_no_year, phrases)):
        return probe
    year = relativedelta(years=1)
    return replace(probe, days=replace(probe.days, first=probe.days.first - year, last=probe.days.last - year))


def earlier_years(query: Query) -> list[Query]:
    """ "In March" means the latest March, unless that one holds nothing of the kind."""
    readings = [query]
    for _ in range(YEARS_TRIED):
        last = readings[-1]
        asked, anchor = a_year_earlier(last.asked), last.anchor and a_year_earlier(last.anchor)
        if asked is not last.asked or anchor is not last.anchor:
            readings.append(replace(last, asked=asked, anchor=anchor))
    return readings


def best_answer(turn: Turn, query: Query) -> Answer:
    answers = []
    for reading in earlier_years(with_repairs(turn.store, query)):
        answers.append(answer := turn.models.engine.answer(turn.store, reading))
        # A count or a yes is about the year that the user would assume, and no other.
        if answer.matches or (answer.operation in ("count", "confirm") and turn.today.year == _year_asked(reading)):
            return answer
    return answers[0]


def _year_asked(query: Query) -> int | None:
    return query.asked.days.first.year if query.asked.days else None


def namesakes(turn: Turn, answer: Answer) -> list[str]:
    """A name in the question and the different people whom it matched, where choosing one would change the answer."""
    entities = turn.store.entities
    if answer.operation in ("confirm", "recap") or answer.result.form == "unknown":
        return []
    for name in (part.text for part in answer.attention.probe.parts if part.role in PERSON_ROLES):
        present = {name_key(text) for match in answer.matches for text in match.memory.named(*PERSON_ROLES)}
        people = {entities.identity(full): full for full in entities.full_names(name) if name_key(full) in present}
        if len(people) > 1:
            return [name, *people.values()]
    return []


def context_after(chain: list[str], answer: Answer) -> Context:
    used = answer.result.used or answer.matches
    parts = [part for match in used[-1:] for part in match.memory.parts]
    answers = [node.part for match in used[-1:] for node in match.nodes if node.part]
    mentions = [*mentions_in(parts), *mentions_in(answer.attention.probe.parts), *mentions_in(answers)]
    matched, chosen = ([match.memory.id for match in group[-MOST_IN_FOCUS:]] for group in (answer.matches, used))
    return Context(chain, answer.operation, matched, chosen, mentions)


def _respelt(turn: Turn, clauses: Sequence[Clause], text: str) -> str:
    """With mistyped names put right. "Joan" is a name of its own, and no slip for "John"."""
    for name in (name for clause in clauses for name in clause.named(*PERSON_ROLES, "place")):
        is_no_word = turn.models.lexicon.rarity(words_of(name)).max(initial=0) == 1
        if (
            is_no_word
            and not turn.store.containing(name, limit=1)
            and (meant := turn.store.entities.mistyped_for(name))
        ):
            text = text.replace(name, meant)
    return text


def ask(turn: Turn, clauses: Sequence[Clause], text: str, context: Context) -> Outcome:
    if (respelt := _respelt(turn, clauses, text)) != text:
        text, clauses = respelt, turn.models.reader.read(respelt)
    builder = turn.builder(context)
    answer = best_answer(turn, builder.query(clauses))
    state = State(
        context_after(builder.chain_after(text, clauses), answer), Asked(text, turn.clock.now.isoformat(), context)
    )
    if choice := namesakes(turn, answer):
        question = f"Which {choice[0]} do you mean: {wording.listed(choice[1:], 'or')}?"
        return Reply(question, "clarify", choices=choice[1:]), replace(state, to_choose=choice)
    return replace(answer_replies.reply_for(turn, answer), reasoning=answer), state


def at_that_time(turn: Turn, asked: Asked) -> Turn:
    return replace(turn, clock=replace(turn.clock, now=datetime.fromisoformat(asked.at)))


def ask_again(turn: Turn, asked: Asked) -> Outcome:
    return ask(at_that_time(turn, asked), turn.models.reader.read(asked.text), asked.text, asked.context)


def last_query(turn: Turn, asked: Asked) -> Query:
    return at_that_time(turn, asked).builder(asked.context).query(turn.models.reader.read(asked.text))


def why(turn: Turn) -> Outcome:
    if not turn.state.last:
        return turn.only(Reply("Ask me something first, and I can show how I reached the answer.", "chat"))
    return turn.only(answer_replies.reasons_for(turn, best_answer(turn, last_query(turn, turn.state.last))))


def chosen_person(turn: Turn) -> Outcome | None:
    """Ask the last question again with the full name, if this message picks one of the people offered."""
    if not turn.state.to_choose or not (asked := turn.state.last):
        return None
    name, *people = turn.state.to_choose
    said = set(words_of(turn.text)) - set(words_of(name))
    picked = [person for person in people if said & set(words_of(person))]
    if len(picked) != 1 or len(said) > 4:
        return None
    return ask_again(turn, replace(asked, text=re.sub(rf"\b{re.escape(name)}\b", lambda _: picked[0], asked.text)))
