"""The pattern language that `engine` describes: its compiler, and how each kind of pattern matches."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from core.schedule.grammar.tokens import Kind

if TYPE_CHECKING:
    from core.schedule.grammar.engine import Parser, Symbol

Key = str | Kind
Arguments = dict[str, Any]
Matches = Iterator[tuple[int, Arguments]]

_NOTHING = ""
_LONGEST_LIST = 12
_PIECE = re.compile(r"[()\[\]|]|[^\s()\[\]|]+")


class Pattern(Protocol):
    def match(self, parser: Parser, at: int, given: Arguments) -> Matches:
        """Each place where a match from token `at` can end, with its arguments added to those `given`."""

    def openings(self) -> set[Key]:
        """The words and kinds of token that a match can begin with, and the empty word if it can be empty."""


class Words(NamedTuple):
    words: frozenset[str]

    def match(self, parser: Parser, at: int, given: Arguments) -> Matches:
        if at < len(parser.tokens) and parser.tokens[at].word in self.words:
            yield at + 1, given

    def openings(self) -> set[Key]:
        return set(self.words)


class AnyOfKind(NamedTuple):
    kind: Kind

    def match(self, parser: Parser, at: int, given: Arguments) -> Matches:
        if at < len(parser.tokens) and parser.tokens[at].kind is self.kind:
            yield at + 1, {**given, "word": parser.tokens[at].word}

    def openings(self) -> set[Key]:
        return {self.kind}


class Reference(NamedTuple):
    argument: str
    symbol: Symbol[Any]

    def match(self, parser: Parser, at: int, given: Arguments) -> Matches:
        for end, meaning in parser.matches(self.symbol, at).items():
            yield end, {**given, self.argument: meaning}

    def openings(self) -> set[Key]:
        return set(self.symbol.openings)


class Either(NamedTuple):
    options: tuple[Pattern, ...]

    def match(self, parser: Parser, at: int, given: Arguments) -> Matches:
        for option in self.options:
            yield from option.match(parser, at, given)

    def openings(self) -> set[Key]:
        return {key for option in self.options for key in option.openings()}


class InOrder(NamedTuple):
    steps: tuple[Pattern, ...]

    def match(self, parser: Parser, at: int, given: Arguments) -> Matches:
        reached = [(at, given)]
        for step in self.steps:
            reached = [further for place, arguments in reached for further in step.match(parser, place, arguments)]
            if not reached:
                break
        return iter(reached)

    def openings(self) -> set[Key]:
        keys: set[Key] = {_NOTHING}
        for step in self.steps:
            if _NOTHING in keys:
                keys = keys - {_NOTHING} | step.openings()
        return keys


class ListOf(NamedTuple):
    item: Symbol[Any]
    separator: Pattern

    def match(self, parser: Parser, at: int, given: Arguments) -> Matches:
        starts: dict[int, tuple[Any, ...]] = {at: ()}
        for _ in range(_LONGEST_LIST):
            ends = {
                end: (*items, item)
                for start, items in starts.items()
                for end, item in parser.matches(self.item, start).items()
            }
            yield from ((end, {"items": items}) for end, items in ends.items())
            starts = {start: items for end, items in ends.items() for start, _ in self.separator.match(parser, end, {})}
            if not starts:
                break

    def openings(self) -> set[Key]:
        return set(self.item.openings)


def compiled(pattern: str, symbols: Mapping[str, Symbol[Any]]) -> Pattern:
    """A pattern can name only symbols that exist already, so a misspelt one fails at import."""
    return _options(deque([*_PIECE.findall(pattern), ")"]), symbols)


def _options(pieces: deque[str], symbols: Mapping[str, Symbol[Any]]) -> Pattern:
    """Take pieces up to the closing bracket."""
    options: list[list[Pattern]] = [[]]
    while (piece := pieces.popleft()) not in ")]":
        if piece == "|":
            options.append([])
        elif piece in "([":
            options[-1].append(_options(pieces, symbols))
        elif piece.startswith("<"):
            names = piece.strip("<>").split(":")
            options[-1].append(Reference(names[0], symbols[names[-1]]))
        else:
            options[-1].append(Words(frozenset([piece])))
    if piece == "]":
        options.append([])
    return _either([steps[0] if len(steps) == 1 else InOrder(tuple(steps)) for steps in options])


def _either(options: list[Pattern]) -> Pattern:
    """Single words are pooled, to be tried in one look-up."""
    words = frozenset(word for option in options if isinstance(option, Words) for word in option.words)
    pooled = [Words(words)] * bool(words) + [option for option in options if not isinstance(option, Words)]
    return pooled[0] if len(pooled) == 1 else Either(tuple(pooled))
