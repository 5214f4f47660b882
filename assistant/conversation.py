"""The assistant: a message in, a reply out, in one transaction."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from assistant.dialogue import answering, forget_requests, slash_commands, small_talk, telling, undoing, wording
from assistant.dialogue.changed_days import with_changed_days
from assistant.dialogue.intents import Intent, agrees, read_intent
from assistant.dialogue.reply import Reply
from assistant.dialogue.state import State
from assistant.dialogue.targets import targets_of
from assistant.dialogue.turn import Models, Outcome, Turn
from assistant.language.dates import Clock, ImpossibleDate
from assistant.language.headings import headings
from assistant.language.moods import plainly_asks
from assistant.looking_back import passed_plans, requests
from memory_store.backups import Backups
from memory_store.errors import MemwalkError
from memory_store.store import Store

LONGEST_MESSAGE = 100_000
YEARS = range(1800, 2201)
TAKEN_AS_QUESTION = "I took that as a question and saved nothing; put /note before it to keep it."
KEPT = "All right, I've kept it."
NOT_FORGOTTEN = "That was no “yes”, so I forgot nothing."


@dataclass(frozen=True)
class Assistant:
    store: Store
    models: Models
    zone: ZoneInfo
    date_order: str
    backups: Backups | None = None  # a scratch store has none

    def say(self, text: str, at: datetime, only: str | None = None, once: str | None = None) -> Reply:
        """The reply comes after the commit.

        `only` is "tell", "ask" (which changes nothing) or "note" (which obeys nothing), where the caller knows which.
        A message that is sent again with the same `once` changes nothing a second time.
        """

        def step(turn: Turn) -> Outcome:
            check(text)
            if once and not self.store.receipts.add(f"message {once}"):
                return Reply("That message had reached me already, and I dealt with it once.", "chat"), turn.state
            reply, state = respond(turn, only)
            if turn.state.to_forget and not state.to_forget and reply.act != "forgot" and reply.text != KEPT:
                reply = replace(reply, text=f"{reply.text}\n{NOT_FORGOTTEN}")
            return reply, state

        return self.act(step, at, text)

    def greet(self, at: datetime) -> Reply:
        """A question about a plan whose day has passed, or a reply with no text."""
        return self.act(lambda turn: passed_plans.question(turn) or (Reply("", "chat"), turn.state), at)

    def act(self, step: Callable[[Turn], Outcome], at: datetime, text: str = "") -> Reply:
        try:
            clock = self._clock(at)
            with self.store.transaction():
                turn = Turn(self.store, self.models, text, clock, State.from_json(self.store.journal.dialogue))
                reply, state = step(turn)
                if state != turn.state:
                    self.store.journal.dialogue = state.as_json()
            if reply.act == "forgot":
                self._erase_traces()
            elif self.backups and reply.saved:
                self.backups.keep_daily()
        except (MemwalkError, ImpossibleDate) as error:
            return Reply(str(error), "error")
        return reply

    def _erase_traces(self) -> None:
        try:
            self.store.database.erase_deleted()
        finally:
            if self.backups:
                self.backups.start_afresh()

    def _clock(self, at: datetime) -> Clock:
        """A moment with no offset is a local time."""
        if at.year not in YEARS:
            raise MemwalkError(f"The year {at.year} is outside {YEARS[0]} to {YEARS[-1]}, so nothing was saved.")
        now = at.astimezone(self.zone) if at.tzinfo else at.replace(tzinfo=self.zone)
        return Clock(now.replace(microsecond=0), self.zone.key, self.date_order)


def check(text: str) -> None:
    if not text.strip():
        raise MemwalkError("The message is empty, so nothing was saved.")
    if len(text) > LONGEST_MESSAGE:
        raise MemwalkError(
            f"That has {len(text):,} characters and the limit is {LONGEST_MESSAGE:,}, so nothing was saved."
        )
    try:
        text.encode()
    except UnicodeEncodeError:
        raise MemwalkError("That message is not valid UTF-8 text, so nothing was saved.") from None


def respond(turn: Turn, only: str | None) -> Outcome:
    if only == "note":
        return telling.tell(turn, turn.models.reader.read(turn.text), None)
    if outcome := slash_commands.run(turn, only == "ask") or answering.chosen_person(turn):
        return outcome
    intent = read_intent(turn.models.reader, turn.text)
    if intent.act != "page" and only != "tell" and (refusal := small_talk.refusal(turn.text)):
        return turn.only(Reply(refusal, "chat"))
    if next(headings(turn.text, turn.clock), None):
        intent = Intent("page", intent.clauses)
    if only == "ask" and (intent.act in ("yes", "no", "undo", "redo") or not intent.clauses):
        return turn.only(Reply("That is not a question, so I saved and changed nothing.", "chat"))
    if only == "ask" and intent.act not in ("ask", "why", "help"):
        intent = Intent("ask", intent.clauses, intent.clauses)
    elif only == "tell" and intent.act in ("ask", "chat"):
        intent = Intent("page", intent.clauses)
    match intent.act:
        case "page":
            return telling.tell(turn, intent.clauses, None)
        case "tell":
            return tell_and_ask(turn, intent)
        case "ask" if small_talk.WANTS_REMINDING.search(turn.text):
            pass
        case "ask":
            if looked_back := requests.requested(turn, intent.question):
                return looked_back
            reply, state = answering.ask(turn, intent.question, turn.text, turn.state.context)
            if only != "ask" and not plainly_asks(turn.text):
                reply = replace(reply, text=f"{TAKEN_AS_QUESTION}\n{reply.text}")
            return reply, replace(state, forgot=turn.state.forgot)
        case "forget" if turn.state.to_forget and agrees(intent):
            return forget_requests.go_ahead(turn)
        case "forget":
            return forget_requests.request(turn, intent.clauses)
        case "yes" if turn.state.to_forget:
            return forget_requests.go_ahead(turn)
        case "no" | "undo" if turn.state.to_forget:
            return turn.only(Reply(KEPT, "chat"))
        case "yes" | "no" if turn.state.to_settle:
            return passed_plans.settle(turn, intent.act == "yes")
        case "undo":
            return undoing.undo(turn)
        case "redo":
            return undoing.redo(turn, lambda then: respond(then, "tell"))
        case "wrong":
            return telling.wrong(turn, intent.clauses)
        case "why":
            return answering.why(turn)
        case "help":
            return turn.only(Reply(wording.HELP, "chat"))
        case "yes" | "no":
            return turn.only(Reply("I wasn't waiting for an answer, so I saved and changed nothing.", "chat"))
    text = small_talk.reply_to(turn.text)
    if asked := passed_plans.question(turn):
        return replace(asked[0], text=f"{text} {asked[0].text}", act="chat"), asked[1]
    return turn.only(Reply(text, "chat"))


def tell_and_ask(turn: Turn, intent: Intent) -> Outcome:
    clauses, moved = with_changed_days(turn, intent.clauses)
    told, state = telling.tell(turn, clauses, targets_of(turn, clauses) | moved)
    if small_talk.WANTS_REMINDING.search(turn.text):
        told = replace(told, text=f"{told.text} {small_talk.NO_REMINDERS}")
    if not intent.question:
        return told, state
    question = turn.text[intent.question[0].start : intent.question[-1].end]
    answered, state = answering.ask(turn, intent.question, question, state.context)
    return replace(answered, text=f"{told.text}\n{answered.text}", saved=True, entry=told.entry), state
