"""Plans that move, things that end, and slips that are put right."""

import pytest


def coming_up(chat):
    return [line.text for section in chat("/upcoming").sections for line in section.lines]


@pytest.mark.parametrize(
    ("change", "left"),
    [
        ("they've pushed the eye test to the 27th, at half past four", ["Thu 27 Mar"]),
        ("eye test rescheduled from the 20th to 2 April", ["Wed 2 Apr"]),
        ("the eye test has been cancelled", []),
        ("the quiz night is cancelled", ["Thu 20 Mar"]),
        ("I missed the eye test last year", ["Thu 20 Mar"]),
    ],
)
def test_a_plan_is_moved_or_called_off_and_not_doubled(chat, change, left):
    chat("I have an eye test on 20 March")
    chat(change)
    assert [line.split(":")[0] for line in coming_up(chat)] == left


def test_with_a_choice_of_plans_only_the_day_named_is_called_off(chat):
    for text in "I have pilates on 18 March", "I have pilates on 25 March", "pilates is cancelled":
        chat(text)
    assert len(coming_up(chat)) == 2
    chat("pilates on 25 March is cancelled")
    assert [line.split(":")[0] for line in coming_up(chat)] == ["Tue 18 Mar"]


def test_a_correction_finds_the_plan_on_its_old_day_and_stays_with_it(chat):
    chat("had lunch with Ines at Nopa last Monday")
    chat("going to have lunch with Ines on Wednesday")
    chat("the lunch with Ines is Thursday not Wednesday")
    chat("actually she moved it to Saturday")
    assert [str(memory.days.first) for memory in chat.memories() if memory.status != "note"] == [
        "2025-03-10",
        "2025-03-15",
    ]


@pytest.mark.parametrize(
    "fix", ["no, Lisbon was 26 February", "sorry, the Savoy was £300", "the taxi was Sunday not Monday"]
)
def test_a_correction_of_something_else_leaves_the_nearest_memory_alone(chat, fix):
    chat("took a taxi to the office for £12")
    assert chat(fix).act != "corrected"


def test_a_bare_name_that_could_be_the_place_or_the_person_changes_neither(chat):
    chat("coffee with Ines at Blue Door")
    assert chat("no it was Subko").act == "clarify"
    assert chat.memories()[0].named("with", "place", "thing") == ["Ines", "Blue Door"]


@pytest.mark.parametrize("words", ["redo", "oops, put that back please"])
def test_an_undo_can_be_taken_back(chat, words):
    chat("swam at the lido yesterday")
    chat("undo", at="2025-04-01T09:00")
    assert chat(words).saved
    assert [str(memory.days.first) for memory in chat.memories()] == ["2025-03-13"]
    assert not chat(words).saved and chat.entries() == ["swam at the lido yesterday"]


def test_a_remark_goes_with_the_event_that_it_was_about(chat):
    chat("I had a bit of a fall on the stairs on Monday but I don't want Ines to know.")
    chat("forget the fall")
    chat("yes")
    assert chat.entries() == []


def test_forgetting_says_what_stays_and_when_it_did_not_happen(chat):
    chat("had lunch with Ines at Nopa, then bought a kettle")
    assert "bought a kettle" in chat("forget the lunch with Ines").text.split("would stay")[1]
    assert "forgot nothing" in chat("I swam at the lido").text


@pytest.mark.parametrize(
    ("told", "question", "answer"),
    [
        (["I lent Ivo £30", "Ivo paid me back"], "does Ivo still owe me anything?", {"yes": False}),
        (["I lent Ivo £30", "Ivo paid me back £10"], "does Ivo still owe me anything?", {"yes": True}),
        (["Ivo owes me £30 for the tickets"], "how much do I owe Ivo?", {"unknown": True}),
        (["I take metformin", "I came off metformin today"], "what medicine do I take?", {"unknown": True}),
        (["I take metformin", "Ivo stopped taking metformin"], "what medicine do I take?", {"values": ["metformin"]}),
        (
            ["I keep the passport in the desk", "moved the passport to the safe"],
            "where is the passport?",
            {"values": ["safe"]},
        ),
        (["the passport isn't in the desk any more, it's in the safe"], "where is the passport?", {"values": ["safe"]}),
        (
            ["I keep the spare key for the garage in the vase", "moved the garage key to the drawer"],
            "where is the garage key?",
            {"values": ["drawer"]},
        ),
        (
            ["I take 20mg of omeprazole", "the doctor put my omeprazole up to 40mg"],
            "what dose of omeprazole am I on?",
            {"number": 40},
        ),
        (["I lent Ivo £30", "Ivo paid me back £10"], "did Ivo pay me back in full?", {"yes": False}),
        (["I lent Ivo £30", "Ivo paid me back £30"], "did Ivo pay me back in full?", {"yes": True}),
        (["collected my tablets from the chemist today"], "have I taken my tablets today?", {"yes": False}),
        (["took my tablets this morning"], "have I taken my tablets today?", {"yes": True}),
    ],
)
def test_only_what_holds_is_an_answer(chat, told, question, answer):
    for text in told:
        chat(text)
    assert chat(question).answer == answer
