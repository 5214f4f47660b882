"""Turns the weight of an answer's worlds into its chance of being right on diaries that were never trained on."""

from math import exp, log

from qa_engine.attention import Attention
from qa_engine.lexicon import Lexicon
from qa_engine.modules import Result

TOTALS = ("count", "sum", "mean", "distinct")
# Fitted on the development set by `python -m benchmarks.accuracy benchmarks/development --calibrate`.
COEFFICIENTS = {"base": 0.27, "log odds": 0.8, "yes": -0.42, "no": -1.49, "total": -0.58, "anchored": 0.78}


def _unmet(lexicon: Lexicon, attention: Attention, used: set[int]) -> float:
    """How badly the memories used miss one of the words that the question names."""
    asked = [
        term.word for term in attention.probe.terms if term.part and term.source != "other" and term.part.role != "when"
    ]
    slots = [found.slot for found in attention.reached if found.memory.id in used]
    said = list({word: None for slot in slots for phrase in slot.phrases for word in phrase.words})
    return 1 - float(lexicon.compare(asked, said).max((1, 2)).mean()) if asked and said else 0


def signs_of(
    lexicon: Lexicon, weight: float, guess: Result, operation: str, attention: Attention, anchor: Attention | None
) -> dict[str, float]:
    """A "no" or a total may have missed a memory that the network never weighed; an anchor's doubt counts twice."""
    weight, used = min(max(weight, 0.001), 0.999), {match.memory.id for match in guess.used}
    kinds = {"yes": guess.value is True, "no": guess.value is False, "total": operation in TOTALS}
    kinds |= {"anchored": anchor is not None}
    left = [found for found in attention.reached if found.memory.id not in used]
    return {
        "base": 1,
        "log odds": log(weight / (1 - weight)),
        **kinds,
        "unmet": _unmet(lexicon, attention, used),
        "inherited": attention.probe.focus.doubt,
        "passed over": log(1 + sum(found.fit for found in left)),
        "bearing": max((found.bearing for found in left), default=0),
        "slots": log(1 + len(attention.reached)),
        "many": log(1 + len(used)),
        "values": log(max(len(guess.shown), 1)),
        "long": log(1 + max((len(match.memory.parts) for match in guess.used), default=0)),
        "words": log(len(attention.probe.terms)),
        "dates": guess.form == "dates",
        "extreme": operation in ("first", "last", "most", "max", "min"),
        "gap": operation == "gap",
        "longest": log(max((len(text.split()) for text in guess.shown), default=1)),
    }


def chance_of(signs: dict[str, float]) -> float:
    return 1 / (1 + exp(-sum(weight * signs[name] for name, weight in COEFFICIENTS.items())))
