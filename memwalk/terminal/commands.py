"""What each command does. cli.py imports this late, so that `--help` loads no library that it does not need."""

import sys
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

from rich.console import Console

from assistant import maintenance
from assistant.conversation import Assistant
from assistant.dialogue.turn import Models
from assistant.scripts.replay import play, read_script, scratch_assistant
from memwalk.terminal.rendering import confirm, plain, show

DEMO = Path(__file__).parents[1] / "demo.jsonl"
DEMO_HINTS = """This is an invented diary, and today is {today}. Nothing that you say here is kept. Try:
  where did Jon and I eat before that sci-fi film?
  how many times did I go running in March?
  what is my bike lock code?"""
MOST_CHANGES_SHOWN = 40


def say_once(assistant: Assistant, words: Sequence[str], only: str) -> bool:
    text = sys.stdin.read() if list(words) == ["-"] else " ".join(words)
    now = datetime.now(assistant.zone)
    reply = assistant.say(text, now, only)
    show(Console(stderr=reply.act == "error"), reply, now.date())
    return reply.act != "error"


def demo() -> None:
    from memwalk.terminal.chat import chat

    script, console = read_script(DEMO), Console()
    with scratch_assistant(Models.load(), script) as assistant:
        *_, last = play(assistant, script)
        now = last.line.at + timedelta(days=1)
        console.print(plain(DEMO_HINTS.format(today=f"{now.day} {now:%B %Y}")))
        chat(assistant, console, lambda: now)


def replay(paths: Sequence[Path]) -> bool:
    scripts, models, console = [read_script(path) for path in paths], Models.load(), Console(soft_wrap=True)
    verdicts: Counter[str] = Counter()
    for script in scripts:
        with scratch_assistant(models, script) as assistant:
            for played in play(assistant, script):
                line, verdict = played.line, played.verdict or ("error" if played.reply.act == "error" else None)
                verdicts.update([verdict] if verdict else [])
                if verdict not in (None, "right"):
                    console.print(plain(f"{script.name} {line.id} {verdict}: {line.say}"))
                    console.print(
                        plain(f"    expected {line.expect}\n    got      {played.reply.answer or played.reply.text}")
                    )
    console.print(", ".join(f"{verdicts[name]} {name}" for name in ("right", "wrong", "silent")))
    return verdicts.total() == verdicts["right"]


def rebuild(assistant: Assistant, yes: bool) -> None:
    console = Console(soft_wrap=True)
    if assistant.backups:
        assistant.backups.keep("before-rebuild")
    with console.status("Reading your entries again"):
        found = maintenance.rebuild(assistant.store, assistant.models, keep=yes)
    for sign, style, lines in ("-", "red", found.gone), ("+", "green", found.new):
        for line in lines[:MOST_CHANGES_SHOWN]:
            console.print(plain(f"{sign} {line}", style))
    console.print(
        f"{found.entries} entries read: {len(found.gone)} memories go and {len(found.new)} are new.", highlight=False
    )
    if not yes:
        confirm("Rebuild?")
        with console.status("Rebuilding"):
            maintenance.rebuild(assistant.store, assistant.models, keep=True)
    console.print("Rebuilt.")
