"""Fills a data folder with people and their reminders, as the rows that chat would have made."""

import contextlib
import random
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from channels.terminal.channel import OWNER, Terminal
from core.agent import agents
from core.delivery.messages import Author
from core.people import accounts
from core.people.roles import Role
from core.schedule import tasks, timing
from models.base import database
from models.keys import keyring
from models.opening import open_database
from models.people import Account
from models.schedule import Task

FIRST = 100  # the Telegram id of the first person
ZONE = ZoneInfo("UTC")


@contextlib.contextmanager
def opened(home):
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with contextlib.closing(open_database(home, None)) as engine:
        yield engine


def gather(home, people, each):
    """Each gets reminders over the coming year, a quarter of them monthly, lying in the file among everyone else's."""
    now, chance = datetime.now(UTC).replace(microsecond=0), random.Random(1)
    with opened(home) as engine, database.atomic():
        engine.pragma("cache_size", -(2**20))
        agents.ensure_coordinator()
        accounts.ensure_owner(Terminal.name, OWNER, now)
        for user in map(str, range(FIRST, FIRST + people)):
            account = accounts.open_account("telegram", Author(user, f"P{user}", user), now)
            accounts.admit(account, Role.MEMBER, now).change(zone=ZONE.key)
            keyring.key_for(account.chat_id, "conversation")
        everyone = _everyone()
        for number in range(1, each + 1):
            for account in everyone:
                at = now + timedelta(days=2, minutes=chance.randrange(500_000))
                monthly = timing.Repeat(timing.Monthly((at.day,)), (time(at.hour, at.minute),), at.date(), ZONE)
                _remind(account, number, timing.Once(at, ZONE) if number % 4 else monthly, now)


def remind_all(home, seconds):
    """Gives everyone one more, all due at once. Returns when: no less than `seconds` after they are stored."""
    now = datetime.now(UTC).replace(microsecond=0)
    with opened(home), database.atomic():
        everyone = _everyone()
        due = now + timedelta(seconds=seconds + len(everyone) // 2000 + 1)
        for account in everyone:
            _remind(account, tasks.MOST, timing.Once(due, ZONE), now)
    return due


def _everyone():
    return list(Account.select().where(Account.channel == "telegram"))


def _remind(account, number, schedule, now):
    title = f"call the bank about letter {number}"
    Task.create(
        key=keyring.key_for(account.person_id, tasks.KEY),
        person=account.person_id,
        creator=account.person_id,
        chat=account.chat_id,
        thread="",
        number=number,
        kind=tasks.Kind.REMINDER,
        title=title,
        timing=timing.dump(schedule),
        state=tasks.State.ACTIVE,
        next_at=schedule.after(now),
        source_ref=str(number),
        source_text=f"remind me next month to {title}",
        changed_at=now,
    )
