"""Which project or goal a person means, and where they may be answered."""

from collections.abc import Callable

from bot.chat.turn import Turn
from core.errors import Refusal
from core.projects import goals, projects
from core.text import shorten
from models.projects import Goal, Project


def privately(turn: Turn, handler: Callable[[Turn], object]) -> None:
    """Even a refusal may name a project, so in a group that too goes to the direct chat."""
    if not turn.caller.in_group:
        handler(turn)
        return
    private = turn.step_aside()
    with private.refusals_said():
        handler(private)


def at_hand(turn: Turn) -> Project | None:
    """The one whose card they replied to, else the selected one, else their only one."""
    if not projects.is_for(turn.caller):
        return None
    theirs = [one for one in projects.listed(turn.caller) if not one.is_archived]
    replied = [one for one in theirs if turn.replied_to and turn.replied_to.subject == one.id]
    own = [one for one in theirs if not one.is_general]
    candidates = [one for one in own if projects.is_live(one)] or own
    return (
        next(iter(replied), None) or projects.selected(turn.caller) or (candidates[0] if len(candidates) == 1 else None)
    )


def project(turn: Turn, name: str = "") -> Project:
    if not name:
        if found := at_hand(turn):
            return found
        if not projects.listed(turn.caller):
            raise Refusal("You have no projects. Start one with /projects new and its name.")
        raise Refusal("Which project? Select one in /projects, or put its number first, as in /projects 2 close.")
    match projects.named(turn.caller, name):
        case [one]:
            return one
        case []:
            raise Refusal(f"You have no project called “{shorten(name, 60)}”. /projects lists them.")
        case several:
            which = ", ".join(f"{one.number} “{projects.name_of(one)}”" for one in several[:6])
            raise Refusal(f"That could be {which}. Give its number.")


def goal(turn: Turn, name: str) -> Goal:
    match goals.named(turn.caller, name):
        case [one]:
            return one
        case []:
            raise Refusal("There is no such goal. /goals lists them, with their numbers.")
        case several:
            which = ", ".join(f"{one.number} “{shorten(goals.aim_of(one).title, 40)}”" for one in several[:6])
            raise Refusal(f"That could be {which}. Give its number.")


def number(typed: str, noun: str) -> int:
    digits = typed.strip("#.:, ")
    if not (digits.isdecimal() and len(digits) < 5):
        raise Refusal(f"Give the {noun}'s number.")
    return int(digits)
