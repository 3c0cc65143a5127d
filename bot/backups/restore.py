"""`troth restore FILE`."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from datetime import datetime
from pathlib import Path

from cryptography.exceptions import InvalidTag

from bot import settings as settings_file
from bot.backups import common, rewinding, rotation
from bot.settings import Settings
from models import master_key
from models.backups import file, restoring, tables
from models.files import StorageError
from models.master_key import MasterKey
from models.skills import Skill


def run(
    settings: Settings,
    path: Path,
    now: datetime,
    *,
    key_file: Path | None = None,
    replace: bool = False,
    moving: bool = False,
) -> None:
    """The data ends up under this machine's master key, so a key that was retired never comes back into use."""
    home, url, zone = settings.home, settings.get("DATABASE_URL"), settings.zone
    with common.while_stopped(home), tables.explaining(f"Can't restore {path}"):
        restoring.check_vacant(home, url, may_replace=replace)
        own = master_key.at_hand(home, settings.get("SECRET_KEY"))
        if key_file and not os.path.exists(key_file):  # noqa: PTH110  not named, as it may be the key itself
            raise StorageError(f"--key names no file. Give the file that holds the key, or set {master_key.SETTING}.")
        keys = own + (master_key.read(key_file) if key_file else [])
        contents = _verify(home, path, keys)
        master = own[0] if own else MasterKey(contents.master.secret, str(home / master_key.FILE))
        aside = home / f"{common.ASIDE}{now:%Y%m%d-%H%M%S}"
        with restoring.staging(home) as stage:
            with closing(restoring.unpack(path, contents.master, stage)) as staged, staged.atomic():
                if master != contents.master:
                    rotation.move_to(staged, master)
                effects = [] if moving else rewinding.rewind(contents.label.made_at, now, zone)
                missing = _missing_folders()
            with nullcontext() if own else _adopting(home, master):
                kept = restoring.install(stage, home, url, keys, aside if replace else None, now)
    made_at = contents.label.made_at.astimezone(zone)
    print(f"Restored the backup of {made_at:%Y-%m-%d %H:%M} ({zone.key}). {common.summary(contents)}")
    if kept:
        print(f"What was there before is in {kept}. Delete that once you are sure.")
    print(f"\nThe data is under the master key {master.fingerprint}, in {master.source}. No backup holds it.")
    if master != contents.master:
        print(f"That is this machine's key, which new backups will need. This one needs {contents.label.fingerprint}.")
    if effects:
        print("\nWhat happened after the backup is undone:", *(f"- {line}" for line in effects), sep="\n")
    if not (home / settings_file.FILE).exists():
        print(f"\nSettings are not in a backup. Copy {settings_file.FILE} into {home}, set them, or run troth setup.")
    for folder in missing:
        print(f"A skill's folder is missing. Put it back, or install the skill again: {folder}")


@contextmanager
def _adopting(home: Path, master: MasterKey) -> Iterator[None]:
    """The key is there before the data is, and goes again if the data is refused."""
    master_key.write(home / master_key.FILE, [master])
    try:
        yield
    except StorageError:
        (home / master_key.FILE).unlink()
        raise


def _verify(home: Path, path: Path, keys: list[MasterKey]) -> file.Contents:
    try:
        return file.verify(path, keys)
    except file.KeyNeededError as error:
        needed = error.label.fingerprint
    tried = "; ".join(f"the one in {key.source} is {key.fingerprint}" for key in keys) or "this machine has none"
    if (retired := common.retired(home, needed)).exists():
        fix = f"It was made before the key was changed, so add: --key {retired}"
    else:
        fix = (
            f"No backup holds its key. On the machine that made it, that was in {master_key.FILE} in the data folder, "
            f"or in {master_key.SETTING}. Put it in a file, and add: --key KEY_FILE"
        )
    raise StorageError(f"{path} needs the master key with the fingerprint {needed}; {tried}.\n{fix}")


def _missing_folders() -> list[str]:
    folders = []
    for skill in Skill.select().order_by(Skill.id):
        with suppress(InvalidTag):
            folders.append(skill.folder)
    return [folder for folder in folders if not os.path.isdir(folder)]  # noqa: PTH112  it may be another user's
