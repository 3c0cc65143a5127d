"""Lengths of time, as in "every 5 minutes" and "for two weeks"."""

import re
from datetime import datetime

from core.errors import Refusal
from core.schedule import grammar
from core.text import counted

_COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10, "twelve": 12}
_COUNTS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "other": 2}
_UNITS = {"mo": 30 * 86400, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400, "y": 365 * 86400}
_ADVERBS = {"hourly": 3600, "daily": 86400, "weekly": 7 * 86400}
_WORD = r"(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|month|year)s?"
SPAN = rf"(?:\d{{1,7}}(?:\.\d+)? ?(?:{_WORD}|[smhdw])|half(?: an)?[ -]hour|(?:(?:{'|'.join(_COUNTS)}) )?{_WORD})\b"
CADENCE = rf"(?:(?:every|each|once an?|once per) {SPAN}|{'|'.join(_ADVERBS)})"


def seconds(text: str) -> int | None:
    text = text.strip().lower()
    if not re.fullmatch(SPAN, text):
        return None
    if text.startswith("half"):
        return 1800
    number, word, unit = re.findall(r"(?:([\d.]+) ?|(\w+) )?([a-z]+)", text)[0]
    return round(float(number or _COUNTS.get(word, 1)) * next(_UNITS[one] for one in _UNITS if unit.startswith(one)))


def cadence(text: str) -> int | None:
    text = text.strip().lower()
    return _ADVERBS.get(text) or seconds(re.sub(r"\A(?:every|each|once an?|once per) ", "", text))


def require(text: str) -> int:
    """A span or a cadence, in seconds."""
    found = int(text) if text.isdecimal() and len(text) < 10 else cadence(text.removeprefix("for "))
    if found is None:
        raise Refusal(f"I can't read “{text[:40]}” as a length of time. Write it as 5 minutes, or 3 days.")
    return found


def end_of(text: str, now: datetime) -> datetime:
    """What follows "until". A day with no time lasts to its end."""
    for words in (text, f"{text} at 23:59") if grammar.clock_mentioned(text) else (f"{text} at 23:59", text):
        plan = grammar.read_time(words, now)
        if isinstance(plan, grammar.Plan) and not plan.schedule.repeats and (end := plan.schedule.after(now)):
            return end
    raise Refusal(f"I can't tell when “{text[:60]}” is, so nothing was changed. Try “until Friday at 5pm”.")


def words(count: int) -> str:
    """As in "5 minutes", in the largest unit that is exact."""
    name, size = next(
        one for one in (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1)) if count % one[1] == 0
    )
    return counted(count // size, name)
