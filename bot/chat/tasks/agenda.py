"""The briefing's sections on what is due."""

import itertools
from datetime import timedelta

from bot.chat.capability import Capability, Section
from bot.chat.turn import Turn
from core.delivery.markdown import escape
from core.schedule import holds, tasks
from core.schedule.tasks import Kind, State
from core.schedule.timing import clock_time
from core.text import shorten
from models.schedule import Task

capability = Capability()
_MOST_TIMES = 4


@capability.section
def _unsettled(turn: Turn) -> tuple[str, list[str]]:
    waiting = tasks.listed(turn.caller).where(tasks.unsettled())
    return "Waiting for you", [escape(shorten(task.title, 100)) for task in waiting]


def _day(heading: str, days_ahead: int) -> Section:
    def section(turn: Turn) -> tuple[str, list[str]]:
        start = turn.now.astimezone(turn.zone).replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(
            days=days_ahead
        )
        after, end = max(turn.now, start - timedelta(microseconds=1)), start + timedelta(days=1)
        rows = []
        own = tasks.in_state(turn.caller, State.ACTIVE).where(Task.next_at < end, Task.kind != Kind.BRIEFING)
        for task in [*own, *holds.from_others(turn.caller)]:
            upcoming = itertools.takewhile(lambda at: at < end, tasks.schedule_of(task).upcoming(after))
            times = [] if holds.on(task) else list(itertools.islice(upcoming, _MOST_TIMES + 1))
            if times:
                clocks = ", ".join(clock_time(at, turn.zone) for at in times[:_MOST_TIMES]) + ", …" * (
                    len(times) > _MOST_TIMES
                )
                note = _aside(turn, task)
                rows.append((times[0], escape(f"{clocks} {shorten(task.title, 100)}{note}")))
        return heading, [line for _, line in sorted(rows)]

    return section


def _aside(turn: Turn, task: Task) -> str:
    if task.recipient and task.person:
        return f" (for {task.recipient.name})" if task.person_id == turn.person.id else f" (from {task.person.name})"
    return "" if task.kind == Kind.REMINDER else f" ({task.kind})"


capability.sections += [_day("Today", 0), _day("Tomorrow", 1)]
