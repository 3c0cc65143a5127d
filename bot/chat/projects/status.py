"""The list of projects, and one project's status card."""

from bot.chat.capability import Capability, button
from bot.chat.paging import Page
from bot.chat.projects import wording
from bot.chat.turn import Turn
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.projects import files, goals, projects, sessions
from core.projects.evidence import Standing
from core.projects.sheet import Sheet
from core.text import counted, shorten
from models.projects import Project

capability = Capability()
_MOST_GOALS = 5
_IN_MEMORY = 8


@capability.action("projects.list")
def show_all(turn: Turn, page: int = 1, archived: bool = False) -> None:
    turn.only_looked = True
    theirs, chosen = projects.listed(turn.caller), projects.selected(turn.caller)
    found = sorted((one for one in theirs if one.is_archived == archived), key=lambda one: one.is_closed)
    paging = Page(len(found), page)
    shown = found[paging.rows]
    lines = [f"**{'Archived projects' if archived else 'Your projects'}**{paging.label}"]
    lines += [f"**#{one.number}** {_line(one)}{' · selected' * (one == chosen)}" for one in shown]
    if not found:
        lines = ["None is archived." if archived else "You have no projects. Try “new project: Paint the hall”."]
    buttons = [button(f"Open #{one.number}", "project.open", project=one.id) for one in shown]
    buttons += [*paging.buttons("projects.list", archived=archived), button("Add Project", "project.ask_name")]
    buttons += [button("Goals", "goals.list"), button("Prepared work", "drafts.list")]
    if len(found) < len(theirs):
        buttons.append(button("Projects" if archived else "Archived", "projects.list", archived=not archived))
    turn.say("\n".join(lines), Face("projects", buttons, "projects", menu=True), about=turn.person)


@capability.action("project.open")
def _open(turn: Turn, project: str) -> None:
    show(turn, projects.get(turn.caller, project))


def show(turn: Turn, project: Project) -> None:
    wording.menu(turn, project, card(turn, project), *buttons(project))


def card(turn: Turn, project: Project) -> list[str]:
    sheet = projects.sheet_of(project)
    states = ["closed"] * project.is_closed + ["archived"] * project.is_archived
    states += ["selected"] if project == projects.selected(turn.caller) else []
    states += [f"under {escape(projects.name_of(project.parent))}"] if project.parent else []
    blocks = [
        [" · ".join([f"{wording.title(project)} (\\#{project.number})", *states]), *_texts(turn, sheet)],
        wording.progress_lines(project),
        [
            wording.criterion_line(number, one)
            for number, one in enumerate(sheet.criteria, start=1)
            if one.standing is not Standing.REMOVED or project.is_closed
        ],
        _goals(project),
        _besides(project, sheet),
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block).split("\n")


def buttons(project: Project) -> list[Button]:
    latest = next(iter(sessions.of(project)), None)
    if not projects.is_live(project):
        offered = {"Unarchive": "project.unarchive"} if project.is_archived else {"Reopen": "project.reopen"}
        return _to(project, offered | {"Files": "files.list", "Export": "project.export", "More": "project.more"})
    offered = {"Close": "project.close"} if projects.sheet_of(project).progress.is_complete else {}
    offered |= {} if project.is_general else {"Criteria": "criteria.list"}
    offered |= {"Goals": "goals.list", "Files": "files.list", "Edit": "project.edit", "More": "project.more"}
    if latest and latest.state == sessions.State.WORKING:
        return [button("Stop", "work.stop", session=latest.id), *_to(project, offered)]
    return [button("Start work", "work.start", project=project.id).kept(), *_to(project, offered)]


@capability.action("project.more")
def _more(turn: Turn, project: str) -> None:
    found = projects.get(turn.caller, project)
    is_live, is_selected = projects.is_live(found), found == projects.selected(turn.caller)
    offered = {
        "Select": ("project.select", is_live and not is_selected),
        "Deselect": ("project.deselect", is_selected),
        "Prepare": ("drafts.choose", is_live),
        "Work sessions": ("work.list", bool(sessions.of(found))),
        "Close": ("project.close", is_live and not found.is_general),
        "Archive": ("project.archive", not (found.is_archived or found.is_general)),
        "Export": ("project.export", True),
        "Delete": ("project.ask_delete", True),
    }
    lines = [wording.title(found), f"Its lead agent is {escape(projects.lead_of(found).name)}."]
    lines.append("While a project is selected, the model is told its contract, focus and goals with each message.")
    actions = {label: action for label, (action, applies) in offered.items() if applies}
    wording.menu(turn, found, lines, *_to(found, actions), wording.back(found))


@capability.memory_section
def _in_memory(turn: Turn) -> tuple[str, list[str]]:
    found = [one for one in projects.listed(turn.caller) if not one.is_archived] if projects.is_for(turn.caller) else []
    lines = [_line(one) for one in sorted(found, key=lambda one: not projects.is_live(one))[:_IN_MEMORY]]
    return "Projects", lines + [f"/projects has all {len(found)}."] * (len(found) > _IN_MEMORY)


def _to(project: Project, actions: dict[str, str]) -> list[Button]:
    return [button(label, action, project=project.id) for label, action in actions.items()]


def _line(project: Project) -> str:
    progress = projects.sheet_of(project).progress
    details = [wording.bar(progress)] if progress.total else []
    details += [counted(len(goals.of(project)), "goal")] if project.is_general else []
    details += [f"under \\#{project.parent.number}"] if project.parent else []
    return " · ".join([wording.title(project), *details, *["closed"] * project.is_closed])


def _texts(turn: Turn, sheet: Sheet) -> list[str]:
    stale = sheet.why_focus_is_stale(turn.now)
    texts = {
        "": shorten(sheet.description, 200),
        "Outcome: ": sheet.outcome,
        "Constraints: ": shorten("; ".join(sheet.constraints), 300),
        f"Focus (⚠️ stale: {stale}): " if stale else "Focus: ": sheet.focus,
        "Next steps: ": shorten(sheet.next_steps, 300),
    }
    return [label + escape(text) for label, text in texts.items() if text]


def _goals(project: Project) -> list[str]:
    aims = [goals.aim_of(one) for one in goals.of(project) if one.state == goals.State.ACTIVE]
    lines = [
        f"🎯 {escape(shorten(aim.title, 80))}{aim.blocker and f' _(blocked: {escape(shorten(aim.blocker, 80))})_'}"
        for aim in aims[:_MOST_GOALS]
    ]
    return lines + [f"and {counted(len(aims) - _MOST_GOALS, 'more goal')}"] * (len(aims) > _MOST_GOALS)


def _besides(project: Project, sheet: Sheet) -> list[str]:
    counts = {"note": len(sheet.notes), "file": len(files.of(project)), "sub-project": len(projects.children(project))}
    held = [f"Checklist {len(sheet.ticked)} of {len(sheet.checklist)}"] * bool(sheet.checklist)
    held += [counted(count, noun) for noun, count in counts.items() if count]
    work = [f"Work session {one.number}: {one.state}" for one in sessions.of(project)[:1]]
    return list(filter(None, [" · ".join(held), *work]))
