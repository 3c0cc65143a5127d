"""/briefing: what needs a person's attention, put together with no model. Any capability can add a section."""

from bot.chat.capability import Capability, misused
from bot.chat.handoff import Unanswered
from bot.chat.paging import bullets
from bot.chat.tasks import changing, drafting, setting
from bot.chat.turn import Turn
from core.agent.tools import Outside, Result
from core.errors import Refusal
from core.schedule import grammar, tasks
from core.schedule.tasks import Kind
from core.schedule.timing import date_text
from models.schedule import Task

capability = Capability()
MOST_LINES = 15  # in a section
_USAGE = """\
/briefing every weekday at 7am
/briefing off"""


def compose(turn: Turn) -> str:
    turn.only_looked = True
    parts = []
    for section in turn.install.face.sections:
        heading, lines = section(turn)
        if lines:
            parts.append("\n".join([f"**{heading}**", *bullets(lines, MOST_LINES)]))
    today = date_text(turn.now.astimezone(turn.zone).date(), with_year=False)
    return "\n\n".join([f"**Briefing for {today}**", *(parts or ["Nothing is due today or tomorrow."])])


@capability.command(
    "briefing",
    "What is due: now, or on a schedule",
    usage=_USAGE,
    bare=r"now|off|stop|cancel|(?:every|daily|weekdays|at)\b.*",
)
def _command(turn: Turn, rest: str) -> None:
    if rest.lower() in ("", "now"):
        turn.say(compose(turn))
    elif rest.lower() in ("off", "stop", "cancel"):
        _stop(turn)
    elif reading := grammar.read_time(rest, turn.asked_at):
        setting.follow(turn, drafting.from_message(turn, drafting.BRIEFING, kind=Kind.BRIEFING), reading)
    else:
        misused(turn, "briefing")


def _stop(turn: Turn) -> None:
    scheduled = list(tasks.listed(turn.caller).where(Task.kind == Kind.BRIEFING))
    if not scheduled:
        raise Refusal("No briefing is scheduled.")
    changing.act_on(turn, "delete", scheduled)


@capability.phrase(
    rf"{drafting.ASKS_FOR_BRIEFING}(?: now)?|what(?:'s| is) (?:due|on|coming up|on my plate)(?: for)?(?: today)?"
    r"|what does my day look like"
)
def _by_words(turn: Turn) -> None:
    turn.say(compose(turn))


@capability.phrase(
    r"what(?:'s| is) (?:next|(?:due|on|coming up)(?: for)? tomorrow)|what do i have(?: on)? (?:today|tomorrow)"
)
def _if_no_model(_: Turn) -> None:
    raise Unanswered(lambda turn: turn.say(compose(turn)))


@capability.tool("What is due today and tomorrow, and what needs attention.", acts=False)
def get_briefing(turn: Turn) -> Result:
    turn.is_for_model = True
    return Result(compose(turn), outside=Outside.PRIVATE if turn.shows_outside_text else None)
