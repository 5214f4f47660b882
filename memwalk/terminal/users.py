"""The commands that manage people and their tokens."""

from rich.console import Console

from memory_store.backups import Backups
from memory_store.store import open_database
from memory_store.tokens import Tokens
from memory_store.users import Users
from memwalk.settings import location_of, open_memories
from memwalk.terminal.rendering import confirm, plain


def add(db: str | None, name: str) -> None:
    with open_database(location_of(db)) as database, database.transaction():
        token = Tokens(database.connection, Users(database.connection).add(name)).issue()
    print(token)


def show_all(db: str | None) -> None:
    with open_database(location_of(db)) as database, database.transaction():
        lines = [f"{name}  {entries:,} entries" for name, entries in Users(database.connection).all().items()]
    Console(soft_wrap=True).print(plain("\n".join(lines) or "There are no users yet."))


def remove(db: str | None, name: str, yes: bool) -> None:
    with open_memories(db, name) as store:
        database = store.database
        if not yes:
            confirm(f"Remove {name} and all their memories, for good?")
        with store.transaction():
            Users(database.connection).remove(store.owner)
        database.erase_deleted()
        if database.path:
            Backups(database).start_afresh()
    print("Removed.")


def token(db: str | None, name: str | None, revoke_all: bool) -> None:
    with open_memories(db, name) as store, store.transaction():
        if revoke_all:
            store.tokens.revoke()
        issued = store.tokens.issue()
    print(issued)
