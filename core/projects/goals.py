"""Goals. Each is in a project, which is General goals if it has no other."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

from peewee import fn

from core.attention import activity
from core.errors import Refusal
from core.people.roles import Caller
from core.projects import projects
from core.projects.sheet import Part, fitted
from core.schedule import grammar
from core.schedule.timing import Once, moment_text
from core.signals import Signal
from core.store import Topic, announce
from models.delivery import Card
from models.projects import Goal, Project

MOST = 200
WARNINGS = (timedelta(days=1), timedelta(hours=1), timedelta())  # before a deadline: the first that is still to come
PARTS = {
    "title": Part("goal", 200),
    "done_when": Part("completion condition", 500),
    "next_step": Part("next step", 500),
    "blocker": Part("blocker", 500),
}
TIMES = {"deadline": "deadline", "check_at": "next check"}
shelved = Signal[[Goal, datetime]]()  # it or its project is no longer active, or it is about to be removed
revived = Signal[[Goal, datetime]]()


class State(StrEnum):
    ACTIVE = "active"
    PAUSED = "paused"
    COMPLETED = "completed"


@dataclass(frozen=True)
class Aim:
    title: str = ""
    done_when: str = ""
    next_step: str = ""
    blocker: str = ""


def aim_of(goal: Goal) -> Aim:
    return Aim(**goal.aim)


def listed(caller: Caller) -> list[Goal]:
    """The active first."""
    projects.require(caller)
    return _in_order(list(Goal.select().where(Goal.person == caller.person)))


def of(project: Project) -> list[Goal]:
    return _in_order(list(Goal.select().where(Goal.project == project)))


def get(caller: Caller, goal_id: str) -> Goal:
    projects.require(caller)
    goal = Goal.get_or_none(Goal.id == goal_id, Goal.person == caller.person)
    if goal is None:
        raise Refusal("That goal is no longer there. /goals lists those that are.")
    return goal


def named(caller: Caller, typed: str) -> list[Goal]:
    """By number, or by words of its title."""
    wanted, theirs = typed.casefold().strip(" #.“”\"'"), listed(caller)
    if wanted.isdecimal():
        return [goal for goal in theirs if str(goal.number) == wanted]
    words = set(wanted.split()) - {"the", "my", "goal", "to"}
    found = [goal for goal in theirs if words and words <= set(aim_of(goal).title.casefold().split())]
    return [goal for goal in found if goal.state != State.COMPLETED] or found


def is_live(goal: Goal) -> bool:
    return goal.state == State.ACTIVE and projects.is_live(goal.project)


def create(caller: Caller, project: Project | None, parts: Mapping[str, str], asked_at: datetime) -> Goal:
    projects.require(caller)
    count, highest = Goal.select(fn.COUNT(1), fn.MAX(Goal.number)).where(Goal.person == caller.person).tuples()[0]
    if count >= MOST:
        raise Refusal(f"{MOST} goals is the most. Remove some that are completed.")
    project = project or projects.general(caller, asked_at)
    goal: Goal = Goal.create(
        key=project.key_id,
        person=caller.person,
        project=project,
        number=(highest or 0) + 1,
        aim=asdict(Aim()),
        state=State.ACTIVE,
        changed_at=asked_at,
    )
    put(goal, {"title": ""} | dict(parts), asked_at)
    return goal


def put(goal: Goal, parts: Mapping[str, str], asked_at: datetime) -> None:
    """`asked_at` is on the person's own clock. An empty text clears its part."""
    projects.require_live(goal.project)
    for part, typed in parts.items():
        if part in TIMES:
            at = _moment(typed, TIMES[part], getattr(goal, part), asked_at) if typed.strip() else None
            set_time(goal, part, at, asked_at)
        else:
            goal.aim = goal.aim | {part: fitted(typed, PARTS[part], may_be_empty=part != "title")}
    _changed(goal, asked_at)


def set_time(goal: Goal, part: str, at: datetime | None, now: datetime) -> None:
    goal.change(**{part: at})
    if part == "deadline":
        goal.warn_at = next((at - ahead for ahead in WARNINGS if at and at - ahead > now), None)
    if activity.is_untold(goal.id):
        activity.withdraw(goal.id, now)
    _changed(goal, now)


def set_state(goal: Goal, state: State, now: datetime) -> None:
    projects.require_live(goal.project)
    if goal.state == state:
        raise Refusal(f"That goal is {state} already.")
    goal.state = state
    _changed(goal, now)
    (revived if state is State.ACTIVE else shelved).send(goal, now)


def move(goal: Goal, project: Project, now: datetime) -> None:
    projects.require_live(goal.project)
    projects.require_live(project)
    goal.project = project
    _changed(goal, now)


def remove(goal: Goal, now: datetime) -> None:
    """With its drafts, and what was kept of its mail."""
    shelved.send(goal, now)
    Card.delete().where(Card.subject == goal.id).execute()
    goal.delete_instance()
    projects.changed.send(goal.person, now)
    announce(Topic.ERASED)


def schedule(goal: Goal) -> None:
    goal.change(next_at=min(filter(None, (goal.warn_at, goal.check_at)), default=None) if is_live(goal) else None)
    announce(Topic.WORK)


@shelved.connect
def _say_no_more(goal: Goal, now: datetime) -> None:
    activity.withdraw(goal.id, now)


@projects.shelved.connect
def _shelve_all(project: Project, now: datetime) -> None:
    for goal in of(project):
        schedule(goal)
        shelved.send(goal, now)


@projects.revived.connect
def _revive_all(project: Project, now: datetime) -> None:
    for goal in filter(is_live, of(project)):
        schedule(goal)
        revived.send(goal, now)


def _changed(goal: Goal, now: datetime) -> None:
    goal.changed_at = now
    schedule(goal)
    projects.changed.send(goal.person, now)


def _moment(typed: str, noun: str, old: datetime | None, asked_at: datetime) -> datetime:
    """What is not said is kept from the old time, while that is to come."""
    words = "today at 23:59" if typed.strip().lower() in ("today", "by today") else typed
    words, zone = words[: grammar.MAX_LENGTH], ZoneInfo(str(asked_at.tzinfo))
    match grammar.read_change(words, asked_at, Once(old, zone)) if old else grammar.read_time(words, asked_at):
        case grammar.Plan(schedule=Once(at=at)):
            return at
        case grammar.Choice(options=[Once() as first, Once() as second, *_]):
            either = " or ".join(moment_text(one.at, one.zone, asked_at) for one in (first, second))
            raise Refusal(f"That {noun} could be {either}. Say it again in a way that tells them apart.")
    raise Refusal(f"The {noun} has to be one day or time that is still to come, such as “Friday” or “1 March at 5pm”.")


def _in_order(found: list[Goal]) -> list[Goal]:
    return sorted(found, key=lambda goal: (list(State).index(State(goal.state)), goal.number))
