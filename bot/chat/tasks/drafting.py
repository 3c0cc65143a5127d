"""From a message to drafts: the grammar reads the time, and this finds for whom, by which agent and how insistently."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.chat.turn import Turn, shorten
from core.agent import agents
from core.errors import Refusal
from core.options import Setting
from core.schedule import grammar, holds
from core.schedule.grammar import Reading
from core.schedule.planner import Runtime, RuntimeKind
from core.schedule.tasks import Draft, Kind
from models.agent import Agent
from models.people import Person

PARSING = Setting("parsing", default=True)  # off: plain words all go to the model
PLANNER: Setting[list[str] | None] = Setting("planner", default=None)
BRIEFING = "Briefing"
ASKS_FOR_BRIEFING = (
    r"brief me|(?:(?:send|give|show) (?:me|us) )?(?:(?:my|our|a|the) )?(?:daily |morning |evening )?briefing"
)
Request = tuple[Draft, Reading]

_POINTERS = {"", "this", "that", "it", "this message", "reminder"}
_REMIND = re.compile(r"(?is)((?:(?:please|pls|hey|can you|could you),? )*remind) +@?(?!(?:me|us|myself)\b)(.+)")
_GOES_ON = r"(?=,? +(?:to|at|on|in|about|that|of|every|each|tomorrow|today|tonight|this|next|daily|\w+day)\b)"
_NAMES_AGENT = re.compile(r"(?is)(?:have|ask|get|tell|let) (?P<name>(?:the )?[\w-]+(?: agent)?) (?:to )?(?P<prompt>.+)")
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
    return Draft(title, source_ref=turn.incoming.ref, source_text=turn.said.text, **details)


def read(turn: Turn, text: str, *, command: bool = False, as_work: bool = False) -> list[Request]:
    """The requests in a message. With `command`, it needs no words of asking."""
    text, insistence = grammar.split_insistence(text)
    text, ledger_only = _LEDGER_ONLY.subn("", text)
    text, recipient = _for_whom(turn, f"remind {text}" if command and not as_work else text, text)
    requests = []
    for reading in grammar.read(text, turn.asked_at, command=command) if text else ():
        if as_work or (reading.task and not command and recipient is None):
            draft = work(turn, reading.title, ledger_only=bool(ledger_only))
        else:
            draft = from_message(
                turn, _point_at_quote(turn, reading.title), recipient=recipient.id if recipient else None
            )
            if insistence is not None:
                draft = replace(
                    draft, insist_every=int(insistence.every.total_seconds()), insist_times=insistence.times
                )
        requests.append((draft, reading))
    return requests


def work(turn: Turn, title: str, *, ledger_only: bool = False) -> Draft:
    if re.fullmatch(ASKS_FOR_BRIEFING, title, re.IGNORECASE):
        return from_message(turn, BRIEFING, kind=Kind.BRIEFING)
    agent, prompt = agent_in(turn, title)
    return from_message(
        turn, prompt, kind=Kind.WORK, agent=(agent or agents.current(turn.person)).id, ledger_only=ledger_only
    )


def agent_in(turn: Turn, text: str) -> tuple[Agent | None, str]:
    """The agent that "have the researcher …" names, and what it is to do. Otherwise None, and the text as it is."""
    asked = _NAMES_AGENT.fullmatch(text)
    agent = agents.named(turn.person, asked["name"]) if asked else None
    if asked is None or agent is None:
        return None, text
    return agent if agents.may_choose(turn.person) else agents.get(None), asked["prompt"]


def _for_whom(turn: Turn, request: str, otherwise: str) -> tuple[str, Person | None]:
    """ "Remind Sam at 4 to …" as the same request for oneself, and Sam."""
    asked = _REMIND.fullmatch(request)
    if asked is None:
        return otherwise, None
    opening, rest = asked.groups()
    people = holds.may_remind(turn.person)
    for words in (None, 1):  # the whole name, then the first
        found = [
            (one, hit)
            for one in people
            if (hit := re.match(re.escape(" ".join(one.name.split()[:words])) + _GOES_ON, rest, re.IGNORECASE))
        ]
        if len(found) > 1:
            raise Refusal(
                f"That could be {' or '.join(one.name for one, _ in found)}, so nothing was set. Use the whole name."
            )
        if found:
            [(person, hit)] = found
            return f"{opening} me{rest[hit.end() :]}", None if person.id == turn.person.id else person
    stranger = re.match(r"((?:my |the )?[^\W\d]\w*(?: [A-Z]\w+)?)" + _GOES_ON, rest)
    if stranger and request == otherwise and not grammar.read(request, turn.asked_at):
        raise Refusal(
            f"I don't know anyone here called “{shorten(stranger[1], 40)}”, so nothing was set. "
            "I can remind only members of this Troth."
        )
    return otherwise, None


def _point_at_quote(turn: Turn, title: str) -> str:
    """ "Remind me about this tomorrow", as a reply, is about the message replied to."""
    quote = turn.said.quote if turn.said else None
    if quote and quote.text and title.casefold().removeprefix("about ") in _POINTERS:
        return shorten(quote.text, 500)
    return title
