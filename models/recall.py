"""History and notes, and what recall keeps in order to find them."""

from datetime import datetime
from typing import Any

from peewee import BooleanField, ForeignKeyField, IntegerField, TextField

from models.base import InstantField, Row
from models.people import Person
from models.sealed import Polled, Sealed, SealedBytes, SealedRow


class Passage(SealedRow):
    """A message of the person's with its reply, or one imported message."""

    person = ForeignKeyField(Person, on_delete="CASCADE", index=False)
    agent = TextField(null=True)  # None if it was imported
    content = Sealed[dict[str, Any]]()
    kept_at = InstantField[datetime]()  # no two of a person's are the same, so it also keeps their order
    expires_at = InstantField[datetime](index=True)
    person_id: str

    class Meta:
        indexes = ((("person", "kept_at"), False),)


class Scrub(Polled):
    """Something forgotten that has yet to be looked for in the older part of a long history. It lasts seconds."""

    person = ForeignKeyField(Person, on_delete="CASCADE")
    pattern = Sealed[str]()
    before = InstantField[datetime]()  # what was kept before this is still to be read
    person_id: str


class Vector(SealedRow):
    """What one item means, to one model."""

    person = ForeignKeyField(Person, on_delete="CASCADE")
    source = TextField()
    item = TextField()
    content = SealedBytes()

    class Meta:
        indexes = ((("source", "person", "item"), False),)


class RecallChoice(Row):
    """What a person has chosen, if anything. It outlasts erasing, so it is not sealed with their memory."""

    person = ForeignKeyField(Person, on_delete="CASCADE")
    kept_for = IntegerField(null=True)  # days of history; None: the usual
    provider = TextField(null=True)  # the one that they agreed to; empty: they said no
    is_told = BooleanField(default=False)  # that history is kept


class Recollection(Polled):
    """Made by a person's first search. It falls due while some of their items have no vector."""

    person = ForeignKeyField(Person, on_delete="CASCADE")
    strengths = Sealed[dict[str, list[float]]]()  # of the items that were recalled lately, and when
    person_id: str


class Notebook(Row):
    """The signed head of a person's chain of notes, without which its end could be cut off unnoticed."""

    person = ForeignKeyField(Person, on_delete="CASCADE")
    count = IntegerField()
    link = TextField()
    signature = TextField()


class Note(SealedRow):
    """A note, or the gap where one or several were."""

    notebook = ForeignKeyField(Notebook, on_delete="CASCADE", index=False)
    number = IntegerField()
    previous = TextField()  # the link of the entry before
    link = TextField()
    signature = TextField()
    content = Sealed[dict[str, Any] | None](null=True)  # None in a gap
    notebook_id: str

    class Meta:
        indexes = ((("notebook", "number"), True),)
