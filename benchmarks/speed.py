"""Start-up, latency and memory of the real process on one core: `python -m benchmarks.speed`. Linux only."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path

from assistant.scripts.replay import Line, read_script

DIARIES = Path(__file__).with_name("development")
QUESTIONS = 400


@dataclass(frozen=True)
class Run:
    first_reply: float
    seconds: list[float]
    peak_megabytes: float


def run(command: str, db: Path, lines: Sequence[Line]) -> Run:
    started, seconds = time.perf_counter(), []
    arguments = [command, "chat", "--json", "--db", str(db), "--zone", "UTC"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as chat:
        assert chat.stdin and chat.stdout
        for line in lines:
            print(json.dumps({"say": line.say, "at": line.at.isoformat()}), file=chat.stdin, flush=True)
            json.loads(chat.stdout.readline())
            seconds.append(time.perf_counter() - started)
            started = time.perf_counter()
        peak = Path(f"/proc/{chat.pid}/status").read_text().split("VmHWM:")[1].split()[0]
    return Run(seconds[0], seconds[1:], int(peak) / 1024)


def spread(seconds: Sequence[float]) -> str:
    ordered = sorted(seconds)
    return " / ".join(f"{1000 * ordered[int(share * (len(ordered) - 1))]:.0f}" for share in (0.5, 0.95)) + " ms"


def workload(entries: int) -> tuple[list[Line], list[Line]]:
    """Diaries one after another, as one life. Past their end they come round again, four years earlier each time."""
    told, asked = [], []
    scripts = [read_script(path) for path in sorted(DIARIES.glob("*.jsonl"))]
    for number, script in enumerate(cycle(scripts)):
        back = 4 * (number // len(scripts))
        told += [replace(line, at=line.at.replace(line.at.year - back)) for line in script.lines if not line.expect]
        asked += [line for line in script.lines if line.expect]
        if len(told) >= entries:
            break
    return told[:entries], list(islice(asked, QUESTIONS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", default=".venv/bin/memwalk")
    parser.add_argument("--entries", type=int, nargs="+", default=[100, 1000])
    options = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print("entries | first reply, new store | first answer | save p50 / p95 | answer p50 / p95 | peak memory")
    for entries in options.entries:
        told, asked = workload(entries)
        with tempfile.TemporaryDirectory() as folder:
            saving, asking = (run(options.command, Path(folder, "memory.db"), lines) for lines in (told, asked))
        starts = f"{saving.first_reply:.2f} s | {asking.first_reply:.2f} s"
        peak = max(saving.peak_megabytes, asking.peak_megabytes)
        print(f"{entries} | {starts} | {spread(saving.seconds)} | {spread(asking.seconds)} | {peak:.0f} MB")


if __name__ == "__main__":
    main()
