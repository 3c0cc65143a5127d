"""/leads: what Troth has said that it will check back on."""

import re
from dataclasses import asdict, replace
from typing import Any

from bot.chat.attention.checking import Checker
from bot.chat.buttons import LEAVE, decline, within_reach
from bot.chat.capability import Capability, Context, button, misused
from bot.chat.learning import wording as learning_words
from bot.chat.tasks import drafting, setting
from bot.chat.turn import Turn, first_word, quoted
from bot.chat.watches import setting as watching
from core.agent.claims import Fact
from core.agent.claims.subjects import subject
from core.agent.claims.wording import simplify
from core.agent.tools import Result
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.leads import leads
from core.leads.leads import Quest
from core.learning import switches
from core.schedule import grammar
from core.schedule.timing import moment_text
from core.text import counted, shorten
from core.watch.spec import Spec, Test, Wish
from models.agent import Agent
from models.attention import Lead

capability = Capability(workers=[Checker], sweeps=[leads.sweep])
_CUE = r"\b(?:yet|in stock|shipped|available|released|dropped|check (?:back|again)|keep checking)\b"
# A request that "not yet" could answer. After any other, the idea of checking back may be the page's own.
_AWAITS = re.compile(
    rf"(?i){_CUE}|\b(?:whether|status|let me know|(?:check|see|out|me) (?:if|when))\b"
    r"|(?:\A|[,.!?:] )(?:is|are|was|were|has|have|did|does|do(?! you)|will(?! you)|can i|when|where|any\w*)\b"
)
_WATCHABLE = {"read_page": ("web", Test.CHANGES), "read_feed": ("feed", Test.NEW_ITEM)}
LATER = capability.kit(
    "later",
    "check back when the answer is “not yet”",
    _CUE,
    lambda turn: turn.incoming is not None and not turn.caller.in_group,
)
_NO_THANKS = decline("No thanks", "I won't check back.")
_SETTLED = (
    r"(?:never ?mind,? )?(?:(?:it|that)(?:'s| is| has been)(?: all)? (?:sorted|settled|solved|resolved)(?: out)?"
    r"|(?:all )?sorted|i(?:'ve| have)? (?:already )?(?:got|bought|found|ordered) (?:it|one|them))(?: now| already)?"
)


@capability.tool(
    "If what you just read says “not yet”, have Troth read it again a few times and tell the person once it is so.",
    acts=True,
    kit=LATER,
    guards_itself=True,
    looking_for="What would settle it, in a few words",
    hours="Between checks; 24 if left out",
)
def check_back(turn: Turn, looking_for: str, hours: str = "24") -> Result:
    if not (hours.isdecimal() and len(hours) < 4 and int(hours) in leads.HOURS):
        raise Refusal(f"hours is a whole number from {leads.HOURS[0]} to {leads.HOURS[-1]}.")
    tool, arguments = _last_reading(turn)
    looking_for = shorten(turn.exposure.without_made_up_links(looking_for), leads.LONGEST)
    quest = Quest(shorten(turn.exposure.asked, leads.LONGEST), looking_for, tool, arguments, turn.place.chat.id)
    if switches.model_of(turn.person, turn.install.models) is None:
        _offer_other_ways(turn, quest, int(hours))
        return Result("Not set: checking back is off, and the person has been shown why. Promise nothing.", acted=True)
    if not _AWAITS.search(turn.exposure.asked):
        buttons = [button("Check back", "lead.start", quest=asdict(quest), hours=int(hours)), _NO_THANKS]
        turn.say(f"Shall I check back for {quoted(looking_for)}?", Face(quest.asked, buttons, asks=True, guarded=True))
        return Result("Not set: the person has been asked whether they want it. Promise nothing.", acted=True)
    lead = _start(turn, quest, int(hours))
    return Result("Set, and the person has been told so.", [_fact(turn, lead, is_new=True)], acted=True)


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
    return Context(lines and f"Troth is checking back on:{lines}", [_fact(turn, lead) for lead in found])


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


@capability.action("lead.start")
def _agree(turn: Turn, quest: dict[str, Any], hours: int) -> None:
    _start(turn, Quest(**quest), hours)


@capability.action("lead.watch")
def _watch(turn: Turn, tool: str, url: str) -> None:
    source, test = _WATCHABLE[tool]
    watching.begin(turn, watching.draft_of(turn, Wish(Spec(source, url, test))))


@capability.action("lead.turn_on")
def _turn_on(turn: Turn, quest: dict[str, Any], hours: int) -> None:
    switches.switch(turn.person, turn.now, on=True)
    if switches.MODEL.get(turn.person) == switches.OFF:
        switches.choose_model(turn.person, switches.SAME, turn.install.models, turn.now)
    _start(turn, Quest(**quest), hours, "Learn about me is on; /learn changes that. ")


@capability.action("lead.remind")
def _remind(turn: Turn, asked: str, hours: int) -> None:
    reading = grammar.read_time(f"in {hours} hours", turn.asked_at)
    assert reading is not None
    setting.follow(turn, drafting.from_message(turn, f"check again: {asked}"), reading)


def _open(turn: Turn) -> list[Lead]:
    """Those who never set learning up, as most, cost no query."""
    return leads.of(turn.person) if switches.LEARNS.get(turn.person) is not None and not turn.caller.in_group else []


def _last_reading(turn: Turn) -> tuple[str, dict[str, Any]]:
    """Only this turn's: an earlier one may have been about something else."""
    for call in reversed(replace(turn.exposure, past=()).calls_read):
        offer = turn.install.face.offer(turn, call["name"])
        if offer.repeatable:
            return offer.tool.name, offer.tool.read_arguments(call["arguments"])
    raise Refusal("There is nothing to read again. Read the source now, with a tool that only reads.")


def _start(turn: Turn, quest: Quest, hours: int, opening: str = "") -> Lead:
    lead = leads.start(turn.caller, quest, hours, turn.install.models, turn.now)
    assert lead.next_at is not None
    turn.say(
        f"{opening}I'll check back for {quoted(quest.looking_for)} {moment_text(lead.next_at, turn.zone, turn.now)}, "
        f"up to {leads.CHECKS} times in all. You'll hear from me only if it is so.",
        Face(quest.asked, [button("Dismiss", "lead.dismiss", lead=lead.id)], subject=lead.id),
    )
    return lead


def _offer_other_ways(turn: Turn, quest: Quest, hours: int) -> None:
    cause = "its reflection model is Off" if switches.is_on(turn.person) else "Learn about me is off"
    chosen = switches.MODEL.get(turn.person)
    model = switches.coordinator_model(turn.install.models) if chosen in (switches.OFF, switches.SAME) else chosen
    if quest.tool in _WATCHABLE:
        watch = [button("Watch it instead", "lead.watch", tool=quest.tool, url=quest.arguments["url"])]
        other_way = "I can watch it instead, and tell you of every change."
    else:
        watch, other_way = [], "If it has a web address, I can watch that instead: say “tell me when ADDRESS changes”."
    buttons = [
        *[button("Turn on and check back", "lead.turn_on", quest=asdict(quest), hours=hours)] * (model is not None),
        *watch,
        button("Remind me instead", "lead.remind", asked=quest.asked, hours=hours),
        _NO_THANKS,
    ]
    turn.say(
        f"I could check back for {quoted(quest.looking_for)}, but {cause}, so I won't. {other_way}\n\n"
        + (learning_words.what_turning_on_means(turn, model) if model else ""),
        Face(quest.asked, buttons, asks=True, guarded=True),
    )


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


def _fact(turn: Turn, lead: Lead, *, is_new: bool = False) -> Fact:
    at = lead.next_at and lead.next_at.astimezone(turn.zone)
    return Fact(_title(lead), at, deed="set" if is_new else None, is_watch=True)
