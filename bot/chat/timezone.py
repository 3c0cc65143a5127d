"""/timezone: where a person is, and what becomes of their reminders when that changes."""

import asyncio
import re
from typing import Any
from zoneinfo import ZoneInfo

from bot.chat.buttons import UNDO, decline
from bot.chat.capability import Capability, button
from bot.chat.handoff import Deferred, Unanswered
from bot.chat.paging import bullets
from bot.chat.tasks import wording
from bot.chat.turn import Turn
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.people import zones
from core.people.roles import Role
from core.schedule import control, tasks, timing
from core.schedule.timing import zone_text
from core.text import shorten
from models.schedule import Task

capability = Capability()
_MOST_SHOWN = 10
_IN_A_SENTENCE = re.compile(
    r"(?i)(?:(?:no|nope|actually)[,.!]? )*(?:(?:(?:i|we)(?:['’]?m|['’]?re| am| are| live)(?: based| living| now)? )?"
    r"(?:in|near) |(?:it|my city)(?:['’]?s| is) )?(?P<place>.*?)(?: now)?[.!]*",
    re.DOTALL,
)


@capability.command(
    "timezone",
    "Say where you are, by city or zone",
    usage="/timezone Lisbon (or Europe/Lisbon, or UTC+2)",
    bare=r"(?!(?:is|to|of|in|for|difference)\b)\S+(?: \S+){0,2}",
    role=Role.GUEST,
)
def timezone(turn: Turn, rest: str) -> None:
    if not rest:
        return _show(turn.step_aside())
    found = _find(rest)
    if not found:
        raise Refusal(f"I don't know “{shorten(rest, 40)}”. Try a large city nearby, or a zone such as Europe/Lisbon.")
    return _choose(turn.step_aside(), found)


@capability.phrase(
    r"(?:(?:set|change|switch|update) )?(?:my |the )?time ?zone(?: is| to|:)(?: now)? (?P<place>.+?)"
    r"|i(?:'m| am) (?:now )?(?:in|on) (?P<zone>.+?) time(?: ?zone)?(?: now)?"
)
def _by_words(turn: Turn, place: str, zone: str) -> bool:
    if zone and not _find(zone):
        return False  # "I'm in no time", "I'm on my own time"
    timezone(turn, place or zone)
    return True


@capability.phrase(r"what(?:'s| is) my time ?zone|(?:what|which) time ?zone am i in")
def _which(turn: Turn) -> None:
    timezone(turn, "")


@capability.phrase(r"what time is it(?: now)?|what(?:'s| is) the time")
def _time(_: Turn) -> None:
    raise Unanswered(lambda turn: _show(turn.step_aside()))


@capability.action("zone.answer")
def _answer(turn: Turn, text: str) -> bool:
    said = _IN_A_SENTENCE.fullmatch(text) if len(text) <= 60 and turn.person.zone is None else None
    found = (_find(said["place"]) or _find(text)) if said else []
    if found:
        _choose(turn, found)
    return bool(found)


@capability.action("zone.set")
def _set(turn: Turn, zone: str | None) -> None:
    """`zone` is None when Undo goes back to a zone that was never confirmed."""
    before = turn.person.zone
    turn.person.change(zone=zone)
    text = f"Your time zone is {_with_time(turn)}."
    moves = tasks.movable(turn.caller, turn.zone, turn.now)
    subject = f"zone:{turn.person.id}"
    if not moves:
        turn.say(text, Face("time zone", [button(UNDO, "zone.set", zone=before)], subject))
        return
    first, _ = moves[0]
    text += (
        f"\n\n{_count(len(moves))} set in another zone. Move {'it' if len(moves) == 1 else 'them'} to the same clock "
        f"time here? If not, {wording.title(first, 40)} comes {wording.next_time(turn, first)}."
    )
    buttons = [
        button("Move", "zone.move", zone=turn.zone.key),
        decline("Leave", f"Your time zone is {zone_text(turn.zone)}. Your reminders stay as they were."),
        button(UNDO, "zone.set", zone=before),
    ]
    turn.say(text, Face("time zone", buttons, subject, asks=True))


@capability.action("zone.move")
def _move(turn: Turn, zone: str) -> None:
    before = {task.id: task.timing for task, _ in tasks.movable(turn.caller, ZoneInfo(zone), turn.now)}
    if not before:
        raise Refusal("There is nothing left to move.")
    moved = control.move_to_zone(turn.caller, ZoneInfo(zone), turn.now)
    undo = Face("the move", [button(UNDO, "zone.move_back", before=before)])
    turn.say(_listed(turn, f"Moved to {escape(zone_text(ZoneInfo(zone)))}:", moved), undo)


@capability.action("zone.move_back")
def _move_back(turn: Turn, before: dict[str, dict[str, Any]]) -> None:
    """But for those whose old time has passed meanwhile."""
    schedules = {task: timing.load(stored) for task, stored in before.items()}
    found = [one for one in tasks.listed(turn.caller) if one.id in before and schedules[one.id].after(turn.now)]
    if not found:
        raise Refusal("There is nothing left to move.")
    for task in found:
        control.revise(turn.caller, task, task.title, schedules[task.id], turn.now, turn.now)
    turn.say(_listed(turn, "Moved back:", found))


def _listed(turn: Turn, opening: str, found: list[Task]) -> str:
    lines = [f"{wording.title(task, 60)}: {wording.when(turn, task)}" for task in found]
    return "\n".join([opening, *bullets(lines, _MOST_SHOWN)])


def _find(text: str) -> list[ZoneInfo]:
    if zones.needs_cities(text):  # reading them takes half a second, which nobody else should have to wait for
        raise Deferred(lambda: asyncio.to_thread(zones.gazetteer))
    return zones.find(text)


def _show(turn: Turn) -> None:
    turn.only_looked = True
    if turn.person.zone:
        turn.say(f"Your time zone is {_with_time(turn)}. To change it, name a city, such as /timezone Lisbon.")
        return
    confirm = button("That's right", "zone.set", zone=turn.zone.key)
    turn.say(
        f"I'm assuming {_with_time(turn)}. If that's wrong, tell me your city.",
        Face("time zone", [confirm], asks=True, awaits=button("", "zone.answer")),
    )


def _choose(turn: Turn, found: list[ZoneInfo]) -> None:
    if len(found) == 1:
        _set(turn, found[0].key)
        return
    buttons = [
        button(f"{zone_text(zone)} ({turn.now.astimezone(zone):%H:%M})", "zone.set", zone=zone.key) for zone in found
    ]
    turn.say("That could be more than one zone. Which has your time now?", Face("time zone", buttons, asks=True))


def _with_time(turn: Turn) -> str:
    return f"{escape(zone_text(turn.zone))}, where it's {turn.now.astimezone(turn.zone):%H:%M}"


def _count(number: int) -> str:
    return "One reminder was" if number == 1 else f"{number} reminders were"
