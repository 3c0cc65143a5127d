import pytest

from tests.core.schedule.grammar.reading import NOW, brief, only, table

DAYS = """
    every day => every day at 09:00; 03-04 09:00
    daily at 6:15 pm => every day at 18:15; 03-03 18:15
    every night at 11 => every day at 23:00; 03-03 23:00
    every morning and evening => every day at 09:00 and 18:00; 03-03 18:00
    twice a day at 9 and 9 => every day at 09:00 and 21:00; 03-03 21:00
    every 3rd day at 8am => every 3 days at 08:00; 03-04 08:00
    every other day at 8am => every 2 days at 08:00; 03-04 08:00
    every day at 9am London time => every day at 09:00 (Europe/London); 03-04 04:00
"""
WEEKS = """
    on weekdays at 7:30 => every weekday at 07:30; 03-04 07:30
    mon-fri 8am => every weekday at 08:00; 03-04 08:00
    every day apart from Saturday and Sunday => every weekday at 09:00; 03-04 09:00
    every day but Friday at 6pm => every day except Friday at 18:00; 03-03 18:00
    on weekends at 10 => every Saturday and Sunday at 10:00; 03-06 10:00
    every Tues/Thurs at 7pm => every Tuesday and Thursday at 19:00; 03-04 19:00
    Sunday nights => every Sunday at 20:00; 03-07 20:00
    every Friday night at 1 => every Saturday at 01:00; 03-06 01:00
    every other Tuesday at 6pm => every 2 weeks on Tuesday at 18:00; 03-09 18:00
    fortnightly on Friday => every 2 weeks on Friday at 09:00; 03-05 09:00
    weekly starting March 19 => every Friday at 09:00; 03-19 09:00
"""
MONTHS = """
    on the 31st of every month => every month on the 31st (the last day in shorter months) at 09:00; 03-31 09:00
    on the 1st and 15th of each month at noon => every month on the 1st and 15th at 12:00; 03-15 12:00
    at the end of every month => every month on the last day at 09:00; 03-31 09:00
    every last Friday of the month => every month on the last Friday at 09:00; 03-26 09:00
    every first and third Monday at 7pm => every month on the first and third Monday at 19:00; 03-15 19:00
    monthly on the first working day => every month on the first weekday at 09:00; 04-01 09:00
    on the first day of every quarter => every 3 months on the 1st at 09:00; 04-01 09:00
    every 6 months starting June 1 => every 6 months on the 1st at 09:00; 06-01 09:00
    every year on 14 June => every year on the 14th of June at 09:00; 06-14 09:00
    every year on the second Sunday of May => every year on the second Sunday of May at 09:00; 05-09 09:00
"""
HOURS = """
    every 15 minutes => every 15 minutes; 03-03 10:30
    every hour and a half => every 90 minutes; 03-03 11:45
    every hour on the hour => every hour; 03-03 11:00
    every 36 hours from tomorrow 8am => every 36 hours; 03-04 08:00
    in 10 minutes and then every hour => every hour; 03-03 10:25
    every 2 hours between 9 and 5 on weekdays => every weekday, every 2 hours from 09:00 to 17:00; 03-03 11:00
    every 30 min from 10pm to 2am => every day, every 30 minutes from 22:00 to 02:00; 03-03 22:00
    every hour tomorrow from 9 to 12 => every hour, until Thu 4 Mar 2027 at 12:00; 03-04 09:00
    0 9 * * 1-5 => at 09:00 on Monday through Friday (cron 0 9 * * 1-5); 03-04 09:00
"""
ENDS = """
    every day at 9 for 3 days => every day at 09:00, until Sat 6 Mar 2027; 03-04 09:00
    daily at 9, 5 times => every day at 09:00, until Mon 8 Mar 2027 at 09:00; 03-04 09:00
    every Sunday until the end of April => every Sunday at 09:00, until Fri 30 Apr 2027; 03-07 09:00
    every Monday in April => every Monday at 09:00, until Fri 30 Apr 2027; 04-05 09:00
    every day next week at 8 => every day at 08:00, until Sun 14 Mar 2027; 03-08 08:00
    every day from March 10 to March 15 => every day at 09:00, until Mon 15 Mar 2027; 03-10 09:00
    every 8 hours for 5 days => every 8 hours, until Mon 8 Mar 2027 at 10:15; 03-03 18:15
    every hour until 5pm => every hour, until Wed 3 Mar 2027 at 17:00; 03-03 11:15
"""
QUESTIONS = """
    every week => On which day of the week?
    every month at 9 => On which day of the month?
    three times a day => At what times?
    every 2 hours on weekdays => Between which times of day?
    every 30 seconds => I can't repeat more often than once a minute. How often should it be?
    every day until yesterday => That has no time still to come. When should I remind you?
    0 0 31 2 * => I can't use that cron expression: bad day-of-month. When should I remind you?
"""


@pytest.mark.parametrize(
    ("phrase", "expected"), [row for rows in (DAYS, WEEKS, MONTHS, HOURS, ENDS, QUESTIONS) for row in table(rows)]
)
def test_a_repeat_reads_the_same_before_or_after_the_subject(phrase, expected):
    for text in f"remind me {phrase} to stretch", f"remind me to stretch {phrase}", f"{phrase} remind me to stretch":
        reading = only(text)
        assert (brief(reading), reading.title) == (expected, "stretch"), text


def test_every_second_tuesday_has_two_readings():
    assert [option.describe() for option in only("remind me every second Tuesday to go").options] == [
        "every 2 weeks on Tuesday at 09:00",
        "every month on the second Tuesday at 09:00",
    ]


@pytest.mark.parametrize(
    ("phrase", "count"),
    [("every 10 minutes, 6 times", 6), ("at 8am and 8pm every day, 5 times", 5), ("for the next three Mondays", 3)],
)
def test_a_counted_repeat_fires_that_often(phrase, count):
    assert len(list(only(f"remind me {phrase} to go").schedule.upcoming(NOW))) == count
