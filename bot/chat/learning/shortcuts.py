"""Shortcuts: making one by hand, listing them, and their hold on later turns."""

import re
from dataclasses import replace
from datetime import timedelta

from bot.chat.buttons import UNDO
from bot.chat.capability import Capability, Offer, button
from bot.chat.paging import Page
from bot.chat.turn import Turn, first_word
from core.agent import agents
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.learning import shortcuts, switches
from core.learning.digests import stems
from core.learning.shortcuts import Area, Entry, plain
from models.agent import Agent
from models.learning import Shortcut

capability = Capability()
_ANSWER_WITHIN = timedelta(minutes=30)
_USAGE = """\
/learn alias WORDS: WHAT THEY STAND FOR
/learn phrase WORDS: THE REQUEST THAT THEY MEAN
/learn rule HOW TO ANSWER YOU
/learn default TOOL.PARAMETER: VALUE
/learn route TOPIC: AGENT
/learn routine NAME: STEP; STEP"""


def add(turn: Turn, area: Area, typed: str) -> None:
    name, value = ("", typed) if area is Area.RULE else (*map(str.strip, re.split("[:=]", typed, maxsplit=1)), "")[:2]
    if not value:
        raise Refusal(f"Write it as {next(line for line in _USAGE.splitlines() if first_word(line[7:])[0] == area)}")
    entry = Entry(area, name.strip('"“”'), value.strip('"“”'))
    if area is Area.DEFAULT:
        tool, _, parameter = entry.name.rpartition(".")
        if not (tool and _takes(turn.install.face.offer(turn, tool), parameter)):
            raise Refusal("A default is for a text parameter of a tool that only reads, such as read_feed.url.")
    receipt(turn, shortcuts.save(turn.caller, entry, turn.asked_at))


@capability.phrase(
    r"(?:from now on,? )?(?:when(?:ever)?|if) i (?:say|write|type) (?P<name>.+?),?"
    r" (?:i mean|it means|that means) (?P<value>.+)",
    longest=300,
)
def _add_by_words(turn: Turn, name: str, value: str) -> bool:
    """For a request, it is a phrase. For a thing, it is an alias."""
    if turn.caller.in_group or not switches.is_active(turn.person):
        return False
    name, value = name.strip("\"'“”‘ "), value.strip("\"'“”‘ ")
    asks = re.match(r"(?i)/|(?:what|when|how|show|tell|give|list|remind|brief|check|find|read|run|suggest)\b", value)
    receipt(turn, shortcuts.save(turn.caller, Entry(Area.PHRASE if asks else Area.ALIAS, name, value), turn.asked_at))
    return True


@capability.phrase(
    r"(?:forget|remove|delete|drop) (?:the |my )?"
    r"(?:(?:alias|shortcut) (?:for )?(?P<after>.+)|(?P<before>.+) (?:alias|shortcut))"
)
def _remove_by_words(turn: Turn, after: str, before: str) -> bool:
    name = plain(after or before)
    listed = [] if turn.caller.in_group or not switches.is_set_up(turn.person) else shortcuts.listed(turn.caller)
    found = [row for row, entry in listed if plain(entry.name) in (name, f"the {name}", f"my {name}")]
    if len(found) == 1:
        _remove(turn, found[0].id)
    return len(found) == 1


def receipt(turn: Turn, row: Shortcut) -> None:
    entry = Entry(Area(row.kind), row.name, row.value)
    undo = button(UNDO, "learn.undo_shortcut", shortcut=row.id, stamp=shortcuts.stamp(row, turn.now))
    turn.say(f"Saved. {escape(str(entry))}", Face(entry.area.label, [undo], row.id), about=turn.person)


@capability.action("learn.undo_shortcut")
def _undo(turn: Turn, shortcut: str, stamp: str) -> None:
    restored = shortcuts.undo(turn.caller, shortcut, stamp, turn.now.astimezone(turn.zone))
    turn.say(f"Undone. {escape(str(restored))}" if restored else "Undone. That shortcut is gone.", about=turn.person)


@capability.action("learn.remove_shortcut")
def _remove(turn: Turn, shortcut: str) -> None:
    turn.say(f"Removed that {shortcuts.remove(turn.caller, shortcut, turn.now).label}.")


@capability.action("learn.shortcuts")
def show(turn: Turn, page: int = 1) -> None:
    turn.only_looked = True
    found = shortcuts.listed(turn.caller)
    paging = Page(len(found), page)
    shown = paging.numbered(found)
    lines = [f"{number}. {escape(str(entry))} _({entry.area.label})_" for number, (_, entry) in shown]
    buttons = [
        button(f"Remove {number}", "learn.remove_shortcut", shortcut=row.id).kept() for number, (row, _) in shown
    ]
    heading = f"**Shortcuts**{paging.label}" if found else "You have no shortcuts. I offer one when I see a use for it."
    face = Face("shortcuts", [*buttons, *paging.buttons("learn.shortcuts")], "shortcuts", menu=True, guarded=True)
    turn.say("\n".join([heading, *lines, "", "To add one yourself:", _USAGE]), face, about=turn.person)


def rephrase(turn: Turn) -> str | None:
    """If the whole message is a learned phrase, the turn goes on as if they had said what it means."""
    said = turn.said
    if turn.incoming is None or said is None or not turn.words or said.attachments:
        return None
    for row in shortcuts.in_force(turn.caller, Area.PHRASE):
        if plain(row.name) == plain(said.text):
            turn.incoming = replace(turn.incoming, content=replace(said, text=row.value))
            return row.value
    return None


def route(turn: Turn, current: Agent) -> tuple[Agent, str | None]:
    """Who is to answer, and by which override. Choosing an agent by hand outranks any."""
    rows = shortcuts.in_force(turn.caller, Area.ROUTE)
    if rows and current.id == agents.COORDINATOR and agents.may_choose(turn.person):
        waiting = [row for row in rows if row.asked_at and turn.now - row.asked_at < _ANSWER_WITHIN]
        for row in [row for row in rows if stems(row.name) <= stems(turn.words)] + waiting:
            if agent := agents.named(turn.person, row.value):
                return agent, row.id
    return current, None


def note_answer(turn: Turn, override: str, answer: str) -> None:
    """An agent that has asked a question is to get the answer, whatever its words."""
    Shortcut.update(asked_at=None).where(Shortcut.person == turn.person).execute()
    Shortcut.update(asked_at=turn.now if answer.endswith("?") else None).where(Shortcut.id == override).execute()


def defaults(turn: Turn) -> dict[str, str]:
    return {row.name: row.value for row in shortcuts.in_force(turn.caller, Area.DEFAULT)}


def with_defaults(offer: Offer, saved: dict[str, str]) -> Offer:
    """The model may then leave those parameters out. They are filled in before any check is made."""
    named = [(*name.rpartition("."), value) for name, value in saved.items()]
    given = {one: value for tool, _, one, value in named if tool == offer.tool.name and _takes(offer, one)}
    if not given:
        return offer
    tool = offer.tool
    note = "".join(f" If {name} is left out, it is “{value}”, the person's usual." for name, value in given.items())
    schema = tool.input_schema and tool.input_schema | {
        "required": [name for name in tool.input_schema.get("required", ()) if name not in given]
    }
    tool = replace(tool, description=tool.description + note, optional=tool.optional | set(given), input_schema=schema)
    return replace(offer, tool=tool, defaults=given)


def _takes(offer: Offer, parameter: str) -> bool:
    declared = offer.tool.schema["function"]["parameters"].get("properties", {}).get(parameter)
    return offer.only_reads and isinstance(declared, dict) and declared.get("type") == "string"
