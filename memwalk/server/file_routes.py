"""Importing and exporting files."""

import json
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path, PureWindowsPath
from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import Response, StreamingResponse

from assistant import exporting
from assistant.importers import importing
from assistant.importers.records import Setting
from assistant.importers.reports import summary_of
from memory_store.errors import MemwalkError
from memory_store.imports import Import
from memwalk.server.access import ThisVisitor, Visitor

router = APIRouter(prefix="/api")
MOST_SKIPS_SENT = 500


def _progress(
    visitor: Visitor, path: Path, zone: str | None, date_order: str | None, dry_run: bool
) -> Iterator[object]:
    try:
        with visitor.assistant_apart(zone) as assistant:
            for report in importing.run_import(
                assistant, path, Setting(datetime.now(assistant.zone), date_order), dry_run
            ):
                yield {"done": report.done, "total": report.total}
        shown = replace(report, skipped=report.skipped[:MOST_SKIPS_SENT])
        yield {"summary": summary_of(report, dry_run), "report": asdict(shown)}
    except MemwalkError as error:
        yield {"error": str(error)}


@router.post("/imports")
async def import_file(
    request: Request,
    visitor: ThisVisitor,
    name: str,
    zone: str | None = None,
    date_order: Literal["DMY", "MDY"] | None = None,
    dry_run: bool = False,
) -> StreamingResponse:
    """The body is the file. The reply is JSON Lines: progress, and then a `report` or an `error`."""
    folder = tempfile.TemporaryDirectory()
    path = Path(folder.name, PureWindowsPath(name).name.lstrip(".")[-60:] or "upload")
    try:
        with path.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
    except (OSError, ValueError) as error:
        folder.cleanup()
        raise MemwalkError(f"I could not take the file ({getattr(error, 'strerror', error)}).") from None

    def lines() -> Iterator[str]:
        with folder:
            yield from (json.dumps(step) + "\n" for step in _progress(visitor, path, zone, date_order, dry_run))

    return StreamingResponse(lines(), media_type="application/jsonl")


@router.get("/imports")
def imports(visitor: ThisVisitor) -> list[Import]:
    with visitor.assistant_in() as assistant, assistant.store.transaction():
        return assistant.store.imports.all()


@router.delete("/imports/{number}")
def undo_import(visitor: ThisVisitor, number: int) -> Import:
    with visitor.assistant_apart() as assistant:
        return importing.undo_import(assistant, number)


@router.get("/export/{form}")
def export(visitor: ThisVisitor, form: Literal["jsonl", "markdown", "csv", "graphml"]) -> Response:
    with visitor.assistant_apart() as assistant:
        return Response("".join(exporting.FORMATS[form](assistant.store)), media_type="application/octet-stream")
