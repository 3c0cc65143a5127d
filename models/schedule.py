"""Reminders."""

from datetime import datetime
from typing import Any

from peewee import ForeignKeyField, IntegerField, TextField

from models.base import InstantField
from models.people import Chat, Person
from models.sealed import Sealed, SealedRow


class Task(SealedRow):
    person = ForeignKeyField(Person, null=True, on_delete="CASCADE")  # None: it belongs to the group in `chat`
    chat = ForeignKeyField(Chat, on_delete="CASCADE", index=False)
    thread = TextField()
    number = IntegerField()  # what its owner calls it
    title = Sealed[str]()
    timing = Sealed[dict[str, Any]]()
    state = TextField()
    next_at = InstantField[datetime]()  # once finished, the last time that it was due
    source_ref = TextField(null=True)  # the platform's id for the message that set it
    source_digest = TextField(null=True)  # of that message's text, to tell a real edit from an empty one
    changed_at = InstantField[datetime]()
    person_id: str | None
    chat_id: str

    class Meta:
        indexes = ((("state", "next_at"), False), (("chat", "source_ref"), False))
