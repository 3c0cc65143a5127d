"""/note, /notes and the agent's `note` tool."""

import re

from bot.chat.buttons import UNDO, confirm
from bot.chat.capability import Capability, button, misused, more_in_help
from bot.chat.memory.wording import day
from bot.chat.paging import SIZE, Page
from bot.chat.recall.kit import KIT, is_personal
from bot.chat.turn import Turn, quoted
from core.agent import agents
from core.agent.claims import Fact
from core.agent.tools import Result
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.memory import rights
from core.notes import notes
from core.notes.notes import Entry
from core.text import shorten

capability = Capability()
_NUMBER = r"(?:note )?#?(?P<number>\d{1,9})"
_ASKED = re.compile(
    r"(?is)(?:(?:please|can you|could you) )*"
    r"(?:(?:(?:make|take|add|write|save) a |new )?(?P<private>private )?note(?: to self)?:"
    r"|note to self\b,?|(?:note|jot|write) (?:this )?down(?::| that\b)"
    r"|(?:make|take|add|write|save) a (?P<also_private>private )?note (?:that|saying)\b)\s*(?P<text>\S.*)"
)
_NOTE_USAGE = """\
/note the spare key is in the shed
/note private: the safe is behind the map"""
_NOTES_USAGE = """\
/notes 3
/notes delete 3
/notes private
/notes verify (that nobody has changed them)"""


def marked_private(text: str) -> tuple[str, bool]:
    mark = re.match(r"(?i)\s*private\s*:", text)
    return (text[mark.end() :].strip(), True) if mark else (text, False)


@capability.command(
    "note", "Keep a note", usage=_NOTE_USAGE, addressed=".*", bare=rf"(?:private ?)?:.*|verify|(?:delete )?{_NUMBER}"
)
def _note_command(turn: Turn, rest: str) -> None:
    """Someone who begins with "private" and leaves out the colon is better served by too much privacy."""
    turn = turn.step_aside()
    if not _managed(turn, rest):
        text, private = marked_private(rest.removeprefix(":"))
        _add(turn, text, private=private or bool(re.match(r"(?i)private\b", text)))


@capability.command("notes", "Your notes", usage=_NOTES_USAGE, bare=rf"private|verify|(?:delete )?{_NUMBER}")
def _notes_command(turn: Turn, rest: str) -> None:
    if not _managed(turn.step_aside(), rest):
        misused(turn, "notes")


def _managed(turn: Turn, rest: str) -> bool:
    rest = " ".join(rest.lower().split())
    if rest in ("", "list", "private"):
        _list(turn, 1, private=rest == "private")
    elif rest == "verify":
        turn.only_looked = True
        turn.say(escape(notes.verify(turn.caller).in_words))
    elif named := re.fullmatch(rf"(?P<verb>(?:delete|remove|forget) )?{_NUMBER}", rest):
        entry = notes.numbered(turn.caller, int(named["number"]))
        (_ask_to_delete if named["verb"] else _show)(turn, entry)
    else:
        return False
    return True


@capability.listener
def _add_by_words(turn: Turn, text: str) -> bool:
    """A bare "note that …" as often opens a request ("note that I'm vegan, and suggest a dinner"): a model tells."""
    if text.lower().startswith("note that ") and not turn.install.models.name_for(agents.current(turn.person).model):
        text = f"make a {text}"
    if asked := _ASKED.fullmatch(text):
        _add(turn.step_aside(), asked["text"], private=bool(asked["private"] or asked["also_private"]))
    return asked is not None


@capability.phrase(
    r"(?:(?:show|list|open|see)(?: me)? |what are )?my (?:(?P<private>private) )?notes"
    r"|(?P<verify>verify) my notes|(?P<one>(?:delete|remove|forget) note #?\d+)"
    r"|(?:show|open)(?: me)? note (?P<shown>\d+)"
)
def _manage_by_words(turn: Turn, private: str, verify: str, one: str, shown: str) -> None:
    _notes_command(turn, private or verify or one or shown)


@capability.tool(
    "Keep a note for the person, when they ask for one.",
    acts=True,
    adds=["text"],
    kit=KIT,
    applies=is_personal,
    text="The note, whole in itself",
    private="“yes” if they want it private",
)
def note(turn: Turn, text: str, private: str = "") -> Result:
    entry = _add(turn, text, private=private.lower() not in ("", "no", "false", "0"), by_agent=True)
    return Result(f"Kept as note {entry.number}.", [Fact(entry.text, None, deed="done")], acted=True)


def _add(turn: Turn, text: str, *, private: bool, by_agent: bool = False) -> Entry:
    entry = notes.add(turn.caller, text, turn.now, private=private, by_agent=by_agent)
    aside = "\nRecall leaves it out unless you ask for private notes." * private
    turn.say(
        f"**{entry.label} kept:** {quoted(entry.text, None if by_agent else 200)}{aside}",
        Face(
            f"note {entry.number}", [button(UNDO, "note.delete", note=entry.id)], rights.subject(turn.person, entry.id)
        ),
    )
    return entry


@capability.action("note.list")
def _list(turn: Turn, page: int, private: bool) -> None:
    turn.only_looked = True
    pages = Page(notes.count(turn.person), page)
    entries = notes.latest(turn.caller, SIZE, pages.rows.start)
    if not entries:
        turn.say("You have no notes. Try “note to self: the spare key is in the shed”.")
        return
    lines = [
        f"**#{one.number}** {'_Private_' if one.private and not private else escape(shorten(one.text, 160))} "
        f"({day(turn, one.at)})"
        for one in entries
    ]
    buttons = [button(f"Open #{one.number}", "note.open", number=one.number).kept() for one in entries]
    buttons += pages.buttons("note.list", private=private)
    if not private and any(one.private for one in entries):
        buttons.append(button("Show private", "note.list", page=pages.number, private=True))
    face = Face("notes", buttons, rights.subject(turn.person, "notes"), menu=True)
    turn.say("\n".join([f"**Your notes**{pages.label}", *lines, "", more_in_help("notes")]), face, about=turn.person)


@capability.action("note.open")
def _open(turn: Turn, number: int) -> None:
    _show(turn, notes.numbered(turn.caller, number))


def _show(turn: Turn, entry: Entry) -> None:
    turn.only_looked = True
    heading = f"**{entry.label}**, {day(turn, entry.at)}{', worded by the agent' * entry.by_agent}"
    buttons = [button("Delete", "note.ask_delete", number=entry.number)]
    face = Face(f"note {entry.number}", buttons, rights.subject(turn.person, "note"), menu=True)
    turn.say(f"{heading}\n{escape(entry.text)}", face)


@capability.action("note.ask_delete")
def _ask_by_number(turn: Turn, number: int) -> None:
    _ask_to_delete(turn, notes.numbered(turn.caller, number))


def _ask_to_delete(turn: Turn, entry: Entry) -> None:
    question, agree = (
        f"Delete note {entry.number}, {quoted(entry.text, 60)}?",
        button("Delete note", "note.delete", note=entry.id),
    )
    confirm(turn, question, agree, f"note {entry.number}", rights.subject(turn.person, entry.id))


@capability.action("note.delete")
def _delete(turn: Turn, note: str) -> None:
    notes.delete(turn.caller, note)
    turn.say("The note is deleted. Only a gap is left in the record.")
