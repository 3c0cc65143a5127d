"""What was said with the model."""

from datetime import datetime
from typing import Any

from peewee import ForeignKeyField, IntegerField, TextField

from models.base import InstantField
from models.people import Chat, Person
from models.sealed import Sealed, SealedRow


class Exchange(SealedRow):
    """One turn: the person's message, any tool calls and their results, and the reply as it was sent."""

    chat = ForeignKeyField(Chat, on_delete="CASCADE", index=False)
    thread = TextField()
    person = ForeignKeyField(Person, on_delete="CASCADE")
    serial = IntegerField()  # counts up within the conversation
    messages = Sealed[list[dict[str, Any]]]()
    expires_at = InstantField[datetime](index=True)

    class Meta:
        indexes = ((("chat", "thread", "serial"), False),)
