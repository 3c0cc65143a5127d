"""The web server: whether it can listen, what a running one says of itself, and whether its proxy leads to it."""

import socket
from http import HTTPStatus

import aiohttp

from bot.doctor.findings import Finding, fault, note, ok
from bot.settings import SettingError, Settings
from channels.terminal import wire

_PATIENCE = aiohttp.ClientTimeout(total=10)


async def check(settings: Settings) -> list[Finding]:
    host, port = settings.web_address
    is_held = await is_running(settings)
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        if not is_held:
            return [fault(f"Can't listen on {host}:{port}: {error.strerror}. Change TROTH_WEB_HOST or TROTH_WEB_PORT")]
    else:
        if is_held:
            return [
                note(f"Nothing listens on {host}:{port}. What runs is troth chat, or has other settings than these.")
            ]
        return [ok(f"troth serve isn't running. It will listen on {host}:{port}.")]
    async with aiohttp.ClientSession(timeout=_PATIENCE) as web:
        found = await _health(web, settings.local_url) or [ok(f"troth serve is running on {host}:{port}, and is well.")]
        return [*found, *await _proxy(web, settings)]


async def is_running(settings: Settings) -> bool:
    connection = await wire.connect(settings.home)
    if connection is not None:
        connection.close()
    return connection is not None


async def _health(web: aiohttp.ClientSession, url: str) -> list[Finding]:
    try:
        async with web.get(f"{url}/healthz") as answer:
            return [fault(f"troth serve reports: {problem}") for problem in (await answer.json())["problems"]]
    except (aiohttp.ClientError, TimeoutError, ValueError, KeyError, TypeError):
        return [fault(f"troth serve doesn't answer at {url}. Restart it, or free that port")]


async def _proxy(web: aiohttp.ClientSession, settings: Settings) -> list[Finding]:
    """No answer is no fault: a proxy may pass on only the webhooks, or be out of this machine's reach."""
    try:
        if (url := settings.url("PUBLIC_URL")) is None:
            return []
        async with web.get(f"{url}/login", allow_redirects=False) as answer:
            status = answer.status
    except SettingError:
        return []  # the check of the settings has said so
    except (aiohttp.ClientError, TimeoutError):
        return [
            note("TROTH_PUBLIC_URL doesn't answer from this machine. Check the name, its certificate and the proxy.")
        ]
    if status == HTTPStatus.MISDIRECTED_REQUEST:
        return [fault("The proxy at TROTH_PUBLIC_URL changes the Host header. Have it pass the header on")]
    if status != HTTPStatus.GONE:  # as Troth says of a link without a token
        return [note(f"TROTH_PUBLIC_URL doesn't lead to Troth's web page (status {status}). Check the proxy.")]
    return []
