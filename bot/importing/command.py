"""The command's side. The request can safely be made twice, so one that loses its connection is sent again."""

import asyncio
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bot import terminal
from bot.importing import SOCKET, account
from bot.recall.commands import Client
from bot.settings import Settings
from channels.terminal.wire import printable
from core.agent.model import Json
from core.errors import Refusal
from core.importing import peers
from core.importing.intake import Outcome
from core.importing.owners import OWNER, ZONE
from core.people import zones
from models import opening


def run(settings: Settings, options: Namespace) -> int:
    """The status is 1 if a file could not be read, or if --apply left something waiting for an answer."""
    peer, apply, chats = options.kind, options.apply, dict(map(_chat, options.chat))
    asked: Json = {"owner": options.owner, "zone": _zone(options.timezone), "chats": chats, "again": options.again}
    found = peers.read(peer, options.path, _show_progress)
    _show_progress("")
    asked |= {"peer": peers.title(peer), "jobs": list(map(vars, found.jobs)), "entries": list(map(vars, found.entries))}
    if apply and sys.stdin.isatty():
        jobs, entries = _send(settings, asked | {"apply": False})
        for question in account.questions([*jobs, *entries]):
            _ask(question, asked)
    jobs, entries = _send(settings, asked | {"apply": apply})
    for line in account.lines(found, jobs, entries, applied=apply):
        print(printable(line))
    is_short = apply and bool(account.questions([*jobs, *entries]))
    return int(is_short or any(source.has_failed for source in found.sources))


def _send(settings: Settings, asked: Json) -> tuple[list[Outcome], list[Outcome]]:
    async def attend() -> Json | None:
        client = Client()
        with _place_for(settings, applies=asked["apply"]) as place:
            return await terminal.attend(place, client.ask(asked), client.use, SOCKET)

    if (answer := asyncio.run(attend())) is None:
        if asked["apply"]:
            print("\nStopped part way. Run it again: that adds the rest, and accounts for all.", file=sys.stderr)
        raise KeyboardInterrupt
    return [Outcome(**one) for one in answer["jobs"]], [Outcome(**one) for one in answer["entries"]]


@contextmanager
def _place_for(settings: Settings, *, applies: bool) -> Iterator[Settings]:
    """A preview on a new machine makes no database and no key, which a restore would then find in its way."""
    if applies or settings.get("DATABASE_URL") or opening.file_in(settings.home).exists():
        yield settings
    else:
        with TemporaryDirectory() as scratch:
            yield replace(settings, home=Path(scratch))


def _ask(question: str, asked: Json) -> None:
    while True:
        try:
            answer = input(f"{printable(account.wording(question)[0])} Enter leaves it for later: ").strip()
            if question == ZONE:
                asked["zone"] = _zone(answer)
            elif question == OWNER:
                asked["owner"] = answer
            else:
                asked["chats"][question] = answer
        except EOFError:
            raise KeyboardInterrupt from None
        except Refusal as refusal:
            print(refusal)
        else:
            return


def _zone(text: str) -> str:
    if not text.strip():
        return ""
    found = zones.find(text)
    if len(found) != 1:
        hint = f"It could be {' or '.join(one.key for one in found)}" if found else "Use a name like Europe/Lisbon"
        raise Refusal(f"“{text}” is not one time zone. {hint}.")
    return found[0].key


def _chat(text: str) -> tuple[str, str]:
    chat, _, name = (part.strip() for part in text.rpartition("="))
    channel, _, address = chat.partition(":")
    if not (address and name):
        raise Refusal(f"--chat takes a chat and a person, such as telegram:12345=me, and not “{text}”.")
    return f"{channel.lower()}:{address}", name


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{printable(text)[:78]}", end="", file=sys.stderr, flush=True)
