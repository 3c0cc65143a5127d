"""Transactions on PostgreSQL. One advisory lock puts them in a row, but for those that keep to their scopes."""

import secrets
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import peewee
import psycopg
from psycopg import pq

from models import scopes
from models.copies import Copies
from models.engine import Engine, Peers
from models.postgres import sessions
from models.postgres.address import Address
from models.postgres.presence import Presence

PATIENCE = 10  # seconds that transactions wait for a server that has gone, so that a restart fails few of them
_NOTICES_KEPT = 10_000
_MOST_SCOPES = 256  # the server's table of locks is small
# SQLSTATEs of the connection, a server that is read-only, a deadlock, a full disk, a lock's timeout, a stop, and I/O.
_PASSING = ("08", "25006", "40", "53", "55P03", "57", "58")

# A queue goes from empty to long and back sooner than its statistics follow, and every query has an index.
_SESSION = f"""
    SET enable_seqscan = off; SET jit = off; SET idle_session_timeout = 0;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
    {sessions.limit_silence("idle_in_transaction_session_timeout")}
"""
_WAIT = "SELECT pg_advisory_xact_lock(hashtextextended(scope, 0)) FROM unnest(%s::text[]) scope"
_TRY = "SELECT bool_and(pg_try_advisory_xact_lock(hashtextextended(scope, 0))) FROM unnest(%s::text[]) scope"


class Postgres(Engine, peewee.PostgresqlDatabase):
    is_shared = True
    index_value_literals = True

    def __init__(self, address: Address) -> None:
        # Numbers are as wide, and text sorts the same, as on SQLite.
        types = {"INT": "BIGINT", "FLOAT": "DOUBLE PRECISION", "TEXT": 'TEXT COLLATE "C"'}
        super().__init__("troth", field_types=types)
        self.address = address
        self.process = str(secrets.randbits(31))
        self._newest = 0  # the serial of the latest notice that a cache is outdated
        self._heeded: int | None = None  # and of the latest that was acted on; None after a gap
        self._down_since: float | None = None

    @contextmanager
    def batch(self, *, durable: bool, beside: bool) -> Iterator[None]:
        opening = f"""
            {"" if durable else "SET LOCAL synchronous_commit = off;"}
            SELECT pg_advisory_xact_lock{"_shared" if beside else ""}({sessions.EVERYTHING});
            SELECT coalesce(max(serial), 0) FROM outdated
        """
        with self.atomic(opening):
            if self._heeded != self._newest:
                self._heed_notices()
            yield

    def begin(self, opening: str | None = None) -> None:
        """Nothing has been done yet, so this is the place to wait for the server."""
        statement, has_failed = f"BEGIN ISOLATION LEVEL READ COMMITTED; {opening or ''}", False
        while True:
            try:
                result = self._command(statement)
                break
            except peewee.PeeweeException as error:
                self.close()
                self._heeded = None
                self._down_since = self._down_since or time.monotonic()
                if not isinstance(error, peewee.OperationalError) or time.monotonic() > self._down_since + PATIENCE:
                    raise
            time.sleep(0.1 * has_failed)
            has_failed = True
        self._down_since = None
        if opening:
            self._newest = int(result.get_value(0, 0) or 0)

    def commit(self) -> None:
        """If the connection drops here, the commit may or may not have happened, just as when a process dies."""
        if self._command("COMMIT").command_status != b"COMMIT":
            raise peewee.InternalError("a statement failed outside any savepoint, which undid the transaction")

    def rollback(self) -> None:
        with suppress(peewee.OperationalError):  # the server has done it, with the connection
            self._command("ROLLBACK")

    def execute_sql(self, sql: str, params: Any = None) -> Any:
        if sql.startswith(("SAVEPOINT", "RELEASE", "ROLLBACK")):
            return self._command(sql)
        if not sql.lstrip("( \n").startswith("SELECT"):
            scopes.check_write()
        try:
            return self._driver.execute(sql, [storable(value) for value in params or ()])
        except psycopg.Error as error:
            if scopes.footing.lock is not None and not self._driver.closed:
                raise scopes.NeedsSolitude from None  # a deadlock, or a race for a unique key
            raise self._translated(error) from None

    def lock(self, names: list[str], *, wait: bool) -> None:
        if len(names) > _MOST_SCOPES:
            raise scopes.NeedsSolitude
        if self.execute_sql(_WAIT if wait else _TRY, [names]).fetchone() == (False,):
            raise scopes.Taken

    def living(self) -> set[str]:
        return {process for process, _ in self.execute_sql(sessions.PRESENT_NOW)}

    def outdate(self, cache: str, key: str | None) -> None:
        """These are writes outside any scope, so their serials are in the order of their commits."""
        notice = "INSERT INTO outdated SELECT coalesce(max(serial), 0) + 1, %s, %s, %s FROM outdated"
        self.execute_sql(notice, [cache, key, self.process])
        self.execute_sql("DELETE FROM outdated WHERE serial < %s", [self._newest - _NOTICES_KEPT])

    def tell(self, topics: Collection[str]) -> None:
        """Not within the transaction, where NOTIFY would make all commits wait for the disk one after another."""
        with suppress(peewee.OperationalError):  # whoever connects again looks at everything
            self._command(f"NOTIFY {sessions.NEWS}, '{' '.join([self.process, *topics])}'")

    def peers(self) -> Peers:
        return Presence(self.address, self.process)

    def get_binary_type(self) -> type[bytes]:
        return bytes

    def _heed_notices(self) -> None:
        since = self._newest if self._heeded is None else self._heeded
        notices = self.execute_sql("SELECT cache, key, process FROM outdated WHERE serial > %s", [since]).fetchall()
        if self._heeded is None or len(notices) != self._newest - since:
            notices = [(cache, None, None) for cache in Copies.by_name]
        for cache, key, process in notices:
            if process != self.process and cache in Copies.by_name:
                Copies.by_name[cache].forget(key)
        self._heeded = self._newest

    @property
    def _driver(self) -> psycopg.Connection[Any]:
        """This thread's connection."""
        connection: psycopg.Connection[Any] = peewee.Database.connection(self)
        return connection

    def _connect(self) -> psycopg.Connection[Any]:
        try:
            connection = psycopg.connect(**self.address.options)
        except psycopg.Error as error:
            raise peewee.OperationalError(error, str(error)) from None
        try:
            connection.execute(_SESSION)
        except psycopg.Error as error:
            connection.close()
            raise peewee.OperationalError(error, str(error)) from None
        return connection

    def _set_server_version(self, connection: psycopg.Connection[Any]) -> None:
        self.server_version = connection.info.server_version

    def _command(self, sql: str) -> pq.abc.PGresult:
        """Past psycopg, which forgets its prepared statements at every rollback, and every chat turn has one."""
        try:
            result: pq.abc.PGresult = self._driver.pgconn.exec_(sql.encode())
            if result.status == pq.ExecStatus.FATAL_ERROR:
                raise psycopg.errors.error_from_result(result)
        except psycopg.Error as error:
            raise self._translated(error) from None
        return result

    def _translated(self, error: psycopg.Error) -> peewee.PeeweeException:
        """Callers take `OperationalError` to mean that it may work later, and any other to be the fault of the row."""
        kind: type[peewee.PeeweeException] = peewee.DatabaseError
        if self._driver.closed or _is_of_the_line(error) or (error.sqlstate or "").startswith(_PASSING):
            kind = peewee.OperationalError
        elif isinstance(error, psycopg.IntegrityError):
            kind = peewee.IntegrityError
        return kind(error, error.diag.message_primary or str(error))


def _is_of_the_line(error: psycopg.Error) -> bool:
    """It came neither from the server nor from a bad argument. The connection may not yet know that it is dead."""
    return error.sqlstate is None and not isinstance(error, psycopg.DataError | psycopg.ProgrammingError)


def storable(value: Any) -> Any:
    """PostgreSQL's text can't hold NUL, which anyone can put into a name that is looked up."""
    if isinstance(value, str):
        return value.replace("\0", "\ufffd")
    return [storable(one) for one in value] if isinstance(value, list) else value
