"""The wordings that make a sentence a request: "remind me", "set an alarm", "wake me up"."""

from enum import Enum, auto
from typing import NamedTuple

from core.schedule.grammar.engine import Symbol


class Needs(Enum):
    """What more it takes for the wording to be a request."""

    NOTHING = auto()
    NO_STRAY_WORDS = auto()
    """A subject only with "to" or the like, or a time: "set an alarm", but not "make the alarm louder"."""
    TIME = auto()
    """A time, and a subject only with "to" or the like: "ping me at 5", but not "ping me the link"."""
    TIME_AND_SUBJECT = auto()


class Frame(NamedTuple):
    title: str = "Reminder"
    """For when there is no subject."""
    needs: Needs = Needs.NOTHING
    names_a_thing: bool = False
    """Whether it is a thing to be set, so that "for 5pm" is its time wherever that stands."""
    task: bool = False


COURTESY = Symbol[bool]("courtesy")
VERB_FRAME = Symbol[Frame]("verb_frame")
OPENER = Symbol[bool]("opener")
NOUN_FRAME = Symbol[Frame]("noun_frame")
FILLER = Symbol[bool]("filler")
SIGN_OFF = Symbol[bool]("sign_off")

ALARM, TIMER, WAKE_UP = "Alarm", "Timer", "Wake up"

_I_WANT = "(i (want|need|would like|would love|will need)|id (like|love)|ill need|im going to need)"

COURTESY.means(
    {
        "please|kindly|just|also|and|then|so|now|oh|ok|okay|yes|yeah|yep|actually|btw|hey|hi|hello|yo|thanks": True,
        "troth|assistant|bot|alexa|siri|google|computer": True,
        "(can|could|would|will) you [possibly|maybe]|would you mind|is it possible to|are you able to": True,
        f"{_I_WANT} [you] to [to]|(can|could|may) (i|we)|lets|let 's|help me [to]|go ahead and": True,
        "(be|make) sure (to|you)|(dont|do not) forget to|remember to|do me a (favor|favour) and": True,
    }
)
VERB_FRAME.means(
    {
        "(remind|reminding|reminder|remember) (me|us|myself)|remindme|(be|get) reminded": Frame(),
        "(dont|do not|never) let (me|us) forget|make sure (i|we) (remember|dont forget|do not forget)": Frame(),
        "help me [to] remember|jog my memory": Frame(),
        "wake (me|us) [up]|get (me|us) up|be (woken|awakened|waken) [up]": Frame(WAKE_UP, Needs.NO_STRAY_WORDS),
        "(make|help) me (wake|get) up [with an alarm]|make sure (i|im) (wake up|get up|up|awake)": Frame(
            WAKE_UP, Needs.TIME
        ),
        "alarm me|ring my phone": Frame(ALARM, Needs.TIME),
        "(ping|nudge|notify|alert|buzz|poke|prompt|bug|nag|warn|text|message|dm) (me|us)": Frame(needs=Needs.TIME),
        "be (notified|alerted|pinged)|(give|send) me a (nudge|ping|shout|buzz|heads [-] up)": Frame(needs=Needs.TIME),
        "tell (me|us)|let (me|us) know": Frame(needs=Needs.TIME_AND_SUBJECT),
        "[i] [need to|must|have to] remember|(dont|do not) forget": Frame(needs=Needs.TIME_AND_SUBJECT),
    }
)
_ONE = "(a|an|one|another|two|three|2|3|some)"
OPENER.means(
    {
        f"(set|setup|create|make|add|schedule|put|program|start) [up|in|on] [me|us] [{_ONE}|my|the] [new|quick]": True,
        f"(give|send|leave|get|have|play|place|ring|sound|activate|turn on) [me|us] {_ONE} [new|quick]": True,
        f"(sound|ring) (the|my)|({_I_WANT}|need) ({_ONE}|my) [new]|{_I_WANT}|make sure (my|the|an|there 's an)": True,
    }
)
NOUN_FRAME.means(
    {
        "[a] [new] (reminder|reminders|notification|alert)": Frame(needs=Needs.NO_STRAY_WORDS, names_a_thing=True),
        "[an] [new] (alarm|alarms) [clock]": Frame(ALARM, Needs.NO_STRAY_WORDS, names_a_thing=True),
        "[a] [new] (timer|countdown)": Frame(TIMER, Needs.NO_STRAY_WORDS, names_a_thing=True),
        "[a] (wake [-] up|wakeup) [call|alarm]": Frame(WAKE_UP, Needs.NO_STRAY_WORDS, names_a_thing=True),
    }
)
FILLER.means(
    {
        "please|again|for (me|us|myself)|[is|to be|be] set [up]|(to|that will|that|which will) (go|goes) off": True,
        "(to|and|that will) (remind|tell|alert|notify) (me|us)|reminding me": True,
        "[and|to] wake (me|us) [up]|on my (phone|calendar)|one": True,
    }
)
SIGN_OFF.means(
    {
        "please|thanks [a lot|so much]|thank you [so much|very much]|cheers|for me|ok|okay": True,
        "(will|would|can|could) you|if you (can|could|dont mind)": True,
    }
)

CUES = frozenset(
    [
        "remind",
        "reminding",
        "reminded",
        "reminder",
        "reminders",
        "remindme",
        "remember",
        "forget",
        "memory",
        "alarm",
        "alarms",
        "timer",
        "countdown",
        "notification",
        "alert",
        "wake",
        "wakeup",
        "woken",
        "waken",
        "awakened",
        "awake",
        "notified",
        "alerted",
        "pinged",
        "me",
        "us",
        "phone",
        "up",
        "every",
        "everyday",
        "daily",
        "nightly",
        "hourly",
        "weekly",
        "monthly",
        "weekdays",
    ]
)
"""A request has one of these, unless it begins with a time."""
