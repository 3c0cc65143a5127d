"""Encrypted columns. Assign and read them like any other; only ciphertext reaches the database."""

import json
from datetime import datetime
from typing import Any

from peewee import FieldAccessor, ForeignKeyField

from models.base import Column, InstantField, Row, Value
from models.keys import Key, cell_context, decrypt, encrypt, keyring


class SealedRow(Row):
    """A row with sealed columns. When creating one, pass `key` (and `id`, if chosen) before them."""

    key = ForeignKeyField(Key, backref="+")
    key_id: str


class Polled(SealedRow):
    """A row that a `Poller` looks at when its time comes."""

    next_at = InstantField[datetime | None](null=True, index=True)


class _Ciphertext(bytes):
    pass


class _SealedAccessor(FieldAccessor):
    def __get__(self, instance: SealedRow | None, instance_type: Any = None) -> Any:
        if instance is None:
            return self.field
        sealed = instance.__data__.get(self.name)
        if sealed is None:
            return None
        return self.field.decode(decrypt(keyring.cipher(instance.key_id), sealed, self._context(instance)))

    def __set__(self, instance: SealedRow, value: Any) -> None:
        if value is not None and not isinstance(value, _Ciphertext):
            cipher = keyring.cipher(instance.key_id)
            value = _Ciphertext(encrypt(cipher, self.field.encode(value), self._context(instance)))
        super().__set__(instance, value)

    def _context(self, row: SealedRow) -> str:
        return cell_context(row._meta.table_name, self.name, row.id)


class Sealed(Column[Value]):
    """Holds text, or anything else that JSON can."""

    field_type = "BLOB"
    accessor_class = _SealedAccessor

    def encode(self, value: Any) -> bytes:
        return json.dumps(value, separators=(",", ":")).encode()

    def decode(self, plain: bytes) -> Any:
        return json.loads(plain)

    def db_value(self, value: Any) -> Any:
        if value is not None and not isinstance(value, _Ciphertext):
            raise TypeError(f"{self.name} is sealed: set it on a row, not in a query")
        return value

    def python_value(self, value: Any) -> Any:
        return None if value is None else _Ciphertext(value)


class SealedBytes(Sealed[bytes | None]):
    def encode(self, value: Any) -> bytes:
        return bytes(value)

    def decode(self, plain: bytes) -> Any:
        return plain
