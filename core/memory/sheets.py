"""A whole schema as an editor has typed it, right or wrong, so that it can be shown again with all its problems."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace

from core.memory import forms, starters
from core.memory.fields import Field, Schema, Type
from core.text import days_or_years

Row = dict[str, str]  # a field's key and attributes


@dataclass
class Sheet:
    settings: dict[str, str]
    rows: list[Row] = field(default_factory=list)

    @classmethod
    def of(cls, schema: Schema) -> "Sheet":
        return cls({name: _text(getattr(schema, name)) for name in forms.SETTINGS}, list(map(row_of, schema.fields)))

    def read(self) -> tuple[Schema, list[str]]:
        """Also returns every problem that was met."""
        problems: list[str] = []
        schema = forms.change_settings(Schema(), self.settings, problems)
        return replace(schema, fields=tuple(_field(row, problems) for row in self.rows)), problems

    def start_from(self, name: str, *, with_sensitive: bool) -> int:
        """Add a starter set, and leave what is typed as it is. Returns how many fields that adds."""
        schema, _ = self.read()
        started = starters.apply(schema, name, "", with_sensitive=with_sensitive)
        added = started.fields[len(schema.fields) :]
        self.settings |= {"on": _text(started.on), "guidance": started.guidance}
        self.rows += map(row_of, added)
        return len(added)


def row_of(declared: Field) -> Row:
    row = {name: _text(value) for name, value in asdict(declared).items()}
    return row | {"retention": days_or_years(declared.retention)}


def key_of(row: Mapping[str, str]) -> str:
    return forms.key_of(row["key"].strip() or row["label"])


def _field(row: Row, problems: list[str]) -> Field:
    given = {name: row[name] for name in forms.FIELD_ATTRIBUTES}
    found = forms.change_field(Field(key_of(row), "", ""), given, problems)
    return found if found.type in (Type.CHOICE, Type.LIST) else replace(found, options=())


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return ", ".join(value) if isinstance(value, tuple) else "" if value is None else str(value)
