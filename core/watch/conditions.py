"""What a reading means. `observe` does the heavy part, with no state; `advance` holds that against the last one."""

import hashlib
import operator
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from core.errors import Refusal, SourceError
from core.text import counted, shorten
from core.watch import numbers, patterns
from core.watch.spec import COMPARISONS, PRESENCE, WITHOUT_VALUE, Item, Reading, Spec, Test

LONGEST_VALUE = 200
LONGEST_SHOWN = 200
LONGEST_MATERIAL = 8_000
MOST_LISTED = 10
MOST_REMEMBERED = 3_000  # items or lines
_MARK = 10  # characters in the fingerprint of one
_OPERATORS = {Test.ABOVE: operator.gt, Test.AT_LEAST: operator.ge, Test.BELOW: operator.lt, Test.AT_MOST: operator.le}
_QUOTES = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True)
class Sight:
    shown: str
    is_quotation: bool = True  # `shown` is the source's words, and not Troth's about them
    holds: bool = False
    digest: str = ""
    items: Mapping[str, Item] = field(default_factory=dict)  # by fingerprint
    are_lines: bool = False
    material: str = ""  # for an agent
    validator: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Seen:
    """What is kept of a sight."""

    shown: str
    is_quotation: bool
    holds: bool
    digest: str
    marks: str
    validator: Mapping[str, str]


@dataclass(frozen=True)
class News:
    shown: str
    is_quotation: bool
    material: str
    was: str | None = None
    items: Sequence[Sequence[str]] = ()  # each title and link
    more: int = 0  # items that are not listed


def check(spec: Spec) -> Spec:
    if spec.test not in list(Test):
        raise Refusal(f"The condition is one of: {', '.join(Test)}.")
    value = "" if spec.test in WITHOUT_VALUE else unicodedata.normalize("NFC", spec.value.strip())
    if len(value) > LONGEST_VALUE:
        raise Refusal(f"What to look for can be at most {LONGEST_VALUE} characters long.")
    if not value and spec.test not in (*WITHOUT_VALUE, Test.NEW_ITEM):
        raise Refusal("Say what to compare it with, or look for.")
    if spec.test in COMPARISONS and len(numbers.find(value)) != 1:
        raise Refusal(f"“{value}” isn't one number, so I can't compare with it.")
    for pattern in filter(None, [spec.pick, value * (spec.test == Test.MATCHES)]):
        patterns.check(pattern)
    return replace(spec, value=value)


def with_direction(spec: Spec, reading: Reading) -> Spec:
    """To "hit 100" is to rise to it from 90, and to fall to it from 110."""
    if spec.test != Test.REACHES:
        return spec
    rising = replace(spec, test=Test.AT_LEAST)
    return replace(spec, test=Test.AT_MOST) if observe(replace(spec, test=Test.ABOVE), reading).holds else rising


def observe(spec: Spec, reading: Reading) -> Sight:
    """Raises a `SourceError` if the reading has no value to judge. It may be slow, so call it in a thread."""
    reading = _narrow(spec, replace(reading, value=reading.value and unicodedata.normalize("NFC", reading.value)))
    text, about = reading.value, Sight(reading.shown, is_quotation=False, validator=reading.validator)
    if text is None:
        return replace(about, shown=reading.shown or "nothing there", holds=spec.test == Test.MISSING)
    about = replace(about, digest=_mark(reading.fingerprint + text, 32), material=text[-LONGEST_MATERIAL:])
    holds, evidence = _judge(spec, text, reading)
    if spec.test == Test.NEW_ITEM or (spec.test == Test.CHANGES and not reading.shown):
        about = replace(about, items=_items(spec, reading), are_lines=reading.items is None)
    if reading.shown and (evidence is None or spec.test in COMPARISONS):
        return replace(about, holds=holds)
    if evidence is None and (size := _size(text, reading)):
        return replace(about, holds=holds, shown=size)
    return replace(about, holds=holds, shown=opening(evidence or text), is_quotation=True)


def advance(spec: Spec, before: Seen | None, sight: Sight, *, is_event: bool = False) -> tuple[Seen, News | None]:
    """A state fires on becoming true. An event is news each time that it meets the condition."""
    known = dict.fromkeys(re.findall(f".{{{_MARK}}}", before.marks if before else ""))
    # An item that drops off a list and comes back is not new. A line that is written to a fresh log again is.
    marks = [*sight.items, *(() if sight.are_lines else (mark for mark in known if mark not in sight.items))]
    kept = "".join(marks[:MOST_REMEMBERED])
    seen = Seen(sight.shown, sight.is_quotation, sight.holds, sight.digest, kept, sight.validator)
    news = News(sight.shown, sight.is_quotation, sight.material)
    fresh = [item for mark, item in sight.items.items() if mark not in known]
    if spec.test == Test.NEW_ITEM:
        return seen, _listing(news, fresh) if fresh and (before or is_event) else None
    if spec.test != Test.CHANGES:
        return seen, news if sight.holds and (is_event or not (before and before.holds)) else None
    if before is None or before.digest == sight.digest:
        return seen, None
    if sight.is_quotation or not fresh:
        return seen, replace(news, was=before.shown if before.is_quotation == sight.is_quotation else None)
    return seen, _listing(news, fresh, also=sight.material)


def quoting(sight: Sight, text: str) -> Sight:
    return replace(sight, shown=opening(text) or "empty", is_quotation=bool(text.strip()))


def seen_from(stored: dict[str, Any] | None) -> Seen | None:
    return Seen(**stored) if stored else None


def opening(text: str) -> str:
    return shorten(text[: 20 * LONGEST_SHOWN], LONGEST_SHOWN)


def _narrow(spec: Spec, reading: Reading) -> Reading:
    if not spec.pick or reading.value is None:
        return reading
    picked = patterns.search(spec.pick, reading.value, group=True)
    if picked is None and spec.test not in PRESENCE:
        raise SourceError("The part that I look for isn't in it.")
    return Reading(picked and picked.strip(), validator=reading.validator)


def _judge(spec: Spec, text: str, reading: Reading) -> tuple[bool, str | None]:
    """Whether the test holds, and the part of the text that shows it."""
    values = text.splitlines() if reading.is_several else [text]
    match spec.test:
        case test if test in _OPERATORS:
            [wanted] = numbers.find(spec.value)
            found = [numbers.meant(value, wanted) for value in values]
            meeting = [one for one in found if _OPERATORS[Test(test)](one.amount, wanted.amount)]
            return bool(meeting), ", ".join(map(_spelt, meeting or found))
        case Test.EQUALS | Test.DIFFERS:
            fitting = [value for value in values if _is_same(value, spec.value) == (spec.test == Test.EQUALS)]
            return bool(fitting), ", ".join(fitting) if reading.is_several and fitting else None
        case Test.SAYS | Test.CONTAINS | Test.LACKS:
            line = _line_with(text, spec.value, whole=spec.test == Test.SAYS)
            return (line is None) == (spec.test == Test.LACKS), line
        case Test.MATCHES:
            match = patterns.search(spec.value, text)
            return match is not None, match or None
    return spec.test in (Test.EXISTS, Test.HAPPENS), None


def _spelt(number: numbers.Number) -> str:
    return f"{number.written} (read as {number.amount:f})" if number.is_doubtful else number.written


def _is_same(text: str, alternatives: str) -> bool:
    number = numbers.alone(text[:100])
    for wanted in alternatives.splitlines():
        other = numbers.alone(wanted)
        if number.amount == other.amount if number and other else _fold(text) == _fold(wanted):
            return True
    return False


def _finder(alternatives: str, *, whole: bool) -> re.Pattern[str]:
    """Case, spacing and the style of quotation marks make no difference."""
    wanted = [r"\s+".join(map(re.escape, one.translate(_QUOTES).split())) for one in alternatives.splitlines()]
    edged = [
        r"(?<![a-z\d])" * one[0].isalnum() + one + r"(?![a-z\d])" * one[-1].isalnum() if whole else one
        for one in filter(None, wanted)
    ]
    return re.compile("|".join(edged).replace("'", "['‘’]").replace('"', '["“”]'), re.IGNORECASE)


def _line_with(text: str, alternatives: str, *, whole: bool) -> str | None:
    found = _finder(alternatives, whole=whole).search(text)
    if found is None:
        return None
    start = max(text.rfind("\n", 0, found.start()) + 1, found.start() - LONGEST_SHOWN // 2)
    return text[start : found.end()] + text[found.end() : found.end() + LONGEST_SHOWN].partition("\n")[0]


def _items(spec: Spec, reading: Reading) -> dict[str, Item]:
    fits = _finder(spec.value, whole=True).search
    if reading.items is not None:
        items = [item for item in reading.items if fits(f"{item.title}\n{item.text}")][:MOST_REMEMBERED]
        return {_mark(item.id, _MARK): item for item in items}
    # A line is told from its like by how many came before it.
    lines = list(filter(fits, filter(None, map(str.strip, (reading.value or "").splitlines()))))
    counts, found = Counter(lines[:-MOST_REMEMBERED]), {}
    for line in lines[-MOST_REMEMBERED:]:
        counts[line] += 1
        found[_mark(f"{counts[line]} {line}", _MARK)] = Item(line, line)
    return found


def _size(text: str, reading: Reading) -> str:
    """For what is too long to quote."""
    if reading.items is not None:
        return counted(len(reading.items), "item")
    if len(text) <= LONGEST_SHOWN:
        return "" if text.strip() else "empty"
    return f"{len(text):,} characters of text"


def _listing(news: News, fresh: list[Item], also: str = "") -> News:
    listed = [[opening(item.title), item.link[:2_000]] for item in fresh[:MOST_LISTED]]
    material = "\n".join(f"{item.title} {item.link}\n{item.text}".strip() for item in fresh)
    material = f"New or changed:\n{material}\n\nIn full:\n{also}" if also else material
    return replace(news, items=listed, more=len(fresh) - len(listed), material=material[:LONGEST_MATERIAL])


def _fold(text: str) -> str:
    return " ".join(text.translate(_QUOTES).casefold().split())


def _mark(text: str, length: int) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]
