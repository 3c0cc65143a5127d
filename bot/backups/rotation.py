"""`troth rotate-key`. The new key is listed beside the old before the data changes, and the old goes only after."""

from contextlib import AbstractContextManager, closing
from pathlib import Path

from bot.backups import common
from bot.settings import Settings
from core.notes import chain
from models import master_key, opening
from models.backups import resealing, tables
from models.engine import Engine
from models.files import StorageError
from models.keys import keyring
from models.master_key import MasterKey
from models.people import Code
from models.web import Login

_AGAIN = "Nothing is lost, and Troth can run as it is. Run troth rotate-key again to finish."


def run(settings: Settings) -> None:
    try:
        _rotate(settings)
    except KeyboardInterrupt:
        raise StorageError(f"Interrupted. {_AGAIN}") from None


def _rotate(settings: Settings) -> None:
    home, configured, url = settings.home, settings.get("SECRET_KEY"), settings.get("DATABASE_URL")
    with common.while_stopped(home):
        keys = master_key.at_hand(home, configured)
        if not (url or opening.file_in(home).exists()) or not keys:
            raise StorageError(f"There is no {'data' if keys else 'master key'} in {home}. Check TROTH_HOME.")
        if configured and len(keys) == 1:
            raise StorageError(
                f"The master key is in {master_key.SETTING}, which only you can change. Make a new one with:\n"
                f"  {master_key.RECIPE}\n"
                f"Set {master_key.SETTING} to NEW,OLD wherever Troth gets it from, and run this again."
            )
        with (
            tables.explaining("Can't change the master key", _AGAIN),
            closing(opening.open_database(home, configured, url)) as db,
        ):
            with _alone(db):
                if len(keys) == 1:
                    keys.insert(0, MasterKey.generate(keys[0].source))
                    master_key.write(home / master_key.FILE, keys)
                if is_changed := keyring.master != keys[0]:
                    move_to(db, keys[0])
            if not db.is_shared:
                _wipe_leftovers(db)
            if not configured:
                for old in keys[1:]:
                    master_key.write(common.retired(home, old.fingerprint), [old])
                master_key.write(home / master_key.FILE, keys[:1])
    if is_changed:
        print(f"The data is now encrypted afresh, under the master key {keys[0].fingerprint}, in {keys[0].source}.")
        print("Web sessions and unused invitations have ended.")
    elif configured:
        print(
            f"Nothing was changed: the data is already under the first key in {keys[0].source}, {keys[0].fingerprint}."
        )
        print("If that is the old one, swap them and run this again. If it is the new one, take the other out.")
        return
    else:
        print(f"The data was already under the first key in {keys[0].source}, {keys[0].fingerprint}.")
        print("That change is now finished.")
    _say_what_is_next(home, keys[0], keys[1], is_shared=bool(url))


def move_to(db: Engine, new: MasterKey) -> None:
    """Call it in a transaction."""
    old = keyring.master
    resealing.reseal(db, new)
    chain.sign_afresh(old)
    Login.delete().execute()  # their secrets may be in messages that the old key opens
    Code.delete().execute()


def _alone(db: Engine) -> AbstractContextManager[object]:
    if db.is_shared:
        from models.postgres import backups

        return backups.alone(db)
    return db.atomic()


def _wipe_leftovers(db: Engine) -> None:
    """Write the file afresh, as SQLite may have left copies of what it moved, and then empty the log."""
    db.execute_sql("PRAGMA temp_store = file")
    db.execute_sql("VACUUM")
    [(is_blocked, *_)] = db.execute_sql("PRAGMA wal_checkpoint(TRUNCATE)")
    if is_blocked:
        raise StorageError(f"Something is reading the database, so the old keys can't be wiped from it yet. {_AGAIN}")


def _say_what_is_next(home: Path, new: MasterKey, old: MasterKey, *, is_shared: bool) -> None:
    if new.source == master_key.SETTING:
        steps = [
            f"Set {master_key.SETTING} to its first key alone{', on every machine' * is_shared}.",
            f"Older backups need the old key, {old.fingerprint}. Keep it for as long as you keep them.",
        ]
    else:
        steps = [
            f"Copy the new key to where you keep it{', and to every other machine' * is_shared}.",
            f"Older backups need the old key, which is in {common.retired(home, old.fingerprint)}. "
            "Move it to where you keep keys, for as long as you keep them.",
        ]
    left = [*home.glob(f"{common.ASIDE}*"), *(home.glob(opening.FILE) if is_shared else ())]
    steps += [f"{path} is still under an old key. Delete it if you can." for path in left]
    steps += [
        "Make a new backup.",
        "If the old key and a backup have leaked, change the secrets in it: those of calendars, mailboxes, skills "
        "and webhooks.",
    ]
    print("\nNext:", *(f"- {step}" for step in steps), sep="\n")
