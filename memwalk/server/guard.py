"""Stands before every route: checks Host, Origin, token, rate and size, and keeps users' words out of the log."""

import logging
import traceback
from urllib.parse import urlsplit

from limits import parse, storage, strategies
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memory_store.errors import MemwalkError
from memwalk.json_mode import LONGEST_LINE
from memwalk.server.access import Site, bearer_token

log = logging.getLogger(__name__)
PRIVATE = ("/api/", "/webhooks/")
UPLOAD_PATH, LARGEST_UPLOAD = "/api/imports", 8 * 2**30
# A bad token has a budget of its own, so that guessing cannot lock the owner out.
RATES = {"private": parse("3000/10 seconds"), "public": parse("1500/10 seconds"), "refused": parse("30/minute")}
POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; object-src 'none'; frame-ancestors "


def refusal(status: int, reason: str, **headers: str) -> Response:
    return JSONResponse({"detail": reason}, status, {name.replace("_", "-"): value for name, value in headers.items()})


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site
        self._hosts = {urlsplit(origin).hostname for origin in site.own_origins}
        self._limiter = strategies.FixedWindowRateLimiter(storage.MemoryStorage())

    async def _objection(self, request: Request, largest: int) -> Response | None:
        # Any port will do, since a tunnel may change it; a page that has rebound its own name to us will not.
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        if not host or request.url.hostname not in self._hosts:
            return refusal(400, "This server does not answer to that host name; its owner can add it with --url.")
        if origin and origin not in (f"http://{host}", f"https://{host}", *self._site.own_origins):
            return refusal(403, "Pages of other origins may not call this server; they can embed the widget.")
        kind, caller = "public", request.client.host if request.client else ""
        if request.scope["path"].startswith(PRIVATE):
            visitor = request.state.visitor = await run_in_threadpool(self._site.visitor_with, bearer_token(request))
            kind, caller = ("private", str(visitor.owner)) if visitor else ("refused", caller)
        if not self._limiter.hit(RATES[kind], kind, caller):
            return refusal(
                429, f"Too many requests; the limit is {RATES[kind]}.", retry_after=str(RATES[kind].get_expiry())
            )
        if kind == "refused":
            return refusal(
                401, "This needs a valid token, as “Authorization: Bearer TOKEN”.", www_authenticate="Bearer"
            )
        if int(request.headers.get("content-length", 0)) > largest:
            return refusal(413, f"The request is past the limit of {largest:,} bytes, so nothing was saved.")
        return None

    def _headers(self, path: str) -> dict[str, str]:
        ancestors = " ".join(self._site.embedding_origins) if path == "/embed.html" else ""
        return {
            "Content-Security-Policy": POLICY + (ancestors or "'none'"),
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
            "Cache-Control": "no-store" if path.startswith(PRIVATE) else "no-cache",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers(scope["path"]))
            await send(message)

        largest = LARGEST_UPLOAD if scope["path"] == UPLOAD_PATH else LONGEST_LINE
        try:
            objection = await self._objection(Request(scope), largest)
        except MemwalkError as error:
            objection = refusal(503, str(error))
        try:
            await (objection or RequestBodyLimitMiddleware(self._app, largest))(scope, receive, send_with_headers)
        except Exception as error:
            # An exception's message may quote the user.
            log.error("%s in\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
