"""What will become of a task, and what became of a run, in plain text. It is all made from the stored row."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from core.agent import agents
from core.agent.pool import Pool
from core.delivery import lanes
from core.delivery.channel import Channels
from core.delivery.chats import Place
from core.delivery.messages import Fate
from core.delivery.outbox import FAILED
from core.people import reach
from core.people.roles import Caller
from core.schedule import holds
from core.schedule.holds import Hold
from core.schedule.runs import Trigger
from core.schedule.tasks import Kind, State, schedule_of
from core.schedule.timing import Gap, Schedule, clock_time, every_elapsed, moment_text, zone_text
from core.schedule.timing.compounds import gaps_of, series_of
from core.text import counted
from models.delivery import Outbox
from models.schedule import Run, Task

_UPCOMING = 5
_STARTED = {
    Trigger.PERSON: "on request",
    Trigger.WATCH: "by a watch",
    Trigger.WEBHOOK: "by webhook",
    Trigger.TEST: "a test",
}
_UNDELIVERED = {FAILED: "Failed", Fate.ACCEPTED: "Sent, but not delivered yet"}


@dataclass(frozen=True)
class Outlook:
    """As one reader sees it, on their own clock."""

    caller: Caller
    zone: ZoneInfo
    now: datetime
    channels: Channels
    models: Pool
    title_of: Callable[[str], str]  # a channel

    def when(self, task: Task) -> str:
        schedule, text = schedule_of(task), moment_text(task.next_at, self.zone, self.now)
        if self.caller.in_group or not self.caller.person.zone or schedule.zone != self.zone or task.recipient_id:
            text += f" ({zone_text(self.zone)})"
        if not schedule.repeats:
            return text
        elsewhere = "" if schedule.pinned or schedule.zone == self.zone else f" in {zone_text(schedule.zone)}"
        goes_on = task.state == State.ACTIVE and not is_paused(task)
        return schedule.describe() + elsewhere + f", next {text}" * goes_on

    def option(self, schedule: Schedule, asked_at: datetime) -> str:
        """A schedule that is not set yet."""
        first = schedule.after(asked_at)
        start = moment_text(first, self.zone, self.now) if first else "a time that has passed"
        return f"{schedule.describe()}, from {start}" if schedule.repeats else start

    def change(self, current: Schedule, option: Schedule, asked_at: datetime) -> str:
        """A change that is not made yet. It says when only one time is changed, and when a repeat would end."""
        if current.repeats and not option.repeats:
            return f"only {self.option(option, asked_at)}, and no more"
        singly = "; ".join(self._gap(series_of(current), gap) for gap in _new_gaps(current, option))
        return singly or self.option(option, asked_at)

    def left_out(self, current: Schedule, left: Schedule) -> str:
        if series_of(left) != series_of(current):
            return f"only a part, which leaves {left.describe()}"
        unmoved = [gap.instead for gap in gaps_of(current) if gap.instead and gap not in gaps_of(left)]
        spans = [self._span(current, gap) for gap in (*_new_gaps(current, left), *map(Gap, unmoved, unmoved))]
        return f"only {'; '.join(dict.fromkeys(filter(None, spans)))}"

    def upcoming(self, task: Task) -> list[str]:
        """The next few times of a repeat, on the schedule's own clock."""
        schedule = schedule_of(task)
        coming = schedule.upcoming(self.now) if schedule.repeats and task.state == State.ACTIVE else ()
        return [moment_text(at, schedule.zone, self.now) for at in islice(coming, _UPCOMING)]

    def notes(self, task: Task) -> list[str]:
        """Whatever else bears on what will happen."""
        schedule, hold = schedule_of(task), holds.on(task)
        gaps = (self._gap(series_of(schedule), gap) for gap in gaps_of(schedule) if not is_paused(task))
        notes = [text[0].upper() + text[1:] for text in gaps if text]
        if task.recipient is not None:
            notes.append(f"For {task.recipient.name}" + (", who has yet to accept your reminders" if hold else ""))
        if task.delivery is not None:
            notes.append(f"By {self.title_of(task.delivery)}")
        if task.insist_every is not None:
            pace, times = every_elapsed(timedelta(seconds=task.insist_every)), task.insist_times
            notes.append(f"Then {pace} until Done, up to {counted(times, 'time')}")
        if note := self._past_window(task):
            notes.append(note)
        if hold is Hold.NO_AGENT:
            notes.append(f"Its agent was deleted. Give it another: /tasks edit {task.number} agent NAME")
        elif task.kind == Kind.WORK:
            notes.append(self._runner(task, hold))
        return notes

    def _gap(self, series: Schedule, gap: Gap) -> str:
        skipped = self._span(series, gap)
        if gap.instead is None or gap.instead <= self.now:
            return skipped and f"skips {skipped}"
        was = gap.first_of(series, self.now)
        is_same_day = was and was.astimezone(self.zone).date() == gap.instead.astimezone(self.zone).date()
        instead = clock_time(was, self.zone) if was and is_same_day else skipped
        return f"just once {moment_text(gap.instead, self.zone, self.now)}" + f", not {instead}" * bool(skipped)

    def _span(self, series: Schedule, gap: Gap) -> str:
        """The occurrences in a gap that are still to come."""
        if (first := gap.first_of(series, self.now)) is None:
            return ""
        text = moment_text(first, self.zone, self.now)
        if gap.first_of(series, first) is None:
            return text
        back = series.after(gap.last)
        return f"from {text}" + (f"; back {moment_text(back, self.zone, self.now)}" if back else " on")

    def _runner(self, task: Task, hold: Hold | None) -> str:
        agent = agents.get(task.agent_id)
        missing = re.match(r"(?i)(?:have|ask|get|tell|let) the ([\w-]+) ", task.title)
        remarks = {
            "which rests in single-assistant mode": hold is Hold.SINGLE_ASSISTANT,
            "which has no model yet, so its runs will fail": self.models.name_for(agent.model) is None,
            f"as there is no agent called {missing and missing[1]}": missing is not None
            and not agents.named(self.caller.person, missing[1]),
            "results in /runs only": task.ledger_only,
        }
        return ", ".join([f"Run by {agent.name}", *(remark for remark, applies in remarks.items() if applies)])

    def _past_window(self, task: Task) -> str | None:
        """Where Troth may write only for a while after the person has, they hear of it before they rely on it."""
        channels, reader = self.channels, task.recipient or task.person
        if (
            reader is None
            or task.state != State.ACTIVE
            or all(one.reaches(None, self.now) for one in channels.values())
        ):
            return None
        first, *others = reach.places(reader, None if task.recipient else Place(task.chat, task.thread), task.delivery)
        channel = channels.get(first.chat.channel)
        at = datetime.max.replace(tzinfo=UTC) if schedule_of(task).repeats else task.next_at
        if channel is None or channel.window is None or channel.reaches(first.chat.heard_at, at):
            return None
        you, your = ("them", "their") if task.recipient else ("you", "your")
        other = next((channels[place.chat.channel] for place in others if reach.works(place.chat, channels, at)), None)
        otherwise = f"goes by {other.title}" if other else f"waits for {your} next message"
        hours = round(channel.window / timedelta(hours=1))
        return (
            f"⚠️ {channel.title} lets me write to {you} only within {hours} hours of {your} last message. "
            f"If it falls due later than that, it {otherwise}."
        )


def _new_gaps(current: Schedule, changed: Schedule) -> list[Gap]:
    """There are none if the series itself is changed."""
    is_same = series_of(changed) == series_of(current)
    return [gap for gap in gaps_of(changed) if is_same and gap not in gaps_of(current)]


def is_paused(task: Task) -> bool:
    return task.state == State.PAUSED or holds.on(task) in (Hold.SINGLE_ASSISTANT, Hold.NO_AGENT)


def approvals(task: Task) -> str:
    """The tools that its runs may use without asking."""
    uses = Counter(approval.partition(":")[:2] for approval in task.approved.split())
    return ", ".join(
        f"{tool} (to {counted(count, 'recipient')})" if named else tool for (tool, named), count in uses.items()
    )


def trouble(undelivered: Outbox) -> str:
    outcome = _UNDELIVERED.get(undelivered.state, "Not delivered yet")
    return f"{outcome}: {undelivered.problem}" if undelivered.problem else outcome


def status_of(run: Run) -> str:
    return run.state if run.state != lanes.PENDING else "running" if run.working else "waiting"


def details_of(run: Run, zone: ZoneInfo, now: datetime) -> list[str]:
    attempts = counted(run.tries, "attempt") if run.tries else None
    return list(
        filter(None, [moment_text(run.due_at, zone, now), run.runner, _STARTED.get(Trigger(run.trigger)), attempts])
    )


def question(text: str, kind: str, recipient: str | None = None) -> str:
    """The grammar words its questions for a reminder to oneself."""
    if kind != Kind.REMINDER:
        return text.replace("should I remind you", "should it run")
    return text.replace("remind you", "remind them") if recipient else text
