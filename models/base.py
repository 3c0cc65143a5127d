"""What every table shares."""

import secrets
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from peewee import DatabaseProxy, Field, Model, TextField

database = DatabaseProxy()

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_Moment = TypeVar("_Moment", datetime, datetime | None)
Value = TypeVar("Value")

if TYPE_CHECKING:

    class Column(Field[Value]): ...

else:

    class Column(Field, Generic[Value]):
        """A field that takes its value's type in brackets. peewee's own is generic only to the type checker."""


def new_id() -> str:
    """Ids are random because they go into buttons and ciphertexts, and SQLite reuses serial ones."""
    return secrets.token_hex(10)


class InstantField(Column[_Moment]):
    """An aware datetime, stored as microseconds since the epoch so that it sorts right on every database."""

    field_type = "BIGINT"

    def db_value(self, value: Any) -> Any:
        return (value - _EPOCH) // _MICROSECOND if isinstance(value, datetime) else value

    def python_value(self, value: Any) -> Any:
        return None if value is None else _EPOCH + value * _MICROSECOND


class Row(Model):
    id = TextField(primary_key=True, default=new_id)

    class Meta:
        database = database
        legacy_table_names = False
        only_save_dirty = True

    def change(self, **values: Any) -> None:
        """Set some columns, here and in the database."""
        for name, value in values.items():
            setattr(self, name, value)
        self.save()

    def hand_over_to(self, heir: "Row") -> None:
        """Point every row that refers to this one at `heir`."""
        for reference, table in self._meta.backrefs.items():
            table.update({reference: heir}).where(reference == self).execute()
