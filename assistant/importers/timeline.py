"""Google Timeline, in the shapes of Takeout, Android and iOS: visits to named places, and journeys."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from assistant.importers.records import Found, Record, Setting, Skip, Writer, each, figure

# A word of the journey's type, its topic and its verb.
JOURNEYS = (
    ("walk", "walk", "Walked"),
    ("foot", "walk", "Walked"),
    ("hik", "hike", "Hiked"),
    ("run", "run", "Ran"),
    ("motorcycl", "drive", "Rode a motorbike"),
    ("cycl", "cycle", "Cycled"),
    ("vehicle", "drive", "Drove"),
    ("fly", "fly", "Flew"),
    ("ski", "ski", "Skied"),
)
KINDS = ("placeVisit", "activitySegment", "visit", "activity")


def _segments(document: Any) -> Any:
    if isinstance(document, dict):
        return document.get("timelineObjects") or document.get("semanticSegments")
    return document


def _wanted(segment: Any) -> bool:
    """Paths and raw signals only overlap the visits and journeys."""
    return isinstance(segment, dict) and any(kind in segment for kind in KINDS)


def fits(document: Any) -> bool:
    return isinstance(segments := _segments(document), list) and any(map(_wanted, segments))


def _times(segment: dict[str, Any], setting: Setting) -> list[datetime]:
    """Takeout's are in UTC, the oldest in milliseconds; a phone's have the offset of the place."""
    if "startTime" in segment:
        moments = [datetime.fromisoformat(segment[f"{end}Time"]) for end in ("start", "end")]
    else:
        span = (segment.get("placeVisit") or segment["activitySegment"])["duration"]
        moments = [
            datetime.fromisoformat(span[name])
            if name in span
            else datetime.fromtimestamp(int(span[f"{name}Ms"]) / 1000, setting.now.tzinfo)
            for name in ("startTimestamp", "endTimestamp")
        ]
    return [moment if moment.utcoffset() else moment.astimezone(setting.now.tzinfo) for moment in moments]


def read(document: Any, setting: Setting) -> Iterator[Found]:
    def event(segment: dict[str, Any]) -> Record:
        start, end = _times(segment, setting)
        kind = next(kind for kind in KINDS if kind in segment)
        writer, fields = Writer("timeline", start), segment[kind]
        best, minutes = fields.get("topCandidate") or fields.get("location", {}), (end - start) // timedelta(minutes=1)
        length = " for ", "amount", f"{minutes} minutes" if minutes > 0 else ""
        if is_visit := kind in ("placeVisit", "visit"):
            if not best.get("name"):
                raise Skip("the place has no name")
            writer.sentence("did", None, ("Went to ", "place", best["name"]), length)
        else:
            means = (fields.get("activityType") or best.get("type") or "unknown").lower().replace("_", " ")
            if means.startswith(("unknown", "still")):
                raise Skip("the means of travel is unknown")
            riding = "ride", f"Took the {means.removeprefix('in ')}"
            topic, verb = next(((topic, verb) for word, topic, verb in JOURNEYS if word in means), riding)
            metres = float(fields.get("distance") or fields.get("distanceMeters") or 0)
            distance = " ", "amount", f"{figure(metres / 1000)} km" if metres else ""
            writer.sentence("did", topic, ("", "do", verb), distance, length)
        return writer.record(f"{int(start.timestamp())} {is_visit}")

    segments = enumerate(_segments(document), 1)
    return each(((f"segment {number}", segment) for number, segment in segments if _wanted(segment)), event)
