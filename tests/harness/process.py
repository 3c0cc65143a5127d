"""The real `troth` command in a process of its own, on the real clock."""

import asyncio
import contextlib
import os
import sys
from asyncio.subprocess import PIPE, STDOUT
from pathlib import Path

TROTH = str(Path(sys.executable).with_name("troth"))


class Process:
    def __init__(self, process):
        self.process = process
        self.output = ""
        self._reading = asyncio.create_task(self._read())

    async def _read(self):
        async for line in self.process.stdout:
            self.output += line.decode()

    def type(self, line):
        self.process.stdin.write(f"{line}\n".encode())

    async def end(self, signal=None):
        """Close its input or send it a signal, and return its exit status."""
        if signal and self.process.returncode is None:
            self.process.send_signal(signal)
        self.process.stdin.close()
        async with asyncio.timeout(90):
            await asyncio.shield(self._reading)  # or after a timeout, killing it would fail too
            return await self.process.wait()


class Launcher:
    def __init__(self, env, program=(TROTH,)):
        self._program = program
        self.env = {"PATH": os.environ["PATH"], "PYTHONUTF8": "1"} | env
        self._started = []

    async def start(self, *arguments, **env):
        process = await asyncio.create_subprocess_exec(
            *self._program, *arguments, stdin=PIPE, stdout=PIPE, stderr=STDOUT, env=self.env | env
        )
        self._started.append(Process(process))
        return self._started[-1]

    async def run(self, *arguments, typed=b"", status=0, **env):
        process = await self.start(*arguments, **env)
        process.process.stdin.write(typed if isinstance(typed, bytes) else typed.encode())
        assert await process.end() == status, process.output
        return process.output

    async def kill_all(self):
        for process in self._started:
            with contextlib.suppress(ProcessLookupError):
                await process.end(9)
