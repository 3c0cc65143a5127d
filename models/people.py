"""People, their accounts on each platform, and the chats that Troth is in."""

import re
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from peewee import BooleanField, ForeignKeyField, IntegerField, TextField

from models import scopes
from models.base import InstantField, Row
from models.keys import keyring
from models.sealed import Sealed, SealedRow


class Person(SealedRow):
    name = Sealed[str]()
    name_bucket = TextField(index=True)
    role = TextField(index=True)
    zone = TextField(null=True)  # None until the person has confirmed one
    delivery = TextField(null=True)  # a channel's name or "all"; None: where it was asked
    agent = TextField(null=True)  # the id of the one they talk to; None: the coordinator
    single_assistant = BooleanField(default=False)
    wants_voice = BooleanField(default=False)  # reminders are also spoken
    memory_paused = BooleanField(default=False)
    forgettings = IntegerField(default=0)  # how often; a turn that began before the latest leaves no trace
    trying = TextField(null=True)  # the id of the agent whose draft memory they are trying
    choices = Sealed[dict[str, Any] | None](null=True)
    joined_at = InstantField[datetime]()

    def save(self, force_insert: bool = False, only: None = None) -> int:
        scopes.require_solitude()  # a turn reads this row before it holds the person's scope
        if "name" in self._dirty:
            self.name_bucket = self.bucket_of(self.name)
        return super().save(force_insert)

    @staticmethod
    def bucket_of(text: str) -> str:
        """One of 256, by the first word. It finds a name among thousands, and says little of it without the key."""
        word = re.search(r"\w+", text.casefold())
        return keyring.digest(f"name:{word and word[0]}")[:2]

    def zone_or(self, default: ZoneInfo) -> ZoneInfo:
        return ZoneInfo(self.zone) if self.zone else default


class Chat(Row):
    """Everything refers to a chat by this row's id, so that a platform may change the address."""

    channel = TextField()
    address = TextField()
    is_group = BooleanField()
    unreachable = BooleanField(default=False)
    opted_out = BooleanField(default=False)
    heard_at = InstantField[datetime | None](null=True)

    class Meta:
        indexes = ((("channel", "address"), True),)


class Account(SealedRow):
    """An identity on one platform. Without a person, it is a stranger's."""

    channel = TextField()
    external_id = TextField()
    other_id = TextField(null=True, index=True)
    zone = TextField(null=True)  # as the platform last gave it
    name = Sealed[str]()
    person = ForeignKeyField(Person, null=True, on_delete="SET NULL")
    chat = ForeignKeyField(Chat)  # the direct chat with this account
    standing = TextField()
    seen_at = InstantField[datetime]()
    person_id: str | None
    chat_id: str

    class Meta:
        indexes = ((("channel", "external_id"), True),)

    @property
    def scope(self) -> None:
        """A turn reads it to learn which scopes to hold."""


class Code(Row):
    """A one-time code that lets its sender in with `role`, or links them with its issuer."""

    digest = TextField(unique=True)
    role = TextField()
    issuer = ForeignKeyField(Person, on_delete="CASCADE")
    chat = ForeignKeyField(Chat, null=True, on_delete="CASCADE")  # where a link is to be confirmed
    expires_at = InstantField[datetime](index=True)


class Handover(Row):
    """A guest whose conversation is with staff."""

    person = ForeignKeyField(Person, unique=True, on_delete="CASCADE")
    chat = ForeignKeyField(Chat, on_delete="CASCADE")
    thread = TextField()
    since = InstantField[datetime]()


class Tally(Row):
    """How often something happened in a window of time. The id says what."""

    count = IntegerField()
    resets_at = InstantField[datetime](index=True)
