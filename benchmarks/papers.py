"""Writes the tables and plots of docs/papers.md from the runs' result files: `python -m benchmarks.papers`."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "papers.md"
PUBLISHED = tomllib.loads((HERE / "published.toml").read_text("utf-8"))
TASKS, VARIANTS = range(1, 21), ("gru", "lstm", "bilstm", "bilstm-dense", "convlstm")
# Each row's run, and which of its modules answer.
MEMQA = {
    "MemN2N": ("memn2n", None),
    "MemexNet": ("memexnet", None),
    "G": ("g+n", "none"),
    "G+N": ("g+n", "exact"),
    "G+N+E": ("g+n+e", "exact"),
    "G+N+E, Bi-LSTM query encoder": ("bi-lstm", "exact"),
    "G+N+E, learned COUNT and CONFIRM": ("g+n+e", "learned"),
}
TYPES = (
    "location",
    "entity",
    "common noun",
    "person",
    "count",
    "date",
    "yes or no",
    "miscellaneous",
    "before or after",
)
COLUMNS = (*PUBLISHED["babi"], "memn2n-pe-10k")


def result(name: str) -> dict[str, Any]:
    return dict(json.loads((HERE / "results" / f"{name}.seed0.json").read_bytes()))


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def beside(ours: float, theirs: float | None) -> str:
    return percent(ours) + ("" if theirs is None else f" ({theirs:.1f})")


def minutes(results: Iterable[dict[str, Any]]) -> str:
    return f"{sum(one['core_seconds'] for one in results) / 60:.1f}"


def table(header: Sequence[object], *rows: Sequence[object]) -> str:
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in (header, ["---"] * len(header), *rows))


def memqa_figures(row: str) -> dict[str, Any]:
    run, modules = MEMQA[row]
    test = result(f"memqa/{run}")["test"]
    return dict(test[modules] if modules else test)


def memqa() -> str:
    def line(row: str) -> list[str]:
        figures, run = memqa_figures(row), f"memqa/{MEMQA[row][0]}"
        precisions = map(beside, figures["precision"]["all"], PUBLISHED["memqa"].get(row, [None] * 4))
        walk = percent(figures["walk"]) if "walk" in figures else ""
        return [row, *precisions, walk, f"`{run}`", minutes([result(run)])]

    return table(["", "At 1", "At 3", "At 5", "At 10", "True walk", "Run", "Core-minutes"], *map(line, MEMQA))


def memqa_types() -> str:
    def line(row: str) -> list[str]:
        precisions = memqa_figures(row)["precision"]
        return [row, *(" / ".join(f"{100 * share:.0f}" for share in precisions[name]) for name in TYPES)]

    return table(["", *TYPES], *map(line, MEMQA))


def memqa_slots() -> str:
    tried = {row: result(f"memqa/{run}")["validation"] for row, (run, modules) in MEMQA.items() if not modules}
    return table(["Slots", *tried["MemN2N"]], *([row, *map(percent, one.values())] for row, one in tried.items()))


def babi() -> str:
    runs = {name: [result(f"babi/{name}/{task}") for task in TASKS] for name in COLUMNS}
    columns = []
    for name, results in runs.items():
        ours, theirs = [one["test"] for one in results], PUBLISHED["babi"].get(name)
        mean = beside(fmean(ours), theirs and fmean(theirs))
        columns.append([*map(beside, ours, theirs or [None] * len(ours)), f"**{mean}**", minutes(results)])
    header = ["Task", *(f"`{name}`" for name in COLUMNS)]
    return table(header, *zip([*TASKS, "**mean**", "core-minutes"], *columns, strict=True))


def dmn() -> str:
    def cells(variant: str, task: int) -> list[str]:
        run, theirs = result(f"babi/dmn/{variant}/{task}"), PUBLISHED["dmn"][str(task)].get(variant)
        return [percent(run["test"]), "{1} at epoch {0}".format(*theirs[-1]) if theirs else "", minutes([run])]

    header = ["", "Task 1", "Paper, validation", "Core-minutes", "Task 2", "Paper, training", "Core-minutes"]
    return table(header, *([f"`{variant}`", *cells(variant, 1), *cells(variant, 2)] for variant in VARIANTS))


def joint() -> str:
    def line(name: str) -> list[object]:
        run = result(f"babi/joint/{name}")
        tests = list(run["test"].values())
        missed = ", ".join(f"{task}: {percent(share)}" for task, share in run["test"].items() if share < 1)
        return [f"`{name}`", f"{100 * fmean(tests):.2f}", sum(share >= 0.95 for share in tests), missed, minutes([run])]

    header = ["", "Mean", "Tasks at 95 or more", "Tasks with any mistake", "Core-minutes"]
    return table(header, line("memn2n"), line("reader"))


TABLES: dict[str, Callable[[], str]] = {
    one.__name__: one for one in (memqa, memqa_types, memqa_slots, babi, dmn, joint)
}


def with_tables(page: str) -> str:
    """Each table follows a comment that names it."""
    return re.sub(r"(<!-- (\w+) -->\n)(?:\|.*\n)*", lambda found: found[1] + TABLES[found[2]](), page)


def plot() -> None:
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(1, 3, figsize=(12, 4), sharey=True, layout="constrained")
    for task, axis in zip((1, 2), axes, strict=False):
        for number, variant in enumerate(VARIANTS):
            for curve, shares in result(f"babi/dmn/{variant}/{task}")["curves"].items():
                style = {"marker": ".", "label": variant} if curve == "validation" else {"ls": ":"}
                axis.plot(range(1, len(shares) + 1), [100 * share for share in shares], c=f"C{number}", **style)
            if theirs := PUBLISHED["dmn"][str(task)].get(variant):
                axis.plot(*zip(*theirs, strict=True), f"xC{number}--", label=f"{variant}, paper")
        axis.set(title=f"Dynamic Memory Network, task {task}", xscale="log", xlabel="epoch")
    for name in ("memn2n", "reader"):
        shares = result(f"babi/joint/{name}")["curves"]["validation"]
        axes[2].plot(range(1, len(shares) + 1), [100 * share for share in shares], marker=".", label=name)
    axes[2].set(title="Joint models, mean of 20 tasks", xlabel="epoch")
    axes[0].set(ylabel="% right (dotted: on training data)")
    axes[2].legend(loc="lower right")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower left", ncols=8, frameon=False)
    figure.savefig(PAGE.with_name("learning-curves.png"), dpi=80)


if __name__ == "__main__":
    PAGE.write_text(with_tables(PAGE.read_text("utf-8")), encoding="utf-8")
    plot()
