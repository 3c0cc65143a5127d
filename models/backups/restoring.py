"""Restoring a backup. It is made ready in a folder of its own, and put in place in one step."""

import os
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from models import opening
from models.backups import file
from models.engine import Engine
from models.files import StorageError, publish
from models.master_key import MasterKey

_STAGE = "restoring"
_LOG, _INDEX = f"{opening.FILE}-wal", f"{opening.FILE}-shm"


def occupied(where: object) -> StorageError:
    return StorageError(
        f"There is data in {where} already. To put the backup in its place, add --replace; "
        "what is there now is then kept aside. Nothing was changed."
    )


def check_vacant(home: Path, url: str, *, may_replace: bool) -> None:
    if url:
        from models.postgres import backups

        backups.check_vacant(url, may_replace=may_replace)
    elif _has_data(home) and not may_replace:
        raise occupied(home)


def _has_data(home: Path) -> bool:
    return opening.file_in(home).exists() or (home / _LOG).exists()


@contextmanager
def staging(home: Path) -> Iterator[Path]:
    """The caller holds the `WriterLock`, so a folder that is there was left by a restore that was killed."""
    stage = home / _STAGE
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir(mode=0o700)
    try:
        yield stage
    finally:
        shutil.rmtree(stage)


def unpack(backup: Path, master: MasterKey, stage: Path) -> Engine:
    """Bind the tables to a copy of a backup that has been verified, brought up to this version."""
    (stage / opening.FILE).touch(mode=0o600)
    shutil.copyfile(backup, stage / opening.FILE)
    file.unsign(stage / opening.FILE)
    return opening.open_database(stage, master.encoded)


def install(
    stage: Path, home: Path, url: str, keys: Sequence[MasterKey], aside: Path | None, now: datetime
) -> Path | None:
    """What is there may be replaced only given `aside`, which is returned if it was. `keys` may open it."""
    if (stage / _LOG).exists():
        raise sqlite3.OperationalError("the disk is full")  # or closing would have emptied the log into the file
    if url:
        from models.postgres import backups

        with file.reading(stage / opening.FILE) as staged:
            kept = backups.install(url, staged, keys, aside and aside.with_suffix(".troth"), now)
        opening.note_move(home)
        return kept
    check_vacant(home, url, may_replace=aside is not None)
    return _swap(stage, home, aside if _has_data(home) else None)


def _swap(stage: Path, home: Path, aside: Path | None) -> Path | None:
    """At no moment is the home without a database, which a start would take for a new install."""
    with (stage / opening.FILE).open("rb") as ready:
        os.fsync(ready.fileno())
    path = home / opening.FILE
    if aside:
        aside.mkdir(mode=0o700)
        if path.exists():
            with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as present:  # it may be damaged
                present.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            os.link(path, aside / opening.FILE)
        if (home / _LOG).exists():
            publish(home / _LOG, aside / _LOG)
    (home / _INDEX).unlink(missing_ok=True)
    publish(stage / opening.FILE, path)
    return aside
