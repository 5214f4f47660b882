import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from memwalk.cli import app
from memwalk.settings import system_date_order

ROOT = Path(__file__).parents[2]


@pytest.fixture
def memwalk(tmp_path):
    def run(*arguments, stdin=b"", flags=()):
        command = [sys.executable, *flags, "-m", "memwalk", *map(str, arguments)]
        environment = os.environ | {"XDG_DATA_HOME": str(tmp_path), "HOME": str(tmp_path), "TZ": "UTC"}
        # The tests' own process has switched telemetry off, and CI does too; users have done neither.
        for name in "ORT_DISABLE_TELEMETRY", "CI":
            environment.pop(name, None)
        done = subprocess.run(command, input=stdin, capture_output=True, env=environment, check=False)
        assert b"Traceback" not in done.stderr
        return done.returncode, (done.stdout + done.stderr).decode()

    return run


def test_one_conversation_across_processes(memwalk):
    memwalk("tell", "lunch with Jon at Nopa on 3 March 2025")
    assert memwalk("ask", "when did I have lunch at Nopa?")[1].startswith("Mon 3 Mar")
    assert memwalk("ask", "who with?")[1].startswith("Jon.")
    (line,) = memwalk("export")[1].splitlines()
    assert json.loads(line)["say"] == "lunch with Jon at Nopa on 3 March 2025"


def test_json_mode_goes_on_after_bad_lines(memwalk):
    lines = [
        b"{not json",
        b"[1]",
        b'{"say": 3}',
        b'{"say": "\xff"}',
        b'{"say": "hi", "at": "2025-02-31T10:00:00Z"}',
        b'{"say": "' + b"a" * 3_000_000 + b'"}',
        b'{"say": "I swam with Ana last night", "at": "2025-03-14T23:30:00-07:00"}',
        b'{"say": "when did I swim?", "at": "2025-04-01T10:00:00Z"}',
    ]
    code, output = memwalk("chat", "--json", "--zone", "Europe/London", stdin=b"\n".join(lines))
    replies = [json.loads(line) for line in output.splitlines()]
    assert (code, [reply["act"] for reply in replies]) == (0, ["error"] * 6 + ["saved", "answered"])
    assert replies[-1]["answer"] == {"dates": ["2025-03-14"]}
    assert replies[-1]["evidence"][0]["said"] == "I swam with Ana last night"
    assert {"from", "relation", "to", "weight"} <= replies[-1]["walk"][0].keys()


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--zone=Mars/Olympus", "time zone"),
        ("--date-order=YMD", "DMY or MDY"),
        ("--db=mysql://x", "SQLite"),
        ("--db=.", "could not use"),
    ],
)
def test_a_bad_option_gets_one_sentence(memwalk, option, cause):
    code, output = memwalk("chat", option)
    assert (code, cause in output, output.count("\n")) == (1, True, 1)


def test_a_pipe_gets_plain_text_and_words_stay_text(memwalk):
    _, output = memwalk("chat", stdin=b"/note\n[bold]boiler[/bold] \x1b[2J\nsecond line\n.\n/find boiler\n")
    assert "[bold]boiler[/bold]" in output
    assert "\x1b" not in output


def test_rebuild_asks_first(memwalk):
    memwalk("tell", "lunch with Jon")
    assert memwalk("rebuild", stdin=b"no\n")[1].endswith("Nothing was changed.\n")
    assert memwalk("rebuild", "--yes")[1].endswith("Rebuilt.\n")


def test_the_demo_answers_its_own_hints_and_leaves_no_file(memwalk, tmp_path):
    hints = [line.strip() for line in memwalk("demo")[1].splitlines() if line.endswith("?")]
    output = memwalk("demo", stdin="\n".join(hints).encode())[1].splitlines()
    assert {"Kizuki.", "3.", "4471."} <= set(output)
    assert list(tmp_path.iterdir()) == []


def test_replay_reports_a_miss(memwalk, tmp_path):
    script = (ROOT / "tests" / "dialogues" / "local-day-not-utc-day.jsonl").read_text()
    (path := tmp_path / "wrong.jsonl").write_text(script.replace('[["Nerida"]]', '[["Nobody"]]'))
    code, output = memwalk("replay", path)
    assert (code, "wrong q1 wrong" in output, output.splitlines()[-1]) == (1, True, "4 right, 1 wrong, 0 silent")


def test_help_loads_no_model_and_the_chat_no_torch(memwalk):
    assert " onnxruntime.capi\n" not in memwalk("--help", flags=["-Ximporttime"])[1]
    imports = memwalk("tell", "lunch with Jon", flags=["-Ximporttime"])[1]
    assert (" onnxruntime.capi\n" in imports, " torch\n" in imports) == (True, False)


def test_the_date_order_follows_the_locale_for_dates_and_else_the_zone(monkeypatch):
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.setenv("LC_TIME", "C")
    assert [system_date_order(zone) for zone in ("America/Chicago", "Europe/London")] == ["MDY", "DMY"]
    monkeypatch.setenv("LC_TIME", "en_GB.UTF-8")
    assert system_date_order("America/Chicago") == "DMY"


def test_every_command_is_documented():
    manual = (ROOT / "docs" / "commands.md").read_text()
    names = [command.name or command.callback.__name__ for command in app.registered_commands] + [
        group.name for group in app.registered_groups
    ]
    assert [name for name in names if f"`memwalk {name}" not in manual] == []
