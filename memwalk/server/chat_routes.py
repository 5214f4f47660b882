"""Talking: our JSON API's messages, Rasa's REST channel, and the parser that serves as Rasa's NLU."""

from datetime import UTC, datetime
from typing import Any, Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from assistant.conversation import check
from assistant.dialogue.intents import intent_of
from assistant.dialogue.reply import Reply
from assistant.recording.pages import LONGEST_CHAT
from memwalk.server.access import ThisSite, ThisVisitor, Visitor, bearer_token

router = APIRouter()
RASA_INTENTS = {
    **dict.fromkeys(("tell", "page"), "remember"),
    **dict.fromkeys(("undo", "wrong"), "correct"),
    **{"ask": "ask", "why": "explain", "forget": "forget", "yes": "affirm", "no": "deny"},
}


class Circumstances(BaseModel):
    at: datetime | None = Field(default=None, description="When it was typed; now, if not given.")
    zone: str | None = Field(default=None, description="The device's time zone; the server's, if not given.")
    id: str | None = Field(
        default=None, max_length=200, description="A message sent again with the same id counts once."
    )
    only: Literal["tell", "ask", "note"] | None = None


class Said(Circumstances):
    say: str


class RasaMessage(BaseModel):
    message: str
    sender: str | int = "default"
    metadata: Circumstances | None = None


class ToParse(BaseModel):
    text: str | None = None


def _reply(visitor: Visitor, text: str, given: Circumstances) -> Reply:
    with visitor.assistant_in(given.zone) as assistant:
        return assistant.say(text, given.at or datetime.now(UTC), given.only, given.id)


@router.post("/api/messages")
def message(said: Said, visitor: ThisVisitor) -> dict[str, Any]:
    """Say something. The reply is that of the JSON mode."""
    return _reply(visitor, said.say, said).as_json()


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


@router.post("/webhooks/rest/webhook")
def rest_channel(sent: RasaMessage, visitor: ThisVisitor) -> list[dict[str, Any]]:
    """Rasa's REST channel. `sender` is only echoed: the user comes from the token."""
    reply, to = _reply(visitor, sent.message, sent.metadata or Circumstances()), {"recipient_id": sent.sender}
    buttons = {"buttons": [{"title": choice, "payload": choice} for choice in reply.choices]} if reply.choices else {}
    return [{**to, "text": reply.text, **buttons}, {**to, "custom": reply.as_json()}]


@router.post("/model/parse")
def parse(sent: ToParse, site: ThisSite) -> dict[str, Any]:
    """Rasa's outside NLU. It touches no memories."""
    check(text := sent.text or "")
    clauses = site.assistant.models.reader.read(text) if len(text) <= LONGEST_CHAT else ()
    name = RASA_INTENTS.get(intent_of(text, clauses).act, "chat")
    if name == "remember" and any(clause.type in ("fix", "retract", "drop", "add") for clause in clauses):
        name = "correct"
    found = ((part, text.find(part.text, clause.start)) for clause in clauses for part in clause.parts)
    entities = [
        {"entity": part.role, "value": part.text, "start": start, "end": start + len(part.text)}
        for part, start in found
        if start >= 0
    ]
    confidence = max((float(clause.types.max()) for clause in clauses), default=1)
    return {"text": text, "intent": {"name": name, "confidence": confidence}, "entities": entities}
