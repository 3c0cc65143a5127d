"""What differs between the databases. As it stands here it is SQLite's, where one process has all the work."""

import logging
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from peewee import Database, OperationalError, SqliteDatabase

log = logging.getLogger(__name__)
T = TypeVar("T")


@dataclass(frozen=True)
class Member:
    """A process, as it joins the others."""

    rank: int  # how many channels it serves
    hear: Callable[[Collection[str] | None], None]  # takes the topics that another announced; None: anything may be new
    is_stuck: Callable[[], bool]


class Peers:
    """The other processes that use the database, of which there are none."""

    is_cut_off = False  # from the database
    is_settled = True  # whoever is absent has had time to come back after an outage

    async def join(self, member: Member) -> None: ...

    async def leave(self) -> None: ...

    async def solely(
        self, role: str, work: Callable[[], Awaitable[T]], on_standby: Callable[[], None], *, by_rank: bool = False
    ) -> T:
        """Do `work` while no other process has `role`. If the role is lost, it is cancelled and later begun afresh.

        With `by_rank`, the role is left to any process that serves more channels.
        """
        return await work()

    async def take_slot(self, name: str, limits: Sequence[tuple[int, float]], now: float) -> float | None:
        """The next moment that is free within these counts and seconds. None if the caller must keep its own count."""
        return None


class Engine(Database):
    is_shared = False
    process = "0"  # this one's id, which is in its claims

    if TYPE_CHECKING:  # peewee's stubs leave these bare

        def execute_sql(self, sql: str, params: Any = None) -> Any: ...

        def cursor(self, named_cursor: Any = None) -> Any: ...

    @contextmanager
    def batch(self, *, durable: bool, beside: bool) -> Iterator[None]:
        """A transaction that has the database to itself, or with `beside` keeps out only those that need that."""
        raise NotImplementedError

    def is_own_trouble(self, error: Exception) -> bool:
        """Whether the database failed, as on a full disk, and not what it was asked to do."""
        return isinstance(error, OperationalError)

    def lock(self, scopes: list[str], *, wait: bool) -> None:
        """Hold these until the transaction ends."""

    def living(self) -> set[str]:
        """The ids of the processes that are there now."""
        return {self.process}

    def outdate(self, cache: str, key: str | None) -> None:
        """See `models.copies`."""

    def tell(self, topics: Collection[str]) -> None:
        """After a commit: wake the other processes."""

    def scrub(self) -> None:
        """After a commit: get rid of the copies of what was deleted, as far as the database allows."""

    def peers(self) -> Peers:
        return Peers()


class Sqlite(Engine, SqliteDatabase):
    @contextmanager
    def batch(self, *, durable: bool, beside: bool) -> Iterator[None]:
        self.pragma("synchronous", "full" if durable else "normal")
        with self.atomic():
            yield

    def is_own_trouble(self, error: Exception) -> bool:
        """A plain SQLITE_ERROR is for a statement that it will never take, or for undoing what a full disk undid."""
        link: BaseException | None = error
        while link is not None and getattr(link, "sqlite_errorname", "SQLITE_ERROR") == "SQLITE_ERROR":
            link = link.__context__
        return link is not None and super().is_own_trouble(error)

    def scrub(self) -> None:
        """It would wait for a reader, such as a backup, and every turn with it. So that is left to the next sweep."""
        patience = self.pragma("busy_timeout")
        try:
            self.pragma("busy_timeout", 20)
            self.pragma("wal_checkpoint(TRUNCATE)")
        except OperationalError:
            log.exception("could not empty the write-ahead log; the next sweep tries again")
        finally:
            self.pragma("busy_timeout", patience)
