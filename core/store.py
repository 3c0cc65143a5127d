"""Transactions. Each is a plain function, run on the one thread that holds the database connection.

They take effect one after another, also where several processes share the database. Functions that arrive together
share a commit, so a burst of messages costs one flush to disk.
"""

import asyncio
import contextlib
import itertools
import queue
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any, TypeVar

from peewee import OperationalError

from models import scopes
from models.base import database
from models.engine import Engine, Member
from models.keys import keyring

T = TypeVar("T")
_MOST_PER_COMMIT = 64
_MOST_BESIDE = 16  # other processes may be waiting for the scopes that they hold
_STUCK_AFTER = 300  # seconds in one commit


class Topic(Enum):
    INBOX = auto()
    OUTBOX = auto()
    SCHEDULE = auto()
    RUNS = auto()
    CAPTURES = auto()
    SPEECH = auto()
    WATCHES = auto()
    LEADS = auto()
    SOURCES = auto()  # calendars and mailboxes
    ACTIVITY = auto()
    REFLECTION = auto()
    RECALL = auto()
    WORK = auto()
    PEERS = auto()  # another process has gone
    ERASED = auto()  # rows were deleted, and their copies in the write-ahead log must go too


_announced: set[Topic] = set()


def announce(topic: Topic) -> None:
    """From inside a transaction: tell the topic's listeners, in every process, once it has committed."""
    _announced.add(topic)


def after_commit(act: Callable[[], None]) -> None:
    """From inside a transaction: change something in memory, but only if this is committed."""
    database.after_commit(act)


@contextlib.contextmanager
def savepoint() -> Iterator[None]:
    """A part of a transaction that can fail alone. Let `OperationalError` through: it may have undone the rest."""
    held = scopes.footing.held
    try:
        with database.atomic():
            yield
    except BaseException:
        keyring.rolled_back()
        scopes.footing.held = held
        raise


@dataclass
class _Job:
    work: Callable[[], Any]
    durable: bool
    beside: bool
    future: Future[Any]
    result: Any = None
    error: Exception | None = None


class Store:
    def __init__(self, engine: Engine) -> None:
        engine.close()  # peewee opens a connection for each thread, and ours is about to
        self.is_shared = engine.is_shared
        self.peers = engine.peers()
        self._engine = engine
        self._loop = asyncio.get_running_loop()
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._listeners: defaultdict[Topic, list[Callable[[], None]]] = defaultdict(list)
        self._busy_since: float | None = None
        self._thread = threading.Thread(target=self._serve, name="database", daemon=True)
        self._thread.start()

    @property
    def busy_for(self) -> float:
        """Seconds since the commit in hand began."""
        return 0 if (since := self._busy_since) is None else time.monotonic() - since

    def listen(self, topic: Topic, listener: Callable[[], None]) -> None:
        self._listeners[topic].append(listener)

    async def join(self, rank: int) -> None:
        """Be known to the other processes, and hear what they announce, until `peers.leave`."""
        await self.peers.join(Member(rank, self._hear, self._is_stuck))

    async def run(self, work: Callable[[], T], *, durable: bool = True, beside: bool = False) -> T:
        """Run `work` atomically and return its result once committed. After `OperationalError` it may have been.

        Without `durable`, the commit outlasts a crash but perhaps not a power cut. That is enough for a lease.

        With `beside`, other processes need not wait for it, as `models.scopes` explains. It may then be undone and run
        again, so it must change nothing in memory but through `after_commit`.
        """
        future: Future[T] = Future()
        self._jobs.put(_Job(work, durable, beside and self.is_shared, future))
        return await asyncio.wrap_future(future)

    async def close(self) -> None:
        self._jobs.put(None)
        await asyncio.to_thread(self._thread.join)

    def _serve(self) -> None:
        with contextlib.closing(self._engine):
            while True:
                batch = [self._jobs.get()]
                while len(batch) < _MOST_PER_COMMIT and not self._jobs.empty():
                    batch.append(self._jobs.get())
                jobs = [job for job in batch if job and job.future.set_running_or_notify_cancel()]
                while jobs:
                    self._busy_since = time.monotonic()
                    del jobs[: self._commit(_alike(jobs))]
                self._busy_since = None
                if None in batch:
                    return

    def _commit(self, jobs: list[_Job]) -> int:
        """Returns how many are done with. One that clashes with another process is left, with those behind it."""
        try:
            with self._engine.batch(durable=any(job.durable for job in jobs), beside=jobs[0].beside):
                if len(jobs) == 1:  # it needs no savepoint of its own
                    self._perform(jobs[0], is_first=True)
                else:
                    jobs = list(itertools.takewhile(lambda job: self._attempt(job, is_first=job is jobs[0]), jobs))
            keyring.committed()
        except scopes.Clash:
            keyring.rolled_back()
            return 0
        except Exception as error:
            keyring.rolled_back()
            for job in jobs:
                job.error = error
        self._tell_listeners()
        for job in jobs:
            if job.error is None:
                job.future.set_result(job.result)
            else:
                job.future.set_exception(job.error)
        return len(jobs)

    def _attempt(self, job: _Job, *, is_first: bool) -> bool:
        try:
            with savepoint():
                self._perform(job, is_first=is_first)
        except scopes.Clash:
            return False
        except OperationalError:
            raise
        except Exception as error:
            job.error = error
        return True

    def _perform(self, job: _Job, *, is_first: bool) -> None:
        """Only the first of a commit waits for a scope. The others hold those of the ones before, in no order."""
        scopes.begin(partial(self._engine.lock, wait=is_first) if job.beside else None)
        try:
            job.result = job.work()
        except (scopes.NeedsSolitude, Exception) as error:
            if not job.beside or isinstance(error, OperationalError):
                raise
            job.beside = False  # any error may come of having read what another process was changing
            raise scopes.NeedsSolitude from None
        finally:
            scopes.begin(None)

    def _tell_listeners(self) -> None:
        if Topic.ERASED in _announced:
            self._engine.scrub()
        if _announced:
            self._engine.tell([topic.name for topic in _announced])
        while _announced:
            for listener in self._listeners[_announced.pop()]:
                self._loop.call_soon_threadsafe(listener)

    def _hear(self, names: Collection[str] | None) -> None:
        for topic in Topic:
            for listener in self._listeners[topic] if names is None or topic.name in names else ():
                listener()

    def _is_stuck(self) -> bool:
        return self.busy_for > _STUCK_AFTER


def _alike(jobs: list[_Job]) -> list[_Job]:
    """Those at the front that can share a commit."""
    alike = list(itertools.takewhile(lambda job: job.beside == jobs[0].beside, jobs))
    return alike[:_MOST_BESIDE] if jobs[0].beside else alike
