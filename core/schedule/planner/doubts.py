"""Reasons to propose nothing, whatever a model would say: the message holds more than a day, a time and a repeat."""

from collections.abc import Sequence

from core.schedule.grammar import lexicon
from core.schedule.grammar.frames import FRAME_CUES
from core.schedule.grammar.mentions import Role, mentions_in
from core.schedule.grammar.parts import When
from core.schedule.grammar.tokens import Kind, Token
from core.schedule.planner.clues import Clues

_CONDITIONS = (
    (lexicon.CONDITIONS - {"while", "during"})
    | lexicon.EXCEPTIONS
    | lexicon.words("provided providing assuming depending soon case")
)
_ASKING = lexicon.words("ask check see know look")
_QUALIFIERS = (
    (lexicon.QUALIFIERS - {"day", "time", "before", "after"})
    | lexicon.MONTHS
    | lexicon.words("not but into ahead prior earlier + utc gmt")
)
_FILLERS = lexicon.words("um uh er erm like say around round near sometime somewhere exactly sharp just hey hi ok okay")
_NO_DAY = lexicon.FUNCTION_WORDS | lexicon.VERBS | lexicon.CORRECTIONS | FRAME_CUES | _FILLERS | {"also", "plus"}
_EVERY_DAY_HAS = lexicon.words("breakfast lunch dinner supper bedtime dinnertime teatime work school bed")
_NEAR = 2


def is_doubtful(clues: Clues, when: When) -> bool:
    tokens, strays = clues.parser.tokens, clues.strays
    edges = [edge for part in clues.parts for edge in (part.start, part.end - 1)]
    about_the_time = [at for at in strays if at < clues.subject or any(abs(at - edge) <= _NEAR for edge in edges)]
    return (
        any(_is_a_condition(tokens, at, when) or tokens[at].word in lexicon.TIME_WORDS for at in strays)
        or any(tokens[at].word in _QUALIFIERS or tokens[at].text[0].isdigit() for at in about_the_time)
        or _may_be_the_subjects_own(clues)
        or any(_names_a_zone(tokens[part.end : part.end + 3]) for part in clues.parts)
        or any(_is_narrowed(tokens[part.end : clues.subject]) for part in clues.parts if part.when.days)
        or (not (when.days or when.delay) and any(_may_be_a_day(tokens, at, clues.subject) for at in strays))
        or (not when.exact and any(_may_be_an_hour(tokens[at]) for at in strays))
    )


def _is_a_condition(tokens: Sequence[Token], at: int, when: When) -> bool:
    """As in "when I get home", but not "ask if he's coming", nor "after lunch, at 2pm"."""
    word, following = tokens[at].word, [token.word for token in tokens[at + 1 : at + 2]]
    if word in ("before", "after") and when.clocks and _EVERY_DAY_HAS.intersection(following):
        return False
    if word in ("while", "during"):
        return not when.clocks or when.repeats  # "every Friday during Lent"
    return word in _CONDITIONS and not (at and tokens[at - 1].word in _ASKING)


def _may_be_the_subjects_own(clues: Clues) -> bool:
    """As in "cancel *Friday's* meeting" and "pick up the keys *at 12* Oak Street"."""
    mentions = mentions_in(clues.parser, range(clues.subject, len(clues.parser.tokens)))
    return any(mention.role in (Role.LABEL, Role.DOUBTFUL) for mention in mentions)


def _names_a_zone(following: Sequence[Token]) -> bool:
    """One that the grammar doesn't know: "Narnia time", "WAT"."""
    words = [token.word for token in following]
    is_short_name = any(token.text.isupper() and token.text.endswith("T") for token in following[:1])
    return is_short_name or "time" in words[1:] or "timezone" in words


def _is_narrowed(following: Sequence[Token]) -> bool:
    """After a day: "the Monday *we* get back", "Friday *of* half term"."""
    return any(token.word in lexicon.PRONOUNS | {"of", "that"} for token in following[:1])


def _may_be_a_day(tokens: Sequence[Token], at: int, subject: int) -> bool:
    """With no day found, an unknown word may be the day: "on payday at 9", "mañana at 5"."""
    if tokens[at].kind is not Kind.WORD:
        return False
    is_known = tokens[at].word in _NO_DAY | _EVERY_DAY_HAS | {"before", "after"}
    return not is_known if at < subject else tokens[at - 1].word == "on"


def _may_be_an_hour(token: Token) -> bool:
    """With no clock time found: "on Friday at sunset"."""
    return token.word in lexicon.VAGUE_TIMES or token.word == "at" or token.text[0].isdigit()
