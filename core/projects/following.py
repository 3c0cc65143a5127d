"""A goal that follows one thread in its owner's mailbox. No model is involved."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from core.clock import Clock
from core.delivery.cards import Button
from core.delivery.channel import Channels
from core.errors import Refusal
from core.mailbox import boxes
from core.mailbox.boxes import Box
from core.outside.fetcher import Fetcher
from core.people import admission, reach
from core.people.roles import Caller
from core.poller import Poller
from core.projects import goals, times
from core.projects.sheet import clipped
from core.store import Store, Topic, announce
from core.sweeper import purge
from models.projects import Excerpt, FollowedThread, Goal

if TYPE_CHECKING:
    from core.mailbox.threads import News

EVERY = timedelta(minutes=5)
KEPT = timedelta(days=7)
MOST_EXCERPTS = 10  # of one thread
MOST = 20  # threads, for one person
_PATIENCE = timedelta(hours=1)  # before the person hears that it can't be read


def of(goal: Goal) -> FollowedThread | None:
    found: FollowedThread | None = FollowedThread.get_or_none(FollowedThread.goal == goal)
    return found


def excerpts(goal: Goal) -> list[Excerpt]:
    """Oldest first. They are other people's words."""
    return list(Excerpt.select().join(FollowedThread).where(FollowedThread.goal == goal).order_by(Excerpt.kept_at))


async def read(box: Box, mail_id: str, cursor: str = "") -> "News":
    from core.mailbox import threads

    return await threads.newer(box, mail_id, cursor)


def follow(goal: Goal, box: Box, mail_id: str, news: "News", now: datetime) -> None:
    """In place of any that it followed before. `news` is the thread so far."""
    if not goals.is_live(goal):
        raise Refusal("Only an active goal can follow a thread.")
    unfollow(goal)
    if FollowedThread.select().join(Goal).where(Goal.person == goal.person_id).count() >= MOST:
        raise Refusal(f"Your goals follow {MOST} threads already, which is the most.")
    thread = {"mail": mail_id, "address": box.address, "subject": news.subject, "cursor": news.cursor}
    _keep(FollowedThread.create(key=goal.key_id, goal=goal, thread=thread, next_at=now + EVERY), news, now)
    announce(Topic.WORK)


def unfollow(goal: Goal) -> bool:
    announce(Topic.ERASED)
    return bool(FollowedThread.delete().where(FollowedThread.goal == goal).execute())


def sweep(now: datetime) -> None:
    purge(Excerpt, Excerpt.kept_at <= now - KEPT)


@dataclass(frozen=True)
class _Check:
    row: str
    box: Box
    mail: str
    cursor: str


class Follower(Poller[FollowedThread, _Check]):
    topic = Topic.WORK
    table = FollowedThread
    width = 4

    def __init__(self, store: Store, clock: Clock, fetcher: Fetcher, channels: Channels) -> None:
        super().__init__(store, clock)
        self._fetcher, self._channels = fetcher, channels

    def begin(self, row: FollowedThread, now: datetime) -> _Check | None:
        goal, thread = row.goal, row.thread
        row.change(next_at=now + EVERY if goals.is_live(goal) else None)
        if row.next_at is None or goal.person.memory_paused or not admission.has_access(goal.person, self._channels):
            return None
        caller = Caller(goal.person, reach.best(goal.person, self._channels, now))
        try:
            return _Check(
                row.id, boxes.holding(caller, self._fetcher, thread["mail"]), thread["mail"], thread["cursor"]
            )
        except Refusal:
            unfollow(goal)
            _tell(goal, "no longer follows its mail, as that mailbox isn't connected", now)
            return None

    async def work(self, job: _Check) -> None:
        news: News | str
        try:
            news = await read(job.box, job.mail, job.cursor)
        except Refusal as refusal:
            news = str(refusal)
        await self.store.run(lambda: _note(job.row, news, self.clock.now()))


def _note(row_id: str, news: "News | str", now: datetime) -> None:
    row = FollowedThread.get_or_none(FollowedThread.id == row_id)
    if row is None or not goals.is_live(row.goal):
        return
    if isinstance(news, str):
        row.change(problem=news, failing_since=(since := row.failing_since or now))
        if not row.is_reported and now - since >= _PATIENCE:  # silence would be taken for no reply
            row.change(is_reported=True)
            _tell(row.goal, f"can't follow its mail for now. {news.rstrip('.')}", now)
        return
    row.change(thread=row.thread | {"cursor": news.cursor}, problem=None, failing_since=None, is_reported=False)
    if (kept := _keep(row, news, now)) and not kept[-1].is_own:  # the notice outlives the excerpt, so it quotes none
        reply = Button("Draft a reply", "draft.ask", {"kind": "reply", "subject": row.goal.id}).kept()
        _tell(row.goal, "has new mail in its thread", now, reply)


def _keep(row: FollowedThread, news: "News", now: datetime) -> list[Excerpt]:
    kept = [
        Excerpt.create(
            key=row.key_id,
            thread=row,
            sender=clipped(one.sender, 100),
            text=one.text + " […]" * one.is_cut,
            is_own=f"<{row.thread['address']}>" in f"<{one.sender.lower()}>",
            kept_at=now - (len(news.letters) - order) * now.resolution,
        )
        for order, one in enumerate(news.letters, start=1)
    ]
    for old in excerpts(row.goal)[:-MOST_EXCERPTS] if kept else ():
        old.delete_instance()
    return kept


def _tell(goal: Goal, what: str, now: datetime, *buttons: Button) -> None:
    times.tell(goal, f"“{goals.aim_of(goal).title}” {what}", "You asked this goal to follow a thread.", now, *buttons)


@goals.revived.connect
def _go_on(goal: Goal, now: datetime) -> None:
    FollowedThread.update(next_at=now).where(FollowedThread.goal == goal).execute()
