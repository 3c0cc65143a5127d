from datetime import timedelta

import pytest

from tests.harness.world import GROUP, ONE, OWNER, START, STRANGER, TWO, until


async def two_reminders(world):
    await world.ask("remind me in 1 minute to stretch")
    await world.ask("remind me in 2 minutes to drink water")
    return await world.advance(minutes=2)


async def test_a_typed_label_answers_the_only_open_card_and_takes_its_buttons(world):
    await world.ask("remind me in 1 minute to stretch")
    [reminder] = await world.advance(minutes=1)
    assert (await world.ask("done!")).text == "✅ Done: stretch"
    assert reminder.buttons == {}


async def test_a_number_answers_the_card_replied_to(world):
    first, _ = await two_reminders(world)
    assert (await world.ask("2", reply_to=first)).text.startswith("Snoozed: “stretch”")


async def test_with_several_open_it_asks_which(world):
    await two_reminders(world)
    question = await world.ask("Done")
    assert list(question.buttons) == ["Done: drink water", "Done: stretch"]
    assert (await world.ask("2")).text == "✅ Done: stretch"
    assert (await world.ask("done")).text == "✅ Done: drink water"


async def test_a_number_after_chat_is_chat(world):
    await world.ask("remind me tomorrow to stretch")
    await world.ask("give me three names for a cat")
    assert (await world.ask("1")).text == "Quite so."
    assert "stretch" in (await world.ask("/tasks")).text


@pytest.mark.parametrize("word", ["undo", "undo that"])
async def test_a_label_after_chat_is_confirmed_first(world, word):
    await world.ask("remind me tomorrow to stretch")
    await world.ask("rewrite my poem")
    assert (await world.ask(word)).text == "Do you mean “Undo: stretch”?"
    assert (await world.ask("yes")).text == "Deleted: “stretch”"


@pytest.mark.parametrize(
    ("between", "asks"), [("/activity read", False), ("/web logout", True), ("/tasks", False), ("/tasks 1", False)]
)
async def test_undo_does_not_reach_past_a_change_that_has_none(world, between, asks):
    await world.ask("remind me tomorrow to pay the rent")
    await world.ask(between)
    assert (await world.ask("/undo")).text.startswith("The last thing that you did has no Undo" if asks else "Deleted")


async def test_a_number_is_confirmed_where_it_could_be_a_tasks_own(world):
    for words in ("stretch", "rest"):
        await world.ask(f"remind me tomorrow to {words}")
    await world.ask("/tasks")
    assert (await world.ask("2")).text == "Do you mean “Delete no. 1”?"


async def test_made_up_button_data_does_nothing(world):
    receipt = await world.ask("remind me tomorrow to stretch")
    card = receipt.buttons["Undo"].partition(".")[0]
    for data in (f"{card}.7", f"{card}.-1", "' OR 1=1 --", ""):
        world.telegram.tap(ONE, receipt, data)
    await world.settle()
    assert "stretch" in (await world.ask("/tasks")).text
    assert len(world.telegram.called("answerCallbackQuery")) == 4


async def test_a_groups_card_works_for_any_member_but_no_stranger(world):
    await world.ask("@troth_bot remind me in 1 minute to order lunch", chat=GROUP)
    [reminder] = await world.advance(minutes=1)
    await world.tap(reminder, "Done", STRANGER)
    assert reminder.text == "⏰ order lunch"
    await world.tap(reminder, "Done", TWO)
    assert reminder.text == "✅ Done: order lunch (P12)"


async def test_a_question_in_a_group_is_for_the_one_asked(world):
    question = await world.ask("@troth_bot remind me to order lunch", chat=GROUP)
    assert (await world.ask("noon", TWO, chat=GROUP, reply_to=question)).text == "Quite so."
    assert "at 13:00" in (await world.ask("1pm", chat=GROUP, reply_to=question)).text


async def test_a_deleted_card_is_answered_in_a_new_message(world):
    receipt = await world.ask("remind me tomorrow to stretch")
    world.telegram.posts.remove(receipt)
    [answer] = await world.tap(receipt, "Undo")
    assert answer.text == "Deleted: “stretch”"


async def test_help_leads_with_plain_words_and_a_slip_gets_a_hint(world):
    text = (await world.ask("/start")).text
    assert text.index("remind me Friday") < text.index("/")
    assert "/people" not in text
    assert (await world.ask("/task")).text == "I don't know /task. Did you mean /tasks?"
    assert (await world.ask("/undo")).text == "There is nothing to undo."


@pytest.mark.parametrize(("words", "answer"), [("cancel that", "Deleted: “call the bank”"), ("done", "Quite so.")])
async def test_what_was_typed_while_down_is_not_about_a_reminder_that_came_later(world, words, answer):
    await world.ask("remind me every day at 11am to take my pills")
    await world.ask("remind me Friday at 3pm to call the bank")
    await world.kill()
    world.telegram.say(ONE, words)
    world.telegram.faults = [500]
    await world.restart(at=START + timedelta(hours=2))
    await world.advance(minutes=1)
    assert sorted(post.text.partition("\n")[0] for post in world.telegram.posts[2:]) == [answer, "⏰ take my pills"]


async def test_a_number_meant_for_the_model_lets_no_stranger_in(world):
    await world.with_owner()
    release = world.model.hang()
    world.telegram.say(OWNER, "dinner idea?")
    await until(lambda: world.model.requests)
    world.telegram.say(STRANGER, "hello")
    await until(lambda: world.telegram.showing("Someone I don't know"))
    release.set()
    await until(lambda: world.telegram.showing("Quite so."))
    await world.settle()
    assert (await world.ask("1", OWNER)).text == "Quite so."
    await world.tell("hello", 98)
    assert (await world.ask("1", OWNER)).text == "Do you mean “Approve: P98”?"


@pytest.mark.parametrize("label", ["Change time", "Change words"])
async def test_a_question_about_a_task_does_not_swallow_what_follows(world, label):
    await world.ask("remind me tomorrow to stretch")
    await world.tap(await world.ask("/tasks 1"), label)
    assert (await world.ask("remind me at 5pm to call mum")).text.startswith("Reminder set: “call mum”")
    await world.tap(await world.ask("/tasks"), "Delete #1")
    assert (await world.ask("hello")).text.startswith("Quite so.")
