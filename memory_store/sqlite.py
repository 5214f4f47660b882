"""All that is particular to SQLite: the file, its settings, searching and erasing."""

import os
import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, text

from memory_store import rows
from memory_store.errors import MemwalkError
from memory_store.graph import VECTOR_SIZE, Days, Floats, Memory
from memory_store.search import Search

APPLICATION_ID = 0x4D57414C  # "MWAL"
BUSY_SECONDS = 60
INDEX = text("INSERT OR REPLACE INTO memory_words (rowid, words) VALUES (:id, :words)")
SEARCH = text("""
    SELECT memories.id FROM memory_words CROSS JOIN memories ON memories.id = memory_words.rowid
    WHERE memory_words MATCH :terms AND owner = :owner
        AND (status = 'fact' OR slot IS NOT NULL OR (first_day <= :last AND last_day >= :first))
    ORDER BY rank, memories.id DESC LIMIT :limit
""")
# Days as Python's ordinals.
NEW_VECTORS = """
    SELECT id, julianday(first_day) - 1721424.5, julianday(last_day) - 1721424.5, status = 'fact' OR slot IS NOT NULL,
        vector
    FROM memories WHERE owner = ? AND id > ? AND repeat_of IS NULL ORDER BY id
"""
VECTORS_AT_ONCE = 4096


def open_engine(path: Path) -> Engine:
    if sqlite3.sqlite_version_info < (3, 35):  # for RETURNING
        raise MemwalkError(f"I need SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}.")
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    engine = create_engine(
        URL.create("sqlite", database=str(path)), connect_args={"timeout": BUSY_SECONDS}, hide_parameters=True
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        connection.isolation_level = None
        _refuse_strangers(connection, path)
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # Taking the write lock first makes a second writer wait, where upgrading a read lock would fail.
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine


def _refuse_strangers(connection: sqlite3.Connection, path: Path) -> None:
    """Runs before any setting is written, so that another program's file is left as it was."""
    facts = "SELECT application_id, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id"
    application, tables = connection.execute(facts).fetchone()
    if application != APPLICATION_ID and (application or tables):
        raise MemwalkError(f"{path} is another program's database, so I left it alone.")
    if not tables:
        path.chmod(0o600)


def _connect_to(path: Path) -> closing[sqlite3.Connection]:
    """Without making a file where there is none."""
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=BUSY_SECONDS))


def check_is_store(path: Path) -> None:
    with _connect_to(path) as connection:
        if connection.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise MemwalkError(f"{path} is not a copy of a Memwalk store, so nothing was changed.")
        if connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise MemwalkError(f"{path} is damaged, so nothing was changed.")


def copy(source: Path, target: Path) -> None:
    """A consistent copy, whatever is being written meanwhile. It appears whole or not at all."""
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, partial = tempfile.mkstemp(prefix=f"{target.name}.", dir=target.parent)
    try:
        with os.fdopen(handle, "wb") as file, _connect_to(source) as connection:
            connection.execute("VACUUM INTO ?", (partial,))
            os.fsync(file.fileno())
        Path(partial).replace(target)
    finally:
        Path(partial).unlink(missing_ok=True)


def overwrite(connection: Connection, source: Path) -> None:
    """In one transaction, which other processes see as any other write."""
    target = connection.connection.driver_connection
    assert target
    with _connect_to(source) as copied:
        copied.backup(target)


def open_read_only(path: Path) -> Engine:
    settings = {"uri": "true", "immutable": "1"}
    return create_engine(URL.create("sqlite", database=path.as_uri(), query=settings), poolclass=NullPool)


def create_search_index(connection: Connection) -> None:
    connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.exec_driver_sql("CREATE VIRTUAL TABLE memory_words USING fts5(words)")
    connection.exec_driver_sql(
        "CREATE TRIGGER unindex AFTER DELETE ON memories BEGIN DELETE FROM memory_words WHERE rowid = old.id; END"
    )


class SqliteSearch(Search):
    """Words are in FTS5, and vectors are compared in this process."""

    def discard(self) -> None:
        # Blocks of (id, first day, last day, is a fact) and of vectors, so that a new memory copies only the last.
        self._blocks = [(np.zeros((0, 4), np.int64), np.zeros((0, VECTOR_SIZE), np.float32))]
        self._seen = 0

    def add(self, memory: Memory, stems: Sequence[str]) -> None:
        self._connection.execute(INDEX, {"id": memory.id, "words": " ".join(stems)})

    def by_words(self, grams: Sequence[str], days: Days, limit: int, every: bool) -> list[int]:
        terms = (" AND " if every else " OR ").join('"' + gram.replace('"', '""') + '"' for gram in grams)
        values = {"terms": terms, "owner": self._owner, "first": str(days.first), "last": str(days.last)}
        return list(self._connection.scalars(SEARCH, values | {"limit": limit})) if grams else []

    def _catch_up(self) -> None:
        for fresh in self._connection.exec_driver_sql(NEW_VECTORS, (self._owner, self._seen)).partitions(
            VECTORS_AT_ONCE
        ):
            *columns, blobs = zip(*fresh, strict=True)
            table, vectors = np.array(columns, np.int64).T, rows.unpack(b"".join(blobs)).reshape(-1, VECTOR_SIZE)
            if len(self._blocks[-1][0]) < VECTORS_AT_ONCE:
                last = self._blocks.pop()
                table, vectors = np.concatenate([last[0], table]), np.concatenate([last[1], vectors])
            self._blocks.append((table, vectors))
            self._seen = int(table[-1, 0])

    def by_meaning(self, vector: Floats, days: Days, limit: int) -> list[int]:
        self._catch_up()
        found, scores = [], []
        for table, vectors in self._blocks:
            ids, first, last, is_fact = table.T
            allowed = np.flatnonzero(is_fact | ((first <= days.last.toordinal()) & (last >= days.first.toordinal())))
            found.append(ids[allowed])
            scores.append(vectors[allowed] @ vector if 4 * len(allowed) < len(ids) else (vectors @ vector)[allowed])
        ids, distances = np.concatenate(found), -np.concatenate(scores)
        if len(ids) > limit:
            near = distances <= np.partition(distances, limit)[limit]
            ids, distances = ids[near], distances[near]
        return list(ids[np.argsort(distances, kind="stable")[:limit]].tolist())


def erase_deleted(connection: Connection) -> bool:
    """Deleted words linger in the search index, in free pages and in the log until all three are rewritten.

    Returns whether they were: a checkpoint that another connection holds up says so in its row, and raises nothing.
    """
    # Through the driver, because VACUUM cannot run in the transaction that SQLAlchemy would begin.
    cursor = connection.connection.cursor()
    cursor.execute("INSERT INTO memory_words (memory_words) VALUES ('optimize')")
    cursor.execute("VACUUM")
    cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    ((is_blocked, _, _),) = cursor.fetchall()
    return not is_blocked
