import pytest

from tests.harness.world import ONE, TWO

BANK = "remind me Friday at 2pm to call the bank"


async def times(world):
    return [f"{post.text} {post.at:%a %H:%M}" for post in await world.advance(days=6)]


async def test_undo_takes_it_back_and_can_itself_be_undone(world):
    receipt = await world.ask(BANK)
    await world.tap(receipt, "Undo")
    assert receipt.text == "Deleted: “call the bank”"
    assert (await world.ask("/tasks")).text == "You have no reminders."
    await world.tap(receipt, "Undo")
    assert await times(world) == ["⏰ call the bank Fri 14:00"]


@pytest.mark.parametrize(
    "words",
    [
        "cancel that",
        "Actually, cancel that please.",
        "/undo",
        "undo",
        "1",
        "delete my bank reminder",
        "cancel the reminder to call the bank",
        "stop reminding me to call the bank",
        "cancel my 2 pm reminder",
        "delete Friday's reminder",
        "stop reminding me",
        "/tasks delete 1",
        "/tasks Delete bank",
    ],
)
async def test_ways_to_cancel(world, words):
    await world.ask(BANK)
    assert (await world.ask(words)).text == "Deleted: “call the bank”"
    assert await times(world) == []
    assert world.model.requests == []


@pytest.mark.parametrize(
    ("words", "due"),
    [
        ("actually make it 3pm", "Fri 15:00"),
        ("move it to Thursday", "Thu 14:00"),
        ("no, change that to tomorrow at 8am", "Wed 08:00"),
        ("move my bank reminder to 4pm", "Fri 16:00"),
        ("no, Thursday", "Thu 14:00"),
        ("at 4pm instead", "Fri 16:00"),
        ("30 minutes earlier", "Fri 13:30"),
    ],
)
async def test_ways_to_move(world, words, due):
    await world.ask(BANK)
    assert (await world.ask(words)).text.startswith("Reminder changed: “call the bank”")
    assert await times(world) == [f"⏰ call the bank {due}"]
    assert world.model.requests == []


async def test_a_bare_time_after_a_receipt_is_offered_and_a_late_subject_is_taken(world):
    await world.ask("remind me tomorrow at 9")
    assert (await world.ask("to call the bank")).text.startswith("Reminder changed: “call the bank”")
    assert (await world.ask("4pm")).text == "Move “call the bank” to:"
    await world.ask("yes")
    assert await times(world) == ["⏰ call the bank Wed 16:00"]


async def test_a_move_can_be_undone(world):
    await world.ask(BANK)
    await world.tap(await world.ask("make it 3pm"), "Undo")
    assert await times(world) == ["⏰ call the bank Fri 14:00"]


async def test_that_is_the_latest_unless_the_reply_says_otherwise(world):
    first = await world.ask(BANK)
    await world.ask("remind me tomorrow at 9 to water the ferns")
    assert "ferns" in (await world.ask("make it 10am")).text
    assert "bank" in (await world.ask("cancel that", reply_to=first)).text
    assert await times(world) == ["⏰ water the ferns Wed 10:00"]


async def test_after_other_talk_that_is_confirmed_first(world):
    await world.ask(BANK)
    await world.ask("write me a limerick")
    assert (await world.ask("make it shorter")).text == "Quite so."
    question = await world.ask("cancel that")
    assert question.text.startswith("Delete this one?")
    await world.tap(question, "Leave it")
    assert await times(world) == ["⏰ call the bank Fri 14:00"]


@pytest.mark.parametrize(("answer", "left"), [("Yes, please", []), ("no", ["⏰ call the bank Fri 14:00"])])
async def test_yes_and_no_answer_a_question(world, answer, left):
    await world.ask(BANK)
    assert (await world.ask("never mind")).text.startswith("Delete this one?")
    await world.ask(answer)
    assert await times(world) == left


async def test_a_name_that_fits_two_gets_a_question(world):
    await world.ask(BANK)
    await world.ask("remind me tomorrow at 9 to call mum")
    question = await world.ask("cancel my call reminder")
    await world.tap(question, "1. call mum")
    assert await times(world) == ["⏰ call the bank Fri 14:00"]


async def test_deleting_all_waits_for_a_tap_and_spares_what_was_set_since(world):
    await world.ask(BANK)
    question = await world.ask("delete all my reminders")
    await world.ask("remind me tomorrow at 9 to call mum")
    await world.tap(question, "Delete all")
    assert question.text == "Deleted 1 reminder."
    assert await times(world) == ["⏰ call mum Wed 09:00"]


async def test_the_list_pauses_resumes_and_deletes_in_place(world):
    await world.ask("remind me every day at 11am to stretch")
    listing = await world.ask("what are my reminders?")
    assert "#1 stretch\nEvery day at 11:00, next today, Tue 12 Jan at 11:00 (UTC)" in listing.text
    await world.tap(listing, "Pause #1")
    assert "Paused: every day at 11:00" in listing.text
    assert await world.advance(days=2) == []
    await world.tap(listing, "Resume #1")
    assert [post.text for post in await world.advance(days=1)] == ["⏰ stretch"]
    await world.tap(listing, "Delete #1")
    assert await world.advance(days=2) == []


async def test_a_long_list_has_pages(world):
    for day in range(13, 23):
        await world.ask(f"remind me on January {day} to water the ferns")
    listing = await world.ask("/tasks")
    assert ("page 1 of 2" in listing.text, listing.text.count("ferns")) == (True, 8)
    await world.tap(listing, "Next")
    assert ("page 2 of 2" in listing.text, listing.text.count("ferns")) == (True, 2)


async def test_nobody_reaches_anothers_reminders(world):
    receipt = await world.ask(BANK)
    assert (await world.ask("/tasks", TWO)).text == "You have no reminders."
    assert "no reminder or task like" in (await world.ask("/tasks delete 1", TWO)).text
    own = await world.ask("hello", TWO)
    world.telegram.tap(TWO, own, receipt.buttons["Undo"])
    await world.settle()
    assert "bank" not in str(world.model.requests)
    assert await times(world) == ["⏰ call the bank Fri 14:00"]


async def edit(world, message, text):
    before = len(world.telegram.posts)
    world.telegram.push(edited_message=message | {"text": text, "edit_date": message["date"] + 5})
    await world.settle()
    return world.telegram.posts[before:]


async def test_an_edit_offers_an_update(world):
    message = world.telegram.say(ONE, BANK)
    await world.settle()
    [offer] = await edit(world, message, "remind me Friday at 4pm to call the vet")
    assert "“call the vet”, Fri 15 Jan at 16:00?" in offer.text
    assert "bank" in (await world.ask("/tasks")).text
    await world.tap(offer, "Update")
    assert await times(world) == ["⏰ call the vet Fri 16:00"]


async def test_only_the_newest_edit_counts_and_only_for_what_it_changed(world):
    message = world.telegram.say(ONE, "remind me Friday at 2pm to call the bnak")
    await world.settle()
    await world.ask("make it 5pm")
    [older] = await edit(world, message, "remind me Friday at 2pm to call the bnk")
    [newer] = await edit(world, message, BANK)
    await world.tap(newer, "Update")
    assert "out of date" in (await world.tap(older, "Update"))[0].text
    assert await times(world) == ["⏰ call the bank Fri 17:00"]


async def test_an_edit_is_never_a_fresh_request(world):
    request, chat = world.telegram.say(ONE, BANK), world.telegram.say(ONE, "hello")
    await world.settle()
    await world.ask("move my bank reminder to 3pm")
    assert await edit(world, request, BANK) == []
    assert await edit(world, chat, "hello there") == []
    [offer] = await edit(world, chat, "remind me at 5pm to stretch")
    assert list(offer.buttons) == ["Set it", "Leave it"]
    assert await times(world) == ["⏰ call the bank Fri 15:00"]


async def test_a_deleted_reminder_is_erased_after_a_day(world):
    await world.ask(BANK)
    receipt = await world.ask("cancel that")
    await world.advance(hours=25)
    [answer] = await world.tap(receipt, "Undo")
    assert "expired" in answer.text
