import json
import resource
import subprocess
import sys

import pytest


def start(db, *arguments, **options):
    command = [sys.executable, "-m", "memwalk", *map(str, arguments), "--db", str(db), "--zone", "UTC"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **options)


def send(chat, text):
    print(json.dumps({"say": text}), file=chat.stdin, flush=True)


def saved(db):
    return [json.loads(line)["say"] for line in start(db, "export").communicate()[0].splitlines()]


@pytest.mark.both_databases
def test_the_chat_the_server_and_an_import_write_at_once(server, file):
    rows = [f"row {number}" for number in range(300)]
    importing = start(
        server.db, "import", file("a.csv", "date,text\n" + "".join(f"2025-01-01,{row}\n" for row in rows))
    )
    told, acts = [], set()
    with start(server.db, "chat", "--json") as chat:
        while importing.poll() is None or not told:
            told += [f"typed {len(told)}", f"posted {len(told)}"]
            send(chat, f"/note {told[-2]}")
            acts |= {server.say(f"/note {told[-1]}")["act"], json.loads(chat.stdout.readline())["act"]}
    assert (acts, "300 added" in importing.communicate()[0]) == ({"saved"}, True)
    assert sorted(saved(server.db)) == sorted([*rows, *told])
    assert server.say("/find row 299")["evidence"][0]["said"] == "row 299"


def test_a_kill_loses_no_acknowledged_message(tmp_path):
    acknowledged = []
    for attempt in range(3):
        with start(tmp_path / "a.db", "chat", "--json") as chat:
            for number in range(50):
                send(chat, f"/note {attempt} and {number}")
            for number in range(1 + 7 * attempt):
                assert json.loads(chat.stdout.readline())["saved"]
                acknowledged.append(f"{attempt} and {number}")
            chat.kill()
    entries = saved(tmp_path / "a.db")
    assert {entries.count(text) for text in acknowledged} == {1}


def test_a_disk_that_fills_gives_an_error_and_never_saved(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    texts = [f"{number} " + "x" * 20_000 for number in range(30)]
    lines = "\n".join(json.dumps({"say": f"/note {text}"}) for text in texts)
    output = start(tmp_path / "a.db", "chat", "--json", preexec_fn=limit).communicate(lines)[0]
    replies = list(map(json.loads, output.splitlines()))
    assert (replies[0]["act"], replies[-1]["act"], "nothing was saved" in replies[-1]["text"]) == (
        "saved",
        "error",
        True,
    )
    assert saved(tmp_path / "a.db") == [text for text, reply in zip(texts, replies, strict=True) if reply["saved"]]
