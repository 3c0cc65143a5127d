"""Starting and stopping work, and reading what came of it."""

from bot.chat.capability import Capability, button
from bot.chat.paging import Page
from bot.chat.projects import progress, wording
from bot.chat.projects.foreman import Foreman
from bot.chat.turn import Turn
from core.delivery.markdown import escape
from core.errors import Refusal
from core.projects import goals, projects, sessions
from core.schedule.timing import moment_text
from core.text import shorten

capability = Capability(workers=[Foreman])


@capability.action("work.start")
def start(turn: Turn, project: str, goal: str | None = None, task: str = "") -> None:
    aim = goals.get(turn.caller, goal) if goal else None
    found = projects.get(turn.caller, aim.project_id if aim else project)
    session = sessions.start(turn.caller, found, aim, task, turn.install.models, turn.meter, turn.now)
    turn.say(progress.card(session), progress.face(session))


@capability.action("work.stop")
def _stop(turn: Turn, session: str) -> None:
    sessions.stop(found := sessions.get(turn.caller, session), turn.now)
    progress.tell_result(turn, found)


def stop_on(turn: Turn, project: str) -> None:
    busy = [one for one in sessions.working(turn.caller) if one.project_id == project]
    if not busy:
        raise Refusal("No work is under way on that project.")
    _stop(turn, busy[0].id)


@capability.action("work.list")
def show_all(turn: Turn, project: str, page: int = 1) -> None:
    found = projects.get(turn.caller, project)
    kept = sessions.of(found)
    paging = Page(len(kept), page)
    lines = [
        f"**#{one.number}** {escape(shorten(one.task, 60))} · {one.state} · "
        f"{moment_text(one.started_at, turn.zone, turn.now)}"
        for one in kept[paging.rows]
    ]
    buttons = [button(f"Open #{one.number}", "work.open", session=one.id).kept() for one in kept[paging.rows]]
    lines = [f"{wording.title(found)}: work sessions{paging.label}", *(lines or ["None yet."])]
    wording.menu(turn, found, lines, *buttons, *paging.buttons("work.list", project=project), wording.back(found))


@capability.action("work.open")
def _open(turn: Turn, session: str) -> None:
    turn.only_looked = True
    found = sessions.get(turn.caller, session)
    if found.state == sessions.State.WORKING:
        turn.say(progress.card(found), progress.face(found))
    else:
        progress.tell_result(turn, found)
