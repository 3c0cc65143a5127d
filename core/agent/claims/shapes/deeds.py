"""Claims made with a verb of doing, in whatever voice."""

import re

from core.agent.claims.facts import Act
from core.agent.claims.shapes.clause import ADVERBS, Clause
from core.agent.claims.subjects import subject
from core.agent.claims.times import TIME
from core.agent.claims.verbs import VERBS, Form, Verb
from core.agent.claims.wording import MESSAGE, PRONOUN, RECORD, REMINDER, REPORT, STORE, WRITING, phrase

_PREDICATE = rf"{ADVERBS}(?:re-)?(?P<verb>[a-z]+)(?P<rest>.*)"
_I_WILL = re.compile(rf"(?:i (?:will|shall|am going to)|let me) (?P<get>get (?:it|that|this|one) )?{_PREDICATE}")
_I_DID = re.compile(rf"(?:i|we) {ADVERBS}(?:(?P<auxiliary>have|had|did|am) )?{_PREDICATE}")


def first_person(clause: Clause) -> Act | None:
    """I've set a reminder. I'm moving it. I'll add it to your list."""
    if found := _I_WILL.match(clause.text):
        if clause.offered or clause.request.explaining:
            return None
        form = Form.PAST if found["get"] else Form.BASE
    elif found := _I_DID.match(clause.text):
        if clause.text.startswith("i set reminders") and not clause.timed:  # a habit, in the present tense
            return None
        form = Form.BASE if found["auxiliary"] == "did" else Form.PAST
        if found["auxiliary"] == "am" or "liberty of" in clause.text:
            form = Form.ING
    else:
        return None
    verb = VERBS[form].get(found["verb"])
    return verb and _deed(verb, found["rest"], clause)


_BARE_PREDICATE = re.compile(rf"(?:have )?{_PREDICATE}")
_OBJECT_FOLLOWS = re.compile(
    r"\W*\Z| (?:(?:it|that|them|all|an?|the|your|to|for|from|at|in|up|off|down|and|as"
    r'|until|till|away|back|\w+ly)\b|["✓])'
)
_MAIN_VERB = phrase(r"is|are|was|were|can|could|will|would|may|might|helps?|makes?|means|takes|works|requires|lets")
_BY_ANOTHER = phrase(
    r"by (?!me\b|\d|an? (?:hour|day|week)|half)\w+|(?:in|since) (?:1\d|20)\d\d|automatically|encrypted"
)


def subject_left_out(clause: Clause) -> Act | None:
    """Added to your list. Cancelled! Setting that up now."""
    found = _BARE_PREDICATE.match(clause.text)
    if not found or not (verb := VERBS[Form.PAST].get(found["verb"]) or VERBS[Form.ING].get(found["verb"])):
        return None
    word, rest, request = found["verb"], found["rest"], clause.request
    if _MAIN_VERB.search(rest) or _BY_ANOTHER.search(rest):
        return None
    ours = _REMINDER.search(rest) or (word == "saved" and _NO_OBJECT.match(rest))
    taken_up = request.confiding and word not in request.words  # not the person's own news, said back
    if request.elsewhere and not (ours or (taken_up and (_STORE.search(rest) or _is_bare(rest)))):
        return None
    if not (
        _OBJECT_FOLLOWS.match(rest)
        or _FINISHED.search(rest)
        or (request.act and (_echoes(rest, clause) or _REMINDER.search(rest)))
    ):
        return None
    if word in VERBS[Form.BASE] and not rest.startswith((" for ", " to ")):  # "Set a timer" is an instruction
        return None
    if word.endswith("ing") and not (
        request.act or (clause.timed and not request.elsewhere) or rest.rstrip(".!").endswith(" now")
    ):
        return None
    return _deed(verb, rest, clause)


# Words that would make the subject a clause of its own, a question, a negation or a generality.
_NOT_A_SUBJECT = (
    r"(?:not?|never|none|nothing|neither|if|once|when\w*|whether|i|we|can|could|would|should|may|might|must)"
)
_NOT_FIRST = (
    r"(?:after|before|until|unless|make|check|ensure|what|which|how|you|he|she|is|are|was|do|does|did|has|have|shall"
    r"|to|in|with|get|keep|want|each|every|any|most|some|many)"
)
_WORD = rf"(?!{_NOT_A_SUBJECT} )\S+"
_PASSIVE = re.compile(
    rf"(?!{_NOT_FIRST} )(?P<noun>{_WORD}(?: {_WORD}){{0,13}}?) "
    rf"(?P<be>is|are|was|were|will be|(?:has|have) {ADVERBS}been) (?:being )?{_PREDICATE}"
)
_HEADLINE = re.compile(
    rf"(?!{_NOT_FIRST} |the |a )(?P<noun>(?:{_WORD} ){{0,3}}?"
    rf"(?:{REMINDER}|{RECORD}|{STORE}|{MESSAGE}|table|time|preference|routine|change)) "
    rf"(?P<be>){_PREDICATE}"
)
_ANY_HEADLINE = re.compile(
    rf"(?P<noun>{_WORD}(?: {_WORD}){{0,3}}?) (?P<be>)(?P<verb>\w+ed|set|sent)(?P<rest>\W*\Z| (?:to|for) .*)"
)
_STATE = re.compile(
    r"(?:is|are) (?!now )(?:\w+ )?(?:set|scheduled|saved|booked|planned|programmed|queued|lined|locked)\b|was|were|will"
)


def passive(clause: Clause) -> Act | None:
    """Your reminder has been cancelled. It's scheduled. Reminder set for 3pm."""
    found = _PASSIVE.match(clause.text) or _HEADLINE.match(clause.text)
    if not found and clause.request.act and _echoes(clause.text, clause):
        found = _ANY_HEADLINE.match(clause.text)
    if not found or not (verb := VERBS[Form.PAST].get(found["verb"])):
        return None
    noun, be, rest, request = found["noun"], found["be"], found["rest"], clause.request
    if request.editing or request.explaining or _BY_ANOTHER.search(rest):
        return None
    if (be == "will be" and clause.offered) or (not be and _MAIN_VERB.search(rest)):
        return None
    if not _is_troths_affair(noun, be, verb, rest, clause):
        return None
    act = _deed(verb, f" it{rest}" if PRONOUN.match(noun) else f" {noun}{rest}", clause, certain=not be)
    return Act.STANDS if act is Act.SET and be and _STATE.match(clause.text, found.start("be")) else act


def _is_troths_affair(noun: str, be: str, verb: Verb, rest: str, clause: Clause) -> bool:
    """Tell "your table is booked" from "the novel is set in Paris"."""
    request, yours = clause.request, noun.startswith("your ")
    if verb.act is Act.STARTED and _ROUTINE.search(noun):
        return True
    if _REMINDER.search(noun):
        in_general = be == "are" and " " not in noun and not clause.timed
        return not in_general and ("reminder" in noun or ((request.may_want_deed or yours) and not request.own_doing))
    outright = verb.telling and be not in ("", "was", "were", "will be") and not (request.reporting or request.planning)
    if outright and ((PRONOUN.match(noun) and not subject(rest)) or (yours and _ARRANGEMENT.search(noun))):
        return True
    if PRONOUN.match(noun):
        ours = not request.elsewhere or (request.confiding and not request.own_doing and be not in ("was", "were"))
        return bool(request.act or _STORE.search(rest) or (ours and not subject(rest)))
    if request.confiding and _SETTING.search(noun):
        return True
    if request.elsewhere or _WRITING.search(noun):
        return False
    if not be or (request.act and (yours or be.endswith("been") or _echoes(noun, clause) or _RECORD.search(noun))):
        return True
    if be.endswith("been"):
        return yours or verb == Verb(Act.OTHER, telling=True)
    return yours and verb.telling and be not in ("was", "were")


_REMINDER = phrase(
    rf"{REMINDER}|(?:to|in|into|on|onto|from|off) (?:your|the|my) (?:list of )?tasks?"
    rf"|(?:daily|nightly|weekly|monthly|morning|evening|recurring|scheduled) (?:\w+ ){{0,2}}(?:{REPORT}|task)"
    r"|briefings?"
)
_RECORD = phrase(RECORD)
_ARRANGEMENT = phrase(rf"{RECORD}|{MESSAGE}|table|tickets?|flights?|room|taxi|subscription|bill")
_SETTING = phrase(r"time ?zone|your name|preferences?|profile|memory")
_CONVERSATIONAL = phrase(r"noted|confirmed|corrected")
_ARTICLE = phrase(r"(?:an?|the|your|some) \w+")
_BEYOND_THE_PLAN = phrase(r"reminders?|alarms?|calendar")
_ROUTINE = phrase("routines?")
_WRITING = phrase(
    rf"{WRITING}|(?:to|in|into|of|from) (?:the|your|this) (?:email|message|text|reply|note|app|component)"
)
_STORE = phrase(
    rf"(?:your|my) (?:\S+ ){{0,2}}{STORE}|(?:to|in|on|from|off) the (?:calendar|(?:shopping|grocery|to-?do) list)"
    r"|(?:to|in) memory|(?:to|on|from|off) the list|your (?:name|clock)|my memory|to the invit\w+|on file"
    r"|for (?:next time|later|(?:the )?future)"
    r"|\A (?:a (?:mental )?(?:note|record)|note of)(?! (?:to|in|at) the| to remind)|\A (?:it|that|this) down"
)
_IDIOM = phrase(
    r"(?:a|an|some|the|one|no) (?:\w+ )?(?:mistakes?|errors?|assumptions?|suggestions?|point|look|guess|plan)|aside"
    r"|the best for|you (?:some |the )?(?:time|trouble)"
    r"|\A (?:together|out|nothing|no|none|neither|on to|into account|care)"
    r"|(?:in|for|during) (?:this|our) (?:chat|conversation|session)|alphabetically|\A (?:these|them) by"
    r"|vibes|hugs?|love|thoughts|wishes|strength|attention|\w+est to \w+"
)
_OFF = re.compile(r" (?:(?!go )\S+ ){0,5}off\b")
_NO_OBJECT = re.compile(
    r"(?: (?:it|that|this|them|one|those|both))*(?: (?:up|off|in|for you|now|earlier|already|as \w+))*\W*\Z"
)
_ERASED = re.compile(r"i (?:\w+ ){0,3}(?:forgotten|deleted|erased|wiped)\b")
_KEEPING = phrase(r"saved|stored|jotted|booked (?:it|that|you) in")
_FINISHED = re.compile(r"(?:\A(?: it| that| this)?| as) (?:done|completed?|finished)\b")


def _deed(verb: Verb, rest: str, clause: Clause, *, certain: bool = False) -> Act | None:
    """Judge "I <verb> <rest>": is it a deed in the world, and which, or only talk?"""
    act = Act.DELETED if not verb.telling and verb.act is not Act.STARTED and _OFF.match(rest) else verb.act
    on_reminder = Act.SET if act is Act.OTHER else act  # to save or note a reminder is to set it
    request = clause.request
    if _is_talk(verb, rest, clause):
        return None
    if _FINISHED.search(rest) and request.may_want_deed:
        return Act.DELETED
    if _ROUTINE.search(rest) and act is Act.STARTED and (request.may_want_deed or "your" in rest):
        return act
    if _REMINDER.search(rest):
        return Act.SET if act is Act.STARTED else on_reminder
    if act is Act.STARTED and not request.act:
        return None
    if _STORE.search(rest):  # but a reminder that was cancelled is indeed "off your list"
        return act if act is Act.DELETED and request.act is not Act.OTHER and "calendar" not in rest else Act.OTHER
    if verb.telling:
        return on_reminder if request.act is Act.SET and _KEEPING.search(clause.text) else act
    return _deed_by_context(act, rest, clause, certain=certain)


def _deed_by_context(act: Act, rest: str, clause: Clause, *, certain: bool) -> Act | None:
    """Judge a deed that neither its verb nor its object gives away, such as "I moved it"."""
    request = clause.request
    if request.act and (
        certain or clause.timed or _NO_OBJECT.match(rest) or _echoes(rest, clause) or not subject(rest)
    ):
        return Act.OTHER if request.act is Act.OTHER else Act.SET if act is Act.OTHER else act
    if _ERASED.match(clause.text) and _NO_OBJECT.match(rest):
        return Act.OTHER if "forgotten" in clause.text else act
    if certain or (_RECORD.search(rest) and (clause.timed or not request.elsewhere)):
        return act
    if request.confiding and _is_bare(rest) and (clause.timed or not _CONVERSATIONAL.search(clause.text)):
        return None if clause.text.startswith(("i will", "let me")) and not clause.timed else act
    pointed = _NO_OBJECT.match(rest) or (TIME.search(rest) and not (request.elsewhere and subject(rest)))
    return act if pointed and act is not Act.OTHER and not (request.elsewhere and not clause.timed) else None


def _is_talk(verb: Verb, rest: str, clause: Clause) -> bool:
    """Recognise a figure of speech, or an edit to something in the conversation."""
    if clause.request.planning:
        return not _BEYOND_THE_PLAN.search(rest)
    if _REMINDER.search(rest):
        return clause.request.editing or bool(_WRITING.search(rest) and not (clause.request.act or clause.timed))
    if _STORE.search(rest) and not (_WRITING.search(rest) or rest.startswith(" no")):
        return False
    if _IDIOM.search(rest) or clause.request.editing:
        return True
    sends = verb == Verb(Act.OTHER, telling=True) and not re.search(r"\b(?:above|below)\b", rest)
    return bool(_WRITING.search(rest)) and not (clause.request.act or sends)


def _is_bare(rest: str) -> bool:
    """Say whether nothing follows a verb but "it", a particle or a time."""
    return not (subject(_FINISHED.sub("", rest)) or _ARTICLE.search(TIME.sub("", rest).rstrip(" .!")))


def _echoes(text: str, clause: Clause) -> bool:
    return bool(subject(text) & clause.request.subject)
