"""/runs: what ran, how it went, and what it said."""

from datetime import timedelta

from bot.chat import paging
from bot.chat.agent import brief
from bot.chat.capability import Capability, button, misused
from bot.chat.turn import Turn, quoted
from channels.markup import render
from core.agent import agents, history
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.memory import schemas
from core.schedule import outlook, runs
from core.schedule.runs import Status
from core.text import shorten
from models.schedule import Run

capability = Capability()
_EXCERPT = 120


@capability.command("runs", "See how tasks and routines went", usage="/runs 3", bare=r"#?\d+")
def _command(turn: Turn, rest: str) -> None:
    number = rest.strip().lstrip("#")
    if not number:
        return show(turn)
    if not number.isdecimal():
        return misused(turn, "runs")
    found = [run for run in runs.ledger(turn.caller, turn.now) if str(run.serial) == number]
    if not found:
        raise Refusal("There is no such run. /runs lists them.")
    return _open(turn, found[0].id)


@capability.phrase(
    r"(?:(?:show|list|open)(?: me)? )?(?:my |the )?(?:(?:recent |task )?runs|(?:task |run )?ledger)|how did my tasks go"
)
def _by_words(turn: Turn) -> None:
    _command(turn, "")


@capability.action("runs.page")
def show(turn: Turn, page: int = 1, origin: str | None = None) -> None:
    """`origin` narrows it to the history of one task or routine."""
    entries = runs.ledger(turn.caller, turn.now, origin)
    turn.only_looked = True
    if not entries:
        turn.say("Nothing has run in the last 30 days. Reminders aren't listed here, only tasks and routines.")
        return
    view = paging.Page(len(entries), page)
    shown = entries[view.rows]
    lines = [f"{_summary(turn, run)}\n{_gist(run.outcome)}".strip() for run in shown]
    buttons = [button(f"Open #{run.serial}", "runs.open", run=run.id).kept() for run in shown if run.outcome]
    face = Face(
        "the runs", [*buttons, *view.buttons("runs.page", origin=origin)], f"runs:{turn.place.thread}", menu=True
    )
    turn.say("\n\n".join([f"**Ledger of runs**{view.label}", *lines]), face)


@capability.action("runs.open")
def _open(turn: Turn, run: str) -> None:
    turn.only_looked = True
    found = runs.get(turn.caller, run)
    note = f"\n\n_This is an excerpt: the first {runs.LONGEST_OUTCOME:,} characters._" if found.is_excerpt else ""
    turn.say(
        f"{_summary(turn, found)}\n\n{found.outcome}{note}",
        Face(found.title, [button("Discuss", "runs.discuss", run=run).kept()]),
    )


@capability.action("runs.discuss")
def _discuss(turn: Turn, run: str) -> None:
    """Runs stay out of the conversation until the person brings one in, by this or by replying to it."""
    found = runs.get(turn.caller, run)
    exchange = [
        brief.with_heading(turn, found.title, "a scheduled run"),
        {"role": "assistant", "content": found.outcome},
    ]
    agent = agents.current(turn.person)
    history.remember(turn.caller, agent.id, exchange, turn.now, briefly=schemas.keeps_briefly(agent))
    turn.say(f"Go ahead: I have the result of {quoted(found.title, 60)} in mind.")


@capability.section
def _trouble(turn: Turn) -> tuple[str, list[str]]:
    unwell = runs.ended_as(
        turn.caller, [Status.FAILED, Status.MISSED, Status.INTERRUPTED, Status.SKIPPED], turn.now - timedelta(days=1)
    )
    latest = {run.origin: run for run in unwell}
    return "Runs that went wrong in the last day", [f"{quoted(run.title, 60)}: {run.state}" for run in latest.values()]


def _gist(markdown: str) -> str:
    """A line of a result. Cut Markdown may not be well formed, so it is shown as plain words."""
    return escape(shorten(render(markdown[: 10 * _EXCERPT]).text.replace("\n\n", " · "), _EXCERPT))


def _summary(turn: Turn, run: Run) -> str:
    details = [outlook.status_of(run), *outlook.details_of(run, turn.zone, turn.now)]
    return f"**#{run.serial}** {escape(shorten(run.title, 60))}\n{escape(' · '.join(details))}"
