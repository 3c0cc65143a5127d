"""Taking whatever a pattern finds out of a person's history.

That means reading all of it. The latest part is read at once. The rest of a long one is hidden at once, and read a page
at a time, so that nobody else waits.
"""

import re
from datetime import UTC, datetime, timedelta

from peewee import Query

from core.memory import rights, values
from core.poller import Poller
from core.recall import history, sources
from core.recall.cache import cache
from core.store import Store, Topic, announce
from models.keys import keyring
from models.people import Person
from models.prepared import Prepared
from models.recall import Passage, Scrub

AT_ONCE = 2_000
LONG_AGO, END_OF_TIME = datetime(1970, 1, 2, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)


class Scrubber(Poller[Scrub, str]):
    topic = Topic.RECALL
    table = Scrub
    width = 1

    def begin(self, row: Scrub, now: datetime) -> str:
        row.change(next_at=now + timedelta(minutes=1))
        return row.id

    async def work(self, job: str) -> None:
        def go_on() -> bool:
            scrub = Scrub.get_or_none(Scrub.id == job)
            before = scrub and _scrub(scrub.person_id, re.compile(scrub.pattern), scrub.before, sources.PAGE)
            if scrub and before:
                scrub.change(before=before)
            elif scrub:
                scrub.delete_instance()
                announce(Topic.ERASED)
            return bool(before)

        while await self.store.run(go_on, durable=False):
            pass


@rights.forgotten.connect
def _forget(person: Person, pattern: re.Pattern[str]) -> None:
    begin(person, pattern)


def begin(person: Person, pattern: re.Pattern[str], before: datetime = END_OF_TIME) -> None:
    if left := _scrub(person.id, pattern, before, AT_ONCE):
        key, source = (
            keyring.key_for(person.id, values.KEY),
            "(?i)" * bool(pattern.flags & re.IGNORECASE) + pattern.pattern,
        )
        Scrub.create(key=key, person=person, pattern=source, before=left, next_at=LONG_AGO)
        cache.drop(person.id, history.SOURCE.name)
        announce(Topic.RECALL)


def is_long(person: Person) -> bool:
    """Whether others would have to wait while it is erased, unless `clear` goes first."""
    return Passage.select(Passage.id).where(Passage.person == person).offset(AT_ONCE).first() is not None


async def clear(store: Store, person_id: str) -> None:
    """Return once all of it has left the database, a page at a time."""

    def remove_some() -> bool:
        history.remove(rows := _latest.rows(person_id, END_OF_TIME, sources.PAGE))
        return bool(rows)

    while await store.run(remove_some, durable=False):
        pass


def _scrub(person_id: str, pattern: re.Pattern[str], before: datetime, most: int) -> datetime | None:
    """Returns where it has got to, unless that is the beginning."""
    rows = _latest.rows(person_id, before, most)
    history.remove([row for row in rows if history.mentions(row, pattern)])
    return rows[-1].kept_at if len(rows) == most else None


@Prepared
def _latest(person: str, before: datetime, most: int) -> Query:
    earlier = Passage.select().where(Passage.person == person, Passage.kept_at < before)
    return earlier.order_by(Passage.kept_at.desc()).limit(most)
