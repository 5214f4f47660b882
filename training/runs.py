"""A run is one named piece of training. Its result is a small committed file, so that it is never done twice."""

import json
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from memory_store.errors import MemwalkError

log = logging.getLogger(__name__)
Result = dict[str, Any]


@dataclass(frozen=True)
class Workspace:
    data: Path
    runs: Path
    results: Path
    babi: Path | None
    seed: int

    def checkpoint(self, name: str) -> Path:
        return self.runs / f"{name}.seed{self.seed}.pt"

    def result_file(self, name: str) -> Path:
        return self.results / f"{name}.seed{self.seed}.json"

    def result(self, name: str) -> Result:
        result: Result = json.loads(self.result_file(name).read_bytes())
        return result


# It is given its own name. A run that returns no result is done again whenever it is asked for.
Run = Callable[[str, Workspace], Result | None]


def matching(patterns: Sequence[str], names: Sequence[str]) -> list[str]:
    """A pattern is a run's name, a folder of runs, or a shell wildcard."""
    chosen: list[str] = []
    for pattern in patterns:
        found = [name for name in names if fnmatchcase(name, pattern) or fnmatchcase(name, f"{pattern.rstrip('/')}/*")]
        if not found:
            raise MemwalkError(f"No run is called {pattern}. `memwalk train --list` names them.")
        chosen += found
    return list(dict.fromkeys(chosen))


def perform(patterns: Sequence[str], runs: Mapping[str, Run], workspace: Workspace) -> None:
    for name in matching(patterns, list(runs)):
        file = workspace.result_file(name)
        if file.exists():
            log.info("%s: done already; delete %s to repeat it", name, file)
        elif (result := runs[name](name, workspace)) is not None:
            file.parent.mkdir(parents=True, exist_ok=True)
            partial = file.with_suffix(".partial")
            partial.write_text(json.dumps({"seed": workspace.seed, **result}) + "\n", encoding="utf-8")
            partial.replace(file)
            log.info("%s: wrote %s", name, file)
