"""`memwalk chat --json`: one JSON line out for each line in."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import IO

from assistant.conversation import LONGEST_MESSAGE, Assistant
from assistant.dialogue.reply import Reply
from memwalk.faults import reply_or_fault

# Room for a message at the limit with every character escaped as a surrogate pair.
LONGEST_LINE = 13 * LONGEST_MESSAGE


def lines_of(source: IO[bytes]) -> Iterator[bytes | None]:
    """None for a line past the limit, which is skipped without being held in memory."""
    while line := source.readline(LONGEST_LINE):
        too_long = len(line) == LONGEST_LINE
        while too_long and line and not line.endswith(b"\n"):
            line = source.readline(LONGEST_LINE)
        if too_long or line.strip():
            yield None if too_long else line


def reply_to(assistant: Assistant, line: bytes | None) -> Reply:
    if line is None:
        return Reply(
            f"That line is far past the limit of {LONGEST_MESSAGE:,} characters, so nothing was saved.", "error"
        )
    try:
        request = json.loads(line)
    except (ValueError, RecursionError) as error:
        return Reply(f"That line is not valid JSON ({error}), so nothing was saved.", "error")
    if not isinstance(request, dict) or not isinstance(request.get("say"), str):
        return Reply('Each line must be an object with text under "say", so nothing was saved.', "error")
    try:
        at = datetime.now(UTC) if request.get("at") is None else datetime.fromisoformat(request["at"])
    except (ValueError, TypeError) as error:
        return Reply(f'"at" is not a real date and time ({error}), so nothing was saved.', "error")
    return reply_or_fault(assistant, request["say"], at)


def serve_lines(assistant: Assistant, source: IO[bytes], sink: IO[str]) -> None:
    for line in lines_of(source):
        print(json.dumps(reply_to(assistant, line).as_json()), file=sink, flush=True)
