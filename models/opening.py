"""Opening the database: look without touching, and only then migrate and write."""

import logging
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from peewee import PeeweeException
from playhouse.migrations import Runner

from models import fitness, master_key
from models.base import database
from models.engine import Engine, Sqlite
from models.files import StorageError, make_home, publish
from models.keys import INSTALL, keyring
from models.master_key import MasterKey

log = logging.getLogger(__name__)
FILE = "troth.db"
MOVED = "in-postgresql"  # an empty file, in a folder that has been used with it
_CHECKED_AT_START = 16 * 2**20  # bytes; reading all of a larger one would hold up every start
_PRAGMAS = {
    "journal_mode": "wal",
    "synchronous": "full",  # anything less can lose an acknowledged message in a power cut
    "foreign_keys": 1,
    "secure_delete": 1,  # deleted rows are overwritten, not just unlinked
    "temp_store": "memory",
}


def open_database(home: Path, configured_key: str | None, url: str = "") -> Engine:
    """Bind the tables to the database at `url`, or else to the one in `home`, whose `WriterLock` the caller holds."""
    if url:
        from models.postgres import opening

        if (home / FILE).exists():
            log.warning("TROTH_DATABASE_URL is set, so what is in %s is not used", home / FILE)
        shared = opening.open_database(url, home, configured_key)
        note_move(home)
        return shared
    path = file_in(home)
    try:
        is_new = not path.exists()
        if is_new and _log_of(path).exists():
            raise damaged(path, "it is missing, yet its write-ahead log is there")
        if is_new and (home / master_key.FILE).exists():
            log.warning("%s has a master key but no database, so Troth starts empty. See troth restore", home)
        keys = master_key.find(home, configured_key, may_create=is_new)
        if is_new:
            _create(path, master := keys[0])
        else:
            master, _ = inspect(path, keys, _peek, whole=path.stat().st_size <= _CHECKED_AT_START)
        engine = _migrate(path)
        keyring.unlock(master)
        return engine
    except (OSError, PeeweeException) as error:
        raise StorageError(
            f"Can't open the data in {home}: {error}. Check the folder's permissions and the free space on its disk."
        ) from None


def note_move(home: Path) -> None:
    make_home(home)
    (home / MOVED).touch(mode=0o600)


def file_in(home: Path) -> Path:
    """Or a command that lacks the setting, as one from cron may, would back up or serve data that was left behind."""
    if (home / MOVED).exists():
        raise StorageError(
            f"The data of {home} is in PostgreSQL, and TROTH_DATABASE_URL is not set. Put it in settings.env there, "
            "so that every command has it. To go back to SQLite, make a backup with it set, "
            f"delete {home / MOVED}, and run troth restore FILE --replace --moving without it."
        )
    return home / FILE


@contextmanager
def looking(home: Path, configured_key: str | None, url: str = "", *, beside_writer: bool) -> Iterator[bool]:
    """Check the database, and bind the tables to it for reading. Yields whether it has this version's tables."""
    if url:
        from models.postgres import opening

        with opening.looking(url, home, configured_key) as is_current:
            yield is_current
        return
    path, connect = file_in(home), _read_beside_writer if beside_writer else _peek
    _, is_current = inspect(path, master_key.find(home, configured_key, may_create=False), connect, whole=True)

    class Reader(Sqlite):
        def _connect(self) -> sqlite3.Connection:
            return connect(path)

    with closing(Reader(str(path))) as reader:
        database.initialize(reader)
        yield is_current


def _create(path: Path, master: MasterKey) -> None:
    """Build under another name, so that a file with the real name and no tables can only mean damage."""
    draft = path.with_suffix(".new")
    for leftover in path.parent.glob(f"{draft.name}*"):
        leftover.unlink()
    draft.touch(mode=0o600)
    with closing(_migrate(draft)):
        keyring.unlock(master)
    publish(draft, path)


def _migrate(path: Path) -> Sqlite:
    connection = Sqlite(str(path), pragmas=_PRAGMAS, lock_type="IMMEDIATE", timeout=2)
    database.initialize(connection)
    try:
        Runner(connection, str(fitness.MIGRATIONS)).up()
    except BaseException:
        connection.close()
        raise
    return connection


def inspect(
    path: Path, keys: Sequence[MasterKey], connect: Callable[[Path], sqlite3.Connection], *, whole: bool
) -> tuple[MasterKey, bool]:
    """Returns the key that fits, and whether every migration has been applied.

    A file that was cut short is found even without `whole`.
    """
    try:
        with closing(connect(path)) as peek:
            [(verdict,)] = peek.execute("PRAGMA quick_check(1)" if whole else 'PRAGMA quick_check("key")')
            if verdict != "ok":
                raise damaged(path, " ".join(verdict.split()))
            applied = {name for (name,) in peek.execute("SELECT name FROM schema_migration")}
            is_current = fitness.check_version(str(path), applied)
            key = peek.execute('SELECT id, wrapped FROM "key" WHERE owner = ?', [INSTALL]).fetchone()
    except sqlite3.Error as error:
        raise damaged(path, str(error)) from None
    if key is None:
        raise damaged(path, "its keys are missing")
    return fitness.fitting_key(str(path), keys, *key), is_current


def _read_beside_writer(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)


def _peek(path: Path) -> sqlite3.Connection:
    """A connection that writes nothing. Plain read-only mode still creates and rebuilds the log's side files."""
    if not _log_of(path).exists():
        return sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)
    peek = sqlite3.connect(f"{path.as_uri()}?mode=ro&vfs=unix-none", uri=True)
    peek.execute("PRAGMA locking_mode=EXCLUSIVE")  # keeps the log's index in memory
    return peek


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def damaged(path: Path, detail: str) -> StorageError:
    return StorageError(
        f"The database {path} is damaged ({detail}). Run troth restore FILE --replace with your latest backup, "
        "or move the folder aside to start afresh. Nothing was changed."
    )
