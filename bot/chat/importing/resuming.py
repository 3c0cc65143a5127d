"""Starting imported jobs, and turning them into plain reminders."""

from bot.chat.buttons import UNDO
from bot.chat.capability import Capability, button
from bot.chat.paging import Page
from bot.chat.tasks import wording
from bot.chat.turn import Turn
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.importing import jobs
from core.importing.jobs import Pause
from core.schedule import tasks
from core.schedule.tasks import Kind, State
from core.text import counted, shorten
from models.schedule import Task

capability = Capability()
_MOST_NAMED = 20
_LEFT = {Pause.WAS_OFF: "switched off before the import", Pause.OVERDUE: "past their time"}


@capability.action("imported.resume")
@capability.phrase(r"(?:resume|start|unpause|enable) (?:all )?(?:of )?(?:my |the )?imported (?:jobs|tasks|reminders)")
def resume_all(turn: Turn) -> None:
    resumed, left = jobs.resume_all(turn.caller, turn.now), jobs.paused(turn.caller, turn.now)
    lines = [f"Resumed {counted(len(resumed), 'imported job')}." if resumed else "No imported job is waiting to start."]
    lines += [f"Still paused, as {why}: {_numbers(left[pause])}." for pause, why in _LEFT.items() if left[pause]]
    if len(lines) > 1:
        lines.append("/tasks resume and a number starts one.")
    if turn.install.models.default is None and (work := [task for task in resumed if task.kind == Kind.WORK]):
        lines.append(f"⚠️ There is no model to run {_numbers(work)}. /imported reminders makes them plain reminders.")
    undo = button(UNDO, "task.all", verb="pause", ids=[task.id for task in resumed])
    turn.say("\n".join(lines), Face("resuming", [undo]) if resumed else None)


@capability.action("imported.tasks")
def offer_reminders(turn: Turn, page: int = 1) -> None:
    turn.only_looked = True
    if not (found := jobs.convertible(turn.caller)):
        turn.say("No imported task is left to turn into a reminder.")
        return
    view = Page(len(found), page)
    lines = [f"**#{task.number}** {escape(shorten(task.title, 150))}" for task in found[view.rows]]
    buttons = [button(f"Reminder #{task.number}", "imported.convert", task=task.id).kept() for task in found[view.rows]]
    face = Face("imported tasks", [*buttons, *view.buttons("imported.tasks")], "imported:tasks", menu=True)
    turn.say("\n".join([f"**Which should just send its words, with no model?**{view.label}", *lines]), face)


@capability.phrase(
    r"(?:make|turn|convert|change) (?:task |job )?#?(?P<number>\d{1,9}) (?:into |to )?an? (?:plain |simple )?reminder"
)
def convert_numbered(turn: Turn, number: str) -> bool:
    if task := jobs.numbered(turn.caller, int(number)):
        _convert(turn, task.id)
    return task is not None


@capability.action("imported.convert")
def _convert(turn: Turn, task: str) -> None:
    before = tasks.get(turn.caller, task)
    undo = wording.undo("imported.revert", before, title=before.title, ledger_only=before.ledger_only)
    after = jobs.make_reminder(turn.caller, task, turn.now)
    resume = [button("Resume", "task.resume", task=task)] * (after.state == State.PAUSED)
    wording.receipt(turn, "Now a plain reminder", after, undo, *resume)


@capability.action("imported.revert")
def _revert(turn: Turn, task: str, title: str, ledger_only: bool) -> None:
    wording.receipt(turn, "A task again", jobs.make_task_again(turn.caller, task, title, ledger_only=ledger_only))


def _numbers(some: list[Task]) -> str:
    rest = f" and {len(some) - _MOST_NAMED:,} more" * (len(some) > _MOST_NAMED)
    return ", ".join(f"#{task.number}" for task in some[:_MOST_NAMED]) + rest
