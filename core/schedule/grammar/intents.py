"""Tells requests from sentences that merely look like them, and finds the ones that have no frame."""

from core.schedule.grammar import lexicon
from core.schedule.grammar.division import Division
from core.schedule.grammar.engine import Parser
from core.schedule.grammar.frames import SIGN_OFF, Frame, Needs
from core.schedule.grammar.mentions import Role, mentions_in
from core.schedule.grammar.phrases import whens_of
from core.schedule.grammar.requests import PAUSES, SENTENCE_ENDS, Request, lead_in
from core.schedule.grammar.tokens import Kind

_FACTS = frozenset(
    [
        "list",
        "reminders",
        "name",
        "names",
        "number",
        "address",
        "password",
        "date",
        "total",
        "amount",
        "balance",
        "last",
        "previous",
        "earlier",
    ]
)
"""What people ask to be reminded *of* when they want to be told now."""
_OBLIGATIONS = (["i", "need", "to"], ["i", "have", "to"], ["i", "must"], ["i", "gotta"])
_CLAUSE_WORDS = lexicon.AUXILIARIES | lexicon.QUESTION_WORDS | {"that", "i", "we", "cron", "script", "code"}
_OBJECTS = lexicon.DETERMINERS - {"that", "this", "'s"} | {"me", "us"}


def is_meant(parser: Parser, request: Request, division: Division) -> bool:
    words = [parser.tokens[at].word for at in request.subject]
    labelled = words[:1] in ([":"], ["-"], [","])
    words = [word for word in words if word not in PAUSES]
    if words and parser.longest(SIGN_OFF, request.subject.start) and len(words) <= 2:
        words = []
    marked = labelled or (bool(words) and words[0] in lexicon.MARKERS)
    has_time = bool(division.when.said - {"vague"})
    match request.frame.needs:
        case Needs.NOTHING:
            return bool(request.anchored) or not _asks_to_be_told_now(words, has_time)
        case Needs.NO_STRAY_WORDS:
            conditional = bool(words) and words[0] in lexicon.CONDITIONS | lexicon.QUALIFIERS | {"at", "in", "on"}
            return has_time or marked or conditional or not words
        case Needs.TIME:
            beside = bool(request.anchored) and (not words or marked or bool(division.when.offset))
            return has_time and (beside or words[:1] in (["to"], ["about"]))
        case Needs.TIME_AND_SUBJECT:
            if not words:  # "let me know in 10 minutes"
                return division.when.timed and not division.when.dayparts
            return has_time and (words[0] == "to" or (words[0] == "that" and bool(request.anchored)))


def _asks_to_be_told_now(words: list[str], has_time: bool) -> bool:
    """As "remind me what I said" and "remind me of my last order" do."""
    topic = words[1:] if words[:1] in (["of"], ["about"]) else words
    if not topic or words[0] in ("to", "that", "not"):
        return False
    if topic[0] in lexicon.QUESTION_WORDS | lexicon.AUXILIARIES - {"do", "have", "be", "may"}:
        return True
    if topic[0] in ("when", "if"):
        asked = topic[1:2] in (["is"], ["'s"], ["was"], ["did"], ["does"], ["do"], ["are"])
        return asked or topic[-1] in ("is", "was", "are", "were", "due") or (topic[0] == "if" and "to" not in topic)
    is_topic = words[0] in ("of", "the", "my")
    return is_topic and not has_time and not (_FACTS | lexicon.QUESTION_WORDS).isdisjoint(topic)


def unframed_request(parser: Parser) -> Request | None:
    """An order with a time: "every morning at 7, brief me", or "check the backups every night"."""
    tokens = parser.tokens
    at, anchored = lead_in(parser, 0)
    subject = range(at, len(tokens))
    words = [tokens[index].word for index in subject]
    polite = any(token.word == "you" for token in tokens[:at])
    if not words or ("?" in words and not polite) or any(token.word == "i" for token in tokens[:at]):
        return None
    when = (whens_of(anchored) or [None])[0]
    if when and when.said:
        if not (when.repeats or when.clocks or when.delay or (when.days and when.dayparts)):
            return None
        for opening in _OBLIGATIONS:
            if words[: len(opening)] == opening and when.clocks and SENTENCE_ENDS.isdisjoint(words[:-1]):
                return Request(Frame(), anchored, subject[len(opening) :])
        if words[0] in lexicon.PERSONAL_VERBS - lexicon.ASSISTANT_VERBS:
            return Request(Frame(), anchored, subject) if when.repeats and _has_an_object(words) else None
        unknown_verb = when.repeats and when.timed and _could_be_a_verb(parser, at) and words[1:2] != []
        if (words[0] in lexicon.ASSISTANT_VERBS and _has_an_object(words)) or (unknown_verb and words[1] in _OBJECTS):
            return Request(Frame(task=True), anchored, subject)
    elif words[0] in lexicon.ASSISTANT_VERBS and _ends_with_a_repeat(parser, subject):
        return Request(Frame(task=True), (), subject)
    return None


def _has_an_object(words: list[str]) -> bool:
    """Tells the verb of "check the logs" from the noun of "check is due"."""
    return len(words) == 1 or words[1] not in lexicon.AUXILIARIES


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
