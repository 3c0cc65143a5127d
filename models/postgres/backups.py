"""Copying all the rows between PostgreSQL and an SQLite file. The migrations make the tables on either side."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path

import psycopg
from peewee import OperationalError
from playhouse.migrations import Runner

from models import fitness
from models.backups import file, making, restoring, tables
from models.base import database
from models.copies import Copies
from models.engine import Engine
from models.files import StorageError
from models.master_key import MasterKey
from models.postgres import opening, sessions
from models.postgres.engine import Postgres, storable

_FOREIGN_KEYS = """
    SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid) FROM pg_constraint
    WHERE contype = 'f' AND connamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
"""


@contextmanager
def at_length(engine: Engine) -> Iterator[None]:
    """A transaction that may take long, and use the driver itself."""
    try:
        with engine.atomic():
            engine.execute_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
            engine.execute_sql("SET LOCAL statement_timeout = 0")
            yield
    except psycopg.Error as error:
        raise OperationalError(error.diag.message_primary or str(error)) from None


@contextmanager
def alone(engine: Engine) -> Iterator[None]:
    """Such a transaction while no Troth runs. One that starts meanwhile waits for it."""
    with at_length(engine):
        engine.execute_sql(f"SELECT pg_advisory_xact_lock({sessions.EVERYTHING})")
        if living := engine.living():
            raise StorageError(
                f"Troth is running on this PostgreSQL database (processes: {len(living)}). "
                "Stop it on every machine first. Nothing was changed."
            )
        yield


def copy_out(url: str, home: Path, configured_key: str | None, draft: Path) -> MasterKey:
    with (
        opening.connected(url) as engine,
        tables.explaining(f"Can't copy {engine.address} into {draft.parent}"),
        at_length(engine),
    ):
        engine.execute_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        if opening.is_empty(engine):
            raise StorageError(f"There is no data in {engine.address} to back up. Check TROTH_DATABASE_URL.")
        return _copy_out(engine, opening.master_keys(engine, home, configured_key, is_new=False), draft)


def check_vacant(url: str, *, may_replace: bool) -> None:
    with opening.connected(url) as engine, alone(engine):
        _is_occupied(engine, may_replace=may_replace)


def install(url: str, staged: Engine, keys: Sequence[MasterKey], aside: Path | None, now: datetime) -> Path | None:
    """In one transaction. What is there may be replaced only given `aside`, which becomes a backup of it."""
    with opening.connected(url) as engine, tables.explaining(f"Can't restore into {engine.address}"), alone(engine):
        database.initialize(engine)
        if is_kept := _is_occupied(engine, may_replace=aside is not None):
            assert aside is not None
            _keep_aside(engine, keys, aside, now)
            for copies in Copies.by_name.values():  # of a process that is only cut off
                copies.outdate()
            names = [table.name for table in tables.of(staged)]
            engine.execute_sql(f"DROP TABLE IF EXISTS schema_migration, {tables.quoted(names)}")
        Runner(engine, str(fitness.MIGRATIONS)).up()
        _copy_in(staged, engine)
        for statement in opening.FITTINGS:
            engine.execute_sql(statement)
    return aside if is_kept else None


def _is_occupied(engine: Postgres, *, may_replace: bool) -> bool:
    if not (opening.is_empty(engine) or may_replace):
        raise restoring.occupied(engine.address)
    return not opening.is_empty(engine)


def _keep_aside(engine: Postgres, keys: Sequence[MasterKey], aside: Path, now: datetime) -> None:
    try:
        making.write(aside, partial(_copy_out, engine, keys), now)
    except StorageError as error:
        raise StorageError(
            f"What is in {engine.address} can't be kept aside, so restore into a new, empty database. {error}"
        ) from None


def _copy_out(engine: Postgres, keys: Sequence[MasterKey], path: Path) -> MasterKey:
    master, _ = opening.inspect(engine, keys)
    [(latest,)] = engine.execute_sql("SELECT max(name) FROM schema_migration")
    with file.drafting(path) as draft:
        Runner(draft, str(fitness.MIGRATIONS)).up(latest)
        with draft.atomic():
            for table in tables.of(draft):
                slots = ", ".join("?" * len(table.columns))
                insert = f'INSERT INTO "{table.name}" ({tables.quoted(table.columns)}) VALUES ({slots})'
                for page in table.pages(engine, table.columns):
                    draft.cursor().executemany(insert, page)
    return master


def _copy_in(staged: Engine, engine: Postgres) -> None:
    """Foreign keys are checked at the end, so the order of rows doesn't matter. COPY reads 0 and 1 as booleans."""
    foreign_keys = engine.execute_sql(_FOREIGN_KEYS).fetchall()
    for name, constraint, _ in foreign_keys:
        engine.execute_sql(f"ALTER TABLE {name} DROP CONSTRAINT {constraint}")
    for table in tables.of(staged):
        for page in table.pages(staged, table.columns):
            with engine.cursor().copy(f'COPY "{table.name}" ({tables.quoted(table.columns)}) FROM STDIN') as copy:
                for row in page:
                    copy.write_row([storable(cell) for cell in row])
        engine.execute_sql(f'ANALYZE "{table.name}"')
    engine.execute_sql("SET LOCAL enable_seqscan = on")
    for name, constraint, definition in foreign_keys:
        engine.execute_sql(f"ALTER TABLE {name} ADD CONSTRAINT {constraint} {definition}")
