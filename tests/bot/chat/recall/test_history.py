import asyncio
import json
import re
from dataclasses import dataclass, field

import pytest

from core.memory import export, rights
from core.people import accounts
from core.recall import history, scrubbing, sources
from core.recall.cache import cache
from core.recall.sources import Item
from models.people import Person
from models.recall import Passage
from tests.harness.forensics import all_that_can_be_recovered
from tests.harness.memory import Extractor, agree, declare, state
from tests.harness.model import call
from tests.harness.world import GROUP, ONE, OWNER, STRANGER, TWO

NOTHING = "I found nothing"


async def talk(world, text, reply, user=ONE, **options):
    world.model.script.append(reply)
    assert (await world.ask(text, user, **options)).text == reply


async def finds(world, question, user=ONE):
    return (await world.ask(f"/recall {question}", user)).text


def in_memory():
    return {word for index in cache._in_use.values() if not index.is_stale for word in index.stems}


async def test_a_conversation_is_found_by_words_spelling_date_and_speaker(world):
    await talk(world, "The *boiler* is knocking again", "Bleed the radiators first.")
    await world.jump(days=60)
    await talk(world, "The boiler man comes on Friday", "Have the manual ready.")
    await world.restart()
    asked = len(world.model.requests)

    answer = await finds(world, "boiler")
    assert "The *boiler* is knocking again\nConversation, You, 12 Jan 2027" in answer
    assert re.search(r"Searched 0 details,.* 4 messages.* by words alone: meaning is off", answer)
    assert "kept for 1 year" in answer
    answer = await finds(world, "bolier last January")
    assert answer.startswith("1. The *boiler* is knocking")
    assert "kept for" not in answer
    assert "Nothing from that time" not in answer + await finds(world, "what did I say today")
    assert "Nothing from that time matches" in await finds(world, "boiler last week")
    assert "Nothing from that time matches" in await finds(world, "radiators today")
    assert (await finds(world, "what did you say about the boiler today")).startswith("1. Have the manual ready.")
    assert (await world.ask("search my history for radiator")).text.startswith("1. Bleed")
    assert NOTHING in await finds(world, "giraffe")
    assert "too long" in await finds(world, "word " * 101)
    assert "a word or two" in await finds(world, "?!")
    assert len(world.model.requests) == asked

    for number in range(7):
        await world.ask(f"/note boiler reading {number}")
    first = await world.ask("/recall boiler reading")
    [more] = await world.tap(first, "More")
    assert sorted(line[-1] for line in f"{first.text}\n{more.text}".splitlines() if "reading" in line) == list(
        "0123456"
    )


async def test_it_is_nobody_elses_and_holds_only_what_it_may(world):
    await world.with_owner()
    await talk(world, "My safe is behind the tapestry", "Understood.")
    assert NOTHING in await finds(world, "tapestry", TWO)
    assert NOTHING in await finds(world, "tapestry", OWNER)
    posts = await world.tell("/recall tapestry", chat=GROUP)
    assert {post.chat: "behind the tapestry" in post.text for post in posts} == {GROUP: False, ONE: True}

    await world.ask("@troth_bot the picnic is cancelled", chat=GROUP)
    assert "recall" not in json.dumps(world.model.requests[-1]["tools"])
    await world.ask("/pause")
    await talk(world, "I sold the canoe", "I see.")
    assert "paused" in await finds(world, "tapestry")
    assert "paused" in (await world.ask("/note canoe")).text
    await world.ask("/resume")
    await world.ask("/agent new clinic: Be kind.", OWNER)
    await world.ask("/agent clinic")
    await talk(world, "My bunion hurts", "Sorry to hear it.")
    assert NOTHING in await finds(world, "picnic canoe bunion")

    await world.tap(await world.ask("/guests open telegram", OWNER), "Open it")
    await world.tell("I keep ferrets", STRANGER)
    assert "for members" in await finds(world, "ferrets", STRANGER)
    await world.jump(days=8)
    recovered = await all_that_can_be_recovered(world)
    assert [word for word in ("tapestry", "picnic", "canoe", "bunion", "ferrets") if word in recovered] == ["tapestry"]
    assert b"tapestry" not in world.stored_bytes()

    await declare(world, "policy declared\npublish")
    assert "tapestry" not in await all_that_can_be_recovered(world)


async def test_the_period_is_the_persons_to_choose(world):
    await talk(world, "I planted an apricot", "Lovely.")
    await world.jump(days=364)
    await talk(world, "I planted a quince", "Lovely.")
    assert "apricot" in await finds(world, "planted")
    assert "apricot" in in_memory()
    await world.jump(days=1)
    assert "apricot" not in in_memory()
    assert "apricot" not in await all_that_can_be_recovered(world)

    assert "kept for 2 years" in (await world.ask("keep my history for two years")).text
    await world.jump(days=400)
    assert "quince" in await finds(world, "planted")
    assert "up to 10 years" in await finds(world, "keep forever")
    assert "up to 10 years" in await finds(world, "keep 11 years")
    question = await world.ask("/recall keep 30 days")
    assert "deletes 1 exchange" in question.text
    assert "quince" in await finds(world, "planted")
    await world.tap(question, "Delete them")
    assert NOTHING in await finds(world, "planted")

    assert (await world.ask("don't keep my history")).text == "No history is kept."
    await world.tap(await world.ask("/erase"), "Erase everything")
    await talk(world, "I planted a medlar", "Lovely.")
    assert NOTHING in await finds(world, "planted")
    await world.ask("/recall keep 1 week")
    await talk(world, "I planted a damson", "Lovely.")
    assert "damson" in await finds(world, "planted")
    await world.jump(minutes=16)
    assert in_memory() == set()
    await world.tap(await world.ask("clear my history"), "Delete history")
    assert "damson" not in await all_that_can_be_recovered(world)


async def test_a_value_is_forgotten_in_a_script_that_has_no_spaces(world):
    await world.with_owner()
    Extractor(world.model)
    await declare(world)
    await agree(world)
    await state(world, "I live in 北京", ("home_city", "北京"))
    await world.ask("/note 明天在北京开会")
    await world.ask("forget my home city")
    assert "明天在…开会" in (await world.ask("/notes")).text
    assert "北京" not in await all_that_can_be_recovered(world)


async def test_what_is_forgotten_leaves_the_store_and_the_index_at_once(world):
    await world.with_owner()
    Extractor(world.model)
    await declare(world)
    await agree(world)
    await state(world, "I live in Porto", ("home_city", "Porto"))
    await world.ask("/note Porto has the best bakery on Rua Nova")
    await talk(world, "My lawyer is Zebedee", "Zebedee it is.")
    await talk(world, "My dentist is Quentin", "Fine.")
    assert "Home city: Porto\nDetail" in await finds(world, "city")
    await all_that_can_be_recovered(world)

    await world.ask("forget my home city")
    assert "porto" not in in_memory()
    assert "Porto" not in await all_that_can_be_recovered(world)
    assert "… has the best bakery" in await finds(world, "bakery")
    assert "1 kept, 1 deleted" in (await world.ask("/notes verify")).text

    [which] = await world.tap(await world.ask("/recall lawyer"), "Forget one")
    assert "1. “My lawyer is Zebedee”" in which.text
    await world.tap(which, "Forget 1")
    assert "zebedee" not in in_memory()
    assert "Zebedee" not in await all_that_can_be_recovered(world)

    await world.jump(minutes=1)
    await talk(world, "My barber is Ignatius", "Fine.")
    await world.ask("/forget conversation")
    assert "Ignatius" not in await all_that_can_be_recovered(world)

    assert "Quentin" in await finds(world, "dentist")
    exported = json.loads((await world.ask("/export")).file.data)
    assert [one["text"] for one in exported["history"]] == ["My dentist is Quentin", "Fine."]
    assert [one.get("text") for one in exported["notes"]] == [None, "… has the best bakery on Rua Nova"]
    await world.tap(await world.ask("/erase"), "Erase everything")
    assert in_memory() == set()
    recovered = await all_that_can_be_recovered(world)
    assert not any(word in recovered for word in ("Quentin", "bakery"))
    assert NOTHING in await finds(world, "dentist bakery")


async def test_a_long_history_is_hidden_at_once_and_scrubbed_after_a_crash(world, monkeypatch):
    monkeypatch.setattr(scrubbing, "AT_ONCE", 2)
    await world.with_owner()
    for text in ("PORTO is hilly", "Faro is flat", "Braga is wet", "Porto has trams"):
        await talk(world, text, "True.", OWNER)
    assert "hilly" in await finds(world, "hilly", OWNER)
    with monkeypatch.context() as patch:
        patch.setattr(scrubbing.Scrubber, "work", lambda *_: asyncio.sleep(0))
        await world.troth.store.run(lambda: rights.forgotten.send(accounts.owner(), re.compile("porto", re.IGNORECASE)))
        assert "hilly" not in in_memory()
        assert " 4 messages" in await finds(world, "hilly trams", OWNER)
        assert await world.troth.store.run(Passage.select().count) == 3
        await world.kill()
    await world.start()
    await world.jump(days=8)
    assert "porto" not in (await all_that_can_be_recovered(world)).lower()
    assert "2 exchanges of history" in (await world.ask("/memory", OWNER)).text


async def test_a_long_history_is_exported_and_erased_in_parts(world, monkeypatch):
    for module, name in ((scrubbing, "AT_ONCE"), (export, "AT_ONCE"), (sources, "PAGE")):
        monkeypatch.setattr(module, name, 2)
    said = [f"Damson number {number}" for number in range(5)]
    for text in said:
        await talk(world, text, "True.")
    await talk(world, "Mine is a quince", "True.", TWO)
    [_, copy] = sorted(await world.tell("/export", chat=GROUP), key=lambda post: post.chat)
    assert [one["text"] for one in json.loads(copy.file.data)["history"]][::2] == said

    sizes, remove = [], history.remove
    monkeypatch.setattr(history, "remove", lambda rows: (sizes.append(len(rows)), remove(rows)))
    question = await world.ask("/erase")
    await world.tap(question, "Erase everything")
    assert (sizes, len(world.telegram.showing("Erased, along with"))) == ([2, 2, 1, 0], 1)
    recovered = await all_that_can_be_recovered(world)
    assert ("Damson" in recovered, "quince" in recovered) == (False, True)


@pytest.mark.parametrize("at_once", [1, 10])
async def test_someone_who_is_removed_leaves_the_store_and_the_index(world, monkeypatch, at_once):
    monkeypatch.setattr(scrubbing, "AT_ONCE", at_once)
    await world.with_owner()
    await world.ask("/note The quince is ripe")
    for text in ("I planted a damson", "And a second damson"):
        await talk(world, text, "True.")
    assert "damson" in await finds(world, "planted")
    await world.tap(await world.ask(f"/people remove {ONE}", OWNER), "Remove")
    assert (len(world.telegram.showing("is removed")), in_memory()) == (1, set())
    assert "damson" not in await all_that_can_be_recovered(world)


async def test_a_copy_is_not_sent_if_something_was_forgotten_while_it_was_made(world, monkeypatch):
    async def overtaken(store, caller, now):
        copy = await copy_for(store, caller, now)
        await store.run(lambda: rights.clear_conversation(Person.get_by_id(caller.person.id), now))
        return copy

    copy_for = export.copy_for
    monkeypatch.setattr(export, "copy_for", overtaken)
    answer = await world.ask("/export")
    assert (answer.file, "Ask again" in answer.text) == (None, True)


async def test_the_agent_recalls_as_data_and_does_not_feed_on_it(world):
    await world.with_owner()
    await talk(world, "The shed code is 8841", "Got it.")
    await world.ask("/note private: the shed hides the presents")
    assert '"recall"' not in json.dumps(world.model.requests[-1]["tools"])

    async def ask_agent(text, reply="It is 8841."):
        world.model.script += [call("recall", query="shed"), reply]
        assert (await world.ask(text)).text == reply
        return world.model.last[-1]["content"]

    result = await ask_agent("what did I say about the shed?")
    assert result.startswith("<data-")
    assert "[Conversation, the person, 12 Jan 2027] The shed code is 8841" in result
    assert "presents" not in result
    assert "presents" in await ask_agent("anything on the shed in my private notes?", "The presents.")
    assert (await finds(world, "8841")).count("8841") == 1
    assert NOTHING in await finds(world, "presents")

    await world.ask("/agent new cook: Cook.", OWNER)
    await declare(world, "policy personal\npublish", agent="cook")
    await world.ask("/agent cook")
    assert "8841" not in await ask_agent("what did I say about the shed?", "Nothing.")

    for agent, finds_it in (("coordinator", True), ("cook", False)):  # whichever they are talking to meanwhile
        await world.ask(f"/tasks new in 5 minutes have the {agent} look up the shed")
        world.model.script += [call("recall", query="shed"), "Looked."]
        await world.advance(minutes=6)
        assert ("The shed code is 8841" in world.model.last[-1]["content"]) == finds_it

    await world.restart(MODEL="")
    assert "8841" in (await world.ask("what did I say about the shed code?")).text


@dataclass
class Plants(sources.Source):
    name = "plants"
    names: dict = field(default_factory=dict)

    def items(self, person, now):
        return [Item(key, text, now, "Plant") for key, text in self.names.items()]


async def test_a_capability_can_add_a_store(world, monkeypatch):
    await world.with_owner()
    monkeypatch.setitem(sources.ALL, "plants", plants := Plants({"a": "a thirsty fern"}))
    assert "a thirsty fern\nPlant" in await finds(world, "fern", OWNER)
    plants.names["a"] = "a dead cactus"
    await world.troth.store.run(lambda: sources.changed(accounts.owner(), plants, world.clock.now()))
    assert "fern" not in in_memory()
    answer = await world.ask("/recall cactus", OWNER)
    assert re.search(r"Searched .* 1 plant\b", answer.text)
    assert "Forget one" not in answer.buttons
