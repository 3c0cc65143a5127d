"""Opening a lead, and each way that it ends."""

from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

from peewee import Query, fn

from core.agent.model import Json
from core.agent.pool import Pool
from core.attention import activity
from core.errors import Refusal
from core.learning import switches
from core.people.roles import Caller
from core.store import Topic, announce
from core.sweeper import purge
from models.attention import Activity, Lead
from models.keys import keyring
from models.people import Person
from models.prepared import Prepared

CHECKS = 5
MOST_OPEN = 10
HOURS = range(1, 7 * 24 + 1)
LONGEST = 200
_GRACE = timedelta(days=2)  # for checks that had to be put off


@dataclass(frozen=True)
class Quest:
    asked: str  # the person's own words
    looking_for: str  # the model's
    tool: str
    arguments: Json
    chat: str


def start(caller: Caller, quest: Quest, hours: int, pool: Pool, now: datetime) -> Lead:
    """Asked again for the same reading, it starts that lead afresh."""
    if caller.in_group or switches.model_of(caller.person, pool) is None:
        raise Refusal("I can't check back, as Learn about me or its model is off. /learn shows both.")
    same = [lead for lead in of(caller.person) if _reading(quest_of(lead)) == _reading(quest)]
    for lead in same:
        dismiss(caller, lead.id, now)
    if len(of(caller.person)) >= MOST_OPEN:
        raise Refusal(f"I'm checking on {MOST_OPEN} things already, which is the most. /leads can dismiss one.")
    announce(Topic.LEADS)
    return Lead.create(
        key=keyring.key_for(caller.person.id, activity.KEY),
        person=caller.person,
        content=asdict(quest),
        hours=hours,
        created_at=now,
        next_at=now + timedelta(hours=hours),
    )


def quest_of(lead: Lead) -> Quest:
    return Quest(**lead.content)


def of(person: Person) -> list[Lead]:
    """Those that may yet speak: still being checked, or with an answer that hasn't been told."""
    return [lead for lead in _of.rows(person.id) if lead.next_at or activity.is_untold(lead.id)]


def is_overdue(lead: Lead, now: datetime) -> bool:
    return now > lead.created_at + timedelta(hours=lead.hours * CHECKS) + _GRACE


def dismiss(caller: Caller, lead_id: str, now: datetime) -> Quest:
    lead = next((lead for lead in of(caller.person) if lead.id == lead_id), None)
    if lead is None or caller.in_group:
        raise Refusal("I'm no longer checking on that. /leads shows what I am.")
    activity.withdraw(lead.id, now)
    lead.delete_instance()
    return quest_of(lead)


def stop_unjudgeable(person: Person, pool: Pool) -> list[Quest]:
    """After a switch has been turned. An answer that was found already stays in the activity."""
    stopped = [lead for lead in of(person) if lead.next_at] if switches.model_of(person, pool) is None else []
    for lead in stopped:
        lead.delete_instance()
    return list(map(quest_of, stopped))


def sweep(_: datetime) -> None:
    untold = Activity.select().where(Activity.subject == Lead.id, ~Activity.is_told)
    purge(Lead, Lead.next_at.is_null(), ~fn.EXISTS(untold))


def _reading(quest: Quest) -> tuple[str, Json, str]:
    return quest.tool, quest.arguments, quest.looking_for.casefold()


@Prepared
def _of(person: str) -> Query:
    return Lead.select().where(Lead.person == person).order_by(Lead.created_at, Lead.id)
