"""How a memory reads. Everything here is made from the stored row."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby

from bot.chat.turn import Turn, quoted
from core.delivery.markdown import escape
from core.memory.fields import Field
from core.memory.values import Memory, Origin
from core.schedule.timing import day_text
from core.text import days_or_years

_HOW = {
    Origin.SAID: "You told me",
    Origin.CONFIRMED: "You told me, and confirmed it,",
    Origin.ENTERED: "You entered it",
}


def day(turn: Turn, moment: datetime) -> str:
    return day_text(moment, turn.zone)


def by_field(memories: Sequence[Memory]) -> list[list[Memory]]:
    return [list(items) for _, items in groupby(memories, lambda one: (one.agent.id, one.field.key))]


def line(items: Sequence[Memory]) -> str:
    """One field, with all its items."""
    return f"**{escape(items[0].field.label)}:** {', '.join(escape(one.shown) for one in items)}"


def kept_because(turn: Turn, items: Sequence[Memory]) -> str:
    until = day(turn, max(one.expires_at for one in items))
    return f"Kept because: {escape(items[0].field.purpose.rstrip('.'))}. Until {until}."


def provenance(turn: Turn, memory: Memory) -> str:
    statement = memory.statement
    told = f"{_HOW[Origin(statement.origin)]} on {day(turn, memory.said_at)} ({escape(statement.channel)})"
    return f"{line([memory])}\n{told}: {quoted(statement.quote)}\n{kept_because(turn, [memory])}"


def declared(field: Field) -> str:
    note = " (sensitive)" * field.sensitive
    return (
        f"**{escape(field.label)}**{note}: {escape(field.purpose.rstrip('.'))}. For {days_or_years(field.retention)}."
    )
