"""What the model is asked, and the form that it fills in.

The form holds days and times as a person would say them. The model is not told the date and does no arithmetic, at
which small models are worst. So the prompt's opening never changes either, and a runtime need read it only once.
"""

import json
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from core.agent.model import Json
from core.schedule.timing.words import MONTHS, WEEKDAYS

MOST_TOKENS = 96
_NAMED_DAY = "|".join(["today", "tomorrow", "weekday", "weekend", *WEEKDAYS])

Day = Annotated[str, Field(pattern=f"^({_NAMED_DAY}|({'|'.join(MONTHS)}) [1-3]?[0-9]|[1-3]?[0-9](st|nd|rd|th))$")]
Time = Annotated[str, Field(pattern="^[0-2]?[0-9](:[0-5][0-9])?(am|pm)?$")]
Duration = Annotated[str, Field(pattern="^[1-9][0-9]?[0-9]? (minute|hour|day|week|month)s?$")]


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    # The order and the shapes were chosen by trial. Offered a null duration, small models always take it.
    repeats: bool
    duration: list[Duration] = Field(max_length=1)
    days: list[Day] = Field(max_length=7)
    times: list[Time] = Field(max_length=4)

    @property
    def phrase(self) -> str:
        """The same in plain words, for the grammar, which knows about calendars, clock changes and the past."""
        days = [f"the {day}" if day[0].isdigit() and not self.repeats else day for day in self.days]
        if self.repeats and not self.duration:
            clauses = {"every": days or ["day"], "at": self.times}
        else:
            clauses = {"every" if self.repeats else "in": self.duration, "on": days, "at": self.times}
        return " ".join(f"{word} {' and '.join(values)}" for word, values in clauses.items() if values)


SCHEMA = Form.model_json_schema()

_INSTRUCTIONS = """Say when the reminder is due, as JSON. Copy only the days and times in the message, and mend their \
spelling. "duration" is a wait or a gap, such as "10 minutes". "repeats" is true only if it comes again and again."""

_EXAMPLES: dict[str, Json] = {
    "remind me tusdy at 1pm to phone Al": {"days": ["Tuesday"], "times": ["1pm"]},
    "remind me in, oh, 25 mins to drain it": {"duration": ["25 minutes"]},
    "nudge me every Wed and Sat at 6:15am to swim": {
        "repeats": True,
        "days": ["Wednesday", "Saturday"],
        "times": ["6:15am"],
    },
    "remind me at 10, sorry, 11pm to lock up": {"times": ["11pm"]},
    "ping me every 3 hrs to rest": {"repeats": True, "duration": ["3 hours"]},
    "remind me to vote on 2 May at 8:30": {"days": ["May 2"], "times": ["8:30"]},
    "remind me daily at 7am and 9pm to log it": {"repeats": True, "times": ["7am", "9pm"]},
    "remind me at 4pm tmrw to post it": {"days": ["tomorrow"], "times": ["4pm"]},
}
_BLANK = {"repeats": False, "duration": [], "days": [], "times": []}


def messages_for(text: str) -> list[Json]:
    messages = [{"role": "system", "content": _INSTRUCTIONS}]
    for asked, filled in _EXAMPLES.items():
        messages += [{"role": "user", "content": asked}, {"role": "assistant", "content": json.dumps(_BLANK | filled)}]
    return [*messages, {"role": "user", "content": text}]
