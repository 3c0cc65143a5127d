"""What a person hears of a run."""

from bot.chat.capability import button
from bot.chat.tasks import wording
from bot.chat.turn import Turn, quoted
from core.delivery.cards import Face
from core.delivery.markdown import escape, prose
from core.schedule import runs
from core.schedule.runs import Trigger
from core.schedule.tasks import schedule_of
from core.text import counted, shorten
from models.schedule import Run, Task


def result(turn: Turn, run: Run, markdown: str) -> None:
    if run.runner != runs.BUILT_IN:
        markdown = f"**{escape(shorten(run.title, 80))}**\n\n{markdown}"
    subject = None if run.trigger == Trigger.WATCH else run.origin  # a watch's task is not one to point at
    turn.say(markdown, Face(run.title, [button("Discuss", "runs.discuss", run=run.id).kept()], subject, prose=True))


def failed(turn: Turn, run: Run, reason: str) -> None:
    """A task that fails every five minutes is reported once a day. The ledger has the rest."""
    attempts = f" after {counted(run.tries, 'attempt')}" if run.tries else ""
    once = f"failed:{run.origin}:{turn.now:%Y%m%d}" if run.trigger in (Trigger.SCHEDULE, Trigger.WATCH) else None
    face = None if run.trigger == Trigger.WATCH else Face(run.title, [button("Run again", "task.run", task=run.origin)])
    turn.say(f"⚠️ {quoted(run.title, 80)} failed{attempts}. {prose(reason)} /runs has the details.", face, once=once)


def step_failed(turn: Turn, run: Run, reason: str) -> None:
    turn.say(f"⚠️ Step {run.step + 1} of {quoted(run.title)} failed. {prose(reason)} I'm going on with the rest.")


def late(turn: Turn, run: Run) -> None:
    turn.say(f"_{quoted(run.title)} is going on late: Troth wasn't running when its next step was due._")


def interrupted(turn: Turn, run: Run) -> None:
    warning = " It had already acted, so look at its receipts before you run it again." if run.acted else ""
    turn.say(
        f"⚠️ {quoted(run.title, 80)} was interrupted when Troth stopped, "
        f"and what it was doing wasn't started again.{warning}"
    )


def missed(turn: Turn, task: Task) -> None:
    """One notice a day for a chat, however many repeats were missed. A one-off has no next time, and gets its own."""
    once = f"missed:{turn.place.chat.id}:{turn.now:%Y%m%d}" if schedule_of(task).repeats else None
    turn.say(
        f"I couldn't run {wording.title(task, 80)} on time, so I skipped it. /runs shows what else was missed.",
        Face(task.title, [button("Run now", "task.run", task=task.id)]),
        once=once,
    )


def paused(turn: Turn, task: Task) -> None:
    turn.say(
        f"⚠️ I've paused {wording.title(task, 80)}: the model refused Troth's key {task.key_refusals} runs in a row. "
        "Once the key is put right (troth setup), resume it.",
        wording.face(task, button("Resume", "task.resume", task=task.id)),
    )


def broken(turn: Turn) -> None:
    turn.say(
        "⚠️ A run failed through a fault in Troth. The log says where.",
        once=f"broken:{turn.place.chat.id}:{turn.now:%Y%m%d}",
    )
