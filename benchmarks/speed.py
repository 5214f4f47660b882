"""Start-up, latency and memory of real processes on one core: `python -m benchmarks.speed`. Linux only."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from assistant.scripts.replay import Line
from benchmarks.workload import life, questions

PEER = Path(__file__).with_name("mem0_chat.py")
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Run:
    first_reply: float
    seconds: list[float]
    peak_megabytes: float


def json_chat(command: str, db: str | Path) -> list[str]:
    return [command, "chat", "--json", "--zone", "UTC", "--db", str(db)]


def run(arguments: Sequence[str], lines: Sequence[Line]) -> Run:
    started, seconds, pipe = time.perf_counter(), [], subprocess.PIPE
    with subprocess.Popen(arguments, stdin=pipe, stdout=pipe, text=True, env=os.environ | ONE_THREAD) as chat:
        assert chat.stdin and chat.stdout
        for line in lines:
            said = {"say": line.say, "at": line.at.isoformat(), "asks": bool(line.expect)}
            print(json.dumps(said), file=chat.stdin, flush=True)
            assert json.loads(chat.stdout.readline()).get("act") != "error"
            seconds.append(time.perf_counter() - started)
            started = time.perf_counter()
        peak = Path(f"/proc/{chat.pid}/status").read_text().split("VmHWM:")[1].split()[0]
    return Run(seconds[0], seconds[1:], int(peak) / 1024)


def spread(seconds: Sequence[float]) -> str:
    ordered = sorted(seconds)
    return " / ".join(f"{1000 * ordered[int(share * (len(ordered) - 1))]:.1f}" for share in (0.5, 0.95)) + " ms"


def measured(arguments: Sequence[str], entries: int) -> str:
    saving, asking = run(arguments, life(entries)), run(arguments, questions())
    starts = f"{saving.first_reply:.2f} s | {asking.first_reply:.2f} s"
    peak = max(saving.peak_megabytes, asking.peak_megabytes)
    return f"{entries} | {starts} | {spread(saving.seconds)} | {spread(asking.seconds)} | {peak:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", default=".venv/bin/memwalk")
    parser.add_argument("--mem0", metavar="PYTHON", help="also time mem0, with this environment's Python")
    parser.add_argument("--entries", type=int, nargs="+", default=[1000, 10_000])
    options = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print("| entries | first reply, new store | first answer | save p50 / p95 | answer p50 / p95 | peak memory")
    for entries in options.entries:
        with tempfile.TemporaryDirectory() as folder:
            print("Memwalk |", measured(json_chat(options.command, Path(folder, "memory.db")), entries), flush=True)
            if options.mem0:
                print("mem0 |", measured([options.mem0, str(PEER), folder], entries), flush=True)


if __name__ == "__main__":
    main()
