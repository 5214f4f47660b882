"""Rasa's two protocols: its REST channel, and the parser that serves as its NLU."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from assistant.conversation import check
from assistant.dialogue.intents import Intent, read_intent
from assistant.recording.pages import LONGEST_CHAT
from memwalk.server.access import ThisSite, ThisVisitor
from memwalk.server.chat_routes import Circumstances, reply_to

router = APIRouter()
RASA_INTENTS = {
    **dict.fromkeys(("tell", "page"), "remember"),
    **dict.fromkeys(("undo", "wrong"), "correct"),
    **{"ask": "ask", "why": "explain", "forget": "forget", "yes": "affirm", "no": "deny"},
}


class RasaMessage(BaseModel):
    message: str
    sender: str | int = "default"
    metadata: Circumstances | None = None


class ToParse(BaseModel):
    text: str | None = None


@router.post("/webhooks/rest/webhook")
def rest_channel(sent: RasaMessage, visitor: ThisVisitor) -> list[dict[str, Any]]:
    """Rasa's REST channel. `sender` is only echoed: the user comes from the token."""
    reply, to = reply_to(visitor, sent.message, sent.metadata or Circumstances()), {"recipient_id": sent.sender}
    buttons = {"buttons": [{"title": choice, "payload": choice} for choice in reply.choices]} if reply.choices else {}
    return [{**to, "text": reply.text, **buttons}, {**to, "custom": reply.as_json()}]


@router.post("/model/parse")
def parse(sent: ToParse, site: ThisSite) -> dict[str, Any]:
    """Rasa's outside NLU. It touches no memories."""
    check(text := sent.text or "")
    # This needs no token, so it does not read a long page, whose intent is known anyway.
    intent = read_intent(site.assistant.models.reader, text) if len(text) <= LONGEST_CHAT else Intent("page", ())
    name, clauses = RASA_INTENTS.get(intent.act, "chat"), intent.clauses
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
