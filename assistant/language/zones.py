"""The user's time zone and the order in which they write dates."""

from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from memory_store.errors import MemwalkError


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise MemwalkError(f"I don't know the time zone “{name}”; give one such as Europe/London.") from None


def date_order_named(name: str) -> str:
    if name.upper() not in ("DMY", "MDY"):
        raise MemwalkError(f"The date order must be DMY or MDY, not “{name}”.")
    return name.upper()
