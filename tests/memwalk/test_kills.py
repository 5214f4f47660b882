"""Kills real processes at random moments. MEMWALK_KILLS sets how many times, for each kind of work."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import pytest

from memory_store.store import open_store

KILLS = int(os.environ.get("MEMWALK_KILLS", 3))
TEXTS = [f"I swam {number} lengths with Ana" for number in range(1, 61)]
LINES = "".join(json.dumps({"say": text, "at": "2025-03-14T09:00:00Z"}) + "\n" for text in TEXTS)


def run(db, arguments, kill_after=None):
    """Returns the lines written, the seconds from opening the store to the end, and the exit code."""
    command = [sys.executable, "-m", "memwalk", *map(str, arguments), "--db", db, "--zone", "UTC"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        while not Path(f"{db}-wal").exists() and process.poll() is None:
            time.sleep(0.002)
        started = time.perf_counter()
        try:
            output = process.communicate(LINES, kill_after)[0]
        except subprocess.TimeoutExpired:
            process.kill()
            output = process.communicate()[0]
    return output.split("\n")[:-1], time.perf_counter() - started, process.returncode


def killed_runs(tmp_path, arguments, prepared=None):
    """A run that ends before its kill does not count."""

    def fresh(name):
        db = tmp_path / f"{name}.db"
        if prepared:
            db.write_bytes(prepared.read_bytes())
        return db

    random, seconds, kills = Random(0), run(fresh("timed"), arguments)[1], 0
    for attempt in range(10 * KILLS):
        output, _, code = run(db := fresh(attempt), arguments, random.uniform(0, seconds))
        assert code in (0, -9)
        yield db, output
        if (kills := kills + bool(code)) == KILLS:
            return
    pytest.fail("too few runs were killed")


def whole_entries(db):
    """Checks that the file is sound, and that each entry has its memories and can be found."""
    with open_store(db) as store, store.transaction():
        assert store.database.connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
        entries, found = store.journal.entries(), store.memories.get(store.containing("swam"))
        assert {one.passage.entry_id for one in store.memories.each()} == {entry.id for entry in entries}
        assert bool(found) == bool(entries)
        return [entry.text for entry in entries]


def test_saving(tmp_path):
    for db, output in killed_runs(tmp_path, ["chat", "--json"]):
        assert all(json.loads(line)["saved"] for line in output)
        assert whole_entries(db) in (TEXTS[: len(output)], TEXTS[: len(output) + 1])


def test_importing(tmp_path, file):
    arguments = ["import", file("a.jsonl", LINES)]
    for db, output in killed_runs(tmp_path, arguments):
        assert whole_entries(db) in ([TEXTS] if output else [[], TEXTS])
        run(db, arguments)
        assert whole_entries(db) == TEXTS


def test_rebuilding(tmp_path):
    run(prepared := tmp_path / "prepared.db", ["chat", "--json"])
    for db, _ in killed_runs(tmp_path, ["rebuild", "--yes"], prepared):
        assert whole_entries(db) == TEXTS


def test_migrating_an_empty_file(tmp_path):
    for db, _ in killed_runs(tmp_path, ["imports", "list"]):
        assert whole_entries(db) == []
