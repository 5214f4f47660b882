"""Times each feature on small and large stores: `python -m benchmarks.lifetime`. Linux only."""

import argparse
import csv
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from operator import sub
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.serving import served, time_message, time_view
from benchmarks.speed import json_chat, run, spread
from benchmarks.workload import life, questions

START, YEARS = datetime(1996, 1, 1), 30
VIEWS = (
    "memories",
    "memories?words=ran",
    "memories?name=Mum",
    "names?kind=people",
    "profile?name=Mum",
    "reviews/recap?period=March 2023",
    "reviews/recap?period=2023",
    "reviews/onthisday",
    "reviews/upcoming",
    "reviews/unseen",
    "export/jsonl",
)
FILMS = Path(__file__).parents[1] / "data" / "knowledge" / "films.csv"
COMMANDS = (
    ("tell", "ramen at Kizuki with Jon"),
    ("tell", "no, it was with Ana"),
    ("ask", "/recap 2023"),
    ("export",),
    ("export", "--format=graphml"),
    ("backup",),
    ("knowledge", "load", os.path.relpath(FILMS)),
)


def moments(count: int) -> Iterator[datetime]:
    return (START + timedelta(365 * YEARS * number / count) for number in range(count))


def write_sentences(path: Path, count: int) -> None:
    with path.open("w", newline="") as file:
        rows = ((f"{line.at:%F %T}", re.split(r"(?<=[.!?]) ", line.say)[0]) for line in life(count))
        csv.writer(file).writerows([("date", "text"), *rows])


def write_activities(path: Path, count: int) -> None:
    random = Random(0)
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["Activity Date", "Activity Name", "Activity Type", "Elapsed Time", "Distance"])
        for at in moments(count):
            sport, seconds = random.choice(["Run", "Ride", "Walk", "Swim"]), random.randint(900, 7200)
            table.writerow(
                [f"{at:%b %d, %Y, %I:%M:%S %p}", f"Morning {sport}", sport, seconds, round(seconds / 350, 2)]
            )


def time_command(command: str, db: Path, *arguments: str | Path) -> str:
    started = time.perf_counter()
    process = subprocess.Popen([command, *arguments, "--db", db, "--zone", "UTC"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return f"{time.perf_counter() - started:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


def time_use(command: str, db: Path) -> Iterator[str]:
    """An answer is timed over HTTP and through the JSON mode on one store, and the difference is our HTTP layer's."""
    piped = run(json_chat(command, db), questions())
    yield f"first answer {piped.first_reply:.2f} s, p50 / p95 {spread(piped.seconds)}, {piped.peak_megabytes:.0f} MB"
    with served(command, db) as client:
        over_http = [time_message(client, line) for line in questions()][1:]
        yield f"HTTP adds {1000 * median(map(sub, over_http, piped.seconds)):.1f} ms"
        for view in VIEWS:
            yield f"{view}: {1000 * median(time_view(client, view) for _ in range(3)):.0f} ms"
    for arguments in COMMANDS:
        yield f"{' '.join(arguments)}: {time_command(command, db, *arguments)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", default=".venv/bin/memwalk")
    parser.add_argument("--sentences", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--rows", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--rebuild", action="store_true", help="also time rebuilding, which is as slow as importing")
    parser.add_argument("--keep", type=Path, help="a folder for the stores; one that is there already is used again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name, write in ("sentences", write_sentences), ("rows", write_activities):
            for count in getattr(options, name):
                path, db = Path(folder, "life.csv"), Path(options.keep or folder, f"{count}-{name}.db")
                print(count, name, flush=True)
                if not db.exists():
                    write(path, count)
                    print("  import:", time_command(options.command, db, "import", path), flush=True)
                for line in time_use(options.command, db) if name == "sentences" else ():
                    print(f"  {line}", flush=True)
                if options.rebuild:
                    print("  rebuild:", time_command(options.command, db, "rebuild", "--yes"), flush=True)


if __name__ == "__main__":
    main()
