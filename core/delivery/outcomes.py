"""What becomes of a message after an attempt to send it, or later news of one. It is given up only out loud.

Where a platform accepts first and delivers later, the row's `refs` has an entry for each copy of each part: its fate,
and the attempt that sent it. Only a part below `parts_sent` has entries that still count.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from core.delivery import chats, lanes, outbox
from core.delivery.channel import Channels
from core.delivery.errors import (
    MisconfiguredError,
    MovedError,
    RejectedError,
    SendError,
    ThrottledError,
    UnreachableError,
    WindowClosedError,
)
from core.delivery.messages import Fate, Report, Sent
from core.people import reach
from models import scopes
from models.delivery import Card, Outbox

LONGEST_WAIT = 60  # seconds between attempts, and so the most that a message lags behind the end of an outage
GIVE_UP = 3 * 24 * 60  # failures, about three days' worth, after which the message is held and its lane moves on
WAITS_AFTER_RETURN = (5, 30)  # seconds, each time that a part is accepted and then failed; few, as each may be paid for
_VOID = "void"  # the fate of a copy that failed, or that came after one that did
_OPEN = (Fate.ACCEPTED, Fate.RELAYED)
_CHAT_IS_SHUT = (UnreachableError, WindowClosedError)


@dataclass(frozen=True)
class Outcomes:
    channels: Channels
    on_trouble: Callable[[Outbox, datetime], None]

    def settle(self, row: Outbox, outcome: Sent | SendError, now: datetime) -> None:
        match outcome:
            case Sent():
                _advance(row, outcome, now)
            case ThrottledError(seconds=seconds):
                _try_again(row, now + timedelta(seconds=seconds))
            case MovedError(address=address) if address != row.chat.address:
                chats.move(row.chat, address)
                _try_again(row, now)
            case _:
                # An unclear send is repeated too: a reminder twice is better than none.
                wait = min(2**row.failures, LONGEST_WAIT)
                self._fail(row, outcome, outbox.last_attempt(row, now), now, wait)

    def hear(self, channel: str, report: Report, now: datetime) -> None:
        """A part's fate only moves forward. If the message is being sent just now, this takes it over."""
        row = Outbox.get_or_none(Outbox.id == report.message, Outbox.channel == channel)
        if row is None or row.content is None:
            return
        sent, known = report.sent, (row.refs or {}).get(report.sent.ref)
        is_next = report.part == row.parts_sent and row.state in outbox.UNSENT
        # A relayed message keeps its ref, so news of a failed one may be about the attempt in hand.
        is_resent = is_next and row.claim is not None and sent.fate is Fate.RELAYED
        if known and known["fate"] not in _OPEN and not is_resent:
            return
        if report.part >= row.parts_sent and not is_next:
            _note(row, sent.ref, now, part=report.part, fate=_VOID)  # it was in the air when an earlier part failed
        elif report.error is not None:
            self._take_back(row, report, report.error, now)
        elif is_next:
            _advance(row, sent, now)  # an attempt whose answer was lost, or has yet to come
        elif known is None or sent.fate is Fate.DELIVERED:
            _note(row, sent.ref, now, part=report.part, fate=sent.fate)
            if row.state == Fate.ACCEPTED and not _has_open_parts(row):
                outbox.mark_delivered(row, now)

    def _take_back(self, row: Outbox, report: Report, error: SendError, now: datetime) -> None:
        """Send the message again from the part that failed, so that it still reads in order."""
        entry = _note(row, report.sent.ref, now, part=report.part, fate=_VOID)
        copies = [one for one in (row.refs or {}).values() if one["part"] == report.part]
        if any(one["fate"] != _VOID for one in copies):
            return None
        _rewind(row, report.part, now)
        if isinstance(error, _CHAT_IS_SHUT):
            return self._fail(row, error, entry, now)
        _note(row, report.sent.ref, now, returns=entry.get("returns", 0) + 1)
        returns, content = sum(one.get("returns", 0) for one in copies), row.content or {}
        has_plainer_form = report.sent.fate is Fate.ACCEPTED and (content["labels"] or content["file"])
        if isinstance(error, RejectedError) and has_plainer_form and entry["in_window"] and not returns:
            return _try_again(row, now)  # its buttons or its file may be all that was refused
        if returns < len(WAITS_AFTER_RETURN):
            return self._fail(row, error, entry, now, WAITS_AFTER_RETURN[returns])
        final = UnreachableError if isinstance(error, MisconfiguredError) else RejectedError
        return self._fail(row, final(str(error)), entry, now)

    def _fail(self, row: Outbox, error: SendError, attempt: dict[str, Any], now: datetime, wait: float = 0) -> None:
        if isinstance(error, RejectedError) and not attempt["in_window"]:
            error = WindowClosedError(str(error))  # it can still go, in its own words, once the person writes
        if _has_another_way(row, error, attempt, now):
            return _try_again(row, now)
        content = outbox.readable(row, "content")
        if content.get("is_farewell") and isinstance(error, _CHAT_IS_SHUT):
            return outbox.discard(row, now)  # held, it would arrive when they opt in again
        row.change(failures=row.failures + 1, problem=str(error))
        if isinstance(error, RejectedError):
            lanes.leave(row, outbox.FAILED, now)
        elif isinstance(error, WindowClosedError):
            lanes.leave(row, outbox.HELD, now)
        elif isinstance(error, UnreachableError) or row.failures >= GIVE_UP:
            row.chat.change(unreachable=True)
            lanes.leave(row, outbox.HELD, now)
        else:
            _try_again(row, now + timedelta(seconds=wait))
        has_moved = bool(content) and reach.try_elsewhere(row, self.channels, now)
        if not has_moved and (row.state != lanes.PENDING or outbox.is_stuck(row, now)):
            self.on_trouble(row, now)
        return None


def _has_another_way(row: Outbox, error: SendError, attempt: dict[str, Any], now: datetime) -> bool:
    """Whether the next attempt will differ: they have written since, or it will know that the window is closed."""
    chat, tried_at = row.chat, outbox.sent_at(attempt)
    if isinstance(error, _CHAT_IS_SHUT) and chat.heard_at is not None:
        # What they wrote just before the attempt may have been read only after it, when there was nothing to release.
        was_unread = attempt.get("heard_at") not in (None, chat.heard_at.timestamp())
        if was_unread or tried_at < chat.heard_at <= now:
            return True
    if isinstance(error, WindowClosedError) and attempt["in_window"]:
        chats.close_window(chat, unless_heard_after=tried_at)
        return chat.heard_at is None
    return False


def _advance(row: Outbox, sent: Sent, now: datetime) -> None:
    if sent.fate is not Fate.DELIVERED or row.refs:
        _note(row, sent.ref, now, part=row.parts_sent, fate=sent.fate, **outbox.last_attempt(row, now))
    row.parts_sent, row.attempts, row.failures, row.problem = row.parts_sent + 1, 0, 0, None
    if not sent.is_last:
        return _try_again(row, now)
    if row.card_id is not None:
        scopes.vouch(row.chat_id)
        Card.update(ref=sent.ref, shown_at=now).where(Card.id == row.card_id).execute()
    if sent.is_excerpt:
        _note(row, sent.ref, now, part=row.parts_sent - 1, fate=sent.fate, whole=outbox.hold_copy(row, now).id)
    if not _has_open_parts(row):
        return outbox.mark_delivered(row, now)
    return lanes.leave(row, Fate.RELAYED if sent.fate is Fate.RELAYED else Fate.ACCEPTED, now)


def _rewind(row: Outbox, part: int, now: datetime) -> None:
    refs = row.refs or {}
    for entry in refs.values():
        if entry["part"] >= part:
            entry["fate"] = _VOID
            if whole := entry.pop("whole", None):
                Outbox.delete().where(Outbox.id == whole, Outbox.state == outbox.HELD).execute()
    if row.state != lanes.PENDING:
        lanes.join(row, now)
    row.change(refs=refs, parts_sent=part, attempts=max(row.attempts, 1))  # the channel hears that it is a retry


def _note(row: Outbox, ref: str, now: datetime, **news: Any) -> dict[str, Any]:
    refs = row.refs or {}
    entry = (refs.get(ref) or outbox.last_attempt(row, now)) | news
    row.change(refs=refs | {ref: entry})
    return entry


def _has_open_parts(row: Outbox) -> bool:
    entries = (row.refs or {}).values()
    delivered = {entry["part"] for entry in entries if entry["fate"] == Fate.DELIVERED}
    return any(entry["fate"] in _OPEN and entry["part"] not in delivered for entry in entries)


def _try_again(row: Outbox, at: datetime) -> None:
    if row.ready_at is None:  # it is not at the head of its lane, and waits its turn
        row.save()
    else:
        lanes.postpone(row, at)
