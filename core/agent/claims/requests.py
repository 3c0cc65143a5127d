"""What the person asked for, which decides whether a "Done!" claims anything."""

import re
from dataclasses import dataclass

from core.agent.claims.facts import Act
from core.agent.claims.languages import ANY_LANGUAGE
from core.agent.claims.subjects import subject
from core.agent.claims.times import TIME
from core.agent.claims.wording import RECORD, REMINDER, STORE, WRITING, phrase, simplify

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
        r"|(?:delete|remove|clear|stop|drop|scrap|kill|disable|turn off|get rid of)"
        rf"(?: {_PRONOUN}|(?: \S+){{0,6}} (?:{REMINDER}|{RECORD}|one))|forget (?:about )?the|turn \w+ off)"
        rf"|(?:stop reminding|(?:do not|no need to) remind) me|(?:do not|no longer) need(?: \S+){{0,4}} {REMINDER}|"
        + ANY_LANGUAGE.asks_to_cancel,
    ),
    (
        Act.SET,
        r"(?<!you )remind (?:me|us)(?! (?:again )?(?:what|how|who|why|where|which|of (?:the|your) name))"
        rf"|{_ORDER}(?:remind (?:me|us) (?:to|at|in|on|about)|(?:ping|nudge|wake|alert|notify|buzz) me|(?:re)?schedule"
        r"|snooze|postpone|remember to|let me know (?:at|in|when|tomorrow)|make sure i|do not let me forget"
        rf"|(?:set|add|create|make|put|(?:i )?(?:need|want)|change|move|update|edit|give)(?: \S+){{0,5}} {REMINDER}"
        rf"|(?:new )?{REMINDER}(?=:| (?:for|to|at|in) )|set (?:one|it|that))|" + ANY_LANGUAGE.asks,
    ),
    (
        Act.OTHER,
        rf"{_ORDER}(?:remember(?! when)|save|store|note(?= that| down|:)|memori[sz]e|(?:make|take) a note|keep in mind"
        r"|do not forget|forget (?:that|my|what)|(?:jot|write) (?:\w+ )?down|book|reserve|order|pay|pause"
        rf"|(?:send|email|text|message|forward)(?! me)"
        rf"|(?:add|put|remove|take|update|change|set)(?: \S+){{0,8}} {STORE})",
    ),
)
_PATTERNS = [(act, phrase(pattern)) for act, pattern in _WANTS]
# These ask for a reminder to be set or moved only if a time goes with them.
_WITH_A_TIME = phrase(
    rf"{_ORDER}(?:move|make|change|push|shift|switch|bump|set|put|add|do (?=\d)\S+)|(?:tell|text|message) me to"
    rf"|instead|{_ORDER}(?:tell|text|message) me (?:at|in|every|tomorrow)"
)
_COMPOSING = phrase(
    rf"{_ORDER}(?:help me )?(?:write(?! (?:\w+ )?down)|draft|compose|rewrite|rephrase|reword|translate|proofread"
    r"|pretend|role-?play|imagine|summari[sz]e|word|phrase|tell (?:me )?(?:a|another) (?:\w+ )?(?:joke|story))"
    r"|how (?:do|would|should|can) (?:i|you) (?:say|tell|word)"
)
_EDITING = phrase(
    rf"{WRITING}|shorte[nr]|longer|formal|casual|friendlier|simplify|\Aplan|(?:the|a|my|meal|study) plan|workout"
    r"|refactor|debug|implement|optimi[sz]e|async|python|javascript|typescript|sql|bash|api|program|spreadsheet"
    r"|component|react|```\S*"
)
_OWN_DOING = re.compile(r"i (?:have |just |already |finally )*(?:set|made|put|sent|\w+ed)\b")
_REMINDERS = phrase(rf"{REMINDER}|remind(?:ed|ing)?|did you|have you|(?:is|was) (?:it|that) (?:still )?(?:set|on)")
_HOW = phrase(r"how (?:do|does|can|would|to)|what (?:happens|can you|do you do)|explain|who are you")
_QUESTION = re.compile(r"\?|\A(?:did|have|is|are|do|what|when|which|will|show|list)\b")


@dataclass(frozen=True, slots=True)
class Request:
    words: str
    subject: set[str]
    act: Act | None
    """The deed asked for, if any."""
    composing: bool
    """The person asked for a text, whose "I" will not be Troth."""
    editing: bool
    """The talk is of a text or a program, where "I changed it" needs no tool."""
    inquiry: bool
    """The person asked about their reminders."""
    explaining: bool
    """The person asked how something works, so the reply says what happens in general."""
    own_doing: bool
    """The person told of something they did, so "it's booked" is not Troth's doing."""
    elsewhere: bool
    """The talk is of some other matter, so that an "it" in the reply is not a reminder."""


def understand(asked: str, *, attempted: bool) -> Request:
    """Read a message. If a deed was `attempted` in answer, it was a request, however it was worded."""
    words = simplify(asked if len(asked) <= 2 * _ENOUGH else f"{asked[:_ENOUGH]}. {asked[-_ENOUGH:]}")
    act = next((act for act, pattern in _PATTERNS if pattern.search(words)), None)
    topic, question = subject(words), _QUESTION.search(words)
    own_doing = not question and _OWN_DOING.match(words)
    reminders = not own_doing and _REMINDERS.search(words)
    composing = bool(_COMPOSING.search(words))
    editing = composing or bool(_EDITING.search(words) and not reminders)
    # A time and nothing else answers Troth's own "when?".
    if (
        not (act or editing or own_doing)
        and TIME.search(words)
        and (_WITH_A_TIME.search(words) or not (topic or question))
    ):
        act = Act.SET
    if attempted and not act:
        act = Act.DONE
    explaining = bool(_HOW.search(words) and not act)
    return Request(
        words,
        topic,
        act,
        composing=composing,
        editing=editing and not act,
        inquiry=bool(reminders and question and not (act or explaining)),
        explaining=explaining,
        own_doing=bool(own_doing and not act),
        elsewhere=bool((topic or question or own_doing) and not (act or reminders)),
    )
