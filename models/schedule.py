"""What is scheduled, and the ledger of what ran."""

from datetime import datetime
from typing import Any

from peewee import BooleanField, ForeignKeyField, IntegerField, TextField

from models.agent import Agent
from models.base import InstantField, Row
from models.delivery import LANE_INDEXES, Queued
from models.people import Chat, Person
from models.sealed import Sealed, SealedRow


class Task(SealedRow):
    """A reminder, work for an agent, or a briefing."""

    person = ForeignKeyField(Person, null=True, on_delete="CASCADE")  # None: it belongs to the group in `chat`
    chat = ForeignKeyField(Chat, on_delete="CASCADE", index=False)
    thread = TextField()
    creator = ForeignKeyField(Person, null=True, on_delete="SET NULL", backref="+")
    number = IntegerField()  # what its owner calls it
    kind = TextField()
    title = Sealed[str]()  # a reminder's words, or an agent's prompt
    timing = Sealed[dict[str, Any]]()
    state = TextField()
    next_at = InstantField[datetime]()  # once finished, the last time that it was due
    source_ref = TextField(null=True)  # the platform's id for the message that set it
    source_text = Sealed[str]()  # that message as it was, to tell what an edit changes
    edit_digest = TextField(null=True)  # of its latest edit
    changed_at = InstantField[datetime]()

    # A reminder
    recipient = ForeignKeyField(Person, null=True, on_delete="CASCADE", backref="+")  # if it is for someone else
    delivery = TextField(null=True)  # a channel's name, where its owner asked for one
    insist_every = IntegerField(null=True)  # seconds between repeats until Done
    insist_times = IntegerField(default=0)
    insist_for = InstantField[datetime | None](null=True)  # the occurrence that is waiting for its Done
    insist_at = InstantField[datetime | None](null=True, index=True)
    insist_count = IntegerField(default=0)

    # Work
    agent = ForeignKeyField(Agent, null=True, on_delete="SET NULL")
    catches_up = BooleanField(default=False)  # a missed run is made up for, once
    ledger_only = BooleanField(default=False)
    approved = TextField(default="")  # the tools that its runs may act with, separated by spaces
    key_refusals = IntegerField(default=0)  # runs in a row that failed on the model's key

    person_id: str | None
    chat_id: str
    creator_id: str | None
    recipient_id: str | None
    agent_id: str | None

    class Meta:
        indexes = ((("state", "next_at"), False), (("chat", "source_ref"), False))


class Run(Queued):
    """One run of a task or a routine: queued work until it ends, and then its entry in the ledger."""

    person = ForeignKeyField(Person, null=True, on_delete="CASCADE", index=False)  # None: the group's
    chat = ForeignKeyField(Chat, on_delete="CASCADE", index=False)
    thread = TextField()
    starter = ForeignKeyField(Person, null=True, on_delete="SET NULL", backref="+")  # whose rights and cap it uses
    serial = IntegerField()  # counts up within the ledger
    origin = TextField()  # the id of its task or routine, which may be gone
    trigger = TextField()
    once = TextField(null=True, unique=True)
    title = Sealed[str]()
    runner = Sealed[str]()
    steps = Sealed[list[dict[str, str]] | None](null=True)  # a routine's, as they were when it started
    material = Sealed[str | None](null=True)  # what the watch that started it saw
    step = IntegerField(default=0)
    tries = IntegerField(default=0)
    working = BooleanField(default=False)  # a model is at it; if this is found set, Troth died meanwhile
    has_failed = BooleanField(default=False)  # at some step of a routine
    resume_at = InstantField[datetime | None](null=True)  # when its next step should start
    acted = BooleanField(default=False)
    outcome = Sealed[str]()
    is_excerpt = BooleanField(default=False)
    due_at = InstantField[datetime]()
    person_id: str | None
    chat_id: str

    class Meta:
        indexes = (
            *LANE_INDEXES,
            (("origin", "state"), False),
            (("person", "serial"), False),
            (("chat", "serial"), False),
        )


class Routine(SealedRow):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    chat = ForeignKeyField(Chat, on_delete="CASCADE")  # where it speaks when a webhook starts it
    thread = TextField()
    name = Sealed[str]()
    phrase = Sealed[str]()
    phrase_digest = TextField()
    steps = Sealed[list[dict[str, str]]]()
    secret_digest = TextField(null=True, unique=True)


class Trust(Row):
    """Whether one person takes reminders from another."""

    recipient = ForeignKeyField(Person, on_delete="CASCADE", backref="+")
    sender = ForeignKeyField(Person, on_delete="CASCADE", backref="+")
    accepted = BooleanField()


class Proposal(SealedRow):
    """An offer to make a repeated request a task. A declined one stays for as long as it keeps the peace."""

    person = ForeignKeyField(Person, on_delete="CASCADE")
    request = Sealed[str]()
    is_open = BooleanField(default=True)
    expires_at = InstantField[datetime](index=True)
