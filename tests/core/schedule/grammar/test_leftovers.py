from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from core.schedule.grammar import Unclear, read

NOW = datetime(2027, 1, 12, 10, tzinfo=ZoneInfo("UTC"))


@pytest.mark.parametrize(
    "text",
    [
        "to collect the suit on saterdy at 1pm",
        "on the 15th of Febuery at 9am to pay",
        "tomorrow at 7am provided it's dry to mow",
        "at 5pm should it be sunny tomorrow to mow",
        "at 5pm as long as it's dry to mow",
        "every Monday at 8am apart from bank holidays to mow",
        "the Friday before Lent at 9am to shop",
        "at 8pm each night I'm away to ring",
    ],
)
def test_part_of_a_phrase_is_not_taken_for_the_whole(text):
    assert [type(reading) for reading in read(f"remind me {text}", NOW)] == [Unclear]


@pytest.mark.parametrize(
    ("text", "title", "repeat"),
    [
        ("on the 1st of each and every month at 9am to pay", "pay", "every month on the 1st at 09:00"),
        ("Mon as well as Wed every week at 7am to run", "run", "every Monday and Wednesday at 07:00"),
        ("weekdays other than Friday at 7am to run", "run", "every Monday, Tuesday, Wednesday and Thursday at 07:00"),
        ("daily at 7am to buy milk as well as eggs", "buy milk as well as eggs", "every day at 07:00"),
        ("daily at 7am to spend less on money apps", "spend less on money apps", "every day at 07:00"),
    ],
)
def test_set_phrases_and_look_alikes(text, title, repeat):
    [plan] = read(f"remind me {text}", NOW)
    assert (plan.title, plan.schedule.describe()) == (title, repeat)
