"""Generates questions over a marked-up diary's own graph, with their true matches. Near misses teach "no"."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from random import Random

from assistant.language.amounts import read_amount
from memory_store.knowledge import Knowledge
from memory_store.words import name_key, words_of
from training.corpus import Diary, Message, Solution, read_markup

SLOT = re.compile(r"<(\w+)>")
ROLE_OF = {"person": "with", "place": "place", "thing": "thing", "category": "kind", "region": "place"}
REMOTE = ("call", "message", "gift", "pay", "lend", "borrow", "return", "receive")
NEAR_MISSES, STRANGE = 0.3, 0.15


@dataclass(frozen=True)
class Episode:
    """A clause of the diary. `slots` has what it offers each slot of a template, and each target."""

    id: str
    type: str
    topic: str
    day: date | None
    words: frozenset[str]  # of its whole message
    slots: dict[str, list[str]]
    revised: bool


@dataclass(frozen=True)
class Generated:
    """`unsure` are clauses that the marks cannot show to be in or out, and that are left unlabelled."""

    message: Message
    unsure: frozenset[str]


def episodes_of(diary: Diary, knowledge: Knowledge) -> Iterator[Episode]:
    revised = {clause.refers_to for message in diary.messages for clause in message.clauses}
    for message in diary.messages:
        for number, clause in enumerate(message.clauses, 1):
            if clause.day is None or clause.topic is None:
                continue
            named = [
                (part.role, name)
                for part in clause.parts
                for name in (part.referent or message.words(part)).split(" + ")
            ]
            slots = {
                slot: [name for role, name in named if role == ROLE_OF.get(slot, slot)]
                for slot in ("person", "place", "thing", "amount", "do")
            }
            for slot, source in ("category", "thing"), ("region", "place"):
                links = [walk[-1] for name in slots[source] for walk in knowledge.about(name, source)]
                slots[slot] = [
                    link.object for link in links if slot == "category" or link.relation in ("country", "region")
                ]
                # A series' country of origin is nowhere that its viewer went.
                for link in (link for link in links if link.relation != "country of origin"):
                    slots.setdefault(link.relation[:6], []).append(link.object)
            day = date.fromisoformat(clause.day) if len(clause.day) == 10 and clause.day[7] == "-" else None
            name = f"{message.id}.{number}"
            yield Episode(
                name, clause.type, clause.topic, day, frozenset(words_of(message.text)), slots, name in revised
            )


class Generator:
    """`strangers` are episodes that this diary has not told, so that some questions are about nothing in it."""

    def __init__(
        self, templates: Path, diary: Diary, strangers: Sequence[Episode], knowledge: Knowledge, random: Random
    ) -> None:
        self._templates, self._random = tomllib.loads(templates.read_text("utf-8")), random
        self._at = diary.messages[-1].at
        self._episodes = list(episodes_of(diary, knowledge))
        self._seeds = [episode for episode in self._episodes if episode.type == "did" and not episode.revised]
        self._strangers = [episode for episode in strangers if episode.type == "did"] or self._seeds
        aliases = (
            message.words(clause)
            for message in diary.messages
            for clause in message.clauses
            if clause.type in ("alias", "split")
        )
        self._ambiguous = {word for words in aliases for word in words_of(words)}

    def questions(self, count: int) -> list[Generated]:
        forms = [
            (program, template)
            for group in ("questions", "order")
            for program, templates in self._templates[group].items()
            for template in templates
        ]
        found = []
        for program, template in self._random.choices(forms, k=2 * count if self._seeds else 0):
            seeds = self._strangers if self._random.random() < STRANGE else self._seeds
            attempts = (self._question(program, template, self._random.choice(seeds)) for _ in range(12))
            if question := next(filter(None, attempts), None):
                found.append(question)
        return found[:count]

    def _options(self, slot: str, seed: Episode) -> list[str]:
        if slot == "verb":
            said = {word for words in seed.slots["do"] for word in words_of(words)}
            nouns = [noun for noun in self._templates["nouns"].get(seed.topic, ()) if words_of(noun)[1] in said]
            return nouns or list(self._templates["verbs"].get(seed.topic, ()))
        if slot == "noun":
            return list(self._templates["things"].get(seed.topic, ()))
        if slot == "when":
            day = seed.day
            if not day or day > self._at.date():
                return []
            return self._times_holding(day)
        return [
            name for name in seed.slots.get(slot, ()) if slot != "person" or not self._ambiguous & set(words_of(name))
        ]

    def _times_holding(self, day: date) -> list[str]:
        today = self._at.date()
        times = [f"in [{day:%B %Y}|when]", f"in [{day.year}|when]", f"on [{day.day} {day:%B %Y}|when]"]
        times += [f"in [{day:%B}|when]"] * 2 * (today - day < timedelta(330))
        times += ["[this year|when]"] * (day.year == today.year)
        times += [f"on [{day:%A}|when]"] * (0 < (today - day).days < 7)
        return times + ["[this month|when]"] * (day.replace(day=1) == today.replace(day=1))

    def _fits(self, episode: Episode, seed: Episode, slot: str, value: str) -> bool | None:
        """None where the marks leave it open."""
        if slot in ("verb", "noun"):
            if episode.topic != seed.topic:
                return None if episode.words & set(words_of(" ".join(re.findall(r"\[(.*?)\|", value)))) else False
            narrow = value in self._templates["nouns"].get(seed.topic, ())
            said = {word for words in episode.slots["do"] for word in words_of(words)}
            return (words_of(value)[1] in said or (False if said & self._nouns else None)) if narrow else True
        if slot == "when":
            if not episode.day:
                return None
            return value in self._times_holding(episode.day)
        if name_key(value) in map(name_key, episode.slots[slot]):
            return None if slot == "person" and episode.topic in REMOTE and seed.topic != episode.topic else True
        unlinked = slot in ("category", "region") and not episode.slots[slot] and episode.topic == seed.topic
        # Anything at all may have happened in the writer's own country.
        unlinked |= slot == "region" and not episode.slots[slot] and self._is_home(value)
        return None if unlinked or set(words_of(value)) & episode.words - {"the", "of", "a"} else False

    def _is_home(self, region: str) -> bool:
        return sum(region in episode.slots["region"] for episode in self._episodes) > 3

    @property
    def _nouns(self) -> set[str]:
        return {words_of(noun)[1] for nouns in self._templates["nouns"].values() for noun in nouns}

    def _question(self, program: str, template: str, seed: Episode) -> Generated | None:
        slots = [slot for slot in SLOT.findall(template) if slot not in ("topic", "anchor")]
        stranger = self._random.choice(slots) if slots and self._random.random() < NEAR_MISSES else None
        other = self._random.choice(self._random.choice([self._seeds, self._seeds, self._strangers]))
        sources = {slot: other if slot == stranger and slot not in ("verb", "noun") else seed for slot in slots}
        options = {slot: self._options(slot, source) for slot, source in sources.items()}
        fixed_topic = re.match(r"\{ask (\w+):", template)
        if not all(options.values()) or (fixed_topic and fixed_topic[1] not in ("any", seed.topic)):
            return None
        values = {slot: self._random.choice(choices) for slot, choices in options.items()}
        verdicts = {
            episode.id: [self._fits(episode, seed, slot, value) for slot, value in values.items()]
            + [not fixed_topic or fixed_topic[1] in ("any", episode.topic)]
            for episode in self._episodes
        }
        possible = [episode for episode in self._episodes if False not in verdicts[episode.id]]
        matches = [one for one in possible if one.type == "did" and all(verdicts[one.id]) and not one.revised]
        unsure = {one.id for one in possible if one.type == "did" and one not in matches}
        unsure |= {one.id for one in self._episodes if one.revised}
        filled = {slot: f"[{value}|{ROLE_OF[slot]}]" if slot in ROLE_OF else value for slot, value in values.items()}
        filled |= {"topic": seed.topic, "noun": f"[{values.get('noun')}|kind]"}
        anchors: tuple[str, ...] = ()
        if "<anchor>" in template:
            side = "after" if "{after" in template else "before"
            if not (found := self._anchored(matches, side)):
                return None
            anchor, name, matches = found
            anchors, filled["anchor"] = (anchor.id,), f"{anchor.topic}: {side} {name}"
        text, clauses = read_markup(SLOT.sub(lambda slot: filled[slot[1]], template), asking=True)
        operation, target = program.split()
        answer = answer_for(operation, target, template, matches)
        solution = Solution(operation, target, tuple(one.id for one in matches), anchors, answer)
        return Generated(Message("q", self._at, text, clauses, solution), frozenset(unsure))

    def _anchored(self, fitting: Sequence[Episode], side: str) -> tuple[Episode, str, list[Episode]] | None:
        anchor = self._random.choice(self._seeds)
        names = [(slot, name) for slot in ("thing", "place") for name in anchor.slots[slot] if name[0].isupper()]
        alone = [
            (slot, name) for slot, name in names if sum(set(words_of(name)) <= one.words for one in self._episodes) == 1
        ]
        if not alone or not anchor.day or any(one.day in (None, anchor.day) for one in fitting if one is not anchor):
            return None
        sign = 1 if side == "after" else -1
        distances = {one.id: sign * (one.day - anchor.day).days for one in fitting if one.day}
        beyond = sorted((one for one in fitting if distances[one.id] > 0), key=lambda one: distances[one.id])
        return (anchor, f"[{alone[0][1]}|{alone[0][0]}]", beyond[:1]) if beyond else None


def answer_for(operation: str, target: str, template: str, matches: Sequence[Episode]) -> str:
    """As much of the answer as training needs: which nodes give it."""
    if operation == "confirm":
        return "yes" if matches else "no"
    if operation == "count":
        return f"#{len(matches)}"
    if operation == "sum":
        amounts = (read_amount(text) for one in matches for text in one.slots["amount"])
        dimension = "money" if "much" in template else "length"
        found = [amount.value for amount in amounts if amount and amount.unit.dimension == dimension]
        return f"#{sum(found)}" if found else "?"
    if target == "day":
        return "@" if matches else "?"
    if target == "world":
        target = re.findall(r"\[(\w+)\|kind", template)[0][:6]
    return " + ".join(dict.fromkeys(name for one in matches for name in one.slots.get(target, ()))) or "?"
