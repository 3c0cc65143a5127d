"""From the command line to each of the three."""

from argparse import Namespace
from datetime import UTC, datetime

from bot.settings import Settings


def run(settings: Settings, options: Namespace) -> None:
    now = datetime.now(UTC)
    match options.command:
        case "backup":
            from bot.backups import backup

            backup.run(settings, options.path, now, overwrite=options.overwrite)
        case "restore":
            from bot.backups import restore

            restore.run(
                settings, options.path, now, key_file=options.key, replace=options.replace, moving=options.moving
            )
        case _:
            from bot.backups import rotation

            rotation.run(settings)
