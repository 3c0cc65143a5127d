"""What a subject says about its time: which half of the day, whether to ask, and what the title keeps."""

import pytest

from core.schedule.grammar import read_answer, read_time
from tests.core.schedule.grammar.reading import NOW, brief, only, table


@pytest.mark.parametrize(
    ("request_", "when"),
    table("""
        daily at 6 to take my morning tablets => every day at 06:00; 03-04 06:00
        at 6 to do my morning stretches => 03-04 06:00
        tomorrow at 5 to go for my morning swim => 03-04 05:00
        tomorrow at 5 to photograph the sunrise => 03-04 05:00
        tomorrow at 6 to make breakfast => 03-04 06:00
        at 6 to make breakfast => 03-03 18:00 or 03-04 06:00
        tomorrow at 9 to put on my night cream => 03-04 21:00
        tomorrow at 7 to leave for dinner => 03-04 19:00
        daily at 6 to take my afternoon walk => every day at 18:00; 03-03 18:00
        tomorrow at 2 to file the morning notes => 03-04 14:00
        tomorrow at 6 to pack my morning snack => 03-04 18:00
        tomorrow at 6 to rehearse for the morning talk => 03-04 18:00
        tomorrow at 9 to thank Jo for dinner => 03-04 09:00
        tomorrow at 9 to book the evening class => 03-04 09:00
        tomorrow at 6am to feed the night nurse => 03-04 06:00
        tomorrow at 7 to order dinner => 03-04 19:00 or 03-04 07:00
        tomorrow at 10 to make a dinner booking => 03-04 22:00 or 03-04 10:00
        tomorrow at 10 to go to sleep => 03-04 22:00
        tomorrow at 5 to leave for the airport => 03-04 17:00 or 03-04 05:00
        at 5 about my morning class => 03-03 17:00 or 03-04 05:00
        at 4 to wake the baby => 03-03 16:00 or 03-04 04:00
        at 6 to lay out my morning clothes => 03-03 18:00
        Friday at 8 about the concert => 03-05 20:00 or 03-05 08:00
        today at 8 about the concert => 03-03 20:00
        Friday at 9 to buy concert tickets => 03-05 09:00
        daily at 6 to stretch => every day at 18:00; 03-03 18:00 or every day at 06:00; 03-04 06:00
        every Friday at 6 to stretch => every Friday at 18:00; 03-05 18:00
    """),
)
def test_the_subject_settles_am_or_pm_or_leaves_it_open(request_, when):
    assert brief(only(f"remind me {request_}")) == when


def test_a_greeting_is_no_hint():
    assert brief(only("good morning, remind me at 6 to ring Jo")) == "03-03 18:00"


@pytest.mark.parametrize(
    ("request_", "title"),
    table("""
        to get the 6:50 ferry tomorrow => get the 6:50 ferry
        tomorrow morning to get the 6:50 ferry => get the 6:50 ferry
        tomorrow to tell Bo the talk is at 8 => tell Bo the talk is at 8
        tomorrow to reserve a court at 7 => reserve a court at 7
    """),
)
def test_no_hour_is_guessed_for_a_subject_that_has_its_own(request_, title):
    question = only(f"remind me {request_}")
    assert (question.text, question.title) == ("What time should I remind you?", title)
    assert brief(read_answer("6:15am", NOW, question)) == "03-04 06:15"


@pytest.mark.parametrize(
    ("request_", "when", "title"),
    table("""
        that my ferry is at 3pm tomorrow => 03-04 15:00 => my ferry is at 3pm tomorrow
        my viva is on Monday at 10 => 03-08 10:00 => my viva is on Monday at 10
        that the pool shuts at 6 => 03-03 18:00 => the pool shuts at 6
        at 5 that the pool is shut => 03-03 17:00 => the pool is shut
        that I need to ring Jo at 6 => 03-03 18:00 => I need to ring Jo
        to check where the parcel is at 5 => 03-03 17:00 => check where the parcel is
        tomorrow morning to get the 5pm ferry => 03-04 09:00 => get the 5pm ferry
        at 5 to leave 10 minutes earlier => 03-03 17:00 => leave 10 minutes earlier
        of the call tomorrow at 10, 15 minutes early => 03-04 09:45 => the call
        tomorrow to set the table at 6 => 03-04 18:00 => set the table
        tomorrow to ring Jo at 19 => 03-04 19:00 => ring Jo
        tomorrow to set the heating at 19 => unclear => set the heating at 19
        tomorrow to keep the volume at 5 => unclear => keep the volume at 5
    """),
)
def test_a_title_keeps_the_figures_that_are_its_own(request_, when, title):
    reading = only(f"remind me {request_}")
    assert (brief(reading), reading.title) == (when, title)


@pytest.mark.parametrize(
    ("text", "when"),
    table("""
        at 3 after noon => 03-03 15:00
        at ten after noon => 03-03 12:10
        at 3 minutes after noon => 03-03 12:03
        at 5 after noon => That could be 12:05 or 17:00. When should I remind you?
        tue thu sat at 7pm => every Tuesday, Thursday and Saturday at 19:00; 03-04 19:00
        fri sat at 7pm => on Fri 5 Mar 2027 at 19:00 and Sat 6 Mar 2027 at 19:00; 03-05 19:00
        in two and a quarter hours => 03-03 12:30
    """),
)
def test_clipped_times(text, when):
    assert brief(read_time(text, NOW)) == when
