from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from assistant.language.dates import Clock, resolve
from qa_engine.runtime import Graph
from training.augment import Augmenter, dated
from training.corpus import CorpusError, read_corpus, read_diary, read_markup
from training.examples import examples_of
from training.export import export_network
from training.pipeline import FOLDS
from training.train_network import collate, losses_of, sizes_of, train_network

DATA = Path(__file__).parents[2] / "data"
WORDS = st.text("abcé ,'", min_size=1, max_size=8)


@pytest.fixture(scope="module")
def diary():
    return read_diary(DATA / "corpus" / "a" / "bangalore.txt")


@pytest.fixture(scope="module")
def examples(diary, models):
    return examples_of(diary, diary, models, DATA / "templates.toml")


@pytest.fixture(scope="module")
def network(examples):
    return train_network(examples, epochs=20, seed=0)


def test_the_whole_corpus_is_valid():
    assert sum(len(diary.messages) for fold in FOLDS for diary in read_corpus(DATA / "corpus" / fold)) >= 25_000


@given(WORDS, WORDS, WORDS)
def test_marks_point_at_their_words(before, name, after):
    text, (clause,) = read_markup(f"{before}{{did meal 2025: {after}[{name}|with=Jon]}}{after}", asking=False)
    assert text == before + after + name + after
    assert text[clause.parts[0].start : clause.parts[0].end] == name


@pytest.mark.parametrize("marked", ["{did flying 2025: x}", "{did meal 2025: [x|colour]}", "[x|with]", "{ask meal: x}"])
def test_bad_markup_is_refused(marked):
    with pytest.raises(CorpusError):
        read_markup(marked, asking=False)


def test_swapped_names_keep_their_marks(diary):
    varied = Augmenter([diary], DATA / "knowledge", Random(0)).vary(diary.messages)
    people = [
        message.words(part)
        for message in varied
        for clause in message.clauses
        for part in clause.parts
        if part.role == "with"
    ]
    assert sum(one.text != other.text for one, other in zip(varied, diary.messages, strict=True)) > 50
    assert all(name == name.strip() and name[-1].isalnum() for name in people)


def test_an_added_date_is_marked_and_moves_no_other_mark(diary):
    def marks(message, wanted):
        return [message.words(part) for one in message.clauses for part in one.parts if (part.role == "when") == wanted]

    events = [message for message in diary.messages if message.clauses and message.clauses[0].type == "did"]
    for number, message in enumerate(events):
        changed = dated(message, Random(number))
        assert marks(changed, False) == marks(message, False)
        assert any(resolve(words, Clock(message.at)) for words in set(marks(changed, True)) - set(marks(message, True)))


def test_the_network_learns_a_diary(examples, network):
    batch = collate(examples)
    with torch.no_grad():
        before, after = losses_of(train_network(examples, 0, 0), batch), losses_of(network, batch)
    assert any(example.generated for example in examples)
    assert all(after[name] < before[name] / 4 for name in ("walk", "attention", "answer"))


def test_the_export_agrees_with_torch(examples, network, tmp_path):
    export_network(network, sizes_of(examples), tmp_path)
    batch = collate([next(example for example in examples if example.walked)])
    walk = {name: batch.walk[name] for name in ("nodes", "paths", "owners")}
    with torch.no_grad():
        *_, q, m = attended = network(**batch.inputs)
        walk |= {"q": q[batch.walked[0]], "m": m[batch.walked]}
        walked = network.walker(**walk)
    for name, inputs, expected in ("attend", batch.inputs, attended), ("walk", walk, walked):
        outputs = Graph(tmp_path / f"{name}.onnx")(**{key: value.numpy() for key, value in inputs.items()})
        for output, wanted in zip(outputs, expected, strict=True):
            np.testing.assert_allclose(output, wanted, atol=1e-3)
