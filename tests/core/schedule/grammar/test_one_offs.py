from datetime import UTC, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.core.schedule.grammar.reading import NOW, at, brief, only, table

DELAYS = """
    in 15 seconds => 03-03 10:15:15
    in 10mins => 03-03 10:25
    in 5 => 03-03 10:20
    in an hr => 03-03 11:15
    in 1h30 => 03-03 11:45
    in 2h 15m => 03-03 12:30
    in 1.5 hours => 03-03 11:45
    in two and a half hours => 03-03 12:45
    in three quarters of an hour => 03-03 11:00
    in a couple of hours => 03-03 12:15
    forty-five minutes from now => 03-03 11:00
    in 2 days and 3 hours => 03-05 13:15
    in 3 weeks' time => 03-24 10:15
    in half a year => 09-03 10:15
    in 2 days at 3pm => 03-05 15:00
    in 3 working days => 03-08 10:15
"""
CLOCKS = """
    at 4pm => 03-03 16:00
    at 10:15am => 03-04 10:15
    at 0245 => 03-04 02:45
    at 2145 => 03-03 21:45
    at 17h30 => 03-03 17:30
    at 7.56pm => 03-03 19:56
    at 7:56:30 p.m. => 03-03 19:56:30
    @ 6p => 03-03 18:00
    at 11 => 03-03 11:00
    at 8ish => 03-03 20:00
    at 08:00 => 03-04 08:00
    at half 7 => 03-03 19:30
    at ten to five => 03-03 16:50
    at a quarter to 12 pm => 03-03 11:45
    at five oh five pm => 03-03 17:05
    at 12am => 03-04 00:00
    at 12 noon => 03-03 12:00
    at 11 at night => 03-03 23:00
    at 2 in the morning => 03-04 02:00
    this evening => 03-03 18:00
    tonight at 2 => 03-04 02:00
    tonight at midnight => 03-04 00:00
    today at 9 => 03-03 21:00
    20 minutes before 3pm => 03-03 14:40
"""
DAYS = """
    tomorrow at 9 => 03-04 09:00
    tomorrow pm => 03-04 15:00
    tomorrow morning 7 => 03-04 07:00
    this time tomorrow => 03-04 10:15
    first thing Monday morning => 03-08 08:00
    Friday => 03-05 09:00
    Friday at 3 => 03-05 15:00
    Wednesday at 5pm => 03-10 17:00
    this Wednesday at 5pm => 03-03 17:00
    next Monday => 03-08 09:00
    next week on Friday => 03-12 09:00
    a week on Friday => 03-12 09:00
    the day after tomorrow at noon => 03-05 12:00
    at the weekend => 03-06 09:00
    on March 20 => 03-20 09:00
    on March 2 => 2028-03-02 09:00
    on the twenty third of May at 6:30pm => 05-23 18:30
    on Fri, Oct. 1 => 10-01 09:00
    on 23-Sep-2028 => 2028-09-23 09:00
    on 22/04 => 04-22 09:00
    on 4/22/27 => 04-22 09:00
    on 2027-08-12 at 14:00 => 08-12 14:00
    on 29 Feb => 2028-02-29 09:00
    on the 2nd => 04-02 09:00
    on the third Tuesday of next month => 04-20 09:00
    on the last working day of July => 07-30 09:00
    at the end of the month => 03-31 09:00
    on Good Friday => 03-26 09:00
    the day before Christmas at 6pm => 12-24 18:00
    on Thanksgiving => 11-25 09:00
    2moro at 9 => 03-04 09:00
    nxt mon 10am => 03-08 10:00
    satruday at 10 => 03-06 10:00
    Fri@5pm => 03-05 17:00
"""
ZONES = """
    at 9am PST tomorrow => 03-04 12:00
    at noon Eastern => 03-03 12:00
    at 5pm (CET) => 03-03 11:00
    at 9am, London time => 03-04 04:00
    at 9am Sao Paulo time => 03-04 07:00
    at 9am America/Los_Angeles => 03-03 12:00
    at 18:00 UTC+1 => 03-03 12:00
    at 3pm UTC+5:30 => 03-04 04:30
"""
LISTS = """
    at 3pm and again at 6pm => on Wed 3 Mar 2027 at 15:00 and 18:00; 03-03 15:00
    tomorrow at 9, 1 and 5 => on Thu 4 Mar 2027 at 09:00, 13:00 and 17:00; 03-04 09:00
    fri and sun at 12 => on Fri 5 Mar 2027 at 12:00 and Sun 7 Mar 2027 at 12:00; 03-05 12:00
    on the 10th and 12th of April => on Sat 10 Apr 2027 at 09:00 and Mon 12 Apr 2027 at 09:00; 04-10 09:00
    Monday at 9, Tuesday at 4 => on Mon 8 Mar 2027 at 09:00 and Tue 9 Mar 2027 at 16:00; 03-08 09:00
"""
TWO_READINGS = """
    on 07/04 at 2pm => 04-07 14:00 or 07-04 14:00
    next Friday at 3 => 03-05 15:00 or 03-12 15:00
    Saturday at midnight => 03-07 00:00 or 03-06 00:00
"""


@pytest.mark.parametrize(
    ("phrase", "expected"), [row for rows in (DELAYS, CLOCKS, DAYS, ZONES, LISTS, TWO_READINGS) for row in table(rows)]
)
def test_a_time_reads_the_same_before_or_after_the_subject(phrase, expected):
    reading = only(f"remind me {phrase} to water the ferns")
    assert (brief(reading), reading.title) == (expected, "water the ferns")
    if phrase != "in 5":  # too little to go on inside a subject
        assert only(f"remind me to water the ferns {phrase}") == reading
        assert only(f"{phrase}, remind me to water the ferns") == reading


@pytest.mark.parametrize(
    ("phrase", "cause"),
    table("""
        on 30 February => 30 February doesn't exist.
        on 29 Feb 2027 => 29 February 2027 doesn't exist.
        on 14/14 => 14/14 isn't a date.
        on the 34th => No month has a 34th.
        at 26:00 => 26:00 isn't a time of day.
        on Tuesday 11 March => 11 March is a Thursday, not a Tuesday.
        today at 8am => 08:00 today has already passed.
        yesterday at 5 => Tue 2 Mar 2027 has already passed.
        on 1 January 2020 => Wed 1 Jan 2020 has already passed.
        on March 3 99999 => That is too far away.
        in 99999999999999999999 days => That is too far away.
    """),
)
def test_a_past_or_impossible_time_gets_a_question_that_names_the_cause(phrase, cause):
    assert brief(only(f"remind me {phrase} to go")) == f"{cause} When should I remind you?"


@pytest.mark.parametrize(
    ("now", "text", "expected"),
    table("""
        2027-03-03 17:59 => remind me 17:30 buy milk => 03-04 17:30
        2027-03-03 08:00 => remind me on March 3 to go => 03-03 09:00
        2027-03-03 10:00 => remind me on March 3 to go => What time today?
        2027-03-03 22:30 => remind me at 3 to go => 03-04 15:00
        2027-03-03 23:30 => remind me at 1 to go => 03-04 01:00
        2027-03-03 21:40 => remind me tonight to go => 03-03 22:00
        2027-03-03 18:40 => remind me at the end of the day to go => 03-03 19:00
        2027-03-03 00:30 => remind me tomorrow at 9 to go => 03-03 09:00 or 03-04 09:00
        2027-03-03 00:30 => remind me Wednesday at 9 to go => 03-03 09:00 or 03-10 09:00
        2027-03-03 00:30 => remind me tonight at 2 to go => 03-03 02:00
        2027-03-03 10:15 => wake me at 6 => 03-04 06:00
        2027-03-03 10:15 => set an alarm for 6 => 03-03 18:00 or 03-04 06:00
        2027-03-03 10:15 => remind me Friday at 7 about dinner with Jo => 03-05 19:00
        2027-01-31 10:15 => remind me in a month to go => 02-28 10:15
        2027-03-13 18:00 => remind me in 24 hours to go => 03-14 19:00
        2027-03-13 18:00 => remind me in a day to go => 03-14 18:00
        2027-03-13 18:00 => remind me at 2:30am to go => 03-14 03:00
    """),
)
def test_the_moment_of_asking_matters(now, text, expected):
    assert brief(only(text, at(now)), at(now)) == expected


def test_a_date_beyond_a_clock_change_takes_that_dates_offset():
    plan = only("remind me April 1 at 9am to go", at("2027-03-01 12:00"))
    assert plan.schedule.at == at("2027-04-01 13:00", UTC)


def test_in_a_repeated_hour_a_time_is_its_next_pass():
    first_pass = at("2027-11-07 01:10")
    assert only("remind me at 1:30am to go", first_pass).schedule.at == at("2027-11-07 05:30", UTC)
    assert only("remind me at 1:30am to go", first_pass.replace(fold=1)).schedule.at == at("2027-11-07 06:30", UTC)


def test_a_delay_is_exact():
    now = NOW.replace(second=7, microsecond=250_000)
    assert only("remind me in 15 seconds to go", now).schedule.at == now + timedelta(seconds=15)


@pytest.mark.parametrize(("phrase", "moves"), [("at 3pm", True), ("in 2 hours", False), ("at 3pm London time", False)])
def test_only_the_persons_own_wall_time_moves_with_them(phrase, moves):
    schedule = only(f"remind me {phrase} to go").schedule
    assert (schedule.in_zone(ZoneInfo("Asia/Tokyo")) != schedule) == moves
