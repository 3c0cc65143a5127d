"""/activity: everything that Troth has had to say unasked, and when it may speak up."""

from bot.chat.buttons import UNDO, menu
from bot.chat.capability import Capability, button, misused, more_in_help
from bot.chat.paging import Page
from bot.chat.turn import Install, Turn, first_word
from core.attention import activity, manner
from core.attention.gate import Gate
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.people.roles import Role
from core.schedule.timing import moment_text, zone_text
from core.text import counted, shorten
from models.attention import Activity


def _gate(install: Install) -> Gate:
    return Gate(install.store, install.clock, install.channels, install.default_zone)


capability = Capability(workers=[_gate], sweeps=[activity.sweep])
_IN_BRIEFING = 12
_USUAL_NIGHT = ("22:00", "08:00")
_EVENING = r"(?:(?:[6-9]|1[01])(?:[:.]\d\d)? ?pm|(?:19|2[0-3])(?:[:.]\d\d)?|midnight)"
_MORNING = r"(?:0?[1-9]|1[01])(?:[:.]\d\d)? ?(?:am)?"
_USAGE = """\
/activity 2
/activity read (or read 2)
/activity quiet 23:00 to 07:00 (or off)
/activity pings 3
/activity hold (for the briefing; or immediate)
/activity settings"""


@capability.command(
    "activity",
    "Updates that you didn't ask for, and quiet hours",
    usage=_USAGE,
    bare=r"\d+|read.*|settings|hold|immediate|(?:quiet|pings) .*",
)
def _command(turn: Turn, rest: str) -> None:
    turn = turn.step_aside()
    verb, value = first_word(rest)
    match verb:
        case "" | "list":
            _show(turn)
        case _ if verb.lstrip("#").isdecimal():
            _open(turn, _numbered(turn, verb).id)
        case "read":
            _mark_read(turn, None if value.lower() in ("", "all") else _numbered(turn, value).id)
        case "quiet" if value.lower().removeprefix("hours ") == "on":
            _change(turn, verb, " to ".join(_night(turn)))
        case "quiet" | "pings" if value.lower() not in ("", "hours"):
            _change(turn, verb, value.lower().removeprefix("hours "))
        case "hold" | "immediate":
            _change(turn, "delivery", verb)
        case "settings" | "quiet" | "pings":
            _show_settings(turn)
        case _:
            misused(turn, "activity")


@capability.phrase(
    r"(?:(?:show|open|list)(?: me)? )?(?:my )?(?:proactive )?activity"
    r"|what (?:did i miss|have i missed)|any updates|(?:anything i missed|did i miss anything)"
)
def _by_words(turn: Turn) -> bool:
    if turn.caller.in_group or not (activity.listed(turn.caller) or "activity" in turn.words.lower()):
        return False
    _command(turn, "")
    return True


@capability.phrase(
    r"(?:(?:set|change|make) )?(?:my |the )?quiet hours(?::| are| to| as)?"
    r" (?P<span>on|off|(?:from |between )?(?:\d|midnight).*?)"
    r"|(?P<off>turn off|disable|no) (?:my |the )?quiet hours|turn (?:my |the )?quiet hours (?P<also_off>off)"
    r"|(?:what are|when are|show(?: me)?) my quiet hours|quiet hours"
)
def _quiet_by_words(turn: Turn, span: str, off: str, also_off: str) -> None:
    _command(turn, f"quiet {'off' if off or also_off else span}")


@capability.phrase(r"(?:turn on|enable) (?:my |the )?quiet hours|turn (?:my |the )?quiet hours (?:back )?on")
def _quiet_again(turn: Turn) -> None:
    _command(turn, "quiet on")


@capability.phrase(
    r"(?:(?:don'?t|do not|never) (?:ping|message|text|notify|disturb|bother)(?: me)?"
    r"|no (?:pings|messages|notifications|updates)|dnd|be quiet) "
    rf"(?:(?:from |between )?(?P<start>{_EVENING}) ?(?:-|–|to|until|till|and) ?(?P<end>{_MORNING})"
    rf"|(?:after|past) (?P<after>{_EVENING})|before (?P<before>{_MORNING}))"
)
def _not_at_night(turn: Turn, start: str, end: str, after: str, before: str) -> bool:
    """Hours in the daytime are more likely meant for just today."""
    if turn.person.role == Role.GUEST:
        return False
    begins, ends = _night(turn)
    _command(turn, f"quiet {start or after or begins} to {end or before or ends}")
    return True


@capability.phrase(
    r"(?:(?:send me )?(?:max(?:imum)?(?: of)?|at most|no more than|only|up to) |limit (?:me |it |yourself )?to )"
    r"(?P<most>\d+) (?:pings?|updates?) (?:a|per|each) day"
)
def _budget_by_words(turn: Turn, most: str) -> None:
    _command(turn, f"pings {most}")


@capability.phrase(r"mark (?:(?:them )?all|everything|(?:all )?(?:my |the )?(?:updates|activity))(?: as)? read")
def _read_by_words(turn: Turn) -> bool:
    if turn.caller.in_group or all(row.is_read for row in activity.listed(turn.caller)):
        return False
    _command(turn, "read")
    return True


@capability.phrase(
    r"(?P<hold>hold|keep|save) (?:my |the |your )?updates (?:for|until) (?:my |the )?briefing"
    r"|send (?:me )?(?:my |the )?updates (?:at once|immediately|right away)"
)
def _delivery_by_words(turn: Turn, hold: str) -> None:
    _command(turn, "hold" if hold else "immediate")


@capability.section
def _held(turn: Turn) -> tuple[str, list[str]]:
    """Having been in a briefing, they need no ping. They stay unread."""
    rows = activity.untold(turn.caller)
    lines = [escape(shorten(activity.update_of(row).headline, 300)) for row in rows[:_IN_BRIEFING]]
    for row in [] if turn.is_for_model else rows[:_IN_BRIEFING]:
        activity.mark_told(row)
    turn.shows_outside_text |= bool(rows)
    return "Updates", [*lines, "/activity has these in full, and any others."] if rows else []


@capability.action("activity.list")
def _show(turn: Turn, page: int = 1) -> None:
    turn.only_looked = True
    rows = activity.listed(turn.caller)
    paging, unread = Page(len(rows), page), sum(not row.is_read for row in rows)
    shown = paging.numbered(rows)
    lines = [f"{number}. {'' if row.is_read else '🔵 '}{_line(turn, row)}" for number, row in shown]
    heading = f"**Activity**{paging.label}: {unread} unread"
    buttons = [button(f"Open {number}", "activity.open", update=row.id).kept() for number, row in shown]
    buttons += [*paging.buttons("activity.list"), *[button("Mark all read", "activity.read")] * bool(unread)]
    turn.say(
        "\n".join([heading, *lines])
        if rows
        else "You have no updates. What I find out or suggest unasked is kept here.",
        Face("activity", [*buttons, button("Quiet hours", "activity.settings")], subject="activity", menu=True),
        about=turn.person,
    )


@capability.action("activity.open")
def _open(turn: Turn, update: str) -> None:
    turn.only_looked = True
    row = activity.get(turn.caller, update)
    activity.mark_read([row])
    turn.say(f"{activity.update_of(row).text}\n\n{_why(row)}", activity.face_of(row), about=turn.person)


@capability.action("activity.why")
def _explain(turn: Turn, update: str) -> None:
    turn.only_looked = True
    row = activity.get(turn.caller, update)
    activity.mark_read([row])
    turn.say(_why(row), about=turn.person)


@capability.action("activity.read")
def _mark_read(turn: Turn, update: str | None = None) -> None:
    activity.mark_read([activity.get(turn.caller, update)] if update else activity.listed(turn.caller))
    _show(turn)


@capability.action("activity.change")
def _change(turn: Turn, what: str, value: str) -> None:
    before = {
        "quiet": " to ".join(_night(turn)) if manner.quiet_hours(turn.person) else "off",
        "pings": str(manner.budget(turn.person)),
        "delivery": "hold" if manner.HOLDS.get(turn.person) else "immediate",
    }
    if what == "quiet":
        manner.set_quiet_hours(turn.person, value)
    elif what == "pings":
        manner.set_budget(turn.person, value)
    else:
        manner.HOLDS.set(turn.person, value == "hold")
    activity.reconsider(turn.person, turn.now)
    _show_settings(turn, button(UNDO, "activity.change", what=what, value=before[what]))


@capability.action("activity.settings")
def _show_settings(turn: Turn, undo: Button | None = None) -> None:
    turn.only_looked = undo is None
    person = turn.person
    hours, holds = manner.quiet_hours(person), manner.HOLDS.get(person)
    lines = [
        "**When I speak up unasked**",
        f"- Quiet hours: {f'{hours[0]:%H:%M} to {hours[1]:%H:%M}, {escape(zone_text(turn.zone))}' if hours else 'off'}",
        f"- At most {counted(manner.budget(person), 'ping')} a day",
        f"- Delivery: {'Hold for briefing' if holds else 'Immediate'}",
        f"\nReminders, and watches that you set, are never held back.\n\n{more_in_help('activity')}",
    ]
    label, value = ("Immediate", "immediate") if holds else ("Hold for briefing", "hold")
    face = menu("quiet hours", [button(label, "activity.change", what="delivery", value=value)], "activity", undo)
    turn.say("\n".join(lines), face)


def _night(turn: Turn) -> tuple[str, str]:
    hours = manner.quiet_hours(turn.person)
    return (f"{hours[0]:%H:%M}", f"{hours[1]:%H:%M}") if hours else _USUAL_NIGHT


def _numbered(turn: Turn, typed: str) -> Activity:
    rows = {str(number): row for number, row in enumerate(activity.listed(turn.caller), start=1)}
    if (row := rows.get(typed.strip("#. "))) is None:
        raise Refusal("There is no update with that number. /activity lists them.")
    return row


def _line(turn: Turn, row: Activity) -> str:
    update = activity.update_of(row)
    return (
        f"{escape(shorten(update.headline, 100))} _({update.mode}, {moment_text(row.created_at, turn.zone, turn.now)})_"
    )


def _why(row: Activity) -> str:
    update = activity.update_of(row)
    return f"**Why this appeared** ({update.mode})\n{escape(update.why)}"
