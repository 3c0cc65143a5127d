"""Putting the data under a new master key, with a new key for every scope, as the old ones may have leaked with it."""

import functools
import hmac
import os
from collections.abc import Iterator

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from models.backups import tables
from models.engine import Engine
from models.keys import DIGESTS, cell_context, encrypt, keyring, master_copies, unwrap, wrap
from models.master_key import MasterKey


def reseal(db: Engine, new: MasterKey) -> None:
    """Call it in a transaction. Keys keep their ids, and a value that was damaged is left as it is."""
    old, seed = keyring.master, os.urandom(32)
    open_cell = tables.opener(db, old)

    def secret_for(key_id: str) -> bytes:
        """Worked out from a seed that is never stored, so that a million of them need no memory."""
        return hmac.digest(seed, key_id.encode(), "sha256")

    cipher = functools.lru_cache(2**14)(lambda key_id: AESGCM(secret_for(key_id)))

    def resealed(table: tables.Table, row_id: str, key_id: str, *cells: bytes | None) -> Iterator[bytes | None]:
        for column, cell in zip(table.sealed, cells, strict=True):
            plain = None if cell is None else open_cell(table.name, column, row_id, key_id, cell)
            yield cell if plain is None else encrypt(cipher(key_id), plain, cell_context(table.name, column, row_id))

    def rewrapped(key_id: str, purpose: str, wrapped: bytes) -> bytes:
        return wrap(new, key_id, unwrap(old, key_id, wrapped) if purpose == DIGESTS else secret_for(key_id))

    everything = {table.name: table for table in tables.of(db)}
    for table in (one for one in everything.values() if one.sealed):
        for page in table.pages(db, ["id", "key_id", *table.sealed]):
            _update(db, table.name, table.sealed, [[*resealed(table, *row), row[0]] for row in page])
    for page in everything["key"].pages(db, ["id", "purpose", "wrapped"]):
        _update(db, "key", ["wrapped"], [[rewrapped(*row), row[0]] for row in page])
    keyring.unlock(new)
    master_copies.outdate()


def _update(db: Engine, table: str, columns: list[str], rows: list[list[object]]) -> None:
    """Each row has its values, and then its id."""
    assignments = ", ".join(f'"{column}" = {db.param}' for column in columns)
    db.cursor().executemany(f'UPDATE "{table}" SET {assignments} WHERE id = {db.param}', rows)
