"""What the grammar makes of a request.

In each, `task` is true for work that the assistant is to do, and false for words that it is to say back.
"""

from dataclasses import dataclass

from core.schedule.timing import Schedule


@dataclass(frozen=True)
class Plan:
    """A request with one likely reading."""

    title: str
    schedule: Schedule
    task: bool = False


@dataclass(frozen=True)
class Choice:
    """A request with two or three likely readings, for the person to pick from."""

    title: str
    options: tuple[Schedule, ...]
    task: bool = False


@dataclass(frozen=True)
class Question:
    """A request whose time is missing, past, impossible or too frequent."""

    title: str
    text: str
    known: str = ""
    """What was understood so far, for `read_answer` alone."""
    task: bool = False


@dataclass(frozen=True)
class Unclear:
    """A request with time words, or a condition, that the grammar can't fully explain."""

    title: str
    task: bool = False


Reading = Plan | Choice | Question | Unclear
