"""A search begins and ends in a transaction: `request`, then `Librarian.search`, then `take`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from enum import StrEnum
from typing import NamedTuple

from core.errors import Refusal
from core.memory import rights
from core.people.roles import Caller
from core.recall import choices, sources, strength, words
from core.recall.sources import Item

LONGEST_QUESTION = 500
_FAR_BEHIND = 4.0  # in score: about what a match of words is worth


class Why(StrEnum):
    WORDS = "words"
    MEANING = "meaning"
    DATE = "date"
    NEARBY = "nearby"  # it was said just before or after a match


class Hit(NamedTuple):
    """Only a name, so that a card can hold it, and what has gone by the time of the answer is not shown."""

    source: str
    id: str
    why: str
    score: float
    is_timely: bool = True  # it is what was asked about, from the period that was named, if any

    @property
    def can_be_forgotten(self) -> bool:
        """A project's text, for one, is removed only where it is edited."""
        return type(sources.ALL[self.source]).forget is not sources.Source.forget


class Meaning(StrEnum):
    ON = "on"
    BEHIND = "behind"  # some items have no vector yet
    FETCHING = "fetching"
    FAILED = "failed"
    UNASKED = "unasked"  # it takes a provider, which the person hasn't agreed to
    DECLINED = "declined"
    OFF = "off"


@dataclass(frozen=True)
class Request:
    person_id: str
    text: str
    now: datetime
    zone: tzinfo
    with_private: bool = False
    agent: str | None = None  # the one whose tool is asking
    strengths: Mapping[str, float] = field(default_factory=dict)


@dataclass
class Found:
    meaning: Meaning
    progress: float = 0  # of the fetching, or the catching up
    fault: str = ""  # completes "The model ..."
    hits: list[Hit] = field(default_factory=list)
    covered: dict[str, int] = field(default_factory=dict)  # how many items of each source
    sought: frozenset[str] = frozenset()
    has_private: bool = False  # whether there are private items at all, matching or not


def request(
    caller: Caller, text: str, now: datetime, zone: tzinfo, *, with_private: bool = False, agent: str | None = None
) -> Request:
    choices.require_remembering(caller)
    if len(text) > LONGEST_QUESTION:
        raise Refusal(f"That is too long to search for: use up to {LONGEST_QUESTION} characters.")
    if not words.split(text):
        raise Refusal("Give me a word or two to search for.")
    return Request(caller.person.id, text, now, zone, with_private, agent, strength.of(caller.person, now))


def leading(hits: Sequence[Hit], most: int) -> Sequence[Hit]:
    """The first few, without those that would only be clutter beside the best."""
    return [hit for hit in hits[:most] if hit.score > hits[0].score - _FAR_BEHIND]


def take(caller: Caller, hits: Sequence[Hit], now: datetime) -> list[tuple[Hit, Item]]:
    """Those that are still there, which are now recalled, and so reinforced."""
    found = look_up(caller, hits, now)
    strength.reinforce(caller.person, (strength.key(hit.source, hit.id) for hit, _ in found), now)
    return found


def look_up(caller: Caller, hits: Sequence[Hit], now: datetime) -> list[tuple[Hit, Item]]:
    choices.require_remembering(caller)
    items = {
        (name, item.id): item
        for name in {hit.source for hit in hits}
        for item in sources.ALL[name].some(caller.person, {hit.id for hit in hits if hit.source == name}, now)
    }
    return [(hit, items[hit.source, hit.id]) for hit in hits if (hit.source, hit.id) in items]


def forget(caller: Caller, hits: Sequence[Hit], now: datetime) -> None:
    """The recent conversation goes too, or the agent would go on from it."""
    choices.require_own(caller)
    for hit in hits:
        source = sources.ALL.get(hit.source)
        if source and any(source.some(caller.person, {hit.id}, now)):
            source.forget(caller, hit.id, now)
    rights.clear_conversation(caller.person, now)
