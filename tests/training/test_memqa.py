import shutil
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest
import torch

from memory_store.errors import MemwalkError
from qa_engine.attention import WEIGHTS
from qa_engine.network import MemoryGraphNetwork
from qa_engine.papers.learned_modules import LearnedModules, as_attention
from qa_engine.papers.memexnet import MemexNet
from qa_engine.papers.pointing_memn2n import PointingMemN2N
from training.memqa import baselines, networks
from training.memqa.dataset import QUESTIONS, SPLITS, part_of, users_of
from training.memqa.graphs import World, read_toml
from training.memqa.scoring import Tally
from training.memqa.search import CLASSES
from training.memqa.stores import Stores
from training.muon import muon
from training.train_network import sizes_of
from training.trainer import train

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture(scope="module")
def users():
    return {split: next(users_of(DATA, split)) for split in SPLITS}


@pytest.fixture(scope="module")
def examples(users):
    return Stores().examples(users["validation"])[:12]


def test_the_parts_share_no_user_and_no_template(users):
    names = read_toml(DATA / "memqa" / "world.toml", World).users.split()
    assert len(names) * len(users["training"].questions) == QUESTIONS
    assert [len({*part_of(names, split)}) for split in SPLITS] == [140, 30, 30]
    people = [{name for one in user.graph.episodes for name in one.people} for user in users.values()]
    templates = [{template for one in user.questions for template in one.templates} for user in users.values()]
    for parts in people, templates:
        assert sum(map(len, parts)) == len(set().union(*parts))


def test_every_type_of_answer_has_about_the_papers_share():
    questions = [one for user in islice(users_of(DATA, "training"), 4) for one in user.questions]
    shares = {name: n / 20 for name, n in Counter(one.kind.answer_type for one in questions).items()}
    papers = {"location": 18, "entity": 17, "common noun": 16, "person": 16, "count": 15, "date": 10, "yes or no": 6}
    assert shares == pytest.approx(papers | {"miscellaneous": 2}, abs=2.5)


def test_a_hop_leads_to_the_next_episode_on_its_side(users):
    episodes, hops = users["test"].graph.episodes, [one for one in users["test"].questions if one.hop]
    steps = {(one.hop, episodes.index(one.matches[0]) - episodes.index(one.others[0])) for one in hops}
    assert steps == {("after", 1), ("before", -1)}


def test_precision_wants_the_whole_set(users):
    question, tally = replace(users["test"].questions[0], answer=frozenset(["Ana", "Ben"])), Tally()
    tally.add(question, [["Ana"], ["Ana", "Ben", "Cy"], ["ben", "Ana"]])
    tally.add(question, [])
    assert tally.figures()["precision"]["all"] == [0, 0.5, 0.5, 0.5]


@pytest.mark.parametrize("make", [PointingMemN2N, MemexNet])
def test_each_baseline_learns_a_few_questions(make, users):
    torch.manual_seed(0)
    model, questions = make(len(CLASSES)), baselines.searched([users["validation"]])
    assert baselines.score(model, questions, 20).precision < 0.2
    course = replace(baselines.course_for("small", model, questions, questions, 20), epochs=200, measure=None)
    train(model, muon(model, baselines.RATE, 0), course, 0)
    assert baselines.score(model, questions, 20).precision > 0.8


@pytest.mark.parametrize("switched", [{}, {"structural": False}, {"recurrent": True}])
def test_each_network_learns_a_few_questions(switched, examples):
    torch.manual_seed(0)
    network = MemoryGraphNetwork(sizes_of(examples), **switched).eval()
    assert networks.attention_accuracy(network, examples) < 0.4
    assert networks.fit("small", network, examples * 240, examples, 0, None).validation > 0.7


def test_learned_modules_learn_to_count_and_confirm():
    alphas = torch.stack([as_attention(torch.ones(number)) for number in range(6)])
    truths = {"count": torch.arange(6), "confirm": torch.arange(6).clamp(max=1)}
    modules, _ = networks.fit_modules({name: (alphas, truth) for name, truth in truths.items()}, 0)
    assert all(modules(name, alphas).argmax(1).equal(truth) for name, truth in truths.items())


def test_the_shipped_network_walks_a_given_graph(users):
    figures = networks.score(WEIGHTS, LearnedModules(), [users["validation"]])
    assert min(figures["exact"]["precision"]["all"][0], figures["exact"]["walk"]) > 0.8
    assert figures["none"]["precision"]["count"][0] == 0


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("memqa/world.toml", None, "Cannot read .*world.toml"),
        ("memqa/world.toml", "users = 3", "users"),
        ("memqa/questions.toml", "place = [", "Cannot read .*questions.toml"),
        ("memqa/questions.toml", "", "too few templates"),
        ("knowledge/films.csv", None, "Cannot read .*films.csv"),
        ("knowledge/films.csv", "title\nDune", "films.csv has no column called name"),
    ],
)
def test_missing_or_malformed_data_is_named(name, content, cause, tmp_path):
    for folder in "memqa", "knowledge":
        shutil.copytree(DATA / folder, tmp_path / folder)
    (tmp_path / name).unlink() if content is None else (tmp_path / name).write_text(content)
    with pytest.raises(MemwalkError, match=cause):
        next(users_of(tmp_path, "test"))
