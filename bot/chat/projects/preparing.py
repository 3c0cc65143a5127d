"""/prepare: the drafts, the settings, and asking for one."""

import re
from dataclasses import replace
from datetime import timedelta

from bot.chat.buttons import UNDO, menu
from bot.chat.capability import Capability, button, misused
from bot.chat.paging import Page
from bot.chat.projects import draft_card, pointing, tools, wording
from bot.chat.projects.drafter import Drafter
from bot.chat.turn import Install, Turn, first_word
from core.agent.tools import Result
from core.calendar import matching
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape, prose
from core.errors import Refusal
from core.learning import switches
from core.preparation import desk, drafts, openings
from core.preparation.desk import LABELS, Mode
from core.preparation.lookout import Lookout
from core.preparation.openings import Kind
from core.projects import goals, projects
from core.schedule import runs
from core.schedule.timing import date_text
from core.text import shorten


def _lookout(install: Install) -> Lookout:
    return Lookout(install.store, install.clock, install.models, install.channels, install.default_zone)


capability = Capability(workers=[_lookout, Drafter], sweeps=[drafts.sweep])
_KINDS = {
    Kind.BRIEF: "(?:meeting )?brief",
    Kind.REPLY: "(?:unsent |draft )?reply",
    Kind.RECOVERY: "recovery(?: plan)?",
    Kind.NEXT_STEPS: "(?:next )?steps",
    Kind.COMPARISON: "comparison",
    Kind.SUMMARY: "summary",
}
_REQUEST = (
    rf"(?:me )?(?:an? |the |some )?(?P<kind>{'|'.join(_KINDS.values())})(?: (?:(?:for|of|on|to|in) )?(?P<what>.+))?"
)
_MODES = {"off": Mode.OFF, "suggest": Mode.SUGGEST, "auto": Mode.AUTOMATIC, "automatic": Mode.AUTOMATIC}
_USAGE = """\
/prepare next steps (or summary, comparison, reply, brief, recovery)
/prepare suggest (or auto, off)
/prepare settings"""


@capability.command(
    "prepare",
    "Drafts that I prepare for you",
    usage=_USAGE,
    addressed=r"next steps|summary|comparison|recovery|(?:reply|brief)\b.*",
    bare="off|suggest|auto(?:matic)?|settings",
)
def command(turn: Turn, rest: str) -> None:
    pointing.privately(turn, lambda turn: _run(turn, " ".join(rest.split())))


def _run(turn: Turn, rest: str) -> None:
    verb = first_word(rest)[0]
    if verb in ("", "list"):
        _show_all(turn)
    elif verb in _MODES:
        _set_mode(turn, _MODES[verb])
    elif verb in ("settings", "on"):
        _show_settings(turn)
    elif asked := re.fullmatch(_REQUEST, rest, re.IGNORECASE):
        kind = _kind(asked["kind"])
        draft_card.ask(turn, kind, _subject(turn, kind, asked["what"] or ""))
    else:
        misused(turn, "prepare")


@capability.phrase(
    r"(?:(?:show|list|open)(?: me)? )?(?:my (?:prepared )?drafts|(?:my |the )?prepared work)(?P<settings> settings)?"
    r"|(?P<off>turn off prepared work|turn prepared work off|stop preparing (?:drafts|work))"
    r"|(?P<on>turn on prepared work)"
    r"|(?P<suggest>suggest preparations?)|(?P<auto>prepare (?:private )?drafts automatically)"
)
def _by_words(turn: Turn, **said: str) -> bool:
    if is_member := projects.is_member(turn.person):
        command(turn, next((name for name, words in said.items() if words), ""))
    return is_member


@capability.phrase(f"prepare {_REQUEST}")
def _ask_by_words(turn: Turn, kind: str, what: str) -> bool:
    """A summary of the news is for the model, and so is one of a file or a message in view."""
    if not projects.is_for(turn.caller) or (
        turn.said and (turn.said.attachments or (turn.said.quote and not turn.replied_to))
    ):
        return False
    try:
        subject = _subject(turn, _kind(kind), what)
    except Refusal:
        return False
    draft_card.ask(turn, _kind(kind), subject)
    return True


@capability.tool(
    "Have a private draft written and sent to the person.",
    acts=True,
    kit=tools.KIT,
    kind=", ".join(Kind),
    about="A project, “goal 2”, words of a meeting, or a failed run's number",
)
def prepare_draft(turn: Turn, kind: str, about: str = "") -> Result:
    draft_card.ask(turn, _kind(kind), _subject(turn, _kind(kind), about))
    return Result("The person has its card.", acted=True, ends=True)


@capability.action("drafts.list")
def _show_all(turn: Turn, page: int = 1) -> None:
    turn.only_looked = True
    found = drafts.listed(turn.caller)
    paging = Page(len(found), page)
    shown = paging.numbered(found)
    lines = [
        f"**Prepared work**{paging.label}: {LABELS[desk.mode(turn.person)]}",
        str(desk.counts(turn.caller)),
        "",
    ]
    lines += [
        f"{number}. {escape(shorten(drafts.heading(one), 100))} _({'snoozed' if one.snoozed_until else one.state})_"
        for number, one in shown
    ] or ["You have no drafts. Try “prepare next steps”."]
    buttons = [button(f"Open {number}", "draft.open", draft=one.id).kept() for number, one in shown]
    buttons += [*paging.buttons("drafts.list"), button("Settings", "drafts.settings")]
    turn.say("\n".join(lines), Face("prepared work", buttons, "drafts", menu=True), about=turn.person)


@capability.action("drafts.choose")
def _choose(turn: Turn, project: str) -> None:
    found = projects.get(turn.caller, project)
    kinds = [kind for kind in list(Kind)[3:] if openings.standing(turn.person, kind, project, turn.asked_at)]
    buttons = [button(kind.label, "draft.ask", kind=kind, subject=project) for kind in kinds]
    lines = [f"What shall I draft for {wording.title(found)}? A summary or a comparison needs files.", _sent(turn)]
    wording.menu(turn, found, lines, *buttons, wording.back(found))


@capability.action("drafts.mode")
def _set_mode(turn: Turn, mode: str) -> None:
    undo = button(UNDO, "drafts.mode", mode=desk.mode(turn.person))
    desk.set_mode(turn.caller, mode, turn.now)
    _show_settings(turn, undo)


@capability.action("drafts.meetings")
def _allow_meetings(turn: Turn, told_of: str) -> None:
    desk.allow_meetings(turn.caller, told_of, turn.install.models)
    _show_settings(turn)


@capability.action("drafts.settings")
def _show_settings(turn: Turn, undo: Button | None = None) -> None:
    turn.only_looked = undo is None
    projects.require(turn.caller)
    person, pool = turn.person, turn.install.models
    mode, reader = desk.mode(person), desk.reader(person, pool)
    parts = [f"**Prepare useful work**: {LABELS[mode]}\n{desk.MEANINGS[mode]}", _sent(turn)]
    buttons = [button(label, "drafts.mode", mode=one) for one, label in LABELS.items() if one is not mode]
    if mode is not Mode.OFF and (hindrance := desk.hindrance(person, pool)):
        parts.append(f"⚠️ I look for nothing as yet. {prose(hindrance)}")
    if reader and not desk.is_local(person, pool):
        is_allowed = desk.may_see_meetings(person, pool)
        when = "for each brief" if is_allowed else "only when you ask for that brief"
        parts.append(f"It is shown a meeting's title, place, notes and people {when}.")
        label = "Ask for each meeting" if is_allowed else "Allow meeting details"
        buttons.append(button(label, "drafts.meetings", told_of="" if is_allowed else reader))
    parts += [
        f"{Kind(kind).label}: I ask first until {date_text(until.astimezone(turn.zone).date())}."
        for kind, until in desk.asking_first(person, turn.now).items()
    ]
    parts.append(
        f"Drafts are kept for {switches.RETENTION.get(person)} days. That, and the sources, are set in /learn."
    )
    turn.say("\n\n".join(parts), replace(menu("prepared work", buttons, "drafts", undo), guarded=True))


def _sent(turn: Turn) -> str:
    return f"{desk.WHAT_IS_SENT} The model is {escape(desk.reader(turn.person, turn.install.models) or 'Off')}."


def _kind(typed: str) -> Kind:
    for kind, words in _KINDS.items():
        if re.fullmatch(words, typed.replace("_", " "), re.IGNORECASE):
            return kind
    raise Refusal(f"The kinds are: {', '.join(Kind)}.")


def _subject(turn: Turn, kind: Kind, what: str) -> str:
    projects.require(turn.caller)
    if kind is Kind.BRIEF:
        _, matches = matching.find(turn.person, what or "my next meeting", turn.asked_at)
        coming = [one for one in matches.events if matches.are_sure and one.starts_at > turn.now]
        if not coming:
            raise Refusal("I find no such meeting to come on your calendar.")
        return coming[0].id
    if kind is Kind.RECOVERY:
        failed = runs.ended_as(turn.caller, [runs.Status.FAILED], turn.now - timedelta(days=30))
        wanted = what.casefold().removeprefix("run ").strip("# ")
        found = [
            one
            for one in failed
            if wanted == str(one.serial) or (not wanted.isdecimal() and wanted in one.title.casefold())
        ]
        if not found:
            raise Refusal("I find no such run that failed. /runs lists them.")
        return found[-1].origin
    if kind is Kind.REPLY and not what:
        waiting = [
            one for one in goals.listed(turn.caller) if openings.standing(turn.person, kind, one.id, turn.asked_at)
        ]
        if len(waiting) != 1:
            raise Refusal("Name a goal that follows a mail thread, as in /prepare reply goal 2.")
        return waiting[0].id
    if kind is Kind.REPLY or re.search(r"(?i)\Agoal | goal\Z", what):
        return pointing.goal(turn, re.sub(r"(?i)\Agoal ", "", what)).id
    return pointing.project(turn, "" if what.lower() in ("the project", "this project", "my project") else what).id
