"""Our own export, or any JSON Lines with `say` and `at`. Edits are checked here, since they are replayed for ever."""

import json
from collections.abc import Iterator
from datetime import date, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, NonNegativeInt, ValidationError, model_validator

from assistant.importers.records import Found, Record, Setting, Skip, Skipped, each
from assistant.language import labels
from assistant.language.zones import zone_named
from memory_store.errors import MemwalkError
from memory_store.graph import Edit, Link, Passage, Precision
from memory_store.roles import ROLES, STATUSES

# What the change of each kind of edit must hold.
KINDS = {
    **dict.fromkeys(("fix", "more", "retract", "happened"), ()),
    **dict.fromkeys(("alias", "teach", "split"), ("links",)),
    **dict.fromkeys(("drop", "add", "wrong"), ("topic", "words")),
    "pin": ("days",),
    "fields": ("source", "status", "topic", "marks", "free", "days"),
}


def one_of(*choices: str) -> AfterValidator:
    def check(value: str) -> str:
        if value not in choices:
            raise ValueError(f"“{value[:40]}” is unknown")
        return value

    return AfterValidator(check)


Role = Annotated[str, one_of(*ROLES)]
Span = tuple[NonNegativeInt, NonNegativeInt]
Triple = tuple[str, str, str]


class Change(BaseModel):
    add: list[tuple[Role, str]] = []
    remove: list[str] = []
    days: tuple[date, date, Precision, bool] = (date.min, date.min, "day", False)
    links: list[Triple] = []
    topic: Annotated[str, one_of(*labels.TOPICS)] | None = None
    words: list[str] = []
    source: str = ""
    status: Annotated[str, one_of(*STATUSES)] = "note"
    marks: list[tuple[Role, NonNegativeInt, NonNegativeInt]] = []
    free: NonNegativeInt = 0


class Target(BaseModel):
    entry: int
    span: Span


class ExportedEdit(BaseModel):
    kind: Annotated[str, one_of(*KINDS)]
    span: Span
    target: Target | None = None
    change: Change

    @model_validator(mode="after")
    def is_whole(self) -> Self:
        if missing := set(KINDS[self.kind]) - self.change.model_fields_set:
            raise ValueError(f"the change has no {min(missing)}")
        return self

    def edit(self, own_id: int | None) -> Edit:
        told = self.target
        target = Passage(0 if told.entry == own_id else told.entry, *told.span) if told else None
        return Edit(self.kind, Passage(0, *self.span), target, self.change.model_dump(mode="json", exclude_unset=True))


class Line(BaseModel):
    say: str
    at: str
    id: int | str | None = None
    origin: str | None = None
    zone: str | None = None
    date_order: Literal["DMY", "MDY"] | None = None
    day: date | None = None
    edits: list[ExportedEdit] = []


class Knowledge(BaseModel):
    knowledge: list[Triple]


def fits(text: str) -> bool:
    return any(line.lstrip().startswith("{") and '"say"' in line for line in text[:2_000_000].split("\n")[:20])


def _record(fields: dict[str, Any], setting: Setting) -> Record:
    if "expect" in fields:
        raise Skip("it is a script's question")
    try:
        line = Line(**fields)
        zone = zone_named(line.zone) if line.zone else setting.now.tzinfo
    except ValidationError as error:
        fault = error.errors()[0]
        raise Skip(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    except MemwalkError:
        zone = setting.now.tzinfo
    if any(not edit.span[0] <= edit.span[1] <= len(line.say) for edit in line.edits):
        raise Skip("one of its edits lies outside its text")
    at, own_id = datetime.fromisoformat(line.at), line.id if isinstance(line.id, int) else None
    if at.tzname() == "UTC" and not line.zone:
        at = at.astimezone(zone)
    at = at.replace(tzinfo=at.tzinfo or zone)
    return Record(
        line.say,
        at,
        f"line {at.timestamp()} {line.say}",
        [edit.edit(own_id) for edit in line.edits],
        zone=line.zone,
        origin=line.origin,
        exported_id=own_id,
        date_order=line.date_order,
        filed_under=line.day,
    )


def read(text: str, setting: Setting) -> Iterator[Found]:
    # Not splitlines(), which also breaks at characters that a JSON string may hold.
    for number, line in enumerate(text.split("\n"), 1):
        try:
            fields = json.loads(line) if line.strip() else None
            if isinstance(fields, dict) and "knowledge" in fields:
                yield from (Link(*edge, world=True) for edge in Knowledge(**fields).knowledge)
            elif fields is not None:
                yield from each([(f"line {number}", fields)], lambda found: _record(found, setting))
        except (ValueError, RecursionError):
            yield Skipped(f"line {number}", "it is not valid JSON of our format")
