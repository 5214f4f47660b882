"""Takes records into a store, a batch to a transaction, so that an interrupted import can be run again."""

import os
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from rapidfuzz import fuzz

from assistant import maintenance
from assistant.conversation import Assistant
from assistant.importers.gathering import gather
from assistant.importers.records import Record, Setting, Skipped, moment_of
from assistant.importers.reports import Report
from assistant.language.reading import Clause
from assistant.recording.fields import FIELDS, clauses_of
from assistant.recording.recorder import Recorder
from memory_store.errors import MemwalkError
from memory_store.graph import Edit, Entry, Passage
from memory_store.imports import Import

BATCH_RECORDS, BATCH_CHARACTERS = 1000, 40_000
# SQLite retries a waiting writer every 100 ms, so a longer pause between batches lets the chat in.
PAUSE = 0.11
LEAST_LIKENESS = 60


def _origin(identity: str) -> str:
    return sha256(identity.encode(errors="replace")).hexdigest()[:32]


def _origin_of(record: Record) -> str:
    return record.origin or _origin(record.identity)


def _batches(records: Sequence[Record]) -> Iterator[list[Record]]:
    """Fields cost little to read, so only free text counts towards a batch's size."""
    batch: list[Record] = []
    size = 0
    for record in records:
        batch.append(record)
        size += len(record.text) - sum(edit.source.end - edit.source.start for edit in record.edits)
        if len(batch) == BATCH_RECORDS or size > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield from [batch] if batch else []


def _fields(edits: Sequence[Edit]) -> list[object]:
    """Less the last day of an undated fact, which is the day of its import."""
    return [
        {**edit.change, "days": edit.change["days"][3] or edit.change["days"]} for edit in edits if edit.kind == FIELDS
    ]


class Importer:
    def __init__(self, assistant: Assistant, setting: Setting, name: str, report: Report, dry_run: bool) -> None:
        self._store, self._reader = assistant.store, assistant.models.reader
        self._recorder = Recorder(assistant.store, self._reader, assistant.models.lexicon)
        self._assistant, self._setting = assistant, setting
        self._name, self._report, self._dry_run = name, report, dry_run
        self._ids: dict[int | None, int] = {}  # from an export's ids to ours

    def _entry(self, record: Record) -> Entry:
        day = record.filed_under if isinstance(record.when, datetime) else record.when
        told = record.zone or self._assistant.zone.key, record.date_order or self._assistant.date_order
        return Entry(record.text, moment_of(record.when, self._setting), *told, day, origin=_origin_of(record))

    def _is_version(self, entry: Entry, old: Entry) -> bool:
        """Two notes may share a day and a file name, and be different notes."""
        return old.text in entry.text or entry.text in old.text or fuzz.ratio(old.text, entry.text) >= LEAST_LIKENESS

    def _sift(self, batch: Sequence[Record]) -> list[tuple[Record, Entry]]:
        """The records that are new. Those that the store has are counted, and brought up to date."""
        journal, report, fresh = self._store.journal, self._report, []
        entries = [self._entry(record) for record in batch]
        others = [_origin(entry.origin + entry.text) for entry in entries]
        origins = [*(entry.origin for entry in entries), *others]
        known, forgotten = journal.by_origin(origins), self._store.receipts.among(origins)
        typed = {(old.at, old.text): old for old in journal.made_at({e.at for e in entries}) if not old.import_id}
        for record, entry, other in zip(batch, entries, others, strict=True):
            old = known.get(entry.origin) or (None if record.origin else typed.get((entry.at, entry.text)))
            if old and entry.origin not in forgotten and not record.origin and not self._is_version(entry, old):
                entry, old = replace(entry, origin=other), known.get(other)
            if old:
                self._ids[record.exported_id] = old.id
            if entry.origin in forgotten:
                report.forgotten += 1
            elif old:
                self._update(record, entry, old)
            else:
                fresh.append((record, entry))
        return fresh

    def _update(self, record: Record, entry: Entry, old: Entry) -> None:
        """A newer export may have a longer note, a moved event or a plan that has now happened."""
        journal = self._store.journal
        edits = journal.edits([old.id]) if record.edits or entry.text != old.text else []
        own = [edit for edit in edits if edit.source.entry_id == old.id]
        is_older = entry.text != old.text and entry.text in old.text
        if record.origin or is_older or (entry.text == old.text and _fields(own) == _fields(record.edits)):
            self._report.already_there += 1
        elif any(edit.kind != FIELDS for edit in edits) and not entry.text.startswith(old.text):
            self._report.skipped.append(Skipped(record.place, "it has changed, but you have corrected it here"))
        else:
            self._report.updated += 1
            if not self._dry_run:
                for edit in (edit for edit in own if edit.kind == FIELDS):
                    journal.remove_edit(edit)
                for edit in self._edits(record, old.id):
                    journal.add_edit(edit)
                journal.rewrite(replace(entry, id=old.id))
                self._recorder.derive_again([old.id])

    def _edits(self, record: Record, entry_id: int) -> list[Edit]:
        """An edit whose target is not in the store is left out."""

        def moved(passage: Passage) -> Passage:
            return replace(passage, entry_id=self._ids[passage.entry_id] if passage.entry_id else entry_id)

        return [
            replace(edit, source=moved(edit.source), target=edit.target and moved(edit.target))
            for edit in record.edits
            if not edit.target or not edit.target.entry_id or edit.target.entry_id in self._ids
        ]

    def _write(self, batch: Sequence[Record], readings: dict[int, Future[list[Clause]]]) -> None:
        """Sifted again, since another process, or an earlier batch, may have added a record meanwhile."""
        report, added = self._report, set()
        for record, entry in self._sift(batch):
            if entry.origin in added:
                self._update(record, entry, self._store.journal.by_origin([entry.origin])[entry.origin])
                continue
            added.add(entry.origin)
            report.import_id = report.import_id or self._store.imports.begin(self._name, self._setting.now)
            entry = self._store.journal.add(replace(entry, import_id=report.import_id))
            self._ids[record.exported_id] = entry.id
            reading = readings.get(id(record))
            clauses = reading.result() if reading else clauses_of(self._reader, record.text, record.edits)
            self._recorder.keep(entry, clauses, self._edits(record, entry.id))
            report.added += 1

    def _read_ahead(self, batch: Sequence[Record], pool: ThreadPoolExecutor) -> dict[int, Future[list[Clause]]]:
        """The encoder frees the interpreter, so the next batch is read while this one is written."""
        origins = list(map(_origin_of, batch))
        with self._store.transaction():
            known = self._store.journal.by_origin(origins)
        fresh = (record for record, origin in zip(batch, origins, strict=True) if origin not in known)
        return {id(record): pool.submit(clauses_of, self._reader, record.text, record.edits) for record in fresh}

    def take(self, records: Sequence[Record]) -> Iterator[None]:
        batches, pool = list(_batches(records)), ThreadPoolExecutor(os.cpu_count())
        try:
            ahead = self._read_ahead(batches[0], pool) if batches else {}
            for batch, following in zip(batches, [*batches[1:], []], strict=False):
                readings, ahead = ahead, self._read_ahead(following, pool)
                for reading in readings.values():
                    reading.result()
                with self._store.transaction():
                    self._write(batch, readings)
                self._report.done += len(batch)
                yield
                time.sleep(PAUSE if following and readings else 0)
        finally:
            pool.shutdown(cancel_futures=True)

    def preview(self, records: Sequence[Record]) -> Iterator[None]:
        seen = set()
        for batch in _batches(records):
            with self._store.transaction():
                fresh = self._sift(batch)
            for _, entry in fresh:
                self._report.already_there += entry.origin in seen
                self._report.added += entry.origin not in seen
                seen.add(entry.origin)
                if len(self._report.preview) < 10:
                    self._report.preview.append(f"{entry.day or entry.at.date()}  {entry.text.splitlines()[0][:100]}")
            self._report.done += len(batch)
            yield

    def withdraw(self, skipped: Sequence[Skipped]) -> None:
        for origin in (_origin(one.identity) for one in skipped if one.identity):
            with self._store.transaction():
                for entry in self._store.journal.by_origin([origin]).values():
                    self._report.withdrawn += 1
                    if not self._dry_run:
                        self._recorder.remove(entry)


def run_import(assistant: Assistant, path: Path, setting: Setting, dry_run: bool = False) -> Iterator[Report]:
    """Yields the one report again after each batch. Nothing is written until all the files have been read."""
    name = path.resolve().name.encode(errors="replace").decode()
    try:
        haul = gather(path, setting)
    except (MemwalkError, OSError) as error:
        raise MemwalkError(f"Nothing was imported from {name}. {getattr(error, 'strerror', error)}") from None
    report = Report(haul.formats, len(haul.records), haul.attachments, haul.skipped)
    importer = Importer(assistant, setting, name, report, dry_run)
    yield report
    if haul.knowledge and not dry_run:
        report.knowledge = maintenance.load_knowledge(assistant.store, haul.knowledge)
    for _ in (importer.preview if dry_run else importer.take)(haul.records):
        yield report
    importer.withdraw(haul.skipped)
    yield report


def undo_import(assistant: Assistant, import_id: int | None = None) -> Import:
    """Remove what an import added; the latest, if none is named."""
    store = assistant.store
    with store.transaction():
        if not (chosen := next((one for one in store.imports.all() if import_id in (None, one.id)), None)):
            raise MemwalkError("There is no such import to undo.")
        affected = store.journal.release(store.imports.entry_ids(chosen.id))
        store.imports.remove(chosen.id)
        Recorder(store, assistant.models.reader, assistant.models.lexicon).derive_again(affected)
        store.journal.dialogue = {}
    return chosen
