"""All that is written of a project, and the changes that need no evidence."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from core.attachments.plain import tidy
from core.errors import Refusal
from core.projects.evidence import VERDICTS, Criterion, Observation, Progress
from core.text import shorten

FOCUS_LASTS = timedelta(days=7)
LONGEST_NOTE = 500  # of an observation
_BULLET = re.compile(r"\A(?:[-*•–]|\d{1,2}[.)])\s+(?:\[ ?\]\s*)?")


class Part(NamedTuple):
    noun: str
    longest: int  # characters
    most: int = 0  # entries, if it is a list
    is_prose: bool = False  # it keeps its line breaks


PARTS = {
    "name": Part("name", 80),
    "description": Part("description", 2_000, is_prose=True),
    "outcome": Part("outcome", 500),
    "focus": Part("focus", 500),
    "next_steps": Part("next steps", 2_000, is_prose=True),
    "criteria": Part("criterion", 300, 20),
    "constraints": Part("constraint", 300, 20),
    "notes": Part("note", 2_000, 50, is_prose=True),
    "checklist": Part("checklist item", 200, 100),
}


@dataclass
class Sheet:
    name: str = ""
    description: str = ""
    outcome: str = ""
    focus: str = ""
    focus_at: str = ""  # ISO 8601
    focus_basis: list[str] = field(default_factory=list)  # the contract as it stood then
    next_steps: str = ""
    criteria: list[Criterion] = field(default_factory=list)  # each keeps its place, and so its number
    constraints: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    checklist: list[str] = field(default_factory=list)
    ticked: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, stored: dict[str, Any]) -> "Sheet":
        criteria = [
            Criterion(one["text"], [Observation(**seen) for seen in one["evidence"]]) for one in stored["criteria"]
        ]
        return replace(cls(**stored), criteria=criteria)

    @property
    def progress(self) -> Progress:
        return Progress.of(self.criteria)

    def entries(self, part: str) -> list[str]:
        return [one.text for one in self.criteria] if part == "criteria" else list(getattr(self, part))

    def put(self, part: str, typed: str, now: datetime) -> None:
        """Set a text, or add to a list: an entry a line, but for notes."""
        about = PARTS[part]
        if about.most:
            self.add(part, [typed] if about.is_prose else lines_of(typed))
            return
        setattr(self, part, fitted(typed, about, may_be_empty=part != "name"))
        if part == "focus":
            self.focus_at, self.focus_basis = now.isoformat(), self._basis()

    def add(self, part: str, typed: Iterable[str]) -> None:
        """What is there already is not added again."""
        about = PARTS[part]
        for text in (fitted(one, about) for one in typed):
            if _fold(text) in map(_fold, known := self.entries(part)):
                continue
            if len(known) >= about.most:
                raise Refusal(f"A project has room for {about.most} {part.replace('checklist', 'checklist items')}.")
            getattr(self, part).append(Criterion(text) if part == "criteria" else text)

    def drop(self, part: str, text: str) -> None:
        """Not for criteria, which leave only by a verdict."""
        if part not in ("constraints", "notes", "checklist") or text not in getattr(self, part):
            raise Refusal("That is no longer in the project.")
        getattr(self, part).remove(text)
        self.ticked = [one for one in self.ticked if one in self.checklist]

    def tick(self, text: str, *, done: bool) -> None:
        if text not in self.checklist:
            raise Refusal("That is no longer on the checklist.")
        self.ticked = [one for one in self.checklist if (done if one == text else one in self.ticked)]

    def criterion(self, number: int, wording: str | None = None) -> Criterion:
        """`wording` is what the person was looking at."""
        if not 1 <= number <= len(self.criteria):
            raise Refusal(f"There is no criterion {number}. The project has {len(self.criteria) or 'none'}.")
        found = self.criteria[number - 1]
        if wording is not None and wording != found.text:
            raise Refusal(f"Criterion {number} has been reworded since, and now reads “{found.text}”. Look again.")
        return found

    def reword(self, number: int, typed: str) -> None:
        self.criterion(number).text = fitted(typed, PARTS["criteria"])

    def why_focus_is_stale(self, now: datetime) -> str:
        """Empty while it is fresh. A criterion that was only added leaves it so."""
        if not self.focus:
            return ""
        if not set(self.focus_basis) <= set(self._basis()):
            return "the contract or its evidence has changed since it was set"
        age = now - datetime.fromisoformat(self.focus_at)
        return f"it was set {age.days} days ago" if age > FOCUS_LASTS else ""

    def _basis(self) -> list[str]:
        settled = [f"{one.standing in VERDICTS} {one.text}" for one in self.criteria]
        return [*settled, *filter(None, [self.outcome])]


def lines_of(typed: str) -> list[str]:
    """A list as people type it, with or without bullets."""
    return [_BULLET.sub("", line.strip()) for line in tidy(typed).splitlines() if line.strip()] or [""]


def fitted(typed: str, part: Part, *, may_be_empty: bool = False) -> str:
    text = _clean(typed) if part.is_prose else " ".join(_clean(typed).split())
    if not (text or may_be_empty):
        raise Refusal(f"The {part.noun} can't be empty.")
    if len(text) > part.longest:
        raise Refusal(f"The {part.noun} can be {part.longest:,} characters at most, and that is {len(text):,}.")
    return text


def clipped(text: str, longest: int) -> str:
    """One line, for words that are Troth's to shorten."""
    return shorten(_clean(text), longest)


def _clean(text: str) -> str:
    """macOS writes an accent apart from its letter, and what is typed would then not match."""
    return unicodedata.normalize("NFC", tidy(text)).strip()


def _fold(text: str) -> str:
    return text.casefold().rstrip(".")
