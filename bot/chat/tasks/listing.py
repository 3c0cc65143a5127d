"""/tasks: what is set, a page at a time."""

from bot.chat import paging
from bot.chat.buttons import menu
from bot.chat.capability import Capability, button, misused
from bot.chat.tasks import changing, details, drafting, others, pointing, setting, skipping, wording
from bot.chat.turn import Turn, first_word, quoted
from core.delivery import outbox
from core.delivery.cards import Button
from core.delivery.markdown import escape
from core.errors import Refusal
from core.people.roles import Role
from core.schedule import friction, holds, outlook, search, tasks
from core.schedule.tasks import Kind, State
from core.text import shorten
from models.delivery import Outbox
from models.schedule import Task

capability = Capability()
_VERBS = changing.VERBS | {"skip": "skip", "run": "run", "history": "history", "show": "show", "open": "show"}
_USAGE = """\
/tasks 2
/tasks pause 2 (or resume, skip, delete, run, history; a word of it does for the number)
/tasks edit 2 Friday at 3pm (or text and new words, agent and a name, missed run, results ledger)
/tasks new every Monday at 9 suggest three dinners
/tasks delete all"""


@capability.command(
    "tasks",
    "List and change reminders and tasks",
    usage=_USAGE,
    bare=rf"#?\d+|(?:list|new|add|create|edit|{'|'.join(_VERBS)})\b.*",
    role=Role.GUEST,
)
@capability.command("reminders", None, like="tasks", role=Role.GUEST)
def command(turn: Turn, rest: str) -> None:
    verb, name = first_word(rest)
    if verb in ("", "list"):
        show(turn)
        # Asked in a group, a person's own are shown only to them.
        if turn.caller.in_group and tasks.listed((private := turn.in_private()).caller).exists():
            show(private)
    elif verb in ("new", "add", "create"):
        if not setting.take(turn, drafting.read(turn, name, command=True, as_work=True)):
            raise Refusal("Tell me when and what, such as /tasks new every Monday at 9 suggest three dinners.")
    elif verb == "edit" and name:
        number, change = first_word(name)
        details.edit(turn, _find(turn, number), change)
    elif verb in changing.VERBS and name.lower() == "all":
        changing.act_on_all(turn, verb)
    elif verb in _VERBS and name:
        _act_on(turn, _VERBS[verb], name)
    elif rest.lstrip("#").isdecimal():
        changing.act_on(turn, "show", _find(turn, rest))
    elif found := search.by_name(turn.caller, rest, turn.now):
        changing.act_on(turn, "show", found)
    else:
        misused(turn, "tasks")


@capability.phrase(
    r"(?:(?:list|show(?: me)?|what are|what're) )?(?:all )?(?:(?:my|our|the) )?"
    r"(?:upcoming |scheduled )?(?:reminders|tasks|alarms)"
    r"|(?:what|which) (?:reminders|tasks|alarms) (?:do (?:i|we) have|are set|have i (?:got|set))(?: set)?"
    r"|do (?:i|we) have any (?:reminders|tasks|alarms)(?: set)?"
)
def _by_words(turn: Turn) -> None:
    command(turn, "")


@capability.action("tasks.page")
def show(turn: Turn, page: int = 1, news: str = "", undo: Button | None = None) -> None:
    turn.only_looked = undo is None
    listed = tasks.listed(turn.caller)
    own_count, from_others = listed.count(), holds.from_others(turn.caller)
    view = paging.Page(own_count + len(from_others), page)
    shown = list(listed.paginate(view.number, paging.SIZE))
    undelivered = outbox.undelivered([task.id for task in shown])
    whose, have = ("This group's", "This group has") if turn.caller.in_group else ("Your", "You have")
    heading = f"**{whose} reminders and tasks**{view.label}" if own_count or from_others else f"{have} no reminders."
    entries = [_entry(turn, task, undelivered.get(task.id)) for task in shown]
    buttons = [one for task in shown for one in _controls(task, view.number)]
    for number, task in enumerate(
        from_others[max(0, view.rows.start - own_count) : max(0, view.rows.stop - own_count)], start=1
    ):
        entries.append(f"{others.describe(task)}\n{wording.when(turn, task)}")
        buttons.append(button(f"Stop {number}: {shorten(task.title, 20)}", "others.drop", task=task.id).kept())
    for number, proposal in enumerate(friction.still_open(turn.caller, turn.now)[: paging.SIZE], start=1):
        entries.append(f"Proposal {number}: make {quoted(proposal.request, 80)} a daily task?")
        buttons.append(button(f"Proposal {number}", "proposal.show", proposal=proposal.id).kept())
    face = menu("the list", [*buttons, *view.buttons("tasks.page")], f"tasks:{turn.place.thread}", undo)
    turn.say("\n\n".join(filter(None, [news, heading, *entries])), face)


@capability.action("tasks.change")
def _change(turn: Turn, verb: str, task: str, page: int) -> None:
    """Change a task and draw the list again, in place."""
    found = tasks.get(turn.caller, task)
    undo = changing.apply(turn, verb, [found])
    show(turn, page, f"{verb.title()}d: {wording.title(found, 80)}", undo)


def _act_on(turn: Turn, verb: str, name: str) -> None:
    number, which = first_word(name)
    if verb == "skip" and number.lstrip("#").isdecimal():
        skipping.act_on(turn, verb, _find(turn, number), which=which)
    else:
        changing.act_on(turn, verb, _find(turn, name), name)


def _find(turn: Turn, name: str) -> list[Task]:
    found = search.by_name(turn.caller, name, turn.now)
    if not found:
        raise Refusal(pointing.not_found(name))
    return found


def _entry(turn: Turn, task: Task, undelivered: Outbox | None) -> str:
    lines = [f"**#{task.number}** {escape(shorten(task.title, 150))}", wording.status(turn, task)]
    if undelivered is not None:
        lines.append(f"⚠️ {escape(outlook.trouble(undelivered))}")
    return "\n".join(lines)


def _controls(task: Task, page: int) -> list[Button]:
    verbs = {State.FINISHED: [], State.PAUSED: ["resume"]}.get(State(task.state), ["pause"])
    controls = [
        button(f"{verb.title()} #{task.number}", "tasks.change", verb=verb, task=task.id, page=page)
        for verb in [*verbs, "delete"]
    ]
    if task.kind != Kind.REMINDER:
        controls += [
            button(f"{verb} #{task.number}", action, task=task.id).kept()
            for verb, action in (("Run", "task.run"), ("Open", "task.show"))
        ]
    return controls
