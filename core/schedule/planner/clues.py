"""The time words in a message, wherever they stand and however they are spelled.

The grammar insists that they fit together. This only collects them, to hold a model's reading against.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from itertools import pairwise

from core.schedule.grammar import lexicon
from core.schedule.grammar.engine import Parser, wording
from core.schedule.grammar.parts import When
from core.schedule.grammar.phrases import Part
from core.schedule.grammar.rules import BARE_PART, PART
from core.schedule.grammar.titles import title_from
from core.schedule.grammar.tokens import Kind, Token, tokenize

_NAMES = sorted(lexicon.TIME_WORDS - {"every", "everyday"} | lexicon.MONTHS | {"morning", "afternoon", "evening"})
_KNOWN = lexicon.FUNCTION_WORDS | lexicon.VERBS | lexicon.QUALIFIERS | set(_NAMES)
_LIKENESS = 0.75  # "satdy" is this like Saturday; "money" and "Sandy" are not this like Monday and Sunday
_JOINERS = lexicon.words(", - and also again then plus at on around") | lexicon.CORRECTIONS

# Wordings that look like a condition or a limit, and are neither.
_ASIDE = wording("aside", "or (so|thereabouts)|ish|(have|has) (passed|gone by)|every and")
_BEFORE_A_TIME = wording(
    "before_a_time",
    "(when|once|as soon as|by the time) (it [is|'s|hits|turns|gets to]|its|the clock (strikes|hits|says))",
    "no later than|once",
)


@dataclass(frozen=True)
class Clues:
    text: str
    parser: Parser
    subject: int
    """The token at which the thing to be done begins. What comes before can only be about when."""
    parts: Sequence[Part]

    @property
    def strays(self) -> list[int]:
        """The tokens that are in no part."""
        taken = {at for part in self.parts for at in range(part.start, part.end)}
        return [at for at in range(len(self.parser.tokens)) if at not in taken]

    @property
    def title(self) -> str:
        subject = range(self.subject, len(self.parser.tokens))
        return title_from(self.text, self.parser, subject, map(self._with_joiners, self.parts))

    def _with_joiners(self, part: Part) -> Part:
        start = part.start
        while start > self.subject and self.parser.tokens[start - 1].word in _JOINERS:
            start -= 1
        return part._replace(start=start)


def clues_in(text: str, title: str, now: datetime) -> Clues:
    """`title` is the grammar's, which may still have some of the time in it."""
    tokens = tokenize(text)
    subject = _subject(tokens, text.rfind(title))
    parser = Parser([_respelled(tokens, at, subject) for at in range(len(tokens))], now)
    return Clues(text, parser, subject, list(_parts(parser, subject)))


def _subject(tokens: Sequence[Token], title_start: int) -> int:
    titled = next((at for at, token in enumerate(tokens) if token.start == title_start), len(tokens))
    for at, (token, following) in enumerate(pairwise(tokens)):
        if at == titled and token.word in lexicon.VERBS:
            break
        is_a_verb = following.kind is Kind.WORD and following.word not in _KNOWN - lexicon.VERBS - {"do", "be"}
        is_a_noun = following.word in lexicon.DETERMINERS | lexicon.PRONOUNS
        if (token.word == "to" and is_a_verb) or (token.word in ("about", "that") and is_a_noun):
            return at
    return titled


def _respelled(tokens: Sequence[Token], at: int, subject: int) -> Token:
    """In the subject, only a word that stands where a day would is taken for one: "*on* satdy", "satdy *at*"."""
    token, following = tokens[at], [each.word for each in tokens[at + 1 : at + 2]]
    may_be_a_day = at < subject or tokens[at - 1].word in ("on", "every") or following == ["at"]
    if not may_be_a_day or len(token.word) < 5 or token.word in _KNOWN or token.word in PART.openings:
        return token
    likeness, name = max((_likeness(token.word, name), name) for name in _NAMES)
    return token._replace(word=name) if likeness >= _LIKENESS else token


def _likeness(word: str, name: str) -> float:
    """The share of letters in common, in any order: a misspelling keeps little else but the first."""
    return SequenceMatcher(a=word, b=name).quick_ratio() if word[0] == name[0] else 0


def _parts(parser: Parser, subject: int) -> Iterator[Part]:
    """A lone number or length counts only before the subject, where it can be nothing else."""

    def time_at(at: int) -> tuple[int, When] | None:
        symbols = (PART, BARE_PART) if at < subject else (PART,)
        found = [match for symbol in symbols if (match := parser.longest(symbol, at)) and not match[1].vague]
        return max(found, key=lambda match: match[0], default=None)

    at = 0
    while at < len(parser.tokens):
        opening, aside = parser.longest(_BEFORE_A_TIME, at), parser.longest(_ASIDE, at)
        match = (opening and time_at(opening[0])) or (aside and (aside[0], When())) or time_at(at)
        if match:
            yield Part(at, *match)
        at = match[0] if match else at + 1
