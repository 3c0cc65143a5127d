"""Shorthand and slips of the finger, mapped to the one spelling that the rules use."""

from collections.abc import Iterator
from difflib import get_close_matches

_SHORTHAND = {
    "monday": "mon",
    "tuesday": "tue tues teusday tusday",
    "wednesday": "wed weds wensday wendsday wednsday wenesday wendesday wedensday",
    "thursday": "thu thur thurs thrusday thersday",
    "friday": "fri",
    "saturday": "sat",
    "sunday": "sun",
    "january": "jan",
    "february": "feb febuary",
    "march": "mar",
    "april": "apr",
    "june": "jun",
    "july": "jul",
    "august": "aug",
    "september": "sep sept",
    "october": "oct",
    "november": "nov",
    "december": "dec",
    "today": "2day tday tdy todya toady",
    "tomorrow": "tmr tmrw tmw tmrow tmro tmoro tomo tomoz tomoro tomorow tomorro tommorow tommorrow tommorro tomm "
    "2moro 2morrow 2mrw 2morow 2mro tomrw",
    "tonight": "tonite 2nite 2night tnite tngt",
    "second": "sec",
    "seconds": "secs",
    "minute": "min",
    "minutes": "mins mnts minuts mintues minuets",
    "hour": "hr",
    "hours": "hrs huors",
    "week": "wk",
    "weeks": "wks",
    "month": "mo mth",
    "months": "mos mths",
    "year": "yr",
    "years": "yrs",
    "morning": "morn",
    "afternoon": "arvo",
    "night": "nite",
    "next": "nxt",
    "every": "each evry ev evey eveyr",
    "everyday": "evryday",
    "until": "till til untill",
    "through": "thru",
    "before": "b4",
    "around": "approx approximately roughly",
    "about": "abt",
    "at": "@",
    "and": "&",
    "-": "– —",
    "christmas": "xmas",
    "saint": "st",
    "forty": "fourty",
    "remind": "rmd rmnd remine",
    "please": "pls plz plse",
    "thanks": "thx thanx ty",
    "you": "u",
}

# Several words that the rules know as one. Each word is in its standard spelling, so "each" is "every" here.
SET_PHRASES = {
    ("every", "and", "every"): "every",
    ("as", "well", "as"): "and",
    ("as", "long", "as"): "provided",
    ("should", "it"): "provided",
    ("apart", "from"): "except",
    ("aside", "from"): "except",
    ("other", "than"): "except",
    ("i", "mean"): "actually",
}

# Long enough that a slip in one is not another English word.
_DATE_NAMES = """
    monday tuesday wednesday thursday friday saturday sunday january february august september october november december
"""
_OFTEN_MISTYPED = f"""
    {_DATE_NAMES} tomorrow tonight morning afternoon evening midnight minutes weekday weekdays weekend remind reminder
"""
_VOWELS = "aeiou"


def _slips(word: str) -> Iterator[str]:
    """Each way to drop, double or swap a letter, or mistake a vowel, that keeps the first letter."""
    for index in range(1, len(word)):
        head, letter, tail = word[:index], word[index], word[index + 1 :]
        yield head + tail
        yield head + letter * 2 + tail
        yield head + tail[:1] + letter + tail[1:]
        if letter in _VOWELS:
            yield from (head + vowel + tail for vowel in _VOWELS)


_REAL_WORDS = {"remand", "remend", "minute", "minuses", "weeken", *_OFTEN_MISTYPED.split()}
_SPELLINGS = {
    **{slip: word for word in _OFTEN_MISTYPED.split() for slip in _slips(word) if slip not in _REAL_WORDS},
    **{short: word for word, shorts in _SHORTHAND.items() for short in shorts.split()},
}


def resembles_a_date(word: str) -> bool:
    """Whether a word is a day or a month spelled too badly to mend, such as "saterdy"."""
    names = [name for name in _DATE_NAMES.split() if name[:2] == word[:2] and abs(len(name) - len(word)) <= 2]
    return len(word) > 4 and bool(get_close_matches(word, names, n=1, cutoff=0.75))


def standard(word: str) -> str:
    """The rules' spelling of a word: in lower case, without apostrophes or dots, and spelled out."""
    plain = word.lower().replace("'", "").replace("’", "")
    plain = plain.replace(".", "") or plain
    return _SPELLINGS.get(plain, plain)
