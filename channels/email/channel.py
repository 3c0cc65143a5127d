"""The email channel. The mailbox is the queue: what Troth has not stored is still there, however long it was down."""

import asyncio
import contextlib
import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from channels.background import BackgroundChannel
from channels.email import CHANNEL, reading, writing
from channels.email.intake import LARGEST_MAIL, Intake, Stored
from channels.email.login import Tokens
from channels.email.proof import Doubt, Trust
from core.clock import Clock
from core.delivery.channel import Port
from core.delivery.messages import Event, Fate, Outgoing, Sent
from core.delivery.pacing import Limit, Pace
from core.mail import addresses, headers, imap, machines, tls
from core.mail.login import Login
from core.mail.providers import Server
from core.mail.smtp import Relay

log = logging.getLogger(__name__)
RENEW_IDLE = 240  # seconds; a router forgets a silent connection long before a server does
POLL = 10  # on a server without IDLE
_FIRST_LOOK = 3  # that the very first start waits for the mailbox


@dataclass(frozen=True)
class Account:
    address: str
    imap: Server
    smtp: Server
    login: Login
    trust: Trust
    is_hosted: bool  # by a provider that limits sending


class Email(BackgroundChannel):
    name = CHANNEL
    title = "Email"
    answers_strangers = False  # or Troth would write to everyone who sends it advertising
    bare_commands = True
    _intake: Intake

    def __init__(self, account: Account, clock: Clock, members: Collection[str]) -> None:
        super().__init__(clock)
        self.members = frozenset(members)
        self.pace = Pace(overall=[Limit(30, 60)] if account.is_hosted else [])
        self._account = account
        self._context = tls.context()
        self._relay = Relay(account.smtp, account.login, self._context, account.address)
        self._first_look: asyncio.Event | None = None

    async def start(self, port: Port) -> None:
        """The first time, what is in the mailbox now is the past. If it can't be seen now, dates decide later."""
        self.port = port
        if isinstance(self._account.login, Tokens):
            self._account.login.port = port
        self._intake = Intake(port, self.clock, f"{self._account.address}/{self._account.imap.folder}")
        self._first_look = None if await self._intake.recall() else asyncio.Event()
        self.spawn(self.persist(lambda: self.solely(self._watch)))
        if self._first_look is not None:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._first_look.wait(), _FIRST_LOOK)
            self._first_look = None

    async def close(self) -> None:
        """Each connection ends with the task that opened it."""

    async def read(self, payload: bytes, received_at: datetime) -> Event | None:
        stored = Stored.unpacked(payload)
        head, _ = headers.split(stored.raw)
        sender = headers.sender(head)
        if machines.is_automatic(head):
            log.info("a mail gets no answer: it is automatic, or from a list")
            return await asyncio.to_thread(machines.bounce, head, stored.raw)
        if sender is None or sender.address == self._account.address:
            log.info("a mail gets no answer: it has no one sender, or is from Troth's own address")
            return None
        if doubt := self._account.trust.doubt(head, sender.address):
            await self._note_doubt(sender.address, doubt)
            return None
        arrived_at = min(stored.arrived_at, received_at)
        if stored.size > LARGEST_MAIL:
            return reading.too_large(head, sender, arrived_at, stored.size)
        return await asyncio.to_thread(reading.read, stored.raw, sender, arrived_at)

    async def send(self, message: Outgoing, part: int) -> Sent:
        message_id, mail = await asyncio.to_thread(writing.compose, message, self._account.address, self.clock.now())
        await self._relay.send([message.address.chat], mail)
        return Sent(message_id, fate=Fate.RELAYED)

    def shows_numbers(self, labels: Sequence[str]) -> bool:
        return True

    def outside_chat(self, text: str) -> str | None:
        address = addresses.valid(text.strip())
        return address if address != self._account.address and "." in addresses.domain_of(address or "") else None

    async def _watch(self) -> None:
        try:
            await self._intake.recall()  # another process may have been reading
            async with self._connected() as reader:
                if self._first_look is not None:
                    await self._intake.skip_the_past(reader)
                    self._end_first_look()
                await (self._idle(reader) if await reader.can_idle() else self._poll(reader))
        finally:
            self._end_first_look()

    async def _idle(self, reader: imap.Session) -> None:
        """A second connection only listens. On one, mail could slip in between a search and the next IDLE."""
        await self._intake.look(reader)  # so that mail gets in even while the server allows no second one
        async with self._connected() as bell:
            while True:
                await bell.begin_idle()
                renew_at = self.clock.monotonic() + RENEW_IDLE
                await self._look(reader)
                while (left := renew_at - self.clock.monotonic()) > 0 and await bell.hears_news(self.clock, left):
                    await self._look(reader)
                await bell.end_idle()

    async def _poll(self, reader: imap.Session) -> None:
        while True:
            await self._look(reader)
            await self.clock.sleep(POLL)

    async def _look(self, reader: imap.Session) -> None:
        await self._intake.look(reader)
        self.recovered()

    def _connected(self) -> contextlib.AbstractAsyncContextManager[imap.Session]:
        return imap.connected(self._account.imap, self._account.login, self._context)

    def _end_first_look(self) -> None:
        if self._first_look is not None:
            self._first_look.set()
            self._first_look = None

    async def _note_doubt(self, sender: str, doubt: Doubt) -> None:
        log.warning("a mail gets no answer: %s. `troth setup email` shows what the mailbox holds", doubt)
        if sender in self.members or await self.port.knows(self.name, sender):
            await self.port.report(
                self.name,
                f"I ignored a mail that claims to be from {sender}: {doubt}. "
                "If it was theirs, run troth setup email, which says what to change.",
            )
