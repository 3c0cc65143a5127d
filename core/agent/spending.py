"""Daily caps on what models may cost, for each person, for all guests together, and for the whole install."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

from peewee import Query

from core.agent.model import Spend
from core.options import Setting
from core.people.roles import Role
from core.sweeper import purge
from models import scopes
from models.agent import Usage
from models.base import database
from models.people import Person
from models.prepared import Prepared

Scope = Literal["person", "guests", "install"]
KEPT = timedelta(days=90)
# None is no cap.
CAPS: dict[Scope, Setting[dict[str, float | None]]] = {
    "person": Setting("cap.person", {"tokens": 500_000, "dollars": 2}),
    "guests": Setting("cap.guests", {"tokens": 2_000_000, "dollars": 4}),
    "install": Setting("cap.install", {"tokens": 5_000_000, "dollars": 10}),
}


@dataclass(frozen=True)
class Meter:
    """One person's spending on one day."""

    person: Person
    day: date

    def spent(self, scope: Scope) -> Spend:
        stem = f"{self.day}:{self._owner(scope)}"
        return _total(_shares.rows(f"{stem}:", f"{stem};"))  # a semicolon sorts right after a colon

    def reached(self) -> Scope | None:
        """The cap that stops this person now, if one does."""
        for scope in self._scopes:
            spent, cap = self.spent(scope), CAPS[scope].get()
            if any(most is not None and getattr(spent, unit) >= most for unit, most in cap.items()):
                return scope
        return None

    def charge(self, spend: Spend) -> None:
        if not spend.calls:
            return
        for scope in self._scopes:
            _charge(self._owner(scope), self.day.isoformat(), spend.calls, spend.tokens, round(spend.dollars * 1e6))

    def since(self, scope: Scope, first_day: date) -> Spend:
        days = Usage.select().where(Usage.owner == self._owner(scope), Usage.day >= first_day.isoformat())
        return _total(days)

    @property
    def _scopes(self) -> list[Scope]:
        return [scope for scope in CAPS if scope != "guests" or self.person.role == Role.GUEST]

    def _owner(self, scope: Scope) -> str:
        return self.person.id if scope == "person" else scope


def hand_over(former: Person, heir: Person) -> None:
    for usage in list(Usage.select().where(Usage.owner == former.id)):
        _charge(heir.id, usage.day, usage.calls, usage.tokens, usage.microdollars)
        usage.delete_instance()


def sweep(now: datetime) -> None:
    purge(Usage, Usage.day < (now - KEPT).date().isoformat())


def _charge(owner: str, day: str, calls: int, tokens: int, microdollars: int) -> None:
    """Each process adds to rows of its own, or every turn everywhere would wait for the install's."""
    share = f"{day}:{owner}:{database.process}"
    scopes.own(share)
    if not _add.run(share, calls, tokens, microdollars):
        Usage.create(id=share, owner=owner, day=day, calls=calls, tokens=tokens, microdollars=microdollars)


def _total(rows: Iterable[Usage]) -> Spend:
    return sum((Spend(usage.calls, usage.tokens, usage.microdollars / 1e6) for usage in rows), Spend())


@Prepared
def _shares(after: str, before: str) -> Query:
    return Usage.select().where(Usage.id > after, Usage.id < before)


@Prepared
def _add(usage_id: str, calls: int, tokens: int, microdollars: int) -> Query:
    more = {
        "calls": Usage.calls + calls,
        "tokens": Usage.tokens + tokens,
        "microdollars": Usage.microdollars + microdollars,
    }
    return Usage.update(**more).where(Usage.id == usage_id)
