"""The 24 hours after a person's last message, and what happens past them."""

import asyncio
import json
from datetime import timedelta

import pytest

from bot.chat.buttons import decline
from core.delivery.cards import Face
from core.delivery.messages import File
from tests.channels.whatsapp.steps import post, undelivered
from tests.harness.world import OWNER, until

LONG = " ".join(f"word{number}" for number in range(450))  # three parts
QUESTION = Face("lunch", [decline("Soup", "Soup it is."), decline("Salad", "Salad it is.")], asks=True)


async def test_a_reminder_past_the_window_goes_by_template_and_can_be_answered(templated):
    far = templated
    assert "⚠️" not in (await far.ask("remind me in 25 hours to take the pills")).text
    await far.world.jump(hours=25)
    [reminder] = far.showing("⏰")
    assert reminder.is_template
    assert "⏰ take the pills (Reply 1 for Done, 2 for Snooze.)" in reminder.text
    assert "Body" not in far.api.sent[-1].form
    assert (await far.ask("1")).text == "✅ Done: take the pills"
    assert await undelivered(far) == []


@pytest.mark.parametrize(("minutes", "is_template"), [(23 * 60 + 45, False), (23 * 60 + 55, True)])
async def test_the_window_has_a_margin(templated, minutes, is_template):
    await templated.ask("hello")
    await templated.world.jump(minutes=minutes)
    assert [seen.is_template for seen in await post(templated, "News")] == [is_template]


async def test_a_reminder_that_meets_a_closed_window_just_as_a_message_opens_it_is_not_held(far, monkeypatch):
    world, answered = far.world, asyncio.Event()
    await far.ask("remind me in 25 hours to take the pills")
    record = world.troth.sender._record

    async def record_late(row, outcome):
        await answered.wait()
        await record(row, outcome)

    monkeypatch.setattr(world.troth.sender, "_record", record_late)
    world.clock.move_to(world.clock.now() + timedelta(hours=25))
    await until(lambda: world.troth.sender.running)
    await far.write("/tasks")
    await until(lambda: world.sql("SELECT count(*) FROM outbox WHERE state = 'pending'") == [(2,)])
    answered.set()
    await world.settle()
    assert far.showing("⏰ take the pills")


async def test_flattening_alone_does_not_make_an_excerpt(templated):
    await templated.ask("hello")
    await templated.world.jump(days=2)
    await post(templated, "**Today**\n\n- eggs\t\tand      ham\n- [map](https://example.org/m)")
    values = json.loads(templated.api.sent[-1].form["ContentVariables"])
    assert values == {"1": "Today · • eggs and ham · • map (https://example.org/m)"}
    await templated.ask("hello")


async def test_the_whole_of_a_cut_question_follows_with_its_buttons(templated):
    far = templated
    await far.ask("hello")
    await far.world.jump(days=2)
    [excerpt] = await post(far, LONG, QUESTION)
    assert "(Write back for the rest.) (Reply 1 for Soup, 2 for Salad.)" in excerpt.text
    await far.world.restart()
    *whole, _ = await far.tell("hello")
    assert " ".join(seen.text for seen in whole) == LONG
    await far.tap(whole[-1], "Salad")
    assert far.seen[-1].text == "Salad it is."


async def test_a_question_answered_from_its_excerpt_is_not_asked_again(templated):
    await templated.ask("hello")
    await templated.world.jump(days=2)
    await post(templated, LONG, QUESTION)
    following = await templated.tell("1")
    assert (following[-1].text, [seen.buttons for seen in following]) == ("Soup it is.", [[]] * 4)


async def test_an_excerpt_whose_answer_was_lost_does_not_pass_for_the_whole(templated):
    await templated.ask("hello")
    await templated.world.jump(days=2)
    templated.faults.append("unanswered")
    await post(templated, f"News\n\n{LONG[:900]}")
    await templated.tell("hello")
    await templated.world.advance(seconds=2)
    assert templated.showing(LONG[:900])


async def test_a_file_past_the_window_waits_for_their_next_message(templated):
    await templated.ask("hello")
    await templated.world.jump(days=2)
    [notice] = await post(templated, "Your plan", file=File("plan.pdf", "application/pdf", b"%PDF"))
    assert "Your plan… (Write back" in notice.text
    assert [seen.file.data for seen in await templated.tell("hello") if seen.file] == [b"%PDF"]


@pytest.mark.parametrize("way", ["at once", "by callback", "by asking"])
async def test_63016_falls_back_to_the_template_once(templated, way):
    far = templated
    await far.ask("hello")
    far.api.heard_at.clear()
    far.api.calls_back = way != "by asking"
    far.faults += [63016] * (way == "at once")
    await post(far, LONG)
    await far.world.advance(minutes=4)
    assert [seen.is_template for seen in far.seen] == [False, True]
    assert await undelivered(far) == ["held"]  # the whole, for later
    assert " ".join(seen.text for seen in await far.tell("hello")) == f"{LONG} Quite so."


async def test_two_reminders_that_meet_63016_together_each_get_the_template(templated):
    far = templated
    for chore in ("stretch", "drink"):
        await far.ask(f"remind me in 1 minute to {chore}")
    far.api.heard_at.clear()
    await far.world.jump(minutes=1)
    assert [seen.is_template for seen in far.showing("⏰")] == [True, True]


@pytest.mark.parametrize("code", [63016, 63049, 63041])
@pytest.mark.parametrize("at_once", [True, False])
async def test_a_template_that_fails_is_not_repeated_and_nothing_is_lost(templated, code, at_once):
    far = templated
    await far.ask("hello")
    await far.world.jump(days=2)
    before = far.api.calls.count("create")
    (far.faults if at_once else far.api.returns).append(code)
    await post(far, LONG)
    await far.world.advance(minutes=3)
    assert (far.api.calls.count("create") - before, await undelivered(far)) == (1, ["held"])
    assert " ".join(seen.text for seen in await far.tell("hello")) == f"{LONG} Quite so."


@pytest.mark.parametrize(("days", "code"), [(0, 63016), (2, 63049), (0, 63015)])
async def test_a_failure_from_before_they_wrote_again_holds_nothing_up(templated, days, code):
    far = templated
    await far.ask("hello")
    await far.world.jump(days=days)
    far.api.calls_back, far.api.returns = False, [code]
    await post(far, "News")
    await far.world.jump(seconds=10)
    await far.ask("hello")
    await far.world.jump(minutes=1)
    assert [seen.is_template for seen in far.showing("News")] == [False]


async def test_with_no_template_they_are_warned_and_it_waits(far):
    assert "⚠️" not in (await far.ask("remind me in 23 hours to drink")).text
    for request in ("remind me in 25 hours to stretch", "remind me every Sunday at 9am to water the plants"):
        warning = (await far.tell(request))[0].text
        assert "only within 24 hours of your last message" in warning
        assert "it waits for your next message" in warning
    await far.world.jump(hours=23)
    await far.world.jump(hours=2)
    assert (len(far.showing("⏰")), await undelivered(far)) == (1, ["held"])
    await far.world.jump(hours=1)
    await far.tell("hello")
    assert "Late: this was due" in far.showing("⏰ stretch")[0].text


@pytest.mark.parametrize("hours", [25, 1])
async def test_with_no_template_it_goes_by_another_channel(far, hours):
    await far.world.with_owner()
    await far.ask(await far.world.owner_code(), far.stranger)
    receipt = await far.ask(f"remind me in {hours} hours to stretch", far.stranger)
    assert ("it goes by Telegram" in receipt.text) == (hours == 25)
    far.api.heard_at.clear()  # WhatsApp's own count is the one that holds
    await far.world.jump(hours=hours)
    assert [post.chat for post in far.world.telegram.showing("⏰ stretch")] == [OWNER]
    await far.tell("hello", far.stranger)
    assert not far.showing("⏰")
