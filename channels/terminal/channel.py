"""The terminal as a channel. Whoever can open its socket can read the master key too, and so is the owner."""

import asyncio
import base64
import json
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from channels.markup import render
from channels.terminal import wire
from channels.terminal.wire import Wire
from core.delivery.channel import Channel, Port
from core.delivery.errors import RejectedError, UnclearError
from core.delivery.messages import Address, Arrival, Attachment, Author, Event, File, Incoming, Outgoing, Said, Sent
from models.base import new_id

OWNER = Author(id="owner", name="Owner", direct_chat="owner")


class Terminal(Channel):
    name = "terminal"
    is_console = True
    title = "Terminal"
    _port: Port
    _server: asyncio.Server

    def __init__(self, home: Path, on_yield: Callable[[], None] | None = None) -> None:
        """`on_yield` is how this process gives the data folder up to another that asks; without it, it refuses."""
        self._home = home
        self._on_yield = on_yield
        self._listening = True
        self._wires: dict[Wire, asyncio.Task[Any] | None] = {}
        self._consoles: set[Wire] = set()
        self._unconfirmed: dict[str, asyncio.Future[bool]] = {}

    @property
    def can_send(self) -> bool:
        return bool(self._consoles)

    async def start(self, port: Port) -> None:
        self._port = port
        self._server = await asyncio.start_unix_server(
            self._serve, sock=wire.listen(self._home), limit=wire.LONGEST_LINE
        )

    async def stop_listening(self) -> None:
        self._listening = False
        self._server.close()
        (self._home / wire.FILE).unlink(missing_ok=True)

    async def close(self) -> None:
        tasks = [task for task in self._wires.values() if task]
        for connection in self._wires:
            connection.close()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def read(self, payload: bytes, received_at: datetime) -> Event | None:
        line = json.loads(payload)
        sent_at = datetime.fromtimestamp(line["at"], UTC)
        said = Said(line["say"], attachments=(_attachment(line["file"]),) if "file" in line else ())
        return Incoming(Address(self.name, OWNER.direct_chat), OWNER, line["id"], sent_at, said)

    async def send(self, message: Outgoing, part: int) -> Sent:
        """Delivered means that a console has printed it."""
        ref, extra = new_id(), {"file": _for_the_wire(message.file)} if message.file else {}
        shown = self._unconfirmed[ref] = asyncio.get_running_loop().create_future()
        labels = [wire.printable(label) for label, _ in message.buttons]
        self._broadcast(show=render(message.text).plain(), buttons=labels, id=ref, **extra)
        try:
            if not (self._consoles and await shown):
                raise UnclearError("the terminal was closed")
        finally:
            del self._unconfirmed[ref]
        return Sent(ref)

    async def show_progress(self, address: Address, turn: str, text: str) -> None:
        self._broadcast(progress=render(text).plain())

    def shows_numbers(self, labels: Sequence[str]) -> bool:
        return True

    def _broadcast(self, **fields: Any) -> None:
        for console in self._consoles:
            console.send(**fields)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = Wire(reader, writer)
        self._wires[connection] = asyncio.current_task()
        try:
            async with asyncio.TaskGroup() as helpers:
                waits = []
                while line := await connection.receive():
                    if "finish" in line:
                        waits.append(helpers.create_task(self._say_when_finished(connection)))
                    else:
                        await self._hear(connection, line)
                for wait in waits:
                    wait.cancel()
        finally:
            del self._wires[connection]
            self._consoles.discard(connection)
            connection.close()
            if not self._consoles:
                for ref in self._unconfirmed:
                    self._confirm(ref, shown=False)

    async def _hear(self, connection: Wire, line: dict[str, Any]) -> None:
        if "say" in line and self._listening:
            arrival = Arrival(line["id"], OWNER.direct_chat, None, json.dumps(line).encode())
            await self._port.accept(self.name, [arrival])
            connection.send(stored=line["id"])
        elif "shown" in line:
            self._confirm(line["shown"], shown=True)
        elif "attach" in line:
            self._consoles.add(connection)
            self._port.wake()
        elif "handover" in line:
            connection.send(yielding=self._on_yield is not None)
            if self._on_yield is not None:
                self._on_yield()

    def _confirm(self, ref: str, *, shown: bool) -> None:
        if (waiting := self._unconfirmed.get(ref)) and not waiting.done():
            waiting.set_result(shown)

    async def _say_when_finished(self, connection: Wire) -> None:
        while not (self._listening and await self._port.is_quiet(self.name)):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        connection.send(finished=True)


def _attachment(file: dict[str, str]) -> Attachment:
    data = base64.b64decode(file["data"])

    async def load(most: int) -> bytes:
        return data[: most + 1]

    return Attachment(file["kind"], file["name"], file["type"], len(data), load)


def _for_the_wire(file: File) -> dict[str, str]:
    if len(file.data) > wire.LARGEST_FILE:
        raise RejectedError(f"the terminal takes files of up to {wire.LARGEST_FILE // 2**20} MB")
    return {"name": file.name, "data": base64.b64encode(file.data).decode()}
