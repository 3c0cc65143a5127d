"""/routines: named sequences of steps, started by a phrase, a button or a webhook."""

import re

from bot.chat.buttons import UNDO, confirm, menu
from bot.chat.capability import Capability, button, misused, more_in_help
from bot.chat.paging import Page
from bot.chat.turn import Turn, first_word, quoted
from core.agent.claims import Fact
from core.agent.tools import Result
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.schedule import routines, runs, steps
from core.schedule.runs import Trigger
from core.schedule.steps import Step
from core.text import counted, shorten
from models.schedule import Routine

capability = Capability()
_BY_WORDS = re.compile(
    r"(?is)(?:please )?(?:create|make|add|save)(?: me)? an? (?:new )?routine "
    r"(?:called |named |(?!for\b))([^:\n]{1,60}[:\n].+)"
)
_USAGE = """\
/routines new bedtime: say lock the door; wait 10 minutes; say lights out
/routines edit bedtime: briefing; ask any news; remind me at 7 to get up
/routines phrase bedtime: off to bed
/routines test bedtime (or run, stop, webhook, delete)"""


@capability.command(
    "routines",
    "Saved sequences of steps",
    usage=_USAGE,
    bare=r"(?:list|new|create|add|edit|phrase|run|start|test|stop|webhook|delete|show)\b.*",
)
def _command(turn: Turn, rest: str) -> None:
    turn = turn.step_aside()
    verb, argument = first_word(rest)
    name, body = (*(part.strip(' "“”') for part in re.split(r"[:\n]", argument, maxsplit=1)), "")[:2]
    simple = {"run": start, "start": start, "test": _test, "stop": _stop, "webhook": _webhook, "delete": _ask_to_delete}
    match verb:
        case "" | "list":
            _list(turn)
        case "new" | "create" | "add" if body:
            routine = routines.create(turn.caller, name, steps.read(body, turn.asked_at))
            _show(turn, routine.id, "New routine: ", button(UNDO, "routine.delete", routine=routine.id))
        case "edit" if body:
            _replace_steps(turn, _find(turn, name).id, steps.read(body, turn.asked_at))
        case "phrase" if body:
            _set_phrase(turn, _find(turn, name).id, body)
        case _ if verb in simple and name:
            simple[verb](turn, _find(turn, name).id)
        case _ if found := routines.named(turn.caller, name if verb in ("show", "edit") else rest):
            _show(turn, found.id)
        case _:
            misused(turn, "routines")


@capability.listener
def _hear_phrase(turn: Turn, text: str) -> bool:
    routine = routines.started_by(turn.caller, text)
    if routine is not None:
        start(turn, routine.id)
    return routine is not None


@capability.listener
def _create_by_words(turn: Turn, text: str) -> bool:
    if asked := _BY_WORDS.fullmatch(text):
        _command(turn, f"new {asked[1]}")
    return asked is not None


@capability.phrase(
    r"(?P<verb>run|start|test|stop|delete) (?:my |the )?(?:(?P<name>.+?) routine|routine (?P<after>.+?))"
)
def _by_words(turn: Turn, verb: str, name: str, after: str) -> bool:
    known = routines.named(turn.caller, name or after) is not None
    if known:
        _command(turn, f"{verb} {name or after}")
    return known


@capability.phrase(r"(?:(?:list|show(?: me)?|what are) )?(?:my )?routines")
def _list_by_words(turn: Turn) -> None:
    _command(turn, "")


@capability.tool(
    "Start one of the person's routines.",
    acts=True,
    applies=lambda turn: bool(routines.everyone(turn.caller)),
    name="Its name",
)
def run_routine(turn: Turn, name: str) -> Result:
    routine = routines.named(turn.caller, name)
    if routine is None:
        raise Refusal(f"Their routines are: {', '.join(one.name for one in routines.everyone(turn.caller))}.")
    start(turn, routine.id)
    return Result("Started.", [Fact(routine.name, None, deed="started")], acted=True)


@capability.action("routine.start")
def start(turn: Turn, routine: str, trigger: Trigger = Trigger.PERSON) -> None:
    found = routines.get(turn.caller, routine)
    runs.of_routine(found, turn.place, trigger, turn.now)
    text = (
        f"Testing {quoted(found.name)}, without its waits."
        if trigger == Trigger.TEST
        else f"Started {quoted(found.name)}."
    )
    waits = trigger != Trigger.TEST and any(step["do"] == steps.Action.WAIT for step in found.steps)
    turn.say(
        text,
        Face(found.name, [button("Stop", "routine.stop", routine=routine)], f"started:{routine}") if waits else None,
    )


@capability.action("routine.test")
def _test(turn: Turn, routine: str) -> None:
    start(turn, routine, Trigger.TEST)


@capability.action("routine.stop")
def _stop(turn: Turn, routine: str) -> None:
    found = routines.get(turn.caller, routine)
    turn.say(
        f"Stopped {quoted(found.name)}." if routines.stop(found, turn.now) else f"{quoted(found.name)} isn't running."
    )


@capability.action("routine.steps")
def _replace_steps(turn: Turn, routine: str, new: list[Step]) -> None:
    found = routines.get(turn.caller, routine)
    undo = button(UNDO, "routine.steps", routine=routine, new=found.steps)
    found.change(steps=new)
    _show(turn, routine, "Changed: ", undo)


@capability.action("routine.phrase")
def _set_phrase(turn: Turn, routine: str, phrase: str) -> None:
    found = routines.get(turn.caller, routine)
    undo = button(UNDO, "routine.phrase", routine=routine, phrase=found.phrase)
    routines.set_phrase(turn.caller, found, phrase)
    _show(turn, routine, "Changed: ", undo)


@capability.action("routine.webhook")
def _webhook(turn: Turn, routine: str) -> None:
    found = routines.get(turn.caller, routine)
    command = (
        f'curl -X POST -H "Authorization: Bearer {routines.new_secret(found)}" {turn.install.web_url}/hooks/routine'
    )
    turn.say(
        f"This starts {quoted(found.name)}:\n```\n{command}\n```\n"
        "I can't show the secret again, and any earlier one has stopped working.",
        Face(found.name, [button("Turn off", "routine.unhook", routine=routine)], f"hook:{routine}"),
    )


@capability.action("routine.unhook")
def _unhook(turn: Turn, routine: str) -> None:
    found = routines.get(turn.caller, routine)
    found.change(secret_digest=None)
    turn.say(f"The webhook for {quoted(found.name)} is off.")


@capability.action("routine.confirm_delete")
def _ask_to_delete(turn: Turn, routine: str) -> None:
    name = routines.get(turn.caller, routine).name
    confirm(turn, f"Delete the routine {quoted(name)}?", button("Delete", "routine.delete", routine=routine), name)


@capability.action("routine.delete")
def _delete(turn: Turn, routine: str) -> None:
    found = routines.get(turn.caller, routine)
    name = found.name
    schedules = routines.delete(turn.caller, found, turn.now)
    turn.say(
        f"Deleted the routine {quoted(name)}" + (f", and its {counted(schedules, 'schedule')}." if schedules else ".")
    )


@capability.action("routine.show")
def _show(turn: Turn, routine: str, news: str = "", undo: Button | None = None) -> None:
    turn.only_looked = undo is None
    found = routines.get(turn.caller, routine)
    lines = [f"{number}. {escape(shorten(steps.words(step), 150))}" for number, step in enumerate(found.steps, start=1)]
    starts = f"Say {quoted(found.phrase)} to start it." + " Its webhook is on." * (found.secret_digest is not None)
    actions = {
        "Run": "routine.start",
        "Test": "routine.test",
        "Webhook": "routine.webhook",
        "Delete": "routine.confirm_delete",
    }
    buttons = [button(label, action, routine=routine).kept() for label, action in actions.items()]
    turn.say(
        "\n".join([f"{news}**{escape(found.name)}**", *lines, "", starts]),
        menu(found.name, buttons, routine, undo),
    )


@capability.action("routine.list")
def _list(turn: Turn, page: int = 1) -> None:
    turn.only_looked = True
    if not (found := routines.everyone(turn.caller)):
        example = "create a routine called bedtime: say lock the door; wait 10 minutes; say lights out"
        turn.say(f"You have no routines. Try “{example}”.")
        return
    paging = Page(len(found), page)
    mine = found[paging.rows]
    lines = [
        f"- **{escape(one.name)}**: {counted(len(one.steps), 'step')}, started by {quoted(one.phrase)}" for one in mine
    ]
    buttons = [
        button(f"{label} {shorten(one.name, 40)}", action, routine=one.id).kept()
        for one in mine
        for label, action in (("Run", "routine.start"), ("Open", "routine.show"))
    ]
    text = "\n".join([f"**Your routines**{paging.label}", *lines, "", more_in_help("routines")])
    turn.say(text, menu("routines", [*buttons, *paging.buttons("routine.list")], "routines"))


def _find(turn: Turn, name: str) -> Routine:
    routine = routines.named(turn.caller, name)
    if routine is None:
        raise Refusal(f"You have no routine called “{shorten(name, 40)}”. /routines lists them.")
    return routine
