"""Replies to what is said to the assistant and not about the user's life, and says plainly what it cannot do."""

import re

NOT_KEPT = "I saved nothing; put /note before words that you want kept."
NO_REMINDERS = "I can't send reminders or set alarms. Ask “what's coming up?” to see your plans."
NO_ERRANDS = "I can't book, buy or send anything: I only remember."
NO_ADVICE = "I can't give advice: I only know what you have told me, and can look that up."
PURPOSE = "I only keep your memories and answer questions about them, in English; “help” shows how."

_PLEASE = r"^\W*(?:(?:please|pls|hey|ok|so|and|also)\W+)*"
_WOULD_YOU = r"(?:can|could|will|would) (?:you|u) (?:please |actually |also |just )?"
# "Remind me where we ate" is a question.
WANTS_REMINDING = re.compile(
    rf"(?:{_PLEASE}|\b{_WOULD_YOU})"
    r"(?:(?:remind|notify|alert|ping|wake) me(?= (?:to|at|every|up|or|in \d|tomorrow)\b|\W*$)"
    r"|notify me|set (?:an?|the|my) (?:reminder|alarm|timer))",
    re.I,
)
ERRAND = re.compile(
    rf"{_PLEASE}(?:{_WOULD_YOU}(?:book|order|buy|send|email|text|phone|pay|play)|(?:book|order|buy) (?:me|us))\b", re.I
)
ADVICE = re.compile(
    rf"{_PLEASE}(?:(?:should|shall) (?:i|we)|(?:what )?do (?:you|u) (?:think|recommend|reckon|suggest)"
    r"|is it (?:safe|ok|okay|alright|fine|wise|bad|normal|dangerous|worth)|what should i do)\b",
    re.I,
)
COURTESIES = {
    r"\b(?:thanks?|thx|ty|cheers|ta)\b": "You're welcome.",
    r"\b(?:bye|goodbye|(?:good ?|night )night|gn|see you)\b": "Goodbye for now.",
    r"^\W*(?:hi|hello|hey|hiya|yo|(?:good )?(?:morning|afternoon|evening))\b": "Hello.",
}


def refusal(text: str) -> str | None:
    """For a request that no memory can meet."""
    if ERRAND.match(text):
        return f"{NO_ERRANDS} {NOT_KEPT}"
    return f"{NO_ADVICE} {NOT_KEPT}" if ADVICE.match(text) and not re.search(r"[.!\n]\s*\w", text) else None


def reply_to(text: str) -> str:
    if WANTS_REMINDING.search(text):
        return f"{NO_REMINDERS} {NOT_KEPT}"
    courtesy = next((words for pattern, words in COURTESIES.items() if re.search(pattern, text, re.I)), None)
    return f"{courtesy} I saved nothing from that." if courtesy and "?" not in text else f"{PURPOSE} {NOT_KEPT}"
