"""Twilio does not repeat a webhook that was missed, so Troth also reads its log."""

from datetime import UTC, datetime, timedelta

from channels.whatsapp import events
from channels.whatsapp.api import Api, Logged
from core.clock import Clock
from core.delivery.channel import Port
from core.delivery.errors import RejectedError
from core.delivery.messages import Arrival, Sent, Unconfirmed

_FURTHEST_BACK = timedelta(days=6, hours=23)  # within the time for which a repeat is known
_OVERLAP = timedelta(minutes=10)  # a message may take a while to show in the log
_WEBHOOK_FIRST = timedelta(seconds=20)  # it says more than the log does, and has 15 seconds to come
_FIRST_ASKED_AFTER = timedelta(minutes=1)
_LONGEST_GAP = timedelta(hours=6)
_MOST_ASKED = 50  # in one round


class Missed:
    """Messages that people sent."""

    def __init__(self, api: Api, port: Port, clock: Clock) -> None:
        self._api = api
        self._port = port
        self._clock = clock
        self._bookmark = f"swept:{api.sender}"
        self._first_start = self._swept_to = self._started_at = clock.now()
        self._listed: set[str] = set()  # in the last sweep

    async def begin(self) -> None:
        """Note the very first start, as nothing said before it is Troth's to act on."""
        if known := (await self._port.bookmarks(events.CHANNEL)).get(self._bookmark):
            self._first_start, self._swept_to = (datetime.fromtimestamp(at, UTC) for at in known)
        else:
            await self._store([], self._started_at)

    async def sweep(self) -> None:
        """Troth's clock may be wrong, so it alone neither holds a message back nor moves the bookmark past one."""
        now = self._clock.now()
        since = max(self._first_start, self._swept_to - _OVERLAP, now - _FURTHEST_BACK).replace(microsecond=0)
        until = max(now - _WEBHOOK_FIRST, min(self._started_at, now))
        listed = [
            (one, one.created_at)
            for one in reversed(await self._api.received_since(since))
            if one.is_inbound and one.created_at and since <= one.created_at
        ]
        arrivals = [
            events.arrival(_as_form(one), {}, at) for one, at in listed if at <= until or one.sid in self._listed
        ]
        await self._store(arrivals, max([self._swept_to, *(min(at, until) for _, at in listed)]))
        self._listed = {one.sid for one, _ in listed}

    async def _store(self, arrivals: list[Arrival], until: datetime) -> None:
        await self._port.accept(
            events.CHANNEL, arrivals, {self._bookmark: [self._first_start.timestamp(), until.timestamp()]}
        )
        self._swept_to = until


class Unanswered:
    """Parts whose status callback has not come. The waits double, as a phone may be off for days."""

    def __init__(self, api: Api, port: Port, clock: Clock) -> None:
        self._api = api
        self._port = port
        self._clock = clock
        self._started_at = clock.now()
        self._due: dict[str, datetime] = {}

    async def ask(self) -> None:
        now, parts = self._clock.now(), await self._port.unconfirmed(events.CHANNEL)
        self._due = {part.ref: self._due.get(part.ref) or self._first_due(part) for part in parts}
        due = sorted((part for part in parts if self._due[part.ref] <= now), key=lambda part: self._due[part.ref])
        for part in due[:_MOST_ASKED]:
            self._due[part.ref] = now + min(max(now - part.sent_at, _FIRST_ASKED_AFTER), _LONGEST_GAP)
            try:
                found = await self._api.fetch(part.ref)
            except RejectedError:
                continue
            if found.status in events.DELIVERED + events.FAILED:
                form = {"MessageSid": part.ref, "MessageStatus": found.status, "ErrorCode": str(found.code or "")}
                query = events.status_query(part.message, part.part, Sent(part.ref)) | {"asked": "1"}
                await self._port.accept(events.CHANNEL, [events.arrival(form, query, now)])

    def _first_due(self, part: Unconfirmed) -> datetime:
        return part.sent_at if part.sent_at < self._started_at else part.sent_at + _FIRST_ASKED_AFTER


def _as_form(message: Logged) -> dict[str, str]:
    return {
        "MessageSid": message.sid,
        "From": message.author,
        "Body": message.body,
        "NumMedia": str(int(message.has_media)),
        events.FROM_LOG: "1",
    }
