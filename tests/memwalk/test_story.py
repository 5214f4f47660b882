import json

from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from memwalk.cli import app
from qa_engine.story_words import sentences_in, words_of

MILK = ["Mary took the milk.", "Mary went to the garden.", "John went to the office."]


def story(*lines, options=()):
    done = CliRunner().invoke(app, ["story", *options], input="\n".join(lines), catch_exceptions=False)
    return done.output.splitlines()


def asked(*requests):
    return list(map(json.loads, story(*map(json.dumps, requests), options=["--json"])))


def test_answers_are_spelt_as_in_the_tasks():
    gift = ["Fred took the apple there.", "Fred gave the apple to Jeff."]
    path = ["The kitchen is north of the garden.", "The office is east of the kitchen."]
    replies = asked(
        {"story": MILK, "question": "Where is the milk?"},
        {"story": [" ".join(MILK).upper()], "question": "is john in the garden"},
        {"story": gift, "question": "Who received the apple?"},
        {"story": path, "question": "How do you go from the garden to the office?"},
    )
    assert [reply["answer"] for reply in replies] == ["garden", "no", "Jeff", "n,e"]


def test_what_cannot_be_answered_is_named_and_the_next_line_is_read():
    *refused, last = asked(
        {"story": ["Zoë went to the moon."], "question": "Where is Mary?"},
        {"story": MILK, "question": "Where is Sandra?"},
        {"story": [], "question": "Where is Mary?"},
        {"story": MILK * 200, "question": "Where is Mary?"},
        {"story": MILK, "question": "?"},
        {"story": "Mary left."},
        {"story": MILK, "question": "Where is John?"},
    )
    causes = ["“zoë”, “moon”", "does not mention “sandra”", "has 0", "has 600", "from 1 to 16 words", "JSON object"]
    for reply, cause in zip(refused, causes, strict=True):
        assert reply["answer"] is None and cause in reply["error"]
    assert last["answer"] == "office"


def test_the_terminal_shows_each_hop_on_each_sentence():
    unknown, answer, header, *rows, forgotten = story(
        *MILK, "Mary went to the kitchen. Mary flew.", "Where is the milk?", "new", "Where is John?"
    )
    assert "“flew”" in unknown and answer.startswith("garden") and "hop 4" in header and "has 0" in forgotten
    weights = [[float(word) for word in row.split() if word[0].isdigit()] for row in rows]
    assert [len(row) for row in weights] == [4, 4, 4]
    assert max(weights[0]) > max(weights[2])


@given(st.text("ab .?!\n_é", max_size=30))
def test_any_text_keeps_its_words_when_cut_into_sentences(text):
    assert tuple(word for sentence in sentences_in(text) for word in words_of(sentence)) == words_of(text)
