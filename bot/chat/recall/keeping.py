"""/recall's settings: how long history is kept, deleting it, and consent to a provider of meaning."""

import re

from bot.chat.buttons import UNDO, confirm
from bot.chat.capability import Capability, button
from bot.chat.recall.kit import is_personal
from bot.chat.turn import Turn
from core.delivery.cards import Face
from core.delivery.markdown import escape, prose
from core.errors import Refusal
from core.recall import choices, report, retention
from core.recall.librarian import Librarian
from core.text import counted

capability = Capability()
_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}
_COUNTS = {word: count for count, word in enumerate(["one", "two", "three", "four", "five", "six"], start=1)}
_SPAN = rf"(?:(?P<count>\d{{1,6}}|an?|{'|'.join(_COUNTS)}) ?)?(?P<unit>d(?:ays?)?|w(?:eeks?)?|m(?:onths?)?|y(?:ears?)?)"
_HISTORY = r"(?:(?:my|our|the|any) )?(?:(?:chat|conversation|message) )?history"
_WHAT = "**Recall** searches our conversations, your notes and what I remember, by words, meaning and date."


def understood(turn: Turn, rest: str) -> bool:
    """Whether this was a setting. "keep the receipt" is something to search for."""
    rest = " ".join(rest.lower().split()).rstrip(".!")
    if rest in ("", "settings", "keep"):
        _overview(turn.step_aside())
    elif span := re.fullmatch(rf"keep (?:history )?(?:for )?(?:{_SPAN}|none|nothing|no history|off|0)", rest):
        _keep_by_words(turn, **span.groupdict(""))
    elif re.fullmatch(r"keep (?:history )?(?:for ?)?(?:ever|always|-?[\d.]+(?: \w+)?)", rest):
        raise Refusal(f"Give a period of up to {retention.LONGEST_DAYS // 365} years, such as /recall keep 90 days.")
    elif rest in ("clear", "clear history"):
        _ask_to_clear(turn)
    elif rest == "meaning on":
        _ask_meaning(turn.step_aside())
    elif rest == "meaning off":
        _set_meaning(turn.step_aside(), _provider(turn), agrees=False)
    else:
        return False
    return True


def notice(turn: Turn) -> str:
    """In plain text."""
    days = choices.days_kept(turn.person)
    if days and not is_personal(turn):
        return "This agent's conversations are not kept for recall."
    return f"{report.period(days)} /recall keep changes that."


def _overview(turn: Turn) -> None:
    turn.only_looked = True
    choices.require_own(turn.caller)
    choices.record(turn.person, is_told=True)
    embedder = turn.install.crew.of(Librarian).embedder
    if embedder is None:
        meaning = "Meaning is off on this install."
    elif embedder.provider is None:
        meaning = "Meaning comes from a model on this machine, so nothing is sent anywhere."
    else:
        state, other = ("on", "off") if choices.answer_to(turn.person, embedder.provider) else ("off", "on")
        meaning = f"{report.what_is_sent(embedder.provider)} That is {state}; /recall meaning {other} changes it."
    how_to = turn.install.face.commands["recall"].how_to(turn.person)
    turn.say(f"{_WHAT} {how_to}\n\n{prose(f'{notice(turn)} {meaning}')}")


@capability.phrase(
    rf"(?:only )?keep {_HISTORY} for (?:only )?{_SPAN}|(?:(?:don't|do not|never) keep|stop keeping) {_HISTORY}"
    r"|keep no history"
)
def _keep_by_words(turn: Turn, count: str, unit: str) -> None:
    turn = turn.step_aside()
    number = int(count) if count.isdecimal() else _COUNTS.get(count.lower(), 1)
    days = number * _DAYS.get(unit[:1].lower(), 0)
    days = number // 12 * 365 if unit[:1].lower() == "m" and number % 12 == 0 else days
    if lost := retention.lost_by_keeping(turn.caller, days, turn.now):
        question = f"That deletes {counted(lost, 'exchange')} from your history now. Go ahead?"
        confirm(turn, question, button("Delete them", "recall.keep", days=days), "history")
    else:
        before = choices.days_kept(turn.person)
        retention.keep_for(turn.caller, days, turn.now)
        turn.say(report.period(days), Face("history", [button(UNDO, "recall.keep_again", days=before)]))


@capability.action("recall.keep_again")
def _keep_again(turn: Turn, days: int) -> None:
    _keep_by_words(turn, str(days), "days")


@capability.action("recall.keep")
def _keep(turn: Turn, days: int) -> None:
    retention.keep_for(turn.caller, days, turn.now)
    turn.say(f"Deleted. {report.period(days)}")


@capability.phrase(rf"(?:clear|delete|erase|forget|wipe) (?:all )?(?:of )?{_HISTORY}")
def _ask_to_clear(turn: Turn) -> None:
    turn = turn.step_aside()
    count = counted(retention.lost_by_keeping(turn.caller, 0, turn.now), "exchange")
    question = f"Delete your history of {count}, and our recent conversation? Your notes stay."
    confirm(turn, question, button("Delete history", "recall.clear"), "history")


@capability.action("recall.clear")
def _clear(turn: Turn) -> None:
    retention.clear(turn.caller, turn.now)
    turn.say("Your history is deleted.")


@capability.action("recall.ask_meaning")
def _ask_meaning(turn: Turn) -> None:
    provider = _provider(turn)
    buttons = [
        button("Yes, send them", "recall.meaning", provider=provider, agrees=True),
        button("No", "recall.meaning", provider=provider, agrees=False).declining(),
    ]
    turn.say(f"{escape(report.what_is_sent(provider))} Do you agree?", Face("meaning", buttons, asks=True))


@capability.action("recall.meaning")
def _set_meaning(turn: Turn, provider: str, agrees: bool) -> None:
    choices.answer(turn.caller, provider, agrees=agrees)
    turn.say(
        "Meaning is on from your next search. /recall meaning off ends that."
        if agrees
        else f"I'll search by words alone, and send {escape(provider)} nothing for it."
    )


def _provider(turn: Turn) -> str:
    embedder = turn.install.crew.of(Librarian).embedder
    if embedder is None or embedder.provider is None:
        raise Refusal("Recall sends nothing anywhere here, so there is nothing to choose. The owner sets its model.")
    return embedder.provider
