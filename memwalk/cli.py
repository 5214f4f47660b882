"""The `memwalk` command line: names, options and help only."""

import gc
import os
import sys
from contextlib import AbstractContextManager, suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memory_store.errors import MemwalkError
from memwalk.options import Options, with_options

if TYPE_CHECKING:
    from assistant.conversation import Assistant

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
user = typer.Typer(help="The people who share a store.", no_args_is_help=True)
app.add_typer(user, name="user")

Words = Annotated[list[str], typer.Argument(help="The words, or - to read them from standard input.")]
Yes = Annotated[bool, typer.Option("--yes", help="Go ahead without asking.")]


def _assistant(options: Options) -> AbstractContextManager["Assistant"]:
    from memwalk.settings import open_assistant

    return open_assistant(**vars(options))


@app.command()
@with_options
def chat(
    options: Options, json: Annotated[bool, typer.Option("--json", help="Read and write JSON Lines.")] = False
) -> None:
    """Talk: tell it things, and ask about them."""
    with _assistant(options) as assistant:
        if json:
            from memwalk.json_mode import serve_lines

            serve_lines(assistant, sys.stdin.buffer, sys.stdout)
        else:
            from rich.console import Console

            from memwalk.terminal.chat import chat

            chat(assistant, Console(), lambda: datetime.now(assistant.zone))


def _say_once(words: list[str], only: str, options: Options) -> None:
    from memwalk.terminal.commands import say_once

    with _assistant(options) as assistant:
        raise typer.Exit(not say_once(assistant, words, only))


@app.command()
@with_options
def tell(options: Options, words: Words) -> None:
    """Save one message."""
    _say_once(words, "tell", options)


@app.command()
@with_options
def ask(options: Options, words: Words) -> None:
    """Ask one question. It is never saved."""
    _say_once(words, "ask", options)


@app.command()
@with_options
def serve(
    options: Options,
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8765,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    url: Annotated[list[str] | None, typer.Option(help="Another address by which this server is reached.")] = None,
    allow_origin: Annotated[list[str] | None, typer.Option(help="A site that may embed the widget.")] = None,
    cert: Annotated[Path | None, typer.Option(help="A TLS certificate, in PEM.")] = None,
    key: Annotated[Path | None, typer.Option(help="Its private key.")] = None,
) -> None:
    """Serve the web chat, the widget and the JSON API. MEMWALK_TOKEN sets a token."""
    from memwalk.server.app import serve

    with _assistant(options) as assistant:
        given, order = os.environ.get("MEMWALK_TOKEN"), options.date_order and assistant.date_order
        serve(assistant, (host, port), url or [], allow_origin or [], given, (cert, key), order)


@app.command()
@with_options
def token(
    options: Options,
    revoke_all: Annotated[bool, typer.Option("--revoke-all", help="Sign every device out first.")] = False,
) -> None:
    """Print a new token for the server. Only its hash is kept."""
    from memwalk.terminal import users

    users.token(options.db, options.user, revoke_all)


@user.command("add")
@with_options
def add_user(options: Options, name: str) -> None:
    """Add a person, and print their first token."""
    from memwalk.terminal import users

    users.add(options.db, name)


@user.command("list")
@with_options
def list_users(options: Options) -> None:
    """List the people, with their numbers of entries."""
    from memwalk.terminal import users

    users.show_all(options.db)


@user.command()
@with_options
def rotate(options: Options, name: str) -> None:
    """Revoke all of a person's tokens, and print a new one."""
    from memwalk.terminal import users

    users.token(options.db, name, revoke_all=True)


@user.command("remove")
@with_options
def remove_user(options: Options, name: str, yes: Yes = False) -> None:
    """Remove a person and all their memories."""
    from memwalk.terminal import users

    users.remove(options.db, name, yes)


@app.command()
@with_options
def mcp(options: Options) -> None:
    """Give another assistant your memories, over the Model Context Protocol."""
    from memwalk.mcp_server import create_server

    with _assistant(options) as assistant:
        create_server(assistant).run()


@app.command("import")
@with_options
def import_(
    options: Options,
    path: Annotated[Path, typer.Argument(help="A file, a folder, or the zip that a service hands out.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be added.")] = False,
) -> None:
    """Bring in a calendar, a journal, contacts, or films, books, runs and places from another service."""
    from memwalk.terminal import files

    with _assistant(options) as assistant:
        raise typer.Exit(not files.import_path(assistant, path, options.date_order, dry_run))


@imports.command("list")
@with_options
def list_imports(options: Options) -> None:
    """List earlier imports, with their numbers."""
    from memwalk.terminal import files

    files.list_imports(options)


@imports.command()
@with_options
def undo(options: Options, number: Annotated[int | None, typer.Argument(show_default="the latest")] = None) -> None:
    """Remove all that an import added."""
    from memwalk.terminal import files

    with _assistant(options) as assistant:
        files.undo_import(assistant, number)


@app.command()
@with_options
def export(
    options: Options,
    form: Annotated[str, typer.Option("--format", help="jsonl (complete), markdown, csv or graphml.")] = "jsonl",
) -> None:
    """Print every entry, with its edits."""
    from memwalk.terminal import files

    files.export(options, form)


@app.command()
@with_options
def rebuild(options: Options, yes: Yes = False) -> None:
    """Read all entries again with the current models. Shows what would change, and asks."""
    from memwalk.terminal import commands

    with _assistant(options) as assistant:
        commands.rebuild(assistant, yes)


@app.command()
@with_options
def backup(
    options: Options,
    file: Annotated[Path | None, typer.Argument(help="A new file.", show_default="among the automatic copies")] = None,
    keep_in: Annotated[Path | None, typer.Option(help="Keep the automatic copies in this folder from now on.")] = None,
) -> None:
    """Make a consistent copy of your memories, even while the chat runs."""
    from memwalk.terminal import files

    files.backup(options, file, keep_in)


@app.command()
@with_options
def restore(
    options: Options, file: Annotated[Path, typer.Argument(help="A copy that `backup` made.")], yes: Yes = False
) -> None:
    """Bring a copy back. What it replaces is copied first."""
    from memwalk.terminal import files

    files.restore(options, file, yes)


@app.command()
def demo() -> None:
    """Chat over an invented diary. Your own is left alone."""
    from memwalk.terminal import commands

    commands.demo()


@app.command()
def story(
    json: Annotated[bool, typer.Option("--json", help="Read and write JSON Lines.")] = False,
    words: Annotated[bool, typer.Option("--words", help="List the words that the reader knows.")] = False,
) -> None:
    """Ask about a short story, and see the attention on each sentence, hop by hop."""
    from rich.console import Console

    from memwalk.terminal import story
    from qa_engine.story import StoryAnswerer

    reader = StoryAnswerer()
    if words:
        Console().print(*reader.vocabulary.words)
    elif json:
        story.serve_lines(reader)
    else:
        with suppress(EOFError, KeyboardInterrupt):
            story.converse(reader, Console())


@app.command()
def replay(scripts: Annotated[list[Path], typer.Argument(help="Dialogue scripts.")]) -> None:
    """Run dialogue scripts, each on a scratch store, and report misses."""
    from memwalk.terminal import commands

    raise typer.Exit(not commands.replay(scripts))


@knowledge.command()
@with_options
def load(
    options: Options, file: Annotated[Path, typer.Argument(help="A CSV or TSV table, or N-Triples (.nt); .gz too.")]
) -> None:
    """Add your own tables of world knowledge."""
    from memwalk.terminal import files

    files.load_knowledge(options, file)


@app.command()
def train(
    names: Annotated[list[str] | None, typer.Argument(help="Runs, or folders of them.", show_default="chat")] = None,
    list_: Annotated[bool, typer.Option("--list", help="Name the runs, and say which are done.")] = False,
    data: Annotated[Path, typer.Option(help="The checkout's data folder.")] = Path("data"),
    babi: Annotated[Path | None, typer.Option(help="The folder of the bAbI tasks, which holds en and en-10k.")] = None,
    runs: Annotated[Path, typer.Option(help="Where checkpoints go; a run resumes from them.")] = Path("runs"),
    results: Annotated[Path, typer.Option(help="Where finished runs' figures go.")] = Path("benchmarks/results"),
    seed: int = 0,
) -> None:
    """Train the chat's weights, or the papers' models, on a CPU. Needs the `train` extra."""
    try:
        from training import catalogue
    except ModuleNotFoundError as error:
        raise MemwalkError(f"Training needs {error.name}: run pip install -e '.[train]' in the checkout.") from None
    workspace = catalogue.Workspace(data, runs, results, babi, seed)
    if list_:
        print(*catalogue.listing(names or [], workspace), sep="\n")
    else:
        catalogue.train(names or [], workspace)


def main() -> None:
    # By default the collector walks every loaded library again and again, at the start and between answers.
    gc.set_threshold(50_000)
    try:
        app()
    except MemwalkError as error:
        sys.exit("".join(letter if letter.isprintable() else "\ufffd" for letter in str(error)))
