"""Turns the weight of an answer's worlds into its chance of being right on diaries that were never trained on."""

from math import exp, log

from qa_engine.attention import Attention
from qa_engine.lexicon import Lexicon
from qa_engine.modules import Result

TOTALS = ("count", "sum", "mean", "distinct")
# Fitted on the development set by `python -m benchmarks.accuracy benchmarks/development --calibrate`.
COEFFICIENTS = {"base": 0.63, "log odds": 0.64, "no": -1.38, "total": -0.93, "unmet": -1.06}


def _unmet(lexicon: Lexicon, attention: Attention, used: set[int]) -> float:
    """How far the memories used fall short of the words that the question names."""
    asked = [
        term.word for term in attention.probe.terms if term.part and term.source != "other" and term.part.role != "when"
    ]
    slots = [found.slot for found in attention.reached if found.memory.id in used]
    said = list(dict.fromkeys(word for slot in slots for word in slot.words))
    return 1 - float(lexicon.compare(asked, said).max((1, 2)).mean()) if asked and said else 0


def signs_of(lexicon: Lexicon, weight: float, guess: Result, operation: str, attention: Attention) -> dict[str, float]:
    """A "no" or a total may have missed a memory that the network never weighed."""
    weight, used = min(max(weight, 0.001), 0.999), {match.memory.id for match in guess.used}
    kinds = {"no": guess.value is False, "total": operation in TOTALS, "unmet": _unmet(lexicon, attention, used)}
    return {"base": 1, "log odds": log(weight / (1 - weight)), **kinds}


def chance_of(signs: dict[str, float]) -> float:
    return 1 / (1 + exp(-sum(weight * signs[name] for name, weight in COEFFICIENTS.items())))
