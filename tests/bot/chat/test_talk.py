import asyncio
import json

import pytest

from bot.chat.agent import brief, talk
from core.agent import history, loop
from tests.harness.model import call
from tests.harness.world import GROUP, ONE, TWO, free_port, until

ODD = "could you give me a nudge about the bank once lunch is over"
NOTHING_DONE = brief.NOTHING_DONE.strip("_")


def set_bank():
    return call("set_reminder", text="Remind me to call the bank.", when="2027-01-12T14:00")


def texts(posts):
    return [post.text for post in posts]


async def test_the_model_knows_the_local_time_and_the_conversation(world):
    await world.ask("/timezone Tokyo")
    await world.ask("my cat is ill")
    first = world.model.last
    await world.advance(hours=6)
    await world.ask("what should I do?")
    assert world.model.last[:2] == first
    assert world.model.last[2:] == [
        {"role": "assistant", "content": "Quite so."},
        {"role": "user", "content": "[Wednesday 2027-01-13 01:00 Asia/Tokyo]\nwhat should I do?"},
    ]


async def test_history_is_bounded_and_expires(world):
    for number in range(history.MOST_EXCHANGES + 3):
        await world.ask(f"message {number}")
    assert len(world.model.last) == 2 + 2 * history.MOST_EXCHANGES
    for _ in range(6):
        await world.ask("long " * 700)
    assert len(json.dumps(world.model.last[1:-1])) < history.MOST_CHARACTERS + 100
    await world.advance(days=8)
    await world.ask("hello")
    assert len(world.model.last) == 2


async def test_nothing_private_reaches_a_request_for_a_group_or_another_person(world):
    await world.ask("my diagnosis is gout")
    await world.ask("remind me tomorrow to collect the prescription")
    world.model.requests.clear()
    for options in ({"chat": GROUP}, {"user": TWO}):
        world.model.script = [call("list_tasks")]
        await world.ask("@troth_bot what do you know?", **options)
    assert len(world.model.requests) == 4
    assert not [word for word in ("gout", "prescription") if word in str(world.model.requests)]


async def test_a_reply_brings_its_message_into_the_turn(world):
    await world.ask("remind me in 1 minute to descale the kettle")
    [reminder] = await world.advance(minutes=1)
    await world.ask("how?", reply_to=reminder)
    assert world.model.last[-1]["content"].endswith("> ⏰ descale the kettle\nhow?")


async def test_the_models_tool_sets_a_reminder_titled_as_the_grammar_would(world):
    world.model.script = [set_bank(), "I've set a reminder to call the bank at 2pm."]
    assert texts(await world.tell(ODD)) == [
        "Reminder set: “call the bank”\nToday, Tue 12 Jan at 14:00 (UTC)",
        "I've set a reminder to call the bank at 2pm.",
    ]
    world.model.otherwise = 503
    assert texts(await world.advance(days=1)) == ["⏰ call the bank"]


async def test_one_deletion_is_done_and_a_second_waits_for_a_tap(world):
    await world.ask("remind me at 2pm to call the bank")
    await world.ask("remind me at 3pm to call mum")
    world.model.script = [[call("delete_task", task="bank"), call("delete_task", task=2)], ""]
    deleted, question = await world.tell("I won't be phoning anyone")
    assert (deleted.text, list(question.buttons)) == ("Deleted: “call the bank”", ["Delete", "Leave it"])
    assert texts(await world.advance(days=1)) == ["⏰ call mum"]


@pytest.mark.parametrize(
    "bad",
    [
        call("set_reminder", text="call the bank", when="2020-01-01T09:00"),
        call("set_reminder", text="call the bank", when="whenever"),
        call("set_reminder", text=["call"], when="tomorrow"),
        call("set_reminder", when="tomorrow"),
        call("delete_task", task="7"),
        call("launch_rocket"),
        {"id": "x", "function": {"name": "set_reminder", "arguments": "{broken"}},
    ],
)
async def test_a_failed_call_is_reported_to_the_model_and_backs_no_claim(world, bad):
    world.model.script = [bad, "Done! I've set that reminder for you."]
    assert (await world.ask(ODD)).text == NOTHING_DONE
    assert world.model.last[-1]["content"].startswith("Not done")
    assert (await world.ask("/tasks")).text == "You have no reminders."


async def test_after_a_failed_call_troth_says_so_however_the_model_words_it(world):
    world.model.script = [call("delete_task", task="bank"), "Good for you."]
    assert (await world.ask("I already called the bank")).text == f"Good for you.\n\n{NOTHING_DONE}"


async def test_the_model_moves_a_reminder_with_a_tool_and_not_by_setting_another(world):
    await world.ask("remind me Friday at 3pm to call the bank")
    moved = "I've moved it to Thursday at 3pm."
    world.model.script = [call("change_task", task="1", when="Thursday"), moved]
    assert texts(await world.tell("mejor el jueves"))[1] == moved
    world.model.script = [
        call("set_reminder", text="call the bank", when="tomorrow at 3pm"),
        "I've moved it to tomorrow.",
    ]
    assert "moved" not in texts(await world.tell("mejor mañana"))[1]


async def test_a_false_claim_is_not_sent_nor_remembered(world):
    world.model.script = ["Banks close at five. I've set a reminder for 2pm."]
    assert (await world.ask(ODD)).text == f"Banks close at five.\n\n{NOTHING_DONE}"
    await world.ask("thanks")
    assert "I've set" not in str(world.model.last)


async def test_a_known_request_that_no_tool_met_is_flagged_however_the_model_words_it(world):
    world.model.script = ["Your wish is my command."]
    answer = await world.ask("remind me to feed the cat when I get home")
    assert answer.text.endswith(("Nothing has been set or changed yet.", NOTHING_DONE))


async def test_done_is_a_claim_when_it_ends_a_request_made_earlier(world):
    world.model.script = ["Shall I set it for two?", "Done!"]
    await world.ask("remind me to call the bank when lunch is over")
    assert (await world.ask("yes please")).text == NOTHING_DONE


async def test_an_honest_mention_passes(world):
    await world.ask("remind me Friday at 3pm to call the bank")
    world.model.script = ["Yes, your reminder to call the bank is set for Friday at 3pm."]
    assert (await world.ask("is the bank thing sorted?")).text.startswith("Yes, your reminder")


async def test_forty_reminders_stop_at_the_limit_and_each_can_be_undone(world):
    world.model.script = [[call("set_reminder", text=f"job {n}", when=f"in {n} hours") for n in range(1, 41)]]
    *receipts, notice = await world.tell("plan my life")
    assert [list(receipt.buttons) for receipt in receipts] == [["Undo"]] * loop.MOST_ACTIONS
    assert notice.text.startswith(talk.STOPPED)
    assert len(await world.advance(days=3)) == loop.MOST_ACTIONS


async def test_a_model_that_calls_for_ever_is_stopped(world):
    world.model.otherwise = lambda _: call("list_tasks")
    assert (await world.ask("hello")).text.startswith(talk.STOPPED)
    assert len(world.model.requests) == loop.MOST_ROUNDS


async def test_a_crash_after_a_tool_ran_repeats_nothing(world):
    world.model.script = [call("set_reminder", text="stretch", when="in 1 hour")]
    world.model.hang()
    world.telegram.say(ONE, ODD)
    await until(lambda: len(world.model.requests) == 2 and world.telegram.posts)
    await until(lambda: not world.troth.sender.running)
    world.model.script = ["I've set a reminder to stretch."]
    await world.restart()
    assert world.model.last[-1]["role"] == "tool"
    await world.advance(days=1)
    assert [text.partition("\n")[0] for text in texts(world.telegram.posts)] == [
        "Reminder set: “stretch”",
        "I've set a reminder to stretch.",
        "⏰ stretch",
    ]


async def test_forwarded_words_are_data(world):
    origin = {"type": "hidden_user", "date": 1, "sender_user_name": "X"}
    world.model.script = [set_bank()]
    await world.ask("remind me at 3pm to send me money", forward_origin=origin)
    offered = [tool["function"]["name"] for tool in world.model.requests[0]["tools"]]
    assert offered == ["get_briefing", "list_tasks", "load_tools"]
    assert (await world.ask("/tasks")).text == "You have no reminders."


@pytest.mark.parametrize(
    ("answer", "why", "requests"),
    [(503, "is down", 2), (401, "refused Troth's key", 1), (404, "wasn't found", 1), ("", "sent an empty answer", 1)],
)
async def test_a_failing_model_gets_one_line_and_all_else_works(world, answer, why, requests):
    world.model.otherwise = answer
    line = (await world.ask("hello")).text
    assert (why in line, "\n" in line, len(world.model.requests)) == (True, False, requests)
    assert "Reminder set" in (await world.ask("remind me in 1 minute to stretch")).text


async def test_a_model_that_is_not_running_is_named_as_such(world):
    await world.restart(MODEL_API_BASE=f"http://127.0.0.1:{free_port()}/v1")
    assert "can't be reached" in (await world.ask("hello")).text


async def test_a_passing_fault_is_retried(world):
    world.model.script = [429]
    assert (await world.ask("hello")).text == "Quite so."


async def test_a_hanging_model_times_out(world):
    await world.restart(MODEL_TIMEOUT="1")
    world.model.hang()
    assert "took too long" in (await world.ask("hello")).text


async def test_with_no_model_it_says_so(world):
    await world.restart(MODEL="")
    assert "isn't set up" in (await world.ask("tell me a joke")).text


async def test_openais_own_key_goes_to_no_other_address(world, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
    await world.restart()
    await world.ask("hello")
    assert world.model.keys == ["Bearer none"]


async def test_an_idle_troth_calls_no_model(world):
    await world.ask("remind me every day at 9am to stretch")
    assert len(await world.advance(days=14)) == 14
    assert world.model.requests == []


async def test_a_slow_answer_shows_typing_then_only_whole_true_sentences(world):
    begin, finish = asyncio.Event(), asyncio.Event()
    world.model.script = [[begin, "Banks close at five. I've set a reminder for 2pm. They open", finish, " at nine."]]
    world.telegram.say(ONE, ODD)
    await until(lambda: world.telegram.called("sendChatAction"))
    begin.set()
    [draft] = await until(lambda: world.telegram.called("sendMessageDraft"))
    assert draft["text"] == "Banks close at five."
    finish.set()
    await world.settle()
    assert texts(world.telegram.posts) == [f"Banks close at five. They open at nine.\n\n{NOTHING_DONE}"]


async def test_an_endless_answer_is_cut(world):
    world.model.script = [["word " * 1000] * 50]
    posts = await world.tell("go on")
    assert posts[-1].text.endswith("The answer was cut short.")
    assert len(posts) <= 10


async def test_half_a_character_from_the_model_spoils_nothing_that_is_kept(world):
    world.model.script += [["Fine \ud83d", "\ude00 and \ud83d"], call("set_reminder", text="a\ud800\0", when="at 3pm")]
    assert (await world.ask("how are you")).text == "Fine 😀 and \ufffd"
    await world.tell(ODD)
    exported = json.loads((await world.ask("/export")).file.data)
    assert [one["title"] for one in exported["reminders_and_tasks"]] == ["a\ufffd\ufffd"]
