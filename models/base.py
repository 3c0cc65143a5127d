"""What every table shares."""

import functools
import secrets
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from peewee import Expression, Field, Model, Query, TextField

from models import scopes
from models.prepared import Prepared
from models.prepared import database as database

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

    @property
    def scope(self) -> str | None:
        """What a transaction must hold to write this row beside others. None: only one that is alone may."""
        scope: str | None = self.__data__.get("chat") or self.__data__.get("person")
        return scope

    @classmethod
    def by_id(cls, row_id: str | None) -> Self | None:
        row: Self | None = _by_id.first(cls, row_id)
        return row

    @classmethod
    def get(cls, *conditions: Any, **filters: Any) -> Self:
        """As peewee's own, with the SQL for a look-up by id written once. Following a foreign key is one of those."""
        match conditions:
            case [Expression(lhs=column, op="=", rhs=str() as row_id)] if column is cls.id and not filters:
                if (row := cls.by_id(row_id)) is None:
                    raise cls.DoesNotExist(f"{cls._meta.table_name} {row_id}")
                return row
        return super().get(*conditions, **filters)

    @classmethod
    def has_rows(cls) -> bool:
        """Most installs leave most tables empty, and asking this is far quicker than writing a query."""
        return _any_id.scalar(cls) is not None

    def save(self, force_insert: bool = False, only: None = None) -> int:
        """As peewee's own, with the SQL for each set of columns written once."""
        columns = tuple(sorted(self.__data__ if force_insert else self._dirty))
        values = [self._meta.fields[name].db_value(self.__data__[name]) for name in columns]
        if scopes.footing.held and columns and (force_insert or self._dirty.isdisjoint(("chat", "person"))):
            scopes.vouch(self.scope)
            scopes.vouch(self.id)
        written = _writer(type(self), columns, force_insert).run_unvouched(self.id, *values) if columns else 0
        self._dirty.clear()
        return written

    def change(self, **values: Any) -> None:
        """Set some columns, here and in the database."""
        for name, value in values.items():
            setattr(self, name, value)
        self.save()

    def copy(self) -> Self:
        twin = type(self)(__no_default__=True)
        twin.__data__.update(self.__data__)
        return twin

    def hand_over_to(self, heir: "Row") -> None:
        """Point every row that refers to this one at `heir`."""
        for reference, table in self._meta.backrefs.items():
            table.update({reference: heir}).where(reference == self).execute()


@Prepared
def _by_id(table: type[Row], row_id: str | None) -> Query:
    return table.select().where(table.id == row_id)


@Prepared
def _any_id(table: type[Row]) -> Query:
    return table.select(table.id).limit(1)


@functools.cache
def _writer(table: type[Row], columns: tuple[str, ...], is_new: bool) -> Prepared[...]:
    def build(row_id: str, *values: Any) -> Query:
        cells = dict(zip(columns, values, strict=True))
        return table.insert(**cells) if is_new else table.update(**cells).where(table.id == row_id)

    return Prepared(build)
