"""The HTTP server."""

from collections.abc import Iterable

from aiohttp import web

from web import hooks
from web.install import Install

LARGEST_BODY = 1024 * 1024


async def start(install: Install, host: str, port: int, routes: Iterable[web.RouteDef]) -> web.AppRunner:
    """Serve the routes, the hooks and the web page. Stop it with the runner's `cleanup`."""

    async def page(request: web.Request) -> web.Response:
        from web import site  # with Jinja and every page, which a Troth that nobody visits has no use for

        return await site.answer(install, request)

    app = web.Application(client_max_size=LARGEST_BODY)
    app.add_routes([*routes, *hooks.routes(install)])
    app.router.add_route("*", "/{path:(?!hooks/|api/|healthz$|readyz$|metrics$).*}", page)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError:
        await runner.cleanup()
        raise
    return runner
