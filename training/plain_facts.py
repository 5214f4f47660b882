"""Writes small diaries of facts that change or add up, with questions on now, before and near misses."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

from training.corpus import Diary, Message, Solution, read_markup
from training.plain_lives import filled, pools_of

NEAR_MISSES, LENGTHS = 0.25, (2, 4, 6, 10, 16)
OF_SELF = {
    "whose": "my", "subject": "I", "does": "do I", "is": "am I", "be": "am", "have": "have", "s": "", "did": "did"
}  # fmt: skip
Key = tuple[int, int, str]  # the kind of fact, its label and its subject


def agreeing_with(person: str) -> dict[str, str]:
    who = f"[{person}|who]"
    forms = {"whose": f"{who}'s", "subject": who, "does": f"does {who}", "is": f"is {who}", "be": "is", "have": "has"}
    return forms | {"s": "s", "did": "other"} if person else OF_SELF


class Facts:
    def __init__(self, kinds: list[dict[str, Any]], pools: dict[str, list[str]], random: Random) -> None:
        self._kinds, self._pools, self._random = random.sample(kinds, random.randint(1, 4)), pools, random
        self._subjects = ["", "", "", *random.sample(pools["person"], 2)]
        self._labels = [random.choices(kind.get("labels", [""]), k=3) for kind in self._kinds]
        self._told: dict[Key, list[tuple[str, str]]] = defaultdict(list)  # clause ids and values
        self._now = datetime(2024, 1, 1, 20, tzinfo=UTC) + timedelta(random.randrange(700))

    def _key(self, kind: int) -> Key:
        label = self._labels[kind].index(self._random.choice(self._labels[kind]))
        return kind, label, self._random.choice(self._subjects)

    def _value(self, kind: int) -> str:
        values = self._kinds[kind]["values"]
        if values == "digits":
            return str(self._random.randrange(10, 10 ** self._random.randint(2, 5)))
        return str(self._random.choice(self._pools[values] if isinstance(values, str) else values))

    def _marked(self, key: Key, form: str, value: str) -> str:
        label = self._labels[key[0]][key[1]]
        told, asked = (label, label) if isinstance(label, str) else label
        slots = {"label": told, "asked": asked, "value": value, "still": self._random.choice(["", " still"])}
        template = self._random.choice(self._kinds[key[0]][form])
        return filled(template, slots | agreeing_with(key[2]) | {"day": str(self._now.date())})

    def _tell(self, name: str) -> Iterator[Message]:
        key = self._key(kind := self._random.randrange(len(self._kinds)))
        key = self._random.choice([key, *(known for known, told in self._told.items() if told and known[0] == kind)])
        value, earlier = self._value(kind), self._told[key]
        if value not in (old for _, old in earlier):
            form = "change" if earlier and "change" in self._kinds[kind] else "tell"
            earlier.append((f"{name}.1", value))
            yield Message(name, self._now, *read_markup(self._marked(key, form, value), asking=False))

    def _ask(self, name: str) -> Iterator[Message]:
        random = self._random
        key = random.choice([key for key, told in self._told.items() if told])
        key = self._key(key[0]) if random.random() < NEAR_MISSES else key
        kind, told = self._kinds[key[0]], self._told[key]
        form = random.choice([form for form in ("now", "now", "before", "whether", "count") if form in kind])
        holding = told[-2:-1] if form == "before" else told if kind.get("add_up") else told[-1:]
        others = [value for known, values in self._told.items() if known[0] == key[0] for _, value in values]
        value = random.choice([*(value for _, value in told * 3), random.choice(others), self._value(key[0])])
        holding = [pair for pair in holding if form != "whether" or pair[1] == value]
        operation, answer = {
            "whether": ("confirm", "yes" if holding else "no"),
            "count": ("count", f"#{len(holding)}"),
        }.get(form, ("pick", " + ".join(value for _, value in holding) or "?"))
        solution = Solution(operation, "value", tuple(clause for clause, _ in holding), (), answer)
        if holding or form != "before":
            yield Message(name, self._now, *read_markup(self._marked(key, form, value), asking=True), solution)

    def messages(self) -> Iterator[Message]:
        length = self._random.choice(LENGTHS)
        for number in range(length):
            self._now += timedelta(self._random.randint(0, 20), minutes=1)
            yield from self._tell(f"s{number}")
            for asked in range(self._random.randint(0, 1) if number < length - 1 else length):
                yield from self._ask(f"q{number}-{asked}")


def plain_facts(data: Path, diaries: Iterable[Diary], count: int, seed: int) -> list[Diary]:
    kinds = tomllib.loads((data / "plain_facts.toml").read_text("utf-8"))["facts"]
    pools, random = pools_of(diaries, data / "knowledge", {"read": "books"}), Random(seed)
    return [
        Diary(f"facts {number}", "DMY", tuple(Facts(kinds, pools, random).messages()), False) for number in range(count)
    ]
