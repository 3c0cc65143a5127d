"""/forget, /pause, /resume, /export and /erase."""

import difflib
import re
from functools import partial

from bot.chat.buttons import LEAVE, UNDO, confirm, decline
from bot.chat.capability import Capability, button
from bot.chat.handoff import Deferred
from bot.chat.memory import asking, consenting, pointing, traces, wording
from bot.chat.tasks import listing
from bot.chat.turn import Turn
from core.agent import agents
from core.delivery import chats
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.delivery.messages import File
from core.errors import Refusal
from core.learning import switches
from core.memory import belongings, clean_slate, consent, erasure, export, rights, schemas, values
from core.memory.values import Memory
from core.people.roles import Caller, Role
from core.recall import history, scrubbing
from core.text import counted, shorten

capability = Capability()
LARGEST_EXPORT = 10 * 1024 * 1024  # in chat
_MOST_CHOICES = 20
_MY_DATA = r"(?:all )?(?:of )?(?:my (?:personal )?(?:data|information|info|details|memory|memories))"
_ALL_YOU_KNOW = r"(?:everything|all|what) (?:that )?you(?:'ve| have)? (?:know|remember|have|hold|stored|keep)"
_EVERYTHING = rf"(?:{_MY_DATA}|(?:everything|all of it|{_ALL_YOU_KNOW})(?: (?:about|on|of) me)?|(?:all )?about me)"
_USAGE = """\
/forget home city (or a value, something that I learned, or words from a note or a message)
/forget conversation"""


@capability.command("forget", "Forget one thing about you", usage=_USAGE, addressed=".*", role=Role.GUEST)
def _forget_command(turn: Turn, name: str) -> None:
    turn = turn.step_aside()
    if re.fullmatch(rf"(?i){_EVERYTHING}|all|me", name):
        _erase_command(turn, "")
    elif pointing.CONVERSATION.fullmatch(name):
        _clear(turn)
    elif not name:
        _choose(turn)
    elif found := _surely_meant(turn, name):
        _forget(turn, [one.id for one in found])
    elif found := pointing.named(turn, name) or _spelt_like(turn, name):
        _offer(turn, found)
    elif own := re.fullmatch(r"(?i)(?:all )?(?:my )?(project|goal|note)s?", name):
        noun = own[1].lower()
        turn.say(f"Your {noun}s are kept apart from what I remember. /{noun}s lists them, and each can be deleted.")
    else:
        traces.look_for(turn, name)


def _surely_meant(turn: Turn, name: str) -> list[Memory]:
    """Forgetting has no Undo, so it takes the name of a field or a value. Of several, each has to be that."""

    def meant(part: str) -> list[Memory]:
        found = [
            one
            for one in pointing.named(turn, part)
            if pointing.is_whole_name(one.field, part) or set() < _stems(one.shown) <= _stems(part)
        ]
        return found if len({one.field.key for one in found}) == 1 else []

    each = [meant(part) for part in re.split(r"(?i),? and |, | & ", name)]
    return [one for found in each for one in found] if all(each) else meant(name)


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w+", text.casefold())}


def _spelt_like(turn: Turn, name: str) -> list[Memory]:
    words = [word for word in _stems(name) if len(word) > 3]
    return [
        one
        for one in values.of(turn.caller, turn.now)
        if words
        and all(
            difflib.get_close_matches(word, _stems(f"{one.field.label} {one.shown}"), cutoff=0.75) for word in words
        )
    ]


@capability.phrase(
    r"forget (?:about )?(?P<name>(?:my|that i(?:'m)?|i(?:'m)?|where i|what i) .+?|(?:our|this) (?:conversation|chat))"
    r"|(?:forget (?:about )?|(?:delete|remove|erase) my )(?P<maybe>.+?)(?: from (?:your |my )?memory)?"
)
def _forget_by_words(turn: Turn, name: str, maybe: str) -> bool:
    if re.search(r"(?i)\b(?:reminder|task|alarm|timer|routine|briefing)s?\b", name or maybe):
        return False
    if name:
        _forget_command(turn, name)
        return True
    if maybe.lower() in ("that", "this", "it"):
        found = pointing.that(turn) if maybe.lower() != "it" else []
    else:
        named = asking.named(turn, maybe)
        found = [one for one in named if pointing.is_whole_name(one.field, maybe) or one.shown.lower() == maybe.lower()]
    if found:
        _forget_or_ask(turn.step_aside(), found)
    return bool(found)


@capability.phrase(r"(?:remove|delete|drop|take) (?P<item>.+?) (?:from|off|out of) my (?P<name>.+?)(?: list)?")
def _forget_an_item(turn: Turn, item: str, name: str) -> bool:
    items = [one for one in asking.named(turn, name) if pointing.is_whole_name(one.field, name)]
    if found := [one.id for one in items if _stems(one.shown) == _stems(item)]:
        _forget(turn.step_aside(), found)
    elif items:
        _offer(turn.step_aside(), items)
    return bool(items)


def _forget_or_ask(turn: Turn, found: list[Memory]) -> None:
    if len({one.field.key for one in found}) == 1:
        _forget(turn, [one.id for one in found])
    else:
        _offer(turn, found)


@capability.action("memory.choose")
def _choose(turn: Turn) -> None:
    found = values.of(turn.caller, turn.now)
    if not found:
        raise Refusal("I remember nothing about you, so there is nothing to forget.")
    _offer(turn, found)


def _offer(turn: Turn, found: list[Memory]) -> None:
    buttons = [
        button(shorten(f"{one.field.label}: {one.shown}", 50), "memory.forget", memories=[one.id])
        for one in found[:_MOST_CHOICES]
    ]
    turn.say(
        "Which shall I forget?" + " For another, name it: /forget and its words." * (len(found) > _MOST_CHOICES),
        Face("forgetting", [*buttons, LEAVE], rights.subject(turn.person), asks=True),
    )


@capability.action("memory.forget")
def _forget(turn: Turn, memories: list[str]) -> None:
    """There is no Undo, and the answer does not repeat the value: either would mean keeping it."""
    gone = rights.forget(turn.caller, memories, turn.now)
    left = {one.field.key for one in values.of(turn.caller, turn.now)}
    labels = [
        "one of " * (items[0].field.key in left) + f"**{escape(items[0].field.label)}**"
        for items in wording.by_field(gone)
    ]
    turn.say(f"Forgotten: {', '.join(labels)}. Our talk starts afresh too, so that it can't come back.")


@capability.action("memory.clear")
def _clear(turn: Turn) -> None:
    rights.forget_conversation(turn.person, turn.now)
    text = "I've cleared our recent conversation."
    if left := history.count(turn.person):
        text += (
            f" Your history still has {counted(left, 'other exchange')}. /forget and a few words finds those that "
            "hold them, and /recall clear deletes them all."
        )
    turn.say(text)


@capability.command("pause", "Stop remembering things about you", role=Role.GUEST)
def _pause_command(turn: Turn, rest: str) -> None:
    if rest.lower() in ("", "memory", "remembering"):
        _pause(turn.step_aside(), paused=True)
    else:
        listing.command(turn, f"pause {rest}")


@capability.command("resume", "Start remembering again", role=Role.GUEST)
def _resume_command(turn: Turn, rest: str) -> None:
    if rest.lower() in ("", "memory", "remembering"):
        _pause(turn.step_aside(), paused=False)
    else:
        listing.command(turn, f"resume {rest}")


@capability.phrase(
    r"(?:(?P<pause>stop|pause|quit|don't|do not|turn off)"
    r"|(?:you (?:can|may) )?(?:resume|start|unpause|turn on|keep))"
    r" (?:(?:remember(?:ing)?(?: (?:things|anything|stuff|details|information))?(?: (?:about )?me)?)"
    r"|(?:stor(?:e|ing)|sav(?:e|ing)|keep(?:ing)?)"
    r" (?:(?:things|anything|data|information) about me|my (?:data|details))"
    r"|(?:my |your )?memory)(?: again| any ?more| for now)?"
    r"|you (?:can|may) remember (?:things )?(?:about me)?(?: ?again)?"
)
def _pause_by_words(turn: Turn, pause: str) -> bool:
    if turn.words.casefold().strip(" .!") in ("don't remember", "do not remember", "don’t remember"):
        return False  # an answer to a question
    _pause(turn.step_aside(), paused=bool(pause))
    return True


@capability.action("memory.pause")
def _pause(turn: Turn, paused: bool) -> None:
    agent = agents.current(turn.person)
    schema = schemas.in_force(agent, turn.person)
    is_a_change = paused != turn.person.memory_paused
    rights.pause(turn.person, paused=paused)
    face = Face("remembering", [button(UNDO, "memory.pause", paused=not paused)], "pausing") if is_a_change else None
    if paused:
        turn.say(
            "Paused. I'll neither use what I remember about you nor add to it, though I still follow the talk "
            "at hand. Nothing is erased; /erase does that, and /resume ends the pause.",
            face,
        )
    elif consent.offered(schema) and not consent.allowed(turn.person, agent, schema):
        consenting.offer(turn, agent.id)
    else:
        off = "It isn't paused now, but this agent's memory is off." + " /fields turns it on." * agents.may_edit(
            turn.person
        )
        turn.say("Remembering is on again." if schema.on or switches.applies(turn.caller, agent) else off, face)


@capability.command("export", "Download all that I hold of yours", role=Role.GUEST)
def _export(turn: Turn, _: str) -> None:
    def send(later: Turn, file: File) -> None:
        later = later.step_aside()
        later.only_looked = True
        export.require_current(turn.person, later.person)
        if len(file.data) > LARGEST_EXPORT:
            raise Refusal("Your copy is over 10 MB, which is too large for chat. Download it from the web page: /web")
        later.say("Here is a copy of all that I hold of yours.", file=file, about=later.person)

    raise Deferred(partial(export.copy_for, turn.install.store, turn.step_aside().caller, turn.now), send)


@capability.phrase(
    r"(?:(?:i(?: want| need|'d like| would like)|can i (?:get|have)|give me|send me|download|export)"
    rf"(?: to (?:download|export))? )(?:a copy of {_EVERYTHING}|{_MY_DATA})"
    rf"|download a copy|(?:download|export) {_EVERYTHING}"
)
def _export_by_words(turn: Turn) -> None:
    _export(turn, "")


@capability.command("erase", "Erase all that I hold of yours", role=Role.GUEST)
def _erase_command(turn: Turn, _: str) -> None:
    besides = belongings.warning(turn.person)
    question = (
        "Erase everything? That is all that I remember about you, our conversations, your messages in groups and your "
        "tasks' results. I'll ask separately about any reminders."
        + (besides and f"\n\n**{besides}** /export gives you a copy first.")
    )
    confirm(turn.step_aside(), question, button("Erase everything", "memory.erase"), "erasing")


@capability.phrase(
    rf"(?:i(?: want|'d like| would like) (?:you )?to )?(?:(?:erase|forget|wipe) (?:{_EVERYTHING}|me)"
    rf"|(?:delete|remove|clear) (?:{_MY_DATA}|{_ALL_YOU_KNOW}(?: (?:about|on|of) me)?|everything (?:about|on) me))"
)
def _erase_by_words(turn: Turn) -> None:
    _erase_command(turn, "")


@capability.action("memory.erase")
def _erase(turn: Turn) -> None:
    if scrubbing.is_long(turn.person):
        raise Deferred(partial(scrubbing.clear, turn.install.store, turn.person.id))
    count = clean_slate.begin(turn.person, turn.now)
    turn.caller = Caller(turn.person, chats.enter(turn.place.address))
    text = f"Erased, along with the key that your memory was sealed with. {erasure.WHAT_STAYS} {erasure.OUT_OF_REACH}"
    if count:
        buttons = [button("Delete those too", "memory.erase_scheduled"), decline("Keep them", "They stay as they are.")]
        text += f"\n\nYou still have {counted(count, 'thing')} set, such as reminders or watches. Delete those too?"
        turn.say(text, Face("erasing", buttons, asks=True))
    else:
        turn.say(text)


@capability.action("memory.erase_scheduled")
def _erase_scheduled(turn: Turn) -> None:
    clean_slate.finish(turn.person, turn.install.channels, turn.now)
    turn.say("Your reminders, tasks, routines and watches are erased too.")


capability.listeners += asking.capability.listeners  # last: it hands what it has reworded to those above
