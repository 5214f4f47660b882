"""Importing, browsing and HTTP on small and large stores: `python -m benchmarks.lifetime`. Linux only."""

import argparse
import csv
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from statistics import median

import httpx

from benchmarks.speed import run, workload

START, YEARS = datetime(1996, 1, 1), 30
VIEWS = (
    "memories",
    "memories?words=ran",
    "memories?name=Priya",
    "names?kind=people",
    "profile?name=Priya",
    "reviews/recap?period=March 2020",
    "reviews/recap?period=2020",
    "reviews/onthisday",
    "reviews/upcoming",
    "reviews/unseen",
)


def moments(count: int) -> Iterator[datetime]:
    return (START + number * timedelta(365 * YEARS) / count for number in range(count))


def write_sentences(path: Path, count: int) -> None:
    """The first sentences of the development diaries, round and round."""
    sentences = [re.split(r"(?<=[.!?]) ", line.say)[0] for line in workload(1000)[0]]
    with path.open("w", newline="") as file:
        rows = ((f"{at:%F %R}", sentences[number % len(sentences)]) for number, at in enumerate(moments(count)))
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


def time_import(command: str, path: Path, db: Path) -> str:
    started = time.perf_counter()
    process = subprocess.Popen([command, "import", path, "--db", db, "--zone", "UTC"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return f"{time.perf_counter() - started:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


def time_server(command: str, db: Path, with_answers: bool) -> Iterator[str]:
    """An answer is timed over HTTP and through the JSON mode on one store, and the difference is our HTTP layer's."""
    asked = workload(1000)[1][:200] if with_answers else []
    piped = run(command, db, asked).seconds if asked else []
    with subprocess.Popen(
        [command, "serve", "--db", db, "--zone", "UTC", "--port", "0"], stdout=subprocess.PIPE
    ) as server:
        assert server.stdout
        url, token = server.stdout.readline().decode().split()[-1].split("/#token=")
        with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=600) as client:

            def seconds(method: str, path: str, body: object = None) -> float:
                started = time.perf_counter()
                json.loads(client.request(method, f"/api/{path}", json=body).raise_for_status().content)
                return time.perf_counter() - started

            try:
                for view in VIEWS:
                    yield f"  {view}: {1000 * median(seconds('GET', view) for _ in range(5)):.0f} ms"
                if served := [seconds("POST", "messages", {"say": one.say, "at": one.at.isoformat()}) for one in asked][
                    1:
                ]:
                    added = median(over - direct for over, direct in zip(served, piped, strict=True))
                    yield f"  answer p50: {1000 * median(served):.1f} ms, of which HTTP {1000 * added:.1f} ms"
            finally:
                server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", default=".venv/bin/memwalk")
    parser.add_argument("--sentences", type=int, nargs="*", default=[1000, 10_000])
    parser.add_argument("--rows", type=int, nargs="*", default=[10_000, 100_000])
    options = parser.parse_args()
    for name, write in ("sentences", write_sentences), ("rows", write_activities):
        for count in getattr(options, name):
            with tempfile.TemporaryDirectory() as folder:
                write(path := Path(folder, "life.csv"), count)
                print(
                    f"{count} {name}: {time_import(options.command, path, db := Path(folder, 'memory.db'))}", flush=True
                )
                print(*time_server(options.command, db, name == "sentences"), sep="\n", flush=True)


if __name__ == "__main__":
    main()
