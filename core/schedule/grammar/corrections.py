"""Finds where people take back a time that they have just given: "at 3pm to call the bank, actually 4pm"."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from core.schedule.grammar import lexicon
from core.schedule.grammar.engine import Parser, wording
from core.schedule.grammar.mentions import AUXILIARY_FIELDS
from core.schedule.grammar.parts import DAY_FIELDS, TIME_FIELDS, Clock, When
from core.schedule.grammar.phrases import Phrase, phrase_at, whens_of
from core.schedule.grammar.replies import corrected
from core.schedule.grammar.requests import PAUSES
from core.schedule.grammar.tokens import Kind, Token

_CUES = lexicon.words(
    "no nope nah not wait actually sorry oops whoops rather meant correction scratch strike cancel forget nevermind "
    "mind make change move hang hold thought thoughts bad mistake better lets let instead er "
    "erm um typo jk kidding we *"
)
_WITHDRAWAL = wording("withdrawal", "(scratch|strike|cancel|forget) that|forget it|never mind|nevermind")
_RETRACTION = wording(
    "retraction",
    "<withdrawal>",
    "actually|sorry|oops|whoops|correction|or rather|[i] meant|(no|oh) wait|wait no|my (bad|mistake)",
    "on second (thought|thoughts)|(hang|hold) on",
)
# These have everyday uses too, so they count only with a time straight after them.
_REVISION = wording(
    "revision",
    "no|nope|nah|wait|rather|[or] better|er|erm|um|typo|jk|just kidding",
    "make (it|that)|(change|move) (it|that) to|(lets|let 's|can we) (say|do)",
)
_HESITATION = wording("hesitation", "oh|ah|uh|hmm|well|ok|okay")
_LINK = wording("link", "<padding>|<hesitation>|but|it ('s|is)|its|[it|that] should be|(can|could) you|is better")
_BREAKS = PAUSES | {"(", ")", "—", "–"}
_WITHIN_A_CLAUSE = (
    (lexicon.FUNCTION_WORDS | lexicon.AUXILIARIES | lexicon.NEGATIONS | lexicon.REPORTING)
    | lexicon.words("'s its im hes shes theyre say saying")
) - lexicon.words("me him her them it up out off in back please")
_REPEAT_FIELDS = {"period", "habitual"}
_RELATIVE = lexicon.words("later earlier sooner am pm")
_NEAR_HOURS = 3
_LONGEST_LEAD = 16  # tokens; this keeps the search linear


class Correction(NamedTuple):
    start: int
    end: int
    """In characters, as is `start`."""
    when: When | None = None
    """None if something was taken back, and it is not plain what for."""
    words: str = ""

    @property
    def is_a_figure(self) -> bool:
        """Only what it replaces can say what a lone "4" is."""
        return bool(self.when and self.when.clocks) and self.words.isalnum() and not self.words.lower().endswith("m")


def corrections_in(text: str, parser: Parser) -> list[Correction]:
    tokens = parser.tokens
    if _CUES.isdisjoint(token.word for token in tokens):
        return []
    found: list[Correction] = []
    said: set[str] = set()
    at = last_time = 0
    while at < len(tokens):
        if said and (attempt := _correction_at(text, parser, at, said, follows_a_time=at == last_time)):
            correction, at = attempt
            found.append(correction)
            last_time = at
        elif phrase := phrase_at(parser, at, len(tokens), bare=tokens[at - 1].word in ("me", "us", "for")):
            said.update(*(part.when.said - AUXILIARY_FIELDS for part in phrase))
            at = last_time = phrase[-1].end
        else:
            at += 1
    return found


def without(text: str, corrections: Sequence[Correction]) -> str:
    for correction in reversed(corrections):
        text = text[: correction.start] + text[correction.end :]
    return text


def applied(old: When, corrections: Sequence[Correction]) -> When | None:
    """The time as corrected, or None if it is in doubt how much of the old one still holds."""
    for correction in corrections:
        new = correction.when
        if new is None or (old.repeats and not new.said <= old.said | {"clocks"}) or old.offset:
            return None
        if correction.is_a_figure and not (old.clocks or old.dayparts):
            return None  # "in an hour, no, 2" may be hours or o'clock
        if any(len(getattr(old, name)) > 1 for name in new.said & {"days", "clocks"}):
            return None
        if not old.repeats and _may_keep_the_week_or_month(old, new):
            return None
        if new.clocks and old.clocks and old.clocks[0].sure and not new.dayparts:
            new = replace(new, clocks=tuple(_nearest(clock, old.clocks[0]) for clock in new.clocks))
        old = corrected(old, new)
    return old


def _may_keep_the_week_or_month(old: When, new: When) -> bool:
    """As in "5 May, sorry, the 6th" and "next Friday, no, Thursday"."""
    olds = [date for day in old.days for date in day.dates]
    return any((was - date).days >= 7 for day in new.days if not day.dated for date in day.dates for was in olds)


def _nearest(clock: Clock, old: Clock) -> Clock:
    """After "9pm", "10" is in the evening."""
    if clock.sure:
        return clock
    hour = min(clock.hours(), key=lambda hour: abs(hour - old.hour))
    return clock._replace(hour=hour, sure=True) if abs(hour - old.hour) <= _NEAR_HOURS else clock


class _Lead(NamedTuple):
    """The words that bring a correction in."""

    end: int
    is_marked: bool
    is_firm: bool
    withdraws: bool


def _correction_at(
    text: str, parser: Parser, start: int, said: set[str], *, follows_a_time: bool
) -> tuple[Correction, int] | None:
    """The correction that begins at a token, and the token after it."""
    tokens, stop = parser.tokens, len(parser.tokens)
    is_starred = _is_a_lone_star(text, tokens, start)
    is_apart = follows_a_time or is_starred or tokens[start].word in _BREAKS
    if not is_apart and tokens[start - 1].word in _WITHIN_A_CLAUSE:  # "tell Bob it's actually 4pm"
        return None
    lead = _lead(text, parser, start, is_apart=is_apart)
    doubt = Correction(tokens[start - 1].end, len(text)), stop
    phrase = phrase_at(parser, lead.end, stop, bare=True) if lead.end > start else ()
    whens = whens_of(phrase) if phrase else None
    if not whens or not whens[0].said - AUXILIARY_FIELDS:
        rest = [token.word for token in tokens[lead.end : lead.end + 3] if token.word not in _BREAKS]
        is_relative = lead.is_marked and len(rest) == 1 and rest[0] in _RELATIVE  # "sorry, I meant pm"
        if is_apart and (is_relative or (lead.withdraws and lead.end == stop)):
            return doubt
        return doubt if lead.is_firm and is_apart and _a_rival_follows(parser, lead.end, said) else None
    end, marked_after = _trail(text, parser, phrase[-1].end)
    words = text[tokens[phrase[0].start].start : tokens[phrase[-1].end - 1].end]
    correction = Correction(tokens[start - 1].end, tokens[end - 1].end, whens[0], words)
    if not (lead.is_marked or (marked_after and is_apart)) or _is_everyday(tokens, phrase, correction, is_apart):
        return None
    is_rival = _is_rival(whens[0], said)
    if not (is_apart or is_rival):
        return None
    ends_well = end == stop or (follows_a_time and (tokens[end].word in lexicon.MARKERS | _BREAKS | {"at", "on"}))
    ends_well = ends_well or _lead(text, parser, end, is_apart=True).is_marked or tokens[end - 1].word in _BREAKS
    is_plain = len(whens) == 1 and tokens[phrase[-1].end - 1].word != "later"  # than now, or than the old time?
    if ends_well and is_plain and (is_apart or lead.is_firm) and tokens[start].word != ":":
        return correction, end
    return doubt if is_rival or lead.is_firm else None


def _lead(text: str, parser: Parser, at: int, *, is_apart: bool) -> _Lead:
    tokens = parser.tokens
    marked = firm = withdraws = False
    stop = min(len(tokens), at + _LONGEST_LEAD)
    while at < stop:
        if found := parser.longest(_RETRACTION, at):
            withdraws = withdraws or parser.longest(_WITHDRAWAL, at) is not None
            at, marked, firm = found[0], True, True
        elif found := parser.longest(_REVISION, at):
            at, marked, firm = found[0], True, firm or marked
        elif _is_a_lone_star(text, tokens, at):
            at, marked = at + 1, True
        elif (denied := _denial_end(parser, at)) and (is_apart or marked):  # "not 3, 4"
            at, marked = denied, True
        elif tokens[at].word in _BREAKS and (is_apart or marked):
            at += 1
        elif marked and phrase_at(parser, at, len(tokens), bare=True):
            break
        elif found := parser.longest(_LINK if marked else _HESITATION, at):
            at = found[0]
        else:
            break
    return _Lead(at, marked, firm, withdraws)


def _trail(text: str, parser: Parser, at: int) -> tuple[int, bool]:
    """Where a correction ends, and whether what follows its time marks it as one: "4pm instead", "4 not 3", "4pm*"."""
    tokens, end, marked = parser.tokens, at, False
    while at < len(tokens):
        word = tokens[at].word
        if word in _BREAKS:
            at += 1
            end = at if word == ")" else end
        elif denied := _denial_end(parser, at):
            at, end, marked = denied, denied, True
        elif word == "instead" or (word == "*" and text.count("*") == 1):
            at, end, marked = at + 1, at + 1, True
        elif word not in lexicon.MARKERS | {"at", "on"} and (found := parser.longest(_LINK, at)):
            if _lead(text, parser, at, is_apart=True).is_marked and found[0] < len(tokens):
                break  # another correction begins
            at, end, marked = found[0], found[0], marked or word in ("actually", "sorry")
        else:
            break
    return (at if at == len(tokens) else end), marked


def _denial_end(parser: Parser, at: int) -> int | None:
    """In "not 3, 4" the comma would make one phrase of the two."""
    tokens = parser.tokens
    if tokens[at].word != "not":
        return None
    stop = next((end for end in range(at, len(tokens)) if tokens[end].word in _BREAKS | {"but"}), len(tokens))
    phrase = phrase_at(parser, at + 1, stop, bare=True)
    return phrase[-1].end if phrase else None


def _is_a_lone_star(text: str, tokens: Sequence[Token], at: int) -> bool:
    """As in "*4pm", but not in emphasis or a sum."""
    star = tokens[at]
    is_a_prefix = text[star.start - 1].isspace() and text[star.end : star.end + 1].isalnum()
    return star.word == "*" and is_a_prefix and text.count("*") == 1


def _is_everyday(tokens: Sequence[Token], phrase: Phrase, correction: Correction, is_apart: bool) -> bool:
    """As in "add the yeast, wait 10 minutes" and "take bus no 4"."""
    first = phrase[0].start
    before = [token.word for token in tokens[max(0, first - 2) : first]]
    if before[-1] == "wait" and before[0] not in ("no", "oh"):
        return bool(phrase[0].when.said & {"delay", "lasting"}) and tokens[first].word != "in"
    is_numbered = before[-1] == "no" or before == ["no", "."]
    return is_numbered and not is_apart and correction.is_a_figure and tokens[first].kind is Kind.NUMBER


def _a_rival_follows(parser: Parser, start: int, said: set[str]) -> bool:
    """As in "sorry, I'm out then, try 4pm"."""
    stop = len(parser.tokens)
    phrases = (phrase_at(parser, at, stop, bare=at == stop - 1) for at in range(start, stop)[:_LONGEST_LEAD])
    return any(_is_rival(part.when, said) for phrase in phrases for part in phrase)


def _is_rival(when: When, said: set[str]) -> bool:
    kinds = (TIME_FIELDS | {"lasting"}, DAY_FIELDS | {"delay"}, _REPEAT_FIELDS)
    return any(when.said & fields and said & fields for fields in kinds)
