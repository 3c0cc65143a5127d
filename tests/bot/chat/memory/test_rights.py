import json
import re

import pytest

from core.memory.layers import IMPERSONAL, LAYERS
from models.base import Row
from models.people import Chat, Person
from tests.harness.forensics import all_that_can_be_recovered, tables
from tests.harness.memory import agree, declare, state
from tests.harness.telegram import refuse
from tests.harness.world import GROUP, ONE, OWNER, TWO


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("What do you remember about me?", "Home city: Lyon\nKept because: To suggest things nearby. Until 11 Feb"),
        ("what data do you have on me", "Preferred branch: Northside"),
        ("How do you know where I live?", "You told me on 12 Jan 2027 (Telegram): “I live in Lyon”"),
        ("how do you know that about me?", "“I prefer the Northside branch”"),
        ("forget my preferred branch", "Forgotten: Preferred branch."),
        ("please forget that I live in Lyon", "Forgotten: Home city."),
        ("delete my home city", "Forgotten: Home city."),
        ("/forget branch", "Forgotten: Preferred branch."),
        ("forget my shoe size", "I didn't find “my shoe size”"),
        ("correct my home city to Porto", "Corrected. Home city: Porto"),
        ("change my branch to southside", "Corrected. Preferred branch: Southside"),
        ("/memory correct preferred_branch Eastside", "Northside"),
        ("/memory set interests: chess", "Remembered.\nInterests: chess"),
        ("stop remembering things about me", "Paused."),
        ("you can remember things about me again", "Remembering is on again."),
        ("download a copy", "Here is a copy"),
        ("can I get a copy of my data?", "Here is a copy"),
        ("erase everything", "Erase everything?"),
        ("forget everything you know about me", "Erase everything?"),
        ("Delete my data", "Erase everything?"),
        ("who has seen my data?", "Nobody has looked"),
    ],
)
async def test_rights_need_no_model(world, known, text, answer):
    await world.restart(MODEL="")
    assert answer in (await world.ask(text)).text


@pytest.mark.parametrize(
    "text",
    [
        "how do you know that?",
        "change my plans to Friday",
        "forget the intro",
        "I don't remember",
        "delete my last paragraph",
    ],
)
async def test_ordinary_talk_is_not_taken_for_a_right(world, known, text):
    known.reply = "Here is the gist of it, in three short points."
    assert (await world.ask(text)).text == known.reply


async def test_that_is_what_the_last_reply_used(world, known):
    known.reply = "Try the Northside one."
    await world.ask("where should I go?")
    answer = await world.ask("how do you know that?")
    assert ("“I prefer the Northside branch”" in answer.text, "Lyon" in answer.text) == (True, False)
    await world.tap(answer, "Correct")
    assert "Corrected. Preferred branch: Southside" in (await world.ask("southside")).text
    await world.ask("hello")
    assert "Northside" not in known.chat


async def test_a_field_that_is_not_correctable_can_still_be_forgotten(world, known):
    await declare(world, "edit home_city: not correctable\npublish")
    assert "can't be corrected" in (await world.ask("correct my home city to Porto")).text
    assert "Forgotten" in (await world.ask("forget my home city")).text


async def test_what_is_forgotten_is_nowhere(world, known):
    known.reply = "Lyon is lovely."
    await world.ask("every day at noon, suggest a walk")
    await world.ask("where do I live?")
    await world.advance(hours=3)
    await world.tell("@troth_bot greetings from Lyon", chat=GROUP)
    await world.ask("correct my home city to LYON")
    await world.ask("forget my home city")
    assert "lyon" not in (await all_that_can_be_recovered(world)).lower()
    await world.ask("hello")
    assert known.remembered == {"Preferred branch": "Northside"}


async def test_pausing_stops_reading_and_writing_and_erases_nothing(world, known):
    await world.ask("/pause")
    calls = len(known.calls)
    await state(world, "I moved to Porto", ("home_city", "Porto"))
    assert (known.remembered, len(known.calls)) == ({}, calls)
    await world.ask("/resume")
    await world.ask("hello")
    assert known.remembered["Home city"] == "Lyon"


async def test_asked_in_a_group_it_answers_in_private(world, known):
    for text in ("/memory", "/export", "@troth_bot what do you remember about me?", "@troth_bot where do I live?"):
        for post in await world.tell(text, chat=GROUP):
            assert post.chat == ONE or ("Lyon" not in post.text and post.file is None)
    assert "Lyon" not in known.chat


async def test_the_export_has_every_layer(world, known):
    await world.ask("remind me tomorrow at 9 to call the bank")
    await world.ask("/routines new bed: say lights out")
    copy = json.loads((await world.ask("/export")).file.data)
    assert set(copy) == {"exported_at", *(layer.title for layer in LAYERS.values())}
    assert {(one["field"], one["value"], one["quote"]) for one in copy["memory"]} == {
        ("Home city", "Lyon", "I live in Lyon"),
        ("Preferred branch", "Northside", "I prefer the Northside branch"),
    }
    assert (copy["reminders_and_tasks"][0]["title"], copy["routines"][0]["name"]) == ("call the bank", "bed")
    assert len(copy["conversation"]) == 2


def test_no_table_is_left_out_of_export_and_erase():
    assert set(tables(Row)) == {*LAYERS, *IMPERSONAL}
    for table in IMPERSONAL:
        assert not {Person, Chat} & set(table._meta.refs.values()), table


async def test_erasing_asks_first_and_about_reminders_separately(world, known):
    await world.ask("remind me in 1 hour to call the bank")
    await world.tell("@troth_bot my quokka is ill", chat=GROUP)
    await world.tell("@troth_bot my wombat is well", TWO, chat=GROUP)
    await world.tap(await world.ask("/erase"), "Leave it")
    assert "Lyon" in (await world.ask("/memory")).text
    await world.ask("/erase")
    question = await world.ask("yes")
    assert "Out of my reach are backups" in question.text
    left = await all_that_can_be_recovered(world)
    assert [word for word in ("Lyon", "Northside", "quokka", "in 1 hour", "wombat", "bank") if word in left] == [
        "wombat",
        "bank",
    ]
    await world.tap(question, "Keep them")
    assert [post.text for post in await world.advance(hours=1)] == ["⏰ call the bank"]
    assert len(await state(world, "I live in Lyon")) == 2  # it asks anew


async def test_a_reminder_that_is_on_its_way_outlasts_erasing(world, known):
    await world.ask("remind me in 1 minute to take the tablets")
    world.telegram.refusal = lambda _, args: refuse(500) if "⏰" in args.get("text", "") else None
    question = await world.ask("/erase")
    await world.advance(minutes=1)
    await world.tap(question, "Erase everything")
    world.telegram.refusal = lambda *_: None
    await world.advance(minutes=2)
    assert world.telegram.showing("Erased")
    assert len(world.telegram.showing("⏰ take the tablets")) == 1


async def test_linking_keeps_both_memories_and_the_later_value(world, known):
    await world.jump(minutes=1)
    await agree(world, TWO)
    await state(world, "I live in Porto and I love chess", ("home_city", "Porto"), ("interests", "chess"), user=TWO)
    await world.tell(re.search(r"LINK-\S+", (await world.ask("/link")).text)[0], TWO)
    await world.tap(world.telegram.showing("has sent your code")[0], "Link")
    await world.ask("hello")
    assert known.remembered == {"Preferred branch": "Northside", "Home city": "Porto", "Interests": "chess"}
    await world.tap(await world.ask("/erase", TWO), "Erase everything")
    assert not re.search("Porto|Northside|chess", await all_that_can_be_recovered(world))


async def test_staff_see_values_only_by_switch_and_grant_and_on_the_record(world, known):
    await world.ask("hello", TWO)
    look = f"/memory of {ONE}"
    assert "Only the owner can change that" in (await world.ask(look, OWNER)).text
    await world.ask(f"/people role {TWO} admin", OWNER)
    assert "Only the owner" in (await world.ask("/organization viewing on", TWO)).text
    await world.ask("/organization viewing on", OWNER)
    assert "takes a grant" in (await world.ask(look, OWNER)).text
    await world.ask(f"/organization grant P{TWO} coordinator", OWNER)
    assert [post.chat for post in await world.tell(look, TWO, chat=GROUP) if "Lyon" in post.text] == [TWO]
    await world.ask(look, TWO)
    assert (await world.ask("/memory access")).text.count(f"P{TWO}, today, Tue 12 Jan at 10:00") == 2
    assert f"P{TWO} opened P{ONE} (coordinator)" in (await world.ask("/organization record", OWNER)).text
    await world.ask(f"/people role {TWO} member", OWNER)
    assert "takes a grant" in (await world.ask(look, TWO)).text
