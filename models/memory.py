"""What agents remember of people, on what consent, and who has looked at it."""

from datetime import datetime
from typing import Any

from peewee import BooleanField, ForeignKeyField, TextField

from models.agent import Agent
from models.base import InstantField, Row
from models.delivery import Queued
from models.people import Chat, Person
from models.sealed import Sealed, SealedRow


class Consent(Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    agent = ForeignKeyField(Agent, on_delete="CASCADE")
    scope = TextField()  # empty for the agent's ordinary fields; else the fingerprint of a sensitive one
    answer = BooleanField(null=True)  # None: asked, and not answered
    at = InstantField[datetime]()
    agent_id: str


class Value(SealedRow):
    """One remembered detail, or one item of a list. Which field it fills is sealed too."""

    person = ForeignKeyField(Person, on_delete="CASCADE")
    agent = ForeignKeyField(Agent, on_delete="CASCADE", index=False)
    slot = TextField()  # the field's fingerprint
    content = Sealed[dict[str, str]]()
    said_at = InstantField[datetime]()
    expires_at = InstantField[datetime](index=True)
    person_id: str
    agent_id: str

    class Meta:
        indexes = ((("agent", "slot"), False),)


class Capture(Queued):
    """A message that may hold a detail, waiting for the extraction model or for its writer's consent."""

    person = ForeignKeyField(Person, on_delete="CASCADE")
    agent = ForeignKeyField(Agent, on_delete="CASCADE")
    chat = ForeignKeyField(Chat, on_delete="CASCADE")
    thread = TextField()
    content = Sealed[dict[str, Any]]()


class Grant(Row):
    """Lets a member of staff open what one agent remembers of a participant."""

    person = ForeignKeyField(Person, on_delete="CASCADE")
    agent = ForeignKeyField(Agent, on_delete="CASCADE")
    agent_id: str


class Viewing(SealedRow):
    """One look by staff. It outlasts the viewer and the agent, so it holds their names."""

    subject = ForeignKeyField(Person, null=True, on_delete="SET NULL")
    viewer = Sealed[str]()
    agent = Sealed[str]()
    at = InstantField[datetime](index=True)
