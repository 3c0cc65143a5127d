"""When the answer is “not yet”: promising to check back, or offering another way where that is off."""

import re
from dataclasses import asdict, replace
from typing import Any

from bot.chat.attention.leads import fact_of
from bot.chat.buttons import decline
from bot.chat.capability import Capability, button
from bot.chat.learning import wording as learning_words
from bot.chat.tasks import drafting, setting
from bot.chat.turn import Turn, quoted
from bot.chat.watches import setting as watching
from core.agent.tools import Result
from core.delivery.cards import Face
from core.errors import Refusal
from core.leads import leads
from core.leads.leads import Quest
from core.learning import switches
from core.schedule import grammar
from core.schedule.timing import moment_text
from core.text import shorten
from core.watch.spec import Spec, Test, Wish
from models.attention import Lead

capability = Capability()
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
    return Result("Set, and the person has been told so.", [fact_of(turn, lead, is_new=True)], acted=True)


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
