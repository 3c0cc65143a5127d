"""The words that several of a project's cards share."""

from bot.chat.buttons import UNDO
from bot.chat.capability import button
from bot.chat.turn import Turn
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.projects import projects
from core.projects.evidence import Criterion, Progress, Standing
from core.text import listed, shorten
from models.projects import Project

_CELLS = 10
MARKS = {
    Standing.OPEN: "⬜",
    Standing.SUPPORTED: "🟡",
    Standing.STALE: "⚠️",
    Standing.VERIFIED: "✅",
    Standing.WAIVED: "➖",
    Standing.REMOVED: "✖️",
}
_STANDINGS = {
    Standing.OPEN: "no evidence yet",
    Standing.SUPPORTED: "supported by a report, not verified",
    Standing.STALE: "reworded, so its evidence is stale",
}


def title(project: Project) -> str:
    return f"**{escape(projects.name_of(project))}**"


def bar(progress: Progress) -> str:
    filled = _CELLS * progress.settled // progress.total if progress.total else 0
    return f"{'▓' * filled}{'░' * (_CELLS - filled)} {progress.settled} of {progress.total}"


def progress_lines(project: Project) -> list[str]:
    progress = projects.sheet_of(project).progress
    if not progress.total:
        return [] if project.is_general else ["It has no criteria yet, and needs one before it can be closed."]
    if progress.missing:
        return [f"{bar(progress)} settled", f"Missing: verify or waive {listed(map(str, progress.missing))}"]
    return [f"{bar(progress)} settled", *["It can be closed."] * projects.is_live(project)]


def criterion_line(number: int, criterion: Criterion, longest: int = 100) -> str:
    standing, decisive = criterion.standing, criterion.decisive
    joint = " by" if standing is Standing.VERIFIED else ":"
    how = _STANDINGS.get(standing) or f"{standing}{joint} {shorten(decisive.note, longest) if decisive else ''}"
    return f"{MARKS[standing]} {number}. {escape(shorten(criterion.text, longest))} _({escape(how)})_"


def back(project: Project) -> Button:
    return button("Open project", "project.open", project=project.id)


def undo(project: Project) -> Button:
    return button(UNDO, "project.undo", project=project.id, revision=project.revision)


def menu(turn: Turn, project: Project, lines: list[str], *buttons: Button, undo: Button | None = None) -> None:
    """A card that only shows, unless it has an Undo. Then a later look leaves it standing, as it does a receipt."""
    turn.only_looked = undo is None
    face = Face(projects.name_of(project), [*buttons, *filter(None, [undo])], project.id, menu=undo is None)
    turn.say("\n".join(lines), face, about=turn.person)


def receipt(turn: Turn, project: Project, lines: list[str], *buttons: Button) -> None:
    """Opening the project leaves this card, and so its Undo, in place."""
    turn.say("\n".join(lines), Face(projects.name_of(project), [*buttons, back(project).kept()], project.id))
