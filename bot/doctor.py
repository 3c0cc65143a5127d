"""`troth doctor`: try each setting, service and queue, and give the fix for each fault. It changes nothing."""

import asyncio
import difflib
import socket
import sqlite3
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from datetime import UTC, datetime
from functools import partial

import aiohttp

from bot import connectors, models_check
from bot.settings import SettingError, Settings
from channels.terminal import wire
from core.agent.model import ModelError
from core.clock import SystemClock
from core.delivery import inbox, outbox
from core.delivery.errors import SendError
from core.recall.meaning.local import NOT_FETCHED
from core.schedule import ticker
from core.schedule.timing import zone_text
from models import opening
from models.base import database
from models.delivery import Outbox
from models.files import StorageError

Check = Callable[[Settings], Awaitable[str]]
_TIMEOUT = 60


class FaultError(Exception):
    """The message says what is wrong, and the fix."""


async def run(settings: Settings) -> int:
    checks = dict(_checks(settings))
    outcomes = await asyncio.gather(*(_try(check, settings) for check in checks.values()))
    for title, (is_well, text) in zip(checks, outcomes, strict=True):
        print(f"{'ok   ' if is_well else 'FAULT'} {title}: {text}".replace("\n", "\n      "))
    faults = sum(not is_well for is_well, _ in outcomes)
    print(f"\n{faults} to mend." if faults else "\nAll is well.")
    return 1 if faults else 0


def _checks(settings: Settings) -> Iterator[tuple[str, Check]]:
    yield from {"Settings": _settings, "Data": _data, "Server": _server}.items()
    for name in connectors.NAMES:
        connector, is_on = connectors.get(name), name in connectors.configured(settings)
        yield connector.title, connector.check if is_on else partial(_not_set_up, f"troth setup {name} adds it")
    no_model = partial(_not_set_up, "reminders work without one, and troth setup model adds it")
    yield "Model", models_check.chat if settings.get("MODEL") else no_model
    if settings.get("TRANSCRIPTION_MODEL") or settings.get("SPEECH_MODEL"):
        yield "Speech", models_check.speech
    yield "Recall", _recall


async def _try(check: Check, settings: Settings) -> tuple[bool, str]:
    try:
        return True, await asyncio.wait_for(check(settings), _TIMEOUT)
    except (FaultError, SettingError, StorageError, SendError) as error:
        return False, f"{str(error).rstrip('.')}."
    except ModelError as error:
        return False, f"The model {error}."
    except TimeoutError:
        return False, f"No answer in {_TIMEOUT} seconds. Check its address, and this machine's network."


async def _not_set_up(hint: str, _: Settings) -> str:
    return f"Not set up; {hint}."


async def _settings(settings: Settings) -> str:
    known = [*Settings.NAMES, *(one for name in connectors.NAMES for one in connectors.get(name).settings)]
    unknown = [name for name in settings.values if name.startswith("TROTH_") and name[6:] not in known]
    faults = []
    for name in sorted(unknown):
        close = difflib.get_close_matches(name[6:], known, n=1)
        faults.append(f"{name} is not a setting. " + (f"Did you mean TROTH_{close[0]}?" if close else "Remove it."))
    if faults:
        raise FaultError("\n".join(faults))
    return f"The default time zone is {zone_text(settings.zone)}."


async def _recall(settings: Settings) -> str:
    embedder = settings.embedder(SystemClock(), may_fetch=False)
    if embedder is None:
        return "It goes by words alone, as TROTH_EMBEDDINGS is off."
    try:
        await embedder.ready(None)
    except ModelError as error:
        if str(error) != NOT_FETCHED:
            raise
        return "The first search fetches its model for meaning, as does troth download embeddings."
    finally:
        await embedder.close()
    return f"Meaning comes from {embedder.provider or 'a model on this machine'}, which answers."


async def _data(settings: Settings) -> str:
    if url := settings.get("DATABASE_URL"):
        return _shared_data(settings, url)
    if not (settings.home / opening.FILE).exists():
        return f"None yet. It will be kept in {settings.home}."
    if settings.home.stat().st_mode & 0o077:
        raise FaultError(f"Other users can look into {settings.home}. Run: chmod 700 {settings.home}")
    is_running = await _is_running(settings)
    with opening.looking(settings.home, settings.get("SECRET_KEY"), beside_writer=is_running) as is_current:
        faults = list(_queue_faults(datetime.now(UTC), is_running=is_running)) if is_current else []
    if faults:
        raise FaultError("\n".join(faults))
    return f"The database is sound (SQLite {sqlite3.sqlite_version}), the master key fits, and no queue is stuck."


def _shared_data(settings: Settings, url: str) -> str:
    with opening.looking(settings.home, settings.get("SECRET_KEY"), url, beside_writer=True) as is_current:
        processes = len(database.living())
        faults = list(_queue_faults(datetime.now(UTC), is_running=processes > 0)) if is_current else []
    if faults:
        raise FaultError("\n".join(faults))
    if not is_current:
        return "PostgreSQL answers. The next start makes or upgrades the tables."
    return f"PostgreSQL answers, the master key fits, and no queue is stuck. Processes running: {processes}."


def _queue_faults(now: datetime, *, is_running: bool) -> Iterator[str]:
    if not is_running and ticker.any_due(now):
        yield "Reminders are due, and Troth isn't running to send them. Start troth serve."
    if parked := inbox.count(inbox.PARKED):
        yield f"Messages set aside: {parked}. The log says why; /status in chat tries them again."
    failing = Outbox.select().where(Outbox.state.in_(outbox.UNSENT), Outbox.problem.is_null(False))
    fixes = {outbox.HELD: "They go when that chat is next heard from", outbox.FAILED: "They won't be tried again"}
    for (channel, state, problem), count in Counter((row.channel, row.state, row.problem) for row in failing).items():
        yield f"Messages not sent on {channel}: {count}, as {problem}. {fixes.get(state, 'Troth keeps trying')}."


async def _server(settings: Settings) -> str:
    host, port = settings.web_address
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        if not await _is_running(settings):
            raise FaultError(
                f"Can't listen on {host}:{port}: {error.strerror}. Change TROTH_WEB_HOST or TROTH_WEB_PORT."
            ) from None
    else:
        return f"troth serve isn't running. It will listen on {host}:{port}."
    if problems := await _health(settings.local_url):
        raise FaultError("\n".join(f"troth serve reports: {problem.rstrip('.')}." for problem in problems))
    return f"troth serve is running on {host}:{port}."


async def _health(url: str) -> list[str]:
    try:
        async with aiohttp.ClientSession() as web, web.get(f"{url}/healthz") as answer:
            return list((await answer.json())["problems"])
    except (aiohttp.ClientError, ValueError, KeyError, TypeError):
        raise FaultError(f"troth serve doesn't answer at {url}. Restart it, or free that port.") from None


async def _is_running(settings: Settings) -> bool:
    connection = await wire.connect(settings.home)
    if connection is not None:
        connection.close()
    return connection is not None
