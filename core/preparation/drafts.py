"""A draft's life: suggested, queued, ready, and what its owner makes of it."""

import re
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from peewee import fn

from core.agent.pool import Pool
from core.agent.spending import Meter
from core.attention import activity
from core.calendar import events
from core.delivery.messages import File
from core.errors import Refusal
from core.learning import switches
from core.memory import rights
from core.people.roles import Caller
from core.preparation import desk
from core.preparation.openings import Kind, Opening
from core.projects import files, goals, projects
from core.store import Topic, announce
from core.sweeper import hourly
from models.delivery import Card
from models.keys import keyring
from models.people import Person
from models.projects import Draft, Goal, Project

MOST = 200  # for one person; past that the oldest go
MOST_QUEUED = 5
SNOOZE = timedelta(days=1)
FEEDBACK = {"useful": "Useful", "used": "I used this", "not useful": "Not useful"}


class State(StrEnum):
    SUGGESTED = "suggested"
    QUEUED = "being written"
    READY = "ready"
    FAILED = "failed"
    DISMISSED = "dismissed"


UNWRITTEN = (State.SUGGESTED, State.QUEUED, State.FAILED)


@dataclass(frozen=True)
class Content:
    text: str  # Markdown; of one that failed, why, in plain text
    remarks: list[str] = field(default_factory=list)  # what was shortened, or couldn't be read
    basis: str = ""  # the state of its project and goal when the model was shown them
    steps: str = ""
    checklist: list[str] = field(default_factory=list)


def content_of(draft: Draft) -> Content:
    return Content(**draft.content or {"text": ""})


def heading(draft: Draft) -> str:
    return f"{Kind(draft.kind).label}: {draft.title}"


def project_of(draft: Draft) -> Project | None:
    found: Project | None = draft.goal.project if draft.goal else draft.project
    return found


def basis_of(draft: Draft) -> str:
    project = project_of(draft)
    return f"{project.id} {project.revision} {draft.goal and draft.goal.changed_at.timestamp()}" if project else ""


def of(person: Person) -> list[Draft]:
    """The newest first."""
    return list(Draft.select().where(Draft.person == person).order_by(Draft.created_at.desc(), Draft.kind))


def listed(caller: Caller) -> list[Draft]:
    projects.require(caller)
    return sorted(
        (one for one in of(caller.person) if one.state != State.DISMISSED), key=lambda one: bool(one.snoozed_until)
    )


def get(caller: Caller, draft_id: str) -> Draft:
    projects.require(caller)
    draft = Draft.get_or_none(Draft.id == draft_id, Draft.person == caller.person, Draft.state != State.DISMISSED)
    if draft is None:
        raise Refusal("That draft is gone: it was dismissed or has expired, or what it was for has moved or ended.")
    return draft


def create(person: Person, opening: Opening, state: State, now: datetime) -> Draft:
    for old in of(person)[MOST - 1 :]:
        delete(old, now)
    announce(Topic.WORK)
    return Draft.create(
        key=keyring.key_for(person.id, projects.KEY),
        person=person,
        project=opening.project,
        goal=opening.goal,
        kind=opening.kind,
        subject=opening.subject,
        version=opening.version,
        state=state,
        title=opening.about,
        why=opening.why,
        told_of="",
        created_at=now,
    )


def request(caller: Caller, opening: Opening, told_of: str, pool: Pool, meter: Meter, now: datetime) -> Draft:
    """If nothing has changed since the last one, that is the answer.

    A meeting's brief stays a suggestion until the person has been `told_of` the model elsewhere that would see it.
    """
    projects.require(caller)
    person, theirs = caller.person, of(caller.person)
    alike = [one for one in theirs if (one.kind, one.subject) == (opening.kind, opening.subject)]
    for one in alike:
        if one.state == State.READY and (one.version, content_of(one).basis) == (opening.version, basis_of(one)):
            return one
    desk.model_for(person, pool)
    if meter.reached():
        raise Refusal("Today's spending cap is reached; see /usage.")
    if sum(one.state == State.QUEUED for one in theirs) >= MOST_QUEUED:
        raise Refusal(f"{MOST_QUEUED} drafts are being written already. Ask again in a moment.")
    draft = next((one for one in alike if one.state in UNWRITTEN), None) or create(
        person, opening, State.SUGGESTED, now
    )
    may_go = opening.kind is not Kind.BRIEF or desk.may_see_meetings(person, pool, told_of)
    activity.withdraw(draft.id, now)
    draft.change(state=State.QUEUED if may_go else State.SUGGESTED, is_asked_for=True, told_of=told_of, starts=0)
    draft.change(content=None, snoozed_until=None, created_at=now)
    announce(Topic.WORK)
    return draft


def finish(draft: Draft, content: Content) -> None:
    draft.change(state=State.READY, content=asdict(content))
    desk.count(draft.person, "prepared")


def fail(draft: Draft, why: str) -> None:
    draft.change(state=State.FAILED, content=asdict(Content(why)))


def snooze(draft: Draft, now: datetime) -> None:
    activity.withdraw(draft.id, now)
    draft.change(snoozed_until=now + SNOOZE)
    announce(Topic.WORK)


def dismiss(draft: Draft, now: datetime) -> None:
    activity.withdraw(draft.id, now)
    draft.change(state=State.DISMISSED, title="", why="", content=None, snoozed_until=None)
    announce(Topic.ERASED)
    announce(Topic.WORK)


def rate(draft: Draft, verdict: str, now: datetime) -> None:
    """To find one useful after all takes back what was said of it before."""
    if verdict not in FEEDBACK or (verdict != "not useful" and draft.state != State.READY):
        raise Refusal("That draft hasn't been written yet.")
    if "not useful" in (verdict, draft.verdict):
        desk.ask_first(draft.person, draft.kind, now + desk.ASKS_FIRST_FOR * (verdict == "not useful"))
    if verdict == "used" and not draft.is_used:
        desk.count(draft.person, "used")
    draft.change(verdict=verdict, is_used=draft.is_used or verdict == "used", snoozed_until=None)
    activity.settle(draft.id)
    if draft.state != State.READY:
        dismiss(draft, now)


def as_file(draft: Draft) -> File:
    if draft.state != State.READY:
        raise Refusal("That draft hasn't been written yet.")
    content = content_of(draft)
    text = "\n\n".join([f"# {heading(draft)}", content.text, *content.remarks])
    name = files.safe_name(re.sub(r"[/\\:]", "", f"{heading(draft)}.md"))
    return File(name, "text/markdown", f"{text}\n".encode())


def delete(draft: Draft, now: datetime) -> None:
    """Cards that are still in the chat then say that it is gone."""
    activity.withdraw(draft.id, now)
    for card in list(Card.select().where(Card.subject == draft.id, Card.content.is_null(False))):
        card.change(content=(card.content or {}) | {"about": "a draft"})
    draft.delete_instance()
    announce(Topic.ERASED)
    announce(Topic.WORK)


@hourly
def sweep(now: datetime) -> None:
    """Each person's period is sealed, so it is read here for those whose oldest draft may be past it."""
    aged = Draft.created_at < now - timedelta(days=min(switches.RETENTIONS))
    owners = Person.select(Person, fn.MIN(Draft.created_at).alias("oldest")).join(Draft).where(aged).group_by(Person.id)
    people: list[Any] = list(owners.objects())
    for person in people:
        limit = now - timedelta(days=switches.RETENTION.get(person))
        if person.oldest < limit:
            for draft in list(Draft.select().where(Draft.person == person, Draft.created_at < limit)):
                delete(draft, now)


@events.changed.connect
def drop_invalid_briefs(person: Person, now: datetime) -> None:
    """Whatever the mode, since one may have been asked for."""
    for draft in list(Draft.select().where(Draft.person == person, Draft.kind == Kind.BRIEF)):
        event = events.find(person, draft.subject)
        if event is None or event.version != draft.version:
            delete(draft, now)


@goals.shelved.connect
def _rest_with_goal(goal: Goal, now: datetime) -> None:
    _rest(list(Draft.select().where(Draft.goal == goal)), now)


@projects.shelved.connect
def _rest_with_project(project: Project, now: datetime) -> None:
    _rest(list(Draft.select().where(Draft.project == project)), now)


def _rest(found: list[Draft], now: datetime) -> None:
    """What is written stays to be read. Nothing more is written or said."""
    for draft in found:
        activity.withdraw(draft.id, now)
        draft.change(snoozed_until=None)
        if draft.state in UNWRITTEN:
            delete(draft, now)


@rights.forgotten.connect
def _forget(person: Person, spellings: re.Pattern[str]) -> None:
    for draft in of(person):
        if spellings.search(f"{draft.title}\n{content_of(draft).text}"):
            dismiss(draft, draft.created_at)
