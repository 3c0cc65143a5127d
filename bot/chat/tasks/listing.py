"""/tasks: what is set, a page at a time."""

from bot.chat.capability import Capability, button
from bot.chat.tasks import changing, wording
from bot.chat.turn import Turn, shorten
from core.delivery import outbox
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.schedule import tasks
from core.schedule.tasks import State
from models.delivery import Outbox
from models.schedule import Task

capability = Capability()
PAGE = 8
_USAGE = "Try /tasks, /tasks pause 2, /tasks resume 2 or /tasks delete 2."


@capability.command("tasks", "List, pause and delete reminders")
def command(turn: Turn, rest: str) -> None:
    verb, *words = rest.split() or ["list"]
    verb, name = verb.lower(), " ".join(words)
    if verb == "list" and not name:
        show(turn)
        # Asked in a group, a person's own reminders are shown only to them.
        if turn.caller.in_group and tasks.listed((private := turn.in_private()).caller).exists():
            show(private)
    elif verb not in changing.VERBS or not name:
        raise Refusal(f"I didn't follow that. {_USAGE}")
    elif name.lower() == "all":
        changing.act_on_all(turn, verb)
    elif found := tasks.search(turn.caller, name, turn.now):
        changing.act_on(turn, changing.VERBS[verb], found)
    else:
        raise Refusal(f"I found no reminder like “{shorten(name, 60)}”, so nothing was changed. /tasks lists them.")


@capability.phrase(
    r"(?:(?:list|show(?: me)?|what are|what're) )?(?:all )?(?:(?:my|our|the) )?(?:upcoming )?(?:reminders|tasks|alarms)"
    r"|(?:what|which) (?:reminders|tasks|alarms) (?:do (?:i|we) have|are set|have i (?:got|set))(?: set)?"
    r"|do (?:i|we) have any (?:reminders|tasks|alarms)(?: set)?"
)
def _by_words(turn: Turn) -> None:
    command(turn, "")


@capability.action("tasks.page")
def show(turn: Turn, page: int = 1, news: str = "", undo: Button | None = None) -> None:
    listed = tasks.listed(turn.caller)
    pages = -(-listed.count() // PAGE)
    page = max(1, min(page, pages))
    shown = list(listed.paginate(page, PAGE))
    undelivered = outbox.undelivered([task.id for task in shown])
    heading = "**This group's reminders**" if turn.caller.in_group else "**Your reminders**"
    if pages > 1:
        heading += f" (page {page} of {pages})"
    if not shown:
        heading = f"{'This group has' if turn.caller.in_group else 'You have'} no reminders."
    entries = [_entry(turn, task, undelivered.get(task.id)) for task in shown]
    buttons = [one for task in shown for one in _controls(task, page)]
    buttons += [button("Previous", "tasks.page", page=page - 1)] * (page > 1)
    buttons += [button("Next", "tasks.page", page=page + 1)] * (page < pages)
    buttons += [undo] if undo else []
    subject = f"tasks:{turn.place.chat.id}:{turn.place.thread}"  # so that a new list takes over from the last
    turn.say("\n\n".join(filter(None, [news, heading, *entries])), Face("the list", buttons, subject))


@capability.action("tasks.change")
def _change(turn: Turn, verb: str, task: str, page: int) -> None:
    """Change a reminder and draw the list again, in place."""
    found = tasks.get(turn.caller, task)
    undo = wording.undo("task.restore", found, state=found.state) if verb == "delete" else None
    {"pause": tasks.pause, "resume": tasks.resume, "delete": tasks.delete}[verb](found, turn.now)
    show(turn, page, f"{verb.title()}d: {wording.title(found, 80)}", undo)


def _entry(turn: Turn, task: Task, undelivered: Outbox | None) -> str:
    lines = [f"**#{task.number}** {escape(shorten(task.title, 150))}", wording.status(turn, task)]
    if undelivered is not None:
        outcome = "Failed" if undelivered.state == outbox.FAILED else "Not delivered yet"
        lines.append(f"⚠️ {outcome}" + (f": {escape(undelivered.problem)}" if undelivered.problem else ""))
    return "\n".join(lines)


def _controls(task: Task, page: int) -> list[Button]:
    verbs = {State.ACTIVE: ["pause"], State.PAUSED: ["resume"]}.get(State(task.state), [])
    return [
        button(f"{verb.title()} #{task.number}", "tasks.change", verb=verb, task=task.id, page=page)
        for verb in [*verbs, "delete"]
    ]
