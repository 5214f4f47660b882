"""What the world knows of a name: the starter graph that ships, and tables that the user has loaded."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

from sqlalchemy import Connection, bindparam, select

from memory_store import sqlite
from memory_store.graph import Link
from memory_store.rows import insert_new
from memory_store.schema import knowledge
from memory_store.words import WORD, name_key

Walk = tuple[Link, ...]
STARTER = Path(__file__).with_name("starter.sqlite")
STARTER_OWNER = 0
# Relations that lead on to more: a heron is a bird, and a bird an animal.
CHAINING = frozenset(("is a", "city", "region", "country", "continent"))
PLACE_RELATIONS = frozenset(("city", "region", "country", "continent", "known as"))
LINKED_ROLES = frozenset(("place", "thing", "kind", "do", "value", "detail"))
MOST_HOPS, MOST_EDGES, LONGEST_NAME = 3, 24, 4
EDGES = select(knowledge).where(knowledge.c.owner == bindparam("owner"), knowledge.c.key.in_(bindparam("keys")))


def inner_names(name: str) -> Iterator[str]:
    """Runs of words inside a name, longest first."""
    words = WORD.findall(name)[:12]
    for size in range(min(len(words) - 1, LONGEST_NAME), 0, -1):
        yield from (" ".join(words[start : start + size]) for start in range(len(words) - size + 1))


def store_links(connection: Connection, owner: int, links: Iterable[Link]) -> int:
    """Add world knowledge, and return how many edges were new."""
    remaining, added = iter(links), 0
    while chunk := list(islice(remaining, 5000)):
        edges = ({"subject": link.subject, "relation": link.relation, "object": link.object} for link in chunk)
        values = [{"owner": owner, "key": name_key(edge["subject"]), **edge} for edge in edges]
        added += insert_new(connection, knowledge, values)
    return added


class World:
    """The edges in some sources, each a connection and an owner. `path` is the starter graph's, if it is among them."""

    def __init__(
        self, sources: Sequence[tuple[Connection, int]], path: Path | None, keys: Callable[[], Set[str]] | None = None
    ) -> None:
        """Most names are unknown to the world, so knowing all its `keys` spares most queries."""
        self.sources, self.path, self._keys = sources, path, keys
        self.about = lru_cache(maxsize=20_000)(self._about)
        self._edges = lru_cache(maxsize=20_000)(self._read_edges)

    def _read_edges(self, *keys: str) -> list[Link]:
        if self._keys and self._keys().isdisjoint(keys):
            return []
        found = (row for source, owner in self.sources for row in source.execute(EDGES, {"owner": owner, "keys": keys}))
        return list(dict.fromkeys(Link(row.subject, row.relation, row.object, world=True) for row in found))

    def _about(self, name: str, role: str) -> tuple[Walk, ...]:
        """Every walk out of a name. People are never linked: a friend called Paris is not in France."""
        if role not in LINKED_ROLES:
            return ()
        edges = self._first_edges(name, role)
        if not edges and (inner := [name_key(words) for words in inner_names(name)]):
            edges = [link for link in self._edges(*inner) if self._may_stand_inside(link, name, role)]
        walks: list[Walk] = [(link,) for link in edges]
        reached = {name_key(name), *(name_key(link.object) for link in edges)}
        for walk in walks:
            if len(walk) < MOST_HOPS and walk[-1].relation in CHAINING and len(walks) < MOST_EDGES:
                for link in self._edges(name_key(walk[-1].object)):
                    fits = link.subject.islower() if walk[-1].relation == "is a" else link.relation in PLACE_RELATIONS
                    if fits and name_key(link.object) not in reached:
                        reached.add(name_key(link.object))
                        walks.append((*walk, link))
        return tuple(walks[:MOST_EDGES])

    def _first_edges(self, name: str, role: str) -> list[Link]:
        edges = self._edges(name_key(name))
        if role == "place":
            return [link for link in edges if link.relation in PLACE_RELATIONS or link.relation == "is a"]
        if role in ("do", "detail", "kind"):
            return [link for link in edges if link.subject.islower()]
        # "turkey" on a plate is the common noun, and "Chicago" on a stage is no city.
        common = [link for link in edges if link.subject.islower()] if name.islower() else []
        return common or [link for link in edges if role == "value" or link.relation not in PLACE_RELATIONS]

    @staticmethod
    def _may_stand_inside(link: Link, name: str, role: str) -> bool:
        """ "chicken biryani" is a biryani and "the Louvre in Paris" is in Paris, but "Up the Junction" is not "Up"."""
        if link.subject.islower():
            return role != "thing" or not name.istitle() or len(WORD.findall(name)) < 3
        if link.relation in PLACE_RELATIONS:
            return role in ("place", "value") and any(f"{joint} {link.subject}" in name for joint in (",", " in"))
        return role == "thing" and (" " in link.subject or name.startswith(link.subject))


@contextmanager
def open_starter(path: Path | None) -> Iterator[World]:
    if not path:
        yield World([], None)
        return
    with sqlite.open_read_only(path).connect() as connection:
        # Read on first use: an export or a backup never asks.
        keys = cache(lambda: set(connection.scalars(select(knowledge.c.key).distinct())))
        yield World([(connection, STARTER_OWNER)], path, keys)


class Knowledge:
    """One owner's. Those who have loaded nothing share the starter graph's caches."""

    def __init__(self, connection: Connection, owner: int, starter: World) -> None:
        self._connection, self._owner, self._starter = connection, owner, starter
        self._own = select(knowledge).where(knowledge.c.owner == owner)
        self._world: World | None = None

    def add(self, links: Iterable[Link]) -> int:
        return store_links(self._connection, self._owner, links)

    def loaded(self) -> list[Link]:
        found = self._connection.execute(self._own)
        return [Link(row.subject, row.relation, row.object, world=True) for row in found]

    def discard(self) -> None:
        self._world = None

    def about(self, name: str, role: str) -> tuple[Walk, ...]:
        if not self._world:
            sources = [(self._connection, self._owner), *self._starter.sources]
            has_own = self._connection.execute(self._own.limit(1)).first()
            self._world = World(sources, self._starter.path) if has_own else self._starter
        return self._world.about(name, role)
