from datetime import date
from types import SimpleNamespace

import pytest

from assistant.language.amounts import read_amount, unit_named
from memory_store.graph import Days, Memory, Passage
from qa_engine.attention import Reached
from qa_engine.modules import MODULES, Match, Operands, spell_days
from qa_engine.nodes import Node
from qa_engine.query import Conditions
from qa_engine.slots import Slot
from qa_engine.worlds import worlds


def walk(day, distance, *people):
    days = Days(date(2025, 3, day), date(2025, 3, day))
    memory = Memory(Passage(day, 0, 1), "", "did", "walk", days, 12, None, None, None, id=day)
    return Match(memory, 1, tuple(Node("with", name, memory) for name in people), (read_amount(distance),))


WALKS = [walk(1, "2 km", "Ana", "Jon"), walk(4, "3 miles", "Jon"), walk(9, "500 m", "Mia")]


def run(operation, matches=WALKS, others=None, unit=None):
    probe = SimpleNamespace(
        unit=unit and unit_named(unit), words=[], terms=(), conditions=Conditions(), today=date(2025, 3, 30)
    )
    return MODULES[operation](Operands(matches, others, probe, str.lower)).as_json()


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        ("pick", {"values": ["Ana", "Jon", "Mia"]}),
        ("first", {"values": ["Ana", "Jon"]}),
        ("last", {"values": ["Mia"]}),
        ("count", {"number": 3}),
        ("distinct", {"number": 3}),
        ("sum", {"number": 7.33}),
        ("mean", {"number": 2.44}),
        ("most", {"values": ["Jon"]}),
        ("max", {"values": ["Jon"]}),
        ("min", {"values": ["Mia"]}),
        ("confirm", {"yes": True}),
        ("gap", {"number": 21}),
    ],
)
def test_one_operand(operation, expected):
    assert run(operation) == expected


def test_two_operands():
    assert run("both", WALKS[:1], WALKS[1:]) == {"values": ["Jon"]}
    assert run("gap", WALKS[:1], WALKS[2:]) == {"number": 8}
    assert run("earlier", WALKS[2:], WALKS[1:2]) == {"values": ["Jon"]}
    assert run("later", WALKS[2:], WALKS[1:2]) == {"values": ["Mia"]}


def test_the_unit_asked_for():
    assert run("sum", unit="metres") == {"number": 7328.03}
    assert run("gap", unit="weeks") == {"number": 3}


@pytest.mark.parametrize("operation", sorted(set(MODULES) - {"count", "distinct", "confirm"}))
def test_no_match_is_unknown(operation):
    assert run(operation, []) == {"unknown": True}


def test_days_are_spelt_to_their_precision():
    assert spell_days(Days(date(2025, 2, 28), date(2025, 3, 1))) == ["2025-02-28", "2025-03-01"]
    assert spell_days(Days(date(2025, 6, 1), date(2025, 6, 30), "month")) == ["2025-06"]


def test_worlds_share_out_the_chances():
    reached = [
        Reached(Slot(match.memory, (), (), None), fit, fit) for match, fit in zip(WALKS, (1, 0.75, 0.01), strict=True)
    ]
    assert {len(matches): chance for chance, matches in worlds(reached, "count")} == {2: 0.75, 1: 0.25}
