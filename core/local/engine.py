"""Runs a model in a child process, one prompt at a time.

llama.cpp's calls block, can't be interrupted, and take their process with them when they crash. So the one cure for
every mishap, a cancelled prompt included, is to kill the child and let the next prompt start another.
"""

import asyncio
import json
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncGenerator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from core.agent.model import Json
from core.local.errors import NOT_INSTALLED, LocalError

IDLE_SECONDS = 600
_CHILD = Path(__file__).with_name("child.py")
# What Python and llama.cpp need in order to find their libraries and devices. Anything else may be a secret.
_INHERITED = (
    *("PATH", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "LLAMA_CPP_LIB_PATH"),
    *("CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "OMP_NUM_THREADS"),
)
_FAULTS = {
    "unloadable": "couldn't be loaded (it may be damaged, too big for the memory, or newer than llama-cpp-python)",
    "too long": "can't take in that much text",
    "failed": "couldn't answer (check that it is a chat model, often named Instruct)",
    "crashed": "crashed (it may be too big for the memory)",
}


@dataclass(frozen=True)
class Prompt:
    messages: Sequence[Json]
    most_tokens: int
    temperature: float = 0
    schema: Json | None = None
    """The answer is held to this JSON schema, token by token."""
    or_prose: bool = False
    """Whether it may be prose instead, which never begins with a brace."""


class Piece(NamedTuple):
    text: str
    end: str | None = None
    """In the last piece: "stop", or "length" if the answer was cut short."""


def check_installed() -> None:
    if find_spec("llama_cpp") is None:
        raise LocalError(NOT_INSTALLED)


class Engine:
    def __init__(self, path: Path, context: int, idle_seconds: float = IDLE_SECONDS) -> None:
        """`context` is in tokens, for prompt and answer together. Nothing starts before the first prompt."""
        self._command = (sys.executable, "-P", str(_CHILD), str(path), str(context))
        self._idle_seconds = idle_seconds
        self._turn = asyncio.Lock()
        self._child: Process | None = None
        self._retirement: asyncio.Task[None] | None = None
        self._closed = False

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Piece, None]:
        """Use it with `aclosing`: the next prompt waits until this one is finished or closed."""
        async with self._turn:
            self._stay()
            finished = False
            try:
                child = await self._send(prompt)
                while not finished:
                    piece = await _receive(child)
                    finished = piece.end is not None
                    yield piece
            finally:
                if finished:
                    self._retirement = asyncio.create_task(self._retire())
                else:
                    await self._kill()

    async def close(self) -> None:
        """A prompt that is being answered fails, as do those that wait."""
        self._closed = True
        self._signal()
        async with self._turn:
            self._stay()
            await self._kill()

    async def _send(self, prompt: Prompt) -> Process:
        if self._child is None or self._child.returncode is not None:
            self._child = await asyncio.create_subprocess_exec(
                *self._command,
                stdin=PIPE,
                stdout=PIPE,
                stderr=DEVNULL,  # llama.cpp's errors quote the prompt
                env={name: os.environ[name] for name in _INHERITED if name in os.environ},
                start_new_session=True,  # Ctrl-C is for Troth, which may want to finish its turn
            )
        if self._closed:  # asked only now, since it may have happened while the child was starting
            raise LocalError("has been shut down")
        assert self._child.stdin
        self._child.stdin.write(json.dumps(asdict(prompt)).encode() + b"\n")
        return self._child

    async def _retire(self) -> None:
        """Give the model's memory back when it goes unused."""
        await asyncio.sleep(self._idle_seconds)
        async with self._turn:
            await self._kill()

    def _stay(self) -> None:
        if self._retirement:
            self._retirement.cancel()

    def _signal(self) -> None:
        if self._child:
            with suppress(ProcessLookupError):
                self._child.kill()

    async def _kill(self) -> None:
        self._signal()
        child, self._child = self._child, None
        if child:
            await child.communicate()  # `wait` would hang on output that nobody has read


async def _receive(child: Process) -> Piece:
    assert child.stdout
    line = await child.stdout.readline()
    answer = json.loads(line) if line.endswith(b"\n") else {"fault": "crashed"}
    if "fault" in answer:
        raise LocalError(_FAULTS[answer["fault"]])
    return Piece(**answer)
