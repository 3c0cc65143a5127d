"""Every row of every table, a few megabytes at a time."""

import functools
import itertools
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from peewee import PeeweeException

from models.engine import Engine
from models.files import StorageError
from models.keys import cell_context, decrypt, unwrap
from models.master_key import MasterKey

Page = list[tuple[Any, ...]]
_MOST_ROWS, _MOST_BYTES = 2000, 4 * 2**20  # in a page
_NOT_DATA = ("schema_migration", "backup", "outdated", "pace")
_ON_SQLITE = """
    SELECT t.name, c.name, c.type = 'BLOB' FROM sqlite_master t, pragma_table_info(t.name) c
    WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' ORDER BY 1, 2
"""
_ON_POSTGRESQL = """
    SELECT t.relname::text, c.attname::text, c.atttypid = 'bytea'::regtype
    FROM pg_class t JOIN pg_attribute c ON c.attrelid = t.oid AND c.attnum > 0 AND NOT c.attisdropped
    WHERE t.relkind = 'r' AND t.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
    ORDER BY 1, 2
"""


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    sealed: list[str]

    def pages(self, db: Engine, columns: Sequence[str]) -> Iterator[Page]:
        """Sizes are asked for first, since one row may hold a whole file."""
        size = " + ".join(["0", *(f'coalesce(length("{column}"), 0)' for column in self.sealed)])
        select = f'SELECT {quoted(columns)} FROM "{self.name}" WHERE id BETWEEN {db.param} AND {db.param} ORDER BY id'
        beyond, last = ">=", ""
        while sizes := db.execute_sql(
            f'SELECT id, {size} FROM "{self.name}" WHERE id {beyond} {db.param} ORDER BY id LIMIT {_MOST_ROWS}', [last]
        ).fetchall():
            totals = zip((row_id for row_id, _ in sizes), itertools.accumulate(n for _, n in sizes), strict=True)
            for _, group in itertools.groupby(totals, lambda row: row[1] // _MOST_BYTES):
                ids = [row_id for row_id, _ in group]
                yield db.execute_sql(select, [ids[0], ids[-1]]).fetchall()
            beyond, last = ">", sizes[-1][0]


def of(db: Engine) -> list[Table]:
    found = []
    listed = db.execute_sql(_ON_POSTGRESQL if db.is_shared else _ON_SQLITE).fetchall()
    for name, group in itertools.groupby(listed, lambda row: row[0]):
        is_blob = {column: flag for _, column, flag in group}
        sealed = [column for column in is_blob if is_blob[column] and "key_id" in is_blob]
        if name not in _NOT_DATA:
            found.append(Table(name, list(is_blob), sealed))
    return found


def quoted(columns: Sequence[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


def opener(db: Engine, master: MasterKey) -> Callable[[str, str, str, str, bytes], bytes | None]:
    """A function from a table, column, row id, key id and sealed value to what it holds, or None if it is damaged."""

    @functools.lru_cache(2**14)
    def cipher(key_id: str) -> AESGCM:
        [(wrapped,)] = db.execute_sql(f'SELECT wrapped FROM "key" WHERE id = {db.param}', [key_id]).fetchall()
        return AESGCM(unwrap(master, key_id, wrapped))

    def open_cell(table: str, column: str, row_id: str, key_id: str, sealed: bytes) -> bytes | None:
        try:
            return decrypt(cipher(key_id), sealed, cell_context(table, column, row_id))
        except (InvalidTag, ValueError, TypeError):
            return None

    return open_cell


@contextmanager
def explaining(failure: str, outcome: str = "Nothing was changed.") -> Iterator[None]:
    """Turn what a disk or a database raises into an error for the person."""
    try:
        yield
    except (OSError, sqlite3.Error, PeeweeException) as error:
        while isinstance(error.__context__, PeeweeException) and "rollback" in str(error):
            error = error.__context__  # on a full disk SQLite rolls back by itself, and then objects to being asked
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())
        hint = " Check the free space on the disk." if "disk I/O" in cause else ""
        raise StorageError(f"{failure}: {cause.rstrip('.')}.{hint} {outcome}") from None
