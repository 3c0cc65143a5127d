"""Tool calls that wait for the person's say-so: in an unattended run, or after the model has read outside text."""

import json
from datetime import timedelta

from bot.chat.buttons import decline
from bot.chat.capability import Capability, Offer, button
from bot.chat.handoff import redoing
from bot.chat.turn import Turn, quoted
from core.agent.claims import requests
from core.agent.model import Json
from core.agent.tools import Result
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.people import tally
from core.schedule import runs, tasks
from models.keys import keyring
from models.schedule import Run

capability = Capability()
MOST_A_DAY = 5
_DAY = timedelta(days=1)
_LONGEST_DETAILS = 16_000  # characters; nobody can approve what they can't read
_ASKED = Result("Not done: the person has been asked to approve it. Say nothing more of it.", acted=True)
_NO = decline("No", "Not approved. Nothing was done.")


def in_talk(turn: Turn, offer: Offer, arguments: Json) -> Result | None:
    if not (offer.asks_first or _may_be_planted(turn, offer, arguments)):
        return None
    why = "" if offer.asks_first else "I've read text that you didn't write, so I'm asking first. "
    approve = button("Approve", "approve", tool=offer.tool.name, arguments=arguments)
    turn.say(
        f"{why}May I use {escape(offer.tool.name)}?{_details(arguments)}\n\nNothing has been done yet.",
        Face(offer.tool.name, [approve, _NO], asks=True, guarded=True),
    )
    return _ASKED


def in_run(turn: Turn, run: Run, offer: Offer, arguments: Json) -> Result | None:
    """A task that runs every minute asks for the same thing once a day, and for only a few things."""
    tool, task = offer.tool.name, runs.task_of(run)
    needed = _needed(turn, offer, arguments) if offer.tool.acts or offer.asks_first else None
    if needed is None or (task is not None and needed in task.approved.split()):
        turn.is_approved = True
        return None
    details = _details(arguments)
    runs.note(run, f"Asked for approval to use {escape(tool)}:{details}")
    today = f"approval:{run.origin}:{turn.now:%Y%m%d}"
    if not turn.is_watched:
        is_repeat = tally.add(f"{today}:{keyring.digest(tool + details)}", _DAY, turn.now) > 1
        if is_repeat or tally.add(today, _DAY, turn.now) > MOST_A_DAY:
            return Result("Not done: it needs an approval that the person has not given.", acted=True)
    buttons = [button("Approve", "approve", tool=tool, arguments=arguments)]
    if run.steps is None:
        always = {"task": run.origin, "prompt": run.title}
        buttons.append(button("Always for this task", "approve", tool=tool, arguments=arguments, always=always))
    turn.say(
        f"{quoted(run.title, 60)} wants to use {escape(tool)}:{details}\n\nNothing has been done yet.",
        Face(run.title, [*buttons, _NO], asks=True),
    )
    return _ASKED


@capability.action("approve")
def _approve(turn: Turn, tool: str, arguments: Json, always: dict[str, str] | None = None) -> None:
    offer = turn.install.face.offer(turn, tool)

    def remember(turn: Turn) -> None:
        if always is not None:
            task = tasks.get(turn.caller, always["task"])
            if task.title != always["prompt"]:
                raise Refusal("That task has been edited since it asked. It will ask again if it needs to.")
            task.change(approved=" ".join(sorted({*task.approved.split(), _needed(turn, offer, arguments) or tool})))

    remember(turn)
    turn.is_approved = True
    with redoing(remember):
        offer.run(turn, **arguments)


def _may_be_planted(turn: Turn, offer: Offer, arguments: Json) -> bool:
    """After a tool has read outside text, nothing goes ahead that a run would need an approval for.

    A reminder or a note that was asked for, in the person's own words, carries nothing of that text but a time.
    """
    exposure = turn.exposure
    if offer.guards_itself or not (offer.tool.acts and exposure.is_exposed):
        return False
    request = requests.understand(exposure.asked, attempted=False)
    is_wanted = bool(request.act or request.hinting)
    if exposure.are_own_words(" ".join(str(arguments.get(name, "")) for name in offer.adds)):
        return exposure.is_in_view and not is_wanted
    return not is_wanted or bool(exposure.readings and _needed(turn, offer, arguments))


def _needed(turn: Turn, offer: Offer, arguments: Json) -> str | None:
    """An approval names the tool, and its recipient if it has one."""
    tool, recipient = offer.tool.name, offer.approval(turn, **arguments)
    return None if recipient is None else f"{tool}:{keyring.digest(recipient)}" if recipient else tool


def _details(arguments: Json) -> str:
    shown = {
        name: one if isinstance(one, str) else json.dumps(one, ensure_ascii=False) for name, one in arguments.items()
    }
    if sum(len(name + text) for name, text in shown.items()) > _LONGEST_DETAILS:
        raise Refusal("That is too long to show for approval.")
    return "".join(f"\n- {escape(name)}: {quoted(text)}" for name, text in shown.items())
