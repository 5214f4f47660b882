"""Who may use the server, and each one's assistant."""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated

from fastapi import Depends, Request

from assistant import maintenance
from assistant.conversation import Assistant
from assistant.language.zones import zone_named
from memory_store import tokens
from memory_store.store import Store
from memwalk.settings import system_date_order

# Only caches: a user who falls out loses nothing.
USERS_AT_HAND = 200


class Site:
    """`own_origins` are the addresses of this server; `embedding_origins` the pages that may show the widget."""

    def __init__(
        self,
        assistant: Assistant,
        own_origins: Sequence[str],
        embedding_origins: Sequence[str],
        given: str | None,
        date_order: str | None,
    ) -> None:
        self.assistant, self.own_origins, self.embedding_origins = assistant, own_origins, embedding_origins
        self.date_order = date_order  # None leaves it to each device's zone
        # The printed link holds this, and not a lasting token, so that a kept log or scrollback opens nothing later.
        self.link_token = secrets.token_urlsafe()
        self._operators_tokens = [token.encode() for token in (self.link_token, given) if token]
        self.store_of = lru_cache(USERS_AT_HAND)(self._open)
        # The stores share one connection, so requests take turns.
        self.lock = threading.Lock()

    def _open(self, owner: int) -> Store:
        # The files on disk may be a newer release's by now, so this is the fingerprint that was taken at the start.
        first, models, backups = self.assistant.store, self.assistant.models, self.assistant.backups
        assert first.used_with
        if owner == first.owner:
            return first
        maintenance.bring_up_to_date(store := first.of(owner), models, first.used_with, backups)
        return store

    def visitor_with(self, token: str) -> "Visitor | None":
        store = self.assistant.store
        if any(secrets.compare_digest(token.encode(), known) for known in self._operators_tokens):
            return Visitor(self, store.owner)
        with self.lock, store.database.transaction():
            owner = tokens.owner_of(store.database.connection, token)
        return Visitor(self, owner) if owner else None


@dataclass(frozen=True)
class Visitor:
    """The user whom a request's token names. Routes reach memories only through this."""

    site: Site
    owner: int

    @contextmanager
    def assistant_in(self, zone: str | None = None) -> Iterator[Assistant]:
        local = zone_named(zone) if zone else self.site.assistant.zone
        order = self.site.date_order or system_date_order(local.key)
        with self.site.lock:
            yield replace(self.site.assistant, store=self.site.store_of(self.owner), zone=local, date_order=order)

    @contextmanager
    def assistant_apart(self, zone: str | None = None) -> Iterator[Assistant]:
        """On a connection of its own, so that other requests go on during long work."""
        with self.assistant_in(zone) as shared:
            store = shared.store
        with store.apart() as own:
            yield replace(shared, store=own, backups=None)


def bearer_token(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _visitor(request: Request) -> Visitor:
    visitor: Visitor = request.state.visitor
    return visitor


ThisSite = Annotated[Site, Depends(_site)]
ThisVisitor = Annotated[Visitor, Depends(_visitor)]
