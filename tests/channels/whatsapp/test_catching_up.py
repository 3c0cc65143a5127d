"""Webhooks that never came."""

from datetime import timedelta

import aiohttp
import pytest

from channels.whatsapp.api import SANDBOX
from tests.channels.whatsapp.steps import undelivered
from tests.harness.world import until


async def health(far):
    async with aiohttp.ClientSession() as web, web.get(f"{far.world.web}/healthz") as answer:
        return (await answer.json())["problems"]


async def test_what_was_said_before_the_first_start_is_never_taken_in(idle):
    await idle.write("remind me in 1 minute to stretch")
    await idle.world.jump(seconds=5)
    await idle.world.start()
    await idle.world.advance(minutes=2)
    await idle.world.restart()
    assert not idle.seen


async def test_a_long_backlog_is_handled_in_order_and_before_anything_new(far):
    await far.world.kill()
    for number in range(25):
        await far.write(f"note {number}")
    await far.world.jump(minutes=1)
    await far.world.start(settle=False)
    await far.tell("note 25")
    said = [request["messages"][-1]["content"].split()[-1] for request in far.world.model.requests]
    assert said == [str(number) for number in range(26)]


async def test_nothing_is_taken_from_further_back_than_repeats_are_known(far):
    await far.ask("hello")
    await far.world.kill()
    await far.world.jump(days=8)
    await far.write("still there?")
    await far.world.jump(hours=1)
    await far.world.start()
    assert len(far.world.model.requests) == 2


async def test_the_log_gives_a_late_webhook_time_as_it_says_more(far):
    await far.world.jump(seconds=55)
    form = far.api.take_in(far.member, "remind me in 1 minute to pay", Forwarded="true")
    await far.world.jump(seconds=5)
    await far.repeat(form)
    await far.world.advance(minutes=3)
    assert [seen.text for seen in far.seen] == ["Quite so."]


@pytest.mark.parametrize("hours", [-1, 1])
async def test_a_clock_that_differs_from_twilios_neither_loses_nor_delays_a_missed_message(far, hours):
    clock = far.world.clock
    await far.world.jump(hours=2)
    far.api.now = lambda: clock.now() + timedelta(hours=hours)
    await far.world.advance(minutes=2)
    far.api.take_in(far.member, "hello")
    await far.world.advance(minutes=2)
    assert len(far.world.model.requests) == 1


async def test_a_missed_message_does_not_get_ahead_of_one_from_the_same_second(far):
    await far.world.jump(seconds=0.5)
    release = far.world.model.hang()
    await far.write("one")
    await far.write("two")
    far.api.take_in(far.member, "three")
    far.world.clock.move_to(far.world.clock.now() + timedelta(minutes=1))
    await until(lambda: far.world.sql("SELECT count(*) FROM inbox") == [(3,)])
    release.set()
    await far.world.settle()
    said = [request["messages"][-1]["content"].split()[-1] for request in far.world.model.requests]
    assert said == ["one", "two", "three"]


async def test_a_tap_that_is_found_in_the_log_is_not_taken_for_one_on_the_latest_card(far):
    receipt = await far.ask("remind me in 1 hour to stretch")
    await far.ask("/note the safe's code")
    await far.world.kill()
    await far.press(receipt, "Undo")
    await far.world.start()
    question = far.seen[-1]
    assert (question.text, question.buttons) == ("Which do you mean?", ["Undo: note 1", "Undo: stretch"])
    await far.world.kill()
    await far.press(question, "Undo: stretch")
    await far.world.start()
    assert far.seen[-1].text == "Deleted: “stretch”"


async def test_an_outage_of_the_log_shows_in_health_and_loses_nothing(far):
    far.api.broken["list"] = 503
    far.api.take_in(far.member, "hello")
    await far.world.jump(hours=2)
    assert await health(far) == ["whatsapp: Twilio is having trouble"]
    far.api.broken.clear()
    await far.world.jump(minutes=1)
    assert (await health(far), len(far.seen)) == ([], 1)


async def test_with_nothing_but_sending_on_offer_troth_still_works(idle):
    idle.api.broken = dict.fromkeys(["list", "fetch", "store_content", "list_contents"], 404)
    await idle.world.start()
    await idle.ask("remind me in 1 minute to stretch")
    idle.faults.append("down")
    await idle.world.advance(minutes=2)
    assert (len(idle.showing("⏰")), await health(idle)) == (1, [])


async def test_a_wrong_token_is_told_to_the_owner(idle):
    await idle.world.start(WHATSAPP_AUTH_TOKEN="wrong")
    await idle.world.with_owner()
    await idle.world.jump(days=1)
    await idle.world.restart()
    assert "TROTH_WHATSAPP_AUTH_TOKEN" in (await health(idle))[0]
    assert idle.world.telegram.showing("TROTH_WHATSAPP_AUTH_TOKEN")


async def test_an_open_part_is_asked_after_less_often_as_it_ages(far):
    far.api.phone_is_on = False
    await far.tell("hello")
    await far.world.advance(minutes=40)
    assert far.api.calls.count("fetch") == 6  # after 1, 2, 4, 8, 16 and 32 minutes
    far.api.sent[0].status = "read"
    await far.world.jump(minutes=25)
    assert await undelivered(far) == []


async def test_a_failure_whose_callback_was_missed_is_found(far):
    far.api.calls_back, far.api.returns = False, [30008]
    assert await far.tell("hello") == []
    await far.world.advance(minutes=3)
    assert (len(far.seen), await undelivered(far)) == (1, [])


async def test_joining_the_sandbox_again_brings_what_was_held(idle):
    idle.api.sender = SANDBOX
    await idle.world.start(WHATSAPP_FROM=SANDBOX)
    await idle.ask("remind me in 1 minute to stretch")
    idle.api.returns.append(63015)
    await idle.world.advance(minutes=3)
    assert await undelivered(idle) == ["held"]
    idle.api.take_in(idle.member, "join plain-river")
    await idle.world.jump(minutes=1)
    assert (len(idle.showing("⏰")), idle.world.model.requests) == (1, [])


async def test_a_sandbox_that_objects_gets_a_message_every_three_seconds(idle):
    idle.api.sender = SANDBOX
    await idle.world.start(WHATSAPP_FROM=SANDBOX)
    idle.faults.append("busy")
    idle.world.model.script.append("word " * 800)
    await idle.tell("hello")
    await idle.world.advance(seconds=20)
    first = idle.api.sent[0].at
    assert [(message.at - first).seconds for message in idle.api.sent] == [0, 3, 6]
