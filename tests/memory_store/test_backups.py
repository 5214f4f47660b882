import stat
from dataclasses import replace

import pytest

from memory_store.backups import Backups
from memory_store.errors import MemwalkError
from memory_store.store import open_store


@pytest.fixture
def backups(chat):
    chat.assistant = replace(chat.assistant, backups=Backups(chat.store.database))
    return chat.assistant.backups


def test_one_private_copy_a_day_and_only_a_few_of_a_kind(chat, backups):
    chat("I swam with Ana"), chat("I ran 5 km")
    (copy,) = backups.automatic()
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    kept = [backups.keep("daily") for _ in range(4)]
    assert backups.automatic() == kept[1:]


def test_forgetting_reaches_the_copies_wherever_they_are_kept(chat, backups, tmp_path):
    chat("I had dinner with Zebulon"), chat("I swam with Ana")
    Backups(chat.store.database).move_to(folder := tmp_path / "elsewhere")
    (folder / "memory.2020.daily.db").write_text("another store's")
    chat("forget the dinner with Zebulon"), chat("yes")
    stranger, copy = sorted(folder.iterdir(), key=lambda path: path.stat().st_size)
    assert (stranger.read_text(), b"swam with Ana" in copy.read_bytes()) == ("another store's", True)
    assert b"zebulon" not in chat.bytes_on_disk() + copy.read_bytes().lower()


def test_a_restore_is_seen_by_a_running_chat_and_can_be_taken_back(chat, tmp_path):
    chat("I had lunch with Jon at Nopa")
    with open_store(chat.store.database.path) as other:
        backups = Backups(other.database)
        backups.save(copy := tmp_path / "copy.db")
        chat("undo"), chat("I had lunch with Jon at Zuni")
        before = backups.restore(copy)
        assert chat("where did I have lunch with Jon?").answer == {"values": ["Nopa"]}
        backups.restore(before)
    assert chat.entries() == ["I had lunch with Jon at Zuni"]


@pytest.mark.parametrize("content", [None, b"", b"my shopping list\n" * 100])
def test_a_file_that_is_no_copy_changes_nothing(chat, backups, tmp_path, content):
    chat("I swam with Ana")
    if content is not None:
        (tmp_path / "copy.db").write_bytes(content)
    with pytest.raises(MemwalkError, match="nothing was"):
        backups.restore(tmp_path / "copy.db")
    with pytest.raises(MemwalkError, match="exists"):
        backups.save(chat.store.database.path)
    assert chat.entries() == ["I swam with Ana"]
