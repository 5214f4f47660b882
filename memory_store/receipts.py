"""Remembers that something was dealt with, and nothing of what it said."""

import hmac
from collections.abc import Iterable

from sqlalchemy import Connection, select

from memory_store.rows import insert_new
from memory_store.schema import owners, receipts


class Receipts:
    def __init__(self, connection: Connection, owner: int) -> None:
        self._connection, self._run, self._owner = connection, connection.execute, owner

    def _digests(self, keys: Iterable[str]) -> dict[str, str]:
        secret = self._run(select(owners.c.secret).where(owners.c.id == self._owner)).scalar_one().encode()
        return {hmac.digest(secret, key.encode(errors="replace"), "sha256")[:16].hex(): key for key in keys}

    def add(self, key: str) -> bool:
        """Whether the key is new."""
        (digest,) = self._digests([key])
        return bool(insert_new(self._connection, receipts, [{"digest": digest, "owner": self._owner}]))

    def among(self, keys: Iterable[str]) -> set[str]:
        digests = self._digests(keys)
        found = self._run(select(receipts.c.digest).where(receipts.c.digest.in_(digests))).scalars()
        return {digests[digest] for digest in found}
