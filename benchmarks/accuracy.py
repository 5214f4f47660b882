"""Accuracy by kind of question over dialogue scripts: `python -m benchmarks.accuracy FOLDER`."""

import argparse
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from assistant.dialogue.turn import Models
from assistant.scripts.judge import judge
from assistant.scripts.replay import Played, Script, play, read_script, scratch_assistant
from benchmarks.stages import STAGES, sources_of, stage_of
from memory_store.knowledge import STARTER
from qa_engine.attention import Attender
from qa_engine.calibration import COEFFICIENTS

THRESHOLDS = (0.1, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True)
class Scored:
    script: str
    played: Played
    stage: str | None

    def verdict_at(self, threshold: float) -> str | None:
        answer = self.played.reply.reasoning
        if not answer or answer.operation == "recap":
            return self.played.verdict
        given = answer.guess.as_json() if answer.confidence >= threshold else {"unknown": True}
        return judge(given, self.played.line.expect or {})


def score(models: Models, script: Script, starter: Path | None) -> Iterator[Scored]:
    with scratch_assistant(models, script, starter) as assistant:
        for played in play(assistant, script):
            if played.verdict:
                missed = played.verdict != "right"
                yield Scored(
                    script.name,
                    played,
                    stage_of(played, sources_of(assistant.store, script, played)) if missed else None,
                )


def untrained(models: Models, folder: Path) -> Models:
    """The same network with the random weights that training starts from."""
    import torch

    from qa_engine.network import MemoryGraphNetwork
    from training.export import export_network, shipped_sizes

    torch.manual_seed(0)
    export_network(MemoryGraphNetwork(shipped_sizes()), shipped_sizes(), folder)
    return replace(models, engine=replace(models.engine, attender=Attender(models.lexicon, folder)))


def row(
    name: str, group: Sequence[Scored], verdict: Callable[[Scored], str | None] = lambda one: one.played.verdict
) -> str:
    counts = Counter(map(verdict, group))
    right, wrong = (100 * counts[outcome] / len(group) for outcome in ("right", "wrong"))
    return f"{name:16} {len(group):5}  right {right:5.1f}%  wrong {wrong:5.1f}%"


def report(scores: Sequence[Scored], misses: bool, curve: bool) -> Iterator[str]:
    for one in scores if misses else ():
        if one.stage:
            line = one.played.line
            yield f"{one.script} {line.id} {one.played.verdict} in {one.stage}: {line.say}"
            yield f"    expected {line.expect}, got {one.played.reply.answer}"
    for kind in sorted({one.played.line.kind for one in scores}):
        yield row(kind, [one for one in scores if one.played.line.kind == kind])
    yield row("all", scores)
    stages = Counter(one.stage for one in scores)
    yield "lost in: " + ", ".join(f"{stage} {stages[stage]}" for stage in STAGES)
    for threshold in THRESHOLDS if curve else ():
        yield row(f"threshold {threshold}", scores, partial(Scored.verdict_at, threshold=threshold))


def calibration(scores: Sequence[Scored]) -> dict[str, float]:
    """A logistic regression of being right on each guess's signs, by Newton's method with a unit prior."""
    guesses = [(one, answer) for one in scores if (answer := one.played.reply.reasoning) and answer.confidence]
    signs = np.array([[answer.signs[name] for name in COEFFICIENTS] for _, answer in guesses], float)
    right = np.array([one.verdict_at(0) == "right" for one, _ in guesses])
    fitted = np.zeros(len(COEFFICIENTS))
    for _ in range(20):
        chances = 1 / (1 + np.exp(-signs @ fitted))
        curvature = (signs.T * chances * (1 - chances)) @ signs + np.eye(len(fitted))
        fitted += np.linalg.solve(curvature, signs.T @ (right - chances) - fitted)
    return dict(zip(COEFFICIENTS, fitted.round(2).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each miss; refused for the sealed set")
    parser.add_argument("--curve", action="store_true", help="right against wrong as the threshold moves")
    parser.add_argument("--calibrate", action="store_true", help="fit the coefficients of qa_engine/calibration.py")
    parser.add_argument("--without", choices=("knowledge", "walk", "training"), help="switch one part off")
    options = parser.parse_args()
    if (options.misses or options.calibrate) and options.folder.resolve().name == "sealed":
        parser.error("the sealed set shows only its totals")
    models = Models.load()
    with tempfile.TemporaryDirectory() as scratch:
        if options.without == "walk":
            models = replace(models, engine=replace(models.engine, walks_in_time=False))
        elif options.without == "training":
            models = untrained(models, Path(scratch))
        starter = None if options.without == "knowledge" else STARTER
        scripts = map(read_script, sorted(options.folder.glob("*.jsonl")))
        scores = [one for script in scripts for one in score(models, script, starter)]
    print(*report(scores, options.misses, options.curve), sep="\n")
    if options.calibrate:
        print(calibration(scores))


if __name__ == "__main__":
    main()
