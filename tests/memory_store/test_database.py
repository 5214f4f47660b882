import shutil
import sqlite3
import stat
from contextlib import closing
from datetime import UTC, datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from memory_store import schema
from memory_store.database import MIGRATIONS, Database
from memory_store.errors import MemwalkError
from memory_store.graph import Entry
from memory_store.store import open_store

ENTRY = Entry("words", datetime(2025, 3, 14, tzinfo=UTC), "UTC", "DMY")


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_only_the_owner_can_read_the_files(store):
    with store.transaction():
        store.journal.add(ENTRY)
    assert {stat.S_IMODE(path.stat().st_mode) for path in store.database.path.parent.iterdir()} == {0o600}


@pytest.mark.both_databases
def test_the_migrations_give_the_schema(store):
    assert ScriptDirectory(str(MIGRATIONS)).get_current_head() == schema.REVISION
    options = {"include_name": lambda name, *_: not (name or "").startswith("memory_words")}
    assert compare_metadata(MigrationContext.configure(store.database.connection, opts=options), schema.metadata) == []


def make_foreign(path):
    run_sql(path, "CREATE TABLE recipes (name)")


def make_newer(path):
    with open_store(path):
        pass
    run_sql(path, "UPDATE alembic_version SET version_num = '9999'")


def make_text(path):
    path.write_text("my shopping list\n" * 100)


@pytest.mark.parametrize(
    ("make", "cause"), [(make_foreign, "another program"), (make_newer, "newer"), (make_text, "not a database")]
)
def test_a_file_that_is_not_ours_is_refused_and_left_as_it_was(tmp_path, make, cause):
    make(path := tmp_path / "other.db")
    before = path.read_bytes()
    with pytest.raises(MemwalkError, match=cause), open_store(path):
        pass
    assert path.read_bytes() == before


@pytest.mark.both_databases
def test_a_failed_transaction_leaves_nothing(store):
    with pytest.raises(KeyboardInterrupt), store.transaction():
        store.journal.add(ENTRY)
        raise KeyboardInterrupt
    with store.transaction():
        assert store.journal.entries() == []


@pytest.mark.parametrize("location", ["postgres"], indirect=True)
def test_another_programs_postgres_database_is_refused(location):
    with closing(Database(location)) as database, database.transaction():
        database.connection.exec_driver_sql("CREATE TABLE recipes (name text)")
    with pytest.raises(MemwalkError, match="another program"), open_store(location):
        pass


def test_an_error_names_the_server_and_not_its_password(tmp_path):
    with pytest.raises(MemwalkError, match="postgresql://ana") as raised:
        Database(f"postgresql://ana:secret@/diary?host={tmp_path}&password=secret")
    assert "secret" not in str(raised.value)


def test_a_store_is_copied_before_it_is_migrated(tmp_path, monkeypatch):
    with open_store(path := tmp_path / "memory.db") as store, store.transaction():
        store.journal.add(ENTRY)
    later = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    (later / "versions" / "9999.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9999', '{schema.REVISION}'\n"
        "def upgrade():\n    op.execute('DELETE FROM entries')"
    )
    monkeypatch.setattr("memory_store.database.MIGRATIONS", later)
    monkeypatch.setattr(schema, "REVISION", "9999")
    with open_store(path) as store, store.transaction():
        assert store.journal.entries() == []
    monkeypatch.undo()
    with open_store(next(tmp_path.rglob("*before-migration.db"))) as copy, copy.transaction():
        assert [entry.text for entry in copy.journal.entries()] == ["words"]


@pytest.mark.parametrize("location", ["postgres"], indirect=True)
def test_an_addresss_own_options_hold_and_a_lost_connection_is_made_again(location, postgres_server):
    with open_store(f"{location}&options=-c%20statement_timeout%3D50s") as store:
        run = store.database.connection.exec_driver_sql
        with store.transaction():
            process = run("SELECT pg_backend_pid()").scalar()
        postgres_server[0].execute("SELECT pg_terminate_backend(%s, 10000)", [process])
        with pytest.raises(MemwalkError, match="nothing was saved"), store.transaction():
            pass
        with store.transaction():
            assert [run(f"SHOW {name}").scalar() for name in ("statement_timeout", "jit")] == ["50s", "off"]


def test_traces_that_another_reader_holds_on_to_are_reported(store, caplog):
    store.database.connection.connection.cursor().execute("PRAGMA busy_timeout = 10")
    with closing(sqlite3.connect(store.database.path)) as other:
        other.executescript("BEGIN; SELECT * FROM entries;")
        store.database.erase_deleted()
    store.database.erase_deleted()
    assert ["traces stay" in message for message in caplog.messages] == [True]


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(MemwalkError, match=r"SQLite 3\.35"):
        Database(tmp_path / "memory.db")
