"""Tells requests from sentences that merely look like them."""

from itertools import takewhile

from core.schedule.grammar import lexicon
from core.schedule.grammar.division import Division
from core.schedule.grammar.engine import Parser, wording
from core.schedule.grammar.frames import SIGN_OFF, TIMER, Needs
from core.schedule.grammar.parts import When
from core.schedule.grammar.requests import PAUSES, Request

_FACTS = lexicon.words(
    "list reminders things items everything remember name names number address password date total amount balance "
    "last previous earlier"
)
"""What people ask to be reminded *of* when they want to be told now."""
_AGENDA = frozenset(["schedule", "agenda", "appointments", "meetings", "events", "plans", "tasks", "alarms"])
_ASKING = frozenset(["is", "'s", "are", "was", "were", "do", "does", "did"])
_ALREADY_SET = wording(
    "already_set",
    "[that|which] (i|you|ive|youve) [have|had] (set|made|created|saved|added)",
    "[to|on|is|are] (off|snooze|silent|mute|hold)",
)
"""As in "I need the reminders *I set* for Friday" and "set my 7am alarm *to off*"."""
_ALTERED = wording(
    "altered",
    "[to be|is|are] (removed|deleted|erased|cancelled|canceled|cleared|disabled|stopped|gone|(turned|switched) off)",
    "[to be] (changed|moved|pushed|snoozed)",
)
"""As in "I need my 6am alarm *removed*"."""
_OPENS_A_TIME = lexicon.CONDITIONS | lexicon.QUALIFIERS | {"at", "in", "on"}


def is_meant(parser: Parser, request: Request, division: Division) -> bool:
    """Whether a frame has what it needs to be a request."""
    words = [parser.tokens[at].word for at in request.subject]
    labelled = words[:1] in ([":"], ["-"], [","])
    words = [word for word in words if word not in PAUSES]
    if words and parser.longest(SIGN_OFF, request.subject.start) and len(words) <= 2:
        words = []
    marked = labelled or (bool(words) and words[0] in lexicon.MARKERS)
    has_time = bool(division.when.said - {"vague"})
    match request.frame.needs:
        case Needs.NOTHING:
            return bool(request.anchored) or not _asks_to_be_told_now(words, division.when)
        case Needs.NO_STRAY_WORDS:
            is_timed = has_time and (bool(request.anchored) or request.frame.title != TIMER)
            is_wanted = not words or marked or is_timed or words[0] in _OPENS_A_TIME
            return is_wanted and not _is_already_set(parser, request)
        case Needs.TIME | Needs.TIME_OR_TOPIC:
            beside = bool(request.anchored) and (not words or marked or bool(division.when.offset))
            is_timed = has_time and (beside or (request.frame.is_reminder and words[:1] in (["to"], ["about"])))
            return is_timed or (request.frame.needs is Needs.TIME_OR_TOPIC and _is_a_topic(words))
        case Needs.TIME_ANYWHERE:
            return has_time
        case Needs.REPEAT:
            return division.when.repeats
        case Needs.SOMETHING_TO_DO if not words:  # "let me know in 10 minutes"
            return division.when.timed and not division.when.dayparts
        case Needs.SOMETHING_TO_DO:
            return words[0] == "to" or (words[0] == "that" and has_time and bool(request.anchored))
        case Needs.TIME_AND_SOMETHING_TO_DO:
            return has_time and words[:1] == ["to"]


def _is_already_set(parser: Parser, request: Request) -> bool:
    """With more to follow, the words may be a subject: "a reminder at 5 to mute the group"."""
    found = parser.longest(_ALREADY_SET, request.subject.start)
    if found and (not request.anchored or found[0] >= request.subject.stop):
        return True
    return parser.longest(_ALTERED, request.subject.start) is not None


def _is_a_topic(words: list[str]) -> bool:
    """As "my next meeting" does, where "my wife about the meeting" names a person."""
    name = takewhile(lambda word: word not in lexicon.MARKERS | {"at", "on", "in"}, words)
    is_an_event = words[:1] in (["my"], ["the"], ["our"]) and not lexicon.EVENTS.isdisjoint(name)
    return is_an_event or words[:1] in (["to"], ["about"])


def _asks_to_be_told_now(words: list[str], when: When) -> bool:
    """As "remind me what I said" and "remind me of my last order" do."""
    topic = words[1:] if words[:1] in (["of"], ["about"]) else words
    if not topic or words[0] in ("to", "that", "not"):
        return False
    if topic[0] in lexicon.QUESTION_WORDS | lexicon.AUXILIARIES - {"do", "have", "be", "may"}:
        return True
    if topic[0] == "if":  # "if I locked the door", unlike "if it rains, to shut it"
        return "to" not in topic
    if topic[0] == "when":  # "when the bus is due", unlike "when I get home"
        inverted = not _ASKING.isdisjoint(topic[1:2])
        return words[0] == "of" or inverted or "last" in topic or topic[-1] in _ASKING | {"due"}
    if words[0] == "of" and not _AGENDA.isdisjoint(topic):
        return not when.timed and not when.repeats
    is_topic = words[0] in ("of", "the", "my")
    return is_topic and not when.said and not (_FACTS | lexicon.QUESTION_WORDS).isdisjoint(topic)
