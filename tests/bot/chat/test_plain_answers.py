"""Answers as people type them."""

import pytest

from bot.chat import assent
from tests.harness.slack_stand_in import Slack
from tests.harness.world import ONE, OWNER, STRANGER, TWO


@pytest.mark.parametrize(
    ("meaning", "texts"),
    [
        (True, "yes pls|yeah thats fine|yep 👍|👍|👍🏽|Yes, that’s OK, thanks!|sure thing"),
        (False, "nah|no thank you|👎|No, I'd rather not.|nope thx"),
        (None, "yes but not my address|yes 👎|no problem|thanks|ok?|yes no|fine, if you must|it's ok|go on|ok don't"),
    ],
)
def test_a_yes_or_no_has_no_reservation(meaning, texts):
    assert [text for text in texts.split("|") if assent.answer(text) is not meaning] == []


async def test_a_yes_with_a_reservation_leaves_the_question_open_and_says_so(world):
    await world.ask("/erase")
    assert "To answer, say “Erase everything” or “Leave it”" in (await world.ask("yes but keep my notes")).text
    await world.ask("/erase")
    assert "Erased" in (await world.ask("yep 👍")).text


async def test_a_yes_to_a_request_that_came_unasked_is_checked(world):
    await world.with_owner()
    await world.tell("hi", STRANGER)
    assert "Do you mean “Approve" in (await world.ask("yes", OWNER)).text
    await world.tell("yes", OWNER)
    assert "no reminders" in (await world.ask("/tasks", STRANGER)).text


async def test_with_no_model_a_reminder_is_named_loosely_and_undo_asks_after_a_miss(unstarted):
    world = unstarted
    del world.env["TROTH_MODEL"], world.env["TROTH_MODEL_API_BASE"]
    await world.start()
    await world.ask("/timezone")
    assert "Europe/Lisbon" in (await world.ask("im in lisbon")).text
    await world.ask("remind me at 5pm to buy milk")
    await world.ask("remind me at 6pm to call")
    assert "can't chat" in (await world.ask("cancel the blue one")).text
    assert "Do you mean" in (await world.ask("undo")).text
    assert "Deleted: “buy milk”" in (await world.ask("cancel the milk one")).text


async def test_a_bare_command_is_not_taken_for_a_help_topic(unstarted):
    slack = await unstarted.add(Slack)
    await unstarted.start()
    memory = (await slack.ask("memory")).text
    await slack.ask("help")
    assert (await slack.ask("memory")).text == memory


async def test_an_export_has_the_reminders_that_they_accepted_from_others(world):
    await world.ask("/tasks", TWO)
    await world.tell(f"remind P{TWO} at 4pm to fetch keys", ONE)
    assert b"fetch keys" not in (await world.ask("/export", TWO)).file.data
    await world.tell("Accept", TWO)
    assert b"fetch keys" in (await world.ask("/export", TWO)).file.data
