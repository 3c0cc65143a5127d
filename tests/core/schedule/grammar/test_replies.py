from dataclasses import replace

import pytest

from core.schedule.grammar import Question, read_answer, read_change, read_time
from tests.core.schedule.grammar.reading import NOW, at, brief, only, table


@pytest.mark.parametrize(
    ("text", "expected"),
    table("""
        2027-04-05T15:00 => 04-05 15:00
        2027-04-05 15:00:30 => 04-05 15:00:30
        2027-04-05T03:00 => 04-05 03:00
        2027-04-05T15:00Z => 04-05 11:00
        2027-04-05T15:00:00+02:00 => 04-05 09:00
        2027-04-05 => 04-05 09:00
        2020-01-01T12:00Z => Wed 1 Jan 2020 has already passed. When should I remind you?
        10 minutes => 03-03 10:25
        2h => 03-03 12:15
        1d => 03-04 10:15
        for 10 minutes => 03-03 10:25
        until 5 => 03-03 17:00
        0 9 * * MON => at 09:00 on Monday (cron 0 9 * * MON); 03-08 09:00
        * * * * * * => I can't use that cron expression: it needs five fields. When should I remind you?
        daily at 8 => every day at 08:00; 03-04 08:00
        tomorrow with Sam => none
        after lunch => none
    """),
)
def test_a_time_alone(text, expected):
    reading = read_time(text, NOW)
    assert brief(reading) == expected
    assert reading is None or reading.title == ""


@pytest.mark.parametrize(
    ("request_", "answers", "expected"),
    table("""
        remind me to go => tomorrow at 9 => 03-04 09:00
        remind me to go => 5 => 03-03 17:00
        remind me to go => in 10 min please => 03-03 10:25
        remind me to go => ok friday => 03-05 09:00
        remind me to go => every day at 8 => every day at 08:00; 03-04 08:00
        remind me to go => every week / monday => every Monday at 09:00; 03-08 09:00
        remind me to go => today / 4 => 03-03 16:00
        remind me every week to go => Mondays at 9 => every Monday at 09:00; 03-08 09:00
        remind me every week at 5pm to go => friday => every Friday at 17:00; 03-05 17:00
        remind me every month to go => 5 => every month on the 5th at 09:00; 03-05 09:00
        remind me 3 times a day to go => 8, 2 and 8 => every day at 08:00, 14:00 and 20:00; 03-03 14:00
        remind me every 10 seconds to go => 5 minutes => every 5 minutes; 03-03 10:20
        remind me today at 8am to go => 8pm => 03-03 20:00
        remind me today at 8am to go => tomorrow => 03-04 08:00
        remind me on 30 Feb at 3pm to go => March 5 => 03-05 15:00
        remind me next week to go => friday => 03-12 09:00
        set a timer => 10 => 03-03 10:25
        wake me up => 6 => 03-04 06:00
    """),
)
def test_an_answer_joins_what_was_known(request_, answers, expected):
    reading = asked = only(request_)
    for answer in answers.split(" / "):
        reading = read_answer(answer, NOW, reading)
    assert (brief(reading), reading.title) == (expected, asked.title)


@pytest.mark.parametrize("text", ["", "ok", "good morning", "what's on tomorrow?", "remind me to cook at 5", "3 eggs"])
def test_chat_is_no_answer(text):
    assert read_answer(text, NOW, only("remind me to go")) is None


def test_an_answer_after_midnight_keeps_the_day_that_was_meant():
    question = only("remind me tomorrow at 26:00 to go", at("2027-03-03 23:59"))
    later = at("2027-03-04 06:00")
    assert brief(read_answer("4pm", later, question), later) == "03-04 16:00"


def test_an_answer_keeps_a_task_a_task_and_needs_nothing_known():
    question = Question("brief me", "When?", task=True)
    assert read_answer("5pm", NOW, question).task
    assert brief(read_answer("5pm", NOW, replace(question, known="not a note"))) == "03-03 17:00"


@pytest.mark.parametrize(
    ("current", "change", "expected"),
    table("""
        Friday 4pm => 3pm => 03-05 15:00
        Friday 4pm => 7 => 03-05 19:00
        Friday 8am => 6 => 03-05 06:00
        Friday 4pm => Monday => 03-08 16:00
        Friday 4pm => tomorrow at 4 => 03-04 16:00
        Friday 4pm => next week => 03-12 16:00
        Friday 4pm => in 20 minutes => 03-03 10:35
        Friday 4pm => an hour later => 03-05 17:00
        Friday 4pm => 30 minutes earlier => 03-05 15:30
        Friday 4pm => a day later => 03-06 16:00
        Friday 4pm => weekly => every Friday at 16:00; 03-05 16:00
        Friday 4pm => blue => none
        4pm => daily => every day at 16:00; 03-03 16:00
        4pm => 8am => 08:00 today has already passed. When should I remind you?
        Friday 3pm London time => 4pm => 03-05 11:00
        Friday and Saturday at 5pm => 6 => on Fri 5 Mar 2027 at 18:00 and Sat 6 Mar 2027 at 18:00; 03-05 18:00
        weekdays at 9 => 3pm => every weekday at 15:00; 03-03 15:00
        weekdays at 9 => an hour earlier => every weekday at 08:00; 03-04 08:00
        weekdays at 9 => daily => every day at 09:00; 03-04 09:00
        Mondays at 6pm => Tuesday => every Tuesday at 18:00; 03-09 18:00
        20 April 2pm => the 21st => 04-21 14:00
        1 April 2pm => the 28th => 04-28 14:00 or 03-28 14:00
        20 April 2pm => Wednesday => 04-21 14:00 or 03-10 14:00
        daily at 8pm until Friday => until Sunday => every day at 20:00, until Sun 7 Mar 2027; 03-03 20:00
        daily at 8pm until Friday => 2 times => every day at 20:00, until Thu 4 Mar 2027 at 20:00; 03-03 20:00
        every 8 hours, 6 times => 3 times => every 8 hours, until Thu 4 Mar 2027 at 10:15; 03-03 18:15
        every 8 hours, 6 times => 11am => every 8 hours, until Fri 5 Mar 2027 at 10:15; 03-03 11:00
        hourly from 9 to 5 on weekdays => every 2 hours => every weekday, every 2 hours from 09:00 to 17:00; 03-03 11:00
        hourly from 9 to 5 => between 10 and 4 => every day, every hour from 10:00 to 16:00; 03-03 11:00
        every 2 hours => weekdays only => Between which times of day?
        weekdays at 9 => weekly => On which day of the week?
        every other Tuesday from March 16 => 3pm => every 2 weeks on Tuesday at 15:00; 03-16 15:00
        monthly on the 1st => the 15th => every month on the 15th at 09:00; 03-15 09:00
        every year on 14 June => noon => every year on the 14th of June at 12:00; 06-14 12:00
        daily until March 9 => 8pm => every day at 20:00, until Tue 9 Mar 2027; 03-03 20:00
        every 15 minutes => every 30 minutes => every 30 minutes; 03-03 10:45
    """),
)
def test_a_change_keeps_what_it_does_not_say(current, change, expected):
    assert brief(read_change(change, NOW, read_time(current, NOW).schedule)) == expected


def test_a_change_to_something_past_is_read_afresh():
    past = read_time("4pm", at("2027-03-01 12:00")).schedule
    assert brief(read_change("3pm", NOW, past)) == "03-03 15:00"
    assert brief(read_change("an hour later", NOW, past)) == "03-03 11:15"
