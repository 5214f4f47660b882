"""Access tokens, of which only hashes are stored."""

import secrets
from hashlib import sha256

from sqlalchemy import Connection, bindparam, delete, insert, select

from memory_store.schema import tokens

HOLDER = select(tokens.c.owner).where(tokens.c.digest == bindparam("digest"))


def _digest(token: str) -> str:
    # Tokens are random and long, so a slow hash would add nothing.
    return sha256(token.encode()).hexdigest()


def owner_of(connection: Connection, token: str) -> int | None:
    return connection.execute(HOLDER, {"digest": _digest(token)}).scalar()


class Tokens:
    def __init__(self, connection: Connection, owner: int) -> None:
        self._run, self._owner = connection.execute, owner

    def issue(self) -> str:
        token = secrets.token_urlsafe()
        self._run(insert(tokens), {"digest": _digest(token), "owner": self._owner})
        return token

    def revoke(self, token: str | None = None) -> None:
        """One token, or all of the owner's."""
        chosen = [tokens.c.digest == _digest(token)] if token else []
        self._run(delete(tokens).where(tokens.c.owner == self._owner, *chosen))
