"""Reminders that are set by an event, and follow it. Their words are the person's own, never the invitation's."""

import re
from dataclasses import asdict, replace
from typing import Any

from bot.chat.buttons import decline
from bot.chat.capability import Capability, button, misused
from bot.chat.connect import agenda, wording
from bot.chat.connect.managing import private
from bot.chat.tasks import addressing, drafting, setting
from bot.chat.tasks import wording as task_wording
from bot.chat.turn import Turn, first_word, quoted
from core import connections
from core.agent.claims import Fact
from core.agent.tools import Result
from core.calendar import anchors, events, matching, requests, syncing
from core.calendar.anchors import Lead
from core.calendar.events import Event
from core.calendar.matching import Matches, Name
from core.calendar.requests import Request
from core.connections import Kind
from core.delivery.cards import Face
from core.delivery.markdown import escape, prose
from core.errors import Refusal
from core.people.roles import Role
from core.schedule import grammar, tasks
from core.schedule.grammar import Plan, Unclear
from core.schedule.tasks import Draft
from core.schedule.timing import Once, clock_time
from core.text import shorten
from models.schedule import Task

capability = Capability()
_MOST_CHOICES = 6
_MAY_BE = re.compile(r"(?i)before|after|ahead of|prior to|advance|early|(?:morning|day) of")
_AN_EVENT = re.compile(r"(?i)\A(?:my|our) |\b(?:appointment|meeting|interview|flight|dentist|doctor)\b")
_NOT_SET = "All right, nothing is set."
_USAGE = """\
/calendar next week
/calendar remind 30 min before my dentist appointment"""


@capability.command(
    "calendar",
    "What is on your calendar",
    usage=_USAGE,
    addressed=".*",
    bare=r"today|tomorrow|(?:this|next) week|remind .+",
)
def _command(turn: Turn, rest: str) -> None:
    verb, request = first_word(rest)
    if not (take(turn, request, command=True) if verb == "remind" else agenda.show(turn, rest)):
        misused(turn, "calendar")


@capability.ahead_of("remind")
def _by_remind(turn: Turn, rest: str) -> bool:
    return take(turn, rest, command=True)


@capability.listener
def _listen(turn: Turn, text: str) -> bool:
    return len(text) <= requests.LONGEST and _MAY_BE.search(text) is not None and take(turn, text)


def take(turn: Turn, text: str, *, command: bool = False) -> bool:
    """False if it is no such request, or the time grammar can read it, as "30 min before my 11am meeting"."""
    if turn.person.role == Role.GUEST or not (command or drafting.PARSING.get()):
        return False
    text, channel = addressing.split_channel(turn, text)
    text, insistence = grammar.split_insistence(text)
    readings = requests.read(text, command=command)
    by_grammar = grammar.read(text, turn.asked_at, command=command) if readings else ()
    if not readings or len(by_grammar) > 1 or not all(isinstance(one, Unclear) for one in by_grammar):
        return False
    calendars = agenda.current(private(turn))
    for request in readings:
        name, found = matching.find(turn.person, request.event, turn.asked_at)
        if found.are_sure:
            break
    is_ours = found.are_sure or (request.lead is not None and (command or _AN_EVENT.search(request.event)))
    if not is_ours or (not found.are_sure and grammar.clock_mentioned(request.event)):
        return False
    if turn.caller.in_group and not calendars:
        return False
    draft = Draft(
        _title(request, name), delivery=channel, whole_chat=bool(turn.incoming and turn.incoming.opens_thread)
    )
    if insistence:
        draft = replace(draft, insist_every=int(insistence.every.total_seconds()), insist_times=insistence.times)
    _offer(turn.step_aside(), draft, request.lead or requests.USUAL, name, found)
    return True


@capability.tool(
    "Set a reminder by a calendar event, so that it follows the event if that moves. No need to look the event up.",
    acts=True,
    adds=["event", "text"],
    kit=agenda.KIT.name,
    event='What the person calls it, with its day if they gave one: "dentist on Friday"',
    when='Such as "30 minutes before", "the evening before" or "1 hour after"',
    text="What to remind them of, if it is more than the event",
)
def remind_by_event(turn: Turn, event: str, when: str, text: str = "") -> Result:
    tasks.check_title(event + text)
    if (lead := requests.lead_of(when)) is None:
        raise Refusal('Give when as a length of time, such as "30 minutes before".')
    agenda.current(turn)
    name, found = matching.find(turn.person, event[: requests.LONGEST], turn.asked_at)
    task = _offer(turn, Draft(_title(Request(event, lead, text), name)), lead, name, found)
    if task is None:
        return Result("Not done yet: the person has been asked a question. Add nothing.", acted=True)
    at = task.next_at.astimezone(turn.zone)
    return Result(f"Set for {at:%a %Y-%m-%d %H:%M}.", [Fact(task.title, at, deed="set")], acted=True)


def _title(request: Request, name: Name) -> str:
    return f"{request.purpose} ({name.label} {{when}})" if request.purpose else f"{name.label} {{when}}"


def _offer(turn: Turn, draft: Draft, lead: Lead, name: Name, found: Matches) -> Task | None:
    """Set it if there is no doubt which event is meant, and otherwise ask."""
    ahead = [one for one in found.events if lead.moment_of(one, turn.zone) > turn.now or one.days]
    in_time = [one for one in ahead if lead.due_for(one, turn.zone) > turn.now]
    choices = matching.distinct(in_time)
    if name.wants_the_next and found.are_sure:
        choices = ahead[:1]
    if found.are_sure and (len(choices) == 1 == len(matching.distinct(ahead)) or name.wants_the_next or not choices):
        return _set(turn, draft, lead, (choices or found.events)[0])
    calendars = connections.of(turn.caller, Kind.CALENDAR)
    lines = [*map(prose, wording.cautions(turn, calendars))]
    details = {"draft": asdict(draft), "lead": asdict(lead)}
    shown = list(enumerate(choices[:_MOST_CHOICES], start=1))
    edge = "ends" if lead.is_after else "starts"
    if shown:
        lines.append(f"{'Which event do you mean' if shown[1:] else 'Do you mean this one'}? Nothing is set yet.")
        lines += [f"{n}. {wording.titled(turn, one)}" for n, one in shown]
    elif calendars:
        lines.append(f"I found nothing like {quoted(name.said, 80)} on your calendar, so nothing is set yet.")
        lines.append(f"Tell me when it {edge}, and I'll count from that.")
    else:
        lines.append(f"No calendar is connected, so I can't look up {quoted(name.said, 80)}. Nothing is set yet.")
        lines.append(f"Tell me when it {edge}, or /connect a calendar.")
    buttons = [button(f"{n}. {shorten(one.title, 30)}", "calendar.pick", event=one.id, **details) for n, one in shown]
    awaits = None if shown else button("", "calendar.time", **details)
    face = Face(name.label, [*buttons, decline("Never mind", _NOT_SET)], connections.subject(turn.person), True, awaits)
    turn.say("\n".join(lines), face)
    return None


@capability.action("calendar.pick")
def _pick(turn: Turn, event: str, draft: dict[str, Any], lead: dict[str, Any]) -> None:
    if (found := events.find(turn.person, event)) is None:
        raise Refusal("That event is no longer on your calendar, so nothing was set.")
    _set(turn, Draft(**draft), Lead(**lead), found)


@capability.action("calendar.time")
def _by_time(turn: Turn, text: str, draft: dict[str, Any], lead: dict[str, Any]) -> bool:
    """An ordinary reminder, counted from the time that they give."""
    reading = grammar.read_time(re.sub(r"(?i)\Ait(?:['’]s| is| starts| ends) ", "", text), turn.asked_at)
    if not (isinstance(reading, Plan) and isinstance(reading.schedule, Once)):
        return False
    at, plain = reading.schedule.at, Draft(**draft)
    title = plain.title.replace("{when}", f"at {clock_time(at, turn.zone)}")
    setting.create(
        turn, replace(plain, title=title), replace(reading.schedule, at=Lead(**lead).applied_to(at, turn.zone))
    )
    return True


def _set(turn: Turn, draft: Draft, lead: Lead, event: Event) -> Task | None:
    if lead.due_for(event, turn.zone) <= turn.now:
        turn.say(f"It's too late for {wording.lead(lead)} {wording.titled(turn, event)}. Nothing was set.")
        return None
    task, is_new = anchors.create(turn.caller, draft, event, lead, turn.now.astimezone(turn.zone))
    calendar = connections.get(turn.caller, event.connection)
    syncing.plan(calendar, turn.now)
    lines = [
        f"{'Reminder set' if is_new else 'Already set'}: {task_wording.title(task)}",
        task_wording.status(turn, task),
        f"That is {escape(wording.lead(lead))} {wording.titled(turn, event)}. If the event moves, so will this.",
        *([prose(f"⚠️ {wording.staleness(turn, calendar)}")] if events.is_stale(calendar, turn.now) else []),
    ]
    undo = task_wording.undo("task.delete", task) if is_new else button("Delete", "task.delete", task=task.id)
    turn.say("\n".join(lines), task_wording.face(task, undo))
    return task
