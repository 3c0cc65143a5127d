"""A time that is taken back is never the one that is set."""

import pytest

from tests.core.schedule.grammar.reading import brief, only, table

CORRECTED = """
    at 3pm to call, actually 4pm => 03-03 16:00
    tomorrow at 9 to call, no make it 10 => 03-04 10:00
    friday to call, oh wait saturday => 03-06 09:00
    at 3 to call sorry 4 => 03-03 16:00
    at 3pm to call no wait 4pm => 03-03 16:00
    at 3pm to call. I mean 4pm. => 03-03 16:00
    at 3pm to call - scratch that, 4pm please => 03-03 16:00
    at 3pm to call, or rather at 4 => 03-03 16:00
    at 3pm to call, not 3, 4 => 03-03 16:00
    at 3pm to call, not 3pm but 4pm => 03-03 16:00
    at 3pm to call, 4pm not 3pm => 03-03 16:00
    at 3pm to call, 4pm instead => 03-03 16:00
    at 3pm to call, er, 4pm => 03-03 16:00
    at 2pm, I mean 3pm, to call => 03-03 15:00
    at 3pm to call *4pm => 03-03 16:00
    at 3pm to call (sorry, 4pm) => 03-03 16:00
    at 3pm to call. Actually, remind me at 4 => 03-03 16:00
    at 3pm to call, on second thought let's do 4:30 => 03-03 16:30
    at 3pm to call, no 4pm, no wait 5pm => 03-03 17:00
    at 3pm to call, actually tomorrow => 03-04 15:00
    at 3pm, sorry 4pm, to call => 03-03 16:00
    monday, sorry i mean tuesday, at 9 to call => 03-09 09:00
    to call at 5, no wait, 6 => 03-03 18:00
    tomorrow at 9pm to call, oops I meant 10 => 03-04 22:00
    in 10 minutes to call, actually in 20 minutes => 03-03 10:35
    in 10 minutes to call, make that 20 minutes => 03-03 10:35
    every monday at 9am to call, sorry tuesday => every Tuesday at 09:00; 03-09 09:00
    every day at 8am to call, actually 9 => every day at 09:00; 03-04 09:00
"""
IN_DOUBT = [
    "in 10 minutes to call, actually 20",
    "at 3pm to book a table for 7, sorry, 8",
    "at 3pm to buy 2 eggs, no, 4",
    "at 3pm to call, sorry I'm out then, try 4pm",
    "at 3pm to call, actually 4pm as I'm out",
    "at 3pm to call, actually never mind",
    "at 3pm to call Al make it 4pm",
    "at 3pm to call and at 5pm to eat, actually 6pm",
    "every day at 8am to call, actually tuesday",
    "at 3pm to call, no not 3pm",
    "at 3pm to call, actually an hour later",
    "at 3pm to call, sorry I meant am",
    "on 5 May to pay, sorry the 6th",
]
SUBJECTS = [
    "tell Bob it's actually 4pm",
    "tell Bob the meeting is actually at 4pm",
    "tell Bob I can't make it at 4pm",
    "say sorry to Al",
    "add the yeast, wait 10 minutes and stir",
    "take bus no 4",
    "buy milk, no sugar",
    "buy milk, actually oat milk",
    "cut a 2 * 4",
]


@pytest.mark.parametrize(("text", "expected"), table(CORRECTED))
def test_the_corrected_time_is_set(text, expected):
    reading = only(f"remind me {text}")
    assert (brief(reading), reading.title) == (expected, "call")


@pytest.mark.parametrize("text", IN_DOUBT)
def test_a_correction_that_is_not_plain_sets_nothing(text):
    assert brief(only(f"remind me {text}")) == "unclear"


@pytest.mark.parametrize("subject", SUBJECTS)
def test_a_subject_may_hold_such_words(subject):
    reading = only(f"remind me today at 3pm to {subject}")
    assert (brief(reading), reading.title) == ("03-03 15:00", subject)
