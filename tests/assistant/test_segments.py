import numpy as np

from assistant.language.segments import as_whole_words, mended, segments


def test_a_span_takes_in_the_whole_of_a_hyphenated_word():
    words = [(0, 2), (3, 7), (7, 8), (8, 9), (9, 10), (10, 14)]
    chances = np.array([[1, 0, 0], [0.9, 0.1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 0]], np.float32)
    assert segments(as_whole_words(chances, words, "at five-a-side"), 0.5) == [(1, 6)]


def test_then_starts_a_new_event_between_two_parts():
    assert list(mended({(0, 3): "did"}, ["ramen", "then", "karaoke"], [(0, 1), (2, 3)])) == [(0, 1), (1, 3)]
    assert list(mended({(0, 4): "did"}, ["ill", "since", "then", "badly"], [(0, 1), (3, 4)])) == [(0, 4)]


def test_a_question_gets_the_anchor_that_the_tagger_missed():
    words = "who was my boss before cheryl".split()
    assert mended({(0, 6): "ask-fact"}, words, [(3, 4), (5, 6)]) == {(0, 4): None, (4, 6): "before"}


def test_a_fragment_with_no_part_rejoins_its_clause():
    words = "what did i do right after lunch".split()
    assert list(mended({(0, 4): "ask", (4, 5): "after", (5, 7): "after"}, words, [(6, 7)])) == [(0, 4), (4, 7)]
