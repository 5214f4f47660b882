import pytest


@pytest.fixture
def diary(chat):
    for day, words in enumerate(
        [
            "I ran 5 km", "I ran 12 km", "I skipped my run", "I ran 8 miles", "I ran 10 km",
            "I lent Ivo £200", "Ivo paid me back £50",
            "Everybody calls Winifred the Captain", "I had lunch with the Captain at Nopa",
        ],
        1,
    ):  # fmt: skip
        chat(words, f"2025-03-{day:02}T20:00")
    return chat


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("how many runs over 10 km have I done?", {"number": 2}),
        ("how many runs of at least 10 km have I done?", {"number": 3}),
        ("how many times did I skip a run?", {"number": 1}),
        ("how much does Ivo still owe me?", {"number": 150}),
        ("where did I have lunch with Winifred?", {"values": ["Nopa"]}),
    ],
)
def test_exact_conditions_and_nicknames(diary, question, answer):
    assert diary(question).answer == answer
