"""Asks the plan model, and keeps its reading only if the message bears it out."""

import asyncio
import logging
from datetime import datetime

from pydantic import ValidationError

from core.local import LocalError
from core.schedule.grammar import Plan
from core.schedule.planner.built_in import BuiltIn
from core.schedule.planner.form import MOST_TOKENS, SCHEMA, Form, messages_for
from core.schedule.planner.grounding import grounds_of
from core.schedule.planner.runtimes import Host, PlannerError, Runtime, RuntimeKind

log = logging.getLogger(__name__)
TIME_LIMIT = 20  # seconds, waiting for one's turn included
_TRIAL_LIMIT = 120  # a first load reads the whole model from the disk
_TRIAL = "remind me on Friday at 3pm to call the bank"


class Planner:
    def __init__(self, time_limit: float = TIME_LIMIT) -> None:
        self._time_limit = time_limit
        self._turn = asyncio.Lock()
        self._runtime: Runtime | None = None
        self._host: Host | None = None

    async def propose(self, text: str, now: datetime, runtime: Runtime) -> Plan | None:
        """A reading for the person to confirm. Any failure is None, since the request has other ways to go."""
        try:
            if (grounds := grounds_of(text, now)) is None:
                return None
            async with asyncio.timeout(self._time_limit), self._turn:
                form = await _ask(await self._host_for(runtime), text)
            return grounds.plan(form, now)
        except Exception as error:
            log.warning("the plan model %s", _for_the_log(error))
            return None

    async def prepare(self, runtime: Runtime) -> None:
        """Make a runtime usable, and try it. Meanwhile, and if it fails, the one in use carries on."""
        host = await _open(runtime)
        try:
            await host.prepare()
            await _try(host)
            async with self._turn:
                await self._adopt(runtime, host)
        except BaseException:
            await host.close()
            raise

    async def close(self) -> None:
        host, self._host = self._host, None
        if host:
            await host.close()

    async def _host_for(self, runtime: Runtime) -> Host:
        if self._host and self._runtime == runtime:
            return self._host
        return await self._adopt(runtime, await _open(runtime))

    async def _adopt(self, runtime: Runtime, host: Host) -> Host:
        former, self._runtime, self._host = self._host, runtime, host
        if former:
            await former.close()
        return host


async def _open(runtime: Runtime) -> Host:
    if runtime.kind == RuntimeKind.BUILT_IN:
        return BuiltIn(runtime.in_full().model)

    def connect() -> Host:
        from core.schedule.planner.hosted import Hosted

        return Hosted(runtime.in_full())

    return await asyncio.to_thread(connect)  # importing openai takes most of a second


async def _ask(host: Host, text: str) -> Form:
    return Form.model_validate_json(await host.complete(messages_for(text), SCHEMA, MOST_TOKENS))


def _for_the_log(error: Exception) -> str:
    """Only a `LocalError` is sure to quote nobody."""
    cause = error.__cause__ if isinstance(error, PlannerError) and error.__cause__ else error
    return str(cause) if isinstance(cause, LocalError) else f"failed ({type(cause).__name__})"


async def _try(host: Host) -> None:
    try:
        async with asyncio.timeout(_TRIAL_LIMIT):
            await _ask(host, _TRIAL)
    except TimeoutError:
        raise PlannerError("The plan model is too slow on this machine. Choose a smaller one.") from None
    except ValidationError:
        raise PlannerError(
            "The plan model's answer didn't follow the JSON schema. Update its host, or choose a model that doesn't "
            "think before it answers."
        ) from None
