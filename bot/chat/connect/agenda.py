"""What is on a person's calendar: /calendar, plain words, the briefing, and the model's tool."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from bot.chat.capability import Capability, Kit, Section
from bot.chat.connect import wording
from bot.chat.connect.managing import private
from bot.chat.handoff import Deferred
from bot.chat.turn import Turn
from core import connections
from core.agent.tools import Outside, Result
from core.calendar import events, limits, matching, periods, syncing
from core.calendar.events import Event
from core.calendar.periods import Period
from core.calendar.syncing import Syncer
from core.connections import Kind
from core.delivery.markdown import escape, prose
from core.errors import Refusal, SourceError
from core.people.roles import Role
from core.text import shorten
from models.connections import Connection

capability = Capability()
KIT = Kit(
    "calendar",
    "their events",
    re.compile(
        r"(?i)\b(?:calend[ae]r|agenda|diary|meeting|appointment|event|invit|free\b|busy|availab"
        r"|my (?:day|week|schedule)|what do i have)"
    ),
)
MOST_LINES = 40
_MOST_WITH_NOTES = 8
_CALENDAR = r"(?:my|the) (?:calend[ae]rs?|diary|agenda)"
_OUT_OF_REACH = f"I can see only {limits.WINDOW}."


def current(turn: Turn) -> list[Connection]:
    """The person's calendars. Unless they were tried a moment ago, they are read, and the handler starts again."""
    calendars = connections.of(turn.caller, Kind.CALENDAR)
    if due := [one.id for one in calendars if turn.now - one.tried_at >= syncing.RECENT]:
        raise Deferred(lambda: turn.install.crew.of(Syncer).refresh(due))
    return calendars


def has_calendar(turn: Turn) -> bool:
    return Kind.CALENDAR in connections.kinds(private(turn).caller)


def show(turn: Turn, words: str) -> bool:
    """False if the words name no time."""
    period = periods.read(words or "the next 7 days", turn.asked_at)
    if period is None:
        return False
    turn.only_looked = True
    turn = turn.step_aside()
    if not (calendars := current(turn)):
        turn.say(f"{wording.NO_CALENDAR} /briefing shows your reminders.")
        return True
    within = _within_reach(turn, period)
    listing = _by_day(turn, events.between(turn.person, *within), within)
    notes = [*wording.cautions(turn, calendars), *[_OUT_OF_REACH] * (within != period)]
    is_stale = any(events.is_stale(one, turn.now) for one in calendars)
    nothing = f"Nothing {'was' if is_stale else 'is'} on your calendar for {_span(turn, within)}."
    turn.say("\n\n".join([*map(prose, notes), *(listing or [nothing])]))
    return True


@capability.phrase(
    rf"(?:(?:what(?:'?s| is| do i have| have i got)|(?:is there |do i have |have i got )?anything) (?:on|in)"
    rf"|show(?: me)?|check|read|open|list) {_CALENDAR}(?: for)?(?: (?P<first>.+?))??"
    rf"|(?:what(?:'?s| is) )?(?:my )?calend[ae]r(?: for)?(?: (?P<second>.+?))??"
    rf"|(?:what does|how does|how is|how's) {_CALENDAR} look(?:ing)?(?: like)?(?: for)?(?: (?P<third>.+?))??"
    rf"|what(?:'?s| is) (?:on|in) (?P<fourth>\w+)'s (?:calend[ae]r|agenda)"
)
def _by_words(turn: Turn, **when: str) -> bool:
    says_calendar = "calend" in turn.words.lower()
    return (
        turn.person.role != Role.GUEST and (says_calendar or has_calendar(turn)) and show(turn, "".join(when.values()))
    )


@capability.phrase(
    r"(?:(?:what|which) (?:meetings|appointments|events) (?:do i have|have i got|are there)"
    r"|(?:do i have |have i got )?any (?:meetings|appointments)|am i (?:free|busy)) (?P<when>.+?)"
)
def _if_connected(turn: Turn, when: str) -> bool:
    return has_calendar(turn) and show(turn, when)


@capability.phrase(r"(?:(?:when|what time|where)(?:'s| is)|what(?:'s| is)(?= my next)) (?P<name>my .+?)")
def _when_is(turn: Turn, name: str) -> bool:
    """What the calendar doesn't have, a reminder or the model may."""
    if not has_calendar(turn) or "reminder" in name.lower():
        return False
    calendars = current(private(turn))
    wanted, found = matching.find(turn.person, name, turn.asked_at)
    chosen = matching.distinct([one for one in found.events if one.starts_at > turn.now] or found.events)
    if not (found.are_sure and chosen):
        return False
    lines = [f"{wording.titled(turn, one)}{_place(one)}" for one in chosen[: 1 if wanted.wants_the_next else 5]]
    turn.only_looked = True
    turn.step_aside().say("\n".join([*map(prose, wording.cautions(turn, calendars)), *lines]))
    return True


def _section(heading: str, days_ahead: int) -> Section:
    def section(turn: Turn) -> tuple[str, list[str]]:
        calendars = connections.of(turn.caller, Kind.CALENDAR)
        if not calendars:
            return heading, []
        now = turn.now.astimezone(turn.zone)
        day = now.date() + timedelta(days=days_ahead)
        start, end = Period.of_days(day, day, now)
        found = [one for one in events.between(turn.person, max(start, now), end) if _is_on(turn, one, day)]
        turn.shows_outside_text |= bool(found)
        notes = [] if days_ahead else wording.cautions(turn, calendars)
        return heading, [*map(prose, notes), *(_line(turn, one, day) for one in found)]

    return section


capability.sections += [_section("On your calendar today", 0), _section("On your calendar tomorrow", 1)]


@capability.tool(
    "List the events on the person's calendar.",
    acts=False,
    kit=KIT.name,
    repeatable=True,
    start='A day as YYYY-MM-DD, or words such as "tomorrow" or "next week". Without it, the next 7 days',
    end="The last day, for several",
    words="Only events with these words. Without a start, it looks a year ahead",
)
def read_calendar(turn: Turn, start: str = "", end: str = "", words: str = "") -> Result:
    start = start or ("the next 12 months" if words else "today" if end else "the next 7 days")
    first, last = (periods.read(one, turn.asked_at) for one in (start, end or start))
    if first is None or last is None or last.end <= first.start:
        raise Refusal("Give days as YYYY-MM-DD, the earlier one first.")
    period, calendars = _within_reach(turn, Period(first.start, last.end)), current(turn)
    failure = " ".join(wording.staleness(turn, one) for one in calendars if events.is_stale(one, turn.now))
    if all(events.is_stale(one, turn.now) for one in calendars):
        raise SourceError(failure or wording.NO_CALENDAR)
    found = events.between(turn.person, *period)
    found = matching.among(found, words).events if words else found
    lines = [f"Events for {_span(turn, period)}: {len(found)}.", *wording.cautions(turn, calendars)]
    for one in found[:MOST_LINES]:
        day, _ = wording.days_of(turn, one)
        details = {"place": one.place, "shown as": "" if one.is_busy else "free"}
        if len(found) <= _MOST_WITH_NOTES:
            details |= {"with": shorten(", ".join(one.people), 400), "notes": shorten(one.notes, 600)}
        about = "".join(f"\n  {name}: {text}" for name, text in details.items() if text)
        lines.append(f"- {day:%a %Y-%m-%d} {wording.hours(turn, one, day)}: {one.title}{about}")
    lines += [f"Only the first {MOST_LINES} are listed."] * (len(found) > MOST_LINES)
    return Result("\n".join(lines), outside=Outside.PRIVATE, failed_source=failure.rstrip(".") or None)


def _within_reach(turn: Turn, period: Period) -> Period:
    """The mirror's first and last days are not whole."""
    today, day = turn.now.astimezone(turn.zone).date(), timedelta(days=1)
    reach = Period.of_days(today - limits.BACK + day, today + limits.AHEAD - 2 * day, turn.asked_at)
    if period.end <= reach.start or period.start >= reach.end:
        raise Refusal(_OUT_OF_REACH)
    return Period(max(period.start, reach.start), min(period.end, reach.end))


def _by_day(turn: Turn, found: Sequence[Event], period: Period) -> list[str]:
    """An event of several days is listed once, under the first of them that is shown."""
    first, *_ = days = period.days()
    lines: dict[date, list[str]] = {}
    found = [
        one for one in found if wording.days_of(turn, one)[1] >= first and wording.days_of(turn, one)[0] <= days[-1]
    ]
    for one in found[:MOST_LINES]:
        day = max(first, wording.days_of(turn, one)[0])
        lines.setdefault(day, []).append(f"- {_line(turn, one, day)}")
    parts = ["\n".join([f"**{_capitalized(wording.day(turn, day))}**", *lines[day]]) for day in sorted(lines)]
    return parts + [f"And {len(found) - MOST_LINES:,} more. Ask about fewer days."] * (len(found) > MOST_LINES)


def _span(turn: Turn, period: Period) -> str:
    first, *others = period.days()
    if others:
        return f"{wording.day(turn, first)} to {wording.day(turn, others[-1])}"
    is_whole = period == Period.of_days(first, first, period.start)
    return wording.day(turn, first) + ("" if is_whole else f", {period.start:%H:%M} to {period.end:%H:%M}")


def _is_on(turn: Turn, event: Event, day: date) -> bool:
    first, last = wording.days_of(turn, event)
    return first <= day <= last


def _line(turn: Turn, event: Event, day: date) -> str:
    return escape(f"{wording.hours(turn, event, day)}: {shorten(event.title, 100)}") + _place(event)


def _place(event: Event) -> str:
    return f" ({escape(shorten(event.place, 60))})" if event.place else ""


def _capitalized(text: str) -> str:
    return text[0].upper() + text[1:]
