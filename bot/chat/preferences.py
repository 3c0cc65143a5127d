"""/settings: where a person's reminders go and, for admins, how requests are read."""

import asyncio
from functools import partial

from bot import connectors
from bot.chat.buttons import UNDO, menu
from bot.chat.capability import Capability, button, misused, more_in_help
from bot.chat.handoff import Deferred
from bot.chat.tasks.drafting import PARSING, PLANNER, runtime_of
from bot.chat.turn import Turn, first_word
from core.delivery.cards import Button
from core.delivery.markdown import escape, prose
from core.errors import Refusal
from core.people import preferences, roles
from core.people.roles import Role
from core.schedule.planner import PlannerError, Runtime, RuntimeKind
from core.schedule.timing import zone_text

capability = Capability()
_PREPARE_TIMEOUT = 600
_USAGE = """\
/settings delivery here (or all, or a channel)
/settings voice on"""
_FOR_ADMINS = """\
/settings parsing on (or off)
/settings planner off (or built-in, ollama, lmstudio; then a model and an address, if need be)"""


@capability.command(
    "settings",
    "Where reminders go, and more",
    usage=_USAGE,
    for_admins=_FOR_ADMINS,
    bare=r"(?:delivery|parsing|planner|voice) .*",
    role=Role.GUEST,
)
def _command(turn: Turn, rest: str) -> None:
    name, value = first_word(rest)
    match name, value.lower():
        case "", _:
            _show(turn.step_aside())
        case "delivery", wanted if wanted:
            _set_delivery(turn.step_aside(), wanted)
        case "voice", "on" | "off" as switch:
            _set_voice(turn.step_aside(), on=switch == "on")
        case "parsing", "on" | "off" as switch:
            _set_parsing(turn.step_aside(), on=switch == "on")
        case "planner", wanted if wanted:
            _choose_planner(turn, value.split())
        case _:
            misused(turn, "settings")


@capability.phrase(
    r"(?:send|deliver) (?:all )?(?:my )?reminders (?:(?:to|on|by|via|in) (?:the |my )?(?P<where>[\w-]+)(?: channels)?"
    r"|(?P<everywhere>everywhere)|where i (?:ask(?:ed)?|set them))"
)
def _delivery_by_words(turn: Turn, where: str, everywhere: str) -> None:
    _set_delivery(turn.step_aside(), "all" if everywhere else where.lower() or "here")


@capability.phrase(
    r"(?:always )?remind me (?:on|by|via) (?P<where>[\w-]+)(?: from now on)?"
    r"|(?:use|i prefer|i'd prefer) (?P<used>[\w-]+) for (?:all )?(?:my )?reminders"
    r"|(?:send|deliver) (?:all )?(?:my )?reminders here"
)
def _channel_by_words(turn: Turn, where: str, used: str) -> bool:
    """ "Remind me on Friday" names no channel."""
    channel = (where or used or turn.place.chat.channel).lower().replace("-", "")
    if channel in turn.install.channels or channel in connectors.NAMES:
        _set_delivery(turn.step_aside(), channel)
        return True
    return False


@capability.phrase(r"(?:(?:show|open)(?: me)? )?(?:my |the )?settings")
def _by_words(turn: Turn) -> None:
    _command(turn, "")


@capability.action("settings.delivery")
def _set_delivery(turn: Turn, wanted: str) -> None:
    undo = button(UNDO, "settings.delivery", wanted=turn.person.delivery or preferences.HERE)
    preferences.set_delivery(turn.person, wanted.replace("-", ""))
    _show(turn, undo)


@capability.phrase(
    r"(?:(?P<stop>stop|don't) )?"
    r"(?:(?:speak|speaking|say|read|reading)(?: out)? my reminders(?: aloud| out(?: loud)?| to me)?"
    r"|send(?:ing)? (?:me )?(?:my reminders as )?voice (?:notes|messages))"
)
def _voice_by_words(turn: Turn, stop: str) -> None:
    _set_voice(turn.step_aside(), on=not stop)


@capability.action("settings.voice")
def _set_voice(turn: Turn, on: bool) -> None:
    undo = button(UNDO, "settings.voice", on=turn.person.wants_voice)
    preferences.set_voice(turn.person, turn.install.speech, on=on)
    _show(turn, undo)


@capability.action("settings.parsing")
def _set_parsing(turn: Turn, on: bool) -> None:
    undo = button(UNDO, "settings.parsing", on=PARSING.get())
    PARSING.set(turn.person, on)
    _show(turn, undo)


def _choose_planner(turn: Turn, words: list[str]) -> None:
    """A runtime is tried before it is saved, which may mean a download."""
    roles.require_admin(turn.person)
    kind, *more = words
    if kind.lower() == "off":
        return _save_planner(None, turn, None)
    if kind.lower() not in list(RuntimeKind):
        raise Refusal(f"The planner is one of: off, {', '.join(RuntimeKind)}.")
    address = next((word for word in more if word.startswith(("http://", "https://"))), "")
    runtime = Runtime(RuntimeKind(kind.lower()), " ".join(word for word in more if word != address), address)

    async def prepare() -> str | None:
        try:
            await asyncio.wait_for(turn.install.planner.prepare(runtime), _PREPARE_TIMEOUT)
        except PlannerError as error:
            return str(error)
        except TimeoutError:
            return "It wasn't ready in ten minutes. If its model is still downloading, run troth download first."
        return None

    raise Deferred(prepare, partial(_save_planner, runtime))


def _save_planner(runtime: Runtime | None, turn: Turn, problem: str | None) -> None:
    turn = turn.step_aside()
    if problem is not None:
        turn.say(f"The planner is unchanged. {escape(problem)}")
        return
    _set_planner(turn, [runtime.kind, runtime.model, runtime.address] if runtime else None)


@capability.action("settings.planner")
def _set_planner(turn: Turn, stored: list[str] | None) -> None:
    undo = button(UNDO, "settings.planner", stored=PLANNER.get())
    PLANNER.set(turn.person, stored)
    _show(turn, undo)


def _show(turn: Turn, undo: Button | None = None) -> None:
    turn.only_looked = undo is None
    person = turn.person
    choices = preferences.deliveries(person, turn.install.title_of)
    chosen = person.delivery or preferences.HERE
    lines = [
        f"Reminders go to: {choices.get(chosen, chosen)}. If that fails, the next that works.",
        f"Time zone: {zone_text(turn.zone)} (/timezone)",
    ]
    buttons = [button(label, "settings.delivery", wanted=name) for name, label in choices.items() if name != chosen]
    if turn.install.speech.can_speak:
        lines.append(f"Reminders as voice notes too: {'on' if person.wants_voice else 'off'}")
        buttons.append(
            button(f"Turn voice {'off' if person.wants_voice else 'on'}", "settings.voice", on=not person.wants_voice)
        )
    elif person.wants_voice:
        lines.append("Reminders come only as text, as no speech model is set up now.")
    if roles.is_admin(person):
        parsing, runtime = PARSING.get(), runtime_of(PLANNER.get())
        planner = " ".join(filter(None, [runtime.kind, runtime.model, runtime.address])) if runtime else "off"
        lines += [
            f"Built-in parsing: {'on' if parsing else 'off'}",
            f"Planner: {planner}" + " (unused while parsing is off)" * (not parsing),
        ]
        buttons.append(button(f"Turn parsing {'off' if parsing else 'on'}", "settings.parsing", on=not parsing))
    text = "\n".join(["**Settings**", *(f"- {prose(line)}" for line in lines), "", more_in_help("settings")])
    turn.say(text, menu("settings", buttons, "settings", undo))
