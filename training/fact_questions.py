"""Generates questions on where people live and work now, which a later move or new job may have changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from assistant.recording.facts import CHANGED_BY_EVENT
from memory_store.words import name_key
from training.corpus import Diary, Message, Solution, read_markup
from training.generator import Generated

VERBS = {"home": ("live", "lives", "in"), "employer": ("work", "works", "at")}


@dataclass(frozen=True)
class Standing:
    id: str
    person: str
    attribute: str
    value: str


def standings(diary: Diary) -> Iterator[Standing]:
    for message in diary.messages:
        for number, clause in enumerate(message.clauses, 1):
            attribute = clause.topic if clause.type == "fact" else CHANGED_BY_EVENT.get(clause.topic or "")
            named = [(part.role, part.referent or message.words(part)) for part in clause.parts]
            values = [name for role, name in named if role == "value"] or [
                name for role, name in named if role == "place"
            ]
            if attribute in VERBS and clause.type in ("fact", "did", "other") and values:
                people = [name for role, name in named if role == "who"] or [""]
                yield from (Standing(f"{message.id}.{number}", person, attribute, values[-1]) for person in people)


def fact_questions(diary: Diary, random: Random, count: int) -> Iterator[Generated]:
    told = list(standings(diary))
    revised = {clause.refers_to or "" for message in diary.messages for clause in message.clauses}
    current = {(name_key(one.person).partition(" ")[0], one.attribute): one for one in told}
    sound = [one for one in current.values() if one.id not in revised and "+" not in one.person]
    for asked in random.sample(sound, min(count, len(sound))):
        base, inflected, preposition = VERBS[asked.attribute]
        if asked.person and random.random() < 0.5:
            wording = f"Who [{inflected}|attr] {preposition} [{asked.value}|value]"
            matches = [
                one for one in sound if one.person and (one.attribute, one.value) == (asked.attribute, asked.value)
            ]
            target, answer = "person", " + ".join(one.person for one in matches)
        else:
            subject = f"does [{asked.person}|who]" if asked.person else "do I"
            wording = f"Where {subject} [{base}|attr]{random.choice(['', '', ' now', ' these days'])}"
            matches, target, answer = [asked], "value", asked.value
        text, clauses = read_markup(f"{{fact {asked.attribute}: {wording}}}?", asking=True)
        solution = Solution("pick", target, tuple(one.id for one in matches), (), answer)
        beside = {one.id for one in told if one.id.split(".")[0] == asked.id.split(".")[0]}
        yield Generated(Message("q", diary.messages[-1].at, text, clauses, solution), frozenset(revised | beside))
