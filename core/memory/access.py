"""Staff looking at what is remembered of one participant: by grant, and on the record."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from core.agent import agents
from core.errors import Refusal
from core.memory import organization, values
from core.memory.values import Memory
from core.people import roles, roster
from core.people.roles import Caller
from core.sweeper import purge
from models.agent import Agent
from models.keys import INSTALL, keyring
from models.memory import Grant, Value, Viewing
from models.people import Person

KEPT = timedelta(days=730)
MOST_LISTED = 200


@dataclass(frozen=True)
class Look:
    viewer: str
    subject: str | None  # None once they have left
    agent: str
    at: datetime


def grant(admin: Person, staff: Person, agent: Agent) -> None:
    revoke(admin, staff, agent)
    if not agents.may_edit(staff):
        raise Refusal("Only a contributor, an admin or the owner can hold a grant. /people role changes a role.")
    Grant.create(person=staff, agent=agent)


def revoke(admin: Person, staff: Person, agent: Agent) -> None:
    roles.require_admin(admin)
    Grant.delete().where(Grant.person == staff, Grant.agent == agent).execute()


def grants(admin: Person) -> list[tuple[Person, Agent]]:
    roles.require_admin(admin)
    return [(one.person, one.agent) for one in Grant.select()]


def granted(staff: Caller) -> list[Agent]:
    """The agents whose memory they may open. Refuses if there is none."""
    if not organization.STAFF_MAY_VIEW.get():
        raise Refusal("Staff can't see what is remembered of anyone here. Only the owner can change that.")
    found = list(Agent.select().join(Grant).where(Grant.person == staff.person).distinct())
    if not found or staff.in_group or not agents.may_edit(staff.person):
        raise Refusal("That takes a grant for the agent, which the owner or an admin gives.")
    return found


def view(staff: Caller, name: str, now: datetime) -> tuple[Person, list[Memory]]:
    """The only way to another person's values, and it is recorded even if there are none."""
    allowed = granted(staff)  # before the name is looked up, so that nobody else learns who is here
    participant = roster.named(name)
    key = keyring.key_for(INSTALL, "viewings")
    for agent in allowed:
        Viewing.create(key=key, subject=participant, viewer=staff.person.name, agent=agent.name, at=now)
    rows = Value.select().where(Value.person == participant, Value.agent.in_(allowed), Value.expires_at > now)
    return participant, values.read(rows.order_by(-Value.said_at))


def looks_at(caller: Caller) -> list[Look]:
    """Who has looked at the caller's own, latest first."""
    rows = [] if caller.in_group else Viewing.select().where(Viewing.subject == caller.person).order_by(-Viewing.at)
    return [_look(row) for row in rows]


def record(admin: Person) -> list[Look]:
    roles.require_admin(admin)
    return [_look(row) for row in Viewing.select().order_by(-Viewing.at).limit(MOST_LISTED)]


def sweep(now: datetime) -> None:
    purge(Viewing, Viewing.at < now - KEPT)


def _look(row: Viewing) -> Look:
    return Look(row.viewer, row.subject.name if row.subject else None, row.agent, row.at)
