"""From a message to drafts: the grammar reads the time, and this finds for whom, by which agent and how insistently."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.chat.tasks import addressing, pointing
from bot.chat.turn import Turn
from core.agent import agents
from core.options import Setting
from core.schedule import grammar, routines
from core.schedule.grammar import Insistence, Reading
from core.schedule.planner import Runtime, RuntimeKind
from core.schedule.tasks import Draft, Kind
from core.text import shorten
from models.agent import Agent
from models.schedule import Routine

PARSING = Setting("parsing", default=True)  # off: plain words all go to the model
PLANNER: Setting[list[str] | None] = Setting("planner", default=None)
BRIEFING = "Briefing"
ASKS_FOR_BRIEFING = (
    r"brief me|(?:(?:send|give|show) (?:me|us) )?(?:(?:my|our|a|the) )?(?:daily |morning |evening )?briefing"
)
Request = tuple[Draft, Reading]

_POINTERS = {"", "this", "that", "it", "this message", "this mail", "this email", "this e-mail", "reminder"}
_ALSO = re.compile(r"(?i)(.*?),? ?\b(?:too|as well|also|instead)")
_HAND_OVER = re.compile(r"(?i)(?:have|ask|get|tell|let) ")
_RUN_ROUTINE = re.compile(r"(?i)(?:run|start) (?:my |the )?(.+?) routine")
_LEDGER_ONLY = re.compile(
    r"(?i)[,;.(]? ?\(?(?:and |but )?\b(?:ledger only|(?:just |only )?keep (?:it|the results?) in the ledger(?: only)?"
    r"|don['’]?t (?:send|message|tell) me(?: the results?)?)[).!]*$"
)


def runtime_of(stored: Sequence[str] | None) -> Runtime | None:
    return Runtime(RuntimeKind(stored[0]), *stored[1:]) if stored else None


def from_message(turn: Turn, title: str, **details: Any) -> Draft:
    """A draft that remembers the message it came from, so that an edit of that message can be followed up."""
    if turn.incoming is None or turn.said is None:
        return Draft(title, **details)
    whole_chat = turn.incoming.opens_thread or bool(addressing.WHOLE_CHAT.search(turn.said.text))
    return Draft(title, source_ref=turn.incoming.ref, source_text=turn.said.text, whole_chat=whole_chat, **details)


def read(turn: Turn, text: str, *, command: bool = False, as_work: bool = False) -> list[Request]:
    """The requests in a message. With `command`, it needs no words of asking."""
    if command and not as_work and (addressing.names_member(turn, text) or addressing.names_several(text)):
        text = f"remind {text}"
    if turn.caller.in_group:
        text = addressing.WHOLE_CHAT.sub("remind us", text)
    requests: list[Request] = []
    for piece, recipient in [(text, None)] if as_work else addressing.split(turn, text):
        piece, channel = (piece, None) if recipient else addressing.split_channel(turn, piece)
        piece, insistence = grammar.split_insistence(piece)
        quiet = _LEDGER_ONLY.sub("", piece)
        readings = grammar.read(quiet, turn.asked_at, command=command) if quiet else ()
        is_work = as_work or (not command and any(reading.task for reading in readings))
        if quiet != piece and not is_work:
            readings = grammar.read(piece, turn.asked_at, command=command)  # in a reminder, those are its own words
        for reading in readings:
            if recipient is None and (as_work or (is_work and reading.task) or _routine_in(turn, reading.title)):
                draft = work(turn, reading.title, ledger_only=quiet != piece)
            else:
                draft = from_message(turn, _point_at_quote(turn, reading.title), recipient=recipient and recipient.id)
                draft = replace(_insisting(draft, insistence), delivery=channel)
            requests.append((draft, reading))
    return requests


def work(turn: Turn, title: str, *, ledger_only: bool = False) -> Draft:
    if re.fullmatch(ASKS_FOR_BRIEFING, title, re.IGNORECASE):
        return from_message(turn, BRIEFING, kind=Kind.BRIEFING)
    if routine := _routine_in(turn, title):
        return from_message(turn, routine.name, kind=Kind.ROUTINE)
    agent, prompt = agent_in(turn, title)
    chosen = agent or agents.current(turn.person)
    return from_message(turn, prompt, kind=Kind.WORK, agent=chosen.id, ledger_only=ledger_only)


def agent_in(turn: Turn, text: str) -> tuple[Agent | None, str]:
    """The agent that "have the researcher …" names, and what it is to do. Otherwise None, and the text as it is."""
    words = text.split(" ")
    for end in range(min(5, len(words) - 1), 1, -1) if _HAND_OVER.match(text) else ():
        if agent := agents.named(turn.person, " ".join(words[1:end])):
            return agent, " ".join(words[end:]).removeprefix("to ")
    return None, text


def _routine_in(turn: Turn, title: str) -> Routine | None:
    """In "remind me to start my bedtime routine", it is the person who will."""
    asked = _RUN_ROUTINE.fullmatch(title)
    is_reminder = turn.said is None or "remind" in turn.said.text.lower()
    return routines.named(turn.caller, asked[1]) if asked and not is_reminder else None


def _insisting(draft: Draft, insistence: Insistence | None) -> Draft:
    if insistence is None:
        return draft
    return replace(draft, insist_every=int(insistence.every.total_seconds()), insist_times=insistence.times)


def _point_at_quote(turn: Turn, title: str) -> str:
    """ "Remind me about this tomorrow", as a reply, is about the message replied to."""
    said = turn.said
    if said is None:
        return title
    if (also := _ALSO.fullmatch(title)) and also[1].casefold().removeprefix("about ") in _POINTERS:
        task, certain = pointing.that(turn)
        title = task.title if task and certain else grammar.title_of("")
    quote = said.quote and (said.quote.title or said.quote.text)
    is_body = quote and said.quote and not (said.quote.ref or said.quote.forwarded)  # the request is a mail's subject
    if title.casefold().removeprefix("about ") not in _POINTERS:
        return f"{title} ({shorten(quote, 300)})" if quote and is_body and len(title) < 200 else title
    quote = quote.removeprefix("to ") if quote and is_body else quote
    return shorten(quote or said.subject or next((one.name for one in said.attachments if one.name), title), 500)
