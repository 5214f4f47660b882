"""Asks, once, whether a plan whose day has passed did happen."""

from dataclasses import replace
from datetime import timedelta

from assistant.dialogue import telling, wording
from assistant.dialogue.reply import Reply
from assistant.dialogue.turn import Outcome, Turn
from memory_store.graph import Days, Memory, Passage

LONGEST_WAIT, SLIP = timedelta(45), timedelta(1)


def _is_settled(turn: Turn, plan: Memory) -> bool:
    """The user has since told of it, or said that it did not happen."""
    days = Days(plan.days.first - SLIP, plan.days.last + SLIP)
    return any(other.topic == plan.topic for other in turn.store.history.beginning_in(days, "did", "not"))


def question(turn: Turn) -> Outcome | None:
    if turn.state.to_forget or turn.state.to_choose:
        return None
    for plan in reversed(turn.store.history.beginning_in(Days(turn.today - LONGEST_WAIT, turn.today), "plan")):
        if plan.days.last < turn.today and not _is_settled(turn, plan):
            (entry,) = turn.store.journal.entries([plan.passage.entry_id])
            if turn.store.receipts.add(f"asked {entry.origin} {plan.passage.start}"):
                text = f"You planned this for {wording.days_name(plan.days, turn.today)}: {wording.summary(plan)}."
                reply = Reply(f"{text} Did that happen?", "clarify", choices=("Yes", "No"))
                return reply, replace(turn.state, to_settle=list(vars(plan.passage).values()))
    return None


def settle(turn: Turn, happened: bool) -> Outcome:
    return telling.amend(turn, "happened" if happened else "retract", Passage(*turn.state.to_settle), {})
