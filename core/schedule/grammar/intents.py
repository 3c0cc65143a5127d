"""Tells requests from sentences that merely look like them, and finds the ones that have no frame."""

from core.schedule.grammar import lexicon
from core.schedule.grammar.division import Division
from core.schedule.grammar.engine import Parser, wording
from core.schedule.grammar.frames import SIGN_OFF, TIMER, Frame, Needs
from core.schedule.grammar.mentions import Role, mentions_in
from core.schedule.grammar.parts import When
from core.schedule.grammar.phrases import whens_of
from core.schedule.grammar.requests import PAUSES, SENTENCE_ENDS, Request, lead_in
from core.schedule.grammar.tokens import Kind

_FACTS = lexicon.words(
    "list reminders name names number address password date total amount balance last previous earlier"
)
"""What people ask to be reminded *of* when they want to be told now."""
_AGENDA = frozenset(["schedule", "agenda", "appointments", "meetings", "events", "plans", "tasks", "alarms"])
_ASKING = frozenset(["is", "'s", "are", "was", "were", "do", "does", "did"])
_DUTY = wording("duty", "[,] i ((need|have|have got) to|must|gotta)")
_CLAUSE_WORDS = lexicon.AUXILIARIES | lexicon.QUESTION_WORDS | {"that", "i", "we", "cron", "script", "code"}
_OPENS_A_TIME = lexicon.CONDITIONS | lexicon.QUALIFIERS | {"at", "in", "on"}
_OBJECTS = lexicon.DETERMINERS - {"that", "this", "'s"} | {"me", "us"}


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
            return not words or marked or is_timed or words[0] in _OPENS_A_TIME
        case Needs.TIME:
            beside = bool(request.anchored) and (not words or marked or bool(division.when.offset))
            return has_time and (beside or (request.frame.is_reminder and words[:1] in (["to"], ["about"])))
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


def unframed_request(parser: Parser) -> Request | None:
    """An order with a time: "every morning at 7, brief me", or "check the backups every night"."""
    words = [token.word for token in parser.tokens]
    at, anchored = lead_in(parser, 0)
    subject, whens = range(at, len(words)), whens_of(anchored)
    if not subject or not whens or ("?" in words and "you" not in words[:at]):
        return None
    if anchored and whens[0].clocks and (duty := parser.longest(_DUTY, anchored[-1].end)):
        is_one_sentence = SENTENCE_ENDS.isdisjoint(words[duty[0] : -1])
        return Request(Frame(), anchored, range(duty[0], len(words))) if is_one_sentence else None
    if "i" in words[:at] and "you" not in words[:at]:
        return None
    if not anchored:
        is_order = words[at] in lexicon.ASSISTANT_VERBS and _ends_with_a_repeat(parser, subject)
        return Request(Frame(task=True), (), subject) if is_order else None
    frame = _order_after_a_time(parser, subject, whens[0])
    return Request(frame, anchored, subject) if frame else None


def _order_after_a_time(parser: Parser, subject: range, when: When) -> Frame | None:
    words = [parser.tokens[at].word for at in subject]
    if not (when.repeats or when.clocks or when.delay or (when.days and when.dayparts)) or not _has_an_object(words):
        return None
    if words[0] in lexicon.ASSISTANT_VERBS:
        # Many are nouns too ("daily report looks wrong"), so either the time or the next word must be emphatic.
        emphatic = when.repeats and (when.timed or parser.tokens[0].word == "every")
        return Frame(task=True) if emphatic or (words[1:2] and words[1] in lexicon.FUNCTION_WORDS) else None
    if words[0] in lexicon.PERSONAL_VERBS:
        return Frame() if when.repeats else None
    takes_an_object = len(words) > 1 and words[1] in _OBJECTS and _could_be_a_verb(parser, subject.start)
    return Frame(task=True) if when.repeats and when.timed and takes_an_object else None


def _has_an_object(words: list[str]) -> bool:
    """Tells the verb of "check the logs" from the noun of "check is due"."""
    return len(words) == 1 or words[1] not in lexicon.AUXILIARIES | {"-", ":", "'s"}


def _could_be_a_verb(parser: Parser, at: int) -> bool:
    token = parser.tokens[at]
    inflected = token.word.endswith(("s", "ed", "ing", "ly"))
    return token.kind is Kind.WORD and not inflected and token.word not in lexicon.FUNCTION_WORDS | lexicon.CONDITIONS


def _ends_with_a_repeat(parser: Parser, subject: range) -> bool:
    """Whether the order itself repeats. In "find a bus that runs every day" it is the bus that does."""
    words = [parser.tokens[at].word for at in subject]
    for mention in mentions_in(parser, subject):
        if mention.role is Role.ADVERB and mention.when.repeats:
            before = words[1 : mention.phrase[0].start - subject.start]
            has_a_clause = not _CLAUSE_WORDS.isdisjoint(before)
            is_last = mention.phrase[-1].end >= subject.stop - 2
            to_me = words[1] in ("me", "us")
            insistent = mention.when.timed or (to_me and "every" in words)
            return before == ["me"] or (is_last and insistent and not has_a_clause)
    return False
