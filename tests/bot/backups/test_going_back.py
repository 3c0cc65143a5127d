"""What people meet after last night's backup is restored."""

import importlib

import pytest

from tests.harness.world import GROUP, ONE, OWNER, until
from tests.web.visitor import sign_in


async def go_back(world, operator):
    await world.kill()
    said, before = await operator.restore(replace=True), len(world.telegram.posts)
    await world.start()
    return said, world.telegram.posts[before:]


async def test_people_are_told_and_a_reminder_that_may_have_gone_comes_once_marked_late(world, operator):
    await world.ask("remind me every hour to drink water")
    await world.ask("@troth_bot remind us in 1 hour to leave", chat=GROUP)
    visitor = await sign_in(world)
    await operator.backup()
    await world.advance(hours=3, minutes=10)
    said, posts = await go_back(world, operator)
    assert "go out once, marked late: 2" in said
    for chat, words in [(ONE, "drink water"), (GROUP, "leave")]:
        notice, reminder = [post.text for post in posts if post.chat == chat]
        assert "restored from a backup made on Tue 12 Jan 2027 at 10:00" in notice
        assert words in reminder
        assert "11:00" in reminder
    assert (await visitor.get("/settings")).status != 200


async def test_nothing_that_acts_is_begun_a_second_time(world, operator):
    await world.with_owner()
    await world.ask("every day at 11:00 summarize the news")
    release = world.model.hang()
    world.telegram.say(ONE, "order the usual")
    await until(lambda: world.model.requests)
    await operator.backup()
    release.set()
    await world.settle()
    await world.advance(hours=1, minutes=5)
    assert len(world.model.requests) == 2
    said, _ = await go_back(world, operator)
    assert "in place of being run: 1" in said
    assert len(world.model.requests) == 2
    assert "skipped" in (await world.ask("/runs")).text.lower()
    await world.advance(days=1)
    assert len(world.model.requests) == 3
    await world.tap(await world.ask("/status", OWNER), "Try those again")
    assert world.model.last[-1]["content"].endswith("order the usual")


@pytest.mark.parametrize("service", ["Slack", "WhatsApp", "Email"])
async def test_what_was_written_since_is_not_read_from_the_platform_again(unstarted, operator, service):
    world = unstarted
    far = await world.add(getattr(importlib.import_module(f"tests.harness.{service.lower()}_stand_in"), service))
    await world.start()
    await far.ask("hello")
    await operator.backup()
    await world.advance(minutes=1)
    await far.ask("order the usual")
    await world.advance(minutes=1)
    said, _ = await go_back(world, operator)
    await world.advance(minutes=2)
    assert "is not read" in said
    assert len(world.model.requests) == 2
    assert len(far.showing("I was restored")) == 1
    assert (await far.ask("and now?")).text == "Quite so."
