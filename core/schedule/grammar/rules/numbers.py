"""Numbers, in digits and in words."""

from core.schedule.grammar.engine import Symbol
from core.schedule.grammar.tokens import Kind

DIGITS = Symbol[str]("digits")
DECIMAL = Symbol[str]("decimal")
ONES = Symbol[int]("ones")
TENS = Symbol[int]("tens")
SPELLED = Symbol[int]("spelled")
NUMBER = Symbol[int]("number")
FIRSTS = Symbol[int]("firsts")
ORDINAL = Symbol[int]("ordinal")

_HUGE = 10**12

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_FIRSTS = "first second third fourth fifth sixth seventh eighth ninth"
_TENTHS = "tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"


def counted(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + index * step for index, word in enumerate(words.split())}


DIGITS.token(Kind.NUMBER)(lambda word: word)
DECIMAL.token(Kind.DECIMAL)(lambda word: word)
ONES.means(counted(_ONES, 1))
TENS.means(counted(_TENS, 20, step=10))
SPELLED.means(counted(_TEENS, 10))
SPELLED.includes("<ones>", "<tens>")
NUMBER.includes("<spelled>")
FIRSTS.means(counted(_FIRSTS, 1))
ORDINAL.means({**counted(_TENTHS, 10), "thirtieth": 30})
ORDINAL.includes("<firsts>")


@SPELLED.rule("<tens> [-] <ones>")
@ORDINAL.rule("<tens> [-] <ones:firsts>")
def _compound(tens: int, ones: int) -> int:
    return tens + ones


@NUMBER.rule("(a|<ones>) hundred [[and] <spelled>]")
def _hundreds(ones: int = 1, spelled: int = 0) -> int:
    return ones * 100 + spelled


@NUMBER.rule("<digits>")
def _in_digits(digits: str) -> int:
    return int(digits) if len(digits) <= 12 else _HUGE


@ORDINAL.token(Kind.ORDINAL)
def _ordinal_in_digits(word: str) -> int:
    return int(word[:-2])
