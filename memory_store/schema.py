"""The tables. A change here needs a migration in migrations/versions and a new REVISION."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

REVISION = "0001"
metadata = MetaData()


def _id() -> Column[int]:
    return Column("id", Integer, primary_key=True)


def _reference(name: str, table: str, nullable: bool = False) -> Column[int]:
    return Column(name, ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=nullable, index=True)


def _owner() -> Column[int]:
    """Indexed together with other columns."""
    return Column("owner", ForeignKey("owners.id", ondelete="CASCADE"), nullable=False)


owners = Table(
    "owners",
    metadata,
    _id(),
    Column("name", Text, nullable=False, unique=True),
    # Rises whenever derived rows change other than by growing, which tells every process to reload its index.
    Column("generation", Integer, nullable=False),
    Column("dialogue", JSON, nullable=False),
    Column("secret", Text, nullable=False),
    # The fingerprint of the models that derived this owner's memories. A migration empties it to force a rebuild.
    Column("derived_by", Text, nullable=False, server_default=""),
    sqlite_autoincrement=True,
)

settings = Table("settings", metadata, Column("name", Text, primary_key=True), Column("value", Text, nullable=False))

tokens = Table("tokens", metadata, Column("digest", Text, primary_key=True), _reference("owner", "owners"))

# Keyed hashes of what must not be taken in again: a forgotten record, a message that was handled.
receipts = Table("receipts", metadata, Column("digest", Text, primary_key=True), _reference("owner", "owners"))

imports = Table(
    "imports",
    metadata,
    _id(),
    _reference("owner", "owners"),
    Column("name", Text, nullable=False),
    Column("at", Text, nullable=False),
    sqlite_autoincrement=True,
)

entries = Table(
    "entries",
    metadata,
    _id(),
    _owner(),
    Column("text", Text, nullable=False),
    Column("at", Text, nullable=False),
    Column("zone", Text, nullable=False),
    Column("date_order", Text, nullable=False),
    Column("day", Date),
    Column("origin", Text, nullable=False),
    _reference("import_id", "imports", nullable=True),
    Index("ix_entries_owner", "owner", "id"),
    Index("ix_entries_origin", "owner", "origin", unique=True),
    Index("ix_entries_at", "owner", "at"),
    sqlite_autoincrement=True,
)

edits = Table(
    "edits",
    metadata,
    _id(),
    _owner(),
    Column("kind", Text, nullable=False),
    _reference("entry_id", "entries"),
    Column("start", Integer, nullable=False),
    Column("end", Integer, nullable=False),
    _reference("target_entry_id", "entries", nullable=True),
    Column("target_start", Integer),
    Column("target_end", Integer),
    Column("change", JSON, nullable=False),
    Index("ix_edits_kind", "owner", "kind"),
    sqlite_autoincrement=True,
)

memories = Table(
    "memories",
    metadata,
    _id(),
    _owner(),
    _reference("entry_id", "entries"),
    Column("start", Integer, nullable=False),
    Column("end", Integer, nullable=False),
    Column("text", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("topic", Text, nullable=False),
    Column("first_day", Date, nullable=False),
    Column("last_day", Date, nullable=False),
    Column("precision", Text, nullable=False),
    Column("vague", Boolean, nullable=False),
    Column("day_order", Float, nullable=False),
    Column("slot", Text),
    _reference("repeat_of", "memories", nullable=True),
    Column("follows", Integer, index=True),
    Column("source", Text),
    Column("statuses", LargeBinary, nullable=False),
    Column("topics", LargeBinary, nullable=False),
    Column("vector", LargeBinary, nullable=False),
    Index("ix_memories_owner", "owner", "id"),
    Index("ix_memories_day", "owner", "first_day"),
    Index("ix_memories_slot", "owner", "slot"),
    sqlite_autoincrement=True,
)

parts = Table(
    "parts",
    metadata,
    _id(),
    _owner(),
    _reference("memory_id", "memories"),
    Column("role", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("name", Text),  # the key of the entity that it names
    Column("lead", Text, nullable=False),
    Column("quantity", JSON(none_as_null=True)),
    Column("roles", LargeBinary, nullable=False),
    Column("key", LargeBinary, nullable=False),
    Index("ix_parts_name", "owner", "name"),
    sqlite_autoincrement=True,
)

# Edges between entities that were derived from an entry.
links = Table(
    "links",
    metadata,
    _id(),
    _owner(),
    _reference("entry_id", "entries"),
    Column("subject", Text, nullable=False),
    Column("relation", Text, nullable=False),
    Column("object", Text, nullable=False),
    Index("ix_links_owner", "owner", "id"),
    sqlite_autoincrement=True,
)

# What was derived from one entry used another: a pronoun's name, a repeat or an edit.
reliances = Table("reliances", metadata, _reference("entry_id", "entries"), _reference("on_entry_id", "entries"))

# World knowledge that the user has loaded. The starter graph is a file with the same table.
knowledge = Table(
    "knowledge",
    metadata,
    Column("owner", Integer, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("subject", Text, primary_key=True),
    Column("relation", Text, primary_key=True),
    Column("object", Text, primary_key=True),
    sqlite_with_rowid=False,
)
