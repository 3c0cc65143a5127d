"""Setting learning up, and changing how it works."""

from typing import Any

from bot.chat.buttons import UNDO, menu
from bot.chat.capability import Capability, button
from bot.chat.learning import receipts, wording
from bot.chat.turn import Turn, quoted
from core.attention import manner
from core.attention.manner import Engagement
from core.delivery import cards
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.delivery.outbox import Message
from core.leads import leads
from core.learning import facts, learners, switches
from core.learning.switches import INITIATIVES, Source
from core.schedule.timing import moment_text, zone_text
from core.text import counted, shorten

capability = Capability()
_BACK = button("Back", "learn.settings")


def invitation(turn: Turn, waiting: list[dict[str, Any]] | None = None) -> Message:
    """The first-time card. `waiting` is what they have asked to have remembered, which a yes keeps."""
    parts = ["**Learn about me** is off. " + wording.what_is_stored(turn), _summary(turn)]
    if waiting:
        asked = ", ".join(quoted(one["line"]["text"]) for one in waiting)
        parts = [f"I haven't kept that yet. Turn learning on, and I'll remember: {asked}.", *parts]
    buttons = [
        button("Turn on", "learn.switch", on=True, waiting=waiting),
        button("Choose", "learn.settings").kept(),
        button("Not now", "learn.not_now").declining(),
    ]
    return Message("\n\n".join(parts), Face("learning", buttons, wording.subject(turn, "set-up"), asks=True))


@capability.action("learn.show")
def show(turn: Turn, news: str = "", undo: Button | None = None) -> None:
    person = turn.person
    if not switches.is_set_up(person):
        turn.only_looked = True
        card = invitation(turn)
        return turn.say(card.text, card.face)
    is_on, known = switches.is_on(person), facts.of(turn.caller, turn.now)
    confirmed, disputed = sum(one.is_confirmed for one in known), sum(one.rival is not None for one in known)
    parts = [
        f"**Learn about me** is {'on' if is_on else 'off'}. "
        + "Remembering is paused, so I neither learn nor use this. " * (is_on and person.memory_paused)
        + (news or wording.what_is_stored(turn) * (not is_on)),
        f"About you: {confirmed} confirmed, {len(known) - confirmed} inferred"
        + f", {disputed} in conflict" * bool(disputed),
        _summary(turn),
        _health(turn),
        _stopped_leads(turn),
    ]
    buttons = [
        button("About you", "learn.facts").kept(),
        *[button("Run now", "learn.run").kept()] * is_on,
        button("Behaviours", "learn.behaviours").kept(),
        button("Shortcuts", "learn.shortcuts").kept(),
        button("History", "learn.history").kept(),
        button("Settings", "learn.settings"),
        button("Turn off" if is_on else "Turn on", "learn.switch", on=not is_on),
    ]
    return _say(turn, parts, buttons, undo)


@capability.action("learn.switch")
def switch(turn: Turn, on: bool, waiting: list[dict[str, Any]] | None = None) -> None:
    waiting = _close_invitations(turn) or waiting
    undo = button(UNDO, "learn.switch", on=switches.is_on(turn.person))
    switches.switch(turn.person, turn.now, on=on)
    news = wording.what_is_stored(turn) if on else "I take no note of anything, and use no fact. Nothing is erased."
    show(turn, news, undo)
    if on and waiting:
        with turn.refusals_said():
            receipt = receipts.keep(turn, waiting)
            turn.say(receipt.text, receipt.face, about=turn.person)


@capability.action("learn.not_now")
def _not_now(turn: Turn) -> None:
    if switches.is_on(turn.person):
        return show(turn)
    _close_invitations(turn)
    switches.switch(turn.person, turn.now, on=False)
    return turn.say("All right. Learn about me is off, and I've kept nothing. /learn is there if you change your mind.")


@capability.action("learn.settings")
def show_settings(turn: Turn, undo: Button | None = None) -> None:
    person = turn.person
    buttons = [
        button("Sources", "learn.sources"),
        button("Model", "learn.models"),
        button("Engagement", "learn.styles"),
        button("Retention", "learn.retentions"),
        button("Safe initiative", "learn.initiatives"),
        *[button("Start fresh", "learn.ask_fresh")] * switches.is_set_up(person),
        button("Done", "learn.show") if switches.is_on(person) else button("Turn on", "learn.switch", on=True),
    ]
    times = f"Quiet hours and daily limits follow {escape(zone_text(turn.zone))}; see /activity settings."
    _say(turn, ["**How I learn**", _summary(turn), times, _stopped_leads(turn)], buttons, undo)


@capability.action("learn.sources")
def show_sources(turn: Turn, wanted: list[str] | None = None) -> None:
    undo = None
    if wanted is not None:
        undo = button(UNDO, "learn.sources", wanted=switches.SOURCES.get(turn.person))
        switches.choose_sources(turn.person, wanted, turn.now)
    chosen = set(switches.SOURCES.get(turn.person))
    lines = [f"- {one.label} ({'on' if one in chosen else 'off'}): {one.meaning}" for one in Source]
    buttons = [
        button(f"{one.label} {'off' if one in chosen else 'on'}", "learn.source", source=one, on=one not in chosen)
        for one in Source
    ]
    _say(turn, ["\n".join(["**Sources**", *lines])], [*buttons, _BACK], undo)


@capability.action("learn.source")
def switch_source(turn: Turn, source: str, on: bool) -> None:
    show_sources(turn, [one for one in switches.SOURCES.get(turn.person) if one != source] + [source] * on)


@capability.action("learn.models")
def show_models(turn: Turn) -> None:
    pool = turn.install.models
    same, others = switches.coordinator_model(pool), switches.configured(turn.person, pool)
    lines = [
        "**Reflection model**",
        "- Off: nothing is sent to any model, and I don't check back on things. Activity is still noted",
        f"- Same as coordinator: {wording.model_line(turn, same) if same else 'none is set up'}",
        *(f"- {wording.model_line(turn, name)}" for name in others),
    ]
    choices = {"Off": switches.OFF, "Same as coordinator": switches.SAME} | {shorten(name, 60): name for name in others}
    buttons = [button(label, "learn.model", wanted=wanted) for label, wanted in choices.items()]
    _say(turn, ["\n".join(lines), switches.WHAT_IS_SENT], [*buttons, _BACK])


@capability.action("learn.model")
def choose_model(turn: Turn, wanted: str) -> None:
    undo = button(UNDO, "learn.model", wanted=switches.MODEL.get(turn.person))
    switches.choose_model(turn.person, wanted, turn.install.models, turn.now)
    show_settings(turn, undo)


@capability.action("learn.styles")
def show_styles(turn: Turn) -> None:
    lines = [f"- {style.title()}: {style.meaning}" for style in Engagement]
    buttons = [button(style.title(), "learn.style", style=style) for style in Engagement]
    _say(turn, ["\n".join(["**Engagement**", *lines])], [*buttons, _BACK])


@capability.action("learn.style")
def choose_style(turn: Turn, style: str) -> None:
    undo = button(UNDO, "learn.style", style=manner.engagement(turn.person))
    switches.choose_engagement(turn.person, style, turn.now)
    show_settings(turn, undo)


@capability.action("learn.retentions")
def show_retentions(turn: Turn) -> None:
    buttons = [button(label, "learn.retention", days=days) for days, label in switches.RETENTIONS.items()]
    _say(turn, ["For how long shall I keep observations? It applies to those that I have, too."], [*buttons, _BACK])


@capability.action("learn.retention")
def choose_retention(turn: Turn, days: int) -> None:
    undo = button(UNDO, "learn.retention", days=switches.RETENTION.get(turn.person))
    switches.choose_retention(turn.person, days, turn.now)
    show_settings(turn, undo)


@capability.action("learn.initiatives")
def show_initiatives(turn: Turn) -> None:
    buttons = [button(label, "learn.initiative", acts=acts) for acts, label in INITIATIVES.items()]
    _say(turn, [f"**Safe initiative**\n{switches.WHAT_IS_SAFE}"], [*buttons, _BACK])


@capability.action("learn.initiative")
def choose_initiative(turn: Turn, acts: bool) -> None:
    undo = button(UNDO, "learn.initiative", acts=switches.ACTS_WHEN_SAFE.get(turn.person))
    switches.choose_initiative(turn.person, turn.now, acts=acts)
    show_settings(turn, undo)


def _say(turn: Turn, parts: list[str], buttons: list[Button], undo: Button | None = None) -> None:
    turn.only_looked = undo is None
    turn.say("\n\n".join(filter(None, parts)).strip(), menu("learning", buttons, "learning", undo))


def _close_invitations(turn: Turn) -> list[dict[str, Any]] | None:
    """Returns what the latest was waiting to keep, for someone who has gone by way of Choose."""
    found = cards.about(wording.subject(turn, "set-up"))
    faces = [cards.face_of(card) for card in found if not card.superseded]
    for card in found:
        cards.close(card)
    return next((face.buttons[0].args["waiting"] for face in faces if face), None)


def _summary(turn: Turn) -> str:
    person = turn.person
    model, chosen = switches.chosen_model(person, turn.install.models), switches.MODEL.get(person)
    lacking = "Off" if chosen == switches.OFF else "none is set up"
    return (
        f"- Sources: {', '.join(Source(one).label.lower() for one in switches.SOURCES.get(person)) or 'none'}\n"
        f"- Reflection model: {wording.model_line(turn, model) if model else lacking}\n"
        f"- Engagement: {manner.engagement(person).title()}\n"
        f"- Observations are kept for {counted(switches.RETENTION.get(person), 'day')}\n"
        f"- Safe initiative: {INITIATIVES[switches.ACTS_WHEN_SAFE.get(person)]}"
    )


def _health(turn: Turn) -> str:
    learner, health = learners.of(turn.person), learners.health(turn.person, turn.install.models)
    if learner is None or learner.next_at is None:
        return ""
    moments = {"Last attempt": learner.tried_at, "Last success": learner.succeeded_at, "Next": learner.next_at}
    times = [f"{name}: {moment_text(at, turn.zone, turn.now)}." for name, at in moments.items() if at]
    return " ".join(["Reflection:", health.meaning if health else "Not run yet.", *times])


def _stopped_leads(turn: Turn) -> str:
    stopped = leads.stop_unjudgeable(turn.person, turn.install.models)
    return "I've stopped checking back on:" * bool(stopped) + "".join(f"\n- {quoted(one.asked, 80)}" for one in stopped)
