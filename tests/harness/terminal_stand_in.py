"""A console on the private socket, as the contract suite meets it."""

import asyncio
import contextlib
import mimetypes
import re
import shlex
import tempfile
from pathlib import Path

from channels.terminal import wire
from channels.terminal.session import Session
from core.attachments import recordings
from tests.harness.stand_in import Seen, StandIn, Upload


class Terminal(StandIn):
    name, member = "terminal", "owner"

    async def __aenter__(self):
        self.settings, self.seen, self.faults = {}, [], []
        self.on_show = lambda seen: None
        self.folder = Path(self.world.closing.enter_context(tempfile.TemporaryDirectory()))
        self.session = Session(self._show, lambda _: None, self.world.clock.now, self.folder)
        self._connected = asyncio.create_task(self._stay_connected())
        return self

    async def __aexit__(self, *_):
        self._connected.cancel()
        await asyncio.wait([self._connected])

    def is_quiet(self):
        return self.world.troth.channels["terminal"].can_send and not self.session._unstored

    async def write(self, text, user=None, *, file=None):
        with tempfile.TemporaryDirectory() as folder:
            self.session.say(f"/attach {_put(file, folder)} {text or ''}" if file else text)
        return next(reversed(self.session._unstored.values()), None)  # None if the console refused it

    async def repeat(self, message):
        self.session._unstored[message["id"]] = message
        self.session._wire.send(**message)

    async def press(self, seen, label):
        await self.write(label)

    async def forge(self, text):
        assert (self.world.home / wire.FILE).stat().st_mode & 0o077 == 0  # so no other user can try

    async def _stay_connected(self):
        while True:
            if connection := await wire.connect(self.world.home):
                await self.session.use(connection)
            await asyncio.sleep(0.002)

    def _show(self, shown):
        with contextlib.suppress(IndexError):
            if self.faults.pop(0) == "down":
                return self.session._wire.close()
        text, _, buttons = shown.partition("\n[1] ")
        labels, file = re.split(r"  \[\d+\] ", buttons) if buttons else [], None
        if saved := re.search(rf"\n?Saved as ({re.escape(str(self.folder))}/.*)\Z", text):
            text, file = text[: saved.start()], _take(Path(saved[1]))
        self.seen.append(Seen(self.member, text, labels, file))
        return self.on_show(self.seen[-1])


def _put(upload, folder):
    """On a disk only its name says what a file is meant to be."""
    sound = upload.is_voice and recordings.format_of(upload.data, upload.name, upload.media_type)
    name = f"voice.{sound.extension}" if sound else upload.name or "file"
    Path(folder, name).write_bytes(upload.data)
    return shlex.quote(f"{folder}/{name}")


def _take(path):
    sound = recordings.format_of(path.read_bytes(), path.name)
    media_type = sound.media_type if sound else mimetypes.guess_type(path.name)[0]
    return Upload(path.name, media_type, path.read_bytes(), is_voice=bool(sound))
