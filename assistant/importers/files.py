"""Lists the files in a file, a folder or a zip, and turns them into text. Nothing is unpacked to disk."""

import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile, is_zipfile

import charset_normalizer

from memory_store.errors import MemwalkError

MEGABYTE = 2**20
LARGEST_FILE, LARGEST_TOTAL, MOST_FILES = 256 * MEGABYTE, 1024 * MEGABYTE, 200_000
TEXT_SUFFIXES = frozenset(
    ".ics .ical .json .jsonl .ndjson .csv .tsv .txt .md .markdown .journal .jrnl .vcf .vcard".split()
)
# Letterboxd keeps what the user has deleted; the rest is left by other programs.
IGNORED_FOLDERS = frozenset(("deleted", "orphaned", "__MACOSX", "node_modules"))
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    size: int
    read: Callable[[], bytes]

    @property
    def is_text(self) -> bool:
        return self.path.suffix.lower() in TEXT_SUFFIXES

    def text(self) -> str:
        if self.size > LARGEST_FILE:
            raise MemwalkError(f"It has {self.size // MEGABYTE:,} MB, and the limit is {LARGEST_FILE // MEGABYTE} MB.")
        try:
            decoded = charset_normalizer.from_bytes(self.read(), cp_isolation=ENCODINGS).best()
        except (OSError, BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise MemwalkError(f"I could not read it: {getattr(error, 'strerror', None) or error}.") from None
        if decoded is None or "\0" in str(decoded):
            raise MemwalkError("It is not text that I can read; save it as UTF-8.")
        return re.sub(r"\r{0,2}\n|\r", "\n", str(decoded))


def _within_limits(listed: Iterator[File]) -> list[File]:
    files, total = [], 0
    for file in listed:
        if not any(name.startswith(".") or name in IGNORED_FOLDERS for name in file.path.parts):
            files.append(file)
            total += file.size if file.is_text and file.size <= LARGEST_FILE else 0
        if len(files) > MOST_FILES or total > LARGEST_TOTAL:
            raise MemwalkError(
                f"It is past the limit of {MOST_FILES:,} files or {LARGEST_TOTAL // MEGABYTE:,} MB of text."
            )
    return sorted(files, key=lambda file: file.path)


def _on_disk(path: Path, name: str) -> File:
    return File(PurePosixPath(name), path.stat().st_size, path.read_bytes)


@contextmanager
def files_in(path: Path) -> Iterator[list[File]]:
    if path.is_dir():
        found = (inner for inner in path.rglob("*") if inner.is_file())
        yield _within_limits(_on_disk(inner, inner.relative_to(path).as_posix()) for inner in found)
    elif not path.is_file():
        raise MemwalkError("There is no such file or folder.")
    elif path.suffix.lower() == ".zip" or is_zipfile(path):
        try:
            archive = ZipFile(path)
        except (BadZipFile, OSError):
            raise MemwalkError("The zip is damaged or incomplete.") from None
        with archive:
            # ZipFile never unpacks more than the size that a member declares.
            members = (member for member in archive.infolist() if not member.is_dir())
            yield _within_limits(
                File(PurePosixPath(m.filename), m.file_size, partial(archive.read, m)) for m in members
            )
    else:
        yield [_on_disk(path, path.name)]
