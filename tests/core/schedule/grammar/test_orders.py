"""Orders with no "remind me": work for the assistant, a person's chore, or no request at all."""

import pytest

from core.schedule.grammar import Unclear, read
from tests.core.schedule.grammar.reading import NOW, brief, only, table


@pytest.mark.parametrize(
    ("text", "when", "title"),
    table("""
        every day at 7, have the researcher brief me on AI => 03-04 07:00 => have the researcher brief me on AI
        on Mondays at 8am have Scout find cheap flights => 03-08 08:00 => have Scout find cheap flights
        at 5pm today summarise my week => 03-03 17:00 => summarise my week
        send me my briefing every weekday at 7 => 03-04 07:00 => send me my briefing
        30 6 * * 1 prepare the week ahead => 03-08 06:30 => prepare the week ahead
        every hour check https://example.com/up => 03-03 11:15 => check https://example.com/up
        every Friday at 5pm clean up the temp folder => 03-05 17:00 => clean up the temp folder
        back up my notes every night at 3am => 03-04 03:00 => back up my notes
        daily at 9am check Acme stock => 03-04 09:00 => check Acme stock
        daily at 9am total up my spending => 03-04 09:00 => total up my spending
        every evening at 9 ask me how it went => 03-03 21:00 => ask me how it went
        in 2 hours look up the score and tell me => 03-03 12:15 => look up the score and tell me
        daily at 7 get the forecast and remind me if wet => 03-04 07:00 => get the forecast and remind me if wet
    """),
)
def test_work_for_the_assistant_is_a_task(text, when, title):
    reading = only(text)
    assert (brief(reading).split("; ")[-1], reading.title, reading.task) == (when, title, True)


@pytest.mark.parametrize(
    "chore",
    [
        "take my pills",
        "clean the fridge",
        "check the oven is off",
        "mow the lawn",
        "check on the stock",
        "sweep the server room",
        "empty the bucket",
        "have lunch",
        "report to the office",
        "have a quick run",
        "read the news",
        "write in my journal",
        "give the dog his tablets",
    ],
)
def test_a_persons_own_chore_is_a_reminder(chore):
    reading = only(f"every day at 8 {chore}")
    assert (brief(reading), reading.title, reading.task) == ("every day at 08:00; 03-04 08:00", chore, False)


@pytest.mark.parametrize(
    "text",
    [
        "I run every morning at 7",
        "give me a workout I can do every morning",
        "write a poem about Friday at 5",
        "tell me what to cook tonight",
        "tonight suggest a film",
        "for tomorrow at 6 find me a table",
        "suggest a podcast to listen to every evening",
        "write a poem about waking every day at 5",
        "draft an email saying we open daily at 9",
        "calculate my pay for 3 hours every weekday at 5",
        "give me ideas for dinner every night",
        "create a timetable with maths every day at 4pm",
        "delete my meeting every Monday at 9",
        "compare flights leaving every Friday at 6pm",
        "show me ferries to the island every weekday at 8",
        "set a fraud alert for Friday",
        "every Monday at 10 research meeting",
        "every Friday at 3 draft beers are half price",
        "backup job fails every night at 2",
        "every night at 2 backup fails",
        "tomorrow at 3 meet me at the station",
    ],
)
def test_the_mention_of_a_time_or_a_habit_is_left_alone(text):
    assert read(text, NOW) == ()


@pytest.mark.parametrize(
    "text",
    [
        "tell me a joke and remind me at 5 to call Jo",
        "can you order pizza and remind me at 7 to collect it",
        "dim the lights, then wake me at 6",
        "what's 12 times 9? Also remind me at 4 to pay",
        "remind me at 5 to call Jo and tell me a joke",
        "remind me at 5 to call Jo. What's the capital of Peru?",
        "remind me at 5 to call Jo. Any tips for a flat tyre?",
        "remind me at 7 to collect it, and can you find the address",
        "set an alarm for 7am and play some jazz",
    ],
)
def test_an_unrelated_order_is_not_dropped(text):
    assert isinstance(only(text), Unclear)


@pytest.mark.parametrize(
    ("text", "title"),
    table("""
        remind me at 5 to call Jo and tell her the news => call Jo and tell her the news
        remind me at 5 to ask where it is and what's on => ask where it is and what's on
        Good idea, remind me at 5 to try it => try it
        Look, remind me at 5 to try it => try it
        call Jo. Remind me at 5 => call Jo
        pay the rent at 5, remind me => pay the rent
    """),
)
def test_a_second_clause_may_belong_to_the_request(text, title):
    reading = only(text)
    assert (brief(reading), reading.title) == ("03-03 17:00", title)
