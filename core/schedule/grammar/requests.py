"""Finds the requests in a message, and in each the words that ask and the time that stands beside them."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace

from core.schedule.grammar import lexicon
from core.schedule.grammar.engine import Parser
from core.schedule.grammar.frames import COURTESY, FILLER, FRAME_CUES, NOUN_FRAME, OPENER, VERB_FRAME, Frame, Needs
from core.schedule.grammar.phrases import Phrase, describes_what_follows, phrase_at
from core.schedule.grammar.tokens import Kind, Token

PAUSES = frozenset([",", ":", "-", ".", ";", "!", "?", "\n", "…"])
SENTENCE_ENDS = frozenset([".", ";", "!", "?", "\n"])
_CLAUSE_LINKS = frozenset(["and", "so", "then", "but", "also"])
_POLITE_OPENINGS = frozenset(["please", "can", "could"])
_BEFORE_A_TIME = frozenset(["for", "at", "on", "("]) | PAUSES - SENTENCE_ENDS
_NOT_NAMES = lexicon.FUNCTION_WORDS | lexicon.VERBS | lexicon.QUALIFIERS | lexicon.REPORTING | lexicon.CONDITIONS
_NOT_ALONE = frozenset(["first", "second", "third", "eve"])
_LONGEST_LEAD_IN = 60
_MOST_ANCHORED = 16


@dataclass(frozen=True)
class Request:
    frame: Frame
    anchored: Phrase
    """The time words beside the frame. These, unlike those in the subject, can only be about when to act."""
    subject: range
    context: range = range(0)
    """What was said before: "*I have a meeting at 3*, remind me"."""
    start: int = 0
    stated: bool = False
    """Whether the subject is a statement made before the frame."""
    continues: bool = False
    """Whether it shares its frame, and so perhaps its day, with the request before."""


def framed_requests(parser: Parser, *, command: bool) -> list[Request]:
    """Each request's subject runs up to the next request."""
    found = list(_frames(parser))
    if command and (not found or found[0].start > 0 or not _opens_a_command(found[0])):
        skip = 1 if parser.tokens and parser.tokens[0].word in ("me", "us") else 0
        implied = after_frame(parser, Frame(), (), skip)
        found = [implied, *(later for later in found if later.start > implied.subject.start)]
    if not found or _is_only_talk(parser, found[0].start):
        return []
    stops = [request.start for request in found[1:]] + [len(parser.tokens)]
    requests = [replace(each, subject=range(each.subject.start, stop)) for each, stop in zip(found, stops, strict=True)]
    requests[0] = replace(requests[0], context=range(requests[0].start))
    return requests


def after_frame(parser: Parser, frame: Frame, anchored: Phrase, at: int, start: int = 0) -> Request:
    """Take the times and filler that follow a frame, up to where the subject begins."""
    tokens, stop = parser.tokens, len(parser.tokens)
    while at < stop:
        expected = not any(part.when.exact for part in anchored)
        filler = parser.longest(FILLER, at) if frame.is_set or not frame.is_reminder else None
        if filler and not expected and _opens_another_request(parser, at):
            break
        phrase = () if filler else phrase_at(parser, at, stop, bare=expected)
        if not phrase and not filler and _may_precede_a_time(parser, frame, at):
            filler_follows = parser.longest(FILLER, at + 1)
            phrase = () if filler_follows else phrase_at(parser, at + 1, stop, bare=expected and frame.is_set)
        if phrase and not _begins_the_subject(parser, phrase, anchored) and len(anchored) < _MOST_ANCHORED:
            anchored, at = anchored + phrase, phrase[-1].end
        elif filler:
            at = filler[0] - (tokens[filler[0] - 1].word in ("at", "for"))  # which belongs to the time
        elif tokens[at].word in (",", ")", "please", "again") or _pauses_before_filler(parser, at):
            at += 1
        else:
            break
    return Request(frame, anchored, range(at, stop), start=start)


def lead_in(parser: Parser, at: int) -> tuple[int, Phrase]:
    """Pass over the courtesies and times that may come before a frame."""
    anchored: Phrase = ()
    while at < len(parser.tokens) and len(anchored) < _MOST_ANCHORED:
        if phrase := phrase_at(parser, at + (parser.tokens[at].word == "for"), len(parser.tokens)):
            anchored, at = anchored + phrase, phrase[-1].end
        elif parser.tokens[at].word in PAUSES | {")"} or _is_emoji(parser.tokens[at]):
            at += 1
        elif courtesy := parser.longest(COURTESY, at):
            # "Don't forget to" is a courtesy before "set an alarm", and is itself the frame before "call Mum".
            frame = _frame_at(parser, at)
            if frame and (frame[2] > courtesy[0] or not _frame_at(parser, courtesy[0])):
                break
            at = courtesy[0]
        else:
            break
    return at, anchored


def _frames(parser: Parser) -> Iterator[Request]:
    cues = [at for at, token in enumerate(parser.tokens) if token.word in FRAME_CUES]
    at = 0
    while cues and at <= cues[-1]:
        if cues[bisect_left(cues, at)] > at + _LONGEST_LEAD_IN or not _begins_a_clause(parser, at):
            at += 1
            continue
        frame_start, anchored = lead_in(parser, at)
        if found := _frame_at(parser, frame_start):
            frame, inner, end = found
            request = after_frame(parser, frame, anchored + inner, end, start=at)
            yield request
            at = request.subject.start
        else:
            at = max(frame_start, at + 1)


def _frame_at(parser: Parser, at: int) -> tuple[Frame, Phrase, int] | None:
    """A frame, any time inside it ("set a *10 minute* timer"), and where it ends."""
    if verb := parser.longest(VERB_FRAME, at):
        return verb[1], (), verb[0]
    for opened in sorted(parser.matches(OPENER, at), reverse=True):
        for stop in range(opened, min(opened + 8, len(parser.tokens))):
            if noun := parser.longest(NOUN_FRAME, stop):
                inner = phrase_at(parser, opened, stop, bare=True)
                if (inner[-1].end if inner else opened) == stop:
                    return noun[1], inner, noun[0]
        if (noun := parser.longest(NOUN_FRAME, opened + 1)) and _is_a_name(parser.tokens[opened]):  # "a *work* alarm"
            # A travel alert or a price alert is no reminder.
            is_a_service = noun[1].needs is Needs.TIME_ANYWHERE and parser.tokens[opened].word not in lexicon.EVENTS
            return None if is_a_service else (noun[1], (), noun[0])
    if (length := phrase_at(parser, at, len(parser.tokens), bare=True)) and length[-1].when.delay:  # "5 minute timer"
        noun = parser.longest(NOUN_FRAME, length[-1].end)
        return (noun[1]._replace(needs=Needs.TIME), length, noun[0]) if noun else None
    if (noun := parser.longest(NOUN_FRAME, at)) and parser.tokens[at].word != "reminders":  # which asks for a list
        labelled = noun[0] < len(parser.tokens) and parser.tokens[noun[0]].word in (":", "-", "to")
        labelled = labelled or parser.tokens[at].word == "new"
        return noun[1]._replace(needs=Needs.NO_STRAY_WORDS if labelled else Needs.TIME), (), noun[0]
    return None


def _begins_a_clause(parser: Parser, at: int) -> bool:
    tokens = parser.tokens
    if at == 0 or tokens[at].word in _CLAUSE_LINKS or tokens[at - 1].word in PAUSES or tokens[at - 1].text[-1] == ".":
        return True
    if tokens[at].word in _POLITE_OPENINGS:
        return True
    # A name that we don't know we go by: "Jarvis set an alarm".
    is_greeted = at == 1 or (at == 2 and parser.longest(COURTESY, 0) is not None)
    return is_greeted and _is_a_name(tokens[at - 1]) and tokens[at].word in ("i", "id", "remind", "set", "wake")


def _is_only_talk(parser: Parser, start: int) -> bool:
    """Whether what comes before a frame makes it a quotation, a refusal or part of a question."""
    words = [token.word for token in parser.tokens[:start]]
    sentence = words[max((index + 1 for index, word in enumerate(words) if word in SENTENCE_ENDS), default=0) :]
    if not sentence:
        return False
    is_polite = sentence[0] in ("can", "could", "would", "will") and sentence[1:2] == ["you"]
    is_clipped = sentence[:2] in (["have", "a"], ["have", "an"], ["have", "to"])  # "have a meeting at 3"
    asks = sentence[0] in lexicon.QUESTION_WORDS | lexicon.AUXILIARIES and not (is_polite or is_clipped)
    refuses = sentence[-1] in lexicon.NEGATIONS or (sentence[0] in lexicon.NEGATIONS and sentence[-1] not in PAUSES)
    return asks or refuses or not lexicon.REPORTING.isdisjoint(sentence[-4:])


def _opens_a_command(request: Request) -> bool:
    """After /remind, "tell me..." or "remember..." is the subject, but "remind me" is only said twice."""
    return request.frame.needs in (Needs.NOTHING, Needs.NO_STRAY_WORDS)


def _may_precede_a_time(parser: Parser, frame: Frame, at: int) -> bool:
    word, following = parser.tokens[at].word, parser.tokens[at + 1 : at + 2]
    is_figure = any(token.text[0].isdigit() for token in following)
    if word == "about":  # "remind me about 5pm", but not "remind me about Friday"
        return is_figure
    if word == "to" and frame.is_set:  # "set the alarm to 7"
        return is_figure or any(token.word in lexicon.TIME_WORDS | lexicon.MONTHS for token in following)
    return word in _BEFORE_A_TIME


def _opens_another_request(parser: Parser, at: int) -> bool:
    """As in "wake me at 6 *and remind me at 7*", unlike "set an alarm for 6 and remind me to pack"."""
    frame = parser.longest(VERB_FRAME, at + 1) if parser.tokens[at].word == "and" else None
    return frame is not None and bool(phrase_at(parser, frame[0], len(parser.tokens)))


def _pauses_before_filler(parser: Parser, at: int) -> bool:
    return parser.tokens[at].word in PAUSES and parser.longest(FILLER, at + 1) is not None


def _begins_the_subject(parser: Parser, phrase: Phrase, anchored: Phrase) -> bool:
    """As "tomorrow" does in "a reminder for tomorrow's meeting"."""
    end = phrase[-1].end
    if end == len(parser.tokens):
        return False
    dated = next((part.when for part in anchored if part.when.days), None)
    if dated and describes_what_follows(parser.tokens, phrase[0], len(parser.tokens), dated):
        return True
    possessive = parser.tokens[end].word == "'s" or parser.tokens[end - 1].word in ("todays", "tomorrows")
    is_one_word = end - phrase[0].start == 1
    needs_company = phrase[0].when.zone is not None or parser.tokens[end - 1].word in _NOT_ALONE
    return possessive or (is_one_word and needs_company)


def _is_a_name(token: Token) -> bool:
    return token.kind is Kind.WORD and token.word not in _NOT_NAMES


def _is_emoji(token: Token) -> bool:
    return token.kind is Kind.MARK and token.text > "\N{TRADE MARK SIGN}"
