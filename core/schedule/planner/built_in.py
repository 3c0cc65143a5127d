"""The plan model in a child process of Troth's own."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import aclosing, contextmanager

from core.agent.model import Json
from core.local import Engine, LocalError, Prompt, files
from core.local.engine import check_installed
from core.schedule.planner.runtimes import PlannerError

_CONTEXT = 2048


class BuiltIn:
    def __init__(self, model: str) -> None:
        self._model = model
        self._engine: Engine | None = None

    async def prepare(self) -> None:
        with _explained():
            check_installed()  # before a download that would be of no use
            await files.start_fetching(self._model)

    async def complete(self, messages: Sequence[Json], schema: Json, most_tokens: int) -> str:
        with _explained():
            if self._engine is None:
                check_installed()
                if (path := await asyncio.to_thread(files.find, self._model)) is None:
                    raise LocalError("hasn't been downloaded (run: troth download)")
                self._engine = Engine(path, _CONTEXT)
            async with aclosing(self._engine.stream(Prompt(messages, most_tokens, schema=schema))) as pieces:
                return "".join([piece.text async for piece in pieces])

    async def close(self) -> None:
        if self._engine:
            await self._engine.close()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except LocalError as error:
        raise PlannerError(f"The plan model {error}.") from error
