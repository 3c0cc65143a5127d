"""What the model is asked, and the form that it fills in.

The form holds days and times as a person would say them. The model is not told the date and does no arithmetic, at
which small models are worst. So the prompt's opening never changes either, and a runtime need read it only once.
"""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from core.agent.model import Json
from core.schedule.timing.words import MONTHS, WEEKDAYS

MOST_TOKENS = 96
_NAMED_DAY = "|".join(["today", "tomorrow", "weekday", "weekend", *WEEKDAYS])

Day = Annotated[str, Field(pattern=f"^({_NAMED_DAY}|({'|'.join(MONTHS)}) [1-3]?[0-9]|[1-3]?[0-9](st|nd|rd|th))$")]
Time = Annotated[str, Field(pattern="^[0-2]?[0-9](:[0-5][0-9])?(am|pm)?$")]
Length = Annotated[str, Field(pattern="^[1-9][0-9]?[0-9]? (minute|hour|day|week|month)s?$")]


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    # In the order that a model writes them. Left until after the times, a length is forgotten or made into one.
    length: Length | None
    days: list[Day] = Field(max_length=7)
    times: list[Time] = Field(max_length=4)
    repeats: bool

    @property
    def phrase(self) -> str:
        """The same in plain words, for the grammar, which knows about calendars, clock changes and the past."""
        days = " and ".join(f"the {day}" if day[0].isdigit() else day for day in self.days)
        if self.repeats:
            opening = f"every {self.length}" if self.length else "" if days else "every day"
            days = days and (f"on {days}" if self.length else f"every {days.replace('the ', '')}")
        else:
            opening = f"in {self.length}" if self.length else ""
        times = " and ".join(self.times)
        return " ".join(filter(None, [opening, days, times and f"at {times}"]))


SCHEMA = Form.model_json_schema()

_INSTRUCTIONS = """Say when the reminder is due, as JSON. Copy only the days and times in the message, and mend their \
spelling. "length" is a wait or a gap, such as "10 minutes". "repeats" is true only if it comes again and again."""

_EXAMPLES = {
    "remind me tusdy at 1pm to phone Al": Form(days=["Tuesday"], times=["1pm"], length=None, repeats=False),
    "remind me in, oh, 25 mins to drain it": Form(days=[], times=[], length="25 minutes", repeats=False),
    "nudge me every Wed and Sat at 6:15am to swim": Form(
        days=["Wednesday", "Saturday"], times=["6:15am"], length=None, repeats=True
    ),
    "remind me at 10, sorry, 11pm to lock up": Form(days=[], times=["11pm"], length=None, repeats=False),
    "ping me every 3 hrs to rest": Form(days=[], times=[], length="3 hours", repeats=True),
    "remind me to vote on 2 May at 8:30": Form(days=["May 2"], times=["8:30"], length=None, repeats=False),
    "remind me daily at 7am and 9pm to log it": Form(days=[], times=["7am", "9pm"], length=None, repeats=True),
    "remind me at 4pm tmrw to post it": Form(days=["tomorrow"], times=["4pm"], length=None, repeats=False),
}


def messages_for(text: str) -> list[Json]:
    messages = [{"role": "system", "content": _INSTRUCTIONS}]
    for asked, form in _EXAMPLES.items():
        messages += [{"role": "user", "content": asked}, {"role": "assistant", "content": form.model_dump_json()}]
    return [*messages, {"role": "user", "content": text}]
