"""Daily caps on what models may cost, for each person and for the whole install."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

from peewee import Query

from core.agent.model import Spend
from core.options import Setting
from models.agent import Usage
from models.keys import INSTALL
from models.people import Person
from models.prepared import Prepared

Scope = Literal["person", "install"]
KEPT = timedelta(days=90)
# None is no cap.
CAPS: dict[Scope, Setting[dict[str, float | None]]] = {
    "person": Setting("cap.person", {"tokens": 500_000, "dollars": 2}),
    "install": Setting("cap.install", {"tokens": 5_000_000, "dollars": 10}),
}


@dataclass(frozen=True)
class Meter:
    """One person's spending on one day."""

    person: Person
    day: date

    def spent(self, scope: Scope) -> Spend:
        usage = _by_id.first(self._id(scope))
        return Spend(usage.calls, usage.tokens, usage.microdollars / 1e6) if usage else Spend()

    def reached(self) -> Scope | None:
        """The cap that stops this person now, if one does."""
        for scope, setting in CAPS.items():
            spent, cap = self.spent(scope), setting.get()
            if any(most is not None and getattr(spent, unit) >= most for unit, most in cap.items()):
                return scope
        return None

    def charge(self, spend: Spend) -> None:
        if not spend.calls:
            return
        for scope in CAPS:
            amounts = spend.calls, spend.tokens, round(spend.dollars * 1e6)
            if not _add.run(self._id(scope), *amounts):
                Usage.create(id=self._id(scope), owner=self._owner(scope), day=self.day.isoformat())
                _add.run(self._id(scope), *amounts)

    def since(self, scope: Scope, first_day: date) -> Spend:
        days = Usage.select().where(Usage.owner == self._owner(scope), Usage.day >= first_day.isoformat())
        return sum((Spend(usage.calls, usage.tokens, usage.microdollars / 1e6) for usage in days), Spend())

    def _owner(self, scope: Scope) -> str:
        return self.person.id if scope == "person" else INSTALL

    def _id(self, scope: Scope) -> str:
        return f"{self.day}:{self._owner(scope)}"


def sweep(now: datetime) -> None:
    Usage.delete().where(Usage.day < (now - KEPT).date().isoformat()).execute()


@Prepared
def _by_id(usage_id: str) -> Query:
    return Usage.select().where(Usage.id == usage_id)


@Prepared
def _add(usage_id: str, calls: int, tokens: int, microdollars: int) -> Query:
    more = {
        "calls": Usage.calls + calls,
        "tokens": Usage.tokens + tokens,
        "microdollars": Usage.microdollars + microdollars,
    }
    return Usage.update(**more).where(Usage.id == usage_id)
