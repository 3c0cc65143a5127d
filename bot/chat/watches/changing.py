"""Stopping, pausing, extending and editing a watch, and undoing any of those."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any

from bot.chat.buttons import LEAVE, UNDO, pick
from bot.chat.capability import Capability, button
from bot.chat.turn import Turn
from bot.chat.watches import wording
from core.delivery.cards import Button, Face
from core.errors import Refusal
from core.text import counted, shorten
from core.watch import changing, errands, finding, making, spans, stored, webhook
from core.watch.stored import State
from models.watch import Watch

capability = Capability()
VERBS = dict.fromkeys(["cancel", "delete", "remove", "scrap", "stop", "end"], "delete") | {
    "pause": "pause",
    "disable": "pause",
    "resume": "resume",
    "unpause": "resume",
    "enable": "resume",
    "extend": "extend",
    "renew": "extend",
}
VERB = f"(?P<verb>{'|'.join(VERBS)})"
EDITS = "every 5 minutes, until Friday, for 2 weeks, or by email"


def own(turn: Turn, watch: str) -> Watch:
    """For a change."""
    found = finding.get(turn.caller, watch)
    errands.take_over(turn.caller, found)
    return found


@capability.action("watch.delete")
def delete(turn: Turn, watch: str) -> None:
    found = own(turn, watch)
    undo = wording.undo("restore", found, state=found.state)
    changing.delete(found, turn.now)
    turn.say(f"Stopped watching: {wording.title(found)}", wording.face(found, undo))


@capability.action("watch.restore")
def _restore(turn: Turn, watch: str, state: str) -> None:
    found = changing.restore(turn.caller, watch, State(state), turn.now)
    wording.receipt(turn, "Restored", own(turn, watch), wording.undo("delete", found))


@capability.action("watch.pause")
def _pause(turn: Turn, watch: str) -> None:
    changing.pause(found := own(turn, watch), turn.now)
    turn.say(f"Paused: {wording.title(found)}", wording.face(found, wording.undo("resume", found)))


@capability.action("watch.resume")
def _resume(turn: Turn, watch: str) -> None:
    found = own(turn, watch)
    if found.state == State.ACTIVE:
        raise Refusal(f"That watch is running. /watches {found.number} shows how it stands.")
    changing.resume(turn.caller, found, turn.now)
    wording.receipt(turn, "Resumed", found, wording.undo("pause", found))


@capability.action("watch.extend")
def _extend(turn: Turn, watch: str, seconds: int | None = None) -> None:
    found = own(turn, watch)
    undo = wording.undo("end_at", found, end=found.expires_at.timestamp())
    undo = wording.undo("delete", found) if found.state == State.ENDED else undo
    changing.extend(turn.caller, found, making.LASTS if seconds is None else timedelta(seconds=seconds), turn.now)
    wording.receipt(turn, "Extended", found, undo)


@capability.action("watch.end_at")
def _end_at(turn: Turn, watch: str, end: float) -> None:
    found = own(turn, watch)
    undo = wording.undo("end_at", found, end=found.expires_at.timestamp())
    changing.end_at(turn.caller, found, datetime.fromtimestamp(end, UTC), turn.now)
    wording.receipt(turn, "Watch changed", found, undo)


@capability.action("watch.every")
def _every(turn: Turn, watch: str, seconds: int) -> None:
    found = own(turn, watch)
    undo = wording.undo("every", found, seconds=found.every)
    changing.set_cadence(found, seconds, turn.now)
    wording.receipt(turn, "Watch changed", found, undo)


@capability.action("watch.deliver")
def _deliver(turn: Turn, watch: str, delivery: str | None) -> None:
    found = own(turn, watch)
    undo = wording.undo("deliver", found, delivery=found.delivery)
    changing.set_delivery(turn.caller, found, delivery)
    wording.receipt(turn, "Watch changed", found, undo)


@capability.action("watch.revoke")
def _revoke(turn: Turn, watch: str) -> None:
    errands.revoke(found := own(turn, watch))
    turn.say(f"The agent of {wording.title(found)} will ask again before it does anything.")


@capability.action("watch.token")
def new_token(turn: Turn, watch: str) -> None:
    """The token is written only after "Bearer", which keeps it from a model if this message is replied to."""
    found = finding.get(turn.caller, watch)
    token, address = webhook.new_token(found), turn.install.web_url + webhook.PATH
    is_local = not turn.install.settings.get("PUBLIC_URL")
    turn.step_aside().say(
        f"This sends watch #{found.number} an event:\n"
        f"""```\ncurl -H "Authorization: Bearer {token}" -d '{{"text": "Deployed"}}' {address}\n```\n"""
        f"For GitHub, the secret is that same token, and the payload URL is `{address}?watch={found.id}`\n"
        "I won't show the token again, and any earlier one has stopped working."
        + " For a service elsewhere to reach me, the owner must set `TROTH_PUBLIC_URL`."
        * is_local
    )


def edit(change: str, turn: Turn) -> tuple[str, dict[str, Any]]:
    """The action, and its arguments, that words such as "every 5 minutes" stand for."""
    words = re.sub(r"\A(?:delivery|cadence) ", "", change.lower().strip())
    if (every := spans.cadence(words)) is not None and re.fullmatch(spans.CADENCE, words):
        return "every", {"seconds": every}
    if (seconds := spans.seconds(re.sub(r"\A(?:for|by)(?: another)? ", "", words))) is not None:
        return "extend", {"seconds": seconds}
    if until := re.fullmatch(r"(?:until|till) (.+)", words):
        return "end_at", {"end": spans.end_of(until[1], turn.asked_at).timestamp()}
    if where := re.fullmatch(r"(?:(?:by|via|on|to|as) )?([a-z-]+)(?: channels)?", words):
        names = {"everywhere": "all", "usual": None, "here": turn.place.chat.channel}
        return "deliver", {"delivery": names.get(where[1], where[1].replace("-", ""))}
    raise Refusal(f"I couldn't read “{shorten(change, 60)}”, so nothing was changed. Try {EDITS}.")


def act_on(turn: Turn, action: str, found: list[Watch], *, asks: bool = False, **args: object) -> None:
    """Do a `watch.` action to the one found. Of several, ask which."""
    if len(found) == 1 and not asks:
        turn.install.face.actions[f"watch.{action}"](turn, found[0].id, **args)
        return
    verb = action if action in (*VERBS, "show") else "change"
    pick(
        turn,
        verb,
        [(wording.heading(one), wording.control(stored.title_of(one), action, one, **args)) for one in found],
    )


def not_found(name: str) -> str:
    return f"I found no watch like “{shorten(name, 60)}”, so nothing was changed. /watches lists them."


@capability.phrase(rf"{VERB} (?:all(?: of)?(?: my| the| our)? (?:watches|monitors)|watching everything)")
def act_on_all(turn: Turn, verb: str) -> None:
    action, found = VERBS[verb.lower()], finding.listed(turn.caller)
    if not found:
        raise Refusal("There are no watches here.")
    confirm = button(f"{action.title()} all", "watch.all", verb=action, ids=[watch.id for watch in found])
    turn.only_looked = True
    turn.say(f"{action.title()} {how_many(len(found))}?", Face(action, [confirm, LEAVE], asks=True))


@capability.action("watch.all")
def _all(turn: Turn, verb: str, ids: list[str]) -> None:
    """Only those that the question counted: one that was set since stays."""
    applies_to = {"pause": [State.ACTIVE], "resume": [State.PAUSED]}.get(verb, list(State))
    found = [watch for watch in finding.listed(turn.caller) if watch.id in set(ids) and watch.state in applies_to]
    undo = apply(turn, verb, found)
    turn.say(f"{done(verb)} {how_many(len(found))}.", Face(how_many(len(found)), [undo]) if found else None)


@capability.action("watch.put_back")
def _put_back(turn: Turn, before: dict[str, tuple[str, float]]) -> None:
    for watch, (state, end) in before.items():
        found = finding.find(turn.caller, watch)
        if found is None or found.state == State.DELETED:
            changing.restore(turn.caller, watch, State(state), turn.now)
        elif state == State.ENDED:
            changing.delete(found, turn.now)
        elif state != found.state:
            _change(turn, "pause" if state == State.PAUSED else "resume", found)
        else:
            changing.end_at(turn.caller, found, datetime.fromtimestamp(end, UTC), turn.now)
    turn.say(f"Restored {how_many(len(before))}.")


def apply(turn: Turn, verb: str, found: list[Watch]) -> Button:
    """With no receipt. Returns the Undo for one."""
    undo = button(UNDO, "watch.put_back", before={one.id: (one.state, one.expires_at.timestamp()) for one in found})
    for watch in found:
        _change(turn, verb, watch)
    return undo


def _change(turn: Turn, verb: str, watch: Watch) -> None:
    errands.take_over(turn.caller, watch)
    match verb:
        case "delete":
            changing.delete(watch, turn.now)
        case "pause":
            changing.pause(watch, turn.now)
        case "resume":
            changing.resume(turn.caller, watch, turn.now)
        case _:
            changing.extend(turn.caller, watch, making.LASTS, turn.now)


def done(verb: str) -> str:
    return f"{verb.title().removesuffix('e')}ed"


def how_many(count: int) -> str:
    return counted(count, "watch", "watches")
