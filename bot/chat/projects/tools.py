"""The model's way to projects and goals. It can ask the person for a verdict, and has no way to give one."""

from bot.chat.buttons import decline
from bot.chat.capability import Capability, Context, button
from bot.chat.projects import bench, criteria, editing, goals, managing, pointing, wording
from bot.chat.turn import Turn, quoted
from core.agent import agents
from core.agent.claims import Fact
from core.agent.framing import fenced
from core.agent.tools import Outside, Result
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.memory import schemas
from core.projects import goals as aims
from core.projects import outline, projects, verdicts
from core.projects.sheet import PARTS
from models.agent import Agent
from models.projects import Project

capability = Capability()
KIT = capability.kit(
    bench.KIT,
    "projects, goals and drafts",
    r"\b(?:projects?|goals?|criteri(?:on|a)|checklist|verif(?:y|ied)|waive|deadline)\b",
    lambda turn: not turn.caller.in_group,
)
WHICH = "Its number or name; the selected one if left out"
_ASKED = Result("Not done: the person has been shown a card, and decides.", acted=True, ends=True)
_NO = decline("No", "Nothing was changed.")
_LIFE = {
    "select": managing.select,
    "deselect": managing.deselect,
    "close": managing.close,
    "reopen": managing.reopen,
    "archive": managing.archive,
    "unarchive": managing.unarchive,
}


@capability.context
def _selected(turn: Turn, agent: Agent) -> Context:
    """Only in conversation, and not for an agent that may be told nothing but declared fields."""
    project = projects.selected(turn.caller) if turn.incoming else None
    if project is None or schemas.keeps_briefly(agent):
        return Context("")
    shown = fenced("data", "project", outline.contract(project, turn.asked_at))
    return Context(f"The selected project. Only the person can verify or waive a criterion.\n{shown}")


@capability.tool("List projects and goals, or show one project.", acts=False, kit=KIT, project="Its number or name")
def show_projects(turn: Turn, project: str = "") -> Result:
    if project:
        found = pointing.project(turn, project)
        return Result(outline.in_full(found, turn.asked_at), outside=Outside.PRIVATE if found.is_imported else None)
    theirs = [one for one in projects.listed(turn.caller) if not one.is_archived]
    lines = [f"Project {one.number}{' [closed]' * one.is_closed}: {projects.name_of(one)}" for one in theirs]
    lines += [outline.of_goal(goal, turn.asked_at) for goal in aims.listed(turn.caller)[:30]]
    return Result("\n".join(lines) or "There are none.")


@capability.tool("Read a project's file.", acts=False, kit=KIT, file="Its name", project=WHICH)
def read_project_file(turn: Turn, file: str, project: str = "") -> Result:
    return bench.read_file(pointing.project(turn, project), file)


@capability.tool(
    "Start a project, and select it.",
    acts=True,
    kit=KIT,
    title="A few words",
    outcome="What is sought",
    criteria="What would show that it is done, one a line",
    constraints="One a line",
)
def create_project(turn: Turn, title: str, outcome: str = "", criteria: str = "", constraints: str = "") -> Result:
    parts = {"name": title, "outcome": outcome, "criteria": criteria, "constraints": constraints}
    return _done(turn, managing.create(turn, parts))


@capability.tool(
    "Set one of a project's texts, or add to one of its lists.",
    acts=True,
    kit=KIT,
    part=f"One of: {', '.join(PARTS)}, parent, ticked",
    text="The words; for ticked, a checklist item's number",
    number="Only to reword a criterion: its number",
    project=WHICH,
)
def update_project(turn: Turn, part: str, text: str, number: str = "", project: str = "") -> Result:
    found = pointing.project(turn, project)
    if part == "criteria" and number:
        criteria.reword(turn, text, found.id, pointing.number(number, "criterion"))
    elif part == "ticked":
        editing.tick(turn, found.id, editing.entry(found, "checklist", text), done=True)
    elif part == "parent":
        managing.set_parent(turn, found.id, text)
    elif part in PARTS and not number:
        editing.put(turn, text, found.id, part)
    else:
        raise Refusal(f"part is one of {', '.join(PARTS)}, parent or ticked, and only criteria takes a number.")
    return _done(turn, found)


@capability.tool("Change a project's state.", acts=True, kit=KIT, action=", ".join(_LIFE), project=WHICH)
def manage_project(turn: Turn, action: str, project: str = "") -> Result:
    if action.lower() not in _LIFE:
        raise Refusal(f"action is one of: {', '.join(_LIFE)}.")
    _LIFE[action.lower()](turn, (found := pointing.project(turn, project)).id)
    return _done(turn, found)


@capability.tool(
    "Record a report that supports a criterion. It does not verify it.",
    acts=True,
    kit=KIT,
    criterion="Its number",
    report="What is known, and from where",
    project=WHICH,
)
def support_criterion(turn: Turn, criterion: str, report: str, project: str = "") -> Result:
    found, by = pointing.project(turn, project), agents.current(turn.person).name
    criteria.support(turn, report, found.id, pointing.number(criterion, "criterion"), by)
    return Result("Recorded as support. It is not verified.", acted=True, ends=True)


@capability.tool(
    "Ask the person to verify a criterion, or with a reason to waive it.",
    acts=True,
    kit=KIT,
    guards_itself=True,
    criterion="Its number",
    reference="To verify: a file's name, “run 3”, “work 1” or an address, if they named one",
    reason="Only to waive",
    project=WHICH,
)
def ask_for_verdict(turn: Turn, criterion: str, reference: str = "", reason: str = "", project: str = "") -> Result:
    found, number = pointing.project(turn, project), pointing.number(criterion, "criterion")
    projects.require_live(found)
    seen = projects.sheet_of(found).criterion(number).text
    about, opening = {"project": found.id, "number": number, "seen": seen}, f"Criterion {number}: {quoted(seen)}"
    if reason := turn.exposure.without_made_up_links(reason):
        waive = button("Waive", "criterion.waive", text=(reason := verdicts.as_reason(reason)), **about)
        return _ask(turn, found, f"{opening}\nDo you waive it, for this reason? {quoted(reason)}", waive)
    if not reference:
        criteria.ask(turn, found.id, number, "verify")
        return _ASKED
    if address := verdicts.address_in(reference):
        turn.exposure.check_address(address)
    shown = address or verdicts.stored(found, reference).words
    verify = button("Verify", "criterion.verify", text=address or reference, **about)
    return _ask(turn, found, f"{opening}\nHave you seen that {escape(shown)} shows this?", verify)


@capability.tool(
    "Offer to have an agent work on a project in the background.",
    acts=True,
    kit=KIT,
    task="If not its focus",
    project=WHICH,
)
def offer_work(turn: Turn, task: str = "", project: str = "") -> Result:
    found = pointing.project(turn, project)
    start = button("Start work", "work.start", project=found.id, task=task)
    return _ask(turn, found, f"Shall I start a work session{task and f' on {quoted(task)}'}?", start)


@capability.tool(
    "Add a goal, or with its number change one. “none” clears a part.",
    acts=True,
    kit=KIT,
    number="Only to change one",
    title="The goal",
    done_when="Its completion condition",
    next_step="A few words",
    blocker="What it waits for",
    deadline="YYYY-MM-DDTHH:MM, or English",
    check_at="When to look at it again",
    state="active, paused or completed",
    project="For a new goal: the selected one, or else General goals, if left out",
)
def save_goal(
    turn: Turn,
    number: str = "",
    title: str = "",
    done_when: str = "",
    next_step: str = "",
    blocker: str = "",
    deadline: str = "",
    check_at: str = "",
    state: str = "",
    project: str = "",
) -> Result:
    given = zip((*aims.PARTS, *aims.TIMES), (title, done_when, next_step, blocker, deadline, check_at), strict=True)
    parts = {part: text for part, text in given if text}
    if state not in ("", *aims.State) or not (parts or state):
        raise Refusal("Give something to change. state is active, paused or completed.")
    if not number:
        goal = goals.create(turn, pointing.project(turn, project) if project else projects.selected(turn.caller), parts)
    elif (goal := pointing.goal(turn, number)) and parts:
        goals.put(turn, goal, parts)
    if state and (state != goal.state or not parts):
        goals.set_state(turn, goal.id, state)
    now = outline.of_goal(aims.get(turn.caller, goal.id), turn.asked_at)
    return Result(f"Saved. {now}", [Fact(aims.aim_of(goal).title, None, deed="done")], acted=True)


def _ask(turn: Turn, project: Project, question: str, yes: Button) -> Result:
    face = Face(projects.name_of(project), [yes, _NO], project.id, asks=True, guarded=True)
    turn.say(f"{wording.title(project)}\n{question}", face)
    return _ASKED


def _done(turn: Turn, project: Project) -> Result:
    now = projects.get(turn.caller, project.id)
    text = f"Done.\n{outline.contract(now, turn.asked_at)}" if not now.is_imported else "Done."
    return Result(text, [Fact(projects.name_of(now), None, deed="done")], acted=True)
