"""Browsing memories, and changing them by pointing."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from assistant.browsing import changes, views
from assistant.dialogue import slash_commands, undoing
from assistant.dialogue.turn import Outcome, Turn
from memwalk.server.access import ThisVisitor, Visitor

router = APIRouter(prefix="/api")
Id = Annotated[int, Field(ge=1, lt=2**31)]
Name = Annotated[str, Field(max_length=500)]


class PartCorrection(BaseModel):
    memory: Id
    role: Literal["do", "with", "who", "rel", "place", "thing", "kind", "amount", "detail", "attr", "value"]
    old: Name = ""
    new: Name = ""


class DayCorrection(BaseModel):
    memory: Id
    day: date


class Merge(BaseModel):
    name: Name
    other: Name


class Undo(BaseModel):
    entry: Id


class Forget(BaseModel):
    memories: list[Id] = []
    name: Name = ""
    confirm: bool = False


def _act(visitor: Visitor, zone: str | None, step: Callable[[Turn], Outcome], text: str = "") -> dict[str, Any]:
    with visitor.assistant_in(zone) as assistant:
        return assistant.act(step, datetime.now(UTC), text).as_json()


@router.get("/memories")
def memories(
    visitor: ThisVisitor,
    words: Name = "",
    name: Name = "",
    ids: Annotated[list[Id] | None, Query(alias="id")] = None,
    before: str | None = None,
    zone: str | None = None,
) -> views.Page:
    """Newest first: all, those with every one of the `words`, the episodes with a `name`, or those with an `id`."""
    with visitor.assistant_in(zone) as assistant:
        return views.timeline(assistant.store, datetime.now(assistant.zone).date(), words, name, ids, before)


@router.get("/names")
def names(visitor: ThisVisitor, kind: Literal["people", "places", "things"], words: Name = "") -> list[views.Name]:
    with visitor.assistant_in() as assistant:
        return views.names(assistant.store, kind, words)


@router.get("/profile")
def profile(visitor: ThisVisitor, name: Name, zone: str | None = None) -> views.Profile:
    with visitor.assistant_in(zone) as assistant:
        return views.profile(assistant.store, name, datetime.now(assistant.zone).date())


@router.get("/reviews/{kind}")
def review(
    visitor: ThisVisitor,
    kind: Literal["recap", "onthisday", "upcoming", "unseen"],
    period: Name = "",
    zone: str | None = None,
) -> dict[str, Any]:
    """A reply with `sections`, as to the command of that name. It leaves the conversation where it was."""

    def step(turn: Turn) -> Outcome:
        outcome = slash_commands.run(turn, only_asks=True)
        assert outcome
        return outcome[0], turn.state

    return _act(visitor, zone, step, f"/{kind} {period}")


@router.post("/corrections/part")
def correct_part(visitor: ThisVisitor, fix: PartCorrection, zone: str | None = None) -> dict[str, Any]:
    """An empty `new` removes the part, and an empty `old` adds one."""
    return _act(visitor, zone, lambda turn: changes.correct_part(turn, fix.memory, fix.role, fix.old, fix.new))


@router.post("/corrections/day")
def correct_day(visitor: ThisVisitor, fix: DayCorrection, zone: str | None = None) -> dict[str, Any]:
    return _act(visitor, zone, lambda turn: changes.correct_day(turn, fix.memory, fix.day))


@router.post("/merge")
def merge(visitor: ThisVisitor, pair: Merge, zone: str | None = None) -> dict[str, Any]:
    return _act(visitor, zone, lambda turn: changes.merge(turn, pair.name, pair.other))


@router.post("/undo")
def undo(visitor: ThisVisitor, chosen: Undo) -> dict[str, Any]:
    return _act(visitor, None, lambda turn: undoing.undo(turn, chosen.entry))


@router.post("/forget")
def forget(visitor: ThisVisitor, chosen: Forget) -> dict[str, Any]:
    """Those memories, or all with that name. Without `confirm` it only quotes what would go."""
    return _act(visitor, None, lambda turn: changes.forget(turn, chosen.memories, chosen.name, chosen.confirm))
