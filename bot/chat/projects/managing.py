"""A project's life: new, selected, closed, archived, deleted."""

from collections.abc import Mapping

from bot.chat.buttons import UNDO, confirm
from bot.chat.capability import Capability, button
from bot.chat.projects import asking, forms, pointing, status, wording
from bot.chat.turn import Turn
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.projects import goals, projects, recall, sessions, upkeep  # noqa: F401 (recall registers itself)
from core.text import counted
from models.projects import Project

capability = Capability(sweeps=[upkeep.sweep])


@capability.action("project.ask_name")
def ask_name(turn: Turn) -> None:
    projects.require(turn.caller)
    question = "What is the project called? On the lines below its name you can list what would show that it is done."
    asking.ask(turn, question, "a new project", button("", "project.new"))


@asking.answer(capability, "project.new")
def create_from(turn: Turn, text: str) -> None:
    create(turn, forms.project(text))


def create(turn: Turn, parts: Mapping[str, str]) -> Project:
    project = projects.create(turn.caller, parts, turn.now)
    projects.select(turn.caller, project)
    welcome(turn, project, ["Project started."])
    return project


def welcome(turn: Turn, project: Project, opening: list[str]) -> None:
    undo = button(UNDO, "project.take_back", project=project.id, revision=project.revision)
    face = Face(projects.name_of(project), [*(one.kept() for one in status.buttons(project)), undo], project.id)
    turn.say("\n".join([*opening, "", *status.card(turn, project)]), face)


@capability.action("project.take_back")
def _take_back(turn: Turn, project: str, revision: int) -> None:
    found = projects.get(turn.caller, project)
    has_newer_goals = any(goal.changed_at > found.changed_at for goal in goals.of(found))
    if found.revision != revision or has_newer_goals or sessions.of(found):
        ask_delete(turn, project)
    else:
        _delete(turn, project)


@capability.action("project.select")
def select(turn: Turn, project: str) -> None:
    found, before = projects.get(turn.caller, project), projects.selected(turn.caller)
    projects.select(turn.caller, found)
    undo = button(UNDO, "project.select" if before else "project.deselect", project=(before or found).id)
    lines = [f"Selected {wording.title(found)}. The model is told its contract, focus and goals with each message."]
    wording.receipt(turn, found, lines, undo)


@capability.action("project.deselect")
def deselect(turn: Turn, project: str = "") -> None:
    found = projects.selected(turn.caller)
    if found is None or project not in ("", found.id):
        raise Refusal("That project isn't selected." if project else "No project is selected.")
    projects.select(turn.caller, None)
    lines = [f"{wording.title(found)} is no longer selected. Nothing in it has changed."]
    wording.receipt(turn, found, lines, button(UNDO, "project.select", project=found.id))


@capability.action("project.close")
def close(turn: Turn, project: str) -> None:
    found = projects.get(turn.caller, project)
    undo = button(UNDO, "project.reopen", project=project, selects=found == projects.selected(turn.caller))
    projects.close(found, turn.now)
    criteria = enumerate(projects.sheet_of(found).criteria, start=1)
    lines = [f"Closed {wording.title(found)}.", *(wording.criterion_line(*one) for one in criteria)]
    if still_open := sum(map(projects.is_live, projects.children(found))):
        lines.append(f"Still open under it: {counted(still_open, 'project')}.")
    wording.receipt(turn, found, lines + _dormant(found), undo)


@capability.action("project.reopen")
def reopen(turn: Turn, project: str, selects: bool = False) -> None:
    found = projects.get(turn.caller, project)
    projects.reopen(found, turn.now)
    if selects:
        projects.select(turn.caller, found)
    lines = [f"Reopened {wording.title(found)}.", *wording.progress_lines(found)]
    wording.receipt(
        turn,
        found,
        lines,
        button("Select", "project.select", project=project),
        button(UNDO, "project.close", project=project),
    )


@capability.action("project.archive")
def archive(turn: Turn, project: str) -> None:
    found = projects.get(turn.caller, project)
    undo = button(UNDO, "project.unarchive", project=project, selects=found == projects.selected(turn.caller))
    projects.archive(found, turn.now)
    lines = [f"Archived {wording.title(found)}. Nothing in it is erased.", *_dormant(found)]
    wording.receipt(turn, found, lines, undo)


@capability.action("project.unarchive")
def unarchive(turn: Turn, project: str, selects: bool = False) -> None:
    found = projects.get(turn.caller, project)
    projects.unarchive(found, turn.now)
    if selects:
        projects.select(turn.caller, found)
    lines = [f"{wording.title(found)} is out of the archive{', and still closed' * found.is_closed}."]
    wording.receipt(turn, found, lines, button(UNDO, "project.archive", project=project))


@capability.action("project.ask_delete")
def ask_delete(turn: Turn, project: str) -> None:
    found = projects.get(turn.caller, project)
    question = f"Delete {wording.title(found)}, with its evidence, files, goals and drafts?"
    confirm(turn, question, button("Delete it", "project.delete", project=project), projects.name_of(found), project)


@capability.action("project.delete")
def _delete(turn: Turn, project: str) -> None:
    found = projects.get(turn.caller, project)
    projects.delete(found, turn.now)
    turn.say(f"Deleted {wording.title(found)}.")


@capability.action("project.parent")
def set_parent(turn: Turn, project: str, name: str) -> None:
    found = projects.get(turn.caller, project)
    if not name:
        raise Refusal("Name the project that it goes under, or say none.")
    before, parent = found.parent, None if forms.is_nothing(name) else pointing.project(turn, name)
    projects.set_parent(found, parent, turn.now)
    lines = [f"{wording.title(found)} is now under {wording.title(parent) if parent else 'no other project'}."]
    undo = button(UNDO, "project.parent", project=project, name=str(before.number) if before else "none")
    wording.receipt(turn, found, lines, undo)


@capability.action("project.lead")
def set_lead(turn: Turn, project: str, name: str) -> None:
    found = projects.get(turn.caller, project)
    undo = button(UNDO, "project.lead", project=project, name=projects.lead_of(found).name)
    agent = projects.set_lead(found, name)
    wording.receipt(turn, found, [f"Work on {wording.title(found)} is now led by {escape(agent.name)}."], undo)


def _dormant(project: Project) -> list[str]:
    active = sum(goal.state == goals.State.ACTIVE for goal in goals.of(project))
    return [f"I'll say nothing of its {counted(active, 'active goal')} meanwhile."] * bool(active)
