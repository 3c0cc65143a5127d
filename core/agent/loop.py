"""Ask the model, run the tools that it calls, and ask again, within limits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from core.agent.model import Json, Model, Reply
from core.agent.tools import Result, Tool
from core.agent.transcript import Transcript
from core.delivery.dispatcher import Ticket
from core.errors import Refusal
from core.store import savepoint

MOST_ROUNDS = 6
MOST_ACTIONS = 5
MOST_CALLS = 10  # in one reply


@dataclass
class Run:
    ticket: Ticket
    model: Model
    prompt: Sequence[Json]
    tools: Mapping[str, Tool]
    perform: Callable[[Tool, dict[str, str], datetime], Result]  # called inside a transaction
    transcript: Transcript
    latest: Reply = field(default_factory=Reply)

    async def finish(self) -> Reply | None:
        """The model's last word; None if it was stopped at a limit. After a crash, this picks up where it was."""
        schemas = [tool.schema for tool in self.tools.values()]
        while True:
            for call in self.transcript.unanswered():
                await self._commit(partial(self._answer, call))
            if self.transcript.rounds >= MOST_ROUNDS or any(entry.get("over") for entry in self.transcript.entries):
                return None
            reply = await self.model.reply([*self.prompt, *self.transcript.messages], schemas, self._watch)
            if "tool_calls" not in reply.message:
                return reply
            await self._commit(partial(_note_calls, reply.message))

    def _watch(self, reply: Reply) -> None:
        self.latest = reply

    async def _commit(self, step: Callable[[datetime], Json]) -> None:
        """A step's effects, its receipt and its journal entry are stored together or not at all."""

        def take(now: datetime) -> Json:
            entry = step(now)
            self.ticket.record(len(self.transcript.entries), entry)
            return entry

        self.transcript.entries.append(await self.ticket.run(take))

    def _answer(self, call: Json, now: datetime) -> Json:
        tool = self.tools.get(call["function"]["name"])
        if tool and tool.acts and self.transcript.actions >= MOST_ACTIONS:
            return Transcript.of_result(call, Result("Not done: too many changes in one turn.")) | {"over": True}
        try:
            if tool is None:
                raise Refusal("There is no such tool.")
            with savepoint():
                result = self.perform(tool, tool.read_arguments(call["function"]["arguments"]), now)
        except Refusal as refusal:
            result = Result(f"Not done: {refusal}")
        return Transcript.of_result(call, result)


def _note_calls(message: Json, _: datetime) -> Json:
    """What the model says beside a call is never sent, so it is not kept either."""
    calls = message["tool_calls"]
    kept = {"role": "assistant", "content": None, "tool_calls": calls[:MOST_CALLS]}
    return Transcript.of_reply(kept) | {"over": len(calls) > MOST_CALLS}
