"""The `chat` run: makes all the chat's weights from data/. It resumes from what is in the runs folder."""

import logging
import pickle
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import torch

from assistant.dialogue.turn import Models
from assistant.language import reader
from memory_store.errors import MemwalkError
from memory_store.knowledge import STARTER
from qa_engine import attention
from training.choppy_reader import ChoppyReader
from training.corpus import CorpusError, Diary, read_corpus
from training.examples import Example, examples_of
from training.export import export_network, export_tagger
from training.plain_facts import plain_facts
from training.plain_lives import plain_lives
from training.runs import Workspace
from training.starter import compile_starter
from training.train_network import sizes_of, train_network
from training.train_tagger import train_tagger
from training.word_vectors import distil_word_vectors

log = logging.getLogger(__name__)
FOLDS, PLAIN_LIVES, PLAIN_FACTS = ("a", "b"), 130, 300
SHARED_EPOCHS, FOLD_EPOCHS, FINAL_EPOCHS, NETWORK_EPOCHS = 1, 3, 7, 10


def show_progress() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("training").setLevel(logging.INFO)


def take_share(threads: int) -> None:
    show_progress()
    torch.set_num_threads(threads)


def side_by_side(job: Callable[..., None], arguments: Iterable[Sequence[Any]]) -> None:
    """Run a job for each fold, each with its share of the cores."""
    threads = max(1, torch.get_num_threads() // len(FOLDS))
    with ProcessPoolExecutor(len(FOLDS), get_context("spawn"), take_share, (threads,)) as pool:
        for running in [pool.submit(job, *given) for given in arguments]:
            running.result()


def train_fold(diaries: Sequence[Diary], name: str, data: Path, runs: Path, seed: int) -> None:
    tagger = train_tagger(diaries, data / "knowledge", FOLD_EPOCHS, seed, runs / f"{name}.pt", runs / "shared.pt")
    export_tagger(tagger, runs / name)


def train_folds(folds: dict[str, list[Diary]], pairs: list[Diary], data: Path, runs: Path, seed: int) -> None:
    """Both start from a tagger trained on the pairs. The pairs even out their sizes."""
    train_tagger(pairs, data / "knowledge", SHARED_EPOCHS, seed, runs / "shared.pt")
    smaller = min(folds.values(), key=len)
    side_by_side(
        train_fold,
        ((fold + pairs if fold is smaller else fold, name, data, runs, seed) for name, fold in folds.items()),
    )


def train_final(diaries: Sequence[Diary], data: Path, runs: Path, seed: int) -> None:
    """A last, gentler epoch adds plain diaries: the corpus's writers seldom say just "I went surfing"."""
    train_tagger(diaries, data / "knowledge", FINAL_EPOCHS, seed, start := runs / "final.pt")
    wider = [
        *diaries,
        *plain_lives(data, diaries, 3 * PLAIN_LIVES, seed + 2),
        *plain_facts(data, diaries, PLAIN_LIVES, seed + 2),
    ]
    tagger = train_tagger(wider, data / "knowledge", 1, seed, runs / "plain.pt", start, pace=0.35)
    export_tagger(tagger, reader.WEIGHTS)


def mark_fold(diaries: Sequence[Diary], tagger: Path, templates: Path, output: Path) -> None:
    if not output.exists():
        models, pairs = (
            replace(Models.load(), reader=ChoppyReader(tagger)),
            zip(diaries, reversed(diaries), strict=True),
        )
        examples = [example for diary, stranger in pairs for example in examples_of(diary, stranger, models, templates)]
        output.with_suffix(".partial").write_bytes(pickle.dumps(examples))
        output.with_suffix(".partial").replace(output)


def with_plain_diaries(diaries: list[Diary], data: Path, seed: int) -> list[Diary]:
    return diaries + plain_lives(data, diaries, PLAIN_LIVES, seed) + plain_facts(data, diaries, PLAIN_FACTS, seed)


def examples_for(folds: dict[str, list[Diary]], data: Path, runs: Path, seed: int) -> list[Example]:
    """Each fold is read by the tagger that was trained on the other."""
    outputs = {name: runs / f"{name}.examples" for name in FOLDS}
    side_by_side(
        mark_fold,
        (
            (
                with_plain_diaries(folds[name], data, seed + FOLDS.index(name)),
                runs / other,
                data / "templates.toml",
                outputs[name],
            )
            for name, other in zip(FOLDS, reversed(FOLDS), strict=True)
        ),
    )
    return [example for path in outputs.values() for example in pickle.loads(path.read_bytes())]


def train_chat(name: str, workspace: Workspace) -> None:
    data, runs, seed = workspace.data, workspace.runs / f"{name}.seed{workspace.seed}", workspace.seed
    try:
        folds = {fold: read_corpus(data / "corpus" / fold) for fold in FOLDS}
        pairs = read_corpus(data / "corpus" / "pairs")
    except CorpusError as error:
        raise MemwalkError(str(error)) from None
    runs.mkdir(parents=True, exist_ok=True)
    log.info("starter knowledge: %d edges", compile_starter(data / "knowledge", STARTER))
    if not (runs / "words.npz").exists():
        distil_word_vectors(runs / "words.npz")
    attention.WEIGHTS.mkdir(exist_ok=True)
    (attention.WEIGHTS / "words.npz").write_bytes((runs / "words.npz").read_bytes())
    train_folds(folds, pairs, data, runs, seed)
    examples = examples_for(folds, data, runs, seed)
    log.info("network: %d examples", len(examples))
    network = train_network(examples, NETWORK_EPOCHS, seed, runs / "network.pt")
    export_network(network, sizes_of(examples), attention.WEIGHTS)
    train_final([*(diary for diaries in folds.values() for diary in diaries), *pairs], data, runs, seed)
