"""What the person asked for, which decides whether a "Done!" claims anything."""

import re
from dataclasses import dataclass

from core.agent.claims.facts import Act
from core.agent.claims.languages import ANY_LANGUAGE
from core.agent.claims.subjects import subject
from core.agent.claims.times import LATER, REPEATEDLY, TIME
from core.agent.claims.wording import RECORD, REMINDER, REPORT, STORE, WRITING, phrase, simplify

_ENOUGH = 400  # characters at either end of a long message; the middle is pasted material
_ORDER = (
    r"(?:\A|(?<=[.,;:!?—] ))(?:(?:please|pls|hey|hi|ok|okay|oh|yes|no|and|also|actually|now|just|then|troth|let's"
    r"|go ahead and|(?:can|could|would|will) (?:you|u|we)|i (?:need|want|would like) you to) ){0,4}"
)
_PRONOUN = r"(?:it|that|this|them|those|these|both|everything|all)"
_WANTS = (
    (
        Act.DELETED,
        rf"{_ORDER}(?:cancel(?!(?: \S+){{1,3}} (?:subscription|membership|account|order))"
        r"|(?:delete|remove|clear|stop|drop|scrap|kill|wipe|erase|ditch|disable|turn off|get rid of)"
        rf"(?: {_PRONOUN}|(?: \S+){{0,6}} (?:{REMINDER}|{RECORD}|{REPORT}|one)|(?<=clear) my (?:\w+ )?list)"
        r"|(?:forget|never ?mind) (?:about )?the|stop (?:sending|(?:the|my) (?:\w+ )?(?:news|daily|weekly))"
        r"|turn \w+ off|(?:stop|quit) (?:watching|monitoring|tracking)"
        r"|(?:cancel|delete|remove|stop)(?: \S+){0,6} watch)"
        rf"|(?:stop reminding|(?:do not|no need to) remind) me|(?:do not|no longer) need(?: \S+){{0,4}} {REMINDER}|"
        + ANY_LANGUAGE.asks_to_cancel,
    ),
    (
        Act.CHANGED,
        rf"{_ORDER}(?:pause|mute|suspend|hold (?:off|my)|do not (?:bug|ping|nag|disturb) me"
        rf"|rename (?:it|that|the \w+ reminder)|skip(?: \S+){{0,3}} (?:{REMINDER}|today|tomorrow))",
    ),
    (Act.STARTED, rf"{_ORDER}(?:run|do(?= my| the)|start|launch|begin|trigger|kick off)(?: \S+){{0,4}} routine"),
    (
        Act.SET,
        r"(?<!you )remind (?:me|us)(?! (?:again )?(?:what|how|who|why|where|which|of (?:the|your) name))"
        rf"|{_ORDER}(?:remind (?:me|us) (?:to|at|in|on|about)|(?:ping|nudge|wake|alert|notify|buzz) me|(?:re)?schedule"
        r"|(?:keep )?(?:chas|nag|bug|pester|pok|remind)(?:e|g?ing)? me (?:to|about|until)"
        r"|remind (?!me|us)\w+|resume (?:it|them|my)|unpause|turn(?: \S+){1,4} back on|keep an eye on"
        r"|(?:watch|monitor|track) (?:the|this|my)"
        r"|(?:tell me|let me know) (?:if|when) (?:it|the \w+) (?:drops|changes|falls|goes)"
        r"|(?:tell me|let me know|warn me) (?:if|when|once|as soon as)(?: \S+){1,8}? (?:hits|reaches|drops|falls|rises"
        r"|changes|(?:goes|is) (?:above|below|over|under|down|back|up))"
        r"|snooze|postpone|remember to|let me know (?:at|in|when|tomorrow)|make sure i|do not let me (?:forget|miss)"
        rf"|keep me (?:posted|updated)|(?:change|move|edit|update) (?:the|my) (?:\w+ )?(?:briefing|digest)"
        rf"|(?:set|add|create|make|put|sort out|(?:i )?(?:need|want)|change|move|update|edit|give)"
        rf"(?: \S+){{0,5}} {REMINDER}"
        rf"|(?:new )?{REMINDER}(?=:| (?:for|to|at|in) )|set (?:one|it|that))|" + ANY_LANGUAGE.asks,
    ),
    (
        Act.OTHER,
        rf"{_ORDER}(?:remember(?! when)|save|store|note(?= that| down|:)|memori[sz]e|(?:make|take) a note|keep in mind"
        r"|do not forget|forget (?:that|my|what)|(?:jot|write) (?:\w+ )?down|book|reserve|order|pay|invite"
        r"|(?:tell|ask) (?!me|us|an? |the (?:story|truth|diff))\w+|let (?!me|us)(?:\w+ ){1,2}know"
        rf"|(?:send|email|text|message|forward)(?! me)"
        rf"|(?:add|put|remove|take|update|change|set)(?: \S+){{0,8}} {STORE})",
    ),
)
_PATTERNS = [(act, phrase(pattern)) for act, pattern in _WANTS]
# These ask for a reminder to be set or moved only if a time goes with them.
_WITH_A_TIME = phrase(
    rf"{_ORDER}(?:move|make|change|push|shift|switch|bump|set|put|add|do (?=\d)\S+)|(?:tell|text|message) me to"
    rf"|instead|rather than|i meant|{_ORDER}(?:tell|text|message) me (?:at|in|every|tomorrow)"
)
_DELIVERY = phrase(
    rf"(?:{_ORDER}|(?:every|each|at) .{{1,30}}? )"
    r"(?:(?:give|send|tell|brief|update|get|show|write|text|message) (?:me|us)"
    r"|check|summari[sz]e|i(?:'d| would) (?:like|love) an?|i want an?|(?:can|could) i (?:get|have))"
)
_MOVING = phrase(rf"{_ORDER}(?:move|reschedule|postpone|change|push|shift|switch|bump|make (?:it|that))|instead")
_GREETING = phrase(r"good (?:morning|afternoon|evening|night)|\Amorning(?=[,!])")
_SEND_ME = phrase(r"(?:send|brief|update|text|message) (?:me|us)")
_ADVICE = phrase(r"how|why|(?:i|to) (?:can|could|should|do)|(?:tips|ideas|ways) (?:for|to|on)")
_COMPOSING = phrase(
    rf"{_ORDER}(?:help me )?(?:write(?! (?:\w+ )?down)|reply to this|draft|compose|rewrite|rephrase|reword"
    r"|translate|proofread|pretend|role-?play|imagine|summari[sz]e|word|phrase"
    r"|tell (?:me )?(?:a|another) (?:\w+ )?(?:joke|story))"
    r"|how (?:do|would|should|can) (?:i|you) (?:say|tell|word)"
    r"|(?:word|phrase|idiom) of the day|teach me(?: \S+){0,3} (?:word|phrase)s?"
)
_AND_SEND = phrase(r"(?:and|then) (?:send|e-?mail|mail|text|message|forward|post|publish|share|submit|upload|save)")
_EDITING = phrase(
    rf"{WRITING}|shorte[nr]|longer|formal|casual|friendlier|simplify"
    r"|refactor|debug|implement|optimi[sz]e|async|python|javascript|typescript|sql|bash|api|program|spreadsheet"
    r"|(?:in|into|as) a table|component|react|```\S*"
)
_PLANNING = phrase(
    rf"{_ORDER}(?:help me )?(?:plan|organi[sz]e|structure|map out|lay out)|(?:the|a|my|that|meal|study) plan|workout"
    r"|timetable|itinerary|programme|(?:content|editorial) calendar"
    r"|(?:an?|study|revision|training|cleaning|sample) (?:\w+ )?(?:schedule|agenda|rota|routine)"
)
# The reply itself is what is wanted.
_FOR_AN_ANSWER = phrase(
    rf"{_ORDER}(?:give|tell|show|list|explain|describe|brief|teach|suggest|recommend|find|search|look|check|compare"
    r"|convert|calculate|sort|count|name|quiz|test|help|make|create|generate|send me|share|review|analy[sz]e|solve|play"
    r"|pick|choose|read|define|fix|build|design|draw|what|why|how|who|where|which|any (?:tips|ideas|advice))(?!-)"
    r"|let's|\A(?:daily|weekly|today's) \w+\Z"
    rf"|\A(?:an? |my )?(?:(?!the |my )\w+ ){{0,2}}"
    rf"(?:{REPORT}|news|headlines|quote|tip|thought|fact)(?! (?:is|was|due|at)\b)"
)
# Of those, the ones whose answer may be news of what others have done.
_FOR_NEWS = re.compile(
    r"\b(?:what|why|how|who|where|which|when|(?:give|tell|send|brief|update) (?:me|us)|show|list|explain|describe|find"
    r"|search|look up|check|read|review|status|news|booked|confirmed|cancell?ed|scheduled|sent|paid|ordered)\b"
)
_POLITE_ORDER = phrase(r"(?:can|could|would|will) (?:you|u)")
_COMMITMENT = phrase(r"i (?:have|need to|must|always|keep)|my(?: \S+){1,3} (?:is|starts) (?:on|at|due|tomorrow|\w+day)")
_STATEMENT = phrase(r"i|my|we|our|me|is|are|was|has|have|got|should|needs?|must|will|starts?|ends?|due")
_DURATION = phrase(r"\d+ ?(?:min(?:ute)?|hour|hr)s?")
_FORGETFUL = phrase(r"forg[eo]t\w*|not now|not miss|(?:never|not|to) remember|keep missing|slips? my mind")
_OWN_DOING = re.compile(
    r"(?:i|we) (?:have |just |already |finally )*(?:set|made|put|sent|took|did|done|paid|bought|\w+(?<!ne)ed)\b"
    r"|(?:just |already )?(?:finished|done with|did|took|paid|called|sent|submitted) (?:it|that|the|my)\b"
)
_REMINDERS = phrase(
    rf"{REMINDER}|remind(?:ed|ing)?|did you|have you|(?:is|was) (?:it|that) (?:set|on)|still (?:set|on)"
)
_HOW = phrase(r"how (?:do|does|can|would|to)|what (?:happens|can you|do you do)|explain|who are you")
_QUESTION = re.compile(r"\?|\A(?:did|have|is|are|do|what|when|which|will|show|list)\b")


@dataclass(frozen=True, slots=True)
class Request:
    words: str
    subject: set[str]
    act: Act | None
    """The deed asked for, if any."""
    moving: bool
    """That deed is to move a reminder."""
    composing: bool
    """The person asked for a text, whose "I" will not be Troth."""
    editing: bool
    """The talk is of a text or a program, where "I changed it" needs no tool."""
    planning: bool
    """That text is a plan, in which things are "scheduled" by writing them down."""
    inquiry: bool
    """The person asked about their reminders."""
    explaining: bool
    """The person asked how something works, so the reply says what happens in general."""
    own_doing: bool
    """The person told of something they did, so "it's booked" is not Troth's doing."""
    elsewhere: bool
    """The talk is of some other matter, so that an "it" in the reply is not a reminder."""
    confiding: bool
    """The person told of something and asked for no answer. A "Done!" can only mean that Troth acted on it."""
    hinting: bool
    """What they told of has a time, or is apt to be forgotten."""
    reporting: bool
    """The person asked for news or gave some, so "it's cancelled" may tell of what another has done."""

    @property
    def may_want_deed(self) -> bool:
        return bool(
            self.act or self.confiding or self.inquiry or not (self.elsewhere or self.editing or self.explaining)
        )


def understand(asked: str, *, attempted: bool) -> Request:
    """Read a message. If a deed was `attempted` in answer, it was a request, however it was worded."""
    words = simplify(asked if len(asked) <= 2 * _ENOUGH else f"{asked[:_ENOUGH]}. {asked[-_ENOUGH:]}")
    words = _GREETING.sub("hi", words)
    topic, question = subject(words), _QUESTION.search(words)
    own_doing = not question and _OWN_DOING.match(words)
    reminders = not own_doing and _REMINDERS.search(words)
    asks = _FOR_AN_ANSWER.search(words) or (question and not _POLITE_ORDER.search(words))
    pressing = TIME.search(words) or _DURATION.search(words) or _FORGETFUL.search(words)
    composing = bool(_COMPOSING.search(words))
    planning = bool(_PLANNING.search(words) and not reminders)
    commitment = pressing and not asks and _COMMITMENT.match(words)  # in "I have a class at 2", a class is not code
    editing = composing or planning or bool(_EDITING.search(words) and not (reminders or commitment))

    act = next((act for act, pattern in _PATTERNS if pattern.search(words)), None)
    # A time and nothing else answers Troth's own "when?".
    only_a_time = not (topic or question or asks)
    gives_time = not (editing or own_doing) and TIME.search(words) and (only_a_time or _WITH_A_TIME.search(words))
    if not act and (gives_time or _asks_for_later(words)):
        act = Act.SET
    if not act and composing and _AND_SEND.search(words):
        act = Act.OTHER
    if not act and attempted:
        act = Act.DONE

    explaining = bool(_HOW.search(words) and not act)
    tells = pressing or own_doing or _POLITE_ORDER.match(words) or (topic and _STATEMENT.search(words))
    confiding = bool(tells and not (act or asks or editing or explaining))
    return Request(
        words,
        topic,
        act,
        moving=bool(act and _MOVING.search(words)),
        composing=composing,
        editing=editing and not act,
        planning=planning and not act,
        inquiry=bool(reminders and question and not (act or explaining)),
        explaining=explaining,
        own_doing=bool(own_doing and not act),
        elsewhere=bool((topic or question or own_doing or asks) and not (act or reminders)),
        confiding=confiding,
        hinting=bool(confiding and pressing and not own_doing),
        reporting=bool(own_doing or _FOR_NEWS.search(words) or (question and not _POLITE_ORDER.search(words))),
    )


def _asks_for_later(words: str) -> bool:
    """Recognise "give me the news every morning" and "send me a poem at 7"."""
    if not _DELIVERY.match(words) or _ADVICE.search(words):
        return False
    return bool(REPEATEDLY.search(words) or (_SEND_ME.search(words) and LATER.search(words)))
