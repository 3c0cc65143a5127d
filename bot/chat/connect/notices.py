"""What Troth says by itself of a calendar."""

from dataclasses import dataclass
from datetime import datetime

from bot.chat.capability import button
from bot.chat.connect import wording
from bot.chat.tasks import wording as task_wording
from bot.chat.turn import Install, Turn, quoted
from core.attention import activity
from core.attention.activity import Mode, Update
from core.calendar import anchors
from core.calendar.anchors import Fate, News
from core.delivery.chats import Place
from core.delivery.markdown import prose
from core.delivery.outbox import Message
from core.people import reach
from core.people.roles import Caller
from core.schedule.tasks import State
from core.text import counted
from models.connections import Connection

_WHY = "You connected this calendar, and I read it every few minutes."


@dataclass(frozen=True)
class Voice:
    install: Install

    def failing(self, calendar: Connection, now: datetime) -> None:
        """It waits its turn like any update, unless a reminder hangs on it."""
        turn = self._turn(calendar, now)
        text = f"⚠️ {wording.staleness(turn, calendar)} I keep what I last saw, and go on trying. See /connect."
        if followers := anchors.following(calendar):
            turn.say(prose(f"{text} Until then, {counted(len(followers), 'reminder')} can't follow a change."))
        else:
            update = Update(f"“{calendar.name}” can't be read", prose(text), Mode.FOLLOW_UP, _WHY)
            activity.record(calendar.person, calendar.id, update, now)

    def recovered(self, calendar: Connection, now: datetime) -> None:
        if activity.is_untold(calendar.id):
            activity.withdraw(calendar.id, now)
        else:
            text = f"“{calendar.name}” can be read again"
            update = Update(text, prose(f"{text}."), Mode.FOLLOW_UP, _WHY)
            activity.record(calendar.person, calendar.id, update, now, pings=False)

    def followed(self, news: News, now: datetime) -> None:
        """It is about a reminder that they set, so it is never held back."""
        task, name = news.task, quoted(news.title, 100)
        assert task.person is not None
        turn = Turn(self.install, Caller(task.person, Place(task.chat, task.thread)), now)
        when = wording.start(turn, news.event) if news.event else ""
        heading, verb = {
            Fate.MOVED: (f"{name} has moved to {when}.", "is now set for"),
            Fate.BACK: (f"{name} is on your calendar again, {when}.", "follows it again"),
            Fate.PASSED: (f"{name} has moved to {when}, which is over.", "is still set"),
            Fate.LOST: (f"{name} is no longer on your calendar. It may have been cancelled.", "is still set"),
        }[news.fate]
        if task.state == State.FINISHED:
            message = Message(f"📅 {heading}")
        else:
            text = (
                f"📅 {heading}\n\nYour reminder {task_wording.title(task)} {verb}:\n{task_wording.status(turn, task)}"
            )
            message = Message(text, task_wording.face(task, button("Delete", "task.delete", task=task.id)))
        reach.send(turn.person, turn.place, message, self.install.channels, now, task.delivery)

    def _turn(self, calendar: Connection, now: datetime) -> Turn:
        place = reach.best(calendar.person, self.install.channels, now)
        return Turn(self.install, Caller(calendar.person, place), now)
