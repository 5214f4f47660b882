"""MemQA's questions, each with its true walk, its module and its answer."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

from memory_store.graph import Days
from qa_engine.papers.learned_modules import MOST_COUNTED
from training.memqa.descriptions import CONSTRAINTS, Description
from training.memqa.graphs import Episode, Graph, World

MOST_CHOSEN = 4
SLOT, CLAUSE = re.compile(r"<(\w+)>"), re.compile(r"\{\w+: ([^{}]*)\}")


@dataclass(frozen=True)
class Kind:
    """`edge` leads from a matching episode to the answer; `unsaid` is the constraint that would give it away."""

    answer_type: str
    share: float
    templates: str
    operation: str = "pick"
    edge: str | None = None
    unsaid: str = ""
    topics: tuple[str, ...] = ()
    hops: float = 0  # the share that go by way of another episode


# The shares of the answer types are those of the paper's Table 1.
KINDS = (
    Kind("location", 16, "place", edge="place", unsaid="venue", hops=0.3),
    Kind("location", 2, "entity", edge="place", unsaid="object", topics=("trip",)),
    Kind("entity", 12, "entity", edge="thing", topics=("film", "read", "concert"), hops=0.2),
    Kind("entity", 2, "director", edge="world", unsaid="object", topics=("film",)),
    Kind("entity", 2, "author", edge="world", unsaid="object", topics=("read",)),
    Kind("entity", 1, "country", edge="world", unsaid="object", topics=("trip",)),
    Kind("common noun", 6, "entity", edge="thing", topics=("meal",), hops=0.2),
    Kind("common noun", 10, "activity", edge="do", unsaid="object", hops=0.35),
    Kind("person", 13, "person", edge="with", unsaid="person", hops=0.2),
    Kind("person", 3, "both", "both", edge="with", unsaid="person"),
    Kind("count", 10, "times", "count"),
    Kind("count", 5, "many", "count", topics=("film", "read", "concert", "meal")),
    Kind("date", 10, "day", edge="day", unsaid="when"),
    Kind("yes or no", 6, "whether", "confirm"),
    Kind("miscellaneous", 2, "price", edge="amount"),
)


@dataclass(frozen=True)
class Question:
    """The true walk starts at `matches`, or at `others` with a `hop`, and ends along the kind's edge."""

    marked: str
    kind: Kind
    templates: tuple[str, ...]
    matches: Sequence[Episode]
    others: Sequence[Episode]
    hop: str | None
    window: Days | None
    answer: frozenset[str]

    @property
    def text(self) -> str:
        return CLAUSE.sub(r"\1", self.marked)


def ends_of(episode: Episode, edge: str | None, world: World) -> set[str]:
    """The nodes that an edge leads to. "Saw Dune" has no activity that could be named without its film."""
    entity, doing = episode.entity, re.findall(r"\[(\w+)\|do", world.activities[episode.topic].told)
    ends: dict[str | None, Sequence[object]] = {
        "place": [episode.venue or (entity and entity.name)],
        "thing": [entity and entity.name],
        "world": [entity and entity.origin],
        "do": [] if entity else doing,
        "with": episode.people,
        "day": [episode.at.date()],
        "amount": [episode.price],
    }
    return {str(end) for end in ends.get(edge, ()) if end}


@dataclass(frozen=True)
class Asker:
    world: World
    templates: Mapping[str, Sequence[str]]
    graph: Graph
    random: Random

    def questions(self, count: int) -> Iterator[Question]:
        """No two are worded alike, though many are paraphrases of each other."""
        asked: set[str] = set()
        while len(asked) < count:
            (kind,) = self.random.choices(KINDS, [kind.share for kind in KINDS])
            hops = self.random.random() < kind.hops
            tries = (self._attempt(kind, hops) for _ in range(200))
            if question := next((one for one in tries if one and one.text.lower() not in asked), None):
                asked.add(question.text.lower())
                yield question

    def _describe(self, episode: Episode, unsaid: str = "") -> Description:
        full = Description.of(episode, self.graph.now.date(), self.random)
        return full.keeping([name for name in CONSTRAINTS if name != unsaid and self.random.random() < 0.45])

    def _attempt(self, kind: Kind, hops: bool) -> Question | None:
        random, episodes = self.random, self.graph.episodes
        seed = random.choice(episodes)
        if kind.topics and seed.topic not in kind.topics:
            return None
        asked, second, side = self._describe(seed, kind.unsaid), None, None
        if kind.templates in ("entity", "many") and asked.object and asked.object[0] != "kind":
            return None
        if kind.edge == "place" and kind.unsaid == "venue" and not seed.venue:
            return None
        if kind.operation in ("count", "confirm") and random.random() < (0.75 if kind.operation == "confirm" else 0.2):
            # Borrowing a constraint from another episode makes near misses, and so "no" and "none".
            lender, name = self._describe(random.choice(episodes)), random.choice(["person", "when"])
            if not getattr(lender, name) or (kind.operation == "confirm" and asked == Description(seed.topic)):
                return None
            asked = replace(asked, **{name: getattr(lender, name)})
        asked = replace(asked, topic=None) if kind.edge == "do" else asked
        matches, others = asked.matches(self.graph), []
        if hops:
            beside = [one for one in episodes if abs(one.at - seed.at).total_seconds() == 4 * 3600]
            if not beside or len(others := (second := self._describe(random.choice(beside))).matches(self.graph)) > 1:
                return None
            is_open = kind.edge == "do" or (kind.edge == "place" and random.random() < 0.5)
            asked, matches = Description(None if is_open else seed.topic), [seed]
            side = "after" if others[0].at < seed.at else "before"
        elif kind.operation == "both":
            second = self._describe(random.choice(episodes), "person")
            others = second.matches(self.graph) if second.topic != asked.topic else []
        answer = self._answer(kind, matches, others)
        if not answer:
            return None
        marked, templates = self._worded(kind, asked, second, side)
        return Question(marked, kind, templates, matches, others, side, asked.when and asked.when[1], answer)

    def _answer(self, kind: Kind, matches: Sequence[Episode], others: Sequence[Episode]) -> frozenset[str]:
        """Empty where the question would be unfair or silly."""
        if kind.operation == "confirm":
            return frozenset(["yes" if matches else "no"])
        if kind.operation == "count":
            return frozenset([str(len(matches))] if len(matches) <= MOST_COUNTED else [])
        ends = [ends_of(episode, kind.edge, self.world) for episode in matches]
        most = 1 if kind.edge in ("day", "amount") else MOST_CHOSEN
        if max(len(matches), len(others)) > most or not all(ends):
            return frozenset()
        found = frozenset(end for some in ends for end in some)
        return found & {name for one in others for name in one.people} if kind.operation == "both" else found

    def _worded(
        self, kind: Kind, asked: Description, second: Description | None, side: str | None
    ) -> tuple[str, tuple[str, ...]]:
        random, activities = self.random, self.world.activities
        slots = asked.words(activities.get(asked.topic or ""), random)
        if second:
            slots |= {f"{name}2": words for name, words in second.words(activities[second.topic or ""], random).items()}
        templates = [random.choice(self.templates[name]) for name in (kind.templates, *["hop"] * bool(side))]
        frame = templates[0] if kind.operation == "both" else f"{{ask: {templates[0]}}}"
        frame = templates[1].replace("<question>", templates[0]).replace("<side>", side) if side else frame
        marked = SLOT.sub(lambda slot: slots[slot[1]], frame) + "?" * (random.random() < 0.8)
        return marked.lower() if random.random() < 0.1 else marked, tuple(templates)
