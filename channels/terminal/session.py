"""A console's side of the socket. It outlives any one connection, and repeats what was not confirmed as stored."""

import asyncio
import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from channels.terminal.wire import Wire
from core.delivery.messages import LONGEST_MESSAGE, clean


class Session:
    def __init__(
        self,
        show: Callable[[str], None],
        show_progress: Callable[[str], None],
        now: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self._now = now
        self._show = show
        self._show_progress = show_progress
        self._wire: Wire | None = None
        self._unstored: dict[str, dict[str, Any]] = {}
        self._finished: asyncio.Event | None = None
        self.connected = asyncio.Event()

    def say(self, text: str) -> None:
        # One character over is enough to be told that it is too long.
        text = clean(text[: LONGEST_MESSAGE + 1])
        line = {"say": text, "id": secrets.token_hex(10), "at": int(self._now().timestamp())}
        self._unstored[str(line["id"])] = line
        if self._wire:
            self._wire.send(**line)

    async def finish(self) -> None:
        """Return once everything said has been answered and shown."""
        self._finished = asyncio.Event()
        if self._wire:
            self._wire.send(finish=True)
        await self._finished.wait()
        self._finished = None

    async def use(self, wire: Wire) -> None:
        """Talk over this connection until it ends."""
        self._wire = wire
        self.connected.set()
        wire.send(attach=True)
        for line in self._unstored.values():
            wire.send(**line)
        if self._finished is not None:
            wire.send(finish=True)
        try:
            while heard := await wire.receive():
                self._hear(wire, heard)
        finally:
            self._wire = None
            wire.close()

    def _hear(self, wire: Wire, line: dict[str, Any]) -> None:
        if "show" in line:
            buttons = "  ".join(f"[{number}] {label}" for number, label in enumerate(line["buttons"], start=1))
            self._show(f"{line['show']}\n{buttons}".rstrip())
            wire.send(shown=line["id"])
        elif "progress" in line:
            self._show_progress(line["progress"])
        elif "stored" in line:
            self._unstored.pop(line["stored"], None)
        elif "finished" in line and self._finished is not None:
            self._finished.set()
