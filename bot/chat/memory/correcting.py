"""Putting right what is remembered of a person, or adding to it, in their own words."""

import re

from bot.chat.buttons import LEAVE, UNDO, backs_out
from bot.chat.capability import Capability, button
from bot.chat.memory import capturing, consenting, pointing, wording
from bot.chat.turn import Turn
from core.agent import agents
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.memory import consent, reading, rights, schemas, values
from core.memory.fields import Field, Type
from core.memory.values import Origin, Statement
from core.text import shorten

capability = Capability()


@capability.phrase(r"(?:correct|change|update|fix|set) my (?P<rest>.+?(?: to|:) .+?)", longest=400)
def _correct_by_words(turn: Turn, rest: str) -> bool:
    return not turn.caller.in_group and as_typed(turn, rest, wholly_named=True)


@capability.phrase(r"(?:add|put) (?P<items>.+?) (?:to|on|in) my (?:list of )?(?P<name>.+?)(?: list)?", longest=400)
def _add_by_words(turn: Turn, items: str, name: str) -> bool:
    if turn.caller.in_group or items.lower() in ("it", "that", "this", "them", "those", "these"):
        return False
    field = pointing.field_named(_offered(turn), name)
    if field is None or field.type is not Type.LIST or not pointing.is_whole_name(field, name):
        return False
    _enter(turn, field, items.strip('"“”'))
    return True


def as_typed(turn: Turn, text: str, *, wholly_named: bool = False, adds: bool = False) -> bool:
    """With `adds`, a value for a list is one more item."""
    agent, offered = agents.current(turn.person), _offered(turn)
    split = _name_and_value(text, [*offered, *(one.field for one in values.of(turn.caller, turn.now))])
    if split is None:
        return False
    name, typed = split[1], split[2].strip(' "“”')
    field, found = pointing.field_named(offered, name), pointing.named(turn, name)
    if wholly_named and not pointing.is_whole_name(field or (found[0].field if found else None), name):
        return False  # "change my appointment to Friday" is not about the field "Best time for appointments"
    if len(found) > 1 and field is not None and field.type is not Type.LIST:
        found = [one for one in found if one.agent == agent and one.field.key == field.key]
    is_added = adds and pointing.is_whole_name(field, name)
    if field and (not found or (field.type is Type.LIST and (is_added or len(_items(field, typed)) > 1))):
        _enter(turn, field, typed)
    elif len(found) == 1:
        _correct(turn, typed, found[0].id)
    elif found:
        buttons = [button(shorten(one.shown, 30), "memory.correct", text=typed, memory=one.id) for one in found[:8]]
        turn.say(
            "Which one is to be corrected?", Face("memory", [*buttons, LEAVE], rights.subject(turn.person), asks=True)
        )
    return bool(found or field)


def _name_and_value(text: str, fields: list[Field]) -> re.Match[str] | None:
    """The longest name of a field and what follows it. Else "NAME: VALUE", "OLD ITEM to NEW ITEM" or "WORD VALUE"."""
    names = sorted({name for one in fields for name in (one.label, one.key)}, key=len, reverse=True)
    spellings = [r"[\s_]+".join(map(re.escape, re.split(r"[\s_]+", name))) for name in names]
    forms = [rf"({one})(?:\s*[:=]| to\b| is\b|\s)\s*(.*)" for one in spellings]
    forms += [r"(.+?)(?::| to | is |=)\s*(.+)", r"(\S+)\s+(.+)"]
    found = next(filter(None, (re.fullmatch(f"(?is)(?:my )?{form}", text) for form in forms)), None)
    is_only_a_name = any(re.fullmatch(f"(?i)(?:my )?{one}", text) for one in spellings)
    return found if found and found[2] and not is_only_a_name else None


def _offered(turn: Turn) -> list[Field]:
    return list(consent.offered(schemas.in_force(agents.current(turn.person), turn.person)))


def _items(field: Field, typed: str) -> list[str]:
    """An option is one item, whatever is in its name."""
    if field.type is not Type.LIST or typed.casefold() in map(str.casefold, field.options):
        return [typed]
    *first, last = map(str.strip, re.split(r"(?:[;\n]|,(?!\d))\s*", typed))
    ending = re.split(r"(?i)(?:^| )and ", last, maxsplit=1) if first else [last]  # "rock and roll" alone is one
    return [item for item in (*first, *ending) if item] or [typed]


def _enter(turn: Turn, field: Field, typed: str) -> None:
    agent = agents.current(turn.person)
    if field in consent.allowed(turn.person, agent, schemas.in_force(agent, turn.person)):
        items = {reading.value_of(field, item).casefold(): item for item in _items(field, typed)}.values()
        statements = [
            Statement(field.key, reading.value_of(field, item), item, turn.channel.title, Origin.ENTERED)
            for item in items
        ]
        capturing.keep(turn, agent, statements, turn.now)
    elif turn.person.memory_paused:
        raise Refusal("Remembering is paused, so I haven't kept that. /resume starts it again.")
    else:
        turn.say("I haven't kept that, as you haven't agreed to it. If you do, tell me again.")
        consenting.offer(turn, agent.id)


@capability.action("memory.ask_value")
def _ask_value(turn: Turn, memory: str) -> None:
    found = values.get(turn.caller, memory, turn.now)
    buttons = [button(option, "memory.correct", text=option, memory=memory) for option in found.field.options[:8]]
    awaits = button("", "memory.answer", memory=memory)
    turn.say(
        f"What should {escape(found.field.label)} be?",
        Face("memory", [*buttons, LEAVE], rights.subject(turn.person), asks=True, awaits=awaits),
    )


@capability.action("memory.answer")
def _answer(turn: Turn, text: str, memory: str) -> bool:
    """Only the very next message, and not a question, is taken for the value."""
    if text.endswith("?") or (turn.answering and turn.answering.passed):
        return False
    if backs_out(text):
        turn.say("Nothing was changed.")
    else:
        _correct(turn, text, memory)
    return True


@capability.action("memory.correct")
def _correct(turn: Turn, text: str, memory: str) -> None:
    old = values.get(turn.caller, memory, turn.now)
    new = rights.correct(turn.caller, memory, text, turn.channel.title, turn.now)
    undo = button(UNDO, "memory.correct", text=old.statement.value, memory=new.id)
    turn.say(f"Corrected. {wording.line([new])}", Face("memory", [undo], rights.subject(turn.person, "kept")))
