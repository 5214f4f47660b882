"""A description picks out some of a graph's episodes, and can be put into words."""

from calendar import monthrange
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from random import Random
from typing import Self

from memory_store.graph import Days
from training.memqa.graphs import Activity, Episode, Graph

CONSTRAINTS = ("object", "person", "venue", "when")
GOING = ("go", "went", "been", "going")


@dataclass(frozen=True)
class Description:
    """What is None is left open. `object` is "name", "kind" or "origin", and that property of the entity."""

    topic: str | None = None
    object: tuple[str, str] | None = None
    person: str | None = None
    venue: str | None = None
    when: tuple[str, Days] | None = None

    @classmethod
    def of(cls, episode: Episode, today: date, random: Random) -> Self:
        """With every constraint that the episode allows."""
        entity = episode.entity
        objects = [("name", entity.name), *(("kind", kind) for kind in entity.kinds[:2])] if entity else []
        objects += [("origin", entity.origin)] if entity and entity.origin else []
        return cls(
            episode.topic,
            random.choice(objects) if objects else None,
            random.choice(episode.people) if episode.people else None,
            episode.venue,
            random.choice(_times_holding(episode.at.date(), today)),
        )

    def keeping(self, constraints: Sequence[str]) -> Self:
        return replace(self, **dict.fromkeys(set(CONSTRAINTS) - set(constraints)))

    def fits(self, episode: Episode) -> bool:
        if self.topic not in (None, episode.topic) or self.venue not in (None, episode.venue):
            return False
        if self.object and (entity := episode.entity):
            properties = {"name": [entity.name], "kind": entity.kinds, "origin": [entity.origin]}
            if self.object[1] not in properties[self.object[0]]:
                return False
        is_timely = not self.when or self.when[1].first <= episode.at.date() <= self.when[1].last
        return is_timely and self.person in (None, *episode.people)

    def matches(self, graph: Graph) -> list[Episode]:
        return list(filter(self.fits, graph.episodes))

    def words(self, activity: Activity | None, random: Random) -> dict[str, str]:
        """The slots of data/memqa/questions.toml."""
        company = [f" with {self.person}"] * bool(self.person) + [f" at {self.venue}"] * bool(self.venue)
        rest = "".join(random.sample(company, len(company))) + (f" {self.when[0]}" if self.when else "")
        verbs, slots, thing = random.choice(activity.verbs) if activity else GOING, {"rest": rest}, ""
        if activity and activity.table:
            way, value = self.object or ("any", "")
            thing = " " + random.choice(activity.objects[way]).replace("<>", value)
            thing = "an".join(thing.split("a", 1)) if thing[:3] == " a " and thing[3] in "aeiouAEIOU" else thing
            nouns = (f"{value} {noun}".strip() for noun in random.choice(activity.nouns))
            slots |= zip(("noun", "nouns", "verb", "verbed", "verben"), (*nouns, *verbs[:3]), strict=True)
        return slots | {
            form: verb + thing + rest for form, verb in zip(("base", "past", "done", "ing"), verbs, strict=True)
        }


def _times_holding(day: date, today: date) -> list[tuple[str, Days]]:
    year = Days(date(day.year, 1, 1), date(day.year, 12, 31))
    month = Days(day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1]))
    times = [(f"in {day.year}", year), (f"in {day:%B %Y}", month), (f"on {day.day} {day:%B %Y}", Days(day, day))]
    times += [(words, year) for back, words in enumerate(("this year", "last year")) if today.year - back == day.year]
    months_ago = 12 * (today.year - day.year) + today.month - day.month
    return times + [("last month", month)] * (months_ago == 1)
