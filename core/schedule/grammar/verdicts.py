"""Turns what was said about a time into a reading."""

from collections.abc import Sequence
from datetime import datetime

from core.schedule.grammar.frames import ALARM, TIMER, WAKE_UP
from core.schedule.grammar.hints import lean_of
from core.schedule.grammar.parts import When
from core.schedule.grammar.readings import Choice, Plan, Question, Reading, Unclear
from core.schedule.grammar.resolve import AskError, Lean, Options, UnclearError, resolve
from core.schedule.grammar.resolve.outcomes import MOST_OPTIONS

__all__ = ["asking_the_hour", "asking_when", "lean_of", "verdict"]

_WHEN = {ALARM: "What time should I set it for?", TIMER: "For how long?", WAKE_UP: "When should I wake you?"}


def verdict(
    readings: Sequence[Sequence[When]],
    now: datetime,
    lean: Lean,
    *,
    title: str = "",
    task: bool = False,
    known: str = "",
) -> Reading:
    """Of rival readings, those that work are offered. If none does, the first says why."""
    options: Options = []
    asks: list[AskError] = []
    for whens in readings:
        try:
            options += (option for option in resolve(whens, now, lean) if option not in options)
        except AskError as ask:
            asks.append(ask)
        except UnclearError:
            return Unclear(title, task)
    if not options:
        question = asks[0].question or asking_when(title, task=task)
        return Question(title, f"{asks[0].cause} {question}".strip(), known, task)
    if len(options) > MOST_OPTIONS:
        return Unclear(title, task)
    return Plan(title, options[0], task) if len(options) == 1 else Choice(title, tuple(options), task)


def asking_when(title: str, *, task: bool = False) -> str:
    return "When should I do it?" if task else _WHEN.get(title, "When should I remind you?")


def asking_the_hour(*, task: bool = False) -> str:
    return "What time should I do it?" if task else "What time should I remind you?"
