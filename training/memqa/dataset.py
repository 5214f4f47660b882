"""MemQA as a whole: 100,000 questions, split so that no user and no template is in two parts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal

from memory_store.errors import MemwalkError
from training.memqa.graphs import Graph, World, entities_of, graph_of, read_toml
from training.memqa.questions import KINDS, Asker, Question

QUESTIONS, VALIDATED_PER_USER = 100_000, 100
Split = Literal["training", "validation", "test"]
SPLITS: tuple[Split, ...] = ("training", "validation", "test")


@dataclass(frozen=True)
class User:
    world: World
    graph: Graph
    questions: Sequence[Question]


def part_of(items: Sequence[str], split: Split) -> list[str]:
    """70, 15 or 15 per cent. The data is the same whatever a run's seed, so that runs can be compared."""
    dealt, held = Random(0).sample(items, len(items)), round(0.15 * len(items))
    return {"test": dealt[:held], "validation": dealt[held : 2 * held], "training": dealt[2 * held :]}[split]


def users_of(data: Path, split: Split) -> Iterator[User]:
    """Only the first few questions of each validation user are asked, which spares time."""
    world = read_toml(data / "memqa" / "world.toml", World)
    written = read_toml(path := data / "memqa" / "questions.toml", dict[str, list[str]])
    templates = {name: part_of(written.get(name, []), split) for name in ("hop", *(kind.templates for kind in KINDS))}
    if short := [name for name, some in templates.items() if not some]:
        raise MemwalkError(f"{path} has too few templates to split under {', '.join(short)}.")
    entities, everyone = entities_of(world, data / "knowledge"), world.users.split()
    names, count = part_of(everyone, split), VALIDATED_PER_USER if split == "validation" else QUESTIONS // len(everyone)
    for name in names:
        random = Random(name)
        graph = graph_of(name, [other for other in names if other != name], world, entities, random)
        yield User(world, graph, list(Asker(world, templates, graph, random).questions(count)))
