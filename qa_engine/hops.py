"""Where a hop in time leads, when the entries themselves say."""

from dataclasses import replace
from datetime import timedelta

from memory_store.graph import Days
from memory_store.words import name_key
from qa_engine.attention import Attention, Reached
from qa_engine.nodes import SEQUENCE
from qa_engine.query import Hop
from qa_engine.slots import nearest_first

TRAVEL, LONGEST_TRIP = ("trip", "fly", "stay", "drive", "ride"), timedelta(30)


def over_whole_trip(hop: Hop, anchor: Attention) -> Hop:
    """A trip is often told as its two ends: "arrived in Osaka", and "back from Osaka"."""
    origin, places = hop.origin, set(map(name_key, hop.origin.named("place")))
    if hop.relation != "during" or origin.days.first < origin.days.last or origin.topic not in TRAVEL:
        return hop
    legs = (found.memory for found in anchor.reached if found.memory.status == "did" and found.memory.topic in TRAVEL)
    ends = [leg.days for leg in legs if places & set(map(name_key, leg.named("place"))) and not leg.days.vague]
    ends = [days for days in ends if abs(days.first - origin.days.first) < LONGEST_TRIP] or [origin.days]
    return replace(hop, origin=replace(origin, days=Days(min(d.first for d in ends), max(d.last for d in ends))))


def told_next(start: Reached, hop: Hop) -> frozenset[int]:
    """The episode on the hop's side of its origin, in one entry and day, where a word such as "then" parts the two."""
    if hop.relation == "during":
        return frozenset()
    origin, onwards = start.memory, hop.relation == "next"
    beside = (one for one in start.slot.siblings if one.status == "did" and one.days == origin.days)
    beyond = nearest_first((one for one in beside if (one.moment > origin.moment) == onwards), hop)[:1]
    parted = (one for one in beyond if SEQUENCE.search(max(one, origin, key=lambda told: told.passage.start).text))
    return frozenset(one.id for one in parted)
