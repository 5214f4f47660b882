"""`memwalk train`: makes every shipped weight from data/. It resumes from what is in the runs folder."""

import logging
import pickle
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

from assistant.dialogue.turn import Models
from assistant.language import reader
from memory_store.errors import MemwalkError
from memory_store.knowledge import STARTER
from qa_engine import attention
from training.choppy_reader import ChoppyReader
from training.corpus import CorpusError, Diary, read_corpus
from training.examples import Example, examples_of
from training.export import export_network, export_tagger
from training.starter import compile_starter
from training.train_network import sizes_of, train_network
from training.train_tagger import train_tagger
from training.word_vectors import distil_word_vectors

log = logging.getLogger(__name__)
FOLDS = ("a", "b")
FOLD_EPOCHS, FINAL_EPOCHS, NETWORK_EPOCHS = 5, 5, 10


def train_fold(diaries: Sequence[Diary], name: str, data: Path, runs: Path, seed: int) -> None:
    export_tagger(train_tagger(diaries, data / "knowledge", FOLD_EPOCHS, seed, runs / f"{name}.pt"), runs / name)


def train_final(diaries: Sequence[Diary], data: Path, runs: Path, seed: int) -> None:
    """Starts from the larger fold's tagger, so that its training is not wasted."""
    tagger = train_tagger(diaries, data / "knowledge", FINAL_EPOCHS, seed, runs / "final.pt", runs / f"{FOLDS[0]}.pt")
    export_tagger(tagger, reader.WEIGHTS)


def mark_fold(diaries: Sequence[Diary], tagger: Path, templates: Path, output: Path) -> None:
    if not output.exists():
        models = replace(Models.load(), reader=ChoppyReader(tagger))
        examples = [example for diary in diaries for example in examples_of(diary, models, templates)]
        output.with_suffix(".partial").write_bytes(pickle.dumps(examples))
        output.with_suffix(".partial").replace(output)


def examples_for(folds: dict[str, list[Diary]], data: Path, runs: Path) -> list[Example]:
    """Each fold is read by the tagger that was trained on the other."""
    outputs = {name: runs / f"{name}.examples" for name in FOLDS}
    with ProcessPoolExecutor(len(FOLDS), get_context("spawn")) as pool:
        jobs = [
            pool.submit(mark_fold, folds[name], runs / other, data / "templates.toml", outputs[name])
            for name, other in zip(FOLDS, reversed(FOLDS), strict=True)
        ]
        for job in jobs:
            job.result()
    return [example for path in outputs.values() for example in pickle.loads(path.read_bytes())]


def train_everything(data: Path, runs: Path, seed: int) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("training").setLevel(logging.INFO)
    try:
        folds = {name: read_corpus(data / "corpus" / name) for name in FOLDS}
        pairs = read_corpus(data / "corpus" / "pairs")
    except CorpusError as error:
        raise MemwalkError(str(error)) from None
    runs.mkdir(parents=True, exist_ok=True)
    log.info("starter knowledge: %d edges", compile_starter(data / "knowledge", STARTER))
    if not (runs / "words.npz").exists():
        distil_word_vectors(runs / "words.npz")
    (attention.WEIGHTS / "words.npz").write_bytes((runs / "words.npz").read_bytes())
    for name, diaries in folds.items():
        train_fold(diaries, name, data, runs, seed)
    train_final([*(diary for diaries in folds.values() for diary in diaries), *pairs], data, runs, seed)
    examples = examples_for(folds, data, runs)
    log.info("network: %d examples", len(examples))
    export_network(train_network(examples, NETWORK_EPOCHS, seed), sizes_of(examples), attention.WEIGHTS)
