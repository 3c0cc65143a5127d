"""Ask the model, run the tools that it calls, and ask again, within limits."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import partial
from typing import Protocol, TypeVar

from peewee import OperationalError

from core.agent.model import Json, Model, ModelError, Reply, Spend
from core.agent.spending import Meter
from core.agent.tools import Result, Tool
from core.agent.transcript import Transcript
from core.errors import Refusal
from core.store import Store, savepoint

log = logging.getLogger(__name__)
T = TypeVar("T")
MOST_ROUNDS = 6
MOST_ACTIONS = 5
MOST_CALLS = 10  # in one reply


class Halt(StrEnum):
    LIMIT = "limit"  # of rounds, calls or actions
    CAP = "cap"  # of spending
    TOOL = "tool"  # one said that this was the end


Outcome = Reply | ModelError | Halt


class Journal(Protocol):
    async def run(self, work: Callable[[datetime], T]) -> T:
        """Run a transaction."""

    def record(self, step: int, entry: Json) -> None:
        """Note a step, inside the transaction that takes it."""


@dataclass
class Loop:
    journal: Journal
    meter: Meter
    prompt: Sequence[Json]
    tools: Mapping[str, Tool]
    perform: Callable[[Tool, dict[str, str], datetime], Result]  # called inside a transaction
    transcript: Transcript = field(default_factory=Transcript)
    retry: bool = True
    _uncharged: list[Reply] = field(default_factory=list)

    @property
    def text_so_far(self) -> str:
        return self._uncharged[-1].text if self._uncharged else ""

    async def finish(self, model: Model) -> Outcome:
        """Go on until the model has its last word. Given a transcript, this picks up where that ends."""
        schemas = [tool.schema for tool in self.tools.values()]
        while True:
            for call in self.transcript.unanswered():
                await self._commit(partial(self._answer, call))
            if halt := next((entry["halt"] for entry in self.transcript.entries if entry.get("halt")), None):
                return Halt(halt)
            if self.transcript.rounds >= MOST_ROUNDS:
                return Halt.LIMIT
            messages = [*self.prompt, *self.transcript.messages]
            try:
                reply = await model.reply(messages, schemas, self._uncharged.append, retry=self.retry)
            except ModelError as error:
                return error
            if "tool_calls" not in reply.message:
                return reply
            await self._commit(partial(self._note_calls, reply.message["tool_calls"]))

    def charge(self) -> None:
        """Put what has been spent on the meter. Call it in the transaction that ends the turn."""
        self.meter.charge(sum((reply.spend for reply in self._uncharged), Spend()))
        self._uncharged.clear()

    async def charge_regardless(self, store: Store) -> None:
        """A turn that was stopped, or lost its claim, has still spent."""
        if any(reply.spend.calls for reply in self._uncharged):
            await store.run(self.charge)

    async def _commit(self, step: Callable[[datetime], Json]) -> None:
        """A step's effects, its receipt and its journal entry are stored together or not at all."""

        def take(now: datetime) -> Json:
            entry = step(now)
            self.journal.record(len(self.transcript.entries), entry)
            return entry

        self.transcript.entries.append(await self.journal.run(take))

    def _note_calls(self, calls: list[Json], _: datetime) -> Json:
        """What the model says beside a call is never sent, so it is not kept either."""
        self.charge()
        halt = Halt.LIMIT if len(calls) > MOST_CALLS else Halt.CAP if self.meter.reached() else None
        return Transcript.of_reply({"role": "assistant", "content": None, "tool_calls": calls[:MOST_CALLS]}) | {
            "halt": halt
        }

    def _answer(self, call: Json, now: datetime) -> Json:
        tool = self.tools.get(call["function"]["name"])
        if tool is None:
            return Transcript.of_result(call, Result("Not done: there is no such tool.", failed=True))
        if tool.acts and self.transcript.actions >= MOST_ACTIONS:
            return Transcript.of_result(call, Result("Not done: too many changes at once.")) | {"halt": Halt.LIMIT}
        try:
            with savepoint():
                result = self.perform(tool, tool.read_arguments(call["function"]["arguments"]), now)
        except OperationalError:
            raise
        except Exception as error:
            if not isinstance(error, Refusal):
                log.exception("tool %s failed", tool.name)
            why = str(error) if isinstance(error, Refusal) else "The tool failed."
            source = None if tool.acts else f"{tool.name} was unavailable"
            result = Result(f"Not done: {why}", failed=tool.acts, failed_source=source)
        return Transcript.of_result(call, result) | {"halt": Halt.TOOL if result.ends else None}
