from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from memory_store.words import words_of


def test_several_events_and_their_parts(models):
    meal, film = models.reader.read("ramen at Kizuki with Jon last night, then we saw Dune at the Cinerama")
    assert (meal.topic, meal.named("place"), meal.named("with"), meal.named("when")) == (
        "meal",
        ["Kizuki"],
        ["Jon"],
        ["last night"],
    )
    assert (film.topic, film.named("thing"), film.named("place")) == ("film", ["Dune"], ["Cinerama"])


def test_a_paragraph_longer_than_the_window_is_read_to_its_end(models):
    text = "I keep wondering what all of it is for. " * 60 + "I had lunch with Priya at Dishoom."
    assert models.reader.read(text)[-1].named("place") == ["Dishoom"]


@given(st.lists(st.text("abc XYZ.,!?\n12é🙂", max_size=30) | st.just("lunch with Jon " * 50), max_size=4).map(" ".join))
def test_clauses_are_in_order_and_lose_no_word(models, text):
    clauses = models.reader.read(text)
    assert all(first.end <= second.start for first, second in pairwise(clauses))
    assert words_of(" ".join(text[clause.start : clause.end] for clause in clauses)) == words_of(text)
