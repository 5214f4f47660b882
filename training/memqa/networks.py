"""Trains the Memory Graph Network on MemQA, and scores it through the chat's own engine."""

import logging
import pickle
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from qa_engine.attention import Attender
from qa_engine.engine import Engine
from qa_engine.network import MemoryGraphNetwork
from qa_engine.papers.learned_modules import ANSWERS, LearnedModules, as_attention
from qa_engine.programs import OPERATIONS
from training.examples import Example
from training.export import export_network
from training.memqa.answers import walked_truly, with_exact_modules, with_learned_modules, without_modules
from training.memqa.dataset import Split, User, users_of
from training.memqa.scoring import Tally
from training.memqa.stores import Stores
from training.muon import muon
from training.runs import Result, Workspace
from training.train_network import batches_of, collate, loss_of, sizes_of
from training.trainer import Course, History, adam, train

log = logging.getLogger(__name__)
EPOCHS, SHARE_IN_EPOCH, RATE, WEIGHT_DECAY = 12, 0.125, 2e-3, 0.1
MODULE_STEPS, MODULE_RATE = 500, 0.1


@dataclass(frozen=True)
class Ablation:
    structural: bool = True
    recurrent: bool = False


def examples_for(split: Split, workspace: Workspace) -> list[Example]:
    """Kept user by user, so that making them can be resumed, and is done once for all rows."""
    stores, examples = Stores(), []
    for user in users_of(workspace.data, split):
        if not (path := workspace.runs / "memqa" / "examples" / f"{user.graph.user}.pickle").exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".partial").write_bytes(pickle.dumps(stores.examples(user)))
            path.with_suffix(".partial").replace(path)
            log.info("memqa: made the examples of %s", user.graph.user)
        examples += pickle.loads(path.read_bytes())
    return examples


def attention_accuracy(network: MemoryGraphNetwork, examples: Sequence[Example]) -> float:
    """The share of clauses for which exactly the right slots fit."""
    right = 0
    for batch in map(collate, batches_of(examples, Random(0))):
        fits, labels = network(**batch.inputs)[1][..., 0] > 0, batch.attended[..., 0]
        right += int(((fits == (labels > 0)) | (labels < 0)).all(1).sum())
    return right / len(examples)


def fit(
    name: str,
    network: MemoryGraphNetwork,
    training: list[Example],
    validation: list[Example],
    seed: int,
    checkpoint: Path | None,
) -> History:
    course = Course(
        name,
        EPOCHS,
        lambda random: batches_of(random.sample(training, round(SHARE_IN_EPOCH * len(training))), random),
        lambda batch, epoch: loss_of(network, collate(batch), epoch),
        lambda: {"validation": attention_accuracy(network, validation)},
    )
    return train(network, muon(network, RATE, WEIGHT_DECAY), course, seed, checkpoint)


@torch.no_grad()
def attention_on(module: str, network: MemoryGraphNetwork, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """The trained network's attention on a module's questions, and the number of each true answer."""
    alphas: list[Tensor] = []
    truths: list[int] = []
    asked = [example for example in examples if example.operation == OPERATIONS.index(module)]
    for batch in map(collate, batches_of(asked, Random(0))):
        labels = batch.attended[..., 0]
        alphas += map(as_attention, network(**batch.inputs)[1][..., 0].sigmoid() * (labels >= 0))
        truths += (labels > 0).sum(1).clamp(max=len(ANSWERS[module]) - 1).tolist()
    return torch.stack(alphas), torch.tensor(truths)


def fit_modules(data: Mapping[str, tuple[Tensor, Tensor]], seed: int) -> tuple[LearnedModules, History]:
    modules = LearnedModules()

    def loss(name: str, _epoch: int) -> Tensor:
        return cross_entropy(modules(name, data[name][0]), data[name][1])

    course = Course("memqa/modules", 1, lambda _: list(data) * MODULE_STEPS, loss)
    return modules, train(modules, adam(modules, MODULE_RATE, 0), course, seed)


def score(folder: Path, modules: LearnedModules, users: Iterable[User]) -> Result:
    """The engine always guesses here, since the paper's measure gives nothing for "I don't know"."""
    stores, tallies = Stores(), {name: Tally() for name in ("exact", "learned", "none")}
    engine = Engine(Attender(stores.models.lexicon, folder), threshold=0)
    for user in users:
        with stores.of(user) as stored:
            for question in user.questions:
                answer = engine.answer(stored.store, stored.query(question))
                tallies["exact"].add(question, with_exact_modules(answer))
                tallies["learned"].add(question, with_learned_modules(answer, modules))
                tallies["none"].add(question, without_modules(answer))
                tallies["exact"].walks.append(walked_truly(answer, question, stored.ids))
    return {name: tally.figures() for name, tally in tallies.items()}


def run_network(ablation: Ablation, name: str, workspace: Workspace) -> Result:
    """One network gives three rows: with exact modules, with learned ones, and with none."""
    training, validation = (examples_for(split, workspace) for split in ("training", "validation"))
    torch.manual_seed(workspace.seed)
    network = MemoryGraphNetwork(sizes := sizes_of(training), **vars(ablation))
    history = fit(name, network, training, validation, workspace.seed, checkpoint := workspace.checkpoint(name))
    modules, tuning = fit_modules({one: attention_on(one, network, training) for one in ANSWERS}, workspace.seed)
    export_network(network, sizes, folder := checkpoint.with_suffix(""))
    return {
        "validation": history.validation,
        "core_seconds": round(history.core_seconds + tuning.core_seconds),
        "test": score(folder, modules, users_of(workspace.data, "test")),
    }
