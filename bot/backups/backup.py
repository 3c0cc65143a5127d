"""`troth backup FILE`."""

from datetime import datetime
from pathlib import Path

from bot import settings as settings_file
from bot.backups.common import summary
from bot.settings import Settings
from models import master_key, opening
from models.backups import file, making, tables
from models.files import StorageError

_RESERVED = (
    f"{opening.FILE}*",
    "troth.new*",
    "*.sock",
    opening.MOVED,
    master_key.FILE,
    settings_file.FILE,
)  # in the data folder


def run(settings: Settings, path: Path, now: datetime, *, overwrite: bool = False) -> None:
    home = settings.home
    with tables.explaining(f"Can't write the backup {path}"):
        target = _checked(home, path, overwrite=overwrite)
    url = settings.get("DATABASE_URL")
    contents = making.make(home, settings.get("SECRET_KEY"), url, target, now)
    size, source = target.stat().st_size / 1e6, "PostgreSQL" if url else home / opening.FILE
    print(f"Wrote {path} ({size:,.1f} MB) from {source}, and read it back. {summary(contents)}")
    print(
        f"\nThe master key is not in it, and nothing can be restored without that key.\n"
        f"  Its fingerprint:  {contents.master.fingerprint}\n"
        f"  It is now in:     {contents.master.source}\n"
        "Keep a copy apart from the backups, such as in a password manager.\n"
        f"On a new machine, set {master_key.SETTING} to it, or run: troth restore FILE --key KEY_FILE"
    )
    left_out = [f"{home / settings_file.FILE}, with your tokens"] * (home / settings_file.FILE).exists()
    if left_out := left_out + ["the skills' folders"] * bool(contents.rows["skill"]):
        print(f"\nAlso not in it: {'; '.join(left_out)}.")


def _checked(home: Path, path: Path, *, overwrite: bool) -> Path:
    """Only a backup is ever written over."""
    target = path.resolve()
    if target.is_dir() or str(path) == "-":
        raise StorageError(f"{path} is not the name of a file. Give one, such as nightly.troth.")
    if not target.parent.is_dir():
        raise StorageError(f"There is no folder {target.parent}. Make it first.")
    if target.parent == home.resolve() and any(map(target.match, _RESERVED)):
        raise StorageError(f"{path} is one of Troth's own files. Give the backup another name.")
    if target.exists() and not file.is_one(target):
        raise StorageError(f"{path} exists, and is not a backup. Give the backup another name.")
    if target.exists() and not overwrite:
        raise StorageError(f"There is a backup at {path} already. Choose another name, or add --overwrite.")
    return target
