"""Words about learning that more than one card needs."""

from datetime import datetime, time, timedelta

from bot.chat.memory.pointing import LEARNED
from bot.chat.memory.wording import day
from bot.chat.turn import Turn, quoted
from core.delivery.markdown import escape
from core.learning import facts, switches
from core.learning.facts import Fact, Line
from core.learning.switches import WHAT_IS_STORED
from core.memory import rights
from core.schedule.timing import date_text, moment_text
from core.text import counted

_MOST_SOURCES = 5


def subject(turn: Turn, matter: str) -> str:
    """For a card that shows or holds something learned, so that it goes when anything is forgotten."""
    return rights.subject(turn.person, LEARNED + matter)


def model_line(turn: Turn, model: str) -> str:
    return escape(f"{model}; what it reads {switches.privacy_line(model, turn.install.models)}")


def what_is_stored(turn: Turn) -> str:
    return WHAT_IS_STORED.format(days=switches.RETENTION.get(turn.person))


def what_turning_on_means(turn: Turn, model: str) -> str:
    return f"{what_is_stored(turn)}\n\nThe model that reflects on that, and checks back, is {model_line(turn, model)}."


def title(turn: Turn, fact: Fact) -> str:
    until = fact.row.expires_at if fact.is_confirmed else None
    return f"**{escape(fact.line.text)}**" + (f", until {_ending(turn, until)}" if until else "")


def _ending(turn: Turn, moment: datetime) -> str:
    local = moment.astimezone(turn.zone)
    if local.time() == time():
        return f"the end of {date_text(local.date() - timedelta(days=1))}"
    return moment_text(moment, turn.zone, turn.now)


def entry(turn: Turn, fact: Fact) -> str:
    standing = "Confirmed" if fact.is_confirmed else f"Inferred, {fact.sureness}"
    details = [standing, fact.line.category, counted(fact.row.count, "observation"), day(turn, fact.row.updated_at)]
    rival = f"\n⚠️ In the model's judgment, later evidence says: {quoted(fact.rival.text)}" if fact.rival else ""
    return f"{title(turn, fact)} _({' · '.join(details)})_{rival}"


def why(turn: Turn, fact: Fact) -> str:
    line, parts = fact.line, [entry(turn, fact)]
    if line.quote:
        parts.append(f"You told me ({escape(line.channel)}): {quoted(line.quote)}")
    if sources := _sources(turn, line):
        parts.append(f"{'I also have' if line.quote else 'I inferred it from'}:{sources}")
    elif not line.quote:
        parts.append("The observations behind it are no longer kept.")
    if fact.rival and (sources := _sources(turn, fact.rival)):
        parts.append(f"The other suggestion rests on:{sources}")
    return "\n".join(parts)


def _sources(turn: Turn, line: Line) -> str:
    return "".join(
        f"\n- {day(turn, seen.at)}, {seen.source}: {quoted(seen.digest.text, 160)}"
        for seen in facts.sources(turn.caller, line, turn.now)[-_MOST_SOURCES:]
    )
