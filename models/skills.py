"""Skills that an admin has reviewed."""

from datetime import datetime
from typing import Any

from peewee import BooleanField, ForeignKeyField, TextField

from models.base import InstantField
from models.people import Person
from models.sealed import Sealed, SealedRow


class Skill(SealedRow):
    """The id is the skill's name."""

    reviewer = ForeignKeyField(Person, null=True, on_delete="SET NULL")
    reviewer_id: str | None
    reviewed_at = InstantField[datetime]()
    folder = Sealed[str]()
    digest = TextField()  # of the folder's content
    manifest = Sealed[str]()
    listing = Sealed[list[dict[str, Any]] | None](null=True)  # its server's tools; None until they are approved
    secrets = Sealed[dict[str, str]]()
    is_shared = BooleanField()
    folder_changed = BooleanField(default=False)  # as last seen
    listing_changed = BooleanField(default=False)
