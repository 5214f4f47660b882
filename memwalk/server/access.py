"""Who may use the server, and the one assistant that they share."""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Annotated

from fastapi import Depends, Request

from assistant.conversation import Assistant
from assistant.language.zones import zone_named


@dataclass(frozen=True)
class Site:
    """`own_origins` are the addresses of this server; `embedding_origins` the pages that may show the widget."""

    assistant: Assistant
    own_origins: Sequence[str]
    embedding_origins: Sequence[str] = ()
    given_token: str | None = None
    # The printed link holds this, and not a lasting token, so that a kept log or scrollback opens nothing later.
    link_token: str = field(default_factory=secrets.token_urlsafe)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @contextmanager
    def assistant_in(self, zone: str | None = None) -> Iterator[Assistant]:
        """A store has one connection, so requests take turns."""
        local = replace(self.assistant, zone=zone_named(zone)) if zone else self.assistant
        with self._lock:
            yield local

    def admits(self, token: str) -> bool:
        if any(
            known and secrets.compare_digest(token.encode(), known.encode())
            for known in (self.given_token, self.link_token)
        ):
            return True
        with self.assistant_in() as assistant, assistant.store.transaction():
            return assistant.store.tokens.admits(token)


def bearer_token(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


ThisSite = Annotated[Site, Depends(_site)]
