import pytest

from core.schedule.grammar.engine import Parser, Symbol
from core.schedule.grammar.rules import numbers  # noqa: F401 (its symbols are named in patterns)
from core.schedule.grammar.tokens import tokenize
from tests.core.schedule.grammar.reading import NOW

EGGS = Symbol[int]("test_eggs")
EGGS.means({"[a] dozen [eggs]": 12})
BASKET = EGGS.listed("test_basket", separator="and")


@EGGS.rule("<count:number> (eggs|brown eggs)")
def _eggs(count):
    return count if count < 100 else None


@pytest.mark.parametrize(
    ("text", "matches"),
    [("a dozen eggs", {2: 12, 3: 12}), ("Six brown eggs", {3: 6}), ("100 eggs", {}), ("eggs", {}), ("", {})],
)
def test_a_symbol_gives_every_match_that_its_rules_accept(text, matches):
    assert Parser(tokenize(text), NOW).matches(EGGS, 0) == matches


def test_a_list():
    assert Parser(tokenize("2 eggs and a dozen and"), NOW).longest(BASKET, 0) == (5, (2, 12))


def test_a_misspelt_symbol_fails_at_once():
    with pytest.raises(KeyError):
        EGGS.means({"<nubmer> eggs": 1})
