"""The `memwalk` command line: names, options and help only."""

import os
import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from memory_store.errors import MemwalkError

app = typer.Typer(
    help="A personal assistant that remembers your life.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
knowledge = typer.Typer(help="World knowledge, such as who directed a film.", no_args_is_help=True)
app.add_typer(knowledge, name="knowledge")
imports = typer.Typer(help="List earlier imports, or take one back.", no_args_is_help=True)
app.add_typer(imports, name="imports")

Db = Annotated[
    str | None, typer.Option(help="The store: a path or sqlite:/// URL.", show_default="in your data folder")
]
Zone = Annotated[str | None, typer.Option(help="Your time zone, such as Europe/London.", show_default="the system's")]
DateOrder = Annotated[str | None, typer.Option(help="DMY or MDY: how to read 3/4.", show_default="the system's")]
Words = Annotated[list[str], typer.Argument(help="The words, or - to read them from standard input.")]


@app.command()
def chat(
    db: Db = None,
    zone: Zone = None,
    date_order: DateOrder = None,
    json: Annotated[bool, typer.Option("--json", help="Read and write JSON Lines.")] = False,
) -> None:
    """Talk: tell it things, and ask about them."""
    from memwalk.settings import open_assistant

    with open_assistant(db, zone, date_order) as assistant:
        if json:
            from memwalk.json_mode import serve_lines

            serve_lines(assistant, sys.stdin.buffer, sys.stdout)
        else:
            from rich.console import Console

            from memwalk.terminal.chat import chat

            chat(assistant, Console(), lambda: datetime.now(assistant.zone))


def _say_once(words: list[str], only: str, db: str | None, zone: str | None, date_order: str | None) -> None:
    from memwalk.settings import open_assistant
    from memwalk.terminal.commands import say_once

    with open_assistant(db, zone, date_order) as assistant:
        raise typer.Exit(not say_once(assistant, words, only))


@app.command()
def tell(words: Words, db: Db = None, zone: Zone = None, date_order: DateOrder = None) -> None:
    """Save one message."""
    _say_once(words, "tell", db, zone, date_order)


@app.command()
def ask(words: Words, db: Db = None, zone: Zone = None, date_order: DateOrder = None) -> None:
    """Ask one question. It is never saved."""
    _say_once(words, "ask", db, zone, date_order)


@app.command()
def serve(
    db: Db = None,
    zone: Zone = None,
    date_order: DateOrder = None,
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8765,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    url: Annotated[list[str] | None, typer.Option(help="Another address by which this server is reached.")] = None,
    allow_origin: Annotated[list[str] | None, typer.Option(help="A site that may embed the widget.")] = None,
    cert: Annotated[Path | None, typer.Option(help="A TLS certificate, in PEM.")] = None,
    key: Annotated[Path | None, typer.Option(help="Its private key.")] = None,
) -> None:
    """Serve the web chat, the widget and the JSON API. MEMWALK_TOKEN sets a token."""
    from memwalk.server.app import serve
    from memwalk.settings import open_assistant

    with open_assistant(db, zone, date_order) as assistant:
        serve(assistant, (host, port), url or [], allow_origin or [], os.environ.get("MEMWALK_TOKEN"), (cert, key))


@app.command()
def token(
    db: Db = None,
    zone: Zone = None,
    date_order: DateOrder = None,
    revoke_all: Annotated[bool, typer.Option("--revoke-all", help="Sign every device out first.")] = False,
) -> None:
    """Print a new token for the server. Only its hash is kept."""
    from memwalk.terminal import commands

    commands.token(db, revoke_all)


@app.command()
def mcp(db: Db = None, zone: Zone = None, date_order: DateOrder = None) -> None:
    """Give another assistant your memories, over the Model Context Protocol."""
    from memwalk.mcp_server import create_server
    from memwalk.settings import open_assistant

    with open_assistant(db, zone, date_order) as assistant:
        create_server(assistant).run()


@app.command("import")
def import_(
    path: Annotated[Path, typer.Argument(help="A file, a folder, or the zip that a service hands out.")],
    db: Db = None,
    zone: Zone = None,
    date_order: DateOrder = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be added.")] = False,
) -> None:
    """Bring in a calendar, a journal, contacts, or films, books, runs and places from another service."""
    from memwalk.settings import open_assistant
    from memwalk.terminal import files

    with open_assistant(db, zone, date_order) as assistant:
        raise typer.Exit(not files.import_path(assistant, path, date_order, dry_run))


@imports.command("list")
def list_imports(db: Db = None, zone: Zone = None, date_order: DateOrder = None) -> None:
    """List earlier imports, with their numbers."""
    from memwalk.terminal import files

    files.list_imports(db)


@imports.command()
def undo(
    number: Annotated[int | None, typer.Argument(show_default="the latest")] = None,
    db: Db = None,
    zone: Zone = None,
    date_order: DateOrder = None,
) -> None:
    """Remove all that an import added."""
    from memwalk.settings import open_assistant
    from memwalk.terminal import files

    with open_assistant(db, zone, date_order) as assistant:
        files.undo_import(assistant, number)


@app.command()
def export(
    db: Db = None,
    zone: Zone = None,
    date_order: DateOrder = None,
    form: Annotated[str, typer.Option("--format", help="jsonl (complete), markdown, csv or graphml.")] = "jsonl",
) -> None:
    """Print every entry, with its edits."""
    from memwalk.terminal import files

    files.export(db, form)


@app.command()
def rebuild(
    db: Db = None,
    zone: Zone = None,
    date_order: DateOrder = None,
    yes: Annotated[bool, typer.Option("--yes", help="Go ahead without asking.")] = False,
) -> None:
    """Read all entries again with the current models. Shows what would change, and asks."""
    from memwalk.settings import open_assistant
    from memwalk.terminal import commands

    with open_assistant(db, zone, date_order) as assistant:
        commands.rebuild(assistant, yes)


@app.command()
def backup(
    file: Annotated[Path | None, typer.Argument(help="A new file.", show_default="among the automatic copies")] = None,
    db: Db = None,
    zone: Zone = None,
    date_order: DateOrder = None,
    keep_in: Annotated[Path | None, typer.Option(help="Keep the automatic copies in this folder from now on.")] = None,
) -> None:
    """Make a consistent copy of your memories, even while the chat runs."""
    from memwalk.terminal import files

    files.backup(db, file, keep_in)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A copy that `backup` made.")],
    db: Db = None,
    zone: Zone = None,
    date_order: DateOrder = None,
    yes: Annotated[bool, typer.Option("--yes", help="Go ahead without asking.")] = False,
) -> None:
    """Bring a copy back. What it replaces is copied first."""
    from memwalk.terminal import files

    files.restore(db, file, yes)


@app.command()
def demo() -> None:
    """Chat over an invented diary. Your own is left alone."""
    from memwalk.terminal import commands

    commands.demo()


@app.command()
def replay(scripts: Annotated[list[Path], typer.Argument(help="Dialogue scripts.")]) -> None:
    """Run dialogue scripts, each on a scratch store, and report misses."""
    from memwalk.terminal import commands

    raise typer.Exit(not commands.replay(scripts))


@knowledge.command()
def load(
    file: Annotated[Path, typer.Argument(help="A CSV or TSV table, or N-Triples (.nt); .gz too.")],
    db: Db = None,
    zone: Zone = None,
    date_order: DateOrder = None,
) -> None:
    """Add your own tables of world knowledge."""
    from memwalk.terminal import files

    files.load_knowledge(db, file)


@app.command()
def train(
    data: Annotated[Path, typer.Option(help="The checkout's data folder.")] = Path("data"),
    runs: Annotated[Path, typer.Option(help="Where checkpoints go; a run resumes from them.")] = Path("runs"),
    seed: int = 0,
) -> None:
    """Make all the weights again from the data, on a CPU. Needs the `train` extra."""
    try:
        from training.pipeline import train_everything
    except ModuleNotFoundError as error:
        raise MemwalkError(f"Training needs {error.name}: run pip install -e '.[train]' in the checkout.") from None
    train_everything(data, runs, seed)


def main() -> None:
    try:
        app()
    except MemwalkError as error:
        sys.exit("".join(letter if letter.isprintable() else "\ufffd" for letter in str(error)))
