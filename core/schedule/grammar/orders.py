"""Finds the requests that have no frame: an order with a time, as in "every morning at 7, brief me".

A task costs a model run each time, so it takes evidence that the work is the assistant's. An order without any is
the person's own chore, and gets a reminder.
"""

from collections.abc import Sequence
from itertools import pairwise

from core.schedule.grammar import lexicon, work
from core.schedule.grammar.engine import Parser, wording
from core.schedule.grammar.frames import Frame
from core.schedule.grammar.mentions import Role, mentions_in
from core.schedule.grammar.parts import When
from core.schedule.grammar.phrases import whens_of
from core.schedule.grammar.requests import SENTENCE_ENDS, Request, lead_in
from core.schedule.grammar.tokens import Kind, Token

_DUTY = wording("duty", "[,] i ((need|have|have got) to|must|gotta)")
_ONTO_THE_LIST = wording(
    "onto_the_list", "(to|on|in|onto) (my|the) (reminders [list]|reminder list|list of reminders)", "as a reminder"
)
_OBJECTS = lexicon.DETERMINERS - {"that", "this", "'s"} | {"me", "us"}
_PARTICLES = lexicon.words("up out off down back")
_HAPPENINGS = lexicon.words(
    """
    arrives arrived breaks broke came closes comes crashed crashes dies drops fail failed fails failing goes went
    happens happened hangs keeps kept looks opens ran runs running says seems shows starts started stops stopped takes
    took worked works open available closed due
    """
)
"""With one of these, a repeat is that of the thing spoken of: "backup fails every night", "a gym open every day"."""
_CLAUSE_WORDS = (
    lexicon.AUXILIARIES | lexicon.QUESTION_WORDS | _HAPPENINGS | lexicon.words("that i we you if when saying")
)
_FOLLOW_A_NOUN = lexicon.AUXILIARIES | _HAPPENINGS - {"open"} | {"-", ":", "'s"}
_HAVE_THEIR_OWN_TIMES = lexicon.words(
    """
    cron crontab script code regex function job alarm alarms reminder reminders event meeting routine plan class
    bus buses train trains tram trams coach coaches ferry ferries flight flights departures taxi cab ride rides classes
    courses lessons sessions slots showings screenings shifts table tables parking
    """
)
_NOT_PARTICIPLES = lexicon.words("briefing morning evening something anything everything spending staging")
_ADVISING = lexicon.words("suggest recommend")
_DELIVERING = lexicon.words("send brief text email message quiz")


def unframed_request(parser: Parser) -> Request | None:
    """An order with a time before or after it, or one to put something on the list of reminders."""
    words = [token.word for token in parser.tokens]
    at, anchored = lead_in(parser, 0)
    subject, whens = range(at, len(words)), whens_of(anchored)
    if not subject or not whens or ("?" in words and "you" not in words[:at]):
        return None
    if listed := _listed(parser, subject):
        return Request(Frame(), anchored, listed)
    if anchored and whens[0].clocks and (duty := parser.longest(_DUTY, anchored[-1].end)):
        is_one_sentence = SENTENCE_ENDS.isdisjoint(words[duty[0] : -1])
        return Request(Frame(), anchored, range(duty[0], len(words))) if is_one_sentence else None
    if ("i" in words[:at] and "you" not in words[:at]) or not is_an_order(parser.tokens[at:]):
        return None
    task = work.is_for_the_assistant(parser.tokens[at:], technical=bool(whens[0].cron))
    if anchored:
        is_scheduled = _follows_its_time(parser, subject, whens[0]) and words[anchored[0].start - 1] != "for"
    else:
        is_scheduled = task and words[at] in lexicon.VERBS and _ends_with_a_repeat(parser, subject)
    is_wanted = task or whens[0].repeats or words[at] in lexicon.ASSISTANT_VERBS
    return Request(Frame(task=task), anchored, subject) if is_scheduled and is_wanted else None


def is_an_order(tokens: Sequence[Token]) -> bool:
    """Tells the verb of "check the logs" from the noun of "check is due". An unknown verb needs an object."""
    first, (second, third) = tokens[0], [*(token.word for token in tokens[1:3]), "", ""][:2]
    if first.word in lexicon.VERBS:
        is_a_question = first.word in ("do", "have") and second in lexicon.PRONOUNS - {"me", "us"}
        # "Research meeting", "draft beers are cheap".
        begins_a_name = (second in lexicon.EVENTS and not second.endswith("s")) or (
            second not in lexicon.FUNCTION_WORDS and third in ("is", "are")
        )
        return not (is_a_question or begins_a_name or second in _FOLLOW_A_NOUN)
    inflected = first.word.endswith(("s", "ed", "ing", "ly"))
    is_content = first.kind is Kind.WORD and first.word not in lexicon.FUNCTION_WORDS | lexicon.CONDITIONS
    return is_content and not inflected and (third if second in _PARTICLES else second) in _OBJECTS


def _listed(parser: Parser, subject: range) -> range | None:
    """The subject of "add *the rent* to my reminders"."""
    if parser.tokens[subject.start].word not in ("add", "put", "set", "save"):
        return None
    for at in subject[2:]:
        if found := parser.longest(_ONTO_THE_LIST, at):
            is_last = all(token.kind is Kind.MARK or token.word == "please" for token in parser.tokens[found[0] :])
            return range(subject.start + 1, at) if is_last else None
    return None


def _follows_its_time(parser: Parser, subject: range, when: When) -> bool:
    """Whether the time before an order says when to carry it out. In "tonight, suggest a film" it is the topic."""
    words = [parser.tokens[at].word for at in subject]
    is_later = bool(when.days and when.dayparts) and parser.now.date() not in when.days[0].dates
    if not (when.repeats or when.clocks or when.delay or is_later):
        return False
    if words[0] not in lexicon.VERBS:
        return when.repeats and when.timed and lexicon.AUXILIARIES.isdisjoint(words[:5])
    # Many verbs are nouns too ("daily report looks wrong"), so either the time or the next word must be emphatic.
    emphatic = when.repeats and (when.timed or parser.tokens[0].word == "every")
    return (emphatic and _HAPPENINGS.isdisjoint(words[2:3])) or (len(words) > 1 and words[1] in lexicon.FUNCTION_WORDS)


def _ends_with_a_repeat(parser: Parser, subject: range) -> bool:
    """Whether the order itself repeats. In "find a bus that runs every day" it is the bus that does."""
    words = [parser.tokens[at].word for at in subject]
    for mention in mentions_in(parser, subject):
        if mention.role is Role.ADVERB and (when := mention.when).repeats:
            before = words[1 : mention.phrase[0].start - subject.start]
            if before in (["me"], ["us"]):
                return True
            is_last = mention.phrase[-1].end >= subject.stop - 2
            insistent = when.timed or (words[1] in ("me", "us") and "every" in words)
            is_a_purpose = "for" in before and (
                words[0] in _ADVISING or not when.exact
            )  # "ideas for dinner every night"
            runs_on = is_a_purpose or mention.phrase[0].when.lasting  # "my pay for 3 hours every day"
            return bool(before) and is_last and insistent and not (runs_on or _could_own_the_repeat(words[0], before))
    return False


def _could_own_the_repeat(verb: str, words: list[str]) -> bool:
    """Whether something in an order's object may be what repeats: "a podcast *to listen to* every evening"."""
    if not _CLAUSE_WORDS.isdisjoint(words) or words[-1] in lexicon.PREPOSITIONS - _PARTICLES:
        return True
    if any(word == "to" and following in lexicon.VERBS | {"listen"} for word, following in pairwise(words)):
        return True
    if verb in _DELIVERING:
        return False
    has_a_participle = any(  # "flights *leaving*" and "about *waking*", but not "my *spending*"
        word.endswith("ing") and (previous in lexicon.PREPOSITIONS or previous not in lexicon.FUNCTION_WORDS)
        for previous, word in pairwise(words)
        if word not in _NOT_PARTICIPLES
    )
    return has_a_participle or not _HAVE_THEIR_OWN_TIMES.isdisjoint(words)
