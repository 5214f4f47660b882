"""The answer modules. The network decides what matches; the arithmetic here is exact."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any

from memory_store.graph import OWNER, Days, Memory
from memory_store.quantities import Quantity, Unit
from memory_store.words import name_key
from qa_engine.lists import values_listed
from qa_engine.measures import counting
from qa_engine.nodes import DAY, Node
from qa_engine.query import Probe

LONGEST_LISTED_RANGE = 366
PRESENT = frozenset(("is", "am", "do", "does", "now", "whats"))
OWING = frozenset(("owe", "owes", "owed", "owing", "outstanding"))
CHANGING = frozenset("faster slower quicker cheaper heavier lighter difference rise increase decrease".split())


@dataclass(frozen=True, eq=False)
class Match:
    """A memory that fits, with the nodes that answer and the amounts that it is measured by."""

    memory: Memory
    weight: float
    nodes: tuple[Node, ...] = ()
    measures: tuple[Quantity, ...] = ()


@dataclass(frozen=True)
class Result:
    """`form` is values, number, yes, dates or unknown. Two results are equal when they say the same."""

    form: str = "unknown"
    value: Any = True
    unit: Unit | None = field(default=None, compare=False)
    shown: tuple[str, ...] = field(default=(), compare=False)
    used: tuple[Match, ...] = field(default=(), compare=False)

    def as_json(self) -> dict[str, Any]:
        value = self.shown if self.form == "values" else self.value
        return {self.form: list(value) if isinstance(value, tuple) else value}


@dataclass(frozen=True)
class Operands:
    """`others` are the matches of a second clause, and None where the question has none."""

    matches: Sequence[Match]
    others: Sequence[Match] | None
    probe: Probe
    identity: Callable[[str], str]
    options: Sequence[str] = ()  # how the question names each of two things


def spell_days(days: Days) -> list[str]:
    """Every day of a range, or the months or years where no more is known."""
    if not days.known:
        return []
    width = {"day": 10, "month": 7, "year": 4}[days.precision]
    if (length := (days.last - days.first).days) > LONGEST_LISTED_RANGE:
        return [f"{year:04}" for year in range(days.first.year, days.last.year + 1)]
    return list(dict.fromkeys(str(days.first + timedelta(n))[:width] for n in range(length + 1)))


def number(value: float, unit: Unit | None, used: Iterable[Match]) -> Result:
    rounded = round(value, 2)
    return Result("number", int(rounded) if rounded == int(rounded) else rounded, unit, used=tuple(used))


def in_asked_unit(quantity: Quantity, probe: Probe, used: Iterable[Match]) -> Result:
    unit = probe.unit if probe.unit and quantity.unit.converts_to(probe.unit) else quantity.unit
    return number(quantity.to(unit), unit, used)


def _with_object(node: Node) -> str:
    """A bare "put up" is no answer where the user said "put up shelves"."""
    things = "|".join(map(re.escape, node.memory.named("thing", "kind")))
    phrase = (
        node.relation == "do"
        and things
        and re.search(rf"{re.escape(node.text)} (?:\S+ )?(?:{things})", node.memory.text)
    )
    return phrase[0] if phrase else node.text


def names_in(match: Match, given: Operands) -> dict[str, str]:
    nodes = [node for node in match.nodes if node.text]
    # In "Ana's dad, Joe", Ana was not there.
    texts = [_with_object(node) for node in [one for one in nodes if not one.part or one.part.lead != OWNER] or nodes]
    whole = (text for text in texts if not any(f" {text}" in other for other in texts))
    return {given.identity(text): text for text in reversed(list(whole))}


def values(named: dict[str, str], used: Iterable[Match]) -> Result:
    return Result("values", frozenset(named), shown=tuple(named.values()), used=tuple(used)) if named else Result()


def set_or(given: Operands, matches: Sequence[Match] | None = None) -> Result:
    """CHOOSE where one memory matches, and SET_OR where several do."""
    used = [match for match in (given.matches if matches is None else matches) if match.nodes]
    if used and all(match.memory.topic == "measure" for match in used) and PRESENT & set(given.probe.words):
        used = [max(used, key=lambda match: match.memory.moment)]  # the latest weight is the present one
    best = [match.nodes[0] for match in used]
    if best and all(node.relation == "day" for node in best):
        dates = tuple(sorted({day for node in best for day in spell_days(node.memory.days)}))
        return Result("dates", dates, used=tuple(used)) if dates else Result()
    if len(used) > 1 and all(counting(match.memory, given.probe) for match in used):
        return count(replace(given, matches=used))
    if len(used) > 1 and "much" in given.probe.words and all(node.quantity for node in best):
        amounts = [replace(match, measures=tuple(filter(None, [match.nodes[0].quantity]))) for match in used]
        return _total(average=False)(replace(given, matches=amounts))
    named: dict[str, str] = {}
    for match in used:
        for key, text in reversed(names_in(match, given).items()):
            named.setdefault(key, text)
    if times := given.probe.conditions.times:
        tally = Counter(key for match in used for key in names_in(match, given))
        named = {key: text for key, text in named.items() if tally[key] in times}
        return values(named, (match for match in used if named.keys() & names_in(match, given)))
    counted = "many" in given.probe.words or given.probe.unit
    amount = next((node for node in best if node.quantity and (counted or node.relation == "amount")), None)
    if len(named) == 1 and amount and amount.quantity and (given.probe.unit or _is_plain(amount.text)):
        return in_asked_unit(amount.quantity, given.probe, used)
    has_figures = any(node.quantity for node in best) or any(map(str.isdigit, "".join(named)))
    if named and "many" in given.probe.words and not has_figures:
        return number(len(named), None, used)
    return values(named, used)


def _is_plain(amount: str) -> bool:
    """An amount with several figures, such as "7 lb 4 oz" or "24:30", reads better as it was told."""
    return ":" not in amount and sum(word[0].isdigit() for word in name_key(amount).split()) < 2


def set_and(given: Operands) -> Result:
    sides = [given.matches, given.others] if given.others is not None else [[match] for match in given.matches]
    named = [{key: text for match in side for key, text in names_in(match, given).items()} for side in sides]
    common = {key: text for key, text in (named[0] if named else {}).items() if all(key in side for side in named)}
    return values(common, (match for side in sides for match in side if common.keys() & names_in(match, given)))


def _extreme(pick: Callable[..., Match]) -> Callable[[Operands], Result]:
    def module(given: Operands) -> Result:
        # The last time cannot lie ahead.
        matches = [match for match in given.matches if match.memory.days.first <= given.probe.today] or given.matches
        return set_or(given, [pick(matches, key=lambda match: match.memory.moment)] if matches else [])

    return module


def count(given: Operands) -> Result:
    """ "Sold 4 cakes" counts as four, where cakes are what is counted, and "my sons are Al and Bo" as two."""

    def amount(memory: Memory) -> float:
        told = sum(part.quantity.value for part in counting(memory, given.probe) if part.quantity)
        return told or ("times" not in given.probe.words and values_listed(memory)) or 1

    return number(sum(amount(match.memory) for match in given.matches), None, given.matches)


def distinct(given: Operands) -> Result:
    used = [match for match in given.matches if match.nodes]
    keys = {key for match in used for key in names_in(match, given) or spell_days(match.memory.days)}
    return number(len(keys), None, used) if used or not given.matches else Result()


def confirm(given: Operands) -> Result:
    return Result("yes", bool(given.matches), used=tuple(given.matches))


def most(given: Operands) -> Result:
    period = "%B" if "month" in given.probe.words else "%Y" if "year" in given.probe.words else "%A"
    named = []
    for match in given.matches:
        day = match.memory.days.first.strftime(period)
        named.append({day: day} if match.nodes and match.nodes[0].relation == "day" else names_in(match, given))
    tally = Counter(key for names in named for key in names)
    top = {key for key, times in tally.items() if times == max(tally.values())}
    used = [match for match, names in zip(given.matches, named, strict=True) if top & names.keys()]
    return values({key: text for names in named for key, text in names.items() if key in top}, used)


def _by_unit(given: Operands) -> dict[Unit, list[tuple[Match, float]]]:
    """Amounts grouped under the unit that they convert to, the commonest first; currencies stay apart."""
    measured = [(match, quantity) for match in given.matches for quantity in match.measures]
    if asked := given.probe.unit:
        measured = [
            (match, amount)
            for match, amount in measured
            if amount.unit.dimension in (asked.dimension, "number", "count")
        ] or measured
    tally = Counter(quantity.unit for _, quantity in measured)
    units = sorted(tally, key=lambda unit: (unit.dimension == "number", -tally[unit]))
    groups: dict[Unit, list[tuple[Match, float]]] = {}
    for match, quantity in measured:
        unit = next(unit for unit in units if quantity.unit.converts_to(unit))
        groups.setdefault(unit, []).append((match, quantity.to(unit)))
    return groups


def _total(average: bool) -> Callable[[Operands], Result]:
    def module(given: Operands) -> Result:
        totals = [
            Quantity(sum(value for _, value in group) / (len(dict(group)) if average else 1), unit)
            for unit, group in _by_unit(given).items()
        ]
        used = [match for match in given.matches if match.measures]
        if len(totals) == 1:
            return in_asked_unit(totals[0], given.probe, used)
        return values({str(total): str(total) for total in totals}, used)

    return module


def difference(given: Operands) -> Result:
    """What is still owed is the loans less the other amounts; a change lies between two amounts."""
    groups = list(_by_unit(given).items())
    if len(groups) != 1:
        return Result()
    (unit, measured), owed = groups[0], OWING & set(given.probe.words)
    first, *rest = (value for _, value in measured)
    if owed:
        lent = [value for match, value in measured if match.memory.topic in ("lend", "borrow")] or [first]
        left = 2 * sum(lent) - first - sum(rest)
        return in_asked_unit(Quantity(left, unit), given.probe, given.matches) if left >= 0 else Result()
    return (
        in_asked_unit(Quantity(abs(rest[0] - first), unit), given.probe, given.matches) if len(rest) == 1 else Result()
    )


def _by_size(pick: Callable[..., tuple[Match, float]]) -> Callable[[Operands], Result]:
    def module(given: Operands) -> Result:
        """Amounts that cannot be compared give one winner each."""
        return set_or(given, [pick(group, key=lambda pair: pair[1])[0] for group in _by_unit(given).values()])

    return module


def _pair(given: Operands) -> tuple[Match, Match] | None:
    if given.others is None:
        return (given.matches[0], given.matches[-1]) if len(given.matches) > 1 else None
    pairs = [(one, other) for one in given.matches for other in given.others if one.memory.id != other.memory.id]
    if "first" in given.probe.words and "or" not in given.probe.words:
        return min(pairs, key=lambda pair: [match.memory.moment for match in pair], default=None)
    return max(pairs, key=lambda pair: (round(pair[0].weight + pair[1].weight, 1), pair[0].memory.moment), default=None)


def gap(given: Operands) -> Result:
    """The time between two events, or since one."""
    if given.others is None and given.matches and not {"between", "from", "after", "apart"} & set(given.probe.words):
        used: Sequence[Match] = [max(given.matches, key=lambda match: match.memory.moment)]
        days = used[0].memory.days
        ends: list[date] = [days.last if days.last < given.probe.today else days.first, given.probe.today]
    elif used := _pair(given) or ():
        ends = [match.memory.days.first for match in used]
    else:
        return Result()
    if any(match.memory.days.vague for match in used):
        return Result()
    result = in_asked_unit(Quantity(abs((ends[1] - ends[0]).days), DAY), given.probe, used)
    return number(round(result.value), result.unit, used)


def _which(earlier: bool) -> Callable[[Operands], Result]:
    def module(given: Operands) -> Result:
        if not (pair := _pair(given)) or not all(match.memory.days.known for match in pair):
            return Result()
        winner, loser = sorted(pair, key=lambda match: match.memory.moment, reverse=not earlier)
        name = given.options[pair.index(winner)] if given.options else ""
        named = {given.identity(name): name} if name else names_in(Match(winner.memory, 1, winner.nodes[:1]), given)
        return values(named, [winner, loser])

    return module


MODULES: dict[str, Callable[[Operands], Result]] = {
    "pick": set_or,
    "recap": set_or,
    "both": set_and,
    "count": count,
    "distinct": distinct,
    "confirm": confirm,
    "first": _extreme(min),
    "last": _extreme(max),
    "most": most,
    "sum": _total(average=False),
    "mean": _total(average=True),
    "max": _by_size(max),
    "min": _by_size(min),
    "difference": difference,
    "gap": gap,
    "earlier": _which(earlier=True),
    "later": _which(earlier=False),
}
