"""Starts a real server on a free loopback port, and times requests to it."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from assistant.scripts.replay import Line


@contextmanager
def served(command: str, db: str | Path) -> Iterator[httpx.Client]:
    arguments = [command, "serve", "--db", str(db), "--zone", "UTC", "--port", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            url, token = server.stdout.readline().split()[-1].split("/#token=")
            limits = httpx.Limits(max_keepalive_connections=100, keepalive_expiry=2)
            with httpx.Client(base_url=url, headers=bearing(token), timeout=600, limits=limits) as client:
                yield client
        finally:
            server.terminate()


def bearing(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


def time_view(client: httpx.Client, view: str) -> float:
    started = time.perf_counter()
    client.get(f"/api/{view}").raise_for_status()
    return time.perf_counter() - started


def time_message(client: httpx.Client, line: Line, token: str | None = None) -> float:
    started, said = time.perf_counter(), {"say": line.say, "at": line.at.isoformat()}
    reply = client.post("/api/messages", json=said, headers=bearing(token) if token else None)
    assert reply.raise_for_status().json()["act"] != "error"
    return time.perf_counter() - started
