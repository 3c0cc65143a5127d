"""/imported: what came from another assistant, and what is left to do about it."""

import re
from functools import partial

from bot.chat.capability import Capability, button, misused
from bot.chat.importing import resuming, reviewing
from bot.chat.turn import Turn, first_word
from bot.importing.desk import ImportDesk
from core.delivery.cards import Face
from core.errors import Refusal
from core.importing import jobs, staging
from core.importing.jobs import Pause
from core.text import counted

_overview = Capability()
_USAGE = """\
/imported resume
/imported reminder 3
/imported review (or show 2)
/imported keep 1 4-6 (or discard; or all)"""


@_overview.command(
    "imported",
    "Jobs and memory from another assistant",
    usage=_USAGE,
    bare=r"resume(?: all)?|review|reminders?|(?:reminder|show|keep|discard) (?:all|[#\d].*)",
)
def _command(turn: Turn, rest: str) -> None:
    verb, rest = first_word(rest)
    number = re.fullmatch(r"#?(\d{1,9})", rest)
    if not verb:
        turn.only_looked = True
        overview(turn)
    elif verb == "resume" and rest.lower() in ("", "all"):
        resuming.resume_all(turn)
    elif verb in ("reminder", "reminders") and not rest:
        resuming.offer_reminders(turn)
    elif verb == "reminder" and number:
        if not resuming.convert_numbered(turn, number[1]):
            raise Refusal(f"#{number[1]} is not one of your imported jobs. /tasks shows their numbers.")
    elif verb in ("review", "memory"):
        reviewing.show(turn.step_aside())
    elif verb == "show" and number:
        reviewing.show_one(turn.step_aside(), int(number[1]))
    elif verb in ("keep", "discard") and re.fullmatch(reviewing.WHICH, rest):
        reviewing.decide(turn.step_aside(), verb, rest)
    else:
        misused(turn, "imported")


@_overview.phrase(
    r"what (?:was|did (?:you|i)|have you) import(?:ed)?"
    r"|(?:show|list)(?: me)? (?:my|the) import(?:s|ed (?:jobs|tasks))"
)
def _by_words(turn: Turn) -> None:
    _command(turn, "")


def overview(turn: Turn, peer: str = "") -> None:
    """Counts only, as it is also sent unasked."""
    paused = jobs.paused(turn.caller, turn.now)
    parts, buttons = [], []
    if total := sum(map(len, paused.values())):
        parts.append(
            f"{counted(total, 'job')} paused in /tasks, so that nothing comes twice. "
            "Once the old assistant is stopped, /imported resume starts them."
        )
    if paused[Pause.READY]:
        buttons.append(button("Resume all", "imported.resume").kept())
    if convertible := jobs.convertible(turn.caller):
        number = convertible[0].number
        parts.append(
            "A task is run by a model. If one should just send its words, make it a plain reminder: "
            f"/imported reminder {number} does that for #{number}."
        )
        buttons.append(button("Make reminders", "imported.tasks").kept())
    if not turn.caller.in_group and (waiting := staging.count(turn.person)):
        parts.append(
            f"{reviewing.entries(waiting)} of memory to review, with /imported review. I use none until you keep it, "
            f"and delete what is still unreviewed after {staging.WAITS.days} days."
        )
        buttons.append(button("Review memory", "imported.page").kept())
    if not parts:
        turn.say("Nothing imported is waiting. On my machine, `troth import` brings in OpenClaw, Hermes or nanobot.")
        return
    heading = f"**Imported from {peer}**" if peer else "**Imported**"
    turn.say("\n\n".join([heading, *parts]), Face("the import", buttons, "imported", menu=True) if buttons else None)


capability = Capability.of(
    Capability(workers=[partial(ImportDesk, greet=overview)], sweeps=[jobs.sweep, staging.sweep]),
    _overview,
    resuming.capability,
    reviewing.capability,
)
