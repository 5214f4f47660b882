"""Errors whose message is one sentence meant for the user."""


class MemwalkError(Exception):
    """Bad input or an unusable store. Nothing has been changed."""
