"""The chat: a prompt with line editing at a terminal, and plain lines in a pipe."""

import sys
from collections.abc import Callable, Iterator
from datetime import datetime

from prompt_toolkit import PromptSession
from prompt_toolkit.formatted_text import FormattedText
from rich.console import Console

from assistant.conversation import Assistant
from memwalk.faults import reply_or_fault
from memwalk.terminal.rendering import show

WELCOME = "Tell me about your day, or ask about an earlier one. “help” gives examples; Ctrl-D leaves."
LEAVING = ("quit", "exit", "/quit", "/exit")
PROMPT = FormattedText([("bold", "you › ")])
NOTE_HINT = "Type or paste the note. A line with only a full stop ends it."


class Keyboard:
    """History is kept in memory only, and dropped after forgetting, so no forgotten word stays behind."""

    def __init__(self) -> None:
        self.clear_history()

    def clear_history(self) -> None:
        self._session: PromptSession[str] = PromptSession()

    def __call__(self, continuing: bool) -> str:
        return self._session.prompt("    … " if continuing else PROMPT)


def piped(_continuing: bool) -> str:
    if not (line := sys.stdin.readline()):
        raise EOFError
    return line.rstrip("\r\n")


def note_lines(read: Callable[[bool], str]) -> Iterator[str]:
    try:
        while (line := read(True)).strip() != ".":
            yield line
    except EOFError:
        return


def chat(assistant: Assistant, console: Console, now: Callable[[], datetime]) -> None:
    keyboard = Keyboard() if sys.stdin.isatty() and console.is_terminal else None
    read = keyboard or piped
    if keyboard:
        console.print(WELCOME, style="dim")
        if (greeting := assistant.greet(now())).text:
            show(console, greeting, now().date())
    try:
        while (text := read(False)).strip().lower() not in LEAVING:
            if text.strip().lower() == "/note":
                console.print(NOTE_HINT, style="dim")
                text = "/note " + "\n".join(note_lines(read))
            if text.strip():
                reply = reply_or_fault(assistant, text, now())
                show(console, reply, now().date())
                if keyboard and reply.act == "forgot":
                    keyboard.clear_history()
    except (EOFError, KeyboardInterrupt):
        return
