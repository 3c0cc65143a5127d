"""`troth doctor`: try each setting, service and queue, and give the fix for each fault. It changes nothing."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import partial

from bot import connectors, models_check
from bot.doctor import configuration, data, folder, server, services
from bot.doctor.findings import Finding, Verdict, fault, ok
from bot.settings import SettingError, Settings
from core.agent.model import ModelError
from core.delivery.errors import SendError
from core.errors import SourceError
from models.files import StorageError

Check = Callable[[Settings], Awaitable[str | Sequence[Finding]]]  # a plain text says that all is well
_TIMEOUT = 60


async def run(settings: Settings) -> int:
    # These come one by one, and with no time limit: reading a large database holds up the event loop.
    local: dict[str, Check] = {"Settings": configuration.check, "Folder": folder.check, "Data": data.check}
    found = [_show(title, await _try(check, settings)) for title, check in local.items()]
    remote = {title: asyncio.create_task(_try(check, settings, _TIMEOUT)) for title, check in _remote(settings)}
    found += [_show(title, await trying) for title, trying in remote.items()]
    faults = sum(found)
    print(f"\n{faults} to mend." if faults else "\nAll is well.")
    return 1 if faults else 0


def _remote(settings: Settings) -> Iterator[tuple[str, Check]]:
    yield "Server", server.check
    for name in connectors.NAMES:
        connector, is_on = connectors.get(name), name in connectors.configured(settings)
        yield connector.title, connector.check if is_on else partial(_not_set_up, f"troth setup {name} adds it")
    no_model = partial(_not_set_up, "reminders work without one, and troth setup model adds it")
    yield "Model", models_check.chat if settings.get("MODEL") else no_model
    if settings.get("TRANSCRIPTION_MODEL") or settings.get("SPEECH_MODEL"):
        yield "Speech", models_check.speech
    if settings.get("SEARCH_URL") or settings.get("BRAVE_API_KEY"):
        yield "Search", services.search
    yield "Recall", services.recall


async def _try(check: Check, settings: Settings, seconds: float | None = None) -> Sequence[Finding]:
    try:
        found = await asyncio.wait_for(check(settings), seconds)
    except (SettingError, StorageError, SendError, SourceError) as error:
        return [fault(str(error))]
    except ModelError as error:
        return [fault(f"The model {error}")]
    except TimeoutError:
        return [fault(f"No answer in {seconds} seconds. Check its address, and this machine's network")]
    except OSError as error:
        return [fault(f"Can't read {error.filename or settings.home}: {error.strerror}. Run this as Troth's own user")]
    return [ok(found)] if isinstance(found, str) else found


def _show(title: str, findings: Sequence[Finding]) -> int:
    """Returns how many are faults."""
    for one in findings:
        print(f"{one.verdict:5} {title}: {one.text}".replace("\n", "\n      "), flush=True)
    return sum(one.verdict is Verdict.FAULT for one in findings)


async def _not_set_up(hint: str, _: Settings) -> str:
    return f"Not set up; {hint}."
