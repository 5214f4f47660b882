"""`memwalk serve`: puts the routes, the page and the guard together, and listens."""

import errno
import socket
import ssl
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles
from fastapi.telemetry import TelemetryConfig
from starlette.types import ASGIApp

from assistant.conversation import Assistant
from memory_store.errors import MemwalkError
from memwalk.server import chat_routes, file_routes, memory_routes, rasa_routes
from memwalk.server.access import Site
from memwalk.server.guard import Guard, refusal

STATIC = Path(__file__).with_name("static")
LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
DEFAULT_PORTS = {"http": 80, "https": 443}


def _invalid(_: Request, error: Exception) -> Response:
    assert isinstance(error, RequestValidationError)
    fault = error.errors()[0]
    where = ".".join(name for name in fault["loc"] if isinstance(name, str))
    hint = " Send JSON, with “Content-Type: application/json”." if where == "body" else ""
    return refusal(400, f"The request's {where} is wrong ({fault['msg']}), so nothing was saved.{hint}")


def create_app(site: Site) -> ASGIApp:
    # FastAPI's own documentation pages load from other hosts, and its telemetry would record users' words.
    quiet: TelemetryConfig = {"tracing": False, "metrics": False, "logs": False, "auto_configure": False}
    app = FastAPI(title="Memwalk", docs_url=None, redoc_url=None, telemetry=quiet)
    app.state.site = site
    for routes in chat_routes, rasa_routes, memory_routes, file_routes:
        app.include_router(routes.router)
    app.add_exception_handler(RequestValidationError, _invalid)
    app.add_exception_handler(MemwalkError, lambda _, error: refusal(400, str(error)))
    app.add_api_route("/health", lambda: {"status": "ok"})
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return Guard(app, site)


def origin_of(url: str) -> str:
    """As a browser spells it."""
    try:
        parts = urlsplit(url.lower())
        if parts.scheme in DEFAULT_PORTS and parts.hostname and not set(parts.netloc) & set("*;,'@ "):
            is_default = parts.port == DEFAULT_PORTS[parts.scheme]
            return f"{parts.scheme}://{parts.netloc.rpartition(':')[0] if is_default else parts.netloc}"
    except ValueError:
        pass
    raise MemwalkError(f"“{url}” is not an origin such as https://example.org or http://localhost:3000.")


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise MemwalkError(f"Port {port} is in use; choose another with --port.") from None
        raise MemwalkError(f"I could not listen on {host} port {port}: {error.strerror}.") from None
    # asyncio sets this only on sockets that it made; without it a reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(
    assistant: Assistant,
    address: tuple[str, int],
    urls: Sequence[str],
    embedders: Sequence[str],
    token: str | None,
    tls: tuple[Path | None, Path | None],
    date_order: str | None,
) -> None:
    own, embedding = list(map(origin_of, urls)), list(map(origin_of, embedders))
    with _listen(*address) as listener:
        own += [f"{'https' if tls[0] else 'http'}://{host}:{listener.getsockname()[1]}" for host in LOOPBACK]
        site = Site(assistant, own, embedding, token, date_order)
        config = uvicorn.Config(
            create_app(site),
            access_log=False,  # addresses hold names and search words
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=5,
            ssl_certfile=tls[0],
            ssl_keyfile=tls[1],
        )
        try:
            config.load()
        except (ssl.SSLError, OSError, AssertionError):
            raise MemwalkError("I could not use --cert and --key: they must be a matching pair of PEM files.") from None
        assistant.models.reader.read("ready")
        print(
            f"Memwalk is at {own[0]}/#token={site.link_token}\nThe link works until Ctrl-C stops the server.",
            flush=True,
        )
        uvicorn.Server(config).run([listener])
