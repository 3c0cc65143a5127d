"""The reminder as it arrives, with Done and Snooze."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from bot.chat.capability import Capability, button
from bot.chat.tasks import wording
from bot.chat.turn import Turn, name_of
from core.delivery import cards
from core.delivery.markdown import escape
from core.delivery.outbox import Message
from core.errors import Refusal
from core.schedule import grammar, tasks
from core.schedule.grammar import Plan
from core.schedule.tasks import State
from core.schedule.ticker import MOST_COUNTED, Firing
from core.schedule.timing import Once, Schedule, moment_text

capability = Capability()
SNOOZE = timedelta(minutes=10)


def compose(firing: Firing, now: datetime) -> tuple[Message, str]:
    """The reminder, and the note that it carries if it goes out late."""
    task = firing.task
    buttons = [
        button("Done", "task.done", title=task.title),
        button("Snooze", "task.snooze", task=task.id, title=task.title),
    ]
    own_zone = task.person and task.person.zone
    zone = ZoneInfo(own_zone) if own_zone else tasks.schedule_of(task).zone
    # No "today": the note may be read days after it is written.
    due = moment_text(firing.due_at, zone, now).removeprefix("today, ") + ("" if own_zone else f" ({zone.key})")
    note = f"Late: this was due {due}"
    if firing.times > 1:
        more = "once more" if firing.times == 2 else f"{firing.times - 1} more times"
        note += f", and {'at least ' if firing.times == MOST_COUNTED else ''}{more} since"
    return Message(f"⏰ {escape(task.title)}", wording.face(task, *buttons)), f"_{escape(note)}._"


@capability.action("task.done")
def _done(turn: Turn, title: str) -> None:
    turn.say(f"✅ Done: {escape(title)}" + (f" ({name_of(turn.person)})" if turn.caller.in_group else ""))


@capability.action("task.snooze")
def _snooze(turn: Turn, task: str, title: str, until: Schedule | None = None) -> None:
    """A one-off is set again. A repeat keeps its own times, and gets a one-off beside it."""
    until = until or Once(
        (turn.asked_at.astimezone(turn.now.tzinfo) + SNOOZE).replace(microsecond=0), turn.zone, pinned=True
    )
    found = tasks.find(turn.caller, task)
    if found is not None and found.state == State.FINISHED:
        tasks.revise(found, title, until, turn.asked_at, turn.now)
    else:
        found = tasks.create(turn.caller, title, until, turn.asked_at, turn.now)
    wording.receipt(turn, "Snoozed", found, wording.undo("task.unset", found))


@capability.phrase(
    r"(?:snooze(?: (?:it|that|this))?|remind me again)(?: (?:for|until|till))? (?P<when>.+?)|snooze (?:it|that|this)"
)
def _snooze_for(turn: Turn, when: str) -> bool:
    within_reach = [turn.replied_to] if turn.replied_to else cards.recent(turn.place, turn.person, turn.now)
    presses = cards.typed(within_reach, "Snooze")
    if not presses:
        return False
    until = None
    if when and when.lower() not in ("it", "that", "this"):
        plan = grammar.read_time(f"{when} minutes" if when.isdecimal() else when, turn.asked_at)
        if not isinstance(plan, Plan) or plan.schedule.repeats:
            raise Refusal("I couldn't tell until when, so it isn't snoozed. Try “snooze 30 minutes”.")
        until = plan.schedule
    cards.close(presses[0].card)
    turn.answering = presses[0].card
    _snooze(turn, **presses[0].button.args, until=until)
    return True
