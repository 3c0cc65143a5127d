"""What a member and a personal agent said to each other in private, kept so that it can be found."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from peewee import Query, Select, fn

from core.agent import history as recent
from core.agent.model import Json
from core.errors import Refusal
from core.memory import values
from core.people.roles import Caller
from core.recall import choices, sources, spoken
from core.recall.sources import Item
from core.store import Topic, announce
from models.keys import keyring
from models.people import Person
from models.prepared import Prepared
from models.recall import Passage, RecallChoice, Scrub

MOST_IMPORTED = 250_000  # so that a person's index fits in the cache
DAY = timedelta(days=1) // timedelta(microseconds=1)  # as instants are stored


@dataclass(frozen=True)
class Imported:
    id: str
    at: str  # ISO 8601, with an offset
    speaker: str
    text: str


class History(sources.Paged):
    name = "messages"

    def page(self, person: Person, after: int, now: datetime) -> tuple[Sequence[Item], int]:
        items: list[Item] = []
        while not items and (rows := _page.rows(person.id, after, now)):
            items, after = _items(person, rows), Passage.kept_at.db_value(rows[-1].kept_at)
        return items, after

    def some(self, person: Person, ids: Collection[str], now: datetime) -> Iterable[Item]:
        rows = (_one.first(person.id, row_id, now) for row_id in {_row_of(item_id) for item_id in ids})
        return (item for item in _items(person, filter(None, rows)) if item.id in ids)

    def forget(self, caller: Caller, item_id: str, now: datetime) -> None:
        """A message and its reply go together, as each tends to repeat the other."""
        remove(_one.rows(caller.person.id, _row_of(item_id), now))


SOURCE = sources.add(History())


@recent.remembered.connect
def _keep(caller: Caller, agent: str, messages: list[Json], now: datetime, had_files: bool) -> None:
    if caller.in_group or not choices.is_remembering(caller.person):
        return
    if lines := spoken.lines(messages, had_files=had_files):
        talk = f"{caller.place.chat.channel}/{agent}"
        _append(caller.person, agent, {"at": now.isoformat(), "talk": talk, "lines": lines}, now)


def require_room(caller: Caller, more: int) -> None:
    if (held := count(caller.person)) + more > MOST_IMPORTED:
        raise Refusal(f"History holds up to {MOST_IMPORTED:,} messages, and has {held:,}. Nothing was imported.")


def bring_in(caller: Caller, messages: Sequence[Imported], now: datetime) -> int:
    """Returns how many were new. They are kept for the person's period, counted from now."""
    choices.require_remembering(caller)
    person, key = caller.person, keyring.key_for(caller.person.id, values.KEY)
    if not choices.days_kept(person):
        raise Refusal("You have chosen to keep no history. In chat, /recall keep 1 year changes that.")
    added = 0
    for one in messages:
        row_id = _id_of(key, one)
        content = {"at": one.at, "talk": "imported", "lines": [[one.speaker, one.text]], "origin": one.id}
        if not _exists.scalar(row_id):
            added += _append(person, None, content, now, id=row_id)
    return added


def count_known(caller: Caller, messages: Sequence[Imported]) -> int:
    key = keyring.key_for(caller.person.id, values.KEY)
    return int(Passage.select().where(Passage.id.in_([_id_of(key, one) for one in messages])).count())


def _id_of(key: str, message: Imported) -> str:
    return keyring.digest(f"import:{key}:{vars(message)}")[:20]


def count(person: Person) -> int:
    return int(Passage.select().where(Passage.person == person).count())


def mentions(row: Passage, pattern: re.Pattern[str]) -> bool:
    return any(pattern.search(text) for _, text in row.content["lines"])


def remove(rows: Iterable[Passage]) -> None:
    items: defaultdict[str, list[str]] = defaultdict(list)
    for row in rows:
        _delete_one.run(row.id)
        items[row.person_id] += [f"{row.id}.0", f"{row.id}.1"]
    for person_id, ids in items.items():
        sources.removed(person_id, SOURCE, ids)
        announce(Topic.ERASED)


def _append(person: Person, agent: str | None, content: Json, now: datetime, **more: str) -> int:
    row = Passage(**more, key=keyring.key_for(person.id, values.KEY), content=content)
    return _insert.run(row.id, row.key_id, person.id, agent, row.__data__["content"], Passage.kept_at.db_value(now))


def _items(person: Person, rows: Iterable[Passage]) -> list[Item]:
    """Without what is forgotten, and not yet deleted."""
    found, scrubs = [], [(re.compile(scrub.pattern), scrub.before) for scrub in _scrubs.rows(person.id)]
    for row in rows:
        if any(row.kept_at < before and mentions(row, pattern) for pattern, before in scrubs):
            continue
        content = row.content
        at, label = datetime.fromisoformat(content["at"]), "Conversation" if row.agent else "Imported"
        about = {"talk": content["talk"], "agent": row.agent, "origin": content.get("origin")}
        found += [
            Item(f"{row.id}.{place}", text, at, label, speaker, **about)
            for place, (speaker, text) in enumerate(content["lines"])
        ]
    return found


def _row_of(item_id: str) -> str:
    return item_id.partition(".")[0]


@Prepared
def _insert(row_id: str, key: str, person: str, agent: str | None, content: bytes, now: int) -> Query:
    """Every model turn pays for this, so one statement finds the row's place and the person's period as well."""
    days = fn.COALESCE(
        RecallChoice.select(RecallChoice.kept_for).where(RecallChoice.person == person), choices.USUAL_DAYS
    )
    next_free = Passage.select(fn.MAX(Passage.kept_at) + 1).where(Passage.person == person, Passage.kept_at >= now)
    cells = Select(columns=[row_id, key, person, agent, content, fn.COALESCE(next_free, now), days * DAY + now])
    columns = ["id", "key", "person", "agent", "content", "kept_at", "expires_at"]
    return Passage.insert_from(cells.where(days > 0), [getattr(Passage, name) for name in columns])


@Prepared
def _page(person: str, after: int, now: datetime) -> Query:
    later = Passage.select().where(Passage.person == person, Passage.kept_at > after, Passage.expires_at > now)
    return later.order_by(Passage.kept_at).limit(sources.PAGE)


@Prepared
def _scrubs(person: str) -> Query:
    return Scrub.select().where(Scrub.person == person)


@Prepared
def _one(person: str, row_id: str, now: datetime) -> Query:
    return Passage.select().where(Passage.id == row_id, Passage.person == person, Passage.expires_at > now)


@Prepared
def _exists(row_id: str) -> Query:
    return Passage.select(Passage.id).where(Passage.id == row_id)


@Prepared
def _delete_one(row_id: str) -> Query:
    return Passage.delete().where(Passage.id == row_id)
