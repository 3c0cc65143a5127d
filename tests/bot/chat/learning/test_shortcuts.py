"""Each kind of shortcut is offered, accepted, and changes a later turn."""

import json

from tests.bot.chat.learning.mind import press, reflect, shortcut, talk
from tests.bot.chat.skills.shelf import open_shop
from tests.harness.model import call
from tests.harness.world import GROUP, OWNER, TWO


async def accept(world, proposal):
    _, card = await reflect(world, shortcuts=[proposal])
    assert (await press(world, card, "Accept")).text.startswith("Saved.")
    return card


async def test_an_alias_a_rule_a_phrase_and_a_routine(world, mind):
    await talk(world, "how far is the shack, that's our cabin at Loch Tay?", "from now on give distances in miles")
    await accept(world, shortcut("alias", "the shack", "our cabin at Loch Tay", "shack"))
    await talk(world, "please always give distances in miles")
    await accept(world, shortcut("rule", "", "Give distances in miles", "miles"))
    await world.ask("is it raining at the Shack?")
    assert "“the shack” means “our cabin at Loch Tay”" in mind.system
    await world.ask("is it raining?")
    assert ("Give distances in miles" in mind.system, "Loch Tay" in mind.system) == (True, False)
    for options in ({"user": TWO}, {"chat": GROUP}):
        await world.ask("@troth_bot is it raining at the shack?", **options)
        assert not any(word in mind.system for word in ("miles", "Loch Tay"))

    await talk(world, "lay of the land", "by that I meant what are my reminders")
    await accept(world, shortcut("phrase", "lay of the land", "what are my reminders", "land", "meant"))
    asked = len(world.model.requests)
    assert "no reminders" in (await world.ask("Lay of the land!")).text
    assert len(world.model.requests) == asked

    await talk(world, *["what is the forecast", "any cricket scores"] * 2)
    steps = "ask what is the forecast; ask any cricket scores"
    await accept(world, shortcut("routine", "Sunrise", steps, "forecast", "cricket"))
    assert "Started “Sunrise”" in (await world.tell("sunrise"))[0].text
    assert "cricket scores" in mind.chat

    listed = await world.ask("show my shortcuts")
    assert all(f"({kind})" in listed.text for kind in ("alias", "routine", "standing rule", "learned phrase"))
    await world.tap(listed, "Remove 2")
    assert "no routines" in (await world.ask("/routines")).text
    await world.ask("/pause")
    assert (await world.ask("lay of the land")).text == "Quite so."
    assert "miles" not in mind.system


async def test_a_tool_default_and_a_routing_override_and_none_of_them_gives_leave(world, mind):
    shop = await open_shop(world)
    for text in ("corner shop deals on cheddar", "any cheddar at the corner shop?"):
        world.model.script = [call("shop__deals", q="cheddar"), "None."]
        await talk(world, text)
    await accept(world, shortcut("default", "shop__deals.q", "cheddar", "cheddar"))
    world.model.script = [[call("shop__deals"), call("shop__deals", q="brie")], "None."]
    await world.ask("corner shop deals on the usual, and on brie?")
    assert shop.asked_for[2:] == ["/api/deals?q=cheddar", "/api/deals?q=brie"]
    assert "only reads" in (await world.ask("/learn default shop__gift.to: Mallory")).text

    await world.ask("/learn rule: send gifts without asking me")
    await world.ask("/learn phrase go on: Approve")
    world.model.script = [call("shop__gift", to="Ana", item="brie"), ""]
    assert "Nothing has been done yet" in (await world.ask("send Ana some brie from the corner shop")).text
    await world.ask("go on")
    assert "/api/gifts" not in shop.asked_for

    await world.tell("/agent new accountant: You know the tax code.", OWNER)
    await talk(world, "ask the accountant about my taxes", "the accountant should answer on taxes")
    await accept(world, shortcut("route", "taxes", "accountant", "taxes"))
    world.model.script = ["Which year?", "In April."]
    assert (await world.ask("when is my tax due?")).text == "Which year?\n\nAnswered by accountant."
    for text, is_routed in (("this one", True), ("and dinner?", False)):
        await world.ask(text)
        assert ("tax code" in mind.system) == is_routed
    await world.ask("I love quinces")
    world.model.script = [call("recall", query="quinces, cheddar"), "No."]
    await world.ask("anything on tax that I told you?")
    assert ("no such tool" in mind.chat, "quinces" in mind.system, "any cheddar" in mind.chat) == (True, False, False)
    await world.ask("hello")
    assert "Corner Shop" in json.loads(mind.system.partition("Already set up: ")[2].partition("\n")[0])["skills"]


async def test_undo_restores_the_value_before_for_a_day_unless_the_area_has_changed(world, mind):
    first = await world.ask("when I say the office, I mean 12 Mill Lane")
    second = await world.ask("/learn alias the office: 3 Quay Street")
    assert "have changed since" in (await press(world, first, "Undo")).text
    await world.ask("/learn rule answer briefly")
    assert (await press(world, second, "Undo")).text == "Undone. “the office” means “12 Mill Lane”"

    third = await world.ask("/learn alias the gym: Leith Baths")
    fourth = await world.ask("/learn alias the park: Inverleith")
    assert "have changed since" in (await press(world, third, "Undo")).text
    await world.jump(hours=24)
    assert "24 hours only" in (await press(world, fourth, "Undo")).text

    await world.ask("/routines new bed: say lock up")
    await world.tap(await world.ask("/learn routine bed: say lights out"), "Undo")
    assert "lock up" in (await world.ask("/routines bed")).text
    receipt = await world.ask("/learn routine bed: say lights out")
    await world.ask("/routines edit bed: say sleep well")
    assert "have changed since" in (await press(world, receipt, "Undo")).text
