from datetime import UTC, datetime, timedelta

import pytest

from core.schedule import tasks
from tests.harness.world import ONE, START, TWO


async def test_the_main_job_across_a_restart(world):
    receipt = await world.ask("remind me Friday at 3pm to call the bank")
    assert receipt.text == "Reminder set: “call the bank”\nFri 15 Jan at 15:00 (UTC)"
    assert list(receipt.buttons) == ["Undo"]

    await world.restart(at=START + timedelta(days=1))
    [reminder] = await world.advance(days=30)
    assert (reminder.text, reminder.chat) == ("⏰ call the bank", ONE)
    assert reminder.at == datetime(2027, 1, 15, 15, 0, tzinfo=UTC)
    assert list(reminder.buttons) == ["Done", "Snooze"]
    assert world.model.requests == []


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("remind me in 15 seconds to Drink water", ["01-12 10:00:15"]),
        ("remind me tomorrow at 9 to Drink water", ["01-13 09:00:00"]),
        ("Remind me to Drink water Friday 3pm", ["01-15 15:00:00"]),
        ("/remind January 20 Drink water", ["01-20 09:00:00"]),
        ("remind me every Monday at 8am to Drink water", ["01-18 08:00:00", "01-25 08:00:00"]),
    ],
)
async def test_the_words_arrive_unchanged_and_on_time(world, text, due):
    await world.ask(text)
    posts = await world.advance(days=14)
    assert [(post.text, f"{post.at:%m-%d %H:%M:%S}") for post in posts] == [("⏰ Drink water", at) for at in due]


async def test_markup_in_a_reminder_stays_text(world):
    words = "pay *Bo* <b>5</b> & [x](http://a.example) `now` _ok_"
    receipt = await world.ask(f"remind me in 1 minute to {words}")
    [reminder] = await world.advance(minutes=1)
    assert words in receipt.text
    assert (reminder.text, reminder.entities) == (f"⏰ {words}", [])


async def test_a_reminder_is_never_read_as_a_new_request(world):
    await world.ask("remind me in 1 minute to say “remind me to stretch”")
    assert len(await world.advance(hours=1)) == 1
    assert (await world.ask("/tasks")).text == "You have no reminders."


async def test_with_no_time_it_asks_and_takes_the_answer_after_a_restart(world):
    assert "When" in (await world.ask("remind me to call mum")).text
    await world.restart()
    assert (await world.ask("tomorrow at 5pm")).text == "Reminder set: “call mum”\nTomorrow, Wed 13 Jan at 17:00 (UTC)"
    assert world.model.requests == []


async def test_a_number_answers_when_before_it_presses_an_older_button(world):
    await world.ask("remind me tomorrow at 9 to water the ferns")
    await world.ask("remind me to call mum")
    assert "“call mum”\nToday, Tue 12 Jan at 13:00" in (await world.ask("1")).text
    assert "ferns" in (await world.ask("/tasks")).text


async def test_a_question_can_be_dropped_or_left_behind(world):
    await world.ask("remind me to call mum")
    assert (await world.ask("never mind")).text == "All right, nothing is set."
    await world.ask("remind me to call dad")
    await world.ask("when is the next full moon?")
    await world.advance(hours=1)
    assert (await world.ask("tomorrow")).text == "Quite so."
    assert (await world.ask("/tasks")).text == "You have no reminders."


async def test_an_aside_does_not_lose_the_question(world):
    await world.ask("remind me to call mum")
    assert (await world.ask("hmm let me check")).text.endswith("I'm still waiting for your answer about “call mum”.")
    assert "call mum" in world.model.last[-1]["content"]
    assert (await world.ask("5pm")).text == "Reminder set: “call mum”\nToday, Tue 12 Jan at 17:00 (UTC)"


@pytest.mark.parametrize(
    ("asked", "answer", "result"),
    [
        *[("next friday at 5pm", said, "Fri 22 Jan at 17:00") for said in ("the 22nd", "the 22nd one", "next week")],
        *[("next friday at 5pm", said, "Fri 22 Jan at 17:00") for said in ("second", "the second one", "option 2")],
        ("next friday at 5pm", "the 22nd at one", "Fri 22 Jan at 13:00"),
        *[("on 04/03 at 9am", said, "Sat 3 Apr at 09:00") for said in ("April", "in april")],
        *[("every day at 6", said, "day at 06:00") for said in ("morning", "every morning", "the morning one", "AM")],
        *[("every day at 6:30", said, "day at 18:30") for said in ("in the evening", "at night", "I mean p.m.")],
        ("every day at 6", "weekday mornings", "weekday at 06:00"),
        ("every day at 6", "morning and evening", "day at 06:00 and 18:00"),
    ],
)
async def test_a_choice_answered_in_words_keeps_what_was_asked_for(world, asked, answer, result):
    assert (await world.ask(f"remind me {asked} to take my pills")).text.startswith("Which do you mean")
    receipt = (await world.ask(answer)).text
    assert receipt.startswith("Reminder set: “take my pills”")
    assert result in receipt


@pytest.mark.parametrize(
    ("asked", "answer", "left"),
    [
        ("next friday at 5pm", "actually make it 4pm", ["Fri 15 Jan at 16:00", "Fri 22 Jan at 16:00"]),
        ("every day at 6", "weekdays", ["weekday at 18:00", "weekday at 06:00"]),
        ("on 04/03 at 9am", "10am", ["Thu 4 Mar at 10:00", "Sat 3 Apr at 10:00"]),
    ],
)
async def test_an_answer_that_leaves_the_doubt_is_asked_about_again(world, asked, answer, left):
    await world.ask(f"remind me {asked} to take my pills")
    again = await world.ask(answer)
    assert again.text.startswith("Which do you mean")
    assert all(any(time in label for label in again.buttons) for time in left)
    assert (await world.ask("/tasks")).text == "You have no reminders."


async def test_the_second_is_asked_about_when_it_may_be_a_place_or_a_date(world):
    await world.advance(days=20)
    assert "Tue 2 Feb" in next(iter((await world.ask("remind me next tuesday at 5pm to pay")).buttons))
    assert (await world.ask("the second")).text.startswith("Which do you mean")


async def test_a_choice_of_where_to_move_is_answered_in_words_too(world):
    await world.ask("remind me tomorrow at 5pm to pay")
    assert (await world.ask("move it to 04/03")).text == "Move “pay” to:"
    assert (await world.ask("April")).text == "Reminder changed: “pay”\nSat 3 Apr at 17:00 (UTC)"


async def test_a_time_already_past_today_means_tomorrow(world):
    await world.advance(hours=7, minutes=59)
    assert "Tomorrow, Wed 13 Jan at 17:30" in (await world.ask("remind me 17:30 buy milk")).text


async def test_a_past_date_gets_a_question_and_nothing_is_stored(world):
    answer = await world.ask("remind me on 5 January 2027 at 9am to buy milk")
    assert "?" in answer.text
    assert (await world.ask("/tasks")).text == "You have no reminders."


async def test_two_likely_readings_get_a_button_each(world):
    question = await world.ask("remind me on 04/03 at 9am to book the garage")
    [march] = [label for label in question.buttons if "4 Mar" in label]
    assert len(question.buttons) == 2
    await world.tap(question, march)
    assert question.text == "Reminder set: “book the garage”\nThu 4 Mar at 09:00 (UTC)"


async def test_what_the_grammar_cannot_read_gets_a_question_when_no_model_can(world):
    world.model.otherwise = 401
    assert "nothing is set yet" in (await world.ask("remind me to feed the cat when I get home")).text
    assert "Today, Tue 12 Jan at 18:00" in (await world.ask("6pm")).text


async def test_asking_twice_sets_one(world):
    await world.ask("remind me at 3pm to call the bank")
    assert (await world.ask("remind me at 3pm to call the bank")).text.startswith("Already set")
    assert len(await world.advance(days=1)) == 1


async def test_this_means_the_message_replied_to(world):
    earlier = world.telegram.message(TWO, "The rent is due", chat=ONE)
    assert "“The rent is due”" in (await world.ask("remind me about this tomorrow", reply_to=earlier)).text


async def test_there_is_a_most_that_one_person_can_keep(world, monkeypatch):
    monkeypatch.setattr(tasks, "MOST", 2)
    for hour in (1, 2):
        await world.ask(f"remind me at {hour}pm to stretch")
    assert (await world.ask("remind me at 3pm to stretch")).text.startswith("2 reminders is the most I keep")
    assert len(await world.advance(days=1)) == 2


async def test_done_updates_the_card(world):
    await world.ask("remind me in 1 minute to stretch")
    [reminder] = await world.advance(minutes=1)
    assert await world.tap(reminder, "Done") == []
    assert (reminder.text, reminder.buttons) == ("✅ Done: stretch", {})


async def test_snooze_brings_it_back_once_however_often_it_is_tapped(world):
    await world.ask("remind me in 1 minute to stretch")
    [reminder] = await world.advance(minutes=1)
    await world.restart()
    for _ in range(2):
        world.telegram.tap(ONE, reminder, reminder.buttons["Snooze"])
    await world.settle()
    assert reminder.text == "Snoozed: “stretch”\nToday, Tue 12 Jan at 10:11 (UTC)"
    assert [post.at for post in await world.advance(days=1)] == [START + timedelta(minutes=11)]


@pytest.mark.parametrize(("words", "as_reply"), [("remind me in an hour", False), ("in an hour", True)])
async def test_other_ways_to_snooze(world, words, as_reply):
    await world.ask("remind me in 1 minute to stir")
    [reminder] = await world.advance(minutes=1)
    answer = await world.ask(words, reply_to=reminder if as_reply else None)
    assert answer.text == "Snoozed: “stir”\nToday, Tue 12 Jan at 11:01 (UTC)"


async def test_snoozing_a_repeat_keeps_its_times(world):
    await world.ask("remind me every day at 11am to take my tablets")
    await world.advance(hours=1)
    assert "at 11:45" in (await world.ask("snooze 45 minutes")).text
    assert [f"{post.at:%d %H:%M}" for post in await world.advance(days=1)] == ["12 11:45", "13 11:00"]
