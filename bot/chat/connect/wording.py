"""How events and connections read."""

from collections.abc import Sequence
from datetime import date, timedelta

from bot.chat.turn import Turn, quoted
from core.calendar import events
from core.calendar.anchors import Lead
from core.calendar.events import Event
from core.schedule.timing import clock_time, date_text, moment_text
from core.text import counted
from models.connections import Connection

NO_CALENDAR = "No calendar is connected. /connect adds one."


def day(turn: Turn, which: date) -> str:
    today = turn.now.astimezone(turn.zone).date()
    near = {0: "today, ", 1: "tomorrow, "}.get((which - today).days, "")
    return near + date_text(which, with_year=which.year != today.year)


def start(turn: Turn, event: Event) -> str:
    return f"{day(turn, event.days[0])}, all day" if event.days else moment_text(event.starts_at, turn.zone, turn.now)


def days_of(turn: Turn, event: Event) -> tuple[date, date]:
    """One that ends at midnight is not on the day that begins then."""
    last = max(event.starts_at, event.ends_at - timedelta(seconds=1))
    return event.days or (event.starts_at.astimezone(turn.zone).date(), last.astimezone(turn.zone).date())


def hours(turn: Turn, event: Event, on: date) -> str:
    """Its times, under the heading of one of its days."""
    first, last = days_of(turn, event)
    begins, ends = clock_time(event.starts_at, turn.zone), clock_time(event.ends_at, turn.zone)
    if first == last and not event.days:
        return begins if event.starts_at == event.ends_at else f"{begins}–{ends}"
    until = date_text(last, with_year=False)
    if event.days:
        return "All day" if on == last else f"All day, until {until}"
    ending = ends if on == last else f"{date_text(event.ends_at.astimezone(turn.zone).date(), with_year=False)} {ends}"
    return f"{begins} until {ending}" if on == first else f"Until {ending}"


def lead(of: Lead) -> str:
    if of.hour is not None:
        return "the evening before" if of.days else "the morning of"
    whole_hours, minutes = divmod(of.seconds // 60, 60)
    amounts = {"day": of.days, "hour": whole_hours, "minute": minutes, "second": of.seconds % 60}
    span = " ".join(counted(number, unit) for unit, number in amounts.items() if number)
    return f"{span} {'after' if of.is_after else 'before'}"


def staleness(turn: Turn, calendar: Connection) -> str:
    """Plain text."""
    last = moment_text(calendar.read_at, turn.zone, turn.now)
    return f"“{calendar.name}” has not been read since {last}. {calendar.problem or ''}".strip()


def gaps(calendar: Connection) -> str:
    """Plain text."""
    count = len(calendar.unreadable)
    return f"{counted(count, 'event')} on “{calendar.name}” can't be read, and may be missing or wrong here."


def cautions(turn: Turn, calendars: Sequence[Connection]) -> list[str]:
    """What must be said along with anything from these calendars, in plain text."""
    stale = [one for one in calendars if events.is_stale(one, turn.now)]
    return [
        *(f"⚠️ This may be out of date: {staleness(turn, one)}" for one in stale),
        *(f"⚠️ {gaps(one)}" for one in calendars if one.unreadable),
    ]


def titled(turn: Turn, event: Event) -> str:
    """Markdown. The rest here is plain."""
    return f"{quoted(event.title, 100)}, {start(turn, event)}"
