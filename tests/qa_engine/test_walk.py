from dataclasses import replace
from datetime import date, timedelta

import pytest
from sqlalchemy import delete

from memory_store.schema import parts

QUESTION = "where did I eat before that sci-fi film?"


@pytest.fixture
def evening(chat):
    chat("ramen at Kizuki with Jon last night, then we saw Dune at the Cinerama")
    chat("had a burger at Zuni with Jon today, then we saw Paddington")
    return chat


def test_the_walk_goes_through_knowledge_and_time(evening):
    reply = evening(QUESTION)
    assert reply.answer == {"values": ["Kizuki"]}
    assert [(edge.relation, edge.world) for edge in reply.paths[0]] == [
        ("genre", True),
        ("thing", False),
        ("previous", False),
        ("place", False),
    ]


@pytest.mark.parametrize("position", [1, 3])
def test_removing_a_displayed_edge_changes_the_answer_or_its_evidence(evening, position):
    before = evening(QUESTION)
    edge = before.paths[0][position]
    with evening.store.transaction():
        entity = edge.source if edge.backward else edge.target
        removal = delete(parts).where(parts.c.role == edge.relation, parts.c.text == entity.name)
        assert evening.store.database.connection.execute(removal).rowcount == 1
        evening.store.index.outdate()
    after = evening(QUESTION)
    assert (after.answer, after.evidence) != (before.answer, before.evidence)


def test_without_the_walk_in_time_the_answer_is_lost(evening):
    models = evening.assistant.models
    standing = replace(models, engine=replace(models.engine, walks_in_time=False))
    assert replace(evening.assistant, models=standing).say(QUESTION, evening.now).answer != {"values": ["Kizuki"]}


def test_a_count_covers_far_more_than_the_first_slots(chat):
    for day in range(150):
        at = f"2024-{1 + day // 28:02}-{1 + day % 28:02}T18:00"
        chat("I went swimming today" if day % 3 else "I had lunch with Ana today", at)
    assert chat("how many times have I been swimming?", "2024-12-01T10:00").answer == {"number": 100}
    assert chat("when did I first go swimming?").answer == {"dates": ["2024-01-02"]}
    assert chat("when did I last have lunch with Ana?").answer == {"dates": ["2024-06-08"]}


def test_a_count_is_exact_over_several_hands_of_slots(chat, file):
    rows = "".join(f"{date(2022, 1, 1) + timedelta(day)},I went swimming today\n" for day in range(700))
    chat.take(file("a.csv", f"date,text\n{rows}"))
    assert chat("how many times have I been swimming?").answer == {"number": 700}
