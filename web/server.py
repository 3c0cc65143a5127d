"""The HTTP server."""

from collections.abc import Awaitable, Callable, Mapping

from aiohttp import web

Hook = Callable[[web.Request], Awaitable[web.StreamResponse]]
LARGEST_BODY = 1024 * 1024


async def start(
    host: str, port: int, hooks: Mapping[str, Hook], problems: Callable[[], Awaitable[list[str]]]
) -> web.AppRunner:
    """Serve `/healthz`, and `/hooks/NAME` for each hook. Stop it with the runner's `cleanup`."""

    async def health(_: web.Request) -> web.Response:
        found = await problems()
        return web.json_response({"ok": not found, "problems": found}, status=503 if found else 200)

    app = web.Application(client_max_size=LARGEST_BODY)
    app.add_routes([web.get("/healthz", health), *(web.post(f"/hooks/{name}", hook) for name, hook in hooks.items())])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError:
        await runner.cleanup()
        raise
    return runner
