import json
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from assistant.scripts.replay import read_script

ROOT = Path(__file__).parents[2]
RASA_PYTHON = ROOT / ".venv-rasa" / "bin" / "python"
pytestmark = pytest.mark.rasa


@pytest.fixture
def rasa(server, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (senders := tmp_path / "senders.json").write_text(json.dumps({"telegram:42": server.token}))
    command = [RASA_PYTHON, "-m", "actions", "--memwalk", server.url, "--port", str(port), "--senders", senders]
    with (
        (tmp_path / "rasa.log").open("w") as log,
        subprocess.Popen(command, cwd=ROOT, stdout=log, stderr=log) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120) as client,
    ):
        try:
            for _ in range(600):
                assert process.poll() is None, (tmp_path / "rasa.log").read_text()
                with suppress(httpx.TransportError):
                    if client.get("/").is_success:
                        break
                time.sleep(0.5)
            yield client
        finally:
            process.terminate()


def through(client, lines, metadata):
    for line in lines:
        sent = {"sender": "ana", "message": line["say"], "metadata": {"at": line["at"], **metadata}}
        yield client.post("/webhooks/rest/webhook", json=sent).json()[-1]["custom"]


def test_a_dialogue_through_the_real_rasa(rasa, server, serve, tmp_path):
    """One test, because Rasa takes half a minute to start."""

    def say(message, token=server.token, **fields):
        sent = {"sender": "42", "message": message, "metadata": {"token": token}, **fields}
        return rasa.post("/webhooks/rest/webhook", json=sent).json()[0]["text"]

    script = read_script(Path(__file__).with_name("practice-diary.jsonl"))
    lines = [
        {"say": text, "at": line.at.isoformat()}
        for line in script.lines
        for text in [line.say, *["yes"] * line.confirm]
    ]
    command = [sys.executable, "-m", "memwalk", "chat", "--json", "--db", tmp_path / "json.db", "--zone", script.zone]
    output = subprocess.run(
        command, input="\n".join(map(json.dumps, lines)), text=True, capture_output=True, check=True
    )
    expected = list(map(json.loads, output.stdout.splitlines()))
    assert list(through(serve(db=tmp_path / "rest.db").client, lines, {"zone": script.zone})) == expected
    assert list(through(rasa, lines, {"zone": script.zone, "token": server.token})) == expected

    steps = "/log", "played squash", "yesterday", "Zebulon", "the Racquet Club"
    assert [say(step).split()[0] for step in steps] == ["What", "When?", "Who", "Where?", "Saved"]
    assert say("who did I play squash with?").startswith("Zebulon.\nYou said")
    assert "nothing was saved" in [say(step) for step in ("/log", "played chess", "/cancel")][-1]
    for stranger in {"token": "wrong"}, {"token": None}, {"token": None, "input_channel": "telegram"}:
        assert "whose memories" in say("who did I play squash with?", **stranger)
    assert "for good" in say("forget the squash with Zebulon")
    assert say("Yes") == "Forgotten."
    server.stop()
    assert "not answering" in say("I swam with Zebulon")
    assert [word for word in ("Zebulon", server.token) if word in (tmp_path / "rasa.log").read_text()] == []


def test_only_linked_senders_in_private_get_a_token():
    program = """
from rasa_sdk import Tracker
from actions.memory import Memwalk
def token(channel, sender, **metadata):
    said = {"event": "user", "input_channel": channel, "metadata": metadata}
    tracker = Tracker.from_dict({"sender_id": sender, "latest_message": said, "events": [said]})
    return Memwalk(None, {"slack:U1": "S", "telegram:42": "T", "socketio:1": "X"}).token_for(tracker)
print(token("slack", "U1", out_channel="D1"), token("slack", "U1", out_channel="C1"))
print(token("slack", "U2", out_channel="D1"), token("telegram", "42"), token("telegram", "43"), token("socketio", "1"))
"""
    output = subprocess.run([RASA_PYTHON, "-c", program], cwd=ROOT, text=True, capture_output=True, check=True).stdout
    assert output.split() == ["S", "None", "None", "T", "None", "None"]


def test_slacks_escapes_are_not_saved(server):
    program = """
import asyncio, sys
from aiohttp import ClientSession
from rasa_sdk import Tracker
from rasa_sdk.executor import CollectingDispatcher
from actions.memory import Memwalk
async def main(url, token):
    said = {"event": "user", "input_channel": "slack", "metadata": {"out_channel": "D1"}}
    tracker = Tracker.from_dict({"sender_id": "U1", "latest_message": said, "events": [said]})
    async with ClientSession(url) as session:
        memwalk, dispatcher = Memwalk(session, {"slack:U1": token}), CollectingDispatcher()
        for text in "I ate fish &amp; chips at Nopa", "where did I eat chips?":
            await memwalk.relay(dispatcher, tracker, text, None)
    print(dispatcher.messages[-1]["text"])
asyncio.run(main(*sys.argv[1:]))
"""
    command = [RASA_PYTHON, "-c", program, server.url, server.token]
    assert "fish &amp; chips" in subprocess.run(command, cwd=ROOT, text=True, capture_output=True, check=True).stdout
    assert server.client.get("/api/export/jsonl").json()["say"] == "I ate fish & chips at Nopa"
