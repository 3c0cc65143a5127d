"""The small parser that the rules are written for.

A `Symbol` is something that can be said in several ways, and each way is a pattern with a function that
gives its meaning:

    @CLOCK.rule("half past <hour>", "half <hour>")
    def _half_past(hour: int) -> Clock:
        return Clock(hour, 30)

In a pattern, a bare word stands for itself in its standard spelling, `(a|b c)` for either, and `[a|b]` for either
or nothing. `<hour>` is another symbol, whose meaning is passed as the argument `hour`; `<last:hour>` passes it as
`last`. A function may also ask for `now` or `today`, and may return None to decline the match.

No symbol may refer to itself, even indirectly. So a match has a bounded length, and as each symbol is tried
once at each place, the time to parse is linear in the length of the message.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Generic, TypeVar
from zoneinfo import ZoneInfo

from core.schedule.grammar.patterns import AnyOfKind, Key, ListOf, Pattern, compiled
from core.schedule.grammar.tokens import Kind, Token

T = TypeVar("T")
Meaning = TypeVar("Meaning", bound=Callable[..., Any])

ANY_MOMENT = datetime(2000, 1, 1, 12, tzinfo=ZoneInfo("UTC"))
"""For a parse that only has to find the time words, and not to say when they are."""

_SYMBOLS: dict[str, "Symbol[Any]"] = {}


class Parser:
    """One message, and what has been found in it so far."""

    def __init__(self, tokens: Sequence[Token], now: datetime) -> None:
        self.tokens = tokens
        self.now = now
        self.context = {"now": now, "today": now.date()}
        self._found: dict[tuple[Symbol[Any], int], dict[int, Any]] = {}

    def matches(self, symbol: "Symbol[T]", at: int) -> dict[int, T]:
        """The meanings of `symbol` starting at token `at`, by where they end. The earlier rule wins a tie."""
        if at >= len(self.tokens):
            return {}
        if (found := self._found.get((symbol, at))) is None:
            found = self._found[symbol, at] = {}
            for rule in symbol.rules_for(self.tokens[at]):
                for end, meaning in rule.apply(self, at):
                    found.setdefault(end, meaning)
        return found

    def longest(self, symbol: "Symbol[T]", at: int) -> tuple[int, T] | None:
        found = self.matches(symbol, at)
        return (end := max(found), found[end]) if found else None


class Symbol(Generic[T]):
    def __init__(self, name: str) -> None:
        if _SYMBOLS.setdefault(name, self) is not self:
            raise ValueError(f"there is already a symbol named {name}")
        self._rules: list[_Rule] = []

    def rule(self, *patterns: str) -> Callable[[Meaning], Meaning]:
        def register(meaning: Meaning) -> Meaning:
            self._rules += (_Rule(compiled(pattern, _SYMBOLS), meaning) for pattern in patterns)
            return meaning

        return register

    def token(self, kind: Kind) -> Callable[[Meaning], Meaning]:
        """A rule for any one token of a kind, whose standard spelling is passed as `word`."""

        def register(meaning: Meaning) -> Meaning:
            self._rules.append(_Rule(AnyOfKind(kind), meaning))
            return meaning

        return register

    def means(self, table: Mapping[str, T]) -> None:
        """Rules whose meaning is a constant."""
        for pattern, value in table.items():
            self.rule(pattern)(_constant(value))

    def includes(self, *patterns: str) -> None:
        """Rules that mean what the one symbol in them means."""
        self.rule(*patterns)(lambda **only: next(iter(only.values())))

    def listed(self, name: str, separator: str) -> "Symbol[tuple[T, ...]]":
        """A new symbol, for one or more of this one."""
        several: Symbol[tuple[T, ...]] = Symbol(name)
        several._rules.append(_Rule(ListOf(self, compiled(separator, _SYMBOLS)), lambda items: items))
        return several

    def rules_for(self, token: Token) -> Sequence["_Rule"]:
        by_word, by_kind = self.openings.get(token.word, ()), self.openings.get(token.kind, ())
        if by_word and by_kind:
            return [rule for rule in self._rules if rule in by_word or rule in by_kind]
        return by_word or by_kind

    @cached_property
    def openings(self) -> Mapping[Key, Sequence["_Rule"]]:
        """The rules by what they can begin with, so that most words are dismissed with one look-up."""
        index: dict[Key, list[_Rule]] = {}
        for rule in self._rules:
            for key in rule.pattern.openings():
                index.setdefault(key, []).append(rule)
        return index


def wording(name: str, *patterns: str) -> Symbol[bool]:
    """A symbol for words that are only to be recognised, and mean nothing."""
    symbol = Symbol[bool](name)
    symbol.means(dict.fromkeys(patterns, True))
    return symbol


def _constant(value: T) -> Callable[..., T]:
    return lambda **_: value


@dataclass(eq=False)
class _Rule:
    pattern: Pattern
    meaning: Callable[..., Any]

    def apply(self, parser: Parser, at: int) -> Iterator[tuple[int, Any]]:
        code = self.meaning.__code__
        wanted = code.co_varnames[: code.co_argcount]
        context = {name: value for name, value in parser.context.items() if name in wanted}
        for end, arguments in self.pattern.match(parser, at, context):
            if (meaning := self.meaning(**arguments)) is not None:
                yield end, meaning
