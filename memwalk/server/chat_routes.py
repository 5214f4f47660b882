"""Talking: messages, the greeting, and signing in and out."""

from datetime import UTC, datetime
from typing import Any, Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from assistant.dialogue.reply import Reply
from memwalk.server.access import ThisVisitor, Visitor, bearer_token

router = APIRouter()


class Circumstances(BaseModel):
    at: datetime | None = Field(default=None, description="When it was typed; now, if not given.")
    zone: str | None = Field(default=None, description="The device's time zone; the server's, if not given.")
    id: str | None = Field(
        default=None, max_length=200, description="A message sent again with the same id counts once."
    )
    only: Literal["tell", "ask", "note"] | None = None


class Said(Circumstances):
    say: str


def reply_to(visitor: Visitor, text: str, given: Circumstances) -> Reply:
    with visitor.assistant_in(given.zone) as assistant:
        return assistant.say(text, given.at or datetime.now(UTC), given.only, given.id)


@router.post("/api/messages")
def message(said: Said, visitor: ThisVisitor) -> dict[str, Any]:
    """Say something. The reply is that of the JSON mode."""
    return reply_to(visitor, said.say, said).as_json()


@router.post("/api/greeting")
def greeting(visitor: ThisVisitor, zone: str | None = None) -> dict[str, Any]:
    """What to show when a chat opens: whether the store is `empty`, and any question about a past plan."""
    with visitor.assistant_in(zone) as assistant:
        with assistant.store.transaction():
            is_empty = assistant.store.journal.latest() is None
        return {"empty": is_empty, "reply": assistant.greet(datetime.now(UTC)).as_json()}


@router.post("/api/tokens")
def sign_in(visitor: ThisVisitor) -> dict[str, str]:
    """Issue a lasting token for one device."""
    with visitor.assistant_in() as assistant, assistant.store.transaction():
        return {"token": assistant.store.tokens.issue()}


@router.delete("/api/tokens/current", status_code=204)
def sign_out(request: Request, visitor: ThisVisitor) -> None:
    with visitor.assistant_in() as assistant, assistant.store.transaction():
        assistant.store.tokens.revoke(bearer_token(request))
