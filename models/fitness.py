"""Whether a database is one that this version, with this master key, may use."""

from collections.abc import Sequence
from pathlib import Path

from playhouse.migrations import Migration

import migrations
from models import master_key
from models.files import StorageError
from models.keys import fits
from models.master_key import MasterKey

MIGRATIONS = Path(migrations.__file__).parent


def check_version(name: str, applied: set[str]) -> bool:
    """Returns whether every migration has been applied."""
    known = {migration.name for migration in Migration.load_directory(str(MIGRATIONS))}
    if unknown := applied - known:
        raise StorageError(
            f"A newer Troth has written to {name} (it has migration {max(unknown)}). "
            "Upgrade Troth, or give troth restore a backup made with this version. Nothing was changed."
        )
    return applied == known


def fitting_key(name: str, keys: Sequence[MasterKey], key_id: str, wrapped: bytes) -> MasterKey:
    for key in keys:
        if fits(key, key_id, wrapped):
            return key
    raise StorageError(
        f"The master key in {keys[0].source} is not the one that {name} was encrypted with: {keys[0].fingerprint} "
        f"doesn't open it. Set {master_key.SETTING} to the right key, or unset it and put the right "
        f"{master_key.FILE} back. After troth rotate-key, every machine needs the new one. Nothing was changed."
    )
