"""The people whose memories a database holds."""

import secrets

from sqlalchemy import Connection, delete, func, select

from memory_store.errors import MemwalkError
from memory_store.rows import insert_new
from memory_store.schema import entries, knowledge, owners

DEFAULT_USER, LONGEST_NAME = "me", 100


class Users:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._run = connection, connection.execute

    def _id(self, name: str) -> int | None:
        return self._run(select(owners.c.id).where(owners.c.name == name.lower())).scalar()

    def _insert(self, name: str) -> bool:
        newcomer = {"name": name.lower(), "generation": 0, "dialogue": {}, "secret": secrets.token_hex()}
        return bool(insert_new(self._connection, owners, [newcomer]))

    def find(self, name: str) -> int:
        """Only the default user is made on first use, so that a mistyped name starts no second diary."""
        if name.lower() == DEFAULT_USER and not self._id(name):
            self._insert(name)
        if not (owner := self._id(name)):
            raise MemwalkError(f"There is no user called {name}; “memwalk user list” shows them.")
        return owner

    def add(self, name: str) -> int:
        if not 0 < len(name) <= LONGEST_NAME or not name.isprintable() or name != name.strip():
            raise MemwalkError(f"A user's name needs 1 to {LONGEST_NAME} printable characters, with no outer spaces.")
        if not self._insert(name):
            raise MemwalkError(f"There is a user called {name} already.")
        return self.find(name)

    def all(self) -> dict[str, int]:
        """Each name, with its number of entries."""
        counted = select(owners.c.name, func.count(entries.c.id)).outerjoin(entries).group_by(owners.c.name)
        return dict(self._run(counted.order_by(owners.c.name)).all())

    def remove(self, owner: int) -> None:
        """All their rows go with them."""
        self._run(delete(owners).where(owners.c.id == owner))
        self._run(delete(knowledge).where(knowledge.c.owner == owner))
