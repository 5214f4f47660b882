import gzip
import json
from dataclasses import replace
from functools import partial
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_store.errors import MemwalkError
from qa_engine.story import StoryAnswerer
from qa_engine.story_words import LONGEST_STORY
from training.babi.batches import Encoded, vocabulary_of
from training.babi.experiments import COLUMNS, DYNAMIC, JOINT, run_task
from training.babi.export import export_reader
from training.babi.tasks import Question, read_stories, read_task
from training.runs import Workspace, perform

PEOPLE, ROOMS = ("Ana", "Ben", "Cy"), ("attic", "barn", "cellar", "den")
STORY = "1 Ana went to the barn.\n2 Where is Ana? \tbarn\t1\n"
RECIPES = {**COLUMNS, **{f"dmn {name}": one for name, one in DYNAMIC.items()}, "reader": JOINT["reader"]}


def stories(count, seed):
    """Guessing one of the two rooms gets about 62%."""
    random, lines = Random(seed), []
    for _ in range(count):
        moves = [(person, random.choice(ROOMS)) for person in random.sample(PEOPLE, 2)]
        person, room = random.choice(moves)
        lines += [f"{number} {who} entered {where}." for number, (who, where) in enumerate(moves, 1)]
        lines.append(f"3 Where is {person}?\t{room}\t1")
    return "\n".join(lines)


@pytest.fixture
def workspace(tmp_path):
    (folder := tmp_path / "babi" / "en").mkdir(parents=True)
    (folder / "qa1_where_train.txt").write_text(stories(800, 0))
    (folder / "qa1_where_test.txt.gz").write_bytes(gzip.compress(stories(200, 1).encode()))
    return Workspace(tmp_path, tmp_path / "runs", tmp_path / "results", folder.parent, 0)


def small(recipe, epochs=40):
    return replace(recipe, size="1k", epochs=epochs, batch=32)


@pytest.mark.parametrize("name", RECIPES)
def test_each_model_learns_a_small_task(name, workspace):
    assert run_task(small(RECIPES[name]), 1, name, workspace)["test"] > 0.9


def test_an_untrained_model_fails_that_task(workspace):
    assert run_task(small(COLUMNS["memn2n-1k"], epochs=0), 1, "none", workspace)["test"] < 0.7


def test_a_finished_run_is_not_repeated(workspace):
    perform(["one"], {"one": partial(run_task, small(COLUMNS["memn2n-1k"], 1), 1)}, workspace)
    perform(["one"], {"one": lambda *_: pytest.fail("repeated")}, workspace)
    assert len(json.loads(workspace.result_file("one").read_text())["curves"]["validation"]) == 1
    with pytest.raises(MemwalkError, match="No run is called two"):
        perform(["two"], {}, workspace)


def test_a_stopped_run_ends_as_an_unbroken_one_does(workspace, monkeypatch):
    recipe = replace(small(DYNAMIC["gru"], 3), rate=1e-3)
    unbroken, loss, calls = run_task(recipe, 1, "run", workspace), Encoded.loss, iter(range(30))
    workspace.checkpoint("run").unlink()
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(Encoded, "loss", lambda *given: (next(calls), loss(*given))[1])
        run_task(recipe, 1, "run", workspace)
    assert workspace.checkpoint("run").exists()
    assert run_task(recipe, 1, "run", workspace)["curves"] == unbroken["curves"]


def test_the_exported_reader_answers_as_torch_does(workspace, tmp_path):
    vocabulary = vocabulary_of([task := read_task(workspace.babi, 1, "1k")])
    reader = JOINT["reader"].fresh(vocabulary, 0)[0].eval()
    export_reader(reader, vocabulary, [task], tmp_path)
    question = replace(task.test[0], story=task.test[0].story * 9)
    inputs, _ = Encoded.of([question], vocabulary, LONGEST_STORY).batch([0])
    found = StoryAnswerer(tmp_path).answer([" ".join(words) for words in question.story], " ".join(question.words))
    assert found.chance == pytest.approx(reader(inputs).softmax(1).max().item(), abs=1e-4)
    assert found.attention.shape == (18, 4)


@pytest.mark.parametrize("text", [STORY, "\ufeff" + STORY.replace("\n", "\r\n\r\n"), STORY.replace("\t", "    ")])
def test_a_file_reads_alike_however_it_was_saved(text, file):
    wanted = Question((("ana", "went", "to", "the", "barn"),), ("where", "is", "ana"), "barn")
    assert read_stories(file("task.txt", text)) == [[wanted]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "", "no questions"),
        ("a.txt", STORY + "7 Ben left.", "line 3: expected the number 1 or 3"),
        ("a.txt", "1 Ana left.\n2 Where is Ana?", "line 2"),
        ("a.txt", "1 Where is Ana?\tbarn\t1", "before its story"),
        ("a.txt", b"\xff\xfe1", "Cannot read"),
        ("a.txt.gz", gzip.compress(STORY.encode(), mtime=0)[:-12], "Cannot read"),
    ],
)
def test_a_malformed_file_is_named_with_its_fault(name, content, cause, file):
    with pytest.raises(MemwalkError, match=cause):
        read_stories(file(name, content))


def test_missing_data_is_named(workspace):
    with pytest.raises(MemwalkError, match="--babi"):
        read_task(None, 1, "1k")
    with pytest.raises(MemwalkError, match=r"has no file qa2_\*_train"):
        read_task(workspace.babi, 2, "1k")


@given(st.text("12 ab?.\t\n", max_size=30))
def test_any_text_gives_whole_questions_or_a_message(tmp_path_factory, text):
    (path := tmp_path_factory.getbasetemp() / "any.txt").write_text(STORY + text)
    try:
        questions = [question for story in read_stories(path) for question in story]
    except MemwalkError as error:
        assert "line" in str(error)
    else:
        assert all(one.words and one.answer and one.story and all(one.story) for one in questions)
