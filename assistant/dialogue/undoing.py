"""Takes an entry back, and holds its words until the next message that saves or asks, so that a slip can be mended."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime

from assistant.dialogue import telling, wording
from assistant.dialogue.reply import Reply
from assistant.dialogue.state import State, Undone
from assistant.dialogue.turn import Outcome, Turn


def undo(turn: Turn, entry_id: int | None = None) -> Outcome:
    """Take back an entry: the last one, unless another is named."""
    if turn.state.forgot and entry_id is None:
        text = "Forgetting is final, so I changed nothing. “undo” again removes the last saved message."
        return Reply(text, "chat"), State()
    journal = turn.store.journal
    entry = journal.latest() if entry_id is None else next(iter(journal.entries([entry_id])), None)
    if not entry:
        return turn.only(Reply("There is nothing to undo.", "chat"))
    if entry.import_id:
        text = "The last change was an import, so I changed nothing. “memwalk imports undo” takes it back whole."
        return turn.only(Reply(text, "chat"))
    turn.recorder.remove(entry)
    undone = Undone(entry.text, entry.at.isoformat(), entry.day.isoformat() if entry.day else None)
    return Reply(f"Undone: “{wording.shortened(entry.text, 200)}”\n“redo” puts it back.", "corrected"), State(
        undone=undone
    )


def redo(turn: Turn, tell: Callable[[Turn], Outcome]) -> Outcome:
    """Says the words again, as at their own time."""
    if not (undone := turn.state.undone):
        return turn.only(Reply("There is nothing to put back, so I changed nothing.", "chat"))
    clock = replace(turn.clock, now=datetime.fromisoformat(undone.at))
    then = replace(turn, text=undone.text, clock=clock, state=State())
    if undone.day:
        return telling.tell(then, turn.models.reader.read(undone.text), None, date.fromisoformat(undone.day))
    return tell(then)
