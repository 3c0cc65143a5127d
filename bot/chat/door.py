"""Who gets a turn. A stranger gets a line at most: no model call, and nothing about anyone."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.chat import linking, people
from bot.chat.turn import Install, Turn, name_of, tell
from core.delivery import chats, outbox
from core.delivery.chats import Place
from core.delivery.dispatcher import Ticket
from core.delivery.markdown import prose
from core.delivery.messages import Incoming, Opted, Quota, Said
from core.delivery.outbox import Message
from core.errors import Refusal
from core.people import accounts, admission, codes, tally
from core.people.roles import Caller, Role
from core.store import savepoint
from models.keys import keyring
from models.people import Code, Person

GUEST_MESSAGES = 30
GUEST_WINDOW = timedelta(minutes=10)

PRIVATE = "This assistant is private. If you have an invitation code, send it here."
BAD_CODE = "That code doesn't work: it's mistyped, used or expired. Ask for a new one."
LOCKED_OUT = "Too many wrong codes. Try again in an hour."
TOO_FAST = "That's more messages than I take in so short a time, so I haven't acted on this one. Please try later."
OPTED_OUT = "I'll send you nothing more here, not even reminders. To hear from me again, send START."
OPTED_IN = "You'll hear from me here. To end that, send STOP."
_BEFORE_CODE = re.compile(r"(?i)[`'\"\s]*(?:/start\s+)?(?P<link>(?:/?link[-:\s`]+){1,2})?")


def let_in(install: Install, incoming: Incoming, ticket: Ticket, now: datetime) -> Turn | None:
    """The turn for an event, or None if it has been dealt with here."""
    address, content = incoming.address, incoming.content
    said = content if isinstance(content, Said) and not address.is_group else None
    knocks = said is not None or content == Opted(out=False)
    person = admission.identify(install.channels, address.channel, incoming.author, now, direct=knocks)
    visit = _Visit(install, incoming, person, now)
    former = (
        None if person or address.is_group else admission.lapsed(install.channels, address.channel, incoming.author)
    )
    if isinstance(content, Opted):
        replace(visit, person=person or former).opt(out=content.out)
    elif said and not said.forwarded and visit.try_code(said.text.strip()):
        pass
    elif (known := person or former) is None:
        if said:
            visit.answer(PRIVATE)
    elif known.role != Role.GUEST or not address.is_group:
        turn = replace(visit, person=known).turn(known)
        turn.is_lapsed = person is None
        return turn if ticket.row.attempts > 1 or _is_within_quota(turn, incoming) else None
    return None


def _is_within_quota(turn: Turn, incoming: Incoming) -> bool:
    """Counted by when it was sent, so that a backlog is not mistaken for a flood."""
    quotas = list(incoming.quotas)
    if turn.person.role == Role.GUEST or turn.is_lapsed:
        quotas.append(Quota(f"guest:{turn.person.id}", GUEST_MESSAGES, GUEST_WINDOW))
    over = [tally.add(keyring.digest(one.key), one.window, incoming.sent_at) - one.most for one in quotas]
    if max(over, default=0) == 1:
        turn.say(TOO_FAST)
    return max(over, default=0) <= 0


@dataclass(frozen=True)
class _Visit:
    install: Install
    incoming: Incoming
    person: Person | None
    now: datetime

    def turn(self, person: Person) -> Turn:
        return Turn(self.install, Caller(person, self._enter()), self.now, self.incoming)

    def opt(self, *, out: bool) -> None:
        if self.person is None and not out:
            self.answer(PRIVATE)
        if self.person is None and chats.find(self.incoming.address) is None:
            return
        chat = self._enter().chat
        is_news = chat.opted_out != out
        chat.change(opted_out=out)
        if self.person is not None and (is_news or not out):
            self._reply(Message(OPTED_OUT if out else OPTED_IN, is_farewell=out))
        outbox.reopen(chat, self.now)

    def try_code(self, text: str) -> bool:
        opening = _BEFORE_CODE.match(text)
        assert opening is not None
        is_inside = self.person is not None and self.person.role != Role.GUEST
        may_hold_one = not is_inside or "link-" in text.lower()
        typed = codes.parse(text[opening.end() :]) or (codes.find_in(text) if may_hold_one else None)
        if typed is None:
            return False
        channel, author = self.incoming.address.channel, self.incoming.author
        was_locked_out = codes.locked_out(channel, author, self.now)
        if code := codes.look_up(typed, channel, author, self.now):
            if code.role == codes.LINK:
                self._link(code, is_meant=bool(opening["link"]))
            else:
                self._greet(codes.redeem(code, channel, author, self.person, self.now))
            return True
        # From someone who is in already, ten letters and digits may well be something else, such as an order number.
        if self.person is None or opening[0].strip() or (is_inside and typed in text.upper()):
            self.answer(LOCKED_OUT if was_locked_out else BAD_CODE)
            return True
        return False

    def answer(self, text: str) -> None:
        """Each line goes to a stranger once an hour at most, so two bots cannot keep each other talking."""
        channel, author = self.incoming.address.channel, self.incoming.author
        if self.person is not None:
            return self._reply(Message(text))
        if not self.install.channels[channel].answers_strangers:
            return None
        account = accounts.find(channel, author.id)
        if account is None and (account := admission.knock(channel, author, self.now)):
            people.announce_request(account, self.now)
        if account is not None:
            self._reply(Message(text, once=f"{account.id}:{self.now:%Y%m%d%H}:{text}"))
        return None

    def _link(self, code: Code, *, is_meant: bool) -> None:
        try:
            with savepoint():
                issuer, account = codes.redeem_link(code, self.incoming.address.channel, self.incoming.author, self.now)
                self._reply(linking.request(self.install, issuer, account, self.now, is_meant=is_meant))
        except Refusal as refusal:
            self.answer(prose(str(refusal)))

    def _greet(self, person: Person | None) -> None:
        if person is None:
            self.answer("You're in already, so that code is still good for someone else.")
            return
        self.turn(person).say(people.welcome(person))
        if person.role != Role.OWNER:
            news = f"{name_of(person)} used an invitation, and is now {people.a_role(person.role)}."
            tell(accounts.owner(), Message(news), self.now)

    def _reply(self, message: Message) -> None:
        outbox.post(self._enter(), replace(message, envelope=self.incoming.envelope), self.now, person=self.person)

    def _enter(self) -> Place:
        place = chats.occupy(chats.enter(self.incoming.address), self.person)
        chats.note_heard(place.chat, self.incoming.sent_at)
        return place
