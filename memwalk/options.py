"""The options that every command that touches memories shares."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any, Concatenate

import typer


@dataclass(frozen=True)
class Options:
    db: Annotated[
        str | None,
        typer.Option(help="A path, or a postgresql:// URL.", envvar="MEMWALK_DB", show_default="in your data folder"),
    ] = None
    zone: Annotated[
        str | None, typer.Option(help="Your time zone, such as Europe/London.", show_default="the system's")
    ] = None
    date_order: Annotated[
        str | None, typer.Option(help="DMY or MDY: how to read 3/4.", show_default="the system's")
    ] = None
    user: Annotated[str | None, typer.Option(help="Whose memories, where a store has several.", show_default="me")] = (
        None
    )


def with_options(command: Callable[Concatenate[Options, ...], None]) -> Callable[..., None]:
    """Shows Typer each field of Options in place of the command's first parameter."""
    shared = signature(Options).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        command(Options(**{name: given.pop(name) for name in shared}), **given)

    _, *own = signature(command).parameters.values()
    parameters = [one.replace(kind=Parameter.KEYWORD_ONLY) for one in (*own, *shared.values())]
    run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {one.name: one.annotation for one in parameters}
    return run
