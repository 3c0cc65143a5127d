"""The console for a script: a message a line in, plain text out."""

import asyncio
import io
import sys
import threading

from channels.terminal.session import Session


class PipedConsole:
    def __init__(self) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # as the input is read, whatever the locale
        self.session = Session(show=lambda text: print(text, flush=True), show_progress=lambda _: None)

    async def run(self) -> None:
        """Return at the end of input, once every reply is printed."""
        loop, ended = asyncio.get_running_loop(), asyncio.Event()

        def read() -> None:
            with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as lines:
                for line in lines:
                    if line.strip():
                        loop.call_soon_threadsafe(self.session.say, line.strip())
            loop.call_soon_threadsafe(ended.set)

        # A daemon thread, so that a read that never returns does not keep the program from exiting.
        threading.Thread(target=read, name="stdin", daemon=True).start()
        await ended.wait()
        await self.session.finish()
