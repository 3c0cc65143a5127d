"""Starting a monitor: by command, button, plain words or the model. From then on it is a watch like any other."""

import re
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from bot.chat.buttons import LEAVE, backs_out
from bot.chat.capability import Capability, Offer, button
from bot.chat.handoff import Unanswered
from bot.chat.skills import wording
from bot.chat.turn import Turn, quoted
from bot.chat.watches import setting
from core import watch as watches
from core.agent.tools import Result, Tool
from core.delivery import outbox
from core.delivery.cards import Button, Face
from core.delivery.chats import Place
from core.delivery.markdown import escape
from core.delivery.outbox import Message
from core.errors import Refusal
from core.skills import listings, monitors, phrases, registry
from core.skills.manifest import Monitor
from core.skills.phrases import Wish
from core.skills.registry import Installed
from core.watch import spans
from core.watch.stored import LIVE, title_of

capability = Capability()
_EXAMPLE = "/skills watch hacker-news for SQLite every 2 hours by email"
_PARAMETERS = {
    "terms": "What to look for, with commas between",
    "every": "Such as 2 hours, only if asked",
    "lasts": "Such as 3 days, only if asked",
    "delivery": "Only if they name a channel",
}


def by_command(turn: Turn, text: str) -> None:
    wish = phrases.read(text)
    if wish is None:
        raise Refusal(f"I couldn't read that, so nothing was set. Write it as: {_EXAMPLE}")
    found = phrases.meant(wish.what, registry.usable(turn.caller))
    if not found:
        raise Refusal("No skill has a monitor of that name. /skills shows them.")
    _choose(turn, found, wish)


@capability.phrase(
    r"(?:(?:start |keep )?(?:watch|monitor|track|follow)(?:ing)?|keep an eye on) (?P<text>.+?)", longest=500
)
def _by_words(turn: Turn, text: str) -> bool:
    skills, wish = [skill for skill in registry.usable(turn.caller) if skill.manifest.monitors], phrases.read(text)
    if wish and (found := phrases.meant(wish.what, skills)):
        _choose(turn, found, wish)
        return True
    if any(skill.manifest.cue.search(text) for skill in skills):
        raise Unanswered(wants_action=True)  # or its "hourly" would be taken for a reminder's
    return False


@capability.phrase(
    r"(?:(?:tell|ping|alert|notify) me|let me know) (?:when(?:ever)?|if) (?:"
    r"(?P<what>.+?) (?:has (?:something|anything|an? \w+|new \w+)(?: new)? (?:about|on)|mentions) (?P<terms>.+?)"
    r"|there(?:'s| is| are) (?:something|anything|an? \w+|new \w+) about (?P<these>.+) on (?P<there>.+?))"
)
def _by_condition(turn: Turn, what: str, terms: str, these: str, there: str) -> bool:
    wish = phrases.read(f"{what or there} for {terms or these}")
    if wish and (found := phrases.meant(wish.what, registry.usable(turn.caller))):
        _choose(turn, found, wish)
        return True
    return False


def buttons(skill: Installed) -> list[Button]:
    return [
        button(f"Watch {name[:30]}", "skills.watch", name=skill.name, monitor=name).kept()
        for name in skill.manifest.monitors
    ]


def _choose(turn: Turn, found: list[tuple[Installed, Monitor]], wish: Wish) -> None:
    options: dict[str, Any] = {"every": wish.every, "lasts": wish.lasts, "channel": wish.channel}
    if len(found) == 1:
        _start(turn, found[0][0].name, found[0][1].name, wish.terms or None, **options)
        return
    choices = [
        button(
            f"{skill.name} {one.name}"[:40],
            "skills.watch",
            name=skill.name,
            monitor=one.name,
            terms=wish.terms or None,
            **options,
        )
        for skill, one in found[:8]
    ]
    turn.say("Which one?", Face("a monitor", choices, asks=True))


@capability.action("skills.watch")
def _start(turn: Turn, name: str, monitor: str, terms: list[str] | None = None, **options: Any) -> None:
    if terms is not None:
        _begin(turn, name, monitor, terms, **options)
        return
    skill = registry.to_use(turn.caller, name)
    declared, again = monitors.declared(skill, monitor), {"name": name, "monitor": monitor, **options}
    anything = [button("Everything", "skills.watch", terms=[], **again)] * (not monitors.needs_terms(skill, declared))
    awaits = button("", "skills.terms", **again)
    turn.say(
        f"{wording.title(skill.manifest)}: {escape(declared.description.rstrip('.'))}. What shall I look for?",
        Face(declared.description, [*anything, LEAVE], asks=True, awaits=awaits),
    )


@capability.action("skills.terms")
def _take_terms(turn: Turn, text: str, name: str, monitor: str, **options: Any) -> bool:
    """Terms are sent to the service, so a question or a request in passing must not be taken for some."""
    if backs_out(text, or_no=True):
        turn.say("All right, nothing is set.")
        return True
    wish = phrases.read(f"it for {text}")
    if wish is None or not wish.terms or not all(re.fullmatch(r"[^\s?]+(?: [^\s?]+){0,2}", one) for one in wish.terms):
        return False
    if "?" in text or (turn.answering and turn.answering.passed and turn.replied_to is None):
        return False
    said = {"every": wish.every, "lasts": wish.lasts, "channel": wish.channel}
    options |= {key: one for key, one in said.items() if one}
    _begin(turn, name, monitor, wish.terms, **options)
    return True


def _begin(
    turn: Turn,
    name: str,
    monitor: str,
    terms: list[str],
    every: int | None = None,
    lasts: int | None = None,
    channel: str | None = None,
    *,
    for_model: bool = False,
) -> Result:
    draft = monitors.draft(turn.caller, name, monitor, terms)
    whole_chat = bool(turn.incoming and turn.incoming.opens_thread)
    draft = replace(draft, every=every or draft.every, lasts=lasts, delivery=channel, whole_chat=whole_chat)
    return setting.begin(turn, draft, for_model=for_model)


def offer(skill: Installed, monitor: Monitor) -> Offer:
    name = listings.model_name(skill.manifest, f"watch_{monitor.name}")
    description = f"Keep checking, and alert the person to each new one: {monitor.description}"
    optional = frozenset(_PARAMETERS) - ({"terms"} if monitors.needs_terms(skill, monitor) else set())
    tool = Tool(name, description, _PARAMETERS, optional, acts=True)
    return Offer(tool, partial(_for_model, skill, monitor), kit=listings.kit_name(skill.manifest))


def _for_model(
    skill: Installed,
    monitor: Monitor,
    turn: Turn,
    terms: str = "",
    every: str = "",
    lasts: str = "",
    delivery: str = "",
) -> Result:
    if not turn.is_approved:
        turn.exposure.check_words(terms)
    pace, term = (spans.require(text) if text else None for text in (every, lasts))
    channel = delivery.lower().replace("-", "") or None
    return _begin(turn, skill.name, monitor.name, terms.split(","), pace, term, channel, for_model=True)


@registry.removed.connect
def _end_watches(skill: Installed, now: datetime) -> None:
    for watch in monitors.everyones(skill):
        if watch.state in LIVE:
            news = (
                f"I've stopped watching {quoted(title_of(watch), 80)}, as {wording.title(skill.manifest)} was removed."
            )
            outbox.post(Place(watch.chat, watch.thread), Message(news), now, person=watch.person)
        watches.remove(watch, now)
