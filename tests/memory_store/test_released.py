"""Each store in `released` was made by a release, beside its export. Neither may ever be changed."""

import gzip
from dataclasses import replace
from pathlib import Path

import pytest

from assistant import exporting
from memory_store.store import open_store

RELEASED = Path(__file__).with_name("released")


@pytest.mark.parametrize("revision", ["0001"])
def test_a_released_store_opens_whole(revision, chat, tmp_path):
    (path := tmp_path / "old.db").write_bytes(gzip.decompress((RELEASED / f"{revision}.db.gz").read_bytes()))
    with open_store(path) as store:
        assert "".join(exporting.as_json_lines(store)) == (RELEASED / f"{revision}.jsonl").read_text("utf-8")
        old = type(chat)(replace(chat.assistant, store=store))
        assert old("where did I have lunch with Jonathan?").answer == {"values": ["Zuni"]}
        assert old("what is my bike lock code?").answer == {"values": ["4471"]}
        assert old("I swam with Ana").act == "saved"
    with open_store(path, "ana") as store, store.transaction():
        assert [entry.text for entry in store.journal.entries()] == ["I baked a cake"]
