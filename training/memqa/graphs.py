"""MemQA's memory graphs (Moon et al., 2019, section 3): a social graph, interests, and episodes with real entities."""

import csv
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter

from memory_store.errors import MemwalkError
from memory_store.words import name_key

OUTINGS, DAYS, FRIENDS, VENUES, FAVOURITES = 60, 700, 8, 3, 14
T = TypeVar("T")


class Activity(BaseModel):
    """data/memqa/world.toml says what the fields mean."""

    told: str
    verbs: list[tuple[str, str, str, str]]
    venues: list[str] = []
    table: str = ""
    only: str = ""
    kind: str = ""
    origin: str = ""
    nouns: list[tuple[str, str]] = []
    objects: dict[str, list[str]] = {}
    paid: bool = False


class World(BaseModel):
    users: str
    streets: str
    activities: dict[str, Activity]


@dataclass(frozen=True)
class Entity:
    """A node of the knowledge graph. Its `origin` is a director, an author or a country."""

    name: str
    kinds: tuple[str, ...]
    origin: str | None


@dataclass(frozen=True, eq=False)
class Episode:
    id: str
    at: datetime
    topic: str
    people: tuple[str, ...]
    venue: str | None
    entity: Entity | None
    price: int | None


@dataclass(frozen=True)
class Graph:
    user: str
    now: datetime
    episodes: Sequence[Episode]  # in order of time


def read_toml(path: Path, shape: type[T]) -> T:
    try:
        return TypeAdapter(shape).validate_python(tomllib.loads(path.read_text("utf-8-sig")))
    except (OSError, ValueError) as error:
        raise MemwalkError(f"Cannot read {path}: {error}") from None


def _rows(path: Path) -> list[dict[str, Any]]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
    except (OSError, ValueError) as error:
        raise MemwalkError(f"Cannot read {path}: {error}") from None
    if not rows or "name" not in rows[0]:
        raise MemwalkError(f"{path} has no column called name, or no rows.")
    return rows


def entities_of(world: World, tables: Path) -> dict[str, list[Entity]]:
    """By activity. A name with two meanings, such as a book and its film, is left out, as is a joint work or a
    row with a gap."""
    meanings = Counter(name_key(row["name"]) for path in tables.glob("*.csv") for row in _rows(path))

    def rows_for(activity: Activity) -> Iterator[Entity]:
        for row in _rows(tables / f"{activity.table}.csv"):
            origin = row.get(activity.origin)
            is_plain = meanings[name_key(row["name"])] == 1 and origin != "" and "|" not in (origin or "")
            if is_plain and row.get(activity.kind) != "" and activity.only in ("", row.get("is a")):
                yield Entity(row["name"], tuple(filter(None, row.get(activity.kind, "").split("|"))), origin)

    return {topic: list(rows_for(activity)) for topic, activity in world.activities.items() if activity.table}


def graph_of(
    user: str, others: Sequence[str], world: World, entities: dict[str, list[Entity]], random: Random
) -> Graph:
    """An outing is a day with up to three episodes, in different activities and often in the same company."""
    topics, friends = list(world.activities), random.sample(others, min(FRIENDS, len(others)))
    interests = [random.expovariate(1) + 1.5 * (topic in entities) for topic in topics]
    streets = iter(random.sample(world.streets.split(), VENUES * len(topics)))
    venues = {
        topic: [f"{next(streets)} {random.choice(activity.venues)}" for _ in range(VENUES)]
        for topic, activity in world.activities.items()
        if activity.venues
    }
    favourites = {topic: random.sample(rows, FAVOURITES) for topic, rows in entities.items()}
    now = datetime(2025, 1, 1, 21, tzinfo=UTC) + timedelta(random.randrange(DAYS))
    episodes: list[Episode] = []
    for back in sorted(random.sample(range(1, DAYS), OUTINGS), reverse=True):
        company: list[str] = []
        for place, topic in enumerate(dict.fromkeys(random.choices(topics, interests, k=random.randint(1, 3)))):
            if not place or random.random() < 0.5:
                company = random.sample(friends, random.choice([0, 1, 1, 1, 2, 2, 3]))
            episodes.append(
                Episode(
                    f"s{len(episodes)}",
                    (now - timedelta(back)).replace(hour=10 + 4 * place),
                    topic,
                    tuple(company),
                    random.choice(venues[topic]) if topic in venues else None,
                    random.choice(favourites[topic]) if topic in favourites else None,
                    random.randint(4, 90) if world.activities[topic].paid and random.random() < 0.4 else None,
                )
            )
    return Graph(user, now, episodes)
