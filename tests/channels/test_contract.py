"""The promises that hold on every channel, each through its real library and a stand-in for its service."""

import importlib

import pytest

from tests.harness.stand_in import Upload
from tests.harness.world import until

STAND_INS = {"terminal": "Terminal", "telegram": "Telegram", "slack": "Slack", "whatsapp": "WhatsApp", "email": "Email"}
# The terminal has one user, and no service to refuse them.
services = pytest.mark.parametrize("far", [name for name in STAND_INS if name != "terminal"], indirect=True)


@pytest.fixture(params=STAND_INS)
async def far(request, unstarted):
    module = importlib.import_module(f"tests.harness.{request.param}_stand_in")
    far = await unstarted.add(getattr(module, STAND_INS[request.param]))
    await unstarted.start()
    return far


async def test_a_message_gets_one_reply(far):
    assert (await far.ask("hello")).text == "Quite so."
    assert far.world.model.last[-1]["content"].endswith("]\nhello")


async def test_a_reminder_arrives_word_for_word_and_on_time(far):
    words = "ask R&D for *all* of <b>v2_final_copy</b> in /tasks 🙂"
    assert words in (await far.ask(f"remind me in 10 minutes to {words}")).text
    await far.world.advance(minutes=9, seconds=59)
    assert not far.showing("⏰")
    await far.world.advance(seconds=1)
    assert [seen.text for seen in far.showing("⏰")] == [f"⏰ {words}"]
    assert not far.world.model.requests


async def test_a_button_works_after_a_restart(far):
    receipt = await far.ask("remind me in 10 minutes to stretch")
    assert list(receipt.buttons) == ["Undo"]
    await far.world.restart()
    await far.tap(receipt, "Undo")
    await far.world.advance(minutes=11)
    assert far.showing("Deleted")
    assert not far.showing("⏰")


async def test_many_buttons_can_each_be_chosen(far):
    for minutes in (10, 20, 30):
        await far.ask(f"remind me in {minutes} minutes to check pot {minutes}")
    listing = await far.ask("/tasks")
    assert len(listing.buttons) == 6
    await far.tap(listing, "Delete #2")
    await far.world.advance(minutes=31)
    assert [seen.text for seen in far.showing("⏰")] == ["⏰ check pot 10", "⏰ check pot 30"]


async def test_a_long_answer_arrives_whole_and_in_order(far):
    words = [f"w{number}😀" for number in range(3_000)]
    far.world.model.script.append(" ".join(words))
    assert " ".join(seen.text for seen in await far.tell("go on")).split() == words


async def test_a_message_delivered_twice_is_handled_once(far):
    message = await far.write("hello")
    await far.world.settle()
    await far.repeat(message)
    await far.world.restart()
    await far.repeat(message)
    await far.ask("hello")  # the same words in a new message are a new message
    assert (len(far.seen), len(far.world.model.requests)) == (2, 2)


async def test_a_kill_between_storing_and_replying_loses_nothing(far):
    far.world.model.hang()
    await far.write("hello")
    await until(lambda: far.world.model.hanging)
    await far.world.restart()
    await far.world.advance(minutes=6)
    assert [seen.text for seen in far.seen] == ["Quite so."]


async def test_what_was_written_while_troth_was_down_is_handled_in_order(far):
    await far.ask("hello")
    await far.world.kill()
    for number in range(3):
        await far.world.jump(seconds=10)
        await far.write(f"remind me in 1 hour to do thing {number}")
    await far.world.jump(minutes=30)
    await far.world.start()
    await far.world.advance(minutes=30)
    assert [seen.text for seen in far.showing("⏰")] == [f"⏰ do thing {number}" for number in range(3)]


async def test_what_waits_at_a_start_is_not_read_before_its_channel_has_started(far):
    far.world.model.hang()
    await far.write("hello")
    await until(lambda: far.world.model.hanging)
    kind, steps = type(far.world.troth.channels[far.name]), []
    await far.world.kill()

    async def start_slowly(channel, port, start=kind.start):
        for _ in range(5):
            await port.bookmarks(far.name)
        await start(channel, port)
        steps.append("start")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kind, "start", start_slowly)
        patch.setattr(kind, "read", lambda *given, read=kind.read: steps.append("read") or read(*given))
        await far.world.start()
    await far.world.advance(minutes=6)
    assert (steps[:2], [seen.text for seen in far.seen]) == (["start", "read"], ["Quite so."])


async def test_a_send_is_tried_again_soon_after_the_clock_is_put_back(far):
    await far.world.jump(hours=2)
    far.faults.append("down")
    assert await far.tell("hello") == []
    await far.world.jump(hours=-1)
    await far.world.advance(seconds=5)
    assert [seen.text for seen in far.seen] == ["Quite so."]


async def test_a_reminder_outlasts_an_outage(far):
    await far.ask("remind me in 1 minute to stretch")
    far.faults += ["down"] * 3
    await far.world.advance(minutes=3)
    assert not far.faults
    assert len(far.showing("⏰ stretch")) == 1


@services
async def test_a_rate_limit_is_waited_out(far):
    far.faults.append("busy")
    assert await far.tell("hello") == []
    await far.world.advance(minutes=2)
    assert [seen.text for seen in far.seen] == ["Quite so."]


@services
async def test_a_send_that_got_no_answer_is_repeated_only_where_nobody_can_look(far):
    await far.ask("remind me in 1 minute to stretch")
    far.faults.append("unanswered")
    await far.world.advance(minutes=10)
    assert len(far.showing("⏰ stretch")) == (1 if far.name in ("slack", "whatsapp") else 2)


@services
async def test_a_permanent_refusal_is_not_hammered_and_loses_nothing(far):
    await far.ask("remind me in 1 minute to stretch")
    far.faults += ["refused"] * 5
    await far.world.advance(minutes=10)
    assert (len(far.faults), far.showing("⏰")) == (4, [])
    far.faults.clear()
    await far.tell("hello")
    assert len(far.showing("⏰ stretch")) == 1


@services
async def test_a_stranger_gets_a_line_at_most_and_no_model(far):
    for text in ("hello", "remind me in 1 minute to stretch", "/tasks"):
        await far.tell(text, far.stranger)
    await far.world.advance(minutes=2)
    assert [seen.text[:26] for seen in far.seen] == ([] if far.name == "email" else ["This assistant is private."])
    assert not far.world.model.requests


@services
async def test_a_code_lets_a_stranger_in(far):
    assert "Welcome" in (await far.ask(await far.world.owner_code(), far.stranger)).text
    assert (await far.ask("hello", far.stranger)).text == "Quite so."


@services
async def test_one_persons_reminders_are_not_anothers(far):
    await far.ask("remind me in 1 hour to buy the ring")
    assert "ring" not in (await far.ask("/tasks", far.other)).text


async def test_a_forged_message_does_nothing(far):
    await far.forge("remind me in 1 minute to pay the forger")
    await far.world.advance(minutes=6)
    assert (far.seen, far.world.model.requests) == ([], [])


async def test_nothing_that_was_said_is_on_disk_in_the_clear(far):
    await far.ask("remind me in 1 hour to feed the quokka")
    await far.ask("what does a quokka eat?")
    assert b"quokka" not in far.world.stored_bytes()


async def test_a_file_is_read_into_the_turn(far):
    await far.ask("what is the total?", file=Upload("bill.csv", "text/csv", "item;price\ncafé;4\n".encode()))
    assert "café;4" in far.world.model.last[-1]["content"]


async def test_an_oversized_file_is_refused_with_the_cause(far):
    assert "2 MB" in (await far.ask("read this", file=Upload("big.txt", "text/plain", b"word\n" * 500_000))).text
    assert not far.world.model.requests


async def test_a_voice_note_is_heard_and_a_reminder_spoken(far):
    await far.world.restart(TRANSCRIPTION_MODEL="openai/ears", SPEECH_MODEL="openai/mouth")
    await far.ask("speak my reminders")
    far.world.model.heard = "remind me in 1 minute to stretch"
    await far.ask("", file=Upload("note.ogg", "audio/ogg", b"OggS" + bytes(60), is_voice=True))
    await far.world.advance(minutes=1)
    assert far.showing("⏰ stretch")
    assert far.seen[-1].file.data.startswith(b"OggS")
