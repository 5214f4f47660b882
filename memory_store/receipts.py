"""Remembers that something was dealt with, and nothing of what it said."""

import hmac
from collections.abc import Iterable
from functools import cached_property

from sqlalchemy import Connection, select

from memory_store import sqlite
from memory_store.schema import owners, receipts


class Receipts:
    def __init__(self, connection: Connection, owner: int) -> None:
        self._run, self._owner = connection.execute, owner

    @cached_property
    def _secret(self) -> bytes:
        return str(self._run(select(owners.c.secret).where(owners.c.id == self._owner)).scalar_one()).encode()

    def _digest(self, key: str) -> str:
        return hmac.digest(self._secret, key.encode(), "sha256")[:16].hex()

    def add(self, key: str) -> bool:
        """Whether the key is new."""
        return bool(
            self._run(sqlite.insert_new(receipts), {"digest": self._digest(key), "owner": self._owner}).rowcount
        )

    def among(self, keys: Iterable[str]) -> set[str]:
        digests = {self._digest(key): key for key in keys}
        found = self._run(select(receipts.c.digest).where(receipts.c.digest.in_(digests))).scalars()
        return {digests[digest] for digest in found}
