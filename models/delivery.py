"""The two queues, the journal of a turn in progress, and cards."""

from datetime import datetime
from typing import Any

from peewee import BigIntegerField, BooleanField, ForeignKeyField, IntegerField, TextField

from models.base import InstantField
from models.people import Chat, Person
from models.sealed import Sealed, SealedBytes, SealedRow

# peewee doesn't add a table's own indexes to those of its base, so one that has any must name these too.
LANE_INDEXES = (
    (("lane", "state", "position"), False),
    (("channel", "ready_at"), False),
    (("state", "created_at"), False),
)


class Queued(SealedRow):
    """The columns that `core.delivery.lanes` works with."""

    channel = TextField()
    lane = TextField()
    position = BigIntegerField()
    state = TextField()
    ready_at = InstantField[datetime | None](null=True)  # set only on the row at the head of its lane
    claim = TextField(null=True)
    attempts = IntegerField(default=0)
    created_at = InstantField[datetime]()

    class Meta:
        indexes = LANE_INDEXES

    @property
    def scope(self) -> str | None:
        """One scope must cover a whole lane, which a row's chat or person may not."""
        return None


class Inbox(Queued):
    external_id = TextField(unique=True)
    payload = SealedBytes(null=True)  # as the platform sent it; gone once handled
    author = TextField(null=True)  # a fingerprint, on one that is set aside, so that they can have it erased

    @property
    def scope(self) -> str:
        return self.lane


class Bookmark(SealedRow):
    channel = TextField(index=True)
    entry = Sealed[list[Any]]()  # its name and value


class Journal(SealedRow):
    """One step of a model turn, kept until the turn ends so that a replay repeats nothing."""

    inbox = ForeignKeyField(Inbox, on_delete="CASCADE", index=False)
    step = IntegerField()
    entry = Sealed[dict[str, Any]]()

    class Meta:
        indexes = ((("inbox", "step"), True),)


class Card(SealedRow):
    """A message of Troth's that can be answered: by a button, by typing, or by replying to it."""

    chat = ForeignKeyField(Chat, on_delete="CASCADE", index=False)
    thread = TextField()
    serial = IntegerField()  # counts up within the chat
    person = ForeignKeyField(Person, null=True, on_delete="SET NULL")  # whose request it answers
    shared = BooleanField()  # any member of the group may use it
    subject = TextField(null=True)  # the id of the record that it is about
    content = Sealed[dict[str, Any] | None](null=True)  # None once answered
    ref = TextField(null=True)  # the platform's id for the message, once it is delivered
    superseded = BooleanField(default=False)  # a later card has the same subject
    passed = BooleanField(default=False)  # the conversation has moved on
    overtaken = BooleanField(default=False)  # its person has changed something else since
    prompted = BooleanField(default=False)  # it answers a message of its person's, who is then expecting it
    is_menu = BooleanField(default=False)
    shown_at = InstantField[datetime | None](null=True, index=True)
    chat_id: str
    person_id: str | None

    class Meta:
        indexes = (
            (("chat", "serial"), False),
            (("chat", "superseded", "serial"), False),
            (("subject", "superseded"), False),
        )


class Outbox(Queued):
    chat = ForeignKeyField(Chat, on_delete="CASCADE", index=False)
    thread = TextField()
    content = Sealed[dict[str, Any] | None](null=True)  # gone once delivered
    file = SealedBytes(null=True)
    refs = Sealed[dict[str, dict[str, Any]] | None](null=True)  # each part that the platform took: its fate, and when
    card = ForeignKeyField(Card, null=True, on_delete="SET NULL", index=False)
    once = TextField(null=True, unique=True)  # a second message with this key is not queued
    series = TextField(null=True)  # the id of the task that this is an occurrence of
    due_at = InstantField[datetime | None](null=True)
    recipient = ForeignKeyField(Person, null=True, on_delete="SET NULL")  # set while another chat of theirs would do
    author = ForeignKeyField(Person, null=True, on_delete="CASCADE", backref="+")  # whose words it carries to another
    about = ForeignKeyField(Person, null=True, on_delete="CASCADE", backref="+")  # whose memory it shows
    tried = TextField(default="")  # the ids of the chats where it has failed, separated by spaces
    is_bulk = BooleanField(default=False)  # it answers no message, and no answer is waiting behind it
    parts_sent = IntegerField(default=0)
    failures = IntegerField(default=0)
    problem = TextField(null=True)  # why the last attempt failed; never holds anyone's words
    chat_id: str
    card_id: str | None

    class Meta:
        indexes = (
            *LANE_INDEXES,
            (("chat", "state"), False),
            (("card", "state"), False),
            (("series", "state"), False),
            (("channel", "is_bulk", "ready_at"), False),
        )

    @property
    def scope(self) -> str:
        return self.chat_id


class Utterance(SealedRow):
    """Words that are to follow a written message as a voice note."""

    written = ForeignKeyField(Outbox, on_delete="CASCADE")
    person = ForeignKeyField(Person, on_delete="CASCADE")
    words = Sealed[str]()
    created_at = InstantField[datetime]()
