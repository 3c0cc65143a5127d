import pytest

from core.schedule.grammar import MAX_LENGTH, Unclear, read, title_of
from tests.core.schedule.grammar.reading import NOW, brief, only, table

FRAMES = """
    Could you please remind me tomorrow to get the dry cleaning? => 03-04 09:00 => get the dry cleaning
    hey can u remind me 2 call mom at 5 => 03-03 17:00 => call mom
    Reminder: pay Ines Friday at 3 => 03-05 15:00 => pay Ines
    I'd like to be reminded about the vet at 4 pm => 03-03 16:00 => the vet
    don't forget to buy milk tomorrow => 03-04 09:00 => buy milk
    don't forget to set a reminder for 5pm => 03-03 17:00 => Reminder
    ping me in 10 minutes about the build => 03-03 10:25 => the build
    remind me at 3 => 03-03 15:00 => Reminder
    set a timer for 10 minutes => 03-03 10:25 => Timer
    set a 20 minute timer for the pasta => 03-03 10:35 => the pasta
    Jeeves set my morning alarm for 6 => 03-04 06:00 => Alarm
    tomorrow wake me up at 6:20 => 03-04 06:20 => Wake up
    set a daily reminder at 9 to stretch => every day at 09:00; 03-04 09:00 => stretch
    saturday at 12 I need to meditate => 03-06 12:00 => meditate
    The plumber comes Friday at 2, remind me => 03-05 14:00 => The plumber comes
    I see Dr. Wu Friday at 3pm, remind me an hour before => 03-05 14:00 => I see Dr. Wu Friday at 3pm
    remind everyone at 4 to vote => 03-03 16:00 => vote
    remind this channel tomorrow about the retro => 03-04 09:00 => the retro
    remind the team to vote at 4 => 03-03 16:00 => vote
    can you remind my next meeting => When should I remind you? => my next meeting
    add the rent to my reminders => When should I remind you? => the rent
    make a reminder so I don't forget the cake => When should I remind you? => the cake
    put a reminder in my calendar for 4pm to leave => 03-03 16:00 => leave
    set a repeating reminder for yoga every Friday at 6pm => every Friday at 18:00; 03-05 18:00 => yoga
    remindme! 3 days check the thread => 03-06 10:15 => check the thread
    remind me at 4pm 2 get the kids => 03-03 16:00 => get the kids
    turn my alarm on for 6:30am => 03-04 06:30 => Alarm
    12 minute timer => 03-03 10:27 => Timer
    start a timer for the rice for 12 minutes => 03-03 10:27 => the rice
    set an alarm for tomorrow morning => What time should I set it for? => Alarm
    remind me to oil the gate => When should I remind you? => oil the gate
    set an alarm => What time should I set it for? => Alarm
"""
TIMES_IN_THE_SUBJECT = """
    remind me tomorrow to call Mum at 5 => 03-04 17:00 => call Mum
    remind me every month to pay rent on the 1st => every month on the 1st at 09:00; 04-01 09:00 => pay rent
    remind me at 4 to move Thursday's 3pm call to Friday => 03-03 16:00 => move Thursday's 3pm call to Friday
    remind me to catch the 8:15 train tomorrow at 7:45am => 03-04 07:45 => catch the 8:15 train
    remind me to book a table for 4 at 7pm => 03-03 19:00 => book a table for 4
    remind me to book a table for 7pm => When should I remind you? => book a table for 7pm
    remind me at 9pm that the bins go out tomorrow => 03-03 21:00 => the bins go out tomorrow
    remind me at 8pm about the exam tomorrow => 03-03 20:00 or 03-04 20:00 => the exam tomorrow
    remind me about my 3pm interview tomorrow => 03-04 15:00 => my 3pm interview
    remind me 15 min before my 11am review to print it => 03-03 10:45 => print it
    remind me at 6pm to eat an hour before the race => 03-03 18:00 => eat an hour before the race
    remind me to run for 30 minutes every day at 7am => every day at 07:00; 03-04 07:00 => run for 30 minutes
    remind me daily at 9 to dose, except Sunday => every day except Sunday at 09:00; 03-04 09:00 => dose
    remind me to do my daily review at 5pm => 03-03 17:00 => do my daily review
    remind me to meet Jo on the 3rd floor at 2pm => 03-03 14:00 => meet Jo on the 3rd floor
    remind me to add 1/2 cup of milk in 10 minutes => 03-03 10:25 => add 1/2 cup of milk
    remind me to leave at 5pm Central Park side => 03-03 17:00 => leave Central Park side
    remind me Fridays at 5 to plan for next week => every Friday at 17:00; 03-05 17:00 => plan for next week
    remind me Friday at 5 to book it next week => 03-05 17:00 or 03-12 17:00 => book it next week
    remind me at 9pm to plan tomorrow => 03-03 21:00 => plan tomorrow
    remind me daily to read notes from yesterday => every day at 09:00; 03-04 09:00 => read notes from yesterday
    remind me tonight to read John 3:16 => 03-03 20:00 => read John 3:16
    remind me tonight to look up Luke 2:10 => 03-03 20:00 => look up Luke 2:10
    remind me to call John 3:15 => 03-03 15:15 => call John
    remind me to renew the phone plan tomorrow at 2pm => 03-04 14:00 => renew the phone plan
    remind me at 3pm in London to call => 03-04 10:00 => call
    remind me to call Ken at 9pm in Tokyo => 03-03 21:00 or 03-04 07:00 => call Ken in Tokyo
    remind me to meet Jo at 3pm in Boston => 03-03 15:00 => meet Jo in Boston
    remind me to take B12 at 8am => 03-04 08:00 => take B12
    remind me to buy sun cream tomorrow => 03-04 09:00 => buy sun cream
    remind me to call April tomorrow => 03-04 09:00 => call April
    remind me to turn the heating on tomorrow at 6am => 03-04 06:00 => turn the heating on
    remind me to say "see you tomorrow" to Kim at 5pm => 03-03 17:00 => say "see you tomorrow" to Kim
"""
OWN_WORDS = """
    REMIND ME AT 5 TO RING McKay => 03-03 17:00 => RING McKay
    remind me at 5 to *buy* 🥛 milk & eggs, please => 03-03 17:00 => *buy* 🥛 milk & eggs
    remind me to read https://example.com/a?b=1&c=2 tomorrow! => 03-04 09:00 => read https://example.com/a?b=1&c=2
    remind me to call Mum (tomorrow at 5) => 03-04 17:00 => call Mum
    remind me to call Mum - tomorrow 5pm - thanks! => 03-04 17:00 => call Mum
    remind me to say thanks at 5 => 03-03 17:00 => say thanks
    remind me at 5 not to eat teh cake => 03-03 17:00 => not to eat teh cake
"""


@pytest.mark.parametrize(
    ("time", "expected"),
    table("""
        on Monday next week => 03-08 09:00
        on Friday next week => 03-12 09:00
        on Friday week => 03-12 09:00
        on next week's Tuesday => 03-09 09:00
        on Sunday 21 => 03-21 09:00
        on Fri, 26 => 03-26 09:00
        on Sunday 20 => 03-07 20:00
        on 15 of this month => 03-15 09:00
        on the 2nd of the next month => 04-02 09:00
        on 11 / 19 / 2027 => 11-19 09:00
        on 9 June two thousand and twenty eight => 2028-06-09 09:00
        on the morning of 3 July => 07-03 09:00
        the night before Friday => 03-04 20:00
        the morning after the 20th => 03-21 09:00
        on 15, 8pm => 03-15 20:00
        on 18 Dec 28 => 2028-12-18 09:00
        on Monday, two weeks from now => 03-15 09:00
        tomorrow, 5 March => Those are two different days. When should I remind you?
        the Friday before Christmas => 12-24 09:00
        the Monday after the 15th => 03-22 09:00
        three times a week, Mon Wed Fri at 7am => every Monday, Wednesday and Friday at 07:00; 03-05 07:00
        at ten to noon => 03-03 11:50
        at 4 : 30 pm => 03-03 16:30
        every January and July => On which day of the month?
        on the 5th of every January and July => every 6 months on the 5th at 09:00; 07-05 09:00
        every 1 April and 1 October => every 6 months on the 1st at 09:00; 04-01 09:00
        every June on the 5th => every year on the 5th of June at 09:00; 06-05 09:00
        every second => I can't repeat more often than once a minute. How often should it be?
    """),
)
def test_the_whole_time_is_kept_out_of_the_title(time, expected):
    reading = only(f"remind me {time} to call")
    assert (brief(reading), reading.title) == (expected, "call")


@pytest.mark.parametrize(("text", "when", "title"), [*table(FRAMES), *table(TIMES_IN_THE_SUBJECT), *table(OWN_WORDS)])
def test_reminders(text, when, title):
    reading = only(text)
    assert (brief(reading), reading.title, reading.task) == (when, title, False)


@pytest.mark.parametrize(
    ("text", "when", "title"),
    table("""
        every morning at 7, brief me on AI news => every day at 07:00; 03-04 07:00 => brief me on AI news
        brief me on AI news every morning at 7 => every day at 07:00; 03-04 07:00 => brief me on AI news
        at 2am every night vacuum the database => every day at 02:00; 03-04 02:00 => vacuum the database
        in 2 hours check whether the build passed => 03-03 12:15 => check whether the build passed
        every week send me the figures => On which day of the week? => send me the figures
    """),
)
def test_tasks(text, when, title):
    reading = only(text)
    assert (brief(reading), reading.title, reading.task) == (when, title, True)


@pytest.mark.parametrize(
    ("text", "when", "title"),
    table("""
        tomorrow 9 call mum => 03-04 09:00 => call mum
        me to call mum at 5 => 03-03 17:00 => call mum
        remind me at 5 to call mum => 03-03 17:00 => call mum
        10m tea => 03-03 10:25 => tea
        dentist tomorrow at 3 => 03-04 15:00 => dentist
        tell me a joke at 5 => 03-03 17:00 => tell me a joke
        tomorrow 9am weekly report => 03-04 09:00 => weekly report
        call mum => When should I remind you? => call mum
    """),
)
def test_after_the_command_no_frame_is_needed(text, when, title):
    reading = only(text, command=True)
    assert (brief(reading), reading.title) == (when, title)


@pytest.mark.parametrize(
    ("text", "expected"),
    table("""
        remind me tomorrow at 9 to call Al and at 5 to cook => 03-04 09:00 call Al + 03-04 17:00 cook
        remind me to call Al at 5 and take pills at 8 => 03-03 17:00 call Al + 03-03 20:00 take pills
        remind me at 3pm to call Al. Also remind me Friday to pay => 03-03 15:00 call Al + 03-05 09:00 pay
        remind me to buy salt and pepper at 5 => 03-03 17:00 buy salt and pepper
        wake me at 6 and remind me at 7am to run => 03-04 06:00 Wake up + 03-04 07:00 run
        set an alarm and wake me at 6 => 03-04 06:00 Alarm
    """),
)
def test_each_request_in_a_message_is_read(text, expected):
    assert " + ".join(f"{brief(reading)} {reading.title}" for reading in read(text, NOW)) == expected


@pytest.mark.parametrize("subject", ["book a table for 7 or 8pm", "buy an egg or two", "ask if Monday or Tuesday"])
def test_the_subjects_own_alternatives_are_no_doubt_about_the_time(subject):
    [plan] = read(f"remind me tomorrow at 9 to {subject}", NOW)
    assert (plan.title, plan.schedule) == (subject, read("remind me tomorrow at 9 to call", NOW)[0].schedule)


def test_two_repeats_are_two_plans():
    plans = read("remind me every Monday at 9 and Friday at 5 to check in", NOW)
    assert [plan.schedule.describe() for plan in plans] == ["every Monday at 09:00", "every Friday at 17:00"]


@pytest.mark.parametrize(
    "request_",
    [
        "Friday or Saturday to call",
        "to call at 5 or 6",
        "at 3pm to call, or 4pm",
        "at 3pm to call Bob (or at 4)",
        "in 10 minutes to stir, or 15",
        "on Monday at 3pm to call Ann or maybe on Tuesday",
        "to call tomorrow, not today",
        "tomorrow after lunch to call",
        "to call tomorrow when I get home",
        "when it's sunny to wash the car",
        "to buy milk next time I'm out",
        "to pay before Friday",
        "at 5pm Narnia time to call",
        "to call Ken at 9am his time",
        "at 5pm WAT to call",
        "at 15:00 +0200 to call",
        "on wdnsdy at 2 to call",
        "every day at 7 except holidays to call",
        "every day at 7 to call until I say stop",
        "every few days to call",
        "in -5 minutes to call",
        "in 10 minutes and again in 20 to call",
        "an hour before the concert",
        "2 people are coming at 5pm",
        "tomorrow at 9 to take pills, and again at 5",
        "at 9am to take pills, then again tomorrow",
        "at 9am to take pills and at 9pm too",
        "in 1 hour to take pills and then every 4 hours",
        "tomorrow at 9 to call Bob, London time",
        "at 3 to 4pm to call",
        "in 5 minutes to stir and in 20 to serve",
        "the morning after my 8pm flight on Friday to call",
        "every January and March on the 1st to call",
        "every 3 March and 5 September to call",
        "to sell at 250 tomorrow",
        "to call tomorrow from 5 to 6",
    ],
)
def test_a_phrase_is_never_read_in_part(request_):
    assert isinstance(only(f"remind me {request_}"), Unclear)


def test_an_unclear_request_keeps_a_title_to_ask_with():
    assert only("remind me when I get home to feed the cat") == Unclear("feed the cat")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Tomorrow at 9 works for me",
        "every Monday I go to the gym",
        "daily report looks wrong",
        "at 5 check-in opens",
        "write a script that runs every day at 9",
        "schedule a meeting tomorrow at 3",
        "remind me what time we land tomorrow",
        "remind me how to boil an egg in 5 minutes",
        "remind me of tomorrow's schedule",
        "remind me the wifi password",
        "please don't remind me about it at 5",
        "you don't need to remind me at 5",
        "thanks for reminding me at 5",
        "did I set an alarm for 7",
        "alarm at 6 didn't work",
        "set my 7am alarm to off",
        "I need the reminders I set for Friday",
        "reminders for today",
        "I need my 6am alarm removed",
        "give me reminders for tomorrow",
        "remind my wife about the party",
        "turn off my 7am alarm",
        "cancel the reminder at 5",
        'he said "remind me tomorrow"',
        "get me up to speed by tomorrow",
        "set an alert for price drops",
        "make me a timer app tomorrow",
        "remind Sam at 4 to call",
        "notify me when the price drops",
        "let me know about tomorrow's weather",
        "remember that my birthday is on May 5",
        "recuérdame mañana a las 5",
    ],
)
def test_what_is_no_request_is_left_alone(text):
    assert read(text, NOW) == ()


def test_an_overlong_request_is_unclear_and_overlong_chat_is_left_alone():
    padding = " and so on" * MAX_LENGTH
    assert isinstance(only("remind me at 5 to go" + padding), Unclear)
    assert isinstance(only("remind me at 5 to add up " + "1, " * 200), Unclear)
    assert read("we met at 5" + padding, NOW) == ()


@pytest.mark.parametrize(
    ("text", "title"),
    [
        *(
            (text, "call the bank")
            for text in (
                "Remind me to call the bank",
                "remind me tomorrow at 3 to call the bank, please",
                "to call the bank",
                "call the bank.",
                "Reminder: call the bank",
            )
        ),
        *((text, text) for text in ("to-do list", "For Whom the Bell Tolls", "set an alarm", "say the talk is at 5")),
        ("", "Reminder"),
    ],
)
def test_title_of(text, title):
    assert title_of(text) == title
