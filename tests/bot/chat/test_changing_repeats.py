"""A change to some of a repeat's times leaves the others as they were. It is Tuesday 12 January, at 10:00."""

from datetime import timedelta

import pytest

from tests.harness.model import call
from tests.harness.world import ONE, START

DAILY, TWICE, GYM = "every day at 8am", "every day at 8am and 8pm", "every Monday and Thursday at 7pm"


async def arrivals(world, days):
    return ", ".join(f"{post.at:%a %H}" for post in await world.advance(days=days) if post.text.startswith("⏰"))


async def talk(world, *lines):
    return [await world.ask(line) for line in lines][-1]


@pytest.mark.parametrize(
    ("when", "said", "days", "comes"),
    [
        (DAILY, ["cancel tomorrow's reminder"], 3, "Thu 08, Fri 08"),
        (DAILY, ["cancel my pills reminder for tomorrow"], 3, "Thu 08, Fri 08"),
        (DAILY, ["pause tomorrow's reminder"], 3, "Thu 08, Fri 08"),
        (DAILY, ["skip Thursday"], 3, "Wed 08, Fri 08"),
        (DAILY, ["skip the next one"], 3, "Thu 08, Fri 08"),
        (DAILY, ["skip my pills reminder"], 3, "Thu 08, Fri 08"),
        (DAILY, ["/tasks skip 1 Thursday"], 3, "Wed 08, Fri 08"),
        (DAILY, ["/tasks edit 1 skip Thursday"], 3, "Wed 08, Fri 08"),
        (DAILY, ["/tasks 1", "Skip next"], 3, "Thu 08, Fri 08"),
        (DAILY, ["skip this weekend"], 6, "Wed 08, Thu 08, Fri 08, Mon 08"),
        (DAILY, ["pause it until Friday"], 4, "Fri 08, Sat 08"),
        (DAILY, ["pause it for 2 days"], 4, "Fri 08, Sat 08"),
        (DAILY, ["skip tomorrow", "undo"], 2, "Wed 08, Thu 08"),
        (DAILY, ["skip Thursday", "make it 9am"], 3, "Wed 09, Fri 09"),
        (DAILY, ["move tomorrow's reminder to 9am"], 2, "Wed 09, Thu 08"),
        (DAILY, ["move tomorrow's reminder to 9am", "move tomorrow's reminder to 11am"], 2, "Wed 11, Thu 08"),
        (DAILY, ["move tomorrow's reminder to 9am", "skip tomorrow"], 2, "Thu 08"),
        (DAILY, ["make it 9 tomorrow", "1"], 2, "Wed 09, Thu 08"),
        (DAILY, ["make it 9am on Thursdays", "1"], 3, "Wed 08, Thu 09, Fri 08"),
        (DAILY, ["make it 9am on Thursdays", "1", "make it an hour earlier"], 3, "Wed 07, Thu 08, Fri 07"),
        (DAILY, ["make it 9am on Thursdays", "2"], 3, "Thu 09"),
        (DAILY, ["cancel my weekend reminder"], 6, "Wed 08, Thu 08, Fri 08, Mon 08"),
        (DAILY, ["cancel my 8am reminder"], 2, ""),
        (TWICE, ["cancel my 8pm reminder"], 2, "Wed 08, Thu 08"),
        (TWICE, ["cancel my morning reminder"], 2, "Tue 20, Wed 20"),
        (TWICE, ["cancel tonight's reminder"], 2, "Wed 08, Wed 20, Thu 08"),
        (TWICE, ["skip tomorrow morning"], 2, "Tue 20, Wed 20, Thu 08"),
        (TWICE, ["move my 8pm reminder to 9pm"], 1, "Tue 21, Wed 08"),
        (TWICE, ["make it 9pm", "1"], 1, "Tue 21, Wed 08"),
        (GYM, ["cancel my Thursday reminder"], 10, "Mon 19"),
        (GYM, ["cancel Thursday's reminder", "1"], 10, "Mon 19, Thu 19"),
        (GYM, ["move my Thursday reminder to Friday"], 7, "Fri 19, Mon 19"),
        (GYM, ["move Thursday's reminder to 8pm", "1"], 10, "Thu 20, Mon 19, Thu 19"),
        (GYM, ["move Thursday's reminder to 8pm", "2"], 10, "Thu 20, Mon 19, Thu 20"),
        ("every Monday at 7pm", ["move it to Tuesday next week", "1"], 14, "Tue 19, Mon 19"),
        (DAILY, ["pause it from Friday until Monday"], 10, "Wed 08, Thu 08, Mon 08, Tue 08, Wed 08, Thu 08, Fri 08"),
        (DAILY, ["skip Thursday to Monday"], 9, "Wed 08, Tue 08, Wed 08, Thu 08"),
        (DAILY, ["skip the next 2 days"], 3, "Fri 08"),
        (DAILY, ["pause it until February"], 20, "Mon 08"),
        (DAILY, ["pause it until Friday", "resume it"], 2, "Wed 08, Thu 08"),
        (DAILY, ["pause it until Saturday", "pause it until Thursday"], 2, "Thu 08"),
        (DAILY, ["skip tomorrow", "skip Thursday", "don't skip Thursday"], 2, "Thu 08"),
        (DAILY, ["skip tomorrow", "cancel that", "no"], 2, "Thu 08"),
        (DAILY, ["make it 9am from Friday"], 4, "Wed 08, Thu 08, Fri 09, Sat 09"),
        (DAILY, ["make it 9 tomorrow", "just tomorrow"], 2, "Wed 09, Thu 08"),
        (DAILY, ["make it 9 tomorrow", "from now on"], 2, "Wed 09, Thu 09"),
        (DAILY, ["move the next one to 7am"], 2, "Wed 07, Thu 08"),
        (TWICE, ["pause my evening reminder until Thursday"], 3, "Wed 08, Thu 08, Thu 20, Fri 08"),
        (TWICE, ["skip my 8am reminder for 2 days"], 3, "Tue 20, Wed 20, Thu 20, Fri 08"),
        (TWICE, ["pause it until Wednesday 5pm"], 2, "Wed 20, Thu 08"),
        (TWICE, ["move my 8pm reminder to 9pm from Thursday"], 3, "Tue 20, Wed 08, Wed 20, Thu 08, Thu 21, Fri 08"),
        (TWICE, ["move tonight's reminder to 1am"], 2, "Wed 01, Wed 08, Wed 20, Thu 08"),
        (TWICE, ["move tonight's to 10pm", "actually 11pm", "just once"], 2, "Tue 23, Wed 08, Wed 20, Thu 08"),
        (TWICE, ["move tonight's to 10pm", "move my 8pm reminder to 7pm"], 2, "Tue 22, Wed 08, Wed 19, Thu 08"),
        (TWICE, ["move tonight's to 10pm", "move tonight's to 8pm"], 1, "Tue 20, Wed 08"),
        (GYM, ["move Thursday's reminder to Saturday", "skip Monday", "yes"], 10, "Thu 19, Thu 19"),
        ("every other Monday at 7pm", ["make it Thursdays", "1"], 21, "Thu 19, Thu 19"),
        (GYM, ["pause my Monday reminder until 20 January"], 14, "Thu 19, Thu 19, Mon 19"),
        (GYM, ["skip my Thursday reminder for 2 weeks"], 17, "Mon 19, Mon 19, Thu 19"),
        (GYM, ["pause it until Friday", "pause my Monday reminder until 20 January"], 14, "Thu 19, Mon 19"),
        ("every 12 hours", ["skip tomorrow"], 2, "Tue 22, Thu 10"),
    ],
)
async def test_the_other_times_still_come(world, when, said, days, comes):
    await talk(world, f"remind me {when} to take my pills", *said)
    assert await arrivals(world, days) == comes


async def test_the_receipt_and_the_list_say_what_is_left_out_until_it_is_over(world):
    receipt = await talk(world, f"remind me {DAILY} to take my pills", "move Thursday's reminder to 9am", "1")
    assert receipt.text.endswith("\nJust once Thu 14 Jan at 09:00, not 08:00")
    await world.ask("skip next week")
    await world.restart()
    assert "\nSkips from Mon 18 Jan at 08:00; back Mon 25 Jan at 08:00" in (await world.ask("/tasks")).text
    await world.advance(days=14)
    assert (await world.ask("/tasks")).text.endswith("Every day at 08:00, next tomorrow, Wed 27 Jan at 08:00 (UTC)")


async def test_a_choice_says_which_reading_ends_the_repeat(world):
    offer = await talk(world, f"remind me {DAILY} to take my pills", "make it 9am tomorrow")
    assert list(offer.buttons) == [
        "just once tomorrow, Wed 13 Jan at 09:00, not 08:00",
        "every day at 09:00, from tomorrow, Wed 13 Jan at 09:00",
        "only tomorrow, Wed 13 Jan at 09:00, and no more",
        "Leave it",
    ]


async def test_deleting_a_repeat_says_that_it_was_one(world):
    receipt = await talk(world, f"remind me {DAILY} to take my pills", "cancel that")
    assert receipt.text == "Deleted: “take my pills”\nIt was every day at 08:00"


async def test_a_part_of_a_repeat_is_not_paused_with_the_rest_unasked(world):
    assert (await talk(world, f"remind me {TWICE} to take my pills", "pause my 8pm reminder")).text.startswith(
        "Pause this one?"
    )
    assert await arrivals(world, 1) == "Tue 20, Wed 08"


async def test_a_name_fits_any_of_a_repeats_times_and_the_pick_may_be_in_words(world):
    await talk(world, f"remind me {TWICE} to take my pills", "remind me Friday at 8am to run")
    assert (await world.ask("cancel my 8am reminder")).text.startswith("Which one shall I delete?")
    assert (await world.ask("the Friday one")).text == "Deleted: “run”"


async def test_moving_one_of_several_asks_which(world):
    await talk(world, "remind me Friday to call the bank", "remind me Monday to go to the bank")
    assert (await world.ask("move my bank reminder to 4pm")).text.startswith("Which one shall I move?")
    assert (await world.ask("go to the bank")).text == "Reminder changed: “go to the bank”\nMon 18 Jan at 16:00 (UTC)"


async def test_skipping_tomorrows_does_not_silence_todays(world):
    await world.ask("remind me every day at 11am to take my pills, every 60 minutes until I tap Done")
    await world.advance(hours=1)
    await world.ask("skip tomorrow")
    assert [post.text for post in await world.advance(hours=1)] == ["⏰ take my pills\nAgain, 1 of 8."]
    assert (await world.ask("skip today")).text.startswith("Stopped for now")
    assert await arrivals(world, 1.5) == ""


async def test_skipping_with_nothing_in_mind_asks_first_and_leaves_other_talk_to_the_model(world):
    await talk(world, f"remind me {DAILY} to take my pills", "what is a good breakfast?")
    assert (await world.ask("skip the intro")).text == "Quite so."
    assert (await world.ask("skip tomorrow")).text.startswith("Skip this one?")
    await world.ask("yes")
    assert await arrivals(world, 2) == "Thu 08"


async def test_moving_what_has_just_come_asks_whether_it_is_for_good(world):
    await world.ask("remind me every day at 11am to walk")
    await world.advance(hours=1)
    await talk(world, "move it to 3pm", "1")
    assert await arrivals(world, 1) == "Tue 15, Wed 11"


async def test_putting_off_what_has_just_come_leaves_the_other_dose_alone(world):
    await world.ask("remind me every day at 11am and 8pm to take my pills")
    await world.advance(hours=1)
    await talk(world, "push it back an hour", "just this once")
    assert await arrivals(world, 1) == "Tue 12, Tue 20, Wed 11"


async def test_a_new_interval_can_count_from_the_last_time(world):
    await world.ask("remind me every 3 days at 9am to change the patch")
    assert await arrivals(world, 4) == "Wed 09, Sat 09"
    await talk(world, "/tasks edit 1 every 4 days", "1")
    assert await arrivals(world, 5) == "Wed 09"


async def test_what_is_paused_with_no_end_is_not_promised_back(world):
    answer = await talk(world, f"remind me {DAILY} to take my pills", "pause it", "pause it until Friday")
    assert answer.text.startswith("That one is paused until you resume it.")


async def test_undoing_a_snooze_goes_back_to_insisting(world):
    await world.ask("remind me every day at 11am to take my pills, every 60 minutes until I tap Done")
    await world.advance(hours=1)
    await talk(world, "snooze 5 hours", "undo")
    assert await arrivals(world, 0.1) == "Tue 12, Tue 13"


async def test_what_is_skipped_moves_with_a_change_of_zone(world):
    await talk(world, "/timezone London", "remind me every day at 11pm to lock up", "skip tomorrow")
    await talk(world, "/timezone New York", "1")
    assert await arrivals(world, 3) == "Wed 04, Fri 04"


@pytest.mark.parametrize(
    ("when", "said", "result"),
    [
        (DAILY, ["make it monthly", "the 1st"], "Every month on the 1st at 08:00"),
        ("on the 1st of every month at 10am", ["make it weekly", "Monday"], "Every Monday at 10:00"),
        ("every 2 hours", ["make it weekdays only", "9 to 5"], "Every weekday, every 2 hours from 09:00 to 17:00"),
        (DAILY, ["make it 8am"], "Already set"),
        ("Friday at 3pm", ["remind me at 4 instead"], "Fri 15 Jan at 16:00"),
        ("Friday at 3pm", ["can you remind me on Thursday instead?"], "Thu 14 Jan at 15:00"),
        ("Friday at 3pm", ["actually remind me Thursday"], "Thu 14 Jan at 15:00"),
        ("Friday at 3pm", ["not Friday, Thursday"], "Thu 14 Jan at 15:00"),
        ("Friday at 3pm", ["push it back an hour", "postpone it a day"], "Sat 16 Jan at 16:00"),
        ("20 March 2028 at 2pm", ["make it 21 March"], "Tue 21 Mar 2028 at 14:00"),
        ("20 March 2028 at 2pm", ["make it 21 March 2027"], "Sun 21 Mar at 14:00"),
        ("on 04/03 at 2pm", ["the 4th"], "Thu 4 Mar at 14:00"),
        ("on 30 February at 4pm", ["the 28th"], "Sun 28 Feb at 16:00"),
    ],
)
async def test_talk_goes_on_from_what_was_said_before(world, when, said, result):
    assert result in (await talk(world, f"remind me {when} to pay", *said)).text
    assert (await world.ask("/tasks")).text.count("#") == 1


async def test_too_means_the_same_thing_again(world):
    receipt = await talk(world, "remind me Friday at 3pm to pay", "remind me on Thursday at 3pm too")
    assert receipt.text == "Reminder set: “pay”\nThu 14 Jan at 15:00 (UTC)"


@pytest.mark.parametrize(
    ("said", "comes"),
    [
        (["snooze until 3"], "Tue 15, Wed 11"),
        (["I'm driving, remind me in an hour"], "Tue 12, Wed 11"),
        (["snooze", "snooze 2 hours"], "Tue 13, Wed 11"),
        (["snooze", "done"], "Wed 11"),
        (["snooze", "undo"], "Wed 11"),
    ],
)
async def test_a_snooze_leaves_the_repeat_alone(world, said, comes):
    await world.ask("remind me every day at 11am to walk")
    await world.advance(hours=1)
    assert "Deleted" not in (await talk(world, *said)).text
    posts = await world.advance(days=1)
    assert ", ".join(f"{post.at:%a %H}" for post in posts if post.text == "⏰ walk") == comes


async def test_a_skip_sent_during_an_outage_loses_nothing_that_fell_due_in_it(world):
    await world.ask("remind me every day at 11am to take my pills")
    await world.stop()
    world.clock.move_to(START + timedelta(hours=2))
    world.telegram.say(ONE, "/tasks skip 1 tomorrow")
    await world.start()
    assert len(world.telegram.showing("⏰ take my pills")) == 1
    assert await arrivals(world, 2) == "Thu 11"


async def test_the_model_can_skip_one_time_and_cannot_delete_the_repeat_in_its_place(world):
    await world.ask(f"remind me {DAILY} to take my pills")
    world.model.script = [call("change_task", task="1", when="skip Thursday"), "Vale."]
    await world.tell("el jueves no")
    world.model.script = [call("delete_task", task="tomorrow's pills"), "Vale."]
    assert (await world.tell("mañana tampoco"))[0].text.startswith("Delete this one?")
    assert await arrivals(world, 3) == "Wed 08, Fri 08"
