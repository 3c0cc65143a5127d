"""Reads scheduling requests in English, with no model, and says so when it can't.

The way of a message:

    tokens, spelling     words in their standard spelling, each with its place in the text
    rules/               patterns for `engine`, each yielding a typed part (`parts`)
    phrases              runs of parts
    corrections          a time that is taken back ("at 3, sorry, 4") gives way to the new one
    frames, requests     the words that ask, and the time beside them; `intents` rules out look-alikes
    orders, work         requests with no such words, and whether they are work for the assistant
    mentions, division   which time words in the subject say when, and which are the subject's own
    leftovers, asides    a time word that is still unexplained, or an unrelated order, makes the request unclear
    hints                what the subject suggests about am and pm
    resolve/, verdicts   schedules, or a question
    titles               what remains, sliced from the text

`messages` runs these in turn, after `insistence` has taken out "keep reminding me until I tap Done".

Text that is only a time:

    replies, picks       the answer to "when?", and to "which do you mean?"
    changes              a change to what is set: `portions` finds which of its times are meant,
                         `occasions` skips or moves single ones, and `rewriting` changes a pattern
"""

from core.schedule.grammar.changes import read_change
from core.schedule.grammar.insistence import Insistence, split_insistence
from core.schedule.grammar.mentions import clock_mentioned
from core.schedule.grammar.messages import read, title_of
from core.schedule.grammar.occasions import read_removal, unskipped
from core.schedule.grammar.picks import read_pick, read_scope
from core.schedule.grammar.portions import portion_in
from core.schedule.grammar.readings import Choice, Plan, Question, Reading, Unclear
from core.schedule.grammar.replies import read_answer, read_time
from core.schedule.grammar.tokens import MAX_LENGTH

__all__ = [
    "MAX_LENGTH",
    "Choice",
    "Insistence",
    "Plan",
    "Question",
    "Reading",
    "Unclear",
    "clock_mentioned",
    "portion_in",
    "read",
    "read_answer",
    "read_change",
    "read_pick",
    "read_removal",
    "read_scope",
    "read_time",
    "split_insistence",
    "title_of",
    "unskipped",
]
