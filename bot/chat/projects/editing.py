"""Changing what a project says: its texts, constraints, notes and checklist."""

from bot.chat.capability import Capability, button
from bot.chat.paging import SIZE, Page
from bot.chat.projects import asking, forms, wording
from bot.chat.turn import Turn, quoted
from core.delivery.cards import Button
from core.delivery.markdown import escape
from core.errors import Refusal
from core.projects import projects
from core.projects.sheet import PARTS
from core.text import shorten
from models.projects import Project

capability = Capability()
_LABELS = {part: part.replace("_", " ").capitalize() for part in PARTS}
_QUESTIONS = {
    "name": "What should it be called?",
    "description": "What is it about?",
    "outcome": "What outcome are you after?",
    "focus": "What is the focus just now?",
    "next_steps": "What are the next steps?",
    "criteria": "What would show that it is done? For several, put each on a line.",
    "constraints": "What must it keep within? For several, put each on a line.",
    "notes": "What is the note?",
    "checklist": "What goes on the checklist? For several, put each on a line.",
}


@capability.action("project.edit")
def choose(turn: Turn, project: str) -> None:
    found = projects.get(turn.caller, project)
    projects.require_live(found)
    parts = [part for part in PARTS if part != "criteria" and not (found.is_general and part == "name")]
    buttons = [button(_LABELS[part], "project.part", project=project, part=part) for part in parts]
    wording.menu(turn, found, [f"Which part of {wording.title(found)}?"], *buttons, wording.back(found))


@capability.action("project.part")
def show(
    turn: Turn, project: str, part: str, page: int = 1, removing: bool = False, undo: Button | None = None
) -> None:
    """A list is shown, and for a text the new words are asked for."""
    found = projects.get(turn.caller, project)
    if not PARTS[part].most:
        return ask(turn, project, part)
    sheet = projects.sheet_of(found)
    paging = Page(len(sheet.entries(part)), page)
    shown = paging.numbered(sheet.entries(part))
    marks = {text: ("☑️ " if text in sheet.ticked else "⬜ ") * (part == "checklist") for _, text in shown}
    lines = [f"{wording.title(found)}: {_LABELS[part].lower()}{paging.label}"]
    lines += [f"{marks[text]}{number}\\. {escape(text)}" for number, text in shown] or ["Nothing here yet."]
    here, buttons = {"project": project, "part": part}, list[Button]()
    if projects.is_live(found) and (removing or part != "checklist"):
        buttons = [button(f"Remove #{number}", "project.drop", text=text, **here) for number, text in shown]
    elif projects.is_live(found):
        buttons = [_ticker(found, number, text, done=text not in sheet.ticked) for number, text in shown]
        buttons += [button("Remove one", "project.part", page=page, removing=True, **here)] * bool(shown)
    buttons += [button("Add", "project.ask", **here)] * projects.is_live(found)
    buttons += paging.buttons("project.part", removing=removing, **here)
    return wording.menu(turn, found, lines, *buttons, wording.back(found), undo=undo)


@capability.action("project.ask")
def ask(turn: Turn, project: str, part: str) -> None:
    found = projects.get(turn.caller, project)
    projects.require_live(found)
    current = "" if PARTS[part].most else getattr(projects.sheet_of(found), part)
    question = f"{wording.title(found)}: {_QUESTIONS[part]}" + (current and f"\nNow: {quoted(current)}")
    awaits = button("", "project.put", project=project, part=part)
    clear = [button("Clear it", "project.put", project=project, part=part, text="")] * bool(current and part != "name")
    asking.ask(turn, question, f"the {PARTS[part].noun}", awaits, *clear)


@asking.answer(capability, "project.put")
def put(turn: Turn, text: str, project: str, part: str) -> None:
    found, about = projects.get(turn.caller, project), PARTS[part]
    before = projects.sheet_of(found)
    projects.put(
        found, {part: "" if forms.is_nothing(text) and not about.most else forms.entries(part, text)}, turn.now
    )
    sheet = projects.sheet_of(found)
    if sheet == before:
        raise Refusal("The project says that already, so nothing was changed.")
    if not about.most:
        now = getattr(sheet, part)
        change = (
            f"the {about.noun} {'are' if part == 'next_steps' else 'is'} now {quoted(now, 300) if now else 'empty'}."
        )
        return wording.receipt(turn, found, [f"{wording.title(found)}: {change}"], wording.undo(found))
    added = list(enumerate(sheet.entries(part), start=1))[len(before.entries(part)) :]
    lines = [f"Added to the {_LABELS[part].lower()} of {wording.title(found)}:"]
    lines += [f"{number}\\. {escape(shorten(one, 300))}" for number, one in added]
    another = button("Add another", "project.ask", project=project, part=part).kept()
    return wording.receipt(turn, found, lines, wording.undo(found), another)


@capability.action("project.drop")
def drop(turn: Turn, project: str, part: str, text: str) -> None:
    found = projects.get(turn.caller, project)
    with projects.editing(found, turn.now) as sheet:
        sheet.drop(part, text)
    lines = [f"Removed from {wording.title(found)}: the {PARTS[part].noun} {quoted(text, 100)}."]
    wording.receipt(turn, found, lines, wording.undo(found))


@capability.action("project.tick")
def tick(turn: Turn, project: str, text: str, done: bool) -> None:
    """The checklist as it now stands is the receipt."""
    with projects.editing(projects.get(turn.caller, project), turn.now) as sheet:
        sheet.tick(text, done=done)
    show(
        turn,
        project,
        "checklist",
        sheet.checklist.index(text) // SIZE + 1,
        undo=wording.undo(projects.get(turn.caller, project)),
    )


@capability.action("project.undo")
def _undo(turn: Turn, project: str, revision: int) -> None:
    found = projects.get(turn.caller, project)
    projects.undo(found, revision, turn.now)
    wording.receipt(turn, found, [f"Undone, in {wording.title(found)}.", *wording.progress_lines(found)])


def entry(project: Project, part: str, typed: str) -> str:
    """By its number, or by words that only it has."""
    entries, wanted = projects.sheet_of(project).entries(part), typed.casefold().strip(' #.“”"')
    found = [one for number, one in enumerate(entries, start=1) if wanted in (str(number), one.casefold())]
    found = found or [one for one in entries if wanted and not wanted.isdecimal() and wanted in one.casefold()]
    if len(found) != 1:
        raise Refusal(f"Give the {PARTS[part].noun}'s number. /projects {project.number} {part} lists them.")
    return found[0]


def _ticker(project: Project, number: int, text: str, *, done: bool) -> Button:
    return button(f"{'Tick' if done else 'Untick'} #{number}", "project.tick", project=project.id, text=text, done=done)
