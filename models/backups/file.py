"""The backup file: an SQLite database with Troth's tables, and a label that is signed over all that they hold."""

import hashlib
import sqlite3
import stat
import struct
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from peewee import PeeweeException

from models import fitness
from models.backups import tables
from models.engine import Sqlite
from models.files import StorageError
from models.keys import INSTALL, fits
from models.master_key import MasterKey

_MAGIC = b"SQLite format 3\0"
_MARK = b"Trth"  # SQLite's application id
_HEADER = struct.Struct(">16sH10xI36x4s")  # the magic, the size of a page, how many there are, and the mark


@dataclass(frozen=True)
class Label:
    made_at: datetime
    fingerprint: str  # of the master key
    version: str  # of the Troth that made it


@dataclass(frozen=True)
class Contents:
    label: Label
    master: MasterKey
    rows: dict[str, int]  # by table
    faults: int  # values that were damaged before it was made, which is no reason to go without the rest


class KeyNeededError(StorageError):
    def __init__(self, label: Label) -> None:
        super().__init__(f"It needs the master key with the fingerprint {label.fingerprint}.")
        self.label = label


class DamagedError(StorageError):
    def __init__(self, path: Path, detail: str) -> None:
        super().__init__(f"The backup {path} is damaged ({detail}). Use another copy of it. Nothing was changed.")
        self.detail = detail


def is_one(path: Path) -> bool:
    return stat.S_ISREG(path.stat().st_mode) and _header(path)[::3] == (_MAGIC, _MARK)


@contextmanager
def drafting(path: Path) -> Iterator[Sqlite]:
    """A draft that fails is thrown away, so it needs no journal."""
    with closing(Sqlite(str(path), pragmas={"journal_mode": "off", "synchronous": "off"})) as draft:
        yield draft


def sign(draft: Sqlite, master: MasterKey, now: datetime) -> None:
    draft.pragma("application_id", int.from_bytes(_MARK))
    draft.execute_sql("CREATE TABLE backup (made_at TEXT, fingerprint TEXT, version TEXT, signature TEXT)")
    label = [now.isoformat(), master.fingerprint, version("troth")]
    draft.execute_sql("INSERT INTO backup VALUES (?, ?, ?, ?)", [*label, _signature(draft, master, label)])


def unsign(path: Path) -> None:
    """Make a copy of a backup into a database."""
    with drafting(path) as draft:
        draft.pragma("application_id", 0)
        draft.execute_sql("DROP TABLE backup")


@contextmanager
def reading(path: Path) -> Iterator[Sqlite]:
    with closing(Sqlite(f"{path.absolute().as_uri()}?immutable=1", uri=True, pragmas={"trusted_schema": 0})) as db:
        yield db


def verify(path: Path, keys: Sequence[MasterKey]) -> Contents:
    """Read all of it, and open every sealed value."""
    _check_header(path)
    try:
        with reading(path) as db:
            return _verify(path, db, keys)
    except (sqlite3.Error, PeeweeException, UnicodeError) as error:
        raise DamagedError(path, "SQLite can't read it" if isinstance(error, UnicodeError) else str(error)) from None


def _verify(path: Path, db: Sqlite, keys: Sequence[MasterKey]) -> Contents:
    try:
        [(*written, signature)] = db.execute_sql("SELECT made_at, fingerprint, version, signature FROM backup")
        label = Label(datetime.fromisoformat(written[0]), *written[1:])
        [install] = db.execute_sql('SELECT id, wrapped FROM "key" WHERE owner = ? LIMIT 1', [INSTALL])
        master = next((key for key in keys if key.fingerprint == label.fingerprint or fits(key, *install)), None)
    except (ValueError, TypeError):
        raise DamagedError(path, "its label or its keys can't be read") from None
    applied = {str(name) for (name,) in db.execute_sql("SELECT name FROM schema_migration")}
    fitness.check_version(f"the backup {path}", applied)
    if master is None:
        raise KeyNeededError(label)
    [(verdict,)] = db.execute_sql("PRAGMA integrity_check(1)")
    if verdict != "ok":
        raise DamagedError(path, " ".join(verdict.split()))
    if signature != _signature(db, master, written):
        raise DamagedError(path, "it is not as it was written")
    [(orphans,)] = db.execute_sql("SELECT count(*) FROM pragma_foreign_key_check")
    rows = {one.name: db.execute_sql(f'SELECT count(*) FROM "{one.name}"').fetchone()[0] for one in tables.of(db)}
    return Contents(label, master, rows, orphans + _count_unreadable(db, master))


def _count_unreadable(db: Sqlite, master: MasterKey) -> int:
    open_cell = tables.opener(db, master)
    return sum(
        cell is not None and open_cell(table.name, column, row_id, key_id, cell) is None
        for table in tables.of(db)
        if table.sealed
        for row_id, key_id, *cells in db.execute_sql(
            f'SELECT id, key_id, {tables.quoted(table.sealed)} FROM "{table.name}"'
        )
        for column, cell in zip(table.sealed, cells, strict=True)
    )


def _signature(db: Sqlite, master: MasterKey, label: Sequence[str]) -> str:
    """SQLite has no checksums, and a changed time or role would pass its own checks. Old backups fix this recipe."""
    digest = hashlib.sha256(ascii(list(label)).encode())
    for kind, name, sql in db.execute_sql("SELECT type, name, sql FROM sqlite_master ORDER BY name").fetchall():
        digest.update(ascii((kind, name, sql)).encode())
        if kind == "table" and name != "backup":
            for row in db.execute_sql(f'SELECT * FROM "{name}" ORDER BY rowid'):
                digest.update(ascii([[len(cell)] if type(cell) is bytes else cell for cell in row]).encode())
                digest.update(b"".join([cell for cell in row if type(cell) is bytes]))
    return master.sign(f"backup:{digest.hexdigest()}")


def _header(path: Path) -> tuple[bytes, int, int, bytes]:
    with path.open("rb") as file:
        return _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size, b"\0"))


def _check_header(path: Path) -> None:
    size = path.stat().st_size
    if not path.is_file():
        raise StorageError(f"{path} is not a file. Name the one that troth backup wrote.")
    if size == 0:
        raise DamagedError(path, "it is empty")
    magic, page_size, pages, mark = _header(path)
    if magic != _MAGIC:
        raise StorageError(f"{path} is not a backup that troth backup wrote. If it is compressed, unpack it first.")
    if size < max(page_size * pages, _HEADER.size):
        raise DamagedError(path, f"it was cut short, at {size:,} bytes")
    if mark != _MARK:
        raise StorageError(
            f"{path} is an SQLite database, but not a backup that troth backup wrote. "
            "If it is a troth.db, point TROTH_HOME at its folder and make a backup of that."
        )
