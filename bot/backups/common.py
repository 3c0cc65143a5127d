"""What the three commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from models.backups.file import Contents
from models.files import StorageError, WriterLock

ASIDE = "replaced-"  # and the time: what was there before a restore
_COUNTED = {"person": "people", "task": "reminders and tasks", "watch": "watches"}


@contextmanager
def while_stopped(home: Path) -> Iterator[None]:
    lock = WriterLock(home)
    if not lock.try_acquire():
        raise StorageError(f"Troth is running on {home}. Stop troth serve and troth chat first. Nothing was changed.")
    try:
        yield
    finally:
        lock.release()


def retired(home: Path, fingerprint: str) -> Path:
    """Where a master key goes when it is changed, since older backups need it."""
    return home / f"retired-{fingerprint}.key"


def summary(contents: Contents) -> str:
    counts = ", ".join(f"{words}: {contents.rows[table]:,}" for table, words in _COUNTED.items())
    text = f"It has {sum(contents.rows.values()):,} rows ({counts})."
    if contents.faults:
        text += f"\nValues that were already damaged in the database: {contents.faults:,}. Check its disk."
    return text
