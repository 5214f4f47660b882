"""Rasa's channels, made safe to take a sender's word from."""

from hashlib import sha256
from typing import Any
from urllib.parse import urlsplit

from rasa.core.channels.rest import RestInput
from rasa.core.channels.telegram import TelegramInput

LEAST_SECRET = 20


class Rest(RestInput):  # type: ignore[misc]
    """The stock channel lets a request name its own channel, and join any sender's conversation."""

    def _extract_input_channel(self, req: Any) -> str:
        return "rest"

    def get_metadata(self, request: Any) -> dict[str, Any]:
        metadata = request.json.get("metadata")
        return metadata if isinstance(metadata, dict) else {}

    def _extract_message(self, req: Any) -> str:
        return str(req.json.get("message") or "")

    async def _extract_sender(self, req: Any) -> str:
        holder = sha256(str(self.get_metadata(req).get("token")).encode(errors="replace")).hexdigest()[:16]
        return f"{req.json.get('sender', 'default')}@{holder}"


class Telegram(TelegramInput):  # type: ignore[misc]
    """The stock channel takes anyone's request for Telegram's. This one listens only under the secret in its URL."""

    def url_prefix(self) -> str:
        *_, secret, _ = ["", "", *urlsplit(self.webhook_url).path.split("/")]
        if len(secret) < LEAST_SECRET:
            raise ValueError("webhook_url must end in /webhooks/telegram/SECRET/webhook, with a long random SECRET")
        return f"telegram/{secret}"
