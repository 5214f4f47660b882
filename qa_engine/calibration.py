"""Turns the weight of an answer's worlds into its chance of being right on diaries that were never trained on."""

from math import exp, log

TOTALS = ("count", "sum", "mean", "distinct")
# Fitted on the development set by `python -m benchmarks.accuracy benchmarks/development --calibrate`.
COEFFICIENTS = {"base": 0.27, "log odds": 0.8, "yes": -0.42, "no": -1.49, "total": -0.58, "anchored": 0.78}


def signs_of(weight: float, value: object, operation: str, anchored: bool) -> dict[str, float]:
    """A "no" or a total may have missed a memory that the network never weighed; an anchor's doubt counts twice."""
    weight = min(max(weight, 0.001), 0.999)
    kinds = {"yes": value is True, "no": value is False, "total": operation in TOTALS, "anchored": anchored}
    return {"base": 1, "log odds": log(weight / (1 - weight)), **kinds}


def chance_of(signs: dict[str, float]) -> float:
    return 1 / (1 + exp(-sum(COEFFICIENTS[name] * value for name, value in signs.items())))
