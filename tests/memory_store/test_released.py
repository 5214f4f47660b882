"""Each store in `released` was made by a release, beside its export. Neither may ever be changed."""

import gzip
from datetime import datetime
from pathlib import Path

import pytest

from assistant import exporting, maintenance
from memory_store.store import open_store
from memwalk.settings import open_assistant

RELEASED = Path(__file__).with_name("released")
NOW = datetime(2025, 3, 14, 9)


@pytest.mark.parametrize("with_other_models", [False, True])
@pytest.mark.parametrize("revision", ["0001"])
def test_a_released_store_opens_whole(revision, with_other_models, tmp_path, monkeypatch):
    (path := tmp_path / "old.db").write_bytes(gzip.decompress((RELEASED / f"{revision}.db.gz").read_bytes()))
    if with_other_models:
        monkeypatch.setattr(maintenance, "fingerprint", lambda: "other models")
    with open_assistant(path, "Europe/London", "DMY") as old:
        assert "".join(exporting.as_json_lines(old.store)) == (RELEASED / f"{revision}.jsonl").read_text("utf-8")
        assert old.say("where did I have lunch with Jonathan?", NOW).answer == {"values": ["Zuni"]}
        assert old.say("what is my bike lock code?", NOW).answer == {"values": ["4471"]}
        assert old.say("I swam with Ana", NOW).act == "saved"
    with open_store(path, "ana") as store, store.transaction():
        assert [entry.text for entry in store.journal.entries()] == ["I baked a cake"]
