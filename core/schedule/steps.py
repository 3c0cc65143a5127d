"""The steps of a routine, read from a person's words."""

import re
from datetime import datetime, timedelta
from enum import StrEnum

from core.errors import Refusal
from core.schedule import grammar
from core.schedule.grammar import Plan

MOST = 20
LONGEST_WAIT = timedelta(days=30)
Step = dict[str, str]  # "do": an Action; "text": its words


class Action(StrEnum):
    SAY = "say"
    WAIT = "wait"
    REMIND = "remind"
    ASK = "ask"
    BRIEFING = "briefing"


_OPENINGS = {
    Action.SAY: r"(?:say|tell me)[:,]? (?P<text>.+)",
    Action.WAIT: r"(?:wait|pause)(?: for)? (?P<text>.+)",
    Action.REMIND: r"remind (?P<text>me\b.+)",
    Action.BRIEFING: r"(?:/?briefing|brief me|(?:send|give) me (?:my|the) briefing)(?P<text>)\.?",
    Action.ASK: r"ask[:,]? (?P<text>.+)",
}
_VERB = r"(?=(?:say|tell me|wait|pause|remind me|/?briefing|brief me|send me|give me|ask)\b)"
# "Then" and commas part steps only before a step's own verb, so that "say lock up, then sleep" stays whole.
_BETWEEN = re.compile(rf"[;\n]\s*|(?:,|,? and|\.)? then {_VERB}|, (?:and )?{_VERB}", re.IGNORECASE)


def read(text: str, now: datetime) -> list[Step]:
    """Each step is tried as far as it can be, so that a mistake shows now and not at three in the morning."""
    pieces = [re.sub(r"(?i)^(?:\d+[.)]|[-*•]|then) +", "", piece.strip()) for piece in _BETWEEN.split(text)]
    pieces = [piece for piece in pieces if piece]
    if not 1 <= len(pieces) <= MOST:
        raise Refusal(f"A routine has from 1 to {MOST} steps, such as: say lock the door; wait 10 minutes; briefing.")
    return [_read_one(number, piece, now) for number, piece in enumerate(pieces, start=1)]


def words(step: Step) -> str:
    """A step as it would be typed."""
    return f"{step['do']} {step['text']}".strip()


def end_of_wait(text: str, now: datetime) -> datetime | None:
    until = re.fullmatch(r"(?i)(?:until|till) (.+)", text)
    if until is None and not re.search(r"[^\W\d]", text):
        return None  # "wait 5"
    plan = grammar.read_time(until[1] if until else f"in {text}", now)
    end = plan.schedule.after(now) if isinstance(plan, Plan) and not plan.schedule.repeats else None
    return end if end is not None and end - now <= LONGEST_WAIT else None


def _read_one(number: int, piece: str, now: datetime) -> Step:
    for action, opening in _OPENINGS.items():
        if match := re.fullmatch(opening, piece, re.IGNORECASE):
            step = {"do": action.value, "text": match["text"]}
            break
    else:
        raise Refusal(f"Step {number}, “{piece[:60]}”, must start with say, wait, remind me, ask or briefing.")
    if action == Action.WAIT and end_of_wait(step["text"], now) is None:
        raise Refusal(
            f"I can't tell how long step {number} waits. Try “wait 10 minutes”, up to {LONGEST_WAIT.days} days."
        )
    if action == Action.REMIND:
        readings = grammar.read(grammar.split_insistence(piece)[0], now)
        if not readings or not all(isinstance(reading, Plan) for reading in readings):
            raise Refusal(f"I can't tell when step {number} should remind you. Try “remind me in 1 hour to …”.")
    return step
