"""Work on a whole store: rebuilding, and loading knowledge."""

import logging
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from hashlib import sha256
from pathlib import Path

from assistant.dialogue import wording
from assistant.dialogue.turn import Models
from assistant.language import reader
from assistant.recording.recorder import Recorder
from memory_store.backups import Backups
from memory_store.graph import Link
from memory_store.knowledge import STARTER
from memory_store.store import Store
from qa_engine import attention

log = logging.getLogger(__name__)
# What stored rows depend on. The networks that only answer are left out, so that a new one costs no rebuild.
DERIVING_FILES = (
    *(reader.WEIGHTS / name for name in ("tokenizer.json", "encoder.onnx", "spans.onnx")),
    attention.WEIGHTS / "words.npz",
    STARTER,
)
BLOCK, MOST_BLOCKS = 4096, 512


@dataclass(frozen=True)
class Rebuilt:
    entries: int
    gone: list[str]
    new: list[str]


class _Declined(Exception):
    """Rolls a trial rebuild back."""


def _described(store: Store) -> Counter[str]:
    memories = (memory for memory in store.memories.each() if not memory.repeat_of)
    return Counter(f"{wording.dated(memory, date.min)} [{memory.status} {memory.topic}]" for memory in memories)


def _derive_all(store: Store, models: Models) -> int:
    ids = [entry.id for entry in store.journal.entries()]
    Recorder(store, models.reader, models.lexicon).derive_again(ids)
    store.journal.dialogue = {}
    return len(ids)


def rebuild(store: Store, models: Models, keep: bool) -> Rebuilt:
    """Read every entry again with today's models, and replay the edits. Unless told to `keep` it, only report."""
    with suppress(_Declined), store.transaction():
        before = _described(store)
        entries = _derive_all(store, models)
        after = _described(store)
        if not keep:
            raise _Declined
    return Rebuilt(entries, list((before - after).elements()), list((after - before).elements()))


def fingerprint(files: Iterable[Path] = DERIVING_FILES) -> str:
    """Hashes 2 MB of each file at most, evenly spread: training moves every weight, and all of them take 50 ms."""
    digest = sha256()
    for path in files:
        size = path.stat().st_size
        digest.update(size.to_bytes(8))
        with path.open("rb", buffering=0) as file:
            for start in range(0, size, max(BLOCK, size // MOST_BLOCKS)):
                file.seek(start)
                digest.update(file.read(BLOCK))
    return digest.hexdigest()[:16]


def bring_up_to_date(store: Store, models: Models, current: str, backups: Backups | None) -> None:
    """Rebuild a newly opened store, unless the models whose fingerprint is `current` derived it."""
    with store.transaction():
        is_stale = store.derived_by != current
        has_entries = is_stale and store.journal.latest() is not None
    if has_entries:
        log.warning("The models have changed, so I am reading the entries again. A long diary takes a few minutes.")
        if backups:
            backups.keep("before-rebuild")
    if is_stale:
        with store.transaction():
            # Another process may have got there first.
            if store.derived_by != current:
                _derive_all(store, models)
                store.derived_by = current
    store.used_with = current


def load_knowledge(store: Store, links: Iterable[Link]) -> int:
    """Add all the facts or none, link what has been told already, and return how many were new."""
    with store.transaction():
        added = store.knowledge.add(links)
        store.index.outdate()
        for memory in store.memories.each():
            store.memories.index_words(memory)
    return added
