"""Reads scheduling requests in English, with no model."""

import re
from datetime import UTC, datetime, timedelta
from typing import cast
from zoneinfo import ZoneInfo

from core.schedule.grammar.readings import Choice, Plan, Question, Reading, Unclear
from core.schedule.timing import Once, Schedule

__all__ = ["Choice", "Plan", "Question", "Reading", "Unclear"]

MAX_LENGTH = 2000
_DELAY = re.compile(r"\bin (\d{1,4}) (second|minute|hour)s?\b")


def title_of(text: str) -> str:
    return re.sub(r"(?i)^(remind me|reminder:)?\s*(to )?", "", text).strip(" .")


def read_time(text: str, now: datetime) -> Plan | Choice | Question | None:
    if not (match := _DELAY.search(text)):
        return None
    at = now.astimezone(UTC) + timedelta(**{match[2] + "s": int(match[1])})
    return Plan("", Once(at, cast(ZoneInfo, now.tzinfo), pinned=True))


def read(text: str, now: datetime, *, command: bool = False) -> tuple[Reading, ...]:
    if not command and not text.lower().startswith("remind me"):
        return ()
    title, plan = title_of(_DELAY.sub("", text)), read_time(text, now)
    return (Plan(title, plan.schedule) if isinstance(plan, Plan) else Question(title, "When should I remind you?"),)


def read_answer(text: str, now: datetime, question: Question) -> Plan | Choice | Question | None:
    plan = read_time(text, now)
    return Plan(question.title, plan.schedule) if isinstance(plan, Plan) else None


def read_change(text: str, now: datetime, current: Schedule) -> Plan | Choice | Question | None:
    return read_time(text, now)
