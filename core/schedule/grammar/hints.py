"""What the words of a request suggest about an hour with no am or pm: "at 6, to take my *morning* pills"."""

from collections.abc import Iterator, Sequence

from core.schedule.grammar import lexicon
from core.schedule.grammar.resolve.hours import HOUR, Lean

_WAKING = ("wake", "woken", "get up", "be up", "out of bed")
_SLEEPERS = lexicon.words("the my our him her them")
_HINTS = {
    hint: lean
    for hints, lean in {
        "my morning|sunrise": Lean(4 * HOUR, firm=True),
        "morning|breakfast": Lean(4 * HOUR, torn=True),
        "afternoon": Lean(8 * HOUR),
        "evening|night|nighttime|sunset": Lean(13 * HOUR, firm=True),
        "to bed|for bed|to sleep|bedtime": Lean(13 * HOUR),
        "dinner|supper": Lean(12 * HOUR, open_hours=range(9, 12)),
        "party|concert|gig|movie|film|cinema|theatre|theater|drinks|pub|fireworks": Lean(open_hours=range(7, 12)),
        "flight|airport|plane": Lean(open_hours=range(4, 7)),
    }.items()
    for hint in hints.split("|")
}
_ARRANGING = lexicon.words(
    "book buy plan order cancel confirm reserve invite ask call phone text email print pay return rsvp pick collect"
)
"""Dinner is arranged at any hour."""
_ARRANGED_FOR_THE_EVENING = Lean(open_hours=range(7, 9))
_READYING = lexicon.words("prepare prep pack lay set iron charge soak defrost review ready")
"""And the morning is as often got ready for the night before."""
_POINTING_AWAY = lexicon.words("for about from of before until last finish tomorrow tomorrows")
_ATTENDING = lexicon.words("go leave meet head ready time")
"""After one of these, "for" points at the thing itself: "leave for dinner", unlike "shop for dinner"."""


def lean_of(words: Sequence[str]) -> Lean:
    if any(f" {hint} " in f" {' '.join(words)} " for hint in _WAKING):
        return Lean(3 * HOUR, torn=True) if _wakes_another(words) else Lean(3 * HOUR, firm=True)
    leans = list(_hinted(words))
    plain = [lean for lean in leans if lean.earliest != Lean().earliest] or leans  # "the morning film"
    if len({_is_early(lean) for lean in plain}) == 1:
        return plain[0]
    return Lean(4 * HOUR, torn=True) if "alarm" in words else Lean()


def _wakes_another(words: Sequence[str]) -> bool:
    """Who may be taking a nap."""
    following = [word for word in words[words.index("wake") + 1 :] if word != "up"] if "wake" in words else []
    return not _SLEEPERS.isdisjoint(following[:1])


def _hinted(words: Sequence[str]) -> Iterator[Lean]:
    start = next((at for at, word in enumerate(words) if word == "to"), len(words))
    for at, word in enumerate(words):
        lean, deed = _HINTS.get(word) or _HINTS.get(" ".join(words[at : at + 2])), words[start:at]
        is_a_greeting = not deed and "good" in words[at - 1 : at]
        if lean is None or is_a_greeting or (_is_early(lean) and not _READYING.isdisjoint(deed)):
            continue
        if _ARRANGING.isdisjoint(words[:at]) and not _points_away(deed):
            # Someone reminded "about my morning meeting" may want it the evening before.
            yield lean._replace(firm=False, torn=True) if _is_early(lean) and not deed else lean
        elif lean.earliest >= 12 * HOUR:
            yield _ARRANGED_FOR_THE_EVENING


def _is_early(lean: Lean) -> bool:
    return lean.earliest < Lean().earliest


def _points_away(deed: Sequence[str]) -> bool:
    """Whether the words of a deed, up to a hint, put it at another time: "to talk *about* the party"."""
    last = next((word for word in reversed(deed) if word not in lexicon.DETERMINERS), "")
    return last in _POINTING_AWAY and (last != "for" or _ATTENDING.isdisjoint(deed))
