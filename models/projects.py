"""Projects, their files, goals and work sessions, and the drafts that are prepared for a person."""

from datetime import datetime
from typing import Any

from peewee import BooleanField, ForeignKeyField, IntegerField, TextField

from models.base import InstantField
from models.people import Person
from models.sealed import Polled, Sealed, SealedBytes, SealedRow


class Project(SealedRow):
    """No column says how far it has got: that is worked out from the evidence in its sheet."""

    person = ForeignKeyField(Person, on_delete="CASCADE")
    number = IntegerField()  # what its owner calls it
    parent = ForeignKeyField("self", null=True, on_delete="SET NULL", backref="+")
    lead = TextField(null=True)  # the id of the agent that works on it; None: the one its owner talks to
    sheet = Sealed[dict[str, Any]]()
    previous = Sealed[dict[str, Any] | None](null=True)  # the sheet before the latest revision, for Undo
    revision = IntegerField(default=0)
    is_general = BooleanField(default=False)  # it holds the goals that belong to no other
    is_imported = BooleanField(default=False)  # so its words may be anyone's
    is_closed = BooleanField(default=False)
    is_archived = BooleanField(default=False)
    changed_at = InstantField[datetime](index=True)
    person_id: str
    parent_id: str | None


class ProjectFile(SealedRow):
    project = ForeignKeyField(Project, on_delete="CASCADE")
    name = Sealed[str]()
    media_type = Sealed[str]()
    caveat = Sealed[str]()  # a clause: what its text leaves out, or why it has none
    has_text = BooleanField()
    size = IntegerField()
    added_at = InstantField[datetime]()
    text = Sealed[str]()
    data = SealedBytes()
    project_id: str


class Goal(Polled):
    """It has a `next_at` while there is a deadline or a check to tell of."""

    person = ForeignKeyField(Person, on_delete="CASCADE")
    project = ForeignKeyField(Project, on_delete="CASCADE")
    number = IntegerField()
    aim = Sealed[dict[str, str]]()
    state = TextField()
    deadline = InstantField[datetime | None](null=True)
    warn_at = InstantField[datetime | None](null=True)  # of the deadline
    check_at = InstantField[datetime | None](null=True)
    told_at = InstantField[datetime | None](null=True)  # when its owner last had a notice of it
    changed_at = InstantField[datetime]()
    person_id: str
    project_id: str


class WorkSession(SealedRow):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    project = ForeignKeyField(Project, on_delete="CASCADE")
    goal = ForeignKeyField(Goal, null=True, on_delete="SET NULL")
    number = IntegerField()  # within its project
    state = TextField(index=True)
    agent = TextField()
    chat = TextField()  # the id of the chat where it was started, which may be gone
    thread = TextField()
    task = Sealed[str]()
    doing = Sealed[str]()  # a line on its latest step
    result = Sealed[str]()  # Markdown
    starts = IntegerField(default=0)  # more than one if Troth stopped meanwhile
    rounds = IntegerField(default=0)
    tokens = IntegerField(default=0)
    seconds = IntegerField(default=0)
    is_told = BooleanField(default=False)  # of its end
    repaint_until = InstantField[datetime | None](null=True, index=True)  # set while its card is behind
    started_at = InstantField[datetime]()
    person_id: str
    project_id: str
    goal_id: str | None


class WorkStep(SealedRow):
    """The journal of a session, kept until it ends so that a restart repeats nothing."""

    session = ForeignKeyField(WorkSession, on_delete="CASCADE", index=False)
    step = IntegerField()
    entry = Sealed[dict[str, Any]]()

    class Meta:
        indexes = ((("session", "step"), True),)


class FollowedThread(Polled):
    """It has a `next_at` while its goal is active."""

    goal = ForeignKeyField(Goal, unique=True, on_delete="CASCADE")
    thread = Sealed[dict[str, str]]()
    problem = Sealed[str | None](null=True)  # it may name the mail server
    failing_since = InstantField[datetime | None](null=True)
    is_reported = BooleanField(default=False)


class Excerpt(SealedRow):
    thread = ForeignKeyField(FollowedThread, on_delete="CASCADE")
    sender = Sealed[str]()
    text = Sealed[str]()
    is_own = BooleanField()
    kept_at = InstantField[datetime](index=True)


class Desk(Polled):
    """A person's settings for prepared work, and its counts. It has a `next_at` unless that is off."""

    person = ForeignKeyField(Person, on_delete="CASCADE")
    mode = TextField()
    asks_first = Sealed[dict[str, str]]()  # kinds that were not useful, and until when
    sees_meetings = Sealed[str]()  # the model elsewhere that may be sent their details, as the person was told it
    prepared = IntegerField(default=0)
    used = IntegerField(default=0)


class Draft(SealedRow):
    """From a suggestion to a finished text. A dismissed one stays, emptied, so that it is not offered again."""

    person = ForeignKeyField(Person, on_delete="CASCADE")
    project = ForeignKeyField(Project, null=True, on_delete="CASCADE")
    goal = ForeignKeyField(Goal, null=True, on_delete="CASCADE")
    kind = TextField()
    subject = TextField()  # the id of its event, task, goal or project
    version = TextField()  # of that
    state = TextField(index=True)
    title = Sealed[str]()
    why = Sealed[str]()
    content = Sealed[dict[str, Any] | None](null=True)
    is_asked_for = BooleanField(default=False)
    told_of = Sealed[str]()  # the model that the person knew it would go to
    chat = TextField(null=True)  # the id of the chat where it is waited for
    starts = IntegerField(default=0)
    verdict = TextField(null=True)
    is_used = BooleanField(default=False)
    is_applied = BooleanField(default=False)
    snoozed_until = InstantField[datetime | None](null=True, index=True)
    created_at = InstantField[datetime](index=True)
    person_id: str
    project_id: str | None
    goal_id: str | None
