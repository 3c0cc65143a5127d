"""What a person hears of a run."""

from bot.chat.capability import button
from bot.chat.tasks import wording
from bot.chat.turn import Turn, counted, quoted, shorten
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.schedule import runs
from core.schedule.runs import Trigger
from models.schedule import Run, Task


def result(turn: Turn, run: Run, markdown: str) -> None:
    if run.runner != runs.BUILT_IN:
        markdown = f"**{escape(shorten(run.title, 80))}**\n\n{markdown}"
    turn.say(markdown, Face(run.title, [button("Discuss", "runs.discuss", run=run.id).kept()], subject=run.origin))


def failed(turn: Turn, run: Run, reason: str) -> None:
    """A task that fails every five minutes is reported once a day. The ledger has the rest."""
    attempts = f" after {counted(run.tries, 'attempt')}" if run.tries else ""
    once = f"failed:{run.origin}:{turn.now:%Y%m%d}" if run.trigger == Trigger.SCHEDULE else None
    turn.say(f"⚠️ {quoted(run.title, 80)} failed{attempts}. {escape(reason)} /runs has the details.", once=once)


def interrupted(turn: Turn, run: Run) -> None:
    warning = " It had already acted, so look at its receipts before you run it again." if run.acted else ""
    turn.say(f"⚠️ {quoted(run.title, 80)} was interrupted when Troth stopped, and wasn't started again.{warning}")


def missed(turn: Turn, task: Task) -> None:
    """One notice a day for a chat, however many runs and tasks were missed."""
    turn.say(
        f"I couldn't run {wording.title(task, 80)} on time, so I skipped it. /runs lists every run that was missed.",
        Face(task.title, [button("Run now", "task.run", task=task.id)]),
        once=f"missed:{turn.place.chat.id}:{turn.now:%Y%m%d}",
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
