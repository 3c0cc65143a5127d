"""What a handler is given: who said what, where and when, and a way to answer."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from bot.settings import Settings
from core.agent.claims import Fact
from core.agent.exposure import Exposure
from core.agent.model import Json
from core.agent.pool import Pool
from core.agent.speech import Speech
from core.agent.spending import Meter
from core.clock import Clock
from core.delivery import cards, chats, outbox
from core.delivery.cards import Face
from core.delivery.channel import Channel
from core.delivery.chats import Place
from core.delivery.markdown import escape, prose
from core.delivery.messages import File, Incoming, Said, Tapped
from core.delivery.outbox import Message
from core.errors import Refusal
from core.health import Health
from core.outside.fetcher import Fetcher
from core.people import accounts, admission, reach
from core.people.roles import Caller
from core.schedule.planner import Planner
from core.store import Store, savepoint
from core.text import shorten
from core.worker import Crew
from models.delivery import Card
from models.people import Person

if TYPE_CHECKING:
    from bot.chat.capability import Capability


@dataclass(frozen=True)
class Install:
    """What handlers may know of the running program."""

    face: "Capability"
    settings: Settings
    store: Store
    clock: Clock
    default_zone: ZoneInfo
    channels: Mapping[str, Channel]
    models: Pool
    speech: Speech
    planner: Planner
    fetcher: Fetcher
    web_url: str
    faults: Mapping[str, str]  # channels that could not start, and why
    health: Health
    crew: Crew = field(default_factory=Crew)

    def title_of(self, channel: str) -> str:
        return self.channels[channel].title if channel in self.channels else channel.title()

    def meter(self, person: Person, now: datetime) -> Meter:
        """A day is the install's, so that changing one's zone does not start a new one."""
        return Meter(person, now.astimezone(self.default_zone).date())


@dataclass
class Opened:
    """What came with a message, as a model can take it."""

    texts: list[tuple[str, str]] = field(default_factory=list)  # each file's name and text
    photos: list[Json] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # what was left out and why, in Markdown


@dataclass
class Turn:
    """Lives inside one transaction: what a handler changes and what it says are committed together."""

    install: Install
    caller: Caller
    now: datetime
    incoming: Incoming | None = None  # None in a run, where nobody is waiting
    run_zone: ZoneInfo | None = None  # a run keeps its task's time
    is_watched: bool = False  # a run that the person started just now speaks where they did so
    replied_to: Card | None = None
    answering: Card | None = None  # the card whose button is being handled; the next thing said takes its place
    only_looked: bool = False  # set by a handler that changes nothing, so that /undo still means the change before
    is_lapsed: bool = False  # the person is no longer let in, and has only what `lapsed.py` leaves them
    is_private: bool = False  # it has stepped aside from a group, so a refusal must not be said there either
    is_for_model: bool = False  # what is composed goes to a model, and may never reach the person
    shows_outside_text: bool = False  # set by a part of the briefing that has others' words, such as an invitation
    done: Sequence[Fact] = ()  # what the model's tools have done so far in this turn
    is_approved: bool = False  # the person has agreed to the tool call at hand
    opened: Opened | None = None
    exposure: Exposure = field(default_factory=Exposure)  # to outside text, of the model whose tool call is at hand

    @property
    def person(self) -> Person:
        return self.caller.person

    @property
    def place(self) -> Place:
        return self.caller.place

    @property
    def lasting_place(self) -> Place:
        """The place, without a thread that exists only to hold the answer to this message."""
        return Place(self.place.chat) if self.incoming and self.incoming.opens_thread else self.place

    @property
    def follows_on(self) -> Place:
        """Where the cards are that this message may answer. One that opens a thread has none of its own."""
        opens_thread = self.incoming and self.incoming.opens_thread
        return cards.last_place(self.place.chat, self.person) if opens_thread else self.place

    @property
    def channel(self) -> Channel:
        """Only for a turn that came in on one."""
        return self.install.channels[self.place.chat.channel]

    @property
    def zone(self) -> ZoneInfo:
        return self.run_zone or self.person.zone_or(self.install.default_zone)

    @property
    def asked_at(self) -> datetime:
        """When the message was sent, on the person's own clock. "In 10 minutes" counts from here."""
        return (self.incoming.sent_at if self.incoming else self.now).astimezone(self.zone).replace(microsecond=0)

    @property
    def said(self) -> Said | None:
        return self.incoming.content if self.incoming and isinstance(self.incoming.content, Said) else None

    @property
    def words(self) -> str:
        """The person's own. Forwarded text, quotes and files can ask for nothing, and agree to nothing."""
        said = self.said
        return "" if said is None or said.forwarded else f"{said.subject}\n{said.text}".strip()

    @property
    def meter(self) -> Meter:
        return self.install.meter(self.person, self.now)

    def say(
        self,
        markdown: str,
        face: Face | None = None,
        *,
        once: str | None = None,
        file: File | None = None,
        about: Person | None = None,
    ) -> None:
        """A message that shows someone's memory is `about` them, and is not sent once they have had it forgotten."""
        envelope = self.incoming.envelope if self.incoming else ""
        message = Message(markdown, face, once=once, prompted=self.incoming is not None, envelope=envelope, file=file)
        card, self.answering = self.answering, None
        if self.incoming is None and not (self.caller.in_group or self.is_watched):
            reach.send(self.person, self.place, message, self.install.channels, self.now)
            return
        if self.incoming and card and isinstance(self.incoming.content, Tapped) and file is None:
            message = replace(message, replaces=self.incoming.ref)
        elif self.incoming:
            # Someone who typed their answer is looking at the foot of the chat, not at the card.
            reply_to = self.incoming.ref if self.caller.in_group else None
            message = replace(message, reply_to=reply_to, retires=card.ref if card else None)
        if (row := outbox.post(self.place, message, self.now, person=self.person)) and about:
            row.change(about=about)

    @contextmanager
    def refusals_said(self) -> Iterator[None]:
        """If a `Refusal` is raised inside, undo what was done there and tell the person why."""
        try:
            with savepoint():
                yield
        except Refusal as refusal:
            self.answering = None
            (self.step_aside() if self.is_private else self).say(prose(str(refusal)))

    def later(self, now: datetime) -> "Turn | None":
        """This turn in a later transaction. Meanwhile the person may have been removed, or the chat moved."""
        if self.incoming is None:
            person = Person.get_or_none(Person.id == self.person.id)
        else:
            who = self.install.channels, self.incoming.address.channel, self.incoming.author
            person = admission.identify(*who, now) or (admission.lapsed(*who) if self.is_lapsed else None)
        place = chats.refresh(self.place)
        if person is None or place is None:
            return None
        return replace(self, caller=Caller(person, chats.occupy(place, person)), now=now, answering=None)

    def in_private(self) -> "Turn":
        """This turn, as if it had come in the person's direct chat."""
        assert self.incoming is not None
        account = accounts.find(self.incoming.address.channel, self.incoming.author.id)
        assert account is not None
        return Turn(self.install, Caller(self.person, Place(account.chat)), self.now, self.incoming)

    def step_aside(self) -> "Turn":
        """For a private matter: if it was raised in a group, say so there and go on in the direct chat."""
        if not self.caller.in_group:
            return self
        self.is_private = True
        if self.incoming is None:
            return replace(self, caller=Caller(self.person, reach.best(self.person, self.install.channels, self.now)))
        self.say("I've answered you in private.")
        return self.in_private()

    def write_to(self, person: Person, message: Message) -> None:
        """Send someone else one message, wherever they can be reached."""
        reach.send(person, None, message, self.install.channels, self.now)


def tell(person: Person, message: Message, now: datetime) -> None:
    """Write to someone in each of their direct chats."""
    for place in accounts.direct_places(person):
        once = message.once and f"{message.once}:{place.chat.id}"
        outbox.post(place, replace(message, once=once), now, person=person)


def name_of(person: Person) -> str:
    return f"**{escape(person.name)}**"


def quoted(text: str, longest: int | None = None) -> str:
    """Someone's words in quotation marks, as Markdown."""
    return f"“{escape(shorten(text, longest) if longest else text)}”"


def first_word(text: str) -> tuple[str, str]:
    """A command's verb in lower case, and the rest as it was typed."""
    word, *rest = text.split(maxsplit=1) or [""]
    return word.lower().rstrip(":"), "".join(rest).strip()
