"""Routines: a person's named sequences of steps."""

import re
import secrets
from collections import Counter
from datetime import datetime

from peewee import Query

from core.delivery import lanes
from core.delivery.chats import Place
from core.errors import Refusal
from core.people.roles import Caller, Role
from core.schedule import runs, tasks
from core.schedule.runs import Status, Trigger
from core.schedule.steps import Step
from models.keys import keyring
from models.people import Person
from models.prepared import Prepared
from models.schedule import Routine, Run, Task

MOST = 30
LONGEST_NAME = 40
LONGEST_PHRASE = 80


def everyone(caller: Caller) -> list[Routine]:
    """Routines are private, so a group has none."""
    mine = [] if caller.in_group or caller.person.role == Role.GUEST else _of_person.rows(caller.person.id)
    return sorted(mine, key=lambda routine: routine.name.casefold())


def named(caller: Caller, name: str) -> Routine | None:
    return next((routine for routine in everyone(caller) if _fold(routine.name) == _fold(name)), None)


def get(caller: Caller, routine_id: str) -> Routine:
    routine = next((routine for routine in everyone(caller) if routine.id == routine_id), None)
    if routine is None:
        raise Refusal("That routine is gone. /routines shows the rest.")
    return routine


def started_by(caller: Caller, text: str) -> Routine | None:
    if caller.in_group or caller.person.role == Role.GUEST or len(text) > 2 * LONGEST_PHRASE:
        return None
    routine: Routine | None = _with_phrase.first(caller.person.id, keyring.digest(_fold(text)))
    return routine


def create(caller: Caller, name: str, steps: list[Step], phrase: str | None = None) -> Routine:
    if caller.person.role == Role.GUEST or caller.in_group:
        raise Refusal("Routines are for members, in a direct chat.")
    if not _fold(name) or len(name) > LONGEST_NAME:
        raise Refusal(f"A routine's name is a word or a few, up to {LONGEST_NAME} characters.")
    if named(caller, name):
        raise Refusal(f"You already have a routine called {name}. To change it: /routines edit {name}: …")
    if len(everyone(caller)) >= MOST:
        raise Refusal(f"{MOST} routines is the most I keep. Delete one first.")
    place = caller.place
    routine = Routine(
        key=tasks.key_for(caller), person=caller.person, chat=place.chat, thread=place.thread, name=name, steps=steps
    )
    _give_phrase(caller, routine, phrase or name)
    routine.save(force_insert=True)
    return routine


def set_phrase(caller: Caller, routine: Routine, phrase: str) -> None:
    _give_phrase(caller, routine, phrase)
    routine.save()


def new_secret(routine: Routine) -> str:
    """The webhook's secret. Only its fingerprint is kept, and the one before stops working."""
    secret = secrets.token_urlsafe(24)
    routine.change(secret_digest=keyring.digest(secret))
    return secret


def start_by_secret(secret: str, request_id: str | None, now: datetime) -> bool:
    """False if no routine has this secret. A request that repeats an earlier one's id starts nothing."""
    routine = Routine.get_or_none(Routine.secret_digest == keyring.digest(secret))
    if routine is None or routine.person.role == Role.GUEST:
        return False
    once = f"{routine.id}:{keyring.digest(request_id)}" if request_id else None
    if once is None or not runs.exists(once):
        runs.of_routine(routine, Place(routine.chat, routine.thread), Trigger.WEBHOOK, now, once)
    return True


def stop(routine: Routine, now: datetime) -> int:
    """End its runs that are under way, and return how many there were."""
    under_way = list(Run.select().where(Run.origin == routine.id, Run.state == lanes.PENDING))
    for run in under_way:
        runs.end(run, Status.STOPPED, "", now)
    return len(under_way)


def delete(caller: Caller, routine: Routine, now: datetime) -> int:
    """Its schedules go with it. Returns how many there were."""
    stop(routine, now)
    schedules = tasks.in_state(caller, *tasks.LIVE).where(Task.kind == tasks.Kind.ROUTINE)
    its_own = [task for task in schedules if task.title == routine.name]
    for task in its_own:
        tasks.delete(task, now)
    routine.delete_instance()
    return len(its_own)


def tell_apart(person: Person) -> None:
    """After two people were merged, number the routines that share a name or a phrase."""
    names, phrases = Counter[str](), Counter[str]()
    for routine in _of_person.rows(person.id):
        names[name := _fold(routine.name)] += 1
        phrases[phrase := _fold(routine.phrase)] += 1
        if names[name] > 1:
            routine.change(name=f"{routine.name} {names[name]}")
        if phrases[phrase] > 1:
            numbered = f"{routine.phrase} {phrases[phrase]}"
            routine.change(phrase=numbered, phrase_digest=keyring.digest(_fold(numbered)))


def _give_phrase(caller: Caller, routine: Routine, phrase: str) -> None:
    if not _fold(phrase) or phrase.startswith("/") or len(phrase) > LONGEST_PHRASE:
        raise Refusal(f"A routine's phrase is a word or a few, up to {LONGEST_PHRASE} characters.")
    if (other := started_by(caller, phrase)) and other.id != routine.id:
        raise Refusal(f"“{phrase}” already starts {other.name}.")
    routine.phrase, routine.phrase_digest = phrase, keyring.digest(_fold(phrase))


def _fold(text: str) -> str:
    return " ".join(re.findall(r"\w+", re.sub("['’]", "", text.casefold())))


@Prepared
def _of_person(person: str) -> Query:
    return Routine.select().where(Routine.person == person)


@Prepared
def _with_phrase(person: str, digest: str) -> Query:
    return Routine.select().where(Routine.person == person, Routine.phrase_digest == digest)
