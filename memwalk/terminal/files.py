"""The commands that bring files in and write them out."""

import sys
from datetime import datetime
from pathlib import Path

from rich import progress
from rich.console import Console

from assistant import exporting, maintenance
from assistant.conversation import Assistant
from assistant.knowledge_files import read_links
from memory_store.backups import Backups
from memory_store.errors import MemwalkError
from memwalk.options import Options
from memwalk.settings import open_memories
from memwalk.terminal.rendering import confirm, plain


def import_path(assistant: Assistant, path: Path, date_order: str | None, dry_run: bool) -> bool:
    """Whether anything in it could be read."""
    from assistant.importers.importing import run_import
    from assistant.importers.records import Setting
    from assistant.importers.reports import summary_of

    console, errors = Console(soft_wrap=True), Console(stderr=True)
    setting = Setting(datetime.now(assistant.zone), date_order and assistant.date_order)
    try:
        with progress.Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
            task = bar.add_task("Importing", total=None)
            for report in run_import(assistant, path, setting, dry_run):
                bar.update(task, completed=report.done, total=report.total)
    except KeyboardInterrupt:
        raise MemwalkError("Stopped. What was imported stays; run it again to go on.") from None
    for line in report.preview:
        console.print(plain(line))
    if report.skipped:
        console.print(plain("\n".join(f"Skipped {one.place}: {one.reason}" for one in report.skipped), "yellow"))
    console.print(plain(summary_of(report, dry_run)))
    if report.import_id:
        console.print(plain(f"To take it back: memwalk imports undo {report.import_id}", "dim"))
    return bool(report.total or report.withdrawn or not report.skipped)


def list_imports(options: Options) -> None:
    with open_memories(options.db, options.user) as store, store.transaction():
        lines = [f"{one.id}  {one.at[:10]}  {one.entries:,} entries  {one.name}" for one in store.imports.all()]
    Console(soft_wrap=True).print(plain("\n".join(lines) or "Nothing has been imported."))


def undo_import(assistant: Assistant, number: int | None) -> None:
    from assistant.importers import importing

    undone = importing.undo_import(assistant, number)
    Console(soft_wrap=True).print(plain(f"Removed the {undone.entries:,} entries that came from {undone.name}."))


def export(options: Options, form: str) -> None:
    if form.lower() not in exporting.FORMATS:
        raise MemwalkError(f"The format must be one of {', '.join(exporting.FORMATS)}.")
    with open_memories(options.db, options.user) as store:
        for text in exporting.FORMATS[form.lower()](store):
            sys.stdout.buffer.write(text.encode())


def backup(options: Options, target: Path | None, folder: Path | None) -> None:
    with open_memories(options.db, options.user) as store:
        backups = Backups(store.database)
        if folder:
            backups.move_to(folder)
        if target:
            backups.save(target)
        Console(soft_wrap=True).print(plain(f"Copied to {target or backups.keep('manual')}"))


def restore(options: Options, source: Path, yes: bool) -> None:
    console = Console(soft_wrap=True)
    if not yes:
        confirm(f"Replace all the store's memories, of every user, with those in {source}?")
    with open_memories(options.db, options.user) as store:
        console.print(plain(f"Restored. What was there before is in {Backups(store.database).restore(source)}"))


def load_knowledge(options: Options, path: Path) -> None:
    bar = Console(stderr=True)
    try:
        opened = progress.open(
            path, "rb", description="Loading", console=bar, transient=True, disable=not bar.is_terminal
        )
    except OSError as error:
        raise MemwalkError(f"I could not read {path}: {error.strerror}.") from None
    with open_memories(options.db, options.user) as store, opened as file:
        added = maintenance.load_knowledge(store, read_links(path.name, file))
    print(f"Loaded {added:,} new facts.")
