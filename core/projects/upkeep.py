"""Following what happens to a project's owner. Nothing here belongs to a chat, so one that is erased takes none."""

import re
from dataclasses import asdict, replace
from datetime import datetime, timedelta

from core.memory import rights
from core.projects import projects, sessions
from core.projects.evidence import Standing
from core.schedule import upkeep
from core.sweeper import hourly
from models.people import Chat, Person
from models.projects import Goal, Project, WorkSession

UNDO_WITHIN = timedelta(days=1)


@hourly
def sweep(now: datetime) -> None:
    Project.update(previous=None).where(
        Project.previous.is_null(False), Project.changed_at < now - UNDO_WITHIN
    ).execute()


@upkeep.merged.connect
def _after_merge(owner: Person | Chat, now: datetime) -> None:
    if isinstance(owner, Chat):
        return
    generals = Project.select().where(Project.person == owner, Project.is_general).order_by(Project.number)
    for second in list(generals)[1:]:  # it may have notes and files of its own
        second.change(is_general=False, sheet=second.sheet | {"name": f"{projects.GENERAL} (linked account)"})
    for table in (Project, Goal):
        upkeep.renumber(table, owner)
    projects.changed.send(owner, now)


@rights.forgotten.connect
def _forget(person: Person, spellings: re.Pattern[str]) -> None:
    """From what a model wrote, or is writing. What the person wrote in a project is theirs to edit."""
    for session in list(WorkSession.select().where(WorkSession.person == person)):
        sessions.stop_all([session], "It had been told something that you have had me forget.", session.started_at)
        session.change(result=spellings.sub("…", session.result))
    for project in list(Project.select().where(Project.person == person)):
        sheet = projects.sheet_of(project)
        for criterion in sheet.criteria:
            criterion.evidence = [
                replace(one, note=spellings.sub("…", one.note)) if one.says == Standing.SUPPORTED else one
                for one in criterion.evidence
            ]
        project.change(sheet=asdict(sheet), previous=None)
