"""Where the store is and how the user tells time, with defaults from the system."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from zoneinfo import ZoneInfoNotFoundError

import platformdirs
import tzlocal

from assistant import maintenance
from assistant.conversation import Assistant
from assistant.dialogue.turn import Models
from assistant.language.zones import date_order_named, zone_named
from memory_store.backups import Backups
from memory_store.errors import MemwalkError
from memory_store.store import Store, open_store
from memory_store.users import DEFAULT_USER

MONTH_FIRST_REGIONS = ("US", "PH")
US_ZONES = (
    "America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles", "America/Phoenix",
    "America/Anchorage", "America/Detroit", "America/Boise", "America/Indiana/", "America/Kentucky/",
    "Pacific/Honolulu", "US/", "Asia/Manila",
)  # fmt: skip


def location_of(db: str | Path | None) -> str | Path:
    return db or platformdirs.user_data_path("memwalk", appauthor=False) / "memory.db"


def system_zone() -> str:
    try:
        return tzlocal.get_localzone_name() or "UTC"
    except (ZoneInfoNotFoundError, ValueError):
        raise MemwalkError("I could not tell this system's time zone; give one, as in --zone Europe/London.") from None


def system_date_order(zone: str) -> str:
    """By the locale chosen for dates, and else by the zone, since LANG is en_US on machines all over the world."""
    locale = os.environ.get("LC_ALL") or os.environ.get("LC_TIME") or ""
    if "_" in locale:
        return "MDY" if locale.split("_")[1].startswith(MONTH_FIRST_REGIONS) else "DMY"
    return "MDY" if zone.startswith(US_ZONES) else "DMY"


def open_memories(db: str | Path | None, user: str | None) -> AbstractContextManager[Store]:
    return open_store(location_of(db), user or DEFAULT_USER)


@contextmanager
def open_assistant(
    db: str | Path | None = None, zone: str | None = None, date_order: str | None = None, user: str | None = None
) -> Iterator[Assistant]:
    local = zone_named(zone or system_zone())
    order = date_order_named(date_order or system_date_order(local.key))
    with open_memories(db, user) as store:
        models, backups = Models.load(), Backups(store.database) if store.database.path else None
        maintenance.bring_up_to_date(store, models, maintenance.fingerprint(), backups)
        yield Assistant(store, models, local, order, backups)
