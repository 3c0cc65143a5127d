"""The tables of people, delivery, schedules and declared memory."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from core.delivery import inbox, lanes, outbox
from core.memory import access, capture, values
from core.memory.layers.layer import Layer, delete, rows
from core.people import accounts
from core.people.roles import Caller, Role
from core.schedule import holds, tasks, upkeep
from models.agent import Agent, Exchange, Usage
from models.base import Row
from models.delivery import Bookmark, Card, Inbox, Journal, Outbox, Utterance
from models.keys import Key
from models.memory import Capture, Consent, Grant, Value, Viewing
from models.options import Option
from models.people import Account, Chat, Code, Handover, Person, Tally
from models.schedule import Proposal, Routine, Run, Task, Trust
from models.web import Login


def _memories(caller: Caller, now: datetime) -> Iterable[dict[str, Any]]:
    for one in values.of(caller, now):
        about = {"agent": one.agent.name, "field": one.field.label, "kept_because": one.field.purpose}
        yield about | vars(one.statement) | {"said_at": one.said_at, "expires_at": one.expires_at}


def _tasks(caller: Caller, _: datetime) -> Iterable[dict[str, Any]]:
    theirs = (Task.person == caller.person) | ((Task.creator == caller.person) & Task.person.is_null())
    for task in Task.select().where(theirs, Task.state != tasks.State.DAMAGED):
        about = {name: getattr(task, name) for name in ("number", "kind", "title", "state", "next_at", "source_text")}
        yield about | {"repeats": tasks.schedule_of(task).describe(), "in_a_group": task.person_id is None}
    for task in holds.accepted_by(caller.person):  # without the message that set it, which is its sender's
        about = {name: getattr(task, name) for name in ("kind", "title", "state", "next_at")}
        yield about | {"repeats": tasks.schedule_of(task).describe(), "from": task.person and task.person.name}


def _erase_sources(person: Person, _: datetime) -> None:
    """The tasks themselves are asked about separately. The messages that set them go now."""
    for task in list(Task.select().where((Task.person == person) | (Task.creator == person))):
        task.change(source_text="", source_ref=None, edit_digest=None)


def _on_their_way(caller: Caller, _: datetime) -> Iterable[dict[str, Any]]:
    own_chats = [account.chat_id for account in accounts.of(caller.person)]
    for row in Outbox.select().where(Outbox.chat.in_(own_chats) | (Outbox.author == caller.person)):
        if content := row.content:
            yield {"text": content["text"], "state": row.state, "created_at": row.created_at}


def _erase_passed_on(person: Person, now: datetime) -> None:
    """Those in their own chats go with the chats."""
    for row in list(Outbox.select().where((Outbox.author == person) | (Outbox.about == person))):
        outbox.discard(row, now)


def _chats(caller: Caller, _: datetime) -> Iterable[dict[str, Any]]:
    for chat in (account.chat for account in accounts.of(caller.person)):
        yield {"channel": chat.channel, "last_heard_at": chat.heard_at, "opted_out": chat.opted_out}


def _erase_chats(person: Person, now: datetime) -> None:
    for account in accounts.of(person):
        upkeep.renew_chat(account.chat, person, now)


def _erase_names(person: Person, _: datetime) -> None:
    """Members are known to one another by name. A guest's is of no more use."""
    if person.role == Role.GUEST:
        for account in accounts.of(person):
            account.change(name=account.external_id)
            person.change(name=account.external_id)


def _parked(person: Person) -> list[Inbox]:
    authors = [inbox.fingerprint(account.channel, account.external_id) for account in accounts.of(person)]
    return list(Inbox.select().where(Inbox.author.in_(authors), Inbox.state == inbox.PARKED))


def _erase_parked(person: Person, _: datetime) -> None:
    for row in _parked(person):
        row.delete_instance()


def _cards(caller: Caller, _: datetime) -> Iterable[dict[str, Any]]:
    for card in Card.select().where(Card.person == caller.person, Card.content.is_null(False)):
        yield {"about": (card.content or {})["about"], "shown_at": card.shown_at}


_SETTINGS = ("name", "role", "zone", "delivery", "wants_voice", "memory_paused", "choices", "joined_at")
LAYERS: dict[type[Row], Layer] = {
    Value: Layer("memory", _memories, delete(Value.person)),
    Consent: Layer(
        "consents",
        rows(Consent.person, "agent", "answer", "at"),
        delete(Consent.person, Consent.answer.is_null() | Consent.answer),  # a no is still not to be asked again
    ),
    Capture: Layer(
        "messages_waiting_to_be_read_for_memory",
        lambda caller, _: (
            {"message": capture.passage_of(row).message}
            for row in Capture.select().where(Capture.person == caller.person)
        ),
        delete(Capture.person),
    ),
    Viewing: Layer(
        "looks_by_staff",
        lambda caller, _: map(vars, access.looks_at(caller)),
        "it is the person's own safeguard, and holds nothing that they said",
    ),
    Exchange: Layer(
        "conversation", rows(Exchange.person, "messages", "material", "expires_at"), delete(Exchange.person)
    ),
    Task: Layer("reminders_and_tasks", _tasks, _erase_sources),
    Routine: Layer("routines", rows(Routine.person, "name", "phrase", "steps"), "asked about with the reminders"),
    Run: Layer(
        "runs",
        rows(Run.person, "title", "state", "due_at", "outcome"),
        delete(Run.person, Run.state != lanes.PENDING),
    ),
    Proposal: Layer("proposals", rows(Proposal.person, "request", "is_open"), delete(Proposal.person)),
    Trust: Layer(
        "reminders_from_others",
        lambda caller, _: (
            {"from": one.sender.name, "accepted": one.accepted}
            for one in Trust.select().where(Trust.recipient == caller.person)
        ),
        "reminders depend on it, and a no must stand",
    ),
    Card: Layer("open_buttons", _cards, delete(Card.person, Card.chat.in_(Chat.select(Chat.id).where(Chat.is_group)))),
    Outbox: Layer("messages_on_their_way", _on_their_way, _erase_passed_on),
    Utterance: Layer("voice_notes_on_their_way", rows(Utterance.person, "words"), delete(Utterance.person)),
    Inbox: Layer(
        "messages_set_aside",
        lambda caller, _: ({"channel": row.channel, "received_at": row.created_at} for row in _parked(caller.person)),
        _erase_parked,
    ),
    Handover: Layer("with_staff", rows(Handover.person, "since"), "staff are still waiting to answer"),
    Usage: Layer("model_use", rows(Usage.owner, "day", "calls", "tokens"), "it is only counts, which the caps need"),
    Code: Layer("codes", rows(Code.issuer, "role", "expires_at"), delete(Code.issuer)),
    Login: Layer("web_sign_ins", rows(Login.person, "expires_at"), delete(Login.person, ~Login.is_session)),
    Grant: Layer("grants", rows(Grant.person, "agent"), "it is the organization's decision"),
    Person: Layer("profile", rows(Person.id, *_SETTINGS), _erase_names),
    Account: Layer("accounts", rows(Account.person, "channel", "external_id", "name"), "it is what lets them in"),
    Chat: Layer("chats", _chats, _erase_chats),
}
IMPERSONAL: dict[type[Row], str] = {
    Agent: "the install's",
    Option: "the install's",
    Key: "no data; a person's go when what they seal does",
    Bookmark: "how far a channel has read",
    Tally: "counts that last a day or two",
    Journal: "the steps of a turn in hand, which go with its inbox row",
}
