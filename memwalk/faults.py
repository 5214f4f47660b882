"""Keeps a chat going when a fault of ours stops one message."""

from datetime import datetime

from assistant.conversation import Assistant
from assistant.dialogue.reply import Reply


def reply_or_fault(assistant: Assistant, text: str, at: datetime) -> Reply:
    try:
        return assistant.say(text, at)
    except Exception as error:
        return Reply(
            f"A fault in Memwalk ({type(error).__name__}) stopped that message, and nothing was saved.", "error"
        )
