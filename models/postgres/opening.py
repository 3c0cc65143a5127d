"""Opening a database that other processes may be using, or opening at the same moment."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from peewee import PeeweeException
from playhouse.migrations import Runner

from models import fitness, master_key
from models.base import database
from models.files import StorageError
from models.keys import INSTALL, keyring
from models.master_key import MasterKey
from models.postgres import sessions
from models.postgres.address import Address
from models.postgres.engine import Postgres

# What only processes that share a database need. Neither holds anything that a backup should.
FITTINGS = (
    "CREATE TABLE IF NOT EXISTS outdated (serial bigint PRIMARY KEY, cache text, key text, process text)",
    "CREATE UNLOGGED TABLE IF NOT EXISTS pace (name text PRIMARY KEY, at float8 NOT NULL, slots float8[] NOT NULL)",
)


def open_database(url: str, home: Path, configured_key: str | None) -> Postgres:
    """In one transaction that runs alone, so it is set up or upgraded once, and wholly or not at all."""
    with connected(url) as engine, engine.atomic():
        database.initialize(engine)
        engine.execute_sql(f"SELECT pg_advisory_xact_lock({sessions.EVERYTHING})")
        is_new = is_empty(engine)
        keys = master_keys(engine, home, configured_key, is_new=is_new)
        master, is_current = (keys[0], False) if is_new else inspect(engine, keys)
        if not is_current:
            if engine.living():
                raise StorageError(
                    f"This version of Troth must change the tables in {engine.address}, which an older one is using. "
                    "Stop every other troth process, then start this one. Nothing was changed."
                )
            Runner(engine, str(fitness.MIGRATIONS)).up()
        keyring.unlock(master)
        for statement in FITTINGS:
            engine.execute_sql(statement)
    return engine


@contextmanager
def looking(url: str, home: Path, configured_key: str | None) -> Iterator[bool]:
    """Check the database, and bind the tables to it for reading. Yields whether it has this version's tables."""
    with connected(url) as engine:
        database.initialize(engine)
        engine.execute_sql("SET default_transaction_read_only = on")
        yield not is_empty(engine) and inspect(engine, master_keys(engine, home, configured_key, is_new=False))[1]


@contextmanager
def connected(url: str) -> Iterator[Postgres]:
    engine = Postgres(Address.parse(url))
    try:
        with closing(engine):
            engine.connect()
            yield engine
    except (OSError, PeeweeException) as error:
        raise StorageError(
            f"Can't open {engine.address}: {' '.join(str(error).split()).rstrip('.?')}. "
            "Check TROTH_DATABASE_URL: it needs PostgreSQL 14 or later, and a database that its user owns."
        ) from None


def is_empty(engine: Postgres) -> bool:
    found = engine.execute_sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
    tables = {name for (name,) in found}
    if tables and not {"schema_migration", "key", "inbox"} <= tables:
        raise StorageError(
            f"There are tables in {engine.address} that are not Troth's, such as {min(tables)}. "
            "Point TROTH_DATABASE_URL at an empty database. Nothing was changed."
        )
    return not tables


def master_keys(engine: Postgres, home: Path, configured: str | None, *, is_new: bool) -> list[MasterKey]:
    if not (is_new or configured or (home / master_key.FILE).exists()):
        raise StorageError(
            f"This machine has no master key, and {engine.address} is encrypted. Every process needs the same one: "
            f"set TROTH_SECRET_KEY to it, or copy {master_key.FILE} from the first machine into {home}."
        )
    return master_key.find(home, configured, may_create=is_new)


def inspect(engine: Postgres, keys: Sequence[MasterKey]) -> tuple[MasterKey, bool]:
    """Returns the key that fits, and whether every migration has been applied."""
    applied = {name for (name,) in engine.execute_sql("SELECT name FROM schema_migration")}
    key = engine.execute_sql('SELECT id, wrapped FROM "key" WHERE owner = %s', [INSTALL]).fetchone()
    is_current = fitness.check_version(str(engine.address), applied)
    if key is None:
        raise StorageError(
            f"The keys are missing from {engine.address}. "
            "Make an empty database, and run troth restore FILE with your latest backup. Nothing was changed."
        )
    return fitness.fitting_key(str(engine.address), keys, *key), is_current
