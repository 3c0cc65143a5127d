"""The wordings that make a sentence a request: "remind me", "set an alarm", "wake me up"."""

from enum import Enum, auto
from typing import NamedTuple

from core.schedule.grammar.engine import Symbol, wording
from core.schedule.grammar.lexicon import words


class Needs(Enum):
    """What more it takes for the wording to be a request."""

    NOTHING = auto()
    NO_STRAY_WORDS = auto()
    """A subject only with "to" or the like, or a time: "set an alarm", but not "make the alarm louder"."""
    TIME = auto()
    """A time, and a subject only with "to" or the like: "ping me at 5", but not "ping me the link"."""
    TIME_OR_TOPIC = auto()
    """As TIME, or a subject that can't be a person: "remind my next meeting", but not "remind Sam"."""
    TIME_ANYWHERE = auto()
    """Without one, "set an alert for price drops" asks for a watch."""
    REPEAT = auto()
    SOMETHING_TO_DO = auto()
    """As in "tell me to stand up", but not "tell me tomorrow's weather"."""
    TIME_AND_SOMETHING_TO_DO = auto()


class Frame(NamedTuple):
    title: str = "Reminder"
    """For when there is no subject."""
    needs: Needs = Needs.NOTHING
    is_set: bool = False
    """Whether it is a thing to be set, so that "for 5pm" is its time wherever that stands."""
    task: bool = False

    @property
    def is_reminder(self) -> bool:
        """As opposed to an alarm or a timer."""
        return self.title == Frame().title


ALARM, TIMER, WAKE_UP = "Alarm", "Timer", "Wake up"

_I_WANT = "(i (want|need|would like|would love|will need)|id (like|love)|ill need|im going to need)"
_SET = "(set|setup|create|make|add|schedule|put|program|start|begin|arrange)"
_ONE = "(a|an|one|another|two|three|2|3|some|a couple [of])"

COURTESY = wording(
    "courtesy",
    "please [do]|kindly|just|also|and|then|so|now|oh|ok|okay|yes|yeah|yep|actually|btw|hey|hi|hello|yo|thanks",
    "troth|assistant|bot|alexa|siri|google|computer|good (morning|afternoon|evening|night)",
    "(can|could|would|will) you [possibly|maybe]|is it possible [for you] to|are you able to",
    f"{_I_WANT} [[for] you] to [to]|i wanna|(can|could|may) (i|we)|lets|let 's|help me [to]|go ahead and|how about",
    "(be|make) sure (to|you)|(dont|do not) forget to|remember to",
    "do me a (favor|favour) [and]|you (should|need to|must)|(make a note|arrange|try) to",
)
SIGN_OFF = wording(
    "sign_off",
    "please|thanks [a lot|so much]|thank you [so much|very much]|cheers|for me|ok|okay",
    "(will|would|can|could) you [do (that|this|it)]|if you (can|could|dont mind)",
)

wording(
    "audience",
    "me|myself|us [all|both]|(all|both) of us|(everyone|everybody) [here|in (this|the) (group|channel|chat)]",
    "(this|the|our) [whole] (group [chat]|channel|chat|team|room|family)",
)

VERB_FRAME = Symbol[Frame]("verb_frame")
VERB_FRAME.means(
    {
        "(remind|reminder|would you mind reminding) <audience>|remindme [!]": Frame(),
        "[i (should|must|have to)] (be|get) reminded|[i] need reminding": Frame(),
        "(dont|do not|never) let (me|us) forget|make sure [that] (i|we) (remember|dont forget|do not forget)": Frame(),
        "help me [to] remember|jog my memory|i (dont|do not) want to forget": Frame(),
        "(give|send) (me|us) reminder": Frame(needs=Needs.NO_STRAY_WORDS, is_set=True),
        "keep (reminding|nagging|pinging) <audience>": Frame(needs=Needs.REPEAT),
        "wake (me|us) [up]|be (woken|awakened|waken|woke) [up]": Frame(WAKE_UP, Needs.NO_STRAY_WORDS),
        "get (me|us) (up|out of bed)|(make|help) me [to] (wake|get) up": Frame(WAKE_UP, Needs.TIME),
        "make sure (i|im) (wake up|get up|up|awake)": Frame(WAKE_UP, Needs.TIME),
        "(turn|switch) (my|the) alarm on|have (my|the) alarm (ring|go off|sound)": Frame(ALARM, Needs.TIME),
        "alarm me|ring (my phone|me)": Frame(ALARM, Needs.TIME),
        "remind": Frame(needs=Needs.TIME_OR_TOPIC),
        "remember me|be (notified|alerted|pinged)": Frame(needs=Needs.TIME),
        "(ping|nudge|notify|alert|buzz|poke|prompt|inform|bug|nag|warn|text|message|dm) (me|us)": Frame(
            needs=Needs.TIME
        ),
        "(give|send) me a (nudge|ping|shout|buzz|heads [-] up|message|text|note)": Frame(needs=Needs.TIME),
        "tell (me|us)|let (me|us) know": Frame(needs=Needs.SOMETHING_TO_DO),
        "[i] [need to|must|have to] remember|(dont|do not) forget": Frame(needs=Needs.TIME_AND_SOMETHING_TO_DO),
    }
)

# A noun frame may have an opener, and a time between the two: "set a | 10 minute | timer".
OPENER = wording(
    "opener",
    f"{_SET} [up|in|on] [me|us] [{_ONE}|my|the] [new|quick|second|early|extra]",
    "(keep|fix|run|do|make sure [that] i (get|have)) (a|an) [new]",
    f"(give|send|leave|get|have|play|place|ring|sound|activate|enable|turn on) [me|us] {_ONE} [new|quick]",
    "(sound|ring|turn on|activate) (the|my)",
    f"({_I_WANT}|need) ({_ONE}|my|the) [new]|{_I_WANT}|need|make sure (my|the|an|there 's an)",
    "(set|add to|put in|put on) my (calendar|phone|clock) [for|with] (a|an)",
)
NOUN_FRAME = Symbol[Frame]("noun_frame")
NOUN_FRAME.means(
    {
        "[a] [new] [calendar] (reminder|reminders)": Frame(needs=Needs.NO_STRAY_WORDS, is_set=True),
        "[a] [new] reminder so [that] i (dont forget|do not forget|wont forget|remember)": Frame(is_set=True),
        "[a] [new] (notification|alert)": Frame(needs=Needs.TIME_ANYWHERE, is_set=True),
        "[an] [new] (alarm|alarms) [clock]": Frame(ALARM, Needs.NO_STRAY_WORDS, is_set=True),
        "[a] [new] (timer|countdown)": Frame(TIMER, Needs.NO_STRAY_WORDS, is_set=True),
        "[a] (wake [-] up|wakeup) [call|alarm]": Frame(WAKE_UP, Needs.NO_STRAY_WORDS, is_set=True),
    }
)
FILLER = wording(
    "filler",
    "for (me|us|myself)|[is|to be|be] (set [up]|made|created|scheduled)|(is|are) (needed|required)|needed",
    "(on|in|to|into) (my|the) (phone|calendar|calender|diary|agenda)",
    "would be (great|good|nice|helpful)",
    "on (at|for)|(one|the first [one]) [alarm] [set] [to go off] (at|for)|[and|so] [please] set (an|the|my) alarm",
    "(to|that will|that|which will) ((go|goes) off|ring|rings|sound)|[with an|by] alarm",
    "(to|and|that will) (remind|tell|alert|notify) (me|us)|reminding me|[and|to] (wake (me|us) [up]|get me up)",
)

FRAME_CUES = words(
    "remind reminding reminded reminder reminders remindme remember forget memory alarm alarms timer countdown "
    "notification alert notified alerted pinged wake wakeup woken woke waken awakened awake me us phone up"
)
"""Every frame has one of these, so they tell where to look. A new frame may need a new cue."""
