"""/usage: what models have cost, and the caps on it."""

import re
from datetime import timedelta

from bot.chat.buttons import UNDO, menu
from bot.chat.capability import Capability, button, misused, more_in_help
from bot.chat.turn import Turn, first_word, tell
from core.agent.model import Spend
from core.agent.spending import CAPS, Scope
from core.delivery.cards import Button
from core.delivery.outbox import Message
from core.errors import Refusal
from core.people import accounts, admission, roles, tally
from core.schedule.timing import zone_text
from core.text import counted

capability = Capability()
_WHOSE = {"person": "Your", "guests": "The guests'", "install": "This Troth's"}
_AMOUNT = re.compile(
    r"(?P<sign>\$)? ?(?P<number>\d{1,3}(?:[, _]\d{3})+|\d{1,12}(?:\.\d{1,6})?)"
    r" ?(?P<times>k|m|million)? ?(?P<unit>tokens?|dollars?|usd|\$)?"
)
_FOR_ADMINS = """\
/usage cap person 200000 tokens (or off)
/usage cap install $5 (or guests)"""


def capped(turn: Turn, scope: Scope) -> str:
    """The answer to a message that needs a model, which also serves as the day's notice."""
    _is_news(turn, scope)
    if turn.person.role == roles.Role.GUEST:
        return "I can't chat any more today. Reminders still work, and you can say “talk to a person”."
    return _notice(turn, scope)


def announce_cap(turn: Turn, scope: Scope) -> None:
    if _is_news(turn, scope):
        turn.say(_notice(turn, scope))


@capability.command("usage", "See what models have cost", for_admins=_FOR_ADMINS, bare=r"cap .*")
def _command(turn: Turn, rest: str) -> None:
    turn = turn.step_aside()
    verb, rest = first_word(rest)
    scope, amount = first_word(rest)
    if not verb:
        _show(turn)
    elif verb == "cap" and (known := next((one for one in CAPS if one == scope), None)):
        _set_cap(turn, known, _read_cap(turn, known, amount.lower()))
    else:
        misused(turn, "usage")


def _show(turn: Turn, scope: Scope = "person", undo: Button | None = None) -> None:
    turn.only_looked = undo is None
    parts = [_account(turn, "person", "You")]
    if roles.is_admin(turn.person):
        parts += [_account(turn, "guests", "Guests")] if scope == "guests" or admission.OPEN.get() else []
        parts += [_account(turn, "install", "Everyone"), more_in_help("usage")]
    turn.say("\n\n".join(parts), menu("the cap", [], "usage", undo) if undo else None)


@capability.phrase(
    r"(?:(?:show|what(?:'s| is))(?: me)? )?my (?:usage|spending cap)|how many tokens have i used(?: today)?"
)
def _by_words(turn: Turn) -> None:
    _command(turn, "")


@capability.action("usage.cap")
def _set_cap(turn: Turn, scope: Scope, cap: dict[str, float | None]) -> None:
    undo = button(UNDO, "usage.cap", scope=scope, cap=CAPS[scope].get())
    CAPS[scope].set(turn.person, cap)
    _show(turn, scope, undo)


def _read_cap(turn: Turn, scope: Scope, amount: str) -> dict[str, float | None]:
    roles.require_admin(turn.person)
    cap, said = CAPS[scope].get(), _AMOUNT.fullmatch(amount)
    if amount == "off":
        cap = dict.fromkeys(cap)
    elif said and (said["sign"] or said["unit"]):
        number = float(re.sub("[, _]", "", said["number"])) * {None: 1, "k": 1e3}.get(said["times"], 1e6)
        cap = cap | {"tokens" if (said["unit"] or "").startswith("token") else "dollars": number}
    else:
        raise Refusal("Give the cap in tokens or dollars, such as 200000 tokens or $5, or say off.")
    return cap


def _account(turn: Turn, scope: Scope, whose: str) -> str:
    meter, cap = turn.meter, CAPS[scope].get()
    limits = [
        form.format(cap[unit])
        for unit, form in (("tokens", "{:,.0f} tokens"), ("dollars", "${:,g}"))
        if cap[unit] is not None
    ]
    return (
        f"**{whose}**\nToday: {_spend(meter.spent(scope))}\n"
        f"Last 30 days: {_spend(meter.since(scope, meter.day - timedelta(days=29)))}\n"
        f"Daily cap: {' or '.join(limits) or 'none'}"
    )


def _spend(spend: Spend) -> str:
    money = f", ${spend.dollars:,.4f}" if spend.dollars else ""
    return f"{counted(spend.tokens, 'token')} in {counted(spend.calls, 'call')}{money}"


def _notice(turn: Turn, scope: Scope) -> str:
    zone = zone_text(turn.install.default_zone)
    return (
        f"{_WHOSE[scope]} daily spending cap is reached, so I call no model until midnight ({zone}). "
        "Reminders still work; see /usage."
    )


def _is_news(turn: Turn, scope: Scope) -> bool:
    """The owner hears of a shared cap too, since it is theirs to raise."""
    owner, day = accounts.owner(), turn.meter.day
    if (
        scope != "person"
        and owner.id != turn.person.id
        and tally.add(f"cap:{owner.id}:{scope}:{day}", timedelta(days=2), turn.now) == 1
    ):
        tell(owner, Message(_notice(turn, scope), once=f"cap:{scope}:{day}"), turn.now)
    return tally.add(f"cap:{turn.person.id}:{scope}:{day}", timedelta(days=2), turn.now) == 1
