"""Signing in to the web page."""

from datetime import datetime

from peewee import BooleanField, ForeignKeyField, TextField

from models.base import InstantField, Row
from models.people import Account, Person


class Login(Row):
    """A one-time link, and then the session that it was exchanged for."""

    digest = TextField(unique=True)  # of its secret
    person = ForeignKeyField(Person, on_delete="CASCADE")
    account = ForeignKeyField(Account, on_delete="CASCADE")  # that asked for it
    is_session = BooleanField(default=False)
    expires_at = InstantField[datetime](index=True)
