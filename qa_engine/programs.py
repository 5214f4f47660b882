"""The answer modules that the selector chooses from, and what a question can ask for."""

OPERATIONS = (
    "pick",
    "first",
    "last",
    "count",
    "distinct",
    "sum",
    "mean",
    "most",
    "max",
    "min",
    "confirm",
    "gap",
    "earlier",
    "later",
    "both",
    "recap",
)
TARGETS = ("person", "place", "thing", "day", "amount", "detail", "activity", "value", "none")
NEEDS_EVERY_MATCH = ("count", "distinct", "sum", "mean", "pick")
