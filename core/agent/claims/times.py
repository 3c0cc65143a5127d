"""The times and days that a sentence names, each as a test that a reminder can pass."""

import re
from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import NamedTuple

from core.agent.claims.languages import LANGUAGES
from core.agent.claims.wording import phrase


class Timing(NamedTuple):
    """A reminder's next time and its repeat, with the present in the same zone."""

    at: datetime
    repeat: str
    now: datetime


Test = Callable[[Timing], bool]

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# The repeats that include each day of the week.
_COVERING = [
    phrase(f"(?<!except )(?:{name}s?|{name[:3]})|every day(?! except {name})|{'weekday' if index < 5 else 'weekend'}s?")
    for index, name in enumerate(_WEEKDAYS)
]
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_COUNTING = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NUMBERS = {word: number for number, word in enumerate(_COUNTING, 1)} | {"a": 1, "an": 1, "half an": 0.5}
_NUMBERS |= {"fifteen": 15, "twenty": 20, "thirty": 30}
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_HOURS = {"morning": range(12), "afternoon": range(12, 19), "evening": range(16, 24), "night": range(17, 24)}
_DAY_NAMES = (
    {name: name for name in ("today", "tomorrow", *_WEEKDAYS)}
    | {name[:3]: name for name in _WEEKDAYS[:5]}
    | {"tonight": "today"}
    | {
        name: english
        for language in LANGUAGES.values()
        for name, english in zip(language.days.split(), ("today", "tomorrow", *_WEEKDAYS), strict=True)
    }
)

_HOUR = rf"(?:\d\d?|{'|'.join(_COUNTING)})"
_AMOUNT = rf"(?:\d{{1,4}}|{'|'.join(_NUMBERS)})"
_UNIT = r"(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week)s?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_NTH = r"(?:st|nd|rd|th)"
_HALF_DAY = r"(?:[ap]m|in the (?:morning|afternoon|evening))"
_ENDS_PHRASE = (
    r"(?=\Z|[^\w ]| (?:on|to|for|about|and|as|instead|sharp|then|today|tonight|tomorrow|this|every|\w+day)\b)"
)


def _number(word: str) -> float:
    return _NUMBERS.get(word) or int(word)


def _clock(text: str) -> Test:
    if text in ("noon", "midday", "midnight"):
        text = "12am" if text == "midnight" else "12pm"
    hour, minute, *_ = *(int(_number(word)) for word in re.findall(_HOUR, text)), 0
    if re.search("pm|afternoon|evening", text):
        hours = {hour % 12 + 12}
    elif re.search("am|morning", text):
        hours = {hour % 12}
    else:
        hours = {hour} if hour > 12 or text.startswith("0") else {hour % 12, hour % 12 + 12}
    written = [f"{each:02}:{minute:02}" for each in hours]
    return lambda timing: any(time in f"{timing.at:%H:%M} {timing.repeat}" for time in written)


def _delay(text: str) -> Test:
    amounts = re.findall(rf"\b({_AMOUNT}) ?({_UNIT})", text)
    delay = sum(_number(amount) * _SECONDS[unit[0]] for amount, unit in amounts)
    # People round: "in 2 hours" is a fair account of 1 hour 50.
    slack = max(90, delay / 8, _SECONDS["d"] * (amounts[0][1][0] in "dw"))
    return lambda timing: abs(timing.at.timestamp() - timing.now.timestamp() - delay) <= slack


def _named_day(text: str) -> Test:
    name = _DAY_NAMES.get(text) or _DAY_NAMES.get(text[:-1])
    if name not in _WEEKDAYS:
        ahead = timedelta(days={"today": 0, "tomorrow": 1, None: 2}[name])
        return lambda timing: _falls_on(timing, timing.now.date() + ahead)
    index = _WEEKDAYS.index(name)
    return lambda timing: timing.at.weekday() == index or bool(_COVERING[index].search(timing.repeat))


def _falls_on(timing: Timing, day: date) -> bool:
    return timing.at.date() == day or (timing.at.date() < day and bool(_COVERING[day.weekday()].search(timing.repeat)))


def _date(text: str) -> Test:
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    if len(numbers) == 3:
        return lambda timing: f"{timing.at:%Y-%m-%d}" == text
    months = [number for number, name in enumerate(_MONTHS, 1) if name in text]
    return lambda timing: timing.at.day == numbers[0] and months in ([], [timing.at.month])


def _period(text: str) -> Test:
    def test(timing: Timing) -> bool:
        today, day = timing.now.date(), timing.at.date()
        ahead = int(text.startswith("next"))
        if text.endswith("month"):
            return (day.year - today.year) * 12 + day.month - today.month == ahead
        weeks = ((day - today).days + today.weekday()) // 7
        return weeks == ahead and (day.weekday() >= 5 or not text.endswith("weekend"))

    return test


def _repeat(text: str) -> Test:
    for word, sign in (("weekday", "weekday"), ("month", "month"), ("daily", "every day"), (" day", "every day")):
        if word in text:
            return lambda timing: sign in timing.repeat.replace("daily", "every day")
    return lambda timing: bool(timing.repeat)


def _part_of_day(text: str) -> Test:
    return lambda timing: timing.at.hour in _HOURS[text]


class _Reading(NamedTuple):
    aspect: str
    pattern: str
    test: Callable[[str], Test]


_READINGS = (
    _Reading("day", rf"\d{{4}}-\d\d-\d\d|{_MONTH} \d\d?{_NTH}?(?!:| ?[ap]m)|\d\d?{_NTH}? (?:of )?{_MONTH}", _date),
    _Reading("day", rf"\d\d?{_NTH}", _date),
    _Reading(
        "clock",
        rf"(?:in|for) (?:about )?{_AMOUNT} ?{_UNIT}(?: (?:and )?{_AMOUNT} {_UNIT})?(?! before| earlier| later)"
        rf"|{_AMOUNT} {_UNIT} from now",
        _delay,
    ),
    _Reading(
        "clock",
        rf"{_HOUR}(?:[:.]\d\d)? ?(?:{_HALF_DAY}|o'clock|uhr)|\d\d?:\d\d|\d\d?h(?:\d\d)?|noon|midday|midnight"
        rf"|(?:(?<=\bat )|(?<=\bfor )|(?<=\bto ))(?!one\b){_HOUR}(?:\.\d\d)?{_ENDS_PHRASE}"
        rf"|{_HOUR}(?= instead| it is)|(?:(?<=\bat )|(?<=\blas )|(?<=\balle )|(?<=\bum )|(?<=\bas ))\d\d?",
        _clock,
    ),
    _Reading("repeat", r"(?:every|each)(?: day| weekday| month)?|daily|weekly|monthly|hourly|weekdays", _repeat),
    _Reading("day", rf"day after tomorrow|(?<!de la )(?<!por la )(?:{'|'.join(_DAY_NAMES)})(?:(?<=day)s)?", _named_day),
    _Reading("day", r"this(?= (?:morning|afternoon|evening))", lambda _: _named_day("today")),
    _Reading("period", r"(?:this|next) (?:weekend|week|month)", _period),
    _Reading("part of day", "|".join(_HOURS), _part_of_day),
)
TIME = phrase("|".join(f"({reading.pattern})" for reading in _READINGS))
REPEATEDLY = phrase(
    rf"(?<!for )(?:every|each) (?:other |few |{_AMOUNT} )?"
    r"(?:\w*day|morning|afternoon|evening|night|hour|minute|week|weekend|month)s?"
    r"|(?:daily|weekly|hourly|monthly)(?=\W*\Z| (?:at|on|and)\b)|on \w+days"
)
# When something will happen, as opposed to what it concerns: "tomorrow", but not "for tomorrow".
LATER = phrase(
    rf"{REPEATEDLY.pattern}|(?:at|by|around) (?:\d\S*|noon|midnight)|in {_AMOUNT}(?: ?{_UNIT}|(?=\W*\Z))"
    rf"|(?:in|on|(?:start|end) of) (?:{_MONTH}|the \d\d?{_NTH}|the day)|(?:day|night|morning|week|hour)s? before"
    r"|(?<!for )this (?:afternoon|evening|weekend)|later (?:today|on)"
    rf"|(?<!for )(?<!about )(?<!of )(?<!your )(?:tomorrow|tonight|{'|'.join(_WEEKDAYS)}|next (?:week|month))(?!')"
)


def tests(text: str) -> list[list[Test]]:
    """Return a test for each time named in simplified text, grouped by aspect: the clock, the day and so on."""
    aspects: dict[str, list[Test]] = {}
    for found in TIME.finditer(text):
        reading = _READINGS[(found.lastindex or 0) - 1]
        aspects.setdefault(reading.aspect, []).append(reading.test(found[0]))
    return list(aspects.values())


def without_echoed_clock(text: str, asked: str) -> str:
    """Of "at 1 for your dentist at 2", drop the time that the person gave, if another is left."""
    given = {_digits(found) for found in _clocks(asked)}
    clocks = _clocks(text)
    echoed = [found for found in clocks if _digits(found) in given]
    if len(echoed) == 1 < len(clocks):
        return text[: echoed[0].start()] + text[echoed[0].end() :]
    return text


def _clocks(text: str) -> list[re.Match[str]]:
    return [found for found in TIME.finditer(text) if _READINGS[(found.lastindex or 0) - 1].test is _clock]


def _digits(clock: re.Match[str]) -> str:
    return re.sub(r":00|\D", "", clock[0])
