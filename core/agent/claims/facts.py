"""What is true, and what a reply says is true."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import Literal


@dataclass(frozen=True, slots=True)
class Fact:
    """One of the person's reminders."""

    title: str
    at: datetime | None
    """Its next time, in the person's zone."""
    repeat: str = ""
    """How it repeats, in words such as "every weekday at 09:00"."""
    deed: Literal["set", "deleted"] | None = None
    """What a tool did to it in this turn. None if it merely exists."""


class Act(Enum):
    """What a reply claims, or a person asks for."""

    SET = auto()
    """A reminder was set or changed just now."""
    DELETED = auto()
    STANDS = auto()
    """A reminder exists, whenever it was set."""
    OTHER = auto()
    """Something was saved, sent or booked. No tool does these, so no fact backs them."""


@dataclass(frozen=True, slots=True)
class Claim:
    act: Act
    words: str
    """The words that say which reminder is meant, simplified."""
    english: bool = True
