"""A person's settings for prepared work, and its counts."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from core.agent.pool import Pool
from core.errors import Refusal
from core.learning import switches
from core.people.roles import Caller
from core.projects import goals, projects
from core.schedule import upkeep
from core.store import Topic, announce
from core.text import counted
from models.keys import keyring
from models.people import Chat, Person
from models.projects import Desk, Goal

MOST_A_DAY = 4
ASKS_FIRST_FOR = timedelta(days=30)
DELAY = timedelta(seconds=10)  # between a change and the check that it wakes
WHAT_IS_SENT = (
    "A draft is made from its goal, the project's text and notes, up to six of its files, and any excerpts of followed "
    "mail. It never sends, books or ticks off anything."
)


class Mode(StrEnum):
    OFF = "off"
    SUGGEST = "suggest"
    AUTOMATIC = "automatic"


LABELS = {Mode.OFF: "Off", Mode.SUGGEST: "Suggest preparation", Mode.AUTOMATIC: "Prepare private drafts automatically"}
MEANINGS = {
    Mode.OFF: "I write a draft only when you ask for one.",
    Mode.SUGGEST: "I look for work worth preparing, and you choose which drafts I write.",
    Mode.AUTOMATIC: f"I write up to {MOST_A_DAY} drafts a day unasked, and suggest any more.",
}


class Counts(NamedTuple):
    prepared: int
    used: int
    completed: int  # goals

    def __str__(self) -> str:
        drafts, completed = counted(self.prepared, "draft"), counted(self.completed, "goal")
        return f"{drafts} prepared, {self.used:,} used, {completed} completed"


def find(person: Person) -> Desk | None:
    found: Desk | None = Desk.get_or_none(Desk.person == person)
    return found


def of(person: Person) -> Desk:
    key = keyring.key_for(person.id, projects.KEY)
    return find(person) or Desk.create(key=key, person=person, mode=Mode.OFF, asks_first={}, sees_meetings="")


def mode(person: Person) -> Mode:
    return Mode(desk.mode) if (desk := find(person)) else Mode.OFF


def set_mode(caller: Caller, wanted: str, now: datetime) -> None:
    """Even for Off there is one more check, which clears away what was waiting."""
    projects.require(caller)
    if wanted not in list(Mode):
        raise Refusal("Prepared work is off, suggest or automatic.")
    of(caller.person).change(mode=wanted, next_at=now)
    announce(Topic.WORK)


def wake(person: Person | str, now: datetime) -> None:
    if Desk.update(next_at=now + DELAY).where(Desk.person == person, Desk.next_at > now + DELAY).execute():
        announce(Topic.WORK)


def hindrance(person: Person, pool: Pool) -> str:
    """Why nothing is looked for in the background, whatever the mode."""
    if not switches.is_on(person):
        return "Learn about me is off. /learn turns it on."
    if person.memory_paused:
        return "Remembering is paused. /resume ends that."
    return "" if switches.chosen_model(person, pool) else "There is no reflection model. /learn model chooses one."


def model_for(person: Person, pool: Pool) -> str:
    """Their reflection model and never another, also for a draft that they ask for with learning off."""
    if model := switches.chosen_model(person, pool):
        return model
    raise Refusal("Drafts are written by your reflection model, and there is none. /learn model chooses one.")


def reader(person: Person, pool: Pool) -> str:
    """The model as the person is told of it. What they agree to holds for just these words."""
    model = switches.chosen_model(person, pool)
    return f"{model}; what it reads {switches.privacy_line(model, pool)}" if model else ""


def is_local(person: Person, pool: Pool) -> bool:
    model = switches.chosen_model(person, pool)
    return model is not None and switches.stays_here(pool.settings_for(model))


def may_see_meetings(person: Person, pool: Pool, told_of: str = "") -> bool:
    allowed = filter(None, [told_of, desk.sees_meetings if (desk := find(person)) else ""])
    return is_local(person, pool) or reader(person, pool) in allowed


def allow_meetings(caller: Caller, told_of: str, pool: Pool) -> None:
    """An empty `told_of` takes it back."""
    projects.require(caller)
    if told_of not in ("", reader(caller.person, pool)):
        raise Refusal("Your reflection model has changed since. Look at the settings again.")
    of(caller.person).change(sees_meetings=told_of)


def asking_first(person: Person, now: datetime) -> dict[str, datetime]:
    known = desk.asks_first if (desk := find(person)) else {}
    return {kind: at for kind, until in known.items() if (at := datetime.fromisoformat(until)) > now}


def ask_first(person: Person, kind: str, until: datetime) -> None:
    desk = of(person)
    desk.change(asks_first=desk.asks_first | {kind: until.isoformat()})


def count(person: Person, what: str) -> None:
    desk = of(person)
    desk.change(**{what: getattr(desk, what) + 1})


def counts(caller: Caller) -> Counts:
    projects.require(caller)
    desk = find(caller.person)
    completed = Goal.select().where(Goal.person == caller.person, Goal.state == goals.State.COMPLETED).count()
    return Counts(desk.prepared if desk else 0, desk.used if desk else 0, completed)


@upkeep.merged.connect
def _after_merge(owner: Person | Chat, _: datetime) -> None:
    """The more cautious mode stands."""
    both = list(Desk.select().where(Desk.person == owner)) if isinstance(owner, Person) else []
    both.sort(key=lambda desk: list(Mode).index(Mode(desk.mode)))
    for other in both[1:]:
        sums = {what: getattr(both[0], what) + getattr(other, what) for what in ("prepared", "used")}
        both[0].change(asks_first=other.asks_first | both[0].asks_first, **sums)
        other.delete_instance()
