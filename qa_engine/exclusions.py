"""What the graph rules out, however well the network thinks that a memory fits.

The corpus teaches leniency, since people seldom repeat their words; these are the cases where leniency is never right.
"""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz, process

from memory_store.entities import NEAR_SPELLING
from memory_store.graph import OWNER, Part
from memory_store.knowledge import PLACE_RELATIONS, Knowledge
from memory_store.roles import PERSON_ROLES
from memory_store.store import Store
from memory_store.words import DETERMINERS, name_key, stem, stems_of, words_of
from qa_engine.endings import ended
from qa_engine.features import AHEAD, PAST
from qa_engine.lexicon import Lexicon
from qa_engine.query import Probe
from qa_engine.slots import Phrase, Slot

LABELLED_FACTS = ("code", "size")
PERSONAL_FACTS = (*LABELLED_FACTS, "kept-in", "owns", "home", "employer", "job", "age", "birthday", "allergy")
WISHING = AHEAD | {"say", "said", "mention", "mentioned", "need", "think", "thought", "consider", "wish"}
TAKING = frozenset(("take", "taken", "took", "had", "gave", "give", "given"))
MEDICINES = frozenset(("tablet", "tablets", "pill", "pills", "meds", "medicine", "medication", "dose"))
AWAITING = re.compile(r"\bdue\b(?! to)|\bhow (?:long|many) .*\b(?:till?|until) (?!now|today)")
MEANT_ALIKE = 0.55


def _words(parts: Sequence[Part], *roles: str) -> list[str]:
    return [word for part in parts if part.role in roles for word in words_of(part.text) if word not in DETERMINERS]


def _of_other_kinds(probe: Probe, slots: Sequence[Slot]) -> Iterator[Slot]:
    """Asked for a bird, a fox is out: the world says what it is, in the way that it says a heron is a bird."""

    def edge(phrase: Phrase) -> tuple[str, str]:
        return phrase.part.role if phrase.part else "", phrase.walk[-1].relation

    known = [[phrase for phrase in slot.phrases if phrase.field == "world"] for slot in slots]
    for kind in (part.text for part in probe.parts if part.role == "kind"):
        stems = set(stems_of(kind))
        named = [one for phrases in known for one in phrases if one.words and {*map(stem, one.words)} <= stems]
        # In "folk band", being a band is not enough.
        narrowing = [one for one in named if one.walk[-1].relation != "is a"]
        edges = set(map(edge, narrowing or named))
        stems = {stem(word) for one in narrowing for word in one.words} or stems
        for slot, phrases in zip(slots, known, strict=True):
            described = {phrase.part for phrase in phrases if edge(phrase) in edges}
            alike = {part for part in slot.memory.parts if part.role in {role for role, _ in edges}}
            if described and described >= alike and not stems & {stem(word) for word in slot.words}:
                yield slot


def _with_namesakes(knowledge: Knowledge, probe: Probe, slots: Sequence[Slot]) -> Iterator[Slot]:
    """Coffee with Paris was no visit to Paris."""
    for part in (part for part in probe.parts if part.role in ("place", "kind") and part.lead in ("to", "in")):
        if any(walk[0].relation in PLACE_RELATIONS for walk in knowledge.about(part.text, "place")):
            for slot in slots:
                same = (own for own in slot.memory.parts if name_key(own.text) == name_key(part.text))
                roles = {own.role for own in same if own.lead != OWNER}
                yield from [slot] if roles and roles <= {*PERSON_ROLES} else []


def _with_other_surnames(probe: Probe, slots: Sequence[Slot]) -> Iterator[Slot]:
    """Sam Lee is not Sam Ortiz."""
    asked = [words_of(part.text) for part in probe.parts if part.role in PERSON_ROLES and part.text.istitle()]
    for slot in slots if len(asked) == 1 and len(asked[0]) == 2 else ():
        names = (words_of(name) for name in slot.memory.named(*PERSON_ROLES) if name.istitle())
        has_namesake = any(len(name) == 2 and name[0] == asked[0][0] for name in names)
        if has_namesake and not process.extractOne(
            asked[0][1], slot.words, scorer=fuzz.ratio, score_cutoff=NEAR_SPELLING
        ):
            yield slot


def _for_other_people(probe: Probe, slots: Sequence[Slot]) -> Iterator[Slot]:
    """Of "flowers for Mum and a card for Dad", only the card was for Dad."""
    asked = set(_words(probe.parts, "with"))
    for slot in (slot for slot in slots if slot.memory.named("with")):
        beside = (_words(one.parts, "with") for one in slot.siblings if one.topic == slot.memory.topic)
        if any(map(asked.intersection, beside)) and not asked & set(_words(slot.memory.parts, *PERSON_ROLES, "rel")):
            yield slot


def _other_facts(lexicon: Lexicon, probe: Probe, slots: Sequence[Slot]) -> Iterator[Slot]:
    """Gordon's passport is not "my passport", and the door's code is not the gate's."""
    words, labels = set(probe.words), _words(probe.parts, "thing", "attr")
    of_self = words & {"my", "i"} and not words & {"who", "whose"} and not _words(probe.parts, *PERSON_ROLES, "rel")
    for slot in (slot for slot in slots if slot.memory.status == "fact"):
        memory, own = slot.memory, _words(slot.memory.parts, "thing", "attr")
        is_anothers = memory.named("who") and not words & {*_words(memory.parts, "who", "rel")}
        if of_self and is_anothers and memory.topic in PERSONAL_FACTS:
            yield slot
        elif memory.topic in LABELLED_FACTS and labels and own:
            unmet = lexicon.compare(labels, words_of(memory.text)).max((1, 2)).min() < MEANT_ALIKE
            if unmet and lexicon.compare(own, probe.words).max((1, 2)).min() < MEANT_ALIKE:
                yield slot


def _wishes(probe: Probe, slots: Sequence[Slot]) -> Iterator[Slot]:
    """What the user only wished is nothing that they did."""
    asks_deed = probe.words[:2] in (["did", "i"], ["have", "i"]) and not WISHING & set(probe.words)
    return (slot for slot in slots if asks_deed and slot.memory.status == "wish")


def _over_already(probe: Probe, slots: Sequence[Slot]) -> Iterator[Slot]:
    """What is due, or counted down to, is nothing that has happened."""
    awaits = AWAITING.search(" ".join(probe.words)) and not PAST & set(probe.words)
    done = (slot for slot in slots if awaits and slot.memory.status == "did")
    return (slot for slot in done if not {"due", "till", "until"} & set(words_of(slot.memory.text)))


def _not_doses(probe: Probe, slots: Sequence[Slot]) -> Iterator[Slot]:
    """Tablets that were prescribed or collected were not thereby taken, and a wrong yes here does harm."""
    if probe.words[0] in ("did", "have", "has") and TAKING & set(probe.words):
        medical = (slot for slot in slots if slot.memory.topic == "medicine" or MEDICINES & set(probe.words))
        for slot in (slot for slot in medical if slot.memory.status == "did"):
            said, deeds = set(words_of(slot.memory.text)), stems_of(" ".join(slot.memory.named("do")))
            if deeds and not TAKING & said and not set(deeds) & set(map(stem, probe.words)):
                yield slot


def ruled_out(lexicon: Lexicon, store: Store, probe: Probe, slots: Sequence[Slot]) -> set[Slot]:
    """A correction is exempt, since it names what its memory does not yet say."""
    if probe.refers_back:
        return set()
    others = (
        _wishes(probe, slots),
        _over_already(probe, slots),
        _with_other_surnames(probe, slots),
        _for_other_people(probe, slots),
        _of_other_kinds(probe, slots),
        _with_namesakes(store.knowledge, probe, slots),
        _not_doses(probe, slots),
        ended(store, probe, slots),
        _other_facts(lexicon, probe, slots),
    )
    return {slot for found in others for slot in found}
