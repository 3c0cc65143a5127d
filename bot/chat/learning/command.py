"""/learn, its plain-word forms, and the decision history. This is the whole of learning, as the face sees it."""

import re
from collections.abc import Callable
from functools import partial

from bot.chat.buttons import confirm
from bot.chat.capability import Capability, button, misused
from bot.chat.learning import about, noticing, offers, receipts, reflecting, settings, shortcuts
from bot.chat.paging import Page
from bot.chat.turn import Turn, first_word
from core.attention.manner import Engagement
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.learning import decisions, facts, monitorings, observations, recalling, rejections, suggestions, switches
from core.learning import shortcuts as saved
from core.learning.shortcuts import Area
from core.learning.switches import Source
from core.people.roles import Role
from core.schedule.timing import moment_text

_own = Capability(
    sweeps=[
        one.sweep for one in (observations, facts, rejections, suggestions, monitorings, recalling, saved, decisions)
    ]
)
_ALSO = {"about": "facts", "fact": "facts", "behaviors": "behaviours", "engagement": "style", "retention": "keep"}
_BARE = (
    r"on|off|facts(?: \d+)?|run(?: now)?|behaviou?rs|shortcuts|history(?: clear)?|settings|sources|fresh|rule:.+"
    r"|model(?: off| same| \S+/\S+)?|(?:style|keep|initiative)(?: \w+)?|(?:tools|calendar|conversation) (?:on|off)"
    r"|(?:alias|phrase|default|route|routine) [^:]+:.+"
)
_USAGE = """\
/learn on (or off)
/learn facts (or behaviours, shortcuts, history)
/learn run (to reflect now)
/learn settings (or sources, model, style, keep, initiative)
/learn fresh
/learn alias the office: 12 Mill Lane (a shortcut; /learn shortcuts has the other kinds)"""


@_own.command("learn", "Learning about you", usage=_USAGE, bare=_BARE)
def _command(turn: Turn, rest: str) -> None:
    turn = turn.step_aside()
    verb, value = first_word(
        re.sub(r"(?i)\A(?:start (?=fresh)|turn (?=on|off)|safe (?=initiative)|status\Z)", "", rest)
    )
    verb = _ALSO.get(verb, verb)
    views: dict[str, Callable[[Turn], None]] = {
        "": settings.show,
        "on": partial(settings.switch, on=True),
        "off": partial(settings.switch, on=False),
        "facts": about.show,
        "run": reflecting.run_now,
        "behaviours": offers.show,
        "shortcuts": shortcuts.show,
        "history": _ask_to_clear if value.lower() == "clear" else _show_history,
        "fresh": about.ask_to_start_fresh,
        "settings": settings.show_settings,
        "sources": settings.show_sources,
        "model": settings.show_models,
        "style": settings.show_styles,
        "keep": settings.show_retentions,
        "initiative": settings.show_initiatives,
    }
    if verb in views and value.lower() in ("", "now", "me", "you", "clear"):
        views[verb](turn)
    elif verb in list(Area):
        shortcuts.add(turn, Area(verb), value)
    else:
        _with_value(turn, verb, value, value.lower().rstrip("."))


def _with_value(turn: Turn, verb: str, value: str, word: str) -> None:
    match verb:
        case "facts":
            about.open_numbered(turn, value)
        case "sources":
            settings.show_sources(turn, re.findall(r"\b(?!and\b|none\b)\w+", word))
        case _ if verb in list(Source) and word in ("on", "off"):
            settings.switch_source(turn, verb, word == "on")
        case "model":
            settings.choose_model(turn, value if "/" in value else first_word(value)[0])
        case _ if verb in ("style", *Engagement):
            settings.choose_style(turn, word or verb)
        case "keep":
            days = re.fullmatch(r"(?:for )?(?:([0-9]{1,4})(?: ?d| days)?|((?:a|1|one) year))", word)
            settings.choose_retention(turn, 0 if days is None else 365 if days[2] else int(days[1]))
        case "initiative" if word in ("on", "off"):
            settings.choose_initiative(turn, word == "on")
        case _:
            misused(turn, "learn")


@_own.phrase(
    r"(?:(?P<off>stop|don't|do not)|start|you (?:can|may)) learn(?:ing)? (?:things )?about me"
    r"|turn (?P<before>on|off) (?:learn(?:ing| about me)|personali[sz]ation)"
    r"|turn (?:learn(?:ing| about me)|personali[sz]ation) (?P<after>on|off)"
)
def _switch_by_words(turn: Turn, off: str, before: str, after: str) -> None:
    """The first time, they are shown what it means before it is on."""
    if turn.person.role == Role.GUEST:
        raise Refusal("That is for members.")
    wanted = "off" if off else (before or after or "on").lower()
    _command(turn, "" if wanted == "on" and not switches.is_set_up(turn.person) else wanted)


@_own.phrase(
    r"(?P<facts>what (?:have|did) you (?:learn(?:ed|t)?|notice[d]?)(?: so far)? about me(?: so far)?)"
    r"|(?P<run>reflect now|run (?:a |the )?reflection(?: now)?)"
    r"|(?:(?:show|list|open)(?: me)?|what are) (?:my |the |your )?(?:(?P<shortcuts>(?:learned )?shortcuts)"
    r"|(?P<behaviours>(?:automatic|muted|automatic and muted) behaviou?rs)|(?P<history>decision history)"
    r"|(?P<settings>(?:learning|personali[sz]ation) settings))"
    r"|(?P<fresh>(?:clear|forget) (?:all )?your guesses(?: about me)?)"
)
def _view_by_words(turn: Turn, **asked: str) -> bool:
    if turn.person.role != Role.GUEST:
        _command(turn, next(verb for verb, words in asked.items() if words))
    return turn.person.role != Role.GUEST


@_own.phrase(r"(?:set|change|switch) (?:my |the |your )?engagement(?: style)? to (?P<style>\w+)|be (?:more )?proactive")
def _style_by_words(turn: Turn, style: str) -> bool:
    """Raising it takes the style's own name, or a tap."""
    if style or switches.is_on(turn.person):
        _command(turn, f"style {style}")
    return bool(style) or switches.is_on(turn.person)


@_own.action("learn.history")
def _show_history(turn: Turn, page: int = 1) -> None:
    turn.only_looked = True
    found = decisions.listed(turn.caller)
    if not found:
        return turn.say("The decision history is empty.")
    paging = Page(len(found), page)
    lines = [f"- _{moment_text(one.at, turn.zone, turn.now)}_: {escape(one.summary)}" for one in found[paging.rows]]
    buttons = [*paging.buttons("learn.history"), button("Clear history", "learn.ask_clear")]
    face = Face("decision history", buttons, "decisions", menu=True)
    return turn.say("\n".join([f"**Decision history**{paging.label}", *lines]), face)


@_own.action("learn.ask_clear")
def _ask_to_clear(turn: Turn) -> None:
    question = "Clear the decision history? Facts, behaviours and leads stay as they are."
    confirm(turn, question, button("Clear it", "learn.clear"), "decision history")


@_own.action("learn.clear")
def _clear_history(turn: Turn) -> None:
    decisions.clear(turn.person)
    turn.say("The decision history is cleared.")


capability = Capability.of(
    _own, *(part.capability for part in (settings, about, receipts, noticing, reflecting, offers, shortcuts))
)
