"""The command's side. Every request can safely be made twice, so one that loses its connection is sent again."""

import asyncio
import io
import json
import sys
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path

from peewee import chunked

from bot import terminal
from bot.recall import SOCKET, history_file
from bot.settings import Settings
from channels.terminal.wire import Wire, printable
from core.agent.model import Json
from core.delivery.messages import clean
from core.errors import Refusal
from core.recall import report
from core.recall.history import Imported
from core.recall.sources import PAGE

_QUIET = 5  # seconds between lines of progress, where they can't overwrite each other


class Client:
    def __init__(self) -> None:
        self._asked: Json | None = None
        self._answers: asyncio.Queue[Json] = asyncio.Queue()
        self._wire: Wire | None = None
        self._reported_at: float | None = None

    async def ask(self, asked: Json) -> Json:
        self._asked = asked
        if self._wire:
            self._wire.send(**asked)
        answer = await self._answers.get()
        if self._reported_at is not None and sys.stderr.isatty():
            print("\r\033[K", end="", file=sys.stderr)
        if "refused" in answer:
            raise Refusal(answer["refused"])
        return answer

    async def use(self, wire: Wire) -> None:
        self._wire = wire
        if self._asked:
            wire.send(**self._asked)
        try:
            while (heard := await wire.receive()) is not None:
                if "progress" in heard:
                    self._report(heard["progress"])
                else:
                    self._asked = None
                    self._answers.put_nowait(heard)
        finally:
            self._wire = None
            wire.close()

    def _report(self, progress: str) -> None:
        if sys.stderr.isatty():
            print(f"\r\033[K{progress}", end="", file=sys.stderr, flush=True)
        elif self._reported_at is None or time.monotonic() > self._reported_at + _QUIET:
            print(progress, file=sys.stderr, flush=True)
        else:
            return
        self._reported_at = time.monotonic()


def recall(settings: Settings, text: str, *, jsonl: bool, private: bool) -> int:
    async def search(client: Client) -> int:
        answer = await client.ask({"search": clean(text), "private": private})
        for number, result in enumerate(answer["results"], start=1):
            print(f"{number}. {printable(result['text'])}\n   {printable(result['origin'])}\n")
        print(f"{report.NOTHING} " * (not answer["results"]) + answer["coverage"])
        return 0

    if bool(text) == jsonl:
        raise Refusal("Give something to search for, or else --jsonl and lines of JSON on standard input.")
    return _run(settings, (lambda client: _search_each(client, private=private)) if jsonl else search)


def import_history(settings: Settings, path: Path) -> int:
    """The whole file is checked first, so a fault in it imports nothing."""
    rows = history_file.read(path, settings.zone)
    messages = [one for one in rows if one.text]

    async def bring_in(client: Client) -> int:
        await _require_room(client, messages)
        added = 0
        for some in chunked(messages, PAGE):
            added += (await client.ask({"import": [vars(one) for one in some]}))["added"]
        known = f" {len(messages) - added:,} were there already." * (added < len(messages))
        empty = f" {len(rows) - len(messages):,} had no text." * (len(messages) < len(rows))
        print(f"Imported {added:,} of {len(rows):,} messages.{known}{empty}", flush=True)
        if fault := (await client.ask({"index": True}))["fault"]:
            print(f"troth: They can be found by words, but not yet by meaning: {fault}.", file=sys.stderr)
        return 0

    return _run(settings, bring_in)


async def _require_room(client: Client, messages: list[Imported]) -> None:
    """Those that are there already need none, so that a large import that was cut off can be run again."""
    try:
        await client.ask({"expect": len(messages)})
    except Refusal:
        new = len(messages)
        for some in chunked(messages, PAGE):
            new -= (await client.ask({"known": [vars(one) for one in some]}))["known"]
        if new:
            await client.ask({"expect": new})


async def _search_each(client: Client, *, private: bool) -> int:
    """Each line gets one in answer, even if it can't be read."""
    status, has_warned = 0, False
    async for line in _lines():
        try:
            answer = await client.ask({"search": _query_in(line), "private": private})
        except Refusal as refusal:
            print(json.dumps({"ids": [], "error": str(refusal)}), flush=True)
            status = 1
            continue
        print(json.dumps({"ids": [result["id"] for result in answer["results"]]}), flush=True)
        if answer["is_short"] and not has_warned:
            print(f"troth: {answer['coverage']}", file=sys.stderr)
            has_warned = True
    return status


def _query_in(line: str) -> str:
    try:
        return clean(json.loads(line)["query"])
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Refusal('Each line must be a JSON object such as {"query": "the boiler"}.') from None


async def _lines() -> AsyncIterator[str]:
    """Read by a daemon thread, so that a read that never returns does not keep the program from exiting."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[str]()

    def read() -> None:
        with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as stream:
            for line in filter(str.strip, stream):
                loop.call_soon_threadsafe(lines.put_nowait, line)
        loop.call_soon_threadsafe(lines.put_nowait, "")

    threading.Thread(target=read, name="stdin", daemon=True).start()
    while line := await lines.get():
        yield line


def _run(settings: Settings, work: Callable[[Client], Awaitable[int]]) -> int:
    async def attend() -> int | None:
        client = Client()
        return await terminal.attend(settings, work(client), client.use, SOCKET)

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as the input is read, whatever the locale
    status = asyncio.run(attend())
    return 130 if status is None else status
