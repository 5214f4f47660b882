"""The relations that tie a part of a clause to its memory, and the statuses of a memory."""

ROLES = (
    "do",
    "with",
    "who",
    "rel",
    "place",
    "thing",
    "kind",
    "when",
    "amount",
    "detail",
    "attr",
    "value",
    "old",
    "except",
)
STATUSES = ("did", "other", "not", "wish", "plan", "fact", "note")
PERSON_ROLES = ("with", "who")
NAMING_ROLES = (*PERSON_ROLES, "place", "thing", "value")
