"""Writes small, plain, repetitive diaries. A new user's store looks like these, and the corpus's diaries never do."""

import csv
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

from training.corpus import Diary, Message, read_markup
from training.generator import SLOT

STATUS_SHARES = {"did": 0.66, "other": 0.1, "not": 0.09, "plan": 0.11, "wish": 0.04}
LENGTHS, FACT_SHARES = (3, 4, 6, 8, 12, 16, 24, 40), (0, 0.1, 0.1, 0.7)
ALONE, PAID_FOR = ("read", "dentist"), ("meal", "coffee", "drinks", "buy", "film", "concert")


def pools_of(diaries: Iterable[Diary], tables: Path, lending: dict[str, str]) -> dict[str, list[str]]:
    """The corpus's names, by role and activity; the knowledge tables lend titles and cities."""
    pools: dict[str, set[str]] = defaultdict(set)
    for message in (message for diary in diaries for message in diary.messages if not message.solution):
        for topic, part in ((clause.topic, part) for clause in message.clauses for part in clause.parts):
            if not part.referent and (message.words(part).istitle() or topic == "buy"):
                pools["person" if part.role == "with" else f"{part.role} {topic}"].add(message.words(part))
    for pool, table in {"city": "places", **{f"thing {topic}": table for topic, table in lending.items()}}.items():
        with (tables / f"{table}.csv").open(encoding="utf-8") as file:
            pools[pool] = {row["name"] for row in csv.DictReader(file)}
    return {
        name: sorted(word for word in words if not re.search(r"[\[\]{}|<>]", word)) for name, words in pools.items()
    }


class Life:
    def __init__(self, templates: dict[str, Any], pools: dict[str, list[str]], random: Random) -> None:
        self._templates, self._pools, self._random = templates, pools, random
        self._topics = random.sample(sorted(templates["activities"]), random.randint(1, 4))
        self._cast: dict[str, list[str]] = {}
        self._currency, self._unit = random.choice("$£€"), random.choice(["km", "miles"])
        self._now = datetime(2024, 1, 1, 20, tzinfo=UTC) + timedelta(random.randrange(700))
        self._longest_gap = random.choice([1, 3, 10, 25])
        self._told: dict[str, tuple[str, dict[str, str]]] = {}

    def _name(self, pool: str, size: int = 3) -> str:
        """A life has few of each, so that they come up again."""
        cast = self._cast.setdefault(pool, self._random.choices(self._pools.get(pool) or self._pools["city"], k=size))
        return self._random.choice(cast)

    def _when(self, ahead: bool) -> tuple[str, date]:
        today, back = self._now.date(), self._random.choice([0, 0, 0, 1, 1, 2, 4, 12])
        day = today + timedelta(self._random.randint(1, 20) if ahead else -back)
        near = {0: ["", "[today|when]", "[this morning|when]"], -1: ["[yesterday|when]", "[last night|when]"]}
        phrases = near.get((day - today).days, [f"on [{day.day} {day:%B}|when]"])
        return self._random.choice(phrases + [f"on [{day:%A}|when]"] * (0 < abs((day - today).days) < 7)), day

    def _event(self, name: str) -> str:
        random, topic = self._random, self._random.choice(self._topics)
        (status,) = random.choices(list(STATUS_SHARES), list(STATUS_SHARES.values()))
        (past, base), (when, day) = random.choice(self._templates["activities"][topic]), self._when(status == "plan")
        people = list(dict.fromkeys(self._name("person", 4) for _ in range(random.choice([1, 2, 2, 2, 3]))))
        rest = (
            " with " + " and ".join(f"[{one}|with]" for one in people[1:]) if people[1:] and topic not in ALONE else ""
        )
        rest += f" at [{self._name(f'place {topic}')}|place]" * (random.random() < 0.5 and "<city>" not in past)
        paid = f" for [{self._currency}{random.randint(4, 90)}|amount]" * (topic in PAID_FOR and random.random() < 0.5)
        slots = {"past": past, "base": base, "rest": rest, "when": when, "who": f"[{people[0]}|who]"}
        slots |= {"thing": f"[{self._name(f'thing {topic}', 8)}|thing]", "city": f"[{self._name('city', 5)}|place]"}
        slots |= {"distance": f"[{random.randint(2, 18)} {self._unit}|amount]"}
        frame = random.choice(self._templates["frames"][status])
        day = day if "<when>" in frame else self._now.date()
        if status == "did" and rest and "<rest>" in frame:
            self._told[name] = topic, slots
        return (
            f"{{{status} {topic} {'?' if status == 'wish' else day}: {filled(frame, slots | {'rest': rest + paid})}}}"
        )

    def _fact(self) -> str:
        slots = {"who": f"[{self._name('person', 4)}|who]", "day": str(self._now.date())}
        slots |= {"town": self._name("city", 5), "firm": self._name("value employer")}
        return filled(self._random.choice(self._templates["others"]["facts"]), slots)

    def _forgetting(self) -> str | None:
        """Of an event whose company or place no other of its kind has."""
        name, (topic, slots) = self._random.choice(sorted(self._told.items()))
        names = re.findall(r"\[(.*?)\|", slots["rest"])
        if sum(topic == kind and all(n in other["rest"] for n in names) for kind, other in self._told.values()) > 1:
            return None
        return f"{{forget {name}.1: {filled(self._random.choice(self._templates['others']['forgetting']), slots)}}}"

    def messages(self) -> Iterator[Message]:
        random = self._random
        facts, length = random.choice(FACT_SHARES), random.choice(LENGTHS)
        for number in range(length):
            self._now += timedelta(random.randint(0, self._longest_gap), minutes=1)
            marked = self._forgetting() if self._told and number == length - 1 else None
            marked = marked or (self._fact() if random.random() < facts else self._event(f"s{number}"))
            yield Message(f"s{number}", self._now, *read_markup(marked + random.choice(["", "."]), asking=False))


def filled(template: str, slots: dict[str, str]) -> str:
    while SLOT.search(template):
        template = SLOT.sub(lambda slot: slots[slot[1]], template)
    return template.strip(" ,")


def plain_lives(data: Path, diaries: Iterable[Diary], count: int, seed: int) -> list[Diary]:
    templates = tomllib.loads((data / "plain_lives.toml").read_text("utf-8"))
    pools, random = pools_of(diaries, data / "knowledge", templates["tables"]), Random(seed)
    return [
        Diary(f"plain {number}", "DMY", tuple(Life(templates, pools, random).messages())) for number in range(count)
    ]
