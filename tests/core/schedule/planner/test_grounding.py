"""Whatever a model answers, a proposal holds the message's days and times: all of them, and no others."""

import pytest

from core.schedule.grammar import Unclear
from tests.core.schedule.planner.conftest import NOW, form


@pytest.fixture
def propose(planner, host):
    async def propose(text, answer):
        host.answer = answer
        return await planner.propose(f"remind me {text}", NOW, host.runtime)

    return propose


@pytest.mark.parametrize(
    ("text", "answer", "when"),
    [
        ("wendsy at 2pm", form("Wednesday", "2pm"), "Wed 06 Jan 14:00"),
        ("wendsy at 2pm", form("Wednesday", "14:00"), "Wed 06 Jan 14:00"),
        ("satdy at 3", form("Saturday", "3am"), "Sat 09 Jan 15:00"),
        ("tmrrow evenin at 8", form("tomorrow", "8pm"), "Wed 06 Jan 20:00"),
        ("at 5pm, no wait, 6pm", form("", "6pm"), "Tue 05 Jan 18:00"),
        ("on Monday, sorry Friday, at half past nine", form("Friday", "9:30"), "Fri 08 Jan 09:30"),
        ("in a good 90 mins or so", form(duration="90 minutes"), "Tue 05 Jan 11:30"),
        ("once 60 minutes have passed", form(duration="1 hour"), "Tue 05 Jan 11:00"),
        ("when the clock strikes 6pm", form("", "6pm"), "Tue 05 Jan 18:00"),
        ("tomorrow after lunch at 2pm", form("tomorrow", "2pm"), "Wed 06 Jan 14:00"),
        ("on Anna's birthday, June 4, at 9am", form("June 4", "9am"), "Fri 04 Jun 09:00"),
        ("on bin day, the 21st, at 9am", form("21st", "9am"), "Thu 21 Jan 09:00"),
        (
            "Tuesdays plus Thursdays at 6pm",
            form("Tuesday, Thursday", "6pm", repeats=True),
            "every Tuesday and Thursday at 18:00",
        ),
        ("at pickup time 3pm every weekday", form("weekday", "3pm", repeats=True), "every weekday at 15:00"),
        ("at bedtime 10pm every night", form("", "10pm", repeats=True), "every day at 22:00"),
        ("every 15th at erm 9am", form("15th", "9am", repeats=True), "every month on the 15th at 09:00"),
        (
            "every 2 weeks on satdy at 9am",
            form("Saturday", "9am", "2 weeks", True),
            "every 2 weeks on Saturday at 09:00",
        ),
        ("every 2 hours or so", form(duration="2 hours", repeats=True), "every 2 hours"),
    ],
)
async def test_a_reading_that_the_message_bears_out_is_proposed(propose, text, answer, when):
    plan = await propose(f"{text} to call the Vet", answer)
    first = plan.schedule.after(NOW).astimezone(NOW.tzinfo)
    assert (plan.title, plan.schedule.describe() or f"{first:%a %d %b %H:%M}") == ("call the Vet", when)


@pytest.mark.parametrize(
    ("text", "answer", "title"),
    [
        ("to call Sandy on satdy at 2pm about the money", form("Saturday", "2pm"), "call Sandy about the money"),
        ("at 11am to take my pills, and again at 5pm", form("", "11am, 5pm"), "take my pills"),
        ("once it hits 7pm to ask if Al has 2 tickets", form("", "7pm"), "ask if Al has 2 tickets"),
        ("about the trip to Leeds on satdy at 2pm", form("Saturday", "2pm"), "the trip to Leeds"),
    ],
)
async def test_the_title_is_the_persons_own_words(propose, text, answer, title):
    assert (await propose(text, answer)).title == title


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        pytest.param("wendsy at 2pm", form("Wednesday", "3pm"), id="another time"),
        pytest.param("wendsy at 2pm", form("Wednesday", "2am"), id="another half of the day"),
        pytest.param("wendsy evening at 8", form("Wednesday", "8am"), id="against the part of the day"),
        pytest.param("wendsy at 2pm", form("Wednesday", "2pm, 4pm"), id="an added time"),
        pytest.param("on wendsy", form("Wednesday", "11am"), id="an invented time"),
        pytest.param("wendsy at 2pm", form("Thursday", "2pm"), id="another day"),
        pytest.param("when the clock strikes 6pm", form("Friday", "6pm"), id="an invented day"),
        pytest.param("wendsy at 2pm", form("Wednesday", "2pm", repeats=True), id="an invented repeat"),
        pytest.param("wendsy at 2pm", form("", "2pm"), id="a lost day"),
        pytest.param("friday plus satdy at 2pm", form("Friday", "2pm"), id="one of two days"),
        pytest.param("wendsy at 2pm plus 4pm", form("Wednesday", "2pm"), id="one of two times"),
        pytest.param("every satdy at 2pm", form("Saturday", "2pm"), id="a lost repeat"),
        pytest.param("every 2 weeks on satdy at 2pm", form("Saturday", "2pm", repeats=True), id="a lost gap"),
        pytest.param("every wendsy at 2pm", form("6th", "2pm", repeats=True), id="the same day only this once"),
        pytest.param("in a good 45 mins", form(duration="45 hours"), id="another length"),
        pytest.param("at 5pm, no wait, 6pm", form("", "5pm"), id="what was taken back"),
        pytest.param("today at erm 9am", form("today", "9am"), id="past"),
        pytest.param("on bin day, February 30, at 9am", form("February 30", "9am"), id="impossible"),
    ],
)
async def test_a_reading_that_the_message_does_not_bear_out_is_dropped(propose, host, text, answer):
    assert await propose(f"{text} to call the vet", answer) is None
    assert len(host.requests) == 1


@pytest.mark.parametrize(
    "text",
    [
        "when I get home to call Bob",
        "tomorrow at 5pm when I get home to call Bob",
        "when it's raining at 5pm to call Bob",
        "to call Bob on satdy at 5pm if it rains",
        "as soon as Al lands tomorrow at 5pm to call Bob",
        "every Monday at 9am unless I'm on leave to call Bob",
        "every day except holidays at 9am to call Bob",
        "every satdy at 9am until June to call Bob",
        "Friday or satdy at 5pm to call Bob",
        "on a Monday-to-Friday basis at 8am to call Bob",
        "on satdy at 9am and Sunday at 5pm to call Bob",
        "a bit before 5pm on satdy to call Bob",
        "on satdy at 5pm Narnia time to call Bob",
        "on satdy at 5pm Tokyo time to call Bob",
        "on payday at 9am to call Bob",
        "at erm 9pm to cancel Saturday's meeting",
        "every Friday during Lent at 6pm to call Bob",
        "at 9am on the Monday we get back to call Bob",
        "to call Bob on payday at erm 9am",
        "mañana at 9am to call Bob",
        "at sunset on Friday to call Bob",
        "on satdy at 9am to call Bob, and remind me on Sunday at 5pm to call Al",
        f"on satdy at 9am to call Bob{' about it' * 50}",
    ],
)
async def test_the_model_is_not_asked_when_no_answer_could_be_right(propose, host, text):
    assert await propose(text, form("Saturday", "5pm")) is None
    assert host.requests == []


async def test_work_for_the_assistant_stays_so(planner, host, monkeypatch):
    monkeypatch.setattr("core.schedule.planner.grounding.read", lambda *_: (Unclear("brief me", task=True),))
    host.answer = form("Saturday", "7am", repeats=True)
    plan = await planner.propose("every satdy at 7am brief me", NOW, host.runtime)
    assert (plan.title, plan.task, plan.schedule.describe()) == ("brief me", True, "every Saturday at 07:00")
