"""The action server. Unlike Rasa's stock one it checks a secret, so that nobody else can claim a linked sender."""

import secrets
from collections.abc import AsyncIterator, Mapping
from typing import Any

from aiohttp import ClientSession, ClientTimeout, web
from rasa_sdk.executor import ActionExecutor

from actions.memory import UNREACHABLE, Converse, Memwalk, SaveEpisode

COMMANDS = {"/log": "log_episode", "/cancel": "cancel"}
LARGEST_REQUEST = 2**25


def create_app(memwalk_url: str, secret: str, senders: Mapping[str, str]) -> web.Application:
    executor = ActionExecutor()

    async def connection(app: web.Application) -> AsyncIterator[None]:
        async with ClientSession(memwalk_url, timeout=ClientTimeout(total=120)) as session:
            app["session"] = session
            for action in Converse, SaveEpisode:
                executor.register_action(action(Memwalk(session, senders)))
            yield

    def require(token: object) -> None:
        if not secrets.compare_digest(str(token).encode(), secret.encode()):
            raise web.HTTPUnauthorized

    async def act(request: web.Request) -> web.Response:
        require(request.query.get("token"))
        return web.json_response(await executor.run(await request.json()))

    async def parse(request: web.Request) -> web.Response:
        """Passes on to Memwalk's parser, and never fails: Rasa would log the user's words and say nothing."""
        sent = await request.json()
        require(sent.get("token"))
        text = str(sent.get("text") or "")
        intent = COMMANDS.get(text.strip().lower())
        parsed: dict[str, Any] = {"text": text, "intent": {"name": intent or "chat", "confidence": 1}, "entities": []}
        if not intent:
            try:
                async with request.app["session"].post("/model/parse", json={"text": text}) as got:
                    parsed = await got.json() if got.ok else parsed
            except UNREACHABLE:
                pass  # the action will find the same, and tell the user
        return web.json_response(parsed)

    app = web.Application(client_max_size=LARGEST_REQUEST)
    app.cleanup_ctx.append(connection)
    app.add_routes([web.post("/webhook", act), web.post("/model/parse", parse)])
    return app
