"""Rasa's custom actions: each hands the user's words to Memwalk's HTTP API. They run in Rasa's own environment."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from xml.sax.saxutils import escape, unescape

from aiohttp import ClientError, ClientSession
from rasa_sdk import Action, Tracker
from rasa_sdk.events import FollowupAction
from rasa_sdk.executor import CollectingDispatcher

Events = list[dict[str, Any]]
DOWN = "Memwalk is not answering, so nothing was saved. Please try again when it is running."
STRANGER = (
    "I don't know whose memories to open, so nothing was saved. Send a valid token, or ask the owner to link you."
)
UNREACHABLE = (ClientError, asyncio.TimeoutError)
SKIPPED = ("skip", "-", "nobody", "no one", "alone", "nowhere")
# A new session drops Rasa's copy of the conversation, with the token and any words that are later forgotten.
FORGET_THE_TURN = [FollowupAction("action_session_start")]


@dataclass(frozen=True)
class Memwalk:
    """`senders` maps a linked "channel:sender" to that person's token."""

    session: ClientSession
    senders: Mapping[str, str]

    def token_for(self, tracker: Tracker) -> str | None:
        channel, metadata = tracker.get_latest_input_channel(), tracker.latest_message.get("metadata") or {}
        if channel == "rest":
            token = metadata.get("token")
            return token if isinstance(token, str) and token.isprintable() else None
        # Slack replies where it was asked, so only a direct message is private.
        is_private = channel == "telegram" or (channel == "slack" and str(metadata.get("out_channel")).startswith("D"))
        return self.senders.get(f"{channel}:{tracker.sender_id}") if is_private else None

    async def relay(self, dispatcher: CollectingDispatcher, tracker: Tracker, text: str, only: str | None) -> None:
        if not (token := self.token_for(tracker)):
            dispatcher.utter_message(text=STRANGER)
            return
        channel, given = tracker.get_latest_input_channel(), tracker.latest_message.get("metadata") or {}
        # Slack spells &, < and > as XML does, in both directions, and Rasa passes that on.
        text = unescape(text) if channel == "slack" else text
        said = {"say": text, "only": only} | {name: given[name] for name in ("at", "zone", "id") if name in given}
        try:
            async with self.session.post(
                "/api/messages", json=said, headers={"Authorization": f"Bearer {token}"}
            ) as got:
                reply = await got.json()
        except UNREACHABLE:
            dispatcher.utter_message(text=DOWN)
            return
        if not got.ok:
            dispatcher.utter_message(text=STRANGER if got.status == 401 else reply["detail"])
            return
        buttons = [{"title": choice, "payload": choice} for choice in reply["choices"]]
        quotes = [f"You said, on {item['told']}: “{item['excerpt']}”" for item in reply["evidence"][:5]]
        words = "\n".join([reply["text"], *quotes * (reply["act"] == "answered")])
        dispatcher.utter_message(
            text=escape(words) if channel == "slack" else words,
            buttons=buttons,
            json_message=reply if channel == "rest" else None,
        )


class Converse(Action):  # type: ignore[misc]
    """One action serves every intent, because Memwalk keeps the conversation's state itself."""

    def __init__(self, memwalk: Memwalk) -> None:
        self.memwalk = memwalk

    def name(self) -> str:
        return "action_converse"

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: object) -> Events:
        await self.memwalk.relay(dispatcher, tracker, tracker.latest_message.get("text") or "", None)
        return FORGET_THE_TURN


class SaveEpisode(Converse):
    def name(self) -> str:
        return "action_save_episode"

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: object) -> Events:
        words = []
        for slot, lead in ("what", ""), ("who", "with "), ("where", "at "), ("when", ""):
            answer = str(tracker.get_slot(f"episode_{slot}")).strip(" .")
            if answer.lower() not in SKIPPED:
                words.append(answer if answer.lower().startswith(("with ", "at ", "in ", "on ")) else lead + answer)
        await self.memwalk.relay(dispatcher, tracker, " ".join(words), "note")
        return FORGET_THE_TURN
