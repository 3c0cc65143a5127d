"""Cuts a message into tokens, each of which remembers its place so that a title can be sliced from the text."""

import re
from collections.abc import Iterator
from enum import Enum
from itertools import islice
from typing import NamedTuple

from core.schedule.grammar.lexicon import VERBS, words
from core.schedule.grammar.spelling import SET_PHRASES, standard

MAX_LENGTH = 2000
"""The longest text that is read, in characters."""

_CRON_NAME = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun"
_CRON_FIELD = rf"(?:[\d*]|(?:LW?|{_CRON_NAME})\b)[\w*/,#-]{{0,80}}"


class Kind(Enum):
    """In order of precedence. Every repeat that could fail late is bounded, which keeps the scan linear."""

    QUOTE = r'"[^"\n]{1,300}"|“[^”\n]{1,300}”|`[^`\n]{1,300}`'
    LINK = r"(?:https?://|www\.)\S*[^\s.,;:!?)]|\w[\w.+-]{0,63}@[a-z][\w-]{0,63}\.[\w.-]*\w"
    STAMP = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:Z|[+-]\d\d(?::?\d\d)?)?(?![\d:]|\ ?[ap]\.?m\b)"
    CRON = rf"(?<![\w*/,-])(?=[\w/,# -]{{0,120}}\*)[\d*][\d*/,-]{{0,80}}(?: +{_CRON_FIELD}){{4,6}}"
    ZONE = r"(?:Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|US)(?:/[a-z_-]{2,30}){1,2}"
    DATE = r"\d{1,4}(?P<mark>[/.-])\d{1,2}(?P=mark)\d{2,5}(?![\d:])|\d{4}[/.-]\d\d?[/.-]\d|\d\d?/\d\d?(?!\d)"
    CLOCK = r"\d\d?:\d\d(?::\d\d)?(?!\d)"
    DECIMAL = r"\d{1,9}\.\d{1,9}"
    ORDINAL = r"\d{1,3}(?:st|nd|rd|th)\b"
    MERIDIEM = r"(?<=\d)[ap]\b(?!\.m)"
    WORD = r"[ap]\.m\b\.?|2(?:day|m[or]{2,5}w?|ni[ghte]{2,3})\b|b4\b|['’]s\b|[^\W\d_]+(?:['’](?!s\b)[^\W\d_]+)?"
    NUMBER = r"\d+"
    MARK = r"\S|\n"


class Token(NamedTuple):
    kind: Kind
    word: str
    """The standard spelling. A possessive ending is a token of its own, "'s"."""
    text: str
    start: int
    end: int


_TOKEN = re.compile("|".join(f"(?P<{kind.name}>{kind.value})" for kind in Kind), re.IGNORECASE)
_FIGURE = re.compile(r"\d+")
_MOST_FIGURES = 100
_BEFORE_TO = words("me am pm today tomorrow tonight minutes hour hours")
_ABBREVIATIONS = words(
    "mon tue tues wed thu thur thurs fri sat sun jan feb mar apr jun jul aug sep sept oct nov dec st min mins hr "
    "hrs sec secs approx mr mrs ms dr"
)


def readable(text: str) -> str:
    """As much of a text as is read. A figure costs far more to parse than a word, so there is a limit on those too."""
    head = text[:MAX_LENGTH]
    one_too_many = next(islice(_FIGURE.finditer(head), _MOST_FIGURES, None), None)
    return head[: one_too_many.start()] if one_too_many else head


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    for token in _scan(text):
        last = tokens[-1] if tokens else None
        if last and token.text == "." and last.end == token.start and last.text.lower() in _ABBREVIATIONS:
            tokens[-1] = last._replace(end=token.end)  # this dot ends no sentence
        elif last and last.text == "2" and token.word in VERBS and tokens[-2:-1] and tokens[-2].word in _BEFORE_TO:
            tokens[-1:] = [last._replace(kind=Kind.WORD, word="to"), token]  # "remind me 2 call"
        else:
            tokens.append(token)
            _join_set_phrase(tokens, text)
    return tokens


def _join_set_phrase(tokens: list[Token], text: str) -> None:
    for length in (3, 2):
        if word := SET_PHRASES.get(tuple(token.word for token in tokens[-length:])):
            start, end = tokens[-length:][0].start, tokens[-1].end
            tokens[-length:] = [Token(Kind.WORD, word, text[start:end], start, end)]
            return


def _scan(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        kind, found = Kind[match.lastgroup or "MARK"], match[0]
        if kind in (Kind.WORD, Kind.MARK):
            word = "'s" if found.lower() in ("'s", "’s") else standard(found) or found
        else:
            word = found.lower() + ("m" if kind is Kind.MERIDIEM else "")
        yield Token(kind, word, found, match.start(), match.end())
