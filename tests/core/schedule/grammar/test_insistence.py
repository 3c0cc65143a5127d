"""Asking to be reminded until a thing is done, and the clock time in free text."""

from datetime import time, timedelta

import pytest

from core.schedule.grammar import Insistence, clock_mentioned, split_insistence
from tests.core.schedule.grammar.reading import table

INSISTING = """
remind me at 8 to take my pills and keep reminding me until I tap Done => remind me at 8 to take my pills => 15 => 8
keep reminding me to take my pills at 8 until I say done => remind me to take my pills at 8 => 15 => 8
nag me about the bins at 7pm until it's done => remind me about the bins at 7pm => 15 => 8
remind me at 6 to call Jo, every 5 minutes until I press done => remind me at 6 to call Jo => 5 => 8
keep reminding me every 10 minutes, up to 3 times, until I tap done =>  => 10 => 3
keep reminding me until I confirm =>  => 15 => 8
Can you keep reminding me about it until I tap "Done"? =>  => 15 => 8
every half hour until I hit done, 4 times at most =>  => 30 => 4
Remind me at 9 to stretch. Keep nagging me till I've done it, please. => Remind me at 9 to stretch => 15 => 8
keep reminding me every 20 min to leave at 5pm until I mark it as done => remind me to leave at 5pm => 20 => 8
keep reminding me until I tap done to feed the cat at 6 => remind me to feed the cat at 6 => 15 => 8
at 8pm keep reminding us to lock up until someone taps done => at 8pm remind us to lock up => 15 => 8
remind me to drink every 2 hours and bug me until I do => remind me to drink every 2 hours => 15 => 8
remind me daily at 8 to floss, repeat every hour until I confirm => remind me daily at 8 to floss => 60 => 8
remind me at 8 to floss, and keep reminding me => remind me at 8 to floss => 15 => 8
Remind me at 8 to floss. Keep nagging me about it every 5 minutes! => Remind me at 8 to floss => 5 => 8
please keep reminding me =>  => 15 => 8
"""


@pytest.mark.parametrize(("text", "rest", "minutes", "times"), table(INSISTING))
def test_insisting_is_taken_out_of_a_request(text, rest, minutes, times):
    assert split_insistence(text) == (rest, Insistence(timedelta(minutes=int(minutes)), int(times)))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "remind me at 8 to take my pills",
        "remind me every 10 minutes until 5pm to stretch",
        "keep reminding me every hour until Friday",
        "remind me at 6 to simmer the sauce until it's done",
        "remind me at 6 not to ship until I confirm",
        "keep reminding me every hour",
        "remind me at 6 to ask Jo to keep reminding me",
        "remind me at 6 to fix the things that bug me",
        "they call and keep pestering me",
        "stir every 5 minutes until done",
        "they keep reminding me until I reply",
        "don't nag me until it's done",
        "how do I get you to keep reminding me until I tap Done?",
    ],
)
def test_other_text_is_left_whole(text):
    assert split_insistence(text) == (text, None)


@pytest.mark.parametrize(
    ("text", "clock"),
    [
        ("what's the weather at 7am", time(7)),
        ("is the 18:45 train on time?", time(18, 45)),
        ("what's on tonight at 8", time(20)),
        ("traffic at ten to nine in the morning", time(8, 50)),
        ("what's the weather", None),
        ("what's the weather tomorrow morning", None),
        ("compare 7am and 5pm", None),
        ("who lives at 12 Oak Street", None),
        ("what opens at 9am Tokyo time", None),
        ("the news at 25:70", None),
    ],
)
def test_the_one_clock_time_in_free_text(text, clock):
    assert clock_mentioned(text) == clock
