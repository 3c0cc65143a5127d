"""After going back to a backup, nobody knows which of the things that it has waiting were done since.

So a message may come twice, and says so, but nothing that acts is begun a second time.
"""

from datetime import datetime
from zoneinfo import ZoneInfo

from cryptography.exceptions import InvalidTag
from peewee import ModelSelect, fn

from bot.chat.turn import tell
from core.delivery import bookmarks, inbox, lanes, outbox
from core.delivery.chats import Place
from core.delivery.outbox import Message
from core.people.roles import Role
from core.projects import sessions
from core.schedule import runs
from core.schedule.runs import Status
from core.schedule.tasks import Kind, State, schedule_of
from core.schedule.timing.words import clock_time, date_text
from core.store import savepoint
from models.delivery import Card, Inbox
from models.people import Code, Person
from models.projects import WorkSession
from models.schedule import Run, Task
from models.web import Login

_UNKNOWN = "Troth was restored from a backup, and can't tell whether this had been done."
# The beginnings of the bookmarks from which channels read a platform's history. With none, they read from the start on.
_READ_UP_TO = {"slack": ("first_start", "caught_up"), "whatsapp": ("swept:",), "email": ("folder:",)}


def rewind(made_at: datetime, now: datetime, zone: ZoneInfo) -> list[str]:
    """Returns what whoever restores should know."""
    parked, ended = _park_messages(now), _end_runs(now) + _pass_over_tasks(now)
    due = Task.select().where(Task.state == State.ACTIVE, Task.kind == Kind.REMINDER, Task.next_at <= now)
    told = _tell_people(due, made_at, now, zone)
    Card.update(passed=True).execute()  # a bare "yes" no longer answers a question that may have been answered
    Login.delete().execute()
    Code.delete().execute()
    effects = [
        (True, f"What was set since is gone, and what was erased since is back. People who will be told so: {told:,}."),
        (True, "Whoever was removed since is back, as are secrets that were changed. Check /people."),
        (due.count(), f"Reminders that have fallen due since, and go out once, marked late: {due.count():,}."),
        (ended, f"Runs that may have happened, and are listed in /runs in place of being run: {ended:,}."),
        (parked, f"Messages that may have been handled, and are set aside until you use /status: {parked:,}."),
        (_stop_catching_up(), "What is written on Slack, WhatsApp or by mail before the next start is not read."),
        (True, "Web sessions and unused invitations have ended."),
    ]
    return [line for applies, line in effects if applies]


def _park_messages(now: datetime) -> int:
    waiting = [row.id for row in Inbox.select(Inbox.id).where(Inbox.state == lanes.PENDING)]
    for row_id in waiting:
        inbox.park(Inbox.get_by_id(row_id), None, now)
    return len(waiting)


def _end_runs(now: datetime) -> int:
    """One that is waiting for a step that is still to come carries on."""
    begun = Run.select(Run.id).where(Run.state == lanes.PENDING, Run.resume_at.is_null() | (Run.resume_at <= now))
    ids = [run.id for run in begun]
    for run_id in ids:
        runs.end(Run.get_by_id(run_id), Status.STOPPED, _UNKNOWN, now)
    working = list(WorkSession.select().where(WorkSession.state == sessions.State.WORKING))
    sessions.stop_all(working, _UNKNOWN, now)
    return len(ids)


def _pass_over_tasks(now: datetime) -> int:
    due = Task.select(Task.id).where(Task.state == State.ACTIVE, Task.kind != Kind.REMINDER, Task.next_at <= now)
    ids = [task.id for task in due]
    for task in map(Task.get_by_id, ids):
        try:
            with savepoint():
                _pass_over(task, now)
        except (InvalidTag, ValueError):
            continue  # it is damaged, and the ticker will say so
    return len(ids)


def _pass_over(task: Task, now: datetime) -> None:
    if not runs.is_known(task, task.next_at):
        runs.end(runs.of_task(task, task.next_at, now), Status.SKIPPED, _UNKNOWN, now)
    if following := schedule_of(task).after(now):
        task.change(next_at=following)
    else:
        task.change(state=State.FINISHED, changed_at=now)


def _stop_catching_up() -> bool:
    """Or all that was written since the backup would be acted on again."""
    stale = {
        channel: {name: None for name in bookmarks.of(channel) if name.startswith(beginnings)}
        for channel, beginnings in _READ_UP_TO.items()
    }
    for channel, marks in stale.items():
        bookmarks.keep(channel, marks)
    return any(stale.values())


def _tell_people(due: "ModelSelect[Task]", made_at: datetime, now: datetime, zone: ZoneInfo) -> int:
    """A guest or a group is told only if a reminder is about to reach them anyway."""

    def notice(zone: ZoneInfo) -> Message:
        when = f"{date_text(made_at.astimezone(zone).date())} at {clock_time(made_at.replace(second=0), zone)}"
        return Message(
            f"⚠️ I was restored from a backup made on {when}, and know nothing that was said since. "
            "What you set since is gone, and what you deleted is back: check /tasks and /memory. "
            "A reminder that was due since may be one that you have had already."
        )

    reminded = due.select(fn.COALESCE(Task.recipient, Task.person))
    people = Person.select().where((Person.role != Role.GUEST) | Person.id.in_(reminded))
    for person in people.iterator():
        tell(person, notice(person.zone_or(zone)), now)
    for task in list(due.select(Task.chat, Task.thread).where(Task.person.is_null()).distinct()):
        outbox.post(Place(task.chat, task.thread), notice(zone), now)
    return int(people.count())
