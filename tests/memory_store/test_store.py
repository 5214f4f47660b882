from dataclasses import replace
from datetime import UTC, date, datetime
from uuid import uuid4

import numpy as np
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from memory_store.errors import MemwalkError
from memory_store.graph import KEY_SIZE, VECTOR_SIZE, Days, Entry, Link, Memory, Part, Passage
from memory_store.schema import metadata
from memory_store.users import Users

pytestmark = pytest.mark.both_databases
examples = settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
DAY = Days(date(2025, 3, 13), date(2025, 3, 13))
ZEROS = np.zeros(VECTOR_SIZE, np.float32)
WORDS = ["ramen", "dune", "jon", "or", "near", "美咲"]


def newcomer(store):
    with store.database.transaction():
        return store.of(Users(store.database.connection).add(uuid4().hex))


def remember(store, text, *people):
    entry = store.journal.add(Entry(text, datetime(2025, 3, 14, tzinfo=UTC), "UTC", "DMY"))
    parts = tuple(Part("with", name, ZEROS[:2], ZEROS[:KEY_SIZE]) for name in people)
    return store.memories.add(
        Memory(Passage(entry.id, 0, len(text)), text, "did", "meal", DAY, 12, ZEROS, ZEROS, ZEROS, parts)
    )


@examples
@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1).map(" ".join) | st.integers(0, 5), max_size=12))
def test_search_agrees_with_a_list_through_writes_and_removals(store, steps):
    with (store := newcomer(store)).transaction():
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


@examples
@given(st.text(min_size=1))
def test_any_text_is_kept_exactly_and_is_safe_to_search_for(store, text):
    assume(store.database.path or "\0" not in text)  # PostgreSQL refuses it
    with (store := newcomer(store)).transaction():
        memory = remember(store, text)
        assert [entry.text for entry in store.journal.entries()] == [text]
        assert store.candidates([text], ZEROS, None, 5) == [memory.id]


def test_owners_and_processes(store):
    stranger = newcomer(store)
    with store.apart() as twin:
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


def test_rare_words_and_phrases_rank_first(store):
    with store.transaction():
        for number in range(20):
            remember(store, f"lunch number {number}")
        apart, together, _ = (remember(store, text).id for text in ("green tea house", "tea green house", "lunch"))
        assert store.candidates(["lunch", "tea green"], ZEROS, None, 2)[:2] == [together, apart]


def test_the_nearest_vectors_are_found_within_the_days(store):
    vectors = np.random.default_rng(0).normal(size=(60, VECTOR_SIZE)).astype(np.float16).astype(np.float32)
    with store.transaction():
        first = remember(store, "x")
        days = [Days(*[date(2024, 1 + number % 2, 1)] * 2) for number in range(len(vectors))]
        ids = [
            store.memories.add(replace(first, days=on, vector=one)).id for on, one in zip(days, vectors, strict=True)
        ]
        nearest = np.array(ids[::2])[np.argsort(-vectors[::2] @ vectors[1])[:5]]
        assert store.candidates([], vectors[1], days[0], 5) == nearest.tolist()


def test_removing_a_user_leaves_no_row_of_theirs_and_all_of_anothers(store):
    def rows():
        tables = [*metadata.tables, "memory_words"]
        return [store.database.connection.exec_driver_sql(f"SELECT count(*) FROM {name}").scalar() for name in tables]

    with store.transaction():
        remember(store, "ramen with Jon", "Jon")
        before = rows()
    with (other := newcomer(store)).transaction():
        entry_id = remember(other, "ramen with Jon", "Jon").passage.entry_id
        other.memories.link(entry_id, Link("Jon", "is my", "brother"))
        other.knowledge.add([Link("Dune", "genre", "epic")]), other.tokens.issue(), other.receipts.add("sent")
        Users(store.database.connection).remove(other.owner)
        assert rows() == before
    with pytest.raises(MemwalkError, match="removed"), other.transaction():
        pass
