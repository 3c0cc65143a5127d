"""All that the campaign did and saw. Each `at` is in seconds since it began, on a clock that no fault touches."""

import re
import time
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property

from tests.campaign.clock import START

# What Troth says. A reply is the model's, a receipt is for an action, and the next two name no message.
REPLY, NOTED, SET, DELETED, APOLOGY, QUESTION, REMINDER, ASIDE = (
    *("reply", "noted", "set", "deleted", "apology", "question", "reminder", "aside"),
)
_WORDINGS = {
    REPLY: r"Quite so, ",
    NOTED: r"Note \d+ kept: ",
    SET: r"Reminder set: ",
    DELETED: r"Deleted: ",
    APOLOGY: r"I (can't chat because|couldn't finish, as) the model ",
    QUESTION: r"(Which do|Do) you mean",
    REMINDER: r"⏰ ",
    ASIDE: r"⚠️ (Messages on \w+ were held up|I can't reach .* on whatsapp)|Make this a recurring task\?",
}
TOKEN = re.compile(r"item\d{5}")
_MOMENT = re.compile(r"(\d+ [A-Z][a-z]{2}) at (\d\d):(\d\d)(?::(\d\d))?")


@dataclass
class Message:
    """Something that a person wrote or tapped."""

    token: str  # it stands in every answer
    text: str
    expects: tuple  # the kinds of its answers, in order
    at: float = 0
    every: timedelta | None = None  # if it sets a repeating reminder
    was_handed_over: bool = False  # False if the platform has only kept it, for Troth to find
    model_failed: bool = False


@dataclass
class Line:
    """Something that Troth said."""

    text: str
    at: float
    clock: datetime  # on Troth's machines

    @cached_property
    def words(self):
        """Without WhatsApp's marks, the terminal's buttons and the note that it is late."""
        return re.sub(r"[*_]", "", self.text).partition("\n\nLate: ")[0].partition("\n[1] ")[0]

    @cached_property
    def kind(self):
        return next((kind for kind, wording in _WORDINGS.items() if re.match(wording, self.words)), None)

    @cached_property
    def token(self):
        return next(iter(TOKEN.findall(self.words)), None)

    @cached_property
    def due(self):
        """The time that a receipt gives."""
        day, *clock = _MOMENT.search(self.words).groups("0")
        return datetime.strptime(f"{START.year} {day} {':'.join(clock)}", "%Y %d %b %H:%M:%S").replace(tzinfo=UTC)

    @property
    def occurrences(self):
        """How many of a repeat's this one stands for."""
        more = re.search(r"and (?:at least )?(once|\d+) more", self.text)
        return 1 + (0 if more is None else 1 if more[1] == "once" else int(more[1]))


@dataclass
class Conversation:
    channel: str
    person: str
    messages: list = field(default_factory=list)
    lines: list = field(default_factory=list)

    def __str__(self):
        return f"{self.channel} {self.person}"


@dataclass
class Cut:
    """A stretch in which a send may have been left without its answer, or the answer not stored."""

    cause: str
    began: float
    ended: float = float("inf")
    channel: str | None = None  # None for all


@dataclass
class Record:
    conversations: list = field(default_factory=list)
    cuts: list = field(default_factory=list)
    set_backs: list = field(default_factory=list)  # when the machines' clock was put back, and what it showed before
    faults: Counter = field(default_factory=Counter)
    mishaps: list = field(default_factory=list)  # breaches that show in no conversation
    complaints: int = 0  # lines of Troth's log that tell of trouble
    diary: list = field(default_factory=list)
    _began: float = field(default_factory=time.monotonic)

    def now(self):
        return time.monotonic() - self._began

    def log(self, who, what):
        self.diary.append(f"{self.now():8.3f} {who}: {what}")
