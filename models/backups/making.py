"""Making a backup. It only reads the database, from one moment's view of it, and so holds nobody up."""

import os
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from functools import partial
from pathlib import Path

from models import master_key, opening
from models.backups import file, tables
from models.files import StorageError, publish
from models.master_key import MasterKey

Copy = Callable[[Path], MasterKey]  # fills an empty file, and returns the key that it is under


def make(home: Path, configured_key: str | None, url: str, path: Path, now: datetime) -> file.Contents:
    if url:
        from models.postgres import backups

        return write(path, partial(backups.copy_out, url, home, configured_key), now)
    if not opening.file_in(home).exists():
        raise StorageError(f"There is no data in {home} to back up. Check TROTH_HOME and TROTH_DATABASE_URL.")
    return write(path, partial(_copy, home, configured_key), now)


def write(path: Path, copy: Copy, now: datetime) -> file.Contents:
    """It gets its name only once it is on the disk, and has been read back."""
    with tables.explaining(f"Can't write the backup {path}"):
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".troth-", suffix=".partial")
        draft = Path(name)
        try:
            master = copy(draft)
            with file.drafting(draft) as db:
                file.sign(db, master, now)
            os.fsync(descriptor)
            contents = file.verify(draft, [master])
            publish(draft, path)
        except file.DamagedError as error:
            raise StorageError(
                f"The copy failed its check ({error.detail}), so {path} was not written. "
                "Either the database is damaged, which troth doctor checks, or the disk that the copy went to."
            ) from None
        finally:
            os.close(descriptor)
            draft.unlink(missing_ok=True)
            draft.with_name(f"{draft.name}-journal").unlink(missing_ok=True)
    return contents


def _copy(home: Path, configured_key: str | None, draft: Path) -> MasterKey:
    path = home / opening.FILE
    master, _ = opening.inspect(path, master_key.find(home, configured_key, may_create=False), _connect, whole=False)
    with closing(_connect(path)) as live:
        try:
            live.execute("VACUUM INTO ?", [str(draft)])  # which leaves free pages behind
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.OperationalError):
                raise
            raise opening.damaged(path, str(error)) from None
    return master


def _connect(path: Path) -> sqlite3.Connection:
    """It writes nothing. But a read-only connection would leave the log's files behind if Troth is not running."""
    return sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True)
