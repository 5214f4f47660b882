import json
import os
import resource
import shutil
import signal
import subprocess
import sys

import httpx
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


def test_a_read_only_folder_gives_an_error_and_never_saved(tmp_path):
    start(db := tmp_path / "locked" / "a.db", "tell", "I swam with Ana").communicate()
    db.parent.chmod(0o500)
    # Permissions bind root only without this capability.
    bound = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*bound, sys.executable, "-m", "memwalk", "tell", "I ran 5 km", "--db", db, "--zone", "UTC"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    db.parent.chmod(0o700)
    assert (done.returncode, done.stdout, "nothing was saved" in done.stderr) == (1, "", True)
    assert saved(db) == ["I swam with Ana"]


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace, which also sees native libraries' calls")
def test_the_chat_and_the_server_open_no_connection(tmp_path):
    def traced(*arguments):
        tracing = ["strace", "-f", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg,bind", "-o", log]
        command = [*tracing, sys.executable, "-m", "memwalk", *arguments, "--db", tmp_path / "a.db", "--zone", "UTC"]
        environment = {name: value for name, value in os.environ.items() if name not in ("CI", "ORT_DISABLE_TELEMETRY")}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, **pipes, env=environment, start_new_session=True)

    def addressed():
        return [call.split("(")[0].split()[-1] for call in log.read_text().splitlines() if "sa_family=AF_INET" in call]

    log = tmp_path / "calls"
    assert "Ana" in traced("chat").communicate("I swam with Ana\nwho did I swim with?\n")[0]
    assert addressed() == []
    with traced("serve", "--port", "0") as server:
        url, token = server.stdout.readline().split()[-1].split("/#token=")
        headers = {"Authorization": f"Bearer {token}"}
        reply = httpx.post(f"{url}/api/messages", json={"say": "when did I swim?"}, headers=headers, trust_env=False)
        os.killpg(server.pid, signal.SIGINT)
    assert (reply.json()["act"], addressed()) == ("answered", ["bind"])
