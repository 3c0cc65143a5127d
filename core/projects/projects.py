"""A person's projects: finding one, changing it, and its life from new to closed.

`get`, `listed` and `named` check who is asking. The rest take a row that came from one of them.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime

from peewee import fn

from core.agent import agents
from core.errors import Refusal
from core.people.choices import Choice
from core.people.roles import Caller, Role
from core.projects.sheet import PARTS, Sheet
from core.signals import Signal
from core.store import Topic, announce
from core.text import listed as in_words
from core.text import words_in
from models.agent import Agent
from models.delivery import Card
from models.keys import keyring
from models.people import Person
from models.projects import Project

KEY = "memory"
MOST = 100
DEEPEST = 5
GENERAL = "General goals"
SELECTED: Choice[str | None] = Choice("project", None)
changed = Signal[[Person, datetime]]()  # anything in one of their projects or goals
shelved = Signal[[Project, datetime]]()  # it was closed or archived, or is about to be deleted
revived = Signal[[Project, datetime]]()


def is_member(person: Person) -> bool:
    return person.role != Role.GUEST


def is_for(caller: Caller) -> bool:
    return not caller.in_group and is_member(caller.person)


def require(caller: Caller) -> None:
    if not is_for(caller):
        raise Refusal("Projects and goals are for members, in a direct chat.")


def listed(caller: Caller) -> list[Project]:
    require(caller)
    return list(Project.select().where(Project.person == caller.person).order_by(Project.number))


def get(caller: Caller, project_id: str) -> Project:
    require(caller)
    project = Project.get_or_none(Project.id == project_id, Project.person == caller.person)
    if project is None:
        raise Refusal("That project is no longer there. /projects lists those that are.")
    return project


def named(caller: Caller, typed: str) -> list[Project]:
    """By number, else by whole name, else by words of one. A live project comes before a shelved namesake."""
    theirs, wanted = listed(caller), _words(typed)
    names = {one: _words(name_of(one)) for one in theirs}
    if number := re.fullmatch(r"#?([0-9]{1,6})", typed.strip()):
        return [one for one in theirs if one.number == int(number[1])]
    found = [one for one in theirs if names[one] == wanted] or [one for one in theirs if wanted <= names[one]]
    return ([one for one in found if is_live(one)] or found) if wanted else []


def selected(caller: Caller) -> Project | None:
    """It costs no query unless there is one."""
    chosen = is_for(caller) and SELECTED.get(caller.person)
    project = Project.get_or_none(Project.id == chosen, Project.person == caller.person) if chosen else None
    return project if project and is_live(project) else None


def select(caller: Caller, project: Project | None) -> None:
    require(caller)
    if project is None:
        return SELECTED.reset(caller.person)
    require_live(project)
    return SELECTED.set(caller.person, project.id)


def sheet_of(project: Project) -> Sheet:
    return Sheet.load(project.sheet)


def name_of(project: Project) -> str:
    return str(project.sheet["name"])


def is_live(project: Project) -> bool:
    return not (project.is_closed or project.is_archived)


def require_live(project: Project) -> None:
    if not is_live(project):
        state, verb = ("archived", "unarchive") if project.is_archived else ("closed", "reopen")
        raise Refusal(f"“{name_of(project)}” is {state}. /projects {verb} {project.number} comes first.")


def children(project: Project) -> list[Project]:
    return list(Project.select().where(Project.parent == project).order_by(Project.number))


def create(caller: Caller, parts: Mapping[str, str], now: datetime) -> Project:
    sheet = Sheet()
    for part in sorted({"name", *parts}, key=lambda part: part == "focus"):  # which rests on all the others
        if parts.get(part) or part == "name":
            sheet.put(part, parts.get(part, ""), now)
    if namesake := next((one for one in listed(caller) if is_live(one) and name_of(one) == sheet.name), None):
        raise Refusal(f"Project {namesake.number} has that name already.")
    return store(caller, sheet, now)


def store(caller: Caller, sheet: Sheet, now: datetime, **columns: bool) -> Project:
    require(caller)
    person = caller.person
    count, highest = Project.select(fn.COUNT(1), fn.MAX(Project.number)).where(Project.person == person).tuples()[0]
    if count >= MOST:
        raise Refusal(f"{MOST} projects is the most. Export one and delete it to make room.")
    key = keyring.key_for(person.id, KEY)
    project: Project = Project.create(
        key=key, person=person, number=(highest or 0) + 1, sheet=asdict(sheet), changed_at=now, **columns
    )
    changed.send(person, now)
    return project


def general(caller: Caller, now: datetime) -> Project:
    found = Project.get_or_none(Project.person == caller.person, Project.is_general)
    return found or store(caller, Sheet(GENERAL), now, is_general=True)


@contextmanager
def editing(project: Project, now: datetime) -> Iterator[Sheet]:
    """The one way to change a sheet. A closed project's can't be, so it keeps the evidence that closed it."""
    require_live(project)
    before, sheet = project.sheet, sheet_of(project)
    yield sheet
    if project.is_general and (sheet.criteria or sheet.name != GENERAL):
        raise Refusal(f"{GENERAL} keeps its name, and has no criteria. Start a project for that.")
    if (after := asdict(sheet)) != before:
        revise(project, now, sheet=after, previous=before)


def put(project: Project, parts: Mapping[str, str], now: datetime) -> None:
    with editing(project, now) as sheet:
        for part, typed in parts.items():
            if part not in PARTS:
                raise Refusal(f"The parts of a project are: {', '.join(PARTS)}.")
            sheet.put(part, typed, now)


def revise(project: Project, now: datetime, **columns: object) -> None:
    """Any change ends the Undo of the one before."""
    project.change(**{"previous": None} | columns, revision=project.revision + 1, changed_at=now)
    changed.send(project.person, now)


def undo(project: Project, revision: int, now: datetime) -> None:
    if project.revision != revision or project.previous is None:
        raise Refusal("The project has changed since, or that was over a day ago, so it can't be undone.")
    revise(project, now, sheet=project.previous)


def close(project: Project, now: datetime) -> None:
    """On its own evidence alone. A parent only groups projects, so closing one leaves those under it as they are."""
    require_live(project)
    progress = sheet_of(project).progress
    if project.is_general:
        raise Refusal(f"{GENERAL} stays open. Complete its goals one by one.")
    if not progress.total:
        raise Refusal(f"“{name_of(project)}” has no criteria to close on. Add one, or archive it instead.")
    if progress.missing:
        verb = "criterion {} is" if len(progress.missing) == 1 else "criteria {} are"
        which = verb.format(in_words(map(str, progress.missing)))
        raise Refusal(f"“{name_of(project)}” can't be closed: {which} neither verified nor waived.")
    _shelve(project, now, is_closed=True)


def archive(project: Project, now: datetime) -> None:
    if project.is_general:
        raise Refusal(f"{GENERAL} can't be archived. Pause its goals one by one.")
    _shelve(project, now, is_archived=True)


def reopen(project: Project, now: datetime) -> None:
    _revive(project, now, is_closed=False, is_archived=False)


def unarchive(project: Project, now: datetime) -> None:
    _revive(project, now, is_archived=False)


def delete(project: Project, now: datetime) -> None:
    _shelve(project, now)
    Card.delete().where(Card.subject == project.id).execute()
    project.delete_instance()
    changed.send(project.person, now)
    announce(Topic.ERASED)


def set_parent(project: Project, parent: Project | None, now: datetime) -> None:
    line = [parent] if parent else []
    while line and line[-1].parent:
        line.append(line[-1].parent)
    if project in line:
        raise Refusal("A project can't be put under itself, or under one that is under it.")
    if len(line) + _height(project) > DEEPEST:
        raise Refusal(f"Projects go {DEEPEST} deep at most.")
    revise(project, now, parent=parent)


def lead_of(project: Project) -> Agent:
    person = project.person
    return agents.get(project.lead) if project.lead and agents.may_choose(person) else agents.current(person)


def set_lead(project: Project, name: str) -> Agent:
    agent = agents.named(project.person, name)
    if agent is None:
        raise Refusal(f"The agents are: {', '.join(one.name for one in agents.everyone(project.person))}.")
    if agent.id != agents.COORDINATOR and not agents.may_choose(project.person):
        raise Refusal("In single-assistant mode the coordinator does all the work. /agent ensemble ends that.")
    project.change(lead=agent.id)
    return agent


def _shelve(project: Project, now: datetime, **columns: bool) -> None:
    revise(project, now, **columns)
    person = Person.get_by_id(project.person_id)
    if SELECTED.get(person) == project.id:
        SELECTED.reset(person)
    shelved.send(project, now)


def _revive(project: Project, now: datetime, **columns: bool) -> None:
    if all(getattr(project, name) == value for name, value in columns.items()):
        raise Refusal(f"“{name_of(project)}” is {'open already' if is_live(project) else 'not archived'}.")
    revise(project, now, **columns)
    revived.send(project, now)


def _height(project: Project) -> int:
    return 1 + max(map(_height, children(project)), default=0)


def _words(text: str) -> set[str]:
    found = set(words_in(text))
    return found - {"the", "my", "our", "project"} or found
