"""The people, places and things that the user has named, and the edges that they have given between them."""

from collections import Counter, defaultdict
from itertools import groupby

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from memory_store.graph import Link
from memory_store.knowledge import Knowledge, Walk
from memory_store.roles import PERSON_ROLES
from memory_store.words import name_key

ALIAS, RELATION, DISTINCT = "also called", "is my", "is not"
NEAR_SPELLING, SHORTEST_SLIP, SHORTEST_TYPO = 80, 6, 4


def _undoubled(key: str) -> str:
    return "".join(letter for letter, _ in groupby(key))


def _letters(key: str) -> str:
    return key[:1] + "".join(sorted(_undoubled(key)))


def _is_slip(key: str, other: str) -> bool:
    """A doubled letter or two that changed places: Matthias, Mathias and Matthais; but not Ana and Anna."""
    return min(len(key), len(other)) >= SHORTEST_SLIP and OSA.distance(_undoubled(key), _undoubled(other)) <= 1


class Entities:
    """A node is a name's key, so that nothing is left of an entity once its last mention is forgotten."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._spellings: dict[str, str] = {}
        self._keys: list[str] = []
        self._by_opening: dict[str, list[str]] = defaultdict(list)
        self._slips: dict[str, list[str]] = defaultdict(list)
        self._people: set[str] = set()
        self._full_names: dict[str, set[str]] = defaultdict(set)
        self._full_places: dict[str, set[str]] = defaultdict(set)
        self._links: dict[str, dict[Link, None]] = defaultdict(dict)
        self._inward: dict[str, dict[Link, None]] = defaultdict(dict)
        self._split: set[str] = set()
        self._around: dict[tuple[str, str], list[Walk]] = {}  # emptied by a new person or link
        self._mentions: dict[str, Counter[str]] = defaultdict(Counter)

    def mention(self, role: str, name: str, times: int) -> None:
        key = name_key(name)
        if key not in self._spellings:
            self._spellings[key] = name
            self._keys.append(key)
            self._by_opening[key[:4]].append(key)
        self._mentions[role][key] += times
        if role == "place" and " " in key:
            self._full_places[key.split()[0]].add(key)
        if role in PERSON_ROLES and key not in self._people:
            self._people.add(key)
            self._around.clear()
            self._slips[_letters(key)].append(key)
            words = key.split()
            if 1 < len(words) < 4 and "'s " not in name.replace("’", "'") and (name.istitle() or name.islower()):
                for word in words[0], words[-1]:
                    self._full_names[word].add(key)

    def link(self, link: Link) -> None:
        self._around.clear()
        subject, other = name_key(link.subject), name_key(link.object)
        if link.relation == DISTINCT:
            self._unmerge(subject)
            return
        self._links[subject][link] = self._inward[other][link] = None
        if link.relation == ALIAS:
            self._links[other][Link(link.object, ALIAS, link.subject)] = None

    def _unmerge(self, key: str) -> None:
        self._split.add(key)
        for link in [link for link in self._links[key] if link.relation == ALIAS]:
            del self._links[key][link]
            self._links[name_key(link.object)].pop(Link(link.object, ALIAS, link.subject), None)

    def tally(self, *roles: str) -> list[tuple[str, int]]:
        """Each entity that has had these roles, under its commonest name, with its mentions; most first."""
        mentions = sum((self._mentions[role] for role in roles), Counter[str]())
        shown: dict[str, str] = {}
        totals: Counter[str] = Counter()
        for key, count in mentions.most_common():
            name = self._spellings[key]
            totals[shown.setdefault(self.identity(name), name)] += count
        return totals.most_common()

    def links(self) -> list[Link]:
        return [link for links in self._links.values() for link in links]

    def keys_of(self, name: str) -> set[str]:
        """The keys of all the names of an entity."""
        identity = self.identity(name)
        known = {name_key(name), *(name_key(walk[-1].object) for walk in self.aliases(name)), identity}
        short = {word for key in known for word in key.split()} | {
            name_key(link.object) for key in known for link in self._links.get(key, ()) if link.relation == RELATION
        }
        others = short | self._full_places.get(name_key(name), set())
        return known | {key for key in others if self.identity(self._spellings.get(key, key)) == identity}

    def was(self, name: str, role: str) -> bool:
        return name_key(name) in self._mentions[role]

    def is_person(self, name: str) -> bool:
        return name_key(name) in self._people

    def mistyped_for(self, name: str) -> str | None:
        """The one known name that is a letter away from an unknown one."""
        if (key := name_key(name)) in self._spellings or key in self._full_names or len(key) < SHORTEST_TYPO:
            return None
        near = process.extract(key, self._keys, scorer=OSA.distance, score_cutoff=1, limit=2)
        return self._spellings[near[0][0]] if len(near) == 1 else None

    def full_names(self, name: str) -> list[str]:
        """The people whom a single name could mean."""
        return sorted(self._spellings[key] for key in self._full_names.get(name_key(name), ()))

    def _same_as(self, name: str) -> list[Link]:
        key = name_key(name)
        found = [link for link in self._links.get(key, ()) if link.relation == ALIAS]
        holders = {name_key(link.subject): link for link in self._inward.get(key, ()) if link.relation == RELATION}
        if len(holders) == 1 and key in self._people:
            found += [Link(name, "is", link.subject) for link in holders.values()]
        if key in self._people and key not in self._split:
            slips = (other for other in self._slips.get(_letters(key), ()) if other != key and _is_slip(key, other))
            found += [Link(name, "is", self._spellings[other]) for other in slips]
            if len(longer := self.full_names(name)) == 1:
                found.append(Link(name, "is", longer[0]))
        return found

    def aliases(self, name: str) -> list[Walk]:
        walks: list[Walk] = [()]
        reached = {name_key(name)}
        for walk in walks:
            for link in self._same_as(walk[-1].object if walk else name):
                if name_key(link.object) not in reached:
                    reached.add(name_key(link.object))
                    walks.append((*walk, link))
        return walks[1:]

    def identity(self, name: str) -> str:
        """One key for all the names of an entity."""
        keys = [name_key(name), *(name_key(walk[-1].object) for walk in self.aliases(name))]
        # "Hutchins" is short for the one "Hutchins Auto", but York is not York Minster.
        if len(places := self._full_places.get(keys[0], ())) == 1 and not self._knowledge.about(name, "place"):
            keys += places if keys[0] not in self._people else ()
        return max(keys, key=lambda key: (len(key), key))

    def around(self, name: str, role: str) -> list[Walk]:
        """Walks from a name to its aliases, relations and categories. What the user taught replaces the world's."""
        if (name, role) not in self._around:
            self._around[name, role] = self._walks_from(name, role)
        return self._around[name, role]

    def _walks_from(self, name: str, role: str) -> list[Walk]:
        aliases = self.aliases(name)
        walks = list(aliases)
        for start in (), *aliases:
            spelling = start[-1].object if start else name
            told = [(*start, link) for link in self._links.get(name_key(spelling), ()) if link.relation != ALIAS]
            for walk in told:
                further = "place" if walk[-1].relation == "is in" else "kind"
                walks += [walk, *((*walk, *rest) for rest in self._knowledge.about(walk[-1].object, further))]
            if not told:
                walks += [(*start, *walk) for walk in self._knowledge.about(spelling, role)]
        return walks

    def meant_by(self, words: str) -> list[str]:
        """Names that these words may point at: near spellings, aliases, and those in that relation or category."""
        key = name_key(words)
        near = process.extract(key, self._keys, scorer=fuzz.ratio, score_cutoff=NEAR_SPELLING, limit=3)
        names = [self._spellings[found] for found, *_ in near]
        if len(key) > 3:
            names += [self._spellings[known] for known in self._by_opening.get(key[:4], ()) if known.startswith(key)][
                :3
            ]
        for word in sorted({key, *key.split()}):
            names += [link.subject for link in self._inward.get(word, ())]
        return [*names, *(walk[-1].object for name in (words, *names) for walk in self.aliases(name))]
