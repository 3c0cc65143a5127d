"""Files and folders on Troth's machine, other than its own."""

import asyncio
import contextlib
import os
import stat
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from core.attachments import plain
from core.errors import Refusal, SourceError
from core.text import counted
from core.watch.conditions import MOST_REMEMBERED
from core.watch.sources.source import Look, Source
from core.watch.spec import PRESENCE, Reading, Spec, Test

LONGEST_READ = 2 * 1024 * 1024  # bytes, from the end
PARTS = ("content", "size", "modified", "age")
_SPELLINGS = {"": "content", "contents": "content", "text": "content", "mtime": "modified", "time": "modified"}
_OUT_OF_REACH = "That is in Troth's own data folder, or in /proc, and no watch may reach those."
_PASSING = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW
_SETTLED_AFTER = 2.0  # seconds; a file written again within one tick of its clock would look the same
# Threads of its own, or a network drive that hangs would take everyone's.
_THREADS = ThreadPoolExecutor(4, thread_name_prefix="files")


async def _read(look: Look) -> Reading | None:
    try:
        return await asyncio.get_running_loop().run_in_executor(_THREADS, _look, look)
    except (FileNotFoundError, NotADirectoryError):
        return Reading(None, shown="it doesn't exist")
    except OSError as error:
        raise SourceError(f"I can't read it: {(error.strerror or 'unknown error').lower()}.") from None


def _look(look: Look) -> Reading | None:
    spec, home = look.spec, look.means.home.resolve()
    path = Path(os.path.realpath(Path(spec.target).expanduser()))
    if path.is_relative_to(home) or path.is_relative_to("/proc"):
        raise Refusal(_OUT_OF_REACH)
    own = _own_files(home)
    with _folder_of(path, own) as folder:
        name = path.name or "."
        found = _allowed(os.stat(name, dir_fd=folder, follow_symlinks=False), own)
        if spec.test in PRESENCE and not spec.pick:
            return Reading("", shown="it exists")
        if spec.part != "content":
            return _describe(look, found)
        stamp = {"stamp": f"{found.st_ino} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"}
        if stamp == look.validator:
            return None
        if not (stat.S_ISREG(found.st_mode) or stat.S_ISDIR(found.st_mode)):
            raise SourceError("It is neither an ordinary file nor a folder, so I don't read it.")
        reading = _content(name, folder, own)
    # A file in /sys takes up no blocks, and changes with no sign.
    is_settled = found.st_blocks > 0 and time.time() - found.st_ctime > _SETTLED_AFTER
    return replace(reading, validator=stamp) if is_settled else reading


def _own_files(home: Path) -> set[tuple[int, int]]:
    """By identity, which a hard link or a second mount can't disguise. Links in the folder lead to its own too."""
    own = set()
    for path in (home, *home.iterdir(), Path("/proc")):
        with contextlib.suppress(OSError):
            found = path.stat()
            own.add((found.st_dev, found.st_ino))
    return own


def _allowed(found: os.stat_result, own: set[tuple[int, int]]) -> os.stat_result:
    if (found.st_dev, found.st_ino) in own:
        raise Refusal(_OUT_OF_REACH)
    return found


@contextlib.contextmanager
def _folder_of(path: Path, own: set[tuple[int, int]]) -> Iterator[int]:
    """One step at a time and through no link, so that nothing can be swapped in after the path was checked."""
    folder = os.open("/", _PASSING)
    try:
        for name in path.parts[1:-1]:
            outer, folder = folder, os.open(name, _PASSING, dir_fd=folder)
            os.close(outer)
            _allowed(os.fstat(folder), own)
        yield folder
    finally:
        os.close(folder)


def _content(name: str, folder: int, own: set[tuple[int, int]]) -> Reading:
    opened = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY, dir_fd=folder)
    try:
        found = _allowed(os.fstat(opened), own)
        if stat.S_ISDIR(found.st_mode):
            return _listing(os.listdir(opened))  # noqa: PTH208  (by descriptor)
        start = max(0, found.st_size - LONGEST_READ)
        data = os.pread(opened, LONGEST_READ, start)
    finally:
        os.close(opened)
    # What lies before the part that is read, or isn't text, can be told to have changed only by its time.
    changed = str(found.st_mtime_ns)
    try:
        return Reading(plain.decode(data.partition(b"\n")[2] if start else data), fingerprint=changed * bool(start))
    except Refusal:
        return Reading(
            plain.tidy(data.decode(errors="replace")), shown=counted(found.st_size, "byte"), fingerprint=changed
        )


def _listing(names: list[str]) -> Reading:
    if len(names) > MOST_REMEMBERED:
        raise SourceError(f"That folder has more than {MOST_REMEMBERED:,} entries, which is my limit.")
    return Reading("\n".join(sorted(" ".join(plain.tidy(name).split()) for name in names)))


def _describe(look: Look, found: os.stat_result) -> Reading:
    if look.spec.part == "size":
        if stat.S_ISDIR(found.st_mode):
            raise SourceError("It is a folder. To watch the size of all that is in it, use the command du -sh.")
        return Reading(str(found.st_size), shown=counted(found.st_size, "byte"))
    if look.spec.part == "modified":
        return Reading(str(found.st_mtime_ns), shown=time.strftime("modified %F %T UTC", time.gmtime(found.st_mtime)))
    age = max(0, int(look.now.timestamp() - found.st_mtime))
    return Reading(str(age), shown=f"unchanged for {timedelta(seconds=age)}")


def _check(spec: Spec) -> Spec:
    path, part = spec.target.strip(), _SPELLINGS.get(spec.part.lower(), spec.part.lower())
    if not (path.startswith(("/", "~/")) or path == "~") or not path.isprintable() or len(path) > 1_000:
        raise Refusal("Give the whole path, starting with / or ~/.")
    if part in ("exists", "existence") and spec.test in PRESENCE:
        part = "content"
    if part not in PARTS or spec.test == Test.HAPPENS:
        raise Refusal(f"Of a file I can watch whether it exists, or its {', '.join(PARTS)}.")
    if part == "modified" and spec.test != Test.CHANGES:
        raise Refusal("The time that a file was modified can only change. To compare, watch its age.")
    return replace(spec, target=path, part=part)


def _label(spec: Spec) -> str:
    return {"size": "the size of ", "modified": "the time of ", "age": "the age of "}.get(spec.part, "") + spec.target


SOURCE = Source("file_stat", _read, _check, _label, for_owner=True)
