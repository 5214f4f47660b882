"""Gathers and checks what the importers find in a file, a folder or a zip."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from assistant.conversation import YEARS, check
from assistant.importers.files import File, files_in
from assistant.importers.formats import PLAIN, SERVICES, UNKNOWN, recognised
from assistant.importers.records import Found, Record, Setting, Skipped, moment_of
from memory_store.errors import MemwalkError
from memory_store.graph import Link

MOST_RECORDS = 500_000


@dataclass
class Haul:
    """All that a file, folder or zip holds."""

    formats: list[str] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    knowledge: list[Link] = field(default_factory=list)
    attachments: int = 0


def _checked(record: Record) -> Record | Skipped:
    try:
        check(record.text)
    except MemwalkError as error:
        return Skipped(record.place, str(error) if record.text.strip() else "it has no text")
    return record if record.when.year in YEARS else Skipped(record.place, f"the year {record.when.year} is unlikely")


def _add(haul: Haul, file: File, found: list[Found]) -> None:
    """Rows of one file that look alike are two events, so each gets its own identity."""
    seen: Counter[str] = Counter()
    for item in found:
        if isinstance(item, Link):
            haul.knowledge.append(item)
            continue
        item = replace(item, place=", ".join(filter(None, [str(file.path), item.place])))
        item = _checked(item) if isinstance(item, Record) else item
        if item.identity:
            seen[item.identity] += 1
            item = replace(item, identity=f"{item.identity} #{seen[item.identity]}")
        if isinstance(item, Record):
            haul.records.append(item)
        else:
            haul.skipped.append(item)


def gather(path: Path, setting: Setting) -> Haul:
    haul, read, room = Haul(), [], MOST_RECORDS
    with files_in(path) as files:
        texts = files if len(files) == 1 else [file for file in files if file.is_text]
        names = [file.path.stem for file in texts]
        for file in texts:
            try:
                name, found = recognised(file, names, setting)
                read.append((name, file, list(islice(found, room + 1))))
                room -= sum(not isinstance(item, Link) for item in read[-1][2])
            except MemwalkError as error:
                if len(files) == 1:
                    raise
                haul.skipped.append(
                    Skipped(str(file.path), "its format is unknown" if str(error) == UNKNOWN else str(error))
                )
            if room < 0:
                raise MemwalkError(f"It has more than {MOST_RECORDS:,} records, which is the limit.")
    if not read:
        raise MemwalkError(
            next((f"{one.place}: {one.reason}" for one in haul.skipped if one.reason[0].isupper()), UNKNOWN)
        )
    # A service's archive also holds tables of logins and comments, which are no diary.
    from_service = path.is_file() and any(name in SERVICES for name, *_ in read)
    for name, file, items in read:
        if name == PLAIN and from_service:
            haul.skipped.append(Skipped(str(file.path), "it is one of the service's other tables"))
        else:
            haul.formats += [name] * (name not in haul.formats)
            _add(haul, file, items)
    if "Memwalk" not in haul.formats:
        haul.records.sort(key=lambda record: moment_of(record.when, setting))
    haul.attachments = max(len(files) - len(texts), sum(record.attachments for record in haul.records))
    return haul
