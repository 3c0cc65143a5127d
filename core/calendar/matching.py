"""Which event someone means by "my dentist appointment", "the standup on Friday" or "my next meeting"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from functools import cache
from itertools import pairwise
from operator import attrgetter

from core.calendar import events, limits, periods
from core.calendar.events import Event
from core.calendar.periods import Period
from core.text import unaccented, words_in
from models.people import Person

_PLURAL = re.compile(r"(?<=\w\w[^\Ws])(?<!\bthi)s\b")
_SMALL = {
    *("my", "our", "the", "a", "an", "this", "that", "s", "with", "at", "to", "for", "of", "on", "in", "from", "and"),
    *("next", "first", "upcoming"),
}
# People add these to an event's name, whether or not its title has them.
_ANY_EVENT = {"appointment", "meeting", "event", "call", "thing"}
_KINDS = {*_ANY_EVENT, "session", "visit", "booking", "reservation", "class", "lesson"}
_SAME = {"dr": "doctor", "gp": "doctor", "dental": "dentist", "mom": "mum", "bday": "birthday", "appt": "appointment"}
_POSSESSIVE = re.compile(r"(?i)((?:\w+ )?\w+)['’]s (.+)")
_LONGEST_DATE = 5  # words
_ALIKE = 0.8


@dataclass(frozen=True)
class Name:
    said: str
    words: str  # without the date
    period: Period | None

    @property
    def wants_the_next(self) -> bool:
        return bool({"next", "first"} & set(_words(self.words)))

    @property
    def label(self) -> str:
        return re.sub(r"(?i)\A(?:(?:my|our|the) )?(?:(?:next|first) )?", "", self.words)


@dataclass(frozen=True)
class Matches:
    events: list[Event]  # every occurrence, in order
    are_sure: bool  # or else they only come close


def read(text: str, now: datetime) -> Name:
    text = " ".join(text.split())
    if (owned := _POSSESSIVE.fullmatch(text)) and (period := periods.read(owned[1], now)):
        return Name(text, owned[2], period)
    words = text.split()
    for start in range(max(1, len(words) - _LONGEST_DATE), len(words)):
        rest, last = " ".join(words[:start]), " ".join(words[start:])
        if set(_words(rest)) - _SMALL and re.search(r"[^\W\d]", last) and (period := periods.read(last, now)):
            return Name(text, rest, period)
    return Name(text, text, None)


def find(person: Person, text: str, now: datetime) -> tuple[Name, Matches]:
    """Among those that are not over. What reads as a date may be part of a title, as in "Black Friday"."""
    name = read(text, now)
    start, end = name.period or (now, now + limits.AHEAD)
    found = among(events.between(person, max(start, now), end), name.words)
    if name.period and not found.are_sure:
        whole = among(events.between(person, now, now + limits.AHEAD), text)
        if whole.are_sure:
            return Name(text, text, None), whole
    return name, found


def among(candidates: Sequence[Event], words: str) -> Matches:
    said = set(_words(words)) - _SMALL
    wanted = said - _KINDS
    if not wanted and said & _ANY_EVENT:
        timed = [one for one in candidates if not one.days]
        return Matches(timed, are_sure=bool(timed))
    wanted = wanted or said
    joined = "".join(word for word in _words(words) if word in wanted)
    vocabulary = cache(_vocabulary)  # a repeat has the same words each time
    for text_of in (attrgetter("title"), _all_text) if wanted else ():
        if sure := [one for one in candidates if wanted <= (has := vocabulary(text_of(one))) or joined in has]:
            return Matches(sure, are_sure=True)
    known = [vocabulary(_all_text(one)) for one in candidates]
    near = {word for word in set().union(*known) if any(_is_near(word, one) for one in wanted)}
    return Matches([one for one, has in zip(candidates, known, strict=True) if near & has], are_sure=False)


def distinct(occurrences: Sequence[Event]) -> list[Event]:
    """The first of each series."""
    firsts: dict[str, Event] = {}
    for one in occurrences:
        firsts.setdefault(one.series, one)
    return list(firsts.values())


def _all_text(event: Event) -> str:
    return " ".join([event.title, event.place, *(who.partition("@")[0] for who in event.people)])


def _words(text: str) -> list[str]:
    return [_SAME.get(word, word) for word in words_in(_PLURAL.sub("", unaccented(text)))]


def _vocabulary(text: str) -> set[str]:
    """With each two words as one, so that "standup" finds "Stand-up"."""
    words = _words(text)
    return {*words, *map("".join, pairwise(words))}


def _is_near(word: str, wanted: str) -> bool:
    if word == wanted or min(len(word), len(wanted)) < 3 or word[0] != wanted[0]:
        return word == wanted
    return word.startswith(wanted) or SequenceMatcher(None, word, wanted).ratio() >= _ALIKE
