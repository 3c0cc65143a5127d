"""Noticing that someone keeps asking for the same thing. What follows is only ever an offer."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from core.people.roles import Caller, Role
from core.schedule import tasks
from core.schedule.tasks import Kind
from core.sweeper import purge
from models.schedule import Proposal, Task

IN_A_ROW = 3
QUIET_AFTER_NO = timedelta(hours=24)
OPEN_FOR = timedelta(days=7)
_LIKE = 0.6  # the share of their words that two requests have in common

_DESTRUCTIVE = re.compile(
    r"\b(?:(?:delet|remov|wip|purg|eras|nuk|truncat|revok|overwrit|terminat|disabl)(?:e[sd]?|ing)"
    r"|(?:re)?format(?:s|t?ing|ted)?|drop(?:s|ping|ped)?|reset(?:s|ting)?|empt(?:y|ies|ying)|cancel\w*"
    r"|(?:uninstall|destroy|kill|clear|discard|shred|trash|unsubscribe)(?:s|ed|ing)?"
    r"|rm|rmdir|del|shut ?down|get rid|throw (?:away|out)|clean (?:up|out))\b",
    re.IGNORECASE,
)
# Only what is known to be a request is offered. That also leaves out languages whose destructive words are not known.
_ASKS = re.compile(
    r"^\W*(?:(?:hey|hi|ok|now|please|pls|(?:can|could|would|will) you)\W+)*"
    r"(?:what|whats|how|hows|which|when|where|who|is|are|has|have|did|do|does|any|anything|tell|show|give|get|check|list|"
    r"summari[sz]e|write|find|fetch|read|look|search|suggest|recommend|generate|make|create|draft|compose|plan|brief|"
    r"update|send|translate|quiz|teach|review|run|pull|compile|prepare|report|calculate|convert|count|compare|pick)\b"
    r"|\b(?:weather|forecast|news|headlines|prices?|scores?|traffic|horoscope|summary|status|report|of the day)\b",
    re.IGNORECASE,
)
_SMALL_TALK = (
    "a an the me my i you your it its is are was be s to of for on in at about and or so now again please pls thanks "
    "thank can could would will do does did what whats how tell give show get check some any this that like "
    "ok okay yes no yeah hi hey hello there good morning night more go continue keep going one another next try lol "
    "why who when where which really sure mean doing"
)


def notice(caller: Caller, requests: Sequence[str], now: datetime) -> Proposal | None:
    """Open a proposal if the latest requests, newest first, call for one."""
    if len(requests) < IN_A_ROW or caller.in_group or caller.person.role == Role.GUEST:
        return None
    latest = requests[0]
    if len(latest) > tasks.LONGEST_TITLE or not all(_alike(latest, other) for other in requests[1:IN_A_ROW]):
        return None
    if not any(_ASKS.search(request) for request in requests[:IN_A_ROW]):
        return None
    if any(_DESTRUCTIVE.search(request) for request in requests[:IN_A_ROW]):
        return None
    proposed = Proposal.select().where(Proposal.person == caller.person, Proposal.expires_at > now)
    scheduled = tasks.in_state(caller, *tasks.LIVE).where(Task.kind == Kind.WORK)
    if any(_alike(latest, known) for known in [*(one.request for one in proposed), *(one.title for one in scheduled)]):
        return None
    return Proposal.create(key=tasks.key_for(caller), person=caller.person, request=latest, expires_at=now + OPEN_FOR)


def still_open(caller: Caller, now: datetime) -> list[Proposal]:
    if caller.in_group:
        return []
    offered = Proposal.select().where(Proposal.person == caller.person, Proposal.is_open, Proposal.expires_at > now)
    return list(offered.order_by(Proposal.expires_at.desc()))


def close(proposal: Proposal, now: datetime) -> None:
    proposal.change(is_open=False, expires_at=now + QUIET_AFTER_NO)


def sweep(now: datetime) -> None:
    purge(Proposal, Proposal.expires_at <= now)


def _alike(one: str, other: str) -> bool:
    first, second = _gist(one), _gist(other)
    return bool(first) and len(first & second) >= _LIKE * len(first | second)


def _gist(request: str) -> set[str]:
    words = set(re.findall(r"\w+", request.casefold())) - set(_SMALL_TALK.split())
    return {word.removesuffix("s") for word in words}
