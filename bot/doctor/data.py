"""The database, read from end to end, and its queues."""

import time
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from peewee import OperationalError, PeeweeException, fn

from bot import connectors
from bot.doctor.findings import Finding, fault, note, ok
from bot.doctor.server import is_running
from bot.settings import Settings
from channels.terminal.channel import Terminal
from core import backlog, health
from core.delivery import inbox, lanes, outbox
from core.schedule import ticker
from models import master_key, opening
from models.backups import tables
from models.base import database
from models.delivery import Outbox
from models.files import StorageError
from models.keys import INSTALL, Key, fits
from models.master_key import MasterKey

SECOND_LOOK = 3  # seconds
LOCK_WAIT = 10  # seconds
_MOST_SKEW = 5  # seconds
_RESTORE = "Check the disk, and bring back a backup with troth restore"
_FATES = {outbox.HELD: "They go when that chat is next heard from", outbox.FAILED: "They won't be tried again"}


async def check(settings: Settings) -> list[Finding]:
    home, key, url = settings.home, settings.get("SECRET_KEY"), settings.get("DATABASE_URL")
    keys = master_key.at_hand(home, key)
    if not url and not opening.file_in(home).exists():
        if (home / master_key.FILE).exists():
            return [note(f"{home} has a master key but no database. If it had one, use troth restore before a start.")]
        return [ok(f"None yet. It will be kept in {home}.")]
    is_served = await is_running(settings)
    with opening.looking(home, key, url, beside_writer=is_served) as is_current:
        if not is_current:
            return [ok("The database answers. The next start makes or upgrades the tables.")]
        if url:
            _wait_for_locks()
        processes = len(database.living()) if url else int(is_served)
        try:
            faults = [*(_skew() if url else _damage()), *_unreadable(keys)]
            queues = [*_tasks(datetime.now(UTC), is_served=processes > 0), *_messages(settings)]
        except PeeweeException as error:
            raise StorageError(f"The database can't be read through ({error}). {_RESTORE}.") from None
    sound = f"PostgreSQL answers (processes running: {processes})" if url else "The database is sound"
    changing = [note("Two master keys are listed. Finish the change with troth rotate-key.")] * (len(keys) > 1)
    return [*(faults or [ok(f"{sound}, and the master key opens every value.")]), *changing, *queues]


def _damage() -> Iterator[Finding]:
    """Unlike the check at a start, this compares every index with its table."""
    [(verdict,)] = database.execute_sql("PRAGMA integrity_check(1)")
    if verdict != "ok":
        yield fault(f"The database is damaged ({' '.join(verdict.split())}). {_RESTORE}")
    for table, count in Counter(row[0] for row in database.execute_sql("PRAGMA foreign_key_check")).items():
        yield fault(f"Rows of the table {table} that refer to what is gone: {count}. {_RESTORE}")


def _wait_for_locks() -> None:
    database.execute_sql(f"SET lock_timeout = '{LOCK_WAIT}s'")
    try:
        for table in tables.of(database.obj):
            database.execute_sql(f'SELECT 1 FROM "{table.name}" LIMIT 0')
    except OperationalError:
        raise StorageError(
            f"A table has been locked for {LOCK_WAIT} seconds, which holds Troth up. "
            "Find the session in pg_stat_activity, and end it."
        ) from None


def _skew() -> Iterator[Finding]:
    [(theirs,)] = database.execute_sql("SELECT extract(epoch FROM clock_timestamp())::float8")
    if (skew := abs(theirs - time.time())) > _MOST_SKEW:
        yield fault(f"This machine's clock is {skew:.0f} seconds from PostgreSQL's. Keep both in step, with NTP")


def _unreadable(keys: list[MasterKey]) -> Iterator[Finding]:
    first = Key.get(Key.owner == INSTALL)
    db = database.obj
    open_cell = tables.opener(db, next(key for key in keys if fits(key, first.id, first.wrapped)))
    for table in (one for one in tables.of(db) if one.sealed):
        damaged = [
            row_id
            for page in table.pages(db, ["id", "key_id", *table.sealed])
            for row_id, key_id, *cells in page
            if any(
                cell is not None and open_cell(table.name, column, row_id, key_id, cell) is None
                for column, cell in zip(table.sealed, cells, strict=True)
            )
            # A row may have been erased meanwhile, with its key.
            and db.execute_sql(f'SELECT 1 FROM "{table.name}" WHERE id = {db.param}', [row_id]).fetchone()
        ]
        if damaged:
            yield fault(f"Rows of the table {table.name} that can't be decrypted: {len(damaged)}. {_RESTORE}")


def _tasks(now: datetime, *, is_served: bool) -> Iterator[Finding]:
    """The process that fires them may be on another machine, whose /healthz this can't ask."""
    if not is_served and ticker.any_due(now):
        yield fault("Reminders are due, and Troth isn't running to send them. Start troth serve")
    long_ago = now - timedelta(seconds=health.STALLED_AFTER)
    if is_served and (front := backlog.front_of_tasks(long_ago)):
        time.sleep(SECOND_LOOK)
        if backlog.front_of_tasks(long_ago) == front:
            yield fault("Reminders are long overdue, and none is being taken. See the log, and restart troth serve")


def _messages(settings: Settings) -> Iterator[Finding]:
    if parked := inbox.count(inbox.PARKED):
        yield note(f"Messages set aside: {parked}. The log says why; /status in chat tries them again.")
    unsent = Outbox.select(Outbox.channel, Outbox.state, Outbox.problem, fn.COUNT(Outbox.id))
    kinds = (Outbox.channel, Outbox.state, Outbox.problem)
    groups = unsent.where(Outbox.state.in_(outbox.UNSENT)).group_by(*kinds).order_by(*kinds)
    for channel, state, problem, count in database.execute(groups):
        if state == lanes.PENDING and channel not in (Terminal.name, *connectors.configured(settings)):
            yield note(f"Messages waiting for {channel}, which isn't set up here: {count}. troth setup adds it.")
        elif problem:
            fate = _FATES.get(state, "Troth keeps trying")
            yield note(f"Messages not sent on {channel}: {count}, as {problem}. {fate}.")
