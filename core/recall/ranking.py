"""The score: a sum of a few kinds of evidence, each worth about the logarithm of the odds that it gives."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, tzinfo
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.recall import strength
from core.recall.index import Index, Numbers
from core.recall.question import Question
from core.recall.searching import Hit, Request, Why

MOST = 30
WORDS = 4.0  # for the best match of words, in an item or beside it
WORDS_IN_SITTING = 1.0
MEANING = 0.5  # for each standard deviation
MEANING_IN_SITTING = 0.5
MEANING_OF_QUESTION = 0.25  # that the item answers
SPEAKER = 2.5
DATE = 4.0
SUBSTANCE = 1.0  # times the logarithm of its length: "Thanks!" is seldom what is sought
STRENGTH = 0.2  # at most

_NEARBY = {1: 0.7, 2: 0.5, -1: 0.5, -2: 0.3}  # what a word is worth to the item so many places later
_SATURATION, _LENGTH_MATTERS = 1.2, 0.5  # BM25's k1 and b
_FULL_LENGTH = 30  # words; a note or a detail counts as that, since someone chose to keep it
_CLOSE = 3.0  # standard deviations beyond unrelated text
_DAY = 86_400
_TOLD_BEFORE, _TOLD_AFTER = 2 * _DAY, 7 * _DAY  # people speak of a day around it, and mostly afterwards


@dataclass
class _Items:
    """All the sources' items, end to end."""

    indexes: Mapping[str, Index]

    def __post_init__(self) -> None:
        self.opens = self.join(lambda index: index.column("sitting") == np.arange(len(index)))
        self.starts, self.sitting = np.flatnonzero(self.opens), np.cumsum(self.opens) - 1
        self._together = {step: self.sitting[step:] == self.sitting[:-step] for step in {abs(step) for step in _NEARBY}}

    def join(self, read: Any) -> NDArray[Any]:
        return np.concatenate([read(index) for index in self.indexes.values()])

    def column(self, name: str) -> NDArray[Any]:
        return self.join(lambda index: index.column(name))

    def moved(self, numbers: NDArray[Any], step: int) -> Numbers:
        """Each item's number, given to the item `step` places later in its sitting."""
        moved = np.zeros(len(numbers), np.float32)
        if step > 0:
            moved[step:] = numbers[:-step] * self._together[step]
        else:
            moved[:step] = numbers[-step:] * self._together[-step]
        return moved

    def best_in_sitting(self, numbers: Numbers) -> Numbers:
        """One number for each sitting."""
        best: Numbers = np.maximum.reduceat(numbers, self.starts)
        return best

    def name(self, place: int) -> tuple[str, str]:
        for source, index in self.indexes.items():
            if place < len(index):
                return source, index.ids[place]
            place -= len(index)
        raise IndexError(place)


def rank(request: Request, question: Question, vector: bytes | None, indexes: Mapping[str, Index]) -> list[Hit]:
    if not any(indexes.values()):
        return []
    items = _Items(indexes)
    allowed = items.join(lambda index: _allowed(request, index))
    asks, at = items.column("asks"), items.column("at")
    own, around, in_sitting = _by_words(items, question, allowed)
    meaning, is_close = _by_meaning(items, vector, allowed)
    dated = _by_date(at, question, request.zone)
    length = np.where(items.column("is_talk"), np.minimum(items.column("length"), _FULL_LENGTH), _FULL_LENGTH)
    scores = (
        WORDS * around
        + WORDS_IN_SITTING * in_sitting
        + MEANING * meaning
        + MEANING_IN_SITTING * items.best_in_sitting(meaning)[items.sitting]
        + MEANING_OF_QUESTION * items.moved(meaning * asks, 1)
        + SPEAKER * items.join(lambda index: index.column("speaker") == index.speakers.get(question.speaker, -1))
        + DATE * dated
        + SUBSTANCE * np.log1p(length)
    )
    is_beside = (around > 0) | (items.moved(is_close, 1) > 0)
    has_reason = (own > 0) | is_close | is_beside | (dated == 1)
    places = np.flatnonzero(allowed & has_reason)
    if len(places) > 2 * MOST:
        places = places[np.argpartition(-scores[places], 2 * MOST)[: 2 * MOST]]
    hits = []
    for place in sorted(places.tolist(), key=lambda place: -at[place]):  # of equals, the latest comes first
        why = Why.WORDS if own[place] else Why.MEANING if is_close[place] else Why.DATE if dated[place] == 1 else None
        name = items.name(place)
        lift = STRENGTH * request.strengths.get(strength.key(*name), 0)
        is_timely = not question.spans or bool(dated[place] == 1 and (why is not Why.DATE or not question.gist))
        hits.append(Hit(*name, why or Why.NEARBY, round(float(scores[place]) + lift, 4), is_timely))
    return sorted(hits, key=lambda hit: -hit.score)[:MOST]


def _allowed(request: Request, index: Index) -> NDArray[np.bool_]:
    allowed: NDArray[np.bool_] = index.column("private") <= request.with_private
    if request.agent is not None:
        allowed &= np.isin(index.column("agent"), [0, index.agents.get(request.agent, 0)])
    return allowed


def _by_words(items: _Items, question: Question, allowed: NDArray[np.bool_]) -> tuple[Numbers, Numbers, Numbers]:
    """BM25 of each item; of each with its neighbours; and of its sitting. The last two are shares of the best.

    A word counts once, where it is nearest, so an exchange that covers the question beats one that repeats a part.
    """
    length = items.column("length")
    damping = _SATURATION * (1 - _LENGTH_MATTERS + _LENGTH_MATTERS * length / max(length.mean(), 1))
    own, around = np.zeros((2, len(length)), np.float32)
    in_sitting = np.zeros(len(items.starts), np.float32)
    for term in question.terms:
        counts = sum(
            worth * items.join(lambda index, stem=stem: index.counts(stem)) * allowed for stem, worth in term.items()
        )
        if users := np.count_nonzero(counts):
            score = math.log(1 + (len(length) - users + 0.5) / (users + 0.5)) * counts / (counts + damping)
            own += score
            around += np.maximum.reduce([score, *(worth * items.moved(score, step) for step, worth in _NEARBY.items())])
            in_sitting += items.best_in_sitting(score)
    return own, around / (around.max() or 1), (in_sitting / (in_sitting.max() or 1))[items.sitting]


def _by_meaning(items: _Items, vector: bytes | None, allowed: NDArray[np.bool_]) -> tuple[Numbers, NDArray[np.bool_]]:
    """In standard deviations, as each model has a scale of its own; and whether that is close enough to show.

    The model's sample of unrelated text sets the scale for someone who has only three notes.
    """
    model = next(iter(items.indexes.values())).model
    if vector is None or model is None:
        return np.zeros(len(allowed), np.float32), np.zeros(len(allowed), np.bool_)
    unit = _unit(vector)
    likeness = np.where(allowed, items.join(lambda index: index.likeness(unit)), np.nan)
    unrelated = np.array([_unit(one) for one in model.unrelated]) @ unit
    known = np.concatenate([likeness[~np.isnan(likeness)], unrelated])
    deviations = np.nan_to_num((likeness - known.mean()) / (known.std() or 1))
    return deviations, likeness > unrelated.mean() + _CLOSE * unrelated.std()


def _by_date(at: NDArray[np.float64], question: Question, zone: tzinfo) -> NDArray[np.float64]:
    """1 within the period, and fading outside it."""

    def moment(day: date) -> float:
        return datetime.combine(day, time(), UTC if day in (date.min, date.max) else zone).timestamp()

    nearest = np.full(len(at), np.inf)
    first, last = at.min(), at.max()
    for start, end in (map(moment, span) for span in question.spans):
        if start - 10 * _TOLD_BEFORE < last and first < end + 10 * _TOLD_AFTER:
            distance = np.maximum((start - at) / _TOLD_BEFORE, (at + 1 - end) / _TOLD_AFTER)
            nearest = np.minimum(nearest, np.maximum(distance, 0))
    return np.asarray(np.exp(-nearest))


def _unit(vector: bytes) -> Numbers:
    numbers = np.frombuffer(vector, np.int8).astype(np.float32)
    return numbers / max(float(np.linalg.norm(numbers)), 1)
