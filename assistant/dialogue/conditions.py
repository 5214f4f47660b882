"""Takes exact conditions out of a question, so that the network sees only what must match."""

import re
import sys

from assistant.language.amounts import read_amount
from assistant.language.numbers import with_digits
from qa_engine.query import SKIPPING, Bound, Conditions

ASKS_FOR_NAMES = re.compile(r"(?:which|what|who|where)\b")
HOW_OFTEN = re.compile(
    r" (more than |at least |only |exactly |just )?(?:(once|twice)|(\d{1,3}) times)( or more)?"
    r"(?= in | this | last |\W*$)"
)
HOW_MUCH = re.compile(
    r"(?: of| for| were| was| cost)? (?:(over|above|at least|(?:more|longer|further|farther) than)|under|below|at most"
    r"|(?:less|shorter|cheaper) than) ([$£€]?\d[\d.,]*(?<![.,]) ?[a-z]*)"
)
LISTS_OR_COUNTS = re.compile(r"\bhow (?:many|often)\b|^(?:which|what)\b")


def _times(found: re.Match[str]) -> range:
    count = int(found[3] or ("once", "twice").index(found[2]) + 1)
    least = count + (found[1] == "more than ")
    return range(least, sys.maxsize if found[4] or found[1] in ("more than ", "at least ") else least + 1)


def _without(found: re.Match[str]) -> str:
    return found.string[: found.start()] + found.string[found.end() :]


def conditions_in(question: str, topic: str) -> tuple[str, Conditions] | None:
    """The rest of the question, and its condition."""
    text = with_digits(question)
    if ASKS_FOR_NAMES.match(text) and (often := HOW_OFTEN.search(text)) and (often[1] or often[2] != "once"):
        return _without(often), Conditions(times=_times(often))
    amount = (much := HOW_MUCH.search(text)) and read_amount(much[2], topic, text)
    # "Over the last 3 weeks" is a time, and "over 2024" a year.
    if much and amount and amount.unit.dimension not in ("number", "count") and amount.unit.size < 86400:
        return _without(much), Conditions(bound=Bound(amount, bool(much[1]), " at " in much[0]))
    if LISTS_OR_COUNTS.search(text) and (skipped := SKIPPING.search(text)):
        return text[: skipped.start()] + "do" + text[skipped.end() :], Conditions(did_not_happen=True)
    return None
