import tempfile
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_store.graph import KEY_SIZE, VECTOR_SIZE, Days, Entry, Link, Memory, Part, Passage
from memory_store.store import Store

DAY = Days(date(2025, 3, 13), date(2025, 3, 13))
ZEROS = np.zeros(VECTOR_SIZE, np.float32)
WORDS = ["ramen", "dune", "jon", "or", "near", "美咲"]


def remember(store, text, *people):
    entry = store.journal.add(Entry(text, datetime(2025, 3, 14, tzinfo=UTC), "UTC", "DMY"))
    parts = tuple(Part("with", name, ZEROS[:2], ZEROS[:KEY_SIZE]) for name in people)
    return store.memories.add(
        Memory(Passage(entry.id, 0, len(text)), text, "did", "meal", DAY, 12, ZEROS, ZEROS, ZEROS, parts)
    )


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1).map(" ".join) | st.integers(0, 5), max_size=12))
def test_search_agrees_with_a_list_through_writes_and_removals(steps):
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder, "a.db"))) as store, store.transaction():
        model = []
        for step in steps:
            if isinstance(step, str):
                model.append(remember(store, step))
            elif step < len(model):
                entry_id = model.pop(step).passage.entry_id
                store.memories.clear([entry_id])
                store.journal.remove(entry_id)
            assert sorted(store.candidates([], ZEROS, None, 99)) == [memory.id for memory in model]
        for word in WORDS:
            assert sorted(store.containing(word)) == [memory.id for memory in model if word in memory.text.split()]


@settings(max_examples=40)
@given(st.text(min_size=1))
def test_any_text_is_kept_exactly_and_is_safe_to_search_for(text):
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder, "a.db"))) as store, store.transaction():
        memory = remember(store, text)
        assert [entry.text for entry in store.journal.entries()] == [text]
        assert store.candidates([text], ZEROS, None, 5) == [memory.id]


def test_owners_and_processes(store):
    with closing(Store(store.database.path)) as twin, closing(Store(store.database.path, owner=2)) as stranger:
        with twin.transaction():
            assert twin.candidates(["Jon"], ZEROS, None, 5) == []
        with store.transaction():
            memory = remember(store, "ramen with Jon", "Jon")
        with twin.transaction():
            assert twin.candidates(["Jon"], ZEROS, None, 5) == [memory.id]
        with stranger.transaction():
            assert (stranger.candidates(["Jon"], ZEROS, None, 5), stranger.memories.get([memory.id])) == ([], [])


def test_a_first_name_joins_a_full_name_only_while_there_is_one(store):
    with store.transaction():
        remember(store, "lunch", "Sam", "Sam Ortiz")
        assert store.entities.identity("Sam") == store.entities.identity("Sam Ortiz")
        remember(store, "lunch", "Sam Lee")
        assert len({store.entities.identity(name) for name in ("Sam", "Sam Lee", "Sam Ortiz")}) == 3


def test_the_world_is_linked_by_role_and_the_user_outranks_it(store):
    def known(name, role):
        return {walk[-1].object for walk in store.entities.around(name, role)}

    with store.transaction():
        assert {"Portugal", "Europe"} <= known("Lisbon", "place")
        assert {"bird", "animal"} <= known("grey heron", "thing")
        assert known("Paris", "with") == set()
        store.memories.link(remember(store, "x").passage.entry_id, Link("Lisbon", "is in", "Ohio"))
        assert "Ohio" in known("Lisbon", "place")
        assert "Portugal" not in known("Lisbon", "place")
