import random

import pytest
from sqlalchemy import update

from assistant import maintenance
from memory_store import schema
from memory_store.store import open_store
from memory_store.users import Users
from memwalk.api import MemwalkError, open_diary

QUESTION, ANSWER = "where did I have lunch with Jon?", {"values": ["Zuni"]}


def tell_as_other_models(location, user="me"):
    with open_diary(location, zone="UTC", user=user) as diary:
        diary.tell("I had lunch with Jon at Nopa"), diary.tell("no, it was at Zuni")
    with open_store(location, user) as store, store.transaction():
        store.database.connection.execute(update(schema.parts).values(text="Elsewhere"))
        store.derived_by = "other models"


def places_in(location):
    with open_store(location) as store, store.transaction():
        return [(memory.id, *memory.named("place")) for memory in store.memories.each()]


@pytest.mark.both_databases
def test_other_models_memories_are_derived_again_once(location):
    tell_as_other_models(location)
    with open_diary(location, zone="UTC") as diary:
        assert diary.ask(QUESTION).answer == ANSWER
    rebuilt = places_in(location)
    with open_diary(location, zone="UTC"):
        assert places_in(location) == rebuilt


def test_the_store_is_copied_first_and_a_stopped_rebuild_is_run_again(location, monkeypatch):
    tell_as_other_models(location)
    before = places_in(location)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(maintenance.Recorder, "record", lambda *_: 1 / 0)
        with open_diary(location, zone="UTC"):
            pass
    (copy,) = location.parent.rglob("*before-rebuild.db")
    assert places_in(copy) == places_in(location) == before
    with open_diary(location, zone="UTC") as diary:
        assert diary.ask(QUESTION).answer == ANSWER


@pytest.mark.both_databases
def test_a_server_derives_each_user_again(store, location, serve):
    with store.transaction():
        token = store.of(Users(store.database.connection).add("ana")).tokens.issue()
    tell_as_other_models(location, "ana")
    (server := serve()).client.headers["Authorization"] = f"Bearer {token}"
    assert server.say(QUESTION)["answer"] == ANSWER


def test_a_running_process_adds_nothing_to_what_other_models_have_derived(location, store, models):
    with open_diary(location, zone="UTC") as diary:
        maintenance.bring_up_to_date(store, models, "newer models", None)
        with pytest.raises(MemwalkError, match="restart"):
            diary.tell("I swam with Ana")
    with store.transaction():
        assert store.journal.entries() == []


def test_the_fingerprint_follows_the_content_alone(file):
    small, large = b"labels" * 100_000, random.Random(0).randbytes(8_000_000)
    one_layer_tuned = large[:5_000_000] + bytes(20_000) + large[5_020_000:]
    contents = [(small, large), (small[:-1] + b"!", large), (small, one_layer_tuned), (small, large + b"\0")]
    found = [maintenance.fingerprint([file("small", one), file("large", other)]) for one, other in contents]
    assert len(set(found)) == len(contents)
    assert maintenance.fingerprint([file("moved/a", small), file("moved/b", large)]) == found[0]
