"""/leads: what Troth has said that it will check back on."""

from bot.chat.attention.checking import Checker
from bot.chat.buttons import LEAVE, within_reach
from bot.chat.capability import Capability, Context, button, misused
from bot.chat.turn import Turn, first_word, quoted
from core.agent.claims import Fact
from core.agent.claims.subjects import subject
from core.agent.claims.wording import simplify
from core.agent.tools import Result
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.leads import leads
from core.learning import switches
from core.schedule.timing import moment_text
from core.text import counted, shorten
from models.agent import Agent
from models.attention import Lead

capability = Capability(workers=[Checker], sweeps=[leads.sweep])
_SETTLED = (
    r"(?:never ?mind,? )?(?:(?:it|that)(?:'s| is| has been)(?: all)? (?:sorted|settled|solved|resolved)(?: out)?"
    r"|(?:all )?sorted|i(?:'ve| have)? (?:already )?(?:got|bought|found|ordered) (?:it|one|them))(?: now| already)?"
)


@capability.tool(
    "Stop checking back on something that is settled.",
    acts=True,
    guards_itself=True,
    applies=lambda turn: bool(_open(turn)),
    number="Its number",
)
def dismiss_lead(turn: Turn, number: str) -> Result:
    if turn.exposure.readings:
        raise Refusal("Only the person can settle it, and not something that was read.")
    [lead] = _numbered(turn, number)
    _dismiss(turn, lead.id)
    return Result("Dismissed.", [Fact(leads.quest_of(lead).asked, None, deed="deleted")], acted=True)


@capability.context
def _checking_on(turn: Turn, _: Agent) -> Context:
    """By the person's own words, since the model's were written after it had read outside text."""
    found = _open(turn)
    lines = "".join(f"\n{number}. “{leads.quest_of(lead).asked}”" for number, lead in enumerate(found, start=1))
    return Context(lines and f"Troth is checking back on:{lines}", [fact_of(turn, lead) for lead in found])


@capability.command("leads", "What I'm checking back on", usage="/leads dismiss 1", bare=r"dismiss .*")
def _command(turn: Turn, rest: str) -> None:
    turn = turn.step_aside()
    match first_word(rest):
        case ("" | "list", _):
            _show(turn)
        case ("dismiss" | "stop" | "cancel", which):
            _dismiss_among(turn, _numbered(turn, which) if which.lstrip("#").isdecimal() else _about(turn, which))
        case _:
            misused(turn, "leads")


@capability.phrase(
    r"(?:(?:show|list)(?: me)? )?my leads|what are you (?:checking(?: back)?|following up) on(?: for me)?"
)
def _by_words(turn: Turn) -> None:
    _command(turn, "")


@capability.phrase(
    r"(?:you can )?(?:stop|quit|no need to keep) checking(?: back)?(?: (?:on|for|about))?(?: (?P<what>.+?))??"
    r"|(?:never ?mind|forget)(?: about)? the (?P<other>.+?)"
)
def _stop_by_words(turn: Turn, what: str, other: str) -> bool:
    found = _about(turn, what or other)
    if found:
        _dismiss_among(turn, found)
    return bool(found)


@capability.phrase(_SETTLED)
def _settled(turn: Turn) -> bool:
    """Only in reply to the lead's card, or straight after it. Elsewhere the model knows better what "it" is."""
    card = next(iter(within_reach(turn)), None)
    found = [lead for lead in _open(turn) if card and card.subject == lead.id and (turn.replied_to or not card.passed)]
    if found:
        _dismiss(turn, found[0].id)
    return bool(found)


@capability.action("lead.dismiss")
def _dismiss(turn: Turn, lead: str) -> None:
    quest = leads.dismiss(turn.caller, lead, turn.now)
    turn.say(f"Dismissed. I'll say no more about {quoted(quest.asked, 80)}.")


def _open(turn: Turn) -> list[Lead]:
    """Those who never set learning up, as most, cost no query."""
    return leads.of(turn.person) if switches.LEARNS.get(turn.person) is not None and not turn.caller.in_group else []


def _show(turn: Turn) -> None:
    turn.only_looked = True
    found = _open(turn)
    if not found:
        turn.say("I'm not checking back on anything. When an answer is “not yet”, ask me to check back.")
        return
    lines, buttons = ["**Checking back on**"], []
    for number, lead in enumerate(found, start=1):
        quest = leads.quest_of(lead)
        state = "It has news; see /activity"
        if lead.next_at:
            left = counted(leads.CHECKS - lead.checks, "check")
            state = f"Next {moment_text(lead.next_at, turn.zone, turn.now)}, {left} left"
        lines.append(f"{number}. {escape(quest.looking_for)}, as you asked {quoted(quest.asked, 60)}. {state}.")
        buttons.append(button(f"Dismiss {number}", "lead.dismiss", lead=lead.id).kept())
    turn.say("\n".join(lines), Face("leads", buttons, subject="leads", menu=True))


def _dismiss_among(turn: Turn, found: list[Lead]) -> None:
    if not found:
        raise Refusal("I'm not checking back on that. /leads shows what I am.")
    if len(found) == 1:
        return _dismiss(turn, found[0].id)
    buttons = [button(shorten(leads.quest_of(lead).looking_for, 40), "lead.dismiss", lead=lead.id) for lead in found]
    return turn.say("Which shall I stop checking on?", Face("leads", [*buttons, LEAVE], asks=True))


def _numbered(turn: Turn, typed: str) -> list[Lead]:
    found = [lead for number, lead in enumerate(_open(turn), start=1) if str(number) == typed.strip("#. ")]
    if not found:
        raise Refusal("There is no lead with that number. /leads lists them.")
    return found


def _about(turn: Turn, words: str) -> list[Lead]:
    """With no words that say which, all of them."""
    wanted = subject(simplify(words))
    return [lead for lead in _open(turn) if wanted <= subject(simplify(_title(lead)))]


def _title(lead: Lead) -> str:
    quest = leads.quest_of(lead)
    return f"{quest.looking_for} {quest.asked}"


def fact_of(turn: Turn, lead: Lead, *, is_new: bool = False) -> Fact:
    at = lead.next_at and lead.next_at.astimezone(turn.zone)
    return Fact(_title(lead), at, deed="set" if is_new else None, is_watch=True)
