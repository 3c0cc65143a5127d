"""The data folder: who owns it, who can read it, and how much room it has."""

import os
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from bot import settings as settings_file
from bot.doctor.findings import Finding, Verdict, fault, note, ok
from bot.settings import Settings
from core import health
from models import master_key, opening

_ROOMY = 512 * 2**20
_PRIVATE = (settings_file.FILE, master_key.FILE, *(f"{opening.FILE}{side}" for side in ("", "-wal", "-shm")))


async def check(settings: Settings) -> list[Finding]:
    home = settings.home
    nearest = next(one for one in (home, *home.parents) if one.exists())
    if not nearest.is_dir():
        return [fault(f"{nearest} is a file. Set TROTH_HOME to a folder")]
    if not os.access(nearest, os.W_OK | os.X_OK):
        return [fault(f"This user can't write in {nearest}. Run this as Troth's own user, or change TROTH_HOME")]
    found = [*(_access(home) if home.exists() else []), *_room(home, nearest), *_leftovers(home)]
    is_there = "is private, and" if home.exists() else "is made at the first start. It"
    return found or [ok(f"{home} {is_there} has {_size(shutil.disk_usage(nearest).free)} free.")]


def _access(home: Path) -> Iterator[Finding]:
    """Troth must own its files, which it doesn't once root has run it there."""
    paths = [home, *(home / name for name in _PRIVATE if (home / name).exists())]
    if strays := [path for path in paths if not os.access(path, os.R_OK) or path.stat().st_uid != home.stat().st_uid]:
        quoted = shlex.quote(str(home))
        yield Finding(
            Verdict.FAULT, f"{strays[0].name} is another user's. As root, run: chown -R {home.stat().st_uid} {quoted}"
        )
    for path in paths:
        if path.stat().st_mode & 0o077:
            yield Finding(Verdict.FAULT, f"Other users can get at {path}. Run: chmod go= {shlex.quote(str(path))}")


def _room(home: Path, nearest: Path) -> Iterator[Finding]:
    free, database = shutil.disk_usage(nearest).free, home / opening.FILE
    if problem := health.disk_fault(nearest):
        yield fault(problem[0].upper() + problem[1:])
    elif free < max(_ROOMY, database.stat().st_size if database.exists() else 0):
        yield note(f"Only {_size(free)} is free on the disk. An upgrade or a restore may need more.")


def _leftovers(home: Path) -> Iterator[Finding]:
    """No sweep takes these, as they may be someone's only way back."""
    for path in sorted(home.glob("replaced-*")):
        yield note(f"{path} is the data from before a restore, which erasing doesn't reach. Delete it when you can.")
    if (home / opening.MOVED).exists() and (path := home / opening.FILE).exists():
        yield note(f"{path} is the data from before PostgreSQL, which erasing doesn't reach. Delete it when you can.")
    for path in sorted(home.glob("retired-*.key")):
        yield note(f"{path} opens your older backups. Move it somewhere apart from them, and off this machine.")


def _size(count: int) -> str:
    return f"{count / 2**30:.1f} GB" if count >= 2**30 else f"{count // 2**20} MB"
