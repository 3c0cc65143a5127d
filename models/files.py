"""The data folder: its private files, and the lock that makes one process its writer."""

import fcntl
import os
import tempfile
from pathlib import Path


class StorageError(Exception):
    """The data cannot be opened. The message gives the cause and the fix."""


def make_home(home: Path) -> None:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(
            f"Can't use {home} as the data folder: {error.strerror}. Point TROTH_HOME at a folder you can write to."
        ) from None


def write_private(path: Path, text: str) -> None:
    """Write a file that only this user can read, whole or not at all."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(descriptor)
    publish(Path(draft), path)


def publish(draft: Path, path: Path) -> None:
    """Give a finished file its real name, in a way that outlasts a power cut."""
    draft.replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


class WriterLock:
    """Held on the folder itself. The system releases it when the process ends, however it ends."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._descriptor: int | None = None

    def try_acquire(self) -> bool:
        make_home(self._home)
        descriptor = os.open(self._home, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return False
        self._descriptor = descriptor
        return True

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None
