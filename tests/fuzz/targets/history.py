"""A file for `troth import history`."""

import tempfile
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.recall import history_file
from core.errors import Refusal
from core.people import accounts
from core.people.roles import Caller
from core.recall import history

LONGEST = history_file.LONGEST_TEXT
SOURCE = ["bot/recall/history_file.py"]
EXAMPLES = []
STARTS = [
    {"id": "1", "at": "2026-03-01T09:30:00Z", "speaker": "Me", "text": "The boiler was serviced"},
    '\ufeff{"AT": "2026-03-29 02:30", "text": 7}\r\n\r\n{"id": 1.5, "at": "20260301", "text": null}\n',
]
FOUND = []


async def prepare(world):
    await world.with_owner()


def check(data, install):
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(data)
        try:
            messages = [one for one in history_file.read(Path(file.name), ZoneInfo("Europe/Berlin")) if one.text]
        except Refusal:
            return
    times = [datetime.fromisoformat(one.at) for one in messages]
    assert times == sorted(times)
    owner = Caller(accounts.owner(), accounts.direct_places(accounts.owner())[0])
    assert bool(history.bring_in(owner, messages[:20], install.clock.now())) == bool(messages)
    assert history.bring_in(owner, messages[:20], install.clock.now()) == 0
