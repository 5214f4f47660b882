"""`make rasa`: trains the rules, and runs Rasa and the action server on loopback until either stops."""

import argparse
import asyncio
import json
import os
import secrets
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from actions.server import create_app

ROOT = Path(__file__).parents[1]
PROJECT = ROOT / "data" / "rasa"


async def rasa(environment: dict[str, str], *arguments: str) -> int:
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "rasa", *arguments, cwd=PROJECT, env=environment
    )
    try:
        return await process.wait()
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.wait()


async def run(options: argparse.Namespace, senders: dict[str, str], scratch: str) -> int:
    secret, task = secrets.token_urlsafe(), asyncio.current_task()
    assert task
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    runner = web.AppRunner(create_app(options.memwalk, secret, senders), access_log=None)
    await runner.setup()
    await web.SockSite(runner, listener := socket.create_server(("127.0.0.1", 0))).start()
    environment = os.environ | {
        "ACTIONS_URL": f"http://127.0.0.1:{listener.getsockname()[1]}",
        "ACTIONS_SECRET": secret,
        "RASA_TELEMETRY_ENABLED": "false",
        "RASA_CACHE_DIRECTORY": scratch,
        "PYTHONPATH": str(ROOT),
        "PYTHONWARNINGS": "ignore",
        "SQLALCHEMY_SILENCE_UBER_WARNING": "1",
    }
    serving = "-i", options.host, "-p", str(options.port), "--credentials", str(options.credentials.resolve())
    try:
        failed = await rasa(environment, "train", "core", "--out", scratch, "--quiet")
        return failed or await rasa(environment, "run", "-m", scratch, "--endpoints", "endpoints.yml", *serving)
    finally:
        await runner.cleanup()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memwalk", default="http://127.0.0.1:8765", help="where `memwalk serve` listens")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=5005)
    parser.add_argument("--credentials", type=Path, default=PROJECT / "credentials.yml")
    parser.add_argument("--senders", type=Path, help='a JSON file such as {"slack:U012AB3CD": "TOKEN"}')
    options = parser.parse_args()
    try:
        senders = dict(json.loads(options.senders.read_text("utf-8-sig"))) if options.senders else {}
        socket.create_server((options.host, options.port)).close()
    except (OSError, ValueError, TypeError) as error:
        sys.exit(f"Rasa was not started: {error}")
    with tempfile.TemporaryDirectory() as scratch, suppress(KeyboardInterrupt, asyncio.CancelledError):
        sys.exit(asyncio.run(run(options, senders, scratch)))


if __name__ == "__main__":
    main()
