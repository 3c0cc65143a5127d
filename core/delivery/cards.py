"""Cards: messages with buttons, or that wait for an answer. They live in the database, so a restart loses none."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from peewee import Query, fn

from core.delivery.chats import Place
from core.sweeper import hourly, purge
from models.delivery import Card, Outbox
from models.people import Chat, Person
from models.prepared import Prepared

KEPT = timedelta(days=7)  # how long after it was shown a card still works
TYPED_WITHIN = timedelta(days=1)  # after this, a typed answer must be a reply to the card
ASIDES_FOR = timedelta(minutes=30)
_RECENT = 30
_PLACES = ("first", "second", "third", "fourth", "fifth")
_SKEW = timedelta(seconds=3)  # platforms date a message in whole seconds, by their own clock
_STANDING = Card.superseded == False  # noqa: E712  (only an equality can use the index)


@dataclass(frozen=True)
class Button:
    label: str
    action: str  # the name of a registered handler
    args: Mapping[str, Any] = field(default_factory=dict)  # stays in the database, sealed
    keeps_card: bool = False
    declines: bool = False

    def declining(self) -> "Button":
        """One that a typed "no" presses, and "yes" never does."""
        return replace(self, declines=True)

    def kept(self) -> "Button":
        """One that leaves its card as it is, and can be pressed again."""
        return replace(self, keeps_card=True)


@dataclass(frozen=True)
class Face:
    """What makes a message a card."""

    about: str  # a few plain words that tell it from other cards
    buttons: Sequence[Button] = ()
    subject: str | None = None  # the id of the record that it is about
    asks: bool = False  # a question: it is for the person asked, and has first call on what they type next
    awaits: Button | None = None  # the handler for an answer in free words
    menu: bool = False  # its numbers count only while it is the latest card, and then before any other's
    prose: bool = False  # its text is a model's, so a number in reply to it is talk
    guarded: bool = False  # much hangs on it, so a number that its reader cannot see must be confirmed


@dataclass(frozen=True)
class Press:
    card: Card
    face: Face
    button: Button


def create(place: Place, face: Face, person: Person | None, *, prompted: bool) -> Card:
    if face.subject is not None:
        _supersede.run(place.chat.id, face.subject, face.menu)  # looking at a thing keeps its Undo
    return Card.create(
        key=place.key,
        chat=place.chat,
        thread=place.thread,
        serial=last_serial(place) + 1,
        person=person,
        shared=place.chat.is_group and not face.asks,
        subject=face.subject,
        prompted=prompted,
        is_menu=face.menu,
        content=_stored(face),
    )


def last_serial(place: Place) -> int:
    return int(_last_serial.scalar(place.chat.id) or 0)


def overtake(place: Place, person: Person, up_to: int) -> None:
    """Note that this person has changed something since the cards up to this serial."""
    _overtake.run(place.chat.id, place.thread, person.id, up_to)


def about(subject: str) -> list[Card]:
    """The latest open cards about a record, in any chat."""
    still_open = Card.select().where(Card.subject == subject, Card.content.is_null(False))
    return list(still_open.order_by(Card.shown_at.desc(nulls="last")).limit(100))


def replace_face(card: Card, face: Face) -> None:
    card.change(content=_stored(face), superseded=True)


def face_of(card: Card) -> Face | None:
    """None once the card has been answered."""
    content = card.content
    if content is None:
        return None
    content["buttons"] = [Button(**button) for button in content["buttons"]]
    content["awaits"] = Button(**content["awaits"]) if content["awaits"] else None
    return Face(**content)


def button_id(card_id: str | None, index: int) -> str:
    return f"{card_id}.{index}"


def find(place: Place, button: str) -> tuple[Card, int] | None:
    """The card that a button id names. Platforms pass on whatever a client sends, so the id is only a claim."""
    named = re.fullmatch(r"([0-9a-f]+)\.([0-9]{1,2})", button)
    card = named and Card.get_or_none(Card.id == named[1], Card.chat == place.chat)
    return (card, int(named[2])) if named and card else None


def may_use(card: Card, person: Person) -> bool:
    return card.shared or card.person_id == person.id


def close(card: Card) -> None:
    card.change(content=None)


def shown_as(place: Place, ref: str) -> Card | None:
    """The card that a message on the platform shows now."""
    return Card.select().where(Card.chat == place.chat, Card.ref == ref).order_by(Card.serial.desc()).get_or_none()


def recent(place: Place, person: Person, sent_at: datetime) -> list[Card]:
    """The open cards that a message sent then can answer, newest first."""
    return _known_by(sent_at, _open_cards.rows(place.chat.id, place.thread, person.id, sent_at - TYPED_WITHIN))


def latest(place: Place, person: Person, sent_at: datetime) -> list[Card]:
    """The last few cards that were meant for this person, open or not, newest first."""
    return _known_by(sent_at, _latest.rows(place.chat.id, place.thread, person.id))


def last_place(chat: Chat, person: Person) -> Place:
    """Where in a chat the latest card for this person is."""
    theirs = Card.select().where(Card.chat == chat, (Card.person == person) | Card.person.is_null())
    card = theirs.order_by(Card.serial.desc()).first()
    return Place(chat, card.thread if card else "")


def typed(candidates: Sequence[Card], text: str, *, replied: bool = False) -> list[Press]:
    """The buttons that `text` could mean, by label or by number. More than one calls for a question."""
    wanted = _fold(text)
    place = _number_in(wanted)
    presses = []
    for card in candidates:
        face = face_of(card)
        if face is None:
            continue
        # Once the talk has moved on, a bare "2" or "no" more likely answers that talk.
        current, is_latest = replied or not card.passed, card is candidates[0]
        takes_numbers = current and (is_latest or not face.menu) and not (replied and face.prose)
        for number, button in enumerate(face.buttons, start=1):
            by_label = wanted == _fold(button.label) and (current or wanted != "no")
            if by_label or (takes_numbers and str(number) in (wanted, face.asks and place)):
                if is_latest and (face.asks or face.menu):
                    return [Press(card, face, button)]
                presses.append(Press(card, face, button))
                break
    return presses


def open_question(candidates: Sequence[Card], now: datetime, *, replied: bool = False) -> Press | None:
    """The latest question that takes an answer in free words. An aside ("let me check") does not end it at once."""
    for card in candidates:
        face = face_of(card)
        if face and face.awaits and (replied or not card.passed or now - (card.shown_at or now) < ASIDES_FOR):
            return Press(card, face, face.awaits)
    return None


def move_on(place: Place, person: Person, *, sparing_answers: bool = False) -> None:
    """Note that the talk has turned to something else."""
    _pass_over.run(place.chat.id, place.thread, person.id, not sparing_answers)


def sweep(now: datetime) -> None:
    purge(Card, Card.shown_at < now - KEPT)


@hourly
def sweep_unsent(_: datetime) -> None:
    """A card whose message was deleted before it went out is never shown, and so would never grow old."""
    purge(Card, Card.shown_at.is_null(), ~fn.EXISTS(Outbox.select().where(Outbox.card == Card.id)))


def _number_in(words: str) -> str | None:
    """As in "the second one" and "option 2"."""
    if said := re.fullmatch(rf"(?:the )?({'|'.join(_PLACES)}) (?:one|option)|(?:option|number) (\d)", words):
        return said[2] or str(_PLACES.index(said[1]) + 1)
    return None


def _stored(face: Face) -> dict[str, Any]:
    """As `dataclasses.asdict`, without its deep copies."""
    return vars(face) | {"buttons": [*map(vars, face.buttons)], "awaits": face.awaits and vars(face.awaits)}


def _known_by(sent_at: datetime, found: list[Card]) -> list[Card]:
    """A message written while Troth was down cannot be about a reminder that went off when it came back."""
    return [card for card in found if card.prompted or (card.shown_at and card.shown_at <= sent_at + _SKEW)]


@Prepared
def _last_serial(chat: str) -> Query:
    return Card.select(fn.MAX(Card.serial)).where(Card.chat == chat)


@Prepared
def _supersede(chat: str, subject: str, only_menus: bool) -> Query:
    outdated = (Card.subject == subject) & (Card.chat == chat) & (Card.is_menu >= only_menus)
    return Card.update(superseded=True).where(outdated, _STANDING)


@Prepared
def _overtake(chat: str, thread: str, person: str, up_to: int) -> Query:
    mine = (Card.person == person) & (Card.serial <= up_to) & ~Card.overtaken & _STANDING
    return Card.update(overtaken=True).where(_here(chat, thread), mine)


@Prepared
def _latest(chat: str, thread: str, person: str) -> Query:
    theirs = (Card.person == person) | Card.person.is_null()
    return Card.select().where(_here(chat, thread), theirs).order_by(Card.serial.desc()).limit(5)


@Prepared
def _open_cards(chat: str, thread: str, person: str, since: datetime) -> Query:
    is_open = Card.content.is_null(False) & _STANDING & (Card.shown_at.is_null() | (Card.shown_at > since))
    usable = Card.select().where(_here(chat, thread), Card.shared | (Card.person == person), is_open)
    return usable.order_by(Card.serial.desc()).limit(_RECENT)


@Prepared
def _pass_over(chat: str, thread: str, person: str, prompted_too: bool) -> Query:
    return Card.update(passed=True).where(
        _here(chat, thread),
        _STANDING,
        ~Card.passed,
        Card.prompted <= prompted_too,
        Card.shared | (Card.person == person),
    )


def _here(chat: str, thread: str) -> Any:
    return (Card.chat == chat) & (Card.thread == thread)


def _fold(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))
