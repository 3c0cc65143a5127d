"""Queries that are turned into SQL once.

peewee takes about ten times as long to write a query as SQLite takes to run it. That is only worth avoiding for the
queries that every message passes through; write all others the ordinary way.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, ParamSpec

from peewee import (
    BigIntegerField,
    ColumnBase,
    Context,
    DatabaseProxy,
    ForeignKeyField,
    Insert,
    IntegerField,
    Query,
    TextField,
)

from models import scopes

P = ParamSpec("P")
database = DatabaseProxy()
_AS_IS = (TextField, IntegerField, BigIntegerField, ForeignKeyField)  # the driver gives what peewee would


@dataclass(frozen=True)
class _Parameter:
    index: int
    convert: Callable[[Any], Any] | None


class _Slot(ColumnBase):
    """Stands in for an argument while the query is written."""

    def __init__(self, index: int) -> None:
        super().__init__()
        self._index = index

    def __sql__(self, ctx: Context) -> Any:
        return ctx.value(_Parameter(self._index, ctx.state.converter), converter=False)


class _Statement:
    def __init__(self, query: Any) -> None:
        self.query = query
        self._sql, self._values = query.sql()
        self._slots = [
            (at, each.index, each.convert) for at, each in enumerate(self._values) if type(each) is _Parameter
        ]
        self._names = query.model._meta.sorted_field_names
        self._readers = [
            (one.name, one.python_value) for one in query.model._meta.sorted_fields if type(one) not in _AS_IS
        ]

    def execute(self, arguments: tuple[Any, ...]) -> Any:
        values = self._values.copy()
        for at, index, convert in self._slots:
            values[at] = convert(arguments[index]) if convert else arguments[index]
        return database.obj.execute_sql(self._sql, values)

    def row(self, values: tuple[Any, ...]) -> Any:
        row = self.query.model(__no_default__=True)
        row.__data__ = cells = dict(zip(self._names, values, strict=True))
        for name, read in self._readers:
            cells[name] = read(cells[name])
        return row


class Prepared(Generic[P]):
    """Decorates a function that builds a query. Its shape may depend only on a table given first, and on how many
    arguments there are.
    """

    def __init__(self, build: Callable[P, Query]) -> None:
        self._build: Callable[..., Any] = build
        self._statements: dict[tuple[Any, ...], _Statement] = {}

    def rows(self, *arguments: P.args, **_: P.kwargs) -> list[Any]:
        """For a query that selects whole rows of one table."""
        statement = self._statement(arguments)
        return [*map(statement.row, statement.execute(arguments).fetchall())]

    def first(self, *arguments: P.args, **options: P.kwargs) -> Any:
        rows = self.rows(*arguments, **options)
        return rows[0] if rows else None

    def scalar(self, *arguments: P.args, **_: P.kwargs) -> Any:
        """The first column of the first row, as the database has it."""
        rows = self._statement(arguments).execute(arguments).fetchall()
        return rows[0][0] if rows else None

    def run(self, *arguments: P.args, **options: P.kwargs) -> int:
        """For a write. Returns how many rows it touched.

        It is taken to keep within the scope that is its first argument, such as a chat's id; an insert, within any.
        """
        if scopes.footing.held:
            for argument in arguments if isinstance(self._statement(arguments).query, Insert) else arguments[:1]:
                scopes.vouch(argument)
        return self.run_unvouched(*arguments, **options)

    def run_unvouched(self, *arguments: P.args, **_: P.kwargs) -> int:
        return int(self._statement(arguments).execute(arguments).rowcount)

    def _statement(self, arguments: tuple[Any, ...]) -> _Statement:
        table = arguments[:1] if arguments and isinstance(arguments[0], type) else ()
        form = (table, len(arguments), type(database.obj))
        if form not in self._statements:
            slots = map(_Slot, range(len(table), len(arguments)))
            self._statements[form] = _Statement(self._build(*table, *slots))
        return self._statements[form]
