"""The source of truth: entries and edits, with the state of the conversation."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from memory_store.graph import Edit, Entry, Passage
from memory_store.rows import IDS, among
from memory_store.schema import edits, entries, owners, reliances

# Built once, since building a statement takes longer than running it.
ADD, ADD_EDIT = insert(entries).returning(entries.c.id), insert(edits)
LATEST = (
    select(entries)
    .where(entries.c.owner == bindparam("owner"), entries.c.id < bindparam("before"))
    .order_by(entries.c.id.desc())
    .limit(1)
)
RECENT = (
    select(entries.c.id)
    .where(entries.c.owner == bindparam("owner"))
    .order_by(entries.c.id.desc())
    .limit(bindparam("count"))
)
TOUCHING = select(edits).where(edits.c.entry_id.in_(IDS) | edits.c.target_entry_id.in_(IDS)).order_by(edits.c.id)
ENTRIES = select(entries).where(entries.c.id.in_(IDS)).order_by(entries.c.id)
EDITS_OF_KIND = select(edits).where(edits.c.owner == bindparam("owner"), edits.c.kind.in_(bindparam("kinds")))
DIALOGUE = select(owners.c.dialogue).where(owners.c.id == bindparam("owner"))
SET_DIALOGUE = update(owners).where(owners.c.id == bindparam("owner"))
PAST_EVERY_ID = 2**31 - 1


def _entry(row: Row[Any]) -> Entry:
    at = datetime.fromisoformat(row.at)
    return Entry(row.text, at, row.zone, row.date_order, row.day, row.id, row.origin, row.import_id)


def _edit(row: Row[Any]) -> Edit:
    target = Passage(row.target_entry_id, row.target_start, row.target_end) if row.target_entry_id else None
    return Edit(row.kind, Passage(row.entry_id, row.start, row.end), target, row.change, row.id)


def _edit_columns(edit: Edit) -> dict[str, Any]:
    target = {f"target_{name}": value for name, value in vars(edit.target).items()} if edit.target else {}
    return {"kind": edit.kind, "change": edit.change, **vars(edit.source), **target}


class Journal:
    def __init__(self, connection: Connection, owner: int) -> None:
        self._run, self._owner = connection.execute, owner
        self._entries = select(entries).where(entries.c.owner == owner)
        self._edits = select(edits).order_by(edits.c.id)

    def add(self, entry: Entry) -> Entry:
        values = {**vars(entry), "at": entry.at.isoformat(), "owner": self._owner}
        del values["id"]
        return replace(entry, id=self._run(ADD, values).scalar_one())

    def entries(self, ids: Collection[int] | None = None) -> list[Entry]:
        found = (
            self._run(self._entries.order_by(entries.c.id)) if ids is None else self._run(ENTRIES, {"ids": list(ids)})
        )
        return [_entry(row) for row in found if row.owner == self._owner]

    def recent(self, count: int) -> Sequence[int]:
        """The ids of the latest entries, newest first."""
        return self._run(RECENT, {"owner": self._owner, "count": count}).scalars().all()

    def latest(self, before: int = PAST_EVERY_ID) -> Entry | None:
        row = self._run(LATEST, {"owner": self._owner, "before": before}).first()
        return _entry(row) if row else None

    def by_origin(self, origins: Collection[str]) -> dict[str, Entry]:
        return {row.origin: _entry(row) for row in self._run(self._entries.where(entries.c.origin.in_(origins)))}

    def made_at(self, moments: Collection[datetime]) -> list[Entry]:
        spelt = [moment.isoformat() for moment in moments]
        return [_entry(row) for row in self._run(self._entries.where(entries.c.at.in_(spelt)))]

    def rewrite(self, entry: Entry) -> None:
        values = {"text": entry.text, "at": entry.at.isoformat(), "day": entry.day}
        self._run(update(entries).where(entries.c.id == entry.id).values(values))

    def remove(self, entry_id: int) -> None:
        self._run(delete(entries).where(entries.c.id == entry_id))

    def add_edit(self, edit: Edit) -> None:
        self._run(ADD_EDIT, {"owner": self._owner, **_edit_columns(edit)})

    def move_edit(self, edit: Edit) -> None:
        self._run(update(edits).where(edits.c.id == edit.id).values(_edit_columns(edit)))

    def remove_edit(self, edit: Edit) -> None:
        self._run(delete(edits).where(edits.c.id == edit.id))

    def edits(self, entry_ids: Collection[int] | None = None) -> list[Edit]:
        """The edits that were made in, or made to, these entries."""
        if entry_ids is None:
            return [_edit(row) for row in self._run(self._edits.where(edits.c.owner == self._owner))]
        return [_edit(row) for row in self._run(TOUCHING, {"ids": list(entry_ids)}) if row.owner == self._owner]

    def edits_of_kind(self, *kinds: str) -> list[Edit]:
        # Sorted here: ordering by id would tempt SQLite to scan every edit, imported fields included.
        found = self._run(EDITS_OF_KIND, {"owner": self._owner, "kinds": kinds})
        return sorted(map(_edit, found), key=lambda edit: edit.id)

    def rely(self, entry_id: int, on_entry_id: int) -> None:
        self._run(insert(reliances), {"entry_id": entry_id, "on_entry_id": on_entry_id})

    def release(self, entry_ids: Collection[int]) -> set[int]:
        """Drop the reliances on these entries, and return them with all that relied on them, however indirectly."""
        found, fresh = set(entry_ids), set(entry_ids)
        while fresh:
            relying = delete(reliances).where(among(reliances.c.on_entry_id, fresh)).returning(reliances.c.entry_id)
            fresh = set(self._run(relying).scalars()) - found
            found |= fresh
        self._run(delete(reliances).where(among(reliances.c.entry_id, found)))
        return found

    @property
    def dialogue(self) -> dict[str, Any]:
        return dict(self._run(DIALOGUE, {"owner": self._owner}).scalar_one())

    @dialogue.setter
    def dialogue(self, state: dict[str, Any]) -> None:
        self._run(SET_DIALOGUE, {"owner": self._owner, "dialogue": state})
