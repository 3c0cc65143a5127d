"""What is not to be learned again. Only keyed fingerprints of its words are kept, which still match a rewording."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from peewee import Query

from core.learning import lines
from core.memory.values import KEY
from core.sweeper import purge
from models.base import new_id
from models.keys import keyring
from models.learning import Rejection
from models.people import Person
from models.prepared import Prepared

KEPT = timedelta(days=730)
MOST = 300


def add(person: Person, line: str, now: datetime, *, is_private: bool) -> None:
    """Of something private, the opposite is not to be learned either."""
    salt = new_id()
    content = {"salt": salt, "terms": sorted(_marks(salt, lines.gist(line))), "is_private": is_private}
    content |= {"is_negative": None if is_private else lines.is_negative(line)}
    Rejection.create(key=keyring.key_for(person.id, KEY), person=person, content=content, expires_at=now + KEPT)
    for surplus in _of.rows(person.id)[MOST:]:
        surplus.delete_instance()


def blocks(person: Person, line: str, *, only_private: bool = False) -> bool:
    return any(row.content["is_private"] or not only_private for row in _matching(person, line))


def lift(person: Person, line: str) -> None:
    """The person has now said so themselves. One that is about more, or less, than that still stands."""
    for row in _matching(person, line):
        if _marks(row.content["salt"], lines.gist(line)) == set(row.content["terms"]):
            row.delete_instance()


def is_off_limits(person: Person, text: str) -> bool:
    """Whether the text speaks of something that they called too personal."""
    private = [content for row in _of.rows(person.id) if (content := row.content)["is_private"]]
    return any(set() < set(one["terms"]) <= _marks(one["salt"], lines.terms_in(text)) for one in private)


def sweep(now: datetime) -> None:
    purge(Rejection, Rejection.expires_at <= now)


def _matching(person: Person, line: str) -> list[Rejection]:
    """Those that share two in three of the words of the shorter."""
    found = []
    for row in _of.rows(person.id):
        content = row.content
        ours, theirs = _marks(content["salt"], lines.gist(line)), set(content["terms"])
        is_alike = 0 < 2 * min(len(ours), len(theirs)) <= 3 * len(ours & theirs)
        if is_alike and content["is_negative"] in (None, lines.is_negative(line)):
            found.append(row)
    return found


def _marks(salt: str, terms: Iterable[str]) -> set[str]:
    return {keyring.digest(f"rejected:{salt}:{term}")[:16] for term in terms}


@Prepared
def _of(person: str) -> Query:
    return Rejection.select().where(Rejection.person == person).order_by(-Rejection.expires_at)
