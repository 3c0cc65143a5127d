"""Answering an offer, "always do this?", and the list of automatic and muted behaviours."""

from bot.chat import buttons as answering
from bot.chat.capability import Capability, button
from bot.chat.learning import receipts, shortcuts
from bot.chat.memory.wording import day
from bot.chat.paging import Page
from bot.chat.tasks import wording as task_words
from bot.chat.turn import Turn, quoted
from core.delivery import cards
from core.delivery.cards import Face, Press
from core.delivery.markdown import escape
from core.learning import behaviours, monitorings, suggestions
from core.learning.behaviours import Policy
from core.learning.keeping import Kept
from models.learning import Behaviour, Shortcut
from models.schedule import Task

capability = Capability()


@capability.action("learn.accept")
def _accept(turn: Turn, offer: str) -> None:
    accepted = suggestions.accept(turn.caller, offer, turn.now.astimezone(turn.zone))
    match accepted.result:
        case Task() as task:
            task_words.receipt(turn, "Reminder set", task, task_words.undo("task.delete", task))
        case Kept() as kept:
            receipt = receipts.receipt(turn, [kept])
            turn.say(receipt.text, receipt.face, about=turn.person)
        case Shortcut() as shortcut:
            shortcuts.receipt(turn, shortcut)
        case _:
            turn.say("I'm starting that watch.")
    behaviour = accepted.behaviour
    if behaviours.may_graduate(behaviour, turn.now):
        buttons = [
            button("Yes, always", "learn.policy", behaviour=behaviour.id, policy=Policy.AUTOMATIC),
            button("No, ask first", "learn.policy", behaviour=behaviour.id, policy=Policy.ASK).declining(),
        ]
        turn.say(
            f"Want me to always do this? I would set {escape(behaviour.label.lower())} without asking, "
            "and send you a receipt.",
            Face(behaviour.label, buttons, behaviour.id, asks=True),
        )


@capability.action("learn.dismiss")
def _dismiss(turn: Turn, offer: str) -> None:
    behaviour = suggestions.dismiss(turn.caller, offer, turn.now)
    is_silenced = behaviours.policy_of(behaviour, turn.now) is Policy.SILENCED
    turn.say("Dismissed." + f" {_line(turn, behaviour)}. /learn behaviours changes that." * is_silenced)


@capability.action("learn.take_back")
def _take_back(turn: Turn, offer: str, task: str, behaviour: str, policy: str) -> None:
    found = behaviours.get(turn.caller, behaviour)
    deleted = suggestions.take_back(turn.caller, offer, task, found, turn.now)
    _choose(turn, behaviour, policy, f"Deleted the reminder {quoted(deleted.title)}. " if deleted else "")


@capability.action("learn.stop")
def _stop(turn: Turn, offer: str, behaviour: str, policy: str) -> None:
    was_running = monitorings.take_back(turn.caller, offer, turn.now)
    _choose(turn, behaviour, policy, "Stopped. I still remember what you like. " * was_running)


@capability.action("learn.policy")
def _choose(turn: Turn, behaviour: str, policy: str, news: str = "") -> None:
    found = behaviours.get(turn.caller, behaviour)
    behaviours.choose(found, policy, turn.now)
    turn.say(f"{news}{_line(turn, found)}. /learn behaviours changes that.")


@capability.phrase(
    r"(?P<never>(?:don'?t|do not|never) (?:ever )?do (?:that|this|it) again|stop doing (?:that|this)"
    r"|stop (?:these|those) updates)|undo(?: that| it)?"
)
def _object_by_words(turn: Turn, never: str) -> bool:
    """Only in reply to what Troth did unasked, or straight after it."""
    card = next(iter(answering.within_reach(turn)), None)
    face = cards.face_of(card) if card and (turn.replied_to or not card.passed) else None
    for one in face.buttons if card and face else ():
        if card and face and one.args.get("policy") == (Policy.MUTED if never else Policy.ASK) and "offer" in one.args:
            answering.carry_out(turn, Press(card, face, one))
            return True
    return False


@capability.ahead_of("undo")
def _undo_by_command(turn: Turn, _: str) -> bool:
    return _object_by_words(turn, "")


@capability.action("learn.behaviours")
def show(turn: Turn, page: int = 1) -> None:
    turn.only_looked = True
    found = behaviours.listed(turn.caller)
    if not found:
        return turn.say("Nothing is automatic or muted. Each kind of offer is listed here once you have answered one.")
    paging = Page(len(found), page)
    shown = paging.numbered(found)
    lines = [f"{number}. {_line(turn, one)} _({behaviours.record_of(one)})_" for number, one in shown]
    buttons = [
        button(f"{label} {number}", "learn.policy", behaviour=one.id, policy=policy).kept()
        for number, one in shown
        for label, policy in behaviours.choices(one, turn.now).items()
    ]
    face = Face("behaviours", [*buttons, *paging.buttons("learn.behaviours")], "behaviours", menu=True, guarded=True)
    return turn.say("\n".join([f"**Automatic and muted behaviours**{paging.label}", *lines]), face)


def _line(turn: Turn, behaviour: Behaviour) -> str:
    policy = behaviours.policy_of(behaviour, turn.now)
    until = f" until {day(turn, behaviour.until)}" if policy is Policy.SILENCED and behaviour.until else ""
    return f"{escape(behaviour.label)}: **{policy}**{until}"
