"""Converts memories and their parts to and from rows, and selects rows by id."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, Integer, Row, Table, bindparam

from memory_store.graph import Days, Floats, Memory, Part, Passage
from memory_store.quantities import Quantity, Unit
from memory_store.roles import NAMING_ROLES
from memory_store.words import name_key

# Ids are written into a statement, since a long list would pass the limit on parameters.
IDS, MORE_IDS = (bindparam(name, type_=Integer, expanding=True, literal_execute=True) for name in ("ids", "more"))
STORED_FLOAT = np.dtype("<f2")


def among(column: ColumnElement[int], ids: Iterable[int]) -> ColumnElement[bool]:
    return column.in_(bindparam(None, list(ids), literal_execute=True))


def insert_new(connection: Connection, table: Table, values: Sequence[dict[str, Any]]) -> int:
    """Insert the rows that are not there yet, and return how many they were."""
    insert = import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(table).on_conflict_do_nothing()
    return connection.execute(insert, values, execution_options={"preserve_rowcount": True}).rowcount


def pack(numbers: Floats) -> bytes:
    return numbers.astype(STORED_FLOAT).tobytes()


def unpack(blob: bytes) -> Floats:
    return np.frombuffer(blob, STORED_FLOAT).astype(np.float32)


def memory_columns(memory: Memory) -> dict[str, Any]:
    days = memory.days
    return {
        **vars(memory.passage),
        **{name: getattr(memory, name) for name in ("text", "status", "topic", "slot", "repeat_of", "follows")},
        "source": memory.source,
        **{name: pack(getattr(memory, name)) for name in ("statuses", "topics", "vector")},
        **{"first_day": days.first, "last_day": days.last, "precision": days.precision, "vague": days.vague},
        "day_order": memory.order,
    }


def part_columns(part: Part) -> dict[str, Any]:
    quantity = part.quantity and [part.quantity.value, *vars(part.quantity.unit).values()]
    name = name_key(part.text) if part.role in NAMING_ROLES else None
    return {**vars(part), "name": name, "quantity": quantity, "roles": pack(part.roles), "key": pack(part.key)}


def part_from(row: Sequence[Any]) -> Part:
    _, _, _, role, text, _, lead, quantity, roles, key = row
    return Part(role, text, unpack(roles), unpack(key), lead, quantity and Quantity(quantity[0], Unit(*quantity[1:])))


def memory_from(row: Row[Any], parts: Sequence[Part]) -> Memory:
    return Memory(
        Passage(row.entry_id, row.start, row.end),
        row.text,
        row.status,
        row.topic,
        Days(row.first_day, row.last_day, row.precision, row.vague),
        row.day_order,
        unpack(row.statuses),
        unpack(row.topics),
        unpack(row.vector),
        tuple(parts),
        row.slot,
        row.repeat_of,
        row.follows,
        row.source,
        row.id,
    )
