""" "Make this a recurring task?", after the third like request in a row."""

from collections.abc import Sequence
from datetime import time, timedelta

from bot.chat.capability import Capability, button
from bot.chat.handoff import redoing
from bot.chat.tasks import wording
from bot.chat.turn import Turn, quoted
from bot.chat.watches import setting as watching
from core.agent import agents
from core.delivery.cards import Face
from core.errors import Refusal
from core.schedule import friction, grammar, tasks
from core.schedule.tasks import Draft, Kind
from core.schedule.timing import Daily, Once, Repeat
from models.schedule import Proposal

capability = Capability()
USUAL_TIME = time(9)


def consider(turn: Turn, requests: Sequence[str]) -> None:
    if proposal := friction.notice(turn.caller, requests, turn.now):
        show(turn, proposal.id)


@capability.action("proposal.show")
def show(turn: Turn, proposal: str) -> None:
    from core.watch import questions  # slow to import

    request = _open(turn, proposal).request
    buttons = [
        button("Schedule daily", "proposal.accept", proposal=proposal, agent=agents.current(turn.person).id),
        button("No, just this once", "proposal.decline", proposal=proposal).declining(),
    ]
    text = f"Make this a recurring task? {quoted(request, 200)}, every day at {_time_of(request):%H:%M}."
    if questions.wish_in(request) or questions.awaits_something(request):
        buttons.insert(0, button("Watch for it", "proposal.watch", proposal=proposal))
        text += " Or I can watch for it, and write only when there is news."
    turn.say(text, Face(request, buttons, subject=proposal, asks=True))


@capability.action("proposal.accept")
def _accept(turn: Turn, proposal: str, agent: str) -> None:
    found = _open(turn, proposal)
    daily = Repeat(Daily(), (_time_of(found.request),), turn.asked_at.date(), turn.zone)
    draft = Draft(found.request, Kind.WORK, agents.get(agent).id)
    task = tasks.create(turn.caller, draft, daily, turn.asked_at, turn.now)
    friction.close(found, turn.now)
    wording.receipt(turn, "✓ Accepted", task, wording.undo("task.delete", task))


@capability.action("proposal.watch")
def _watch(turn: Turn, proposal: str) -> None:
    """If the request names nothing to read, the agent picks the source, in a run that may set a watch unasked."""
    from core.watch import questions

    def close(turn: Turn) -> None:
        friction.close(_open(turn, proposal), turn.now)

    request = _open(turn, proposal).request
    close(turn)
    if wish := questions.wish_in(request):
        with redoing(close):
            watching.begin(turn, watching.draft_of(turn, wish))
        return
    draft = Draft(f"Set a watch for: {request}"[: tasks.LONGEST_TITLE], Kind.WORK, agents.current(turn.person).id)
    task = tasks.create(turn.caller, draft, Once(turn.now, turn.zone), turn.now - timedelta(seconds=1), turn.now)
    task.change(approved="set_watch")
    turn.say("✓ Accepted. Setting it up…")


@capability.action("proposal.decline")
def _decline(turn: Turn, proposal: str) -> None:
    friction.close(_open(turn, proposal), turn.now)
    turn.say("All right. I won't ask about that for a day.")


def _open(turn: Turn, proposal_id: str) -> Proposal:
    for proposal in friction.still_open(turn.caller, turn.now):
        if proposal.id == proposal_id:
            return proposal
    raise Refusal("That offer has been answered, or has expired.")


def _time_of(request: str) -> time:
    return grammar.clock_mentioned(request) or USUAL_TIME
