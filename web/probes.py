"""What monitors and load balancers ask."""

import hmac
from collections.abc import Awaitable, Callable

from aiohttp import web

from core.health import Health

_NO_STORE = {"Cache-Control": "no-store"}


def of_health(health: Health) -> list[web.RouteDef]:
    async def is_well(_: web.Request) -> web.Response:
        return _verdict(await health.problems())

    async def is_ready(_: web.Request) -> web.Response:
        """A platform's outage is every process's, and no reason to send webhooks elsewhere."""
        await health.problems()
        return _verdict(health.of_the_database())

    return [web.get("/healthz", is_well), web.get("/readyz", is_ready)]


def of_metrics(token: str, read: Callable[[], Awaitable[bytes]]) -> web.RouteDef:
    async def metrics(request: web.Request) -> web.Response:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(given.encode(errors="replace"), token.encode()):
            raise web.HTTPUnauthorized(
                headers={"WWW-Authenticate": "Bearer"}, text="Send TROTH_METRICS_TOKEN as a bearer token."
            )
        kind = {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}
        return web.Response(body=await read(), headers=_NO_STORE | kind)

    return web.get("/metrics", metrics)


def _verdict(problems: list[str]) -> web.Response:
    return web.json_response(
        {"ok": not problems, "problems": problems}, status=503 if problems else 200, headers=_NO_STORE
    )
