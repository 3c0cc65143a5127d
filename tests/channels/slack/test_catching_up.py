"""What was written while Troth wasn't listening."""

import random
from datetime import timedelta

import pytest

from tests.harness.slack import BOT, CHANNEL, ONE, TWO, direct
from tests.harness.slack_stand_in import Slack
from tests.harness.world import until


def asked(slack):
    return [request["messages"][-1]["content"].rpartition("\n")[2] for request in slack.world.model.requests]


async def test_new_direct_chats_channels_and_threads_are_all_read(either):
    either.api.page = 2
    await either.command("remind us in 1 minute to stretch", chat=CHANNEL)
    await either.world.advance(minutes=1)
    [reminder], [answer] = either.showing("⏰"), await either.mention("hello")
    others = await either.post("a thread of our own", TWO, CHANNEL)
    await either.world.advance(hours=1)
    await either.world.restart()
    await either.world.kill()
    await either.world.jump(days=2)
    either.compose("first words", TWO)
    either.compose(f"<@{BOT}> in a new channel", chat="G5")
    either.compose("chatter", chat=CHANNEL)
    either.compose("a follow-up", chat=CHANNEL, thread=answer.thread)
    either.compose("snooze 1 hour", chat=CHANNEL, thread=reminder.ts)
    either.compose("more chatter", chat=CHANNEL, thread=others["ts"])
    either.compose(f"<@{BOT}> in our thread", chat=CHANNEL, thread=others["ts"])
    await either.world.start()
    assert sorted(asked(either)) == ["a follow-up", "first words", "hello", "in a new channel", "in our thread"]
    assert either.showing("Snoozed")


async def test_a_thread_is_followed_when_its_root_is_too_old_to_be_read_but_not_for_ever(slack):
    [answer] = await slack.mention("hello")
    await slack.world.kill()
    await slack.world.jump(days=10)
    slack.compose("still there?", chat=CHANNEL, thread=answer.thread)
    await slack.world.start()
    assert asked(slack) == ["hello", "still there?"]
    await slack.world.jump(days=31)
    await slack.world.restart()
    slack.api.calls.clear()
    await slack.world.restart()
    assert slack.api.called("conversations.replies") == []


async def test_a_gap_between_connections_is_read(slack):
    await slack.hang_up()
    await slack.world.settle()
    await slack.write("hello")
    await slack.world.advance(seconds=1)
    assert asked(slack) == ["hello"]


async def test_a_message_that_could_not_be_stored_is_read_without_slack_sending_it_again(either, monkeypatch):
    await either.ask("hello")
    tried = []

    async def full(*_):
        tried.append(True)
        raise OSError

    with monkeypatch.context() as patch:
        patch.setattr(either.world.troth, "accept", full)
        await either.send("events_api", either.callback(either.compose("meanwhile")))
        await until(lambda: tried)
        await either.world.advance(minutes=10)
    await either.world.advance(minutes=1)
    assert asked(either) == ["hello", "meanwhile"]


async def test_a_clock_that_is_ahead_of_slacks_loses_nothing(slack):
    clock = slack.world.clock
    slack.api.now = lambda: clock.now() - timedelta(hours=1)
    await slack.world.jump(hours=2)
    await slack.ask("hello")
    await slack.world.restart()
    await slack.world.kill()
    await slack.write("missed")
    await slack.world.start()
    assert asked(slack) == ["hello", "missed"]


@pytest.mark.parametrize("hours", [-1, 1])
async def test_a_tap_keeps_its_place_whatever_troths_clock_says(slack, hours):
    clock = slack.world.clock
    slack.api.now = lambda: clock.now() + timedelta(hours=hours)
    receipt, release = await slack.ask("/note milk"), slack.world.model.hang()
    await slack.write("hello")
    await slack.write("/notes 1")
    await slack.press(receipt, "Undo")
    await slack.write("/notes")
    release.set()
    await slack.world.settle()
    assert (slack.seen[-2].text.endswith("milk"), slack.seen[-1].text[:17]) == (True, "You have no notes")


async def test_nothing_from_before_the_first_start_is_taken(unstarted):
    slack = await unstarted.add(Slack)
    slack.compose("long ago")
    await unstarted.jump(seconds=1)
    await unstarted.start()
    await unstarted.restart()
    assert slack.seen == []


async def test_what_the_inbox_has_forgotten_is_not_handled_again(either):
    await either.ask("hello")
    await either.world.jump(days=7, minutes=1)
    await either.world.restart()
    assert asked(either) == ["hello"]


async def test_an_edit_made_meanwhile_is_an_edit(slack):
    event = await slack.write("remind me at 3pm to call")
    await slack.world.settle()
    await slack.world.kill()
    await slack.edit(event, "remind me at 4pm to call")
    await slack.edit(slack.compose("remind me at 5pm to wlak"), "remind me at 5pm to walk")
    answers = await slack.answers(slack.world.start())
    assert [seen.text[:20] for seen in answers] == ["You edited your mess", "Reminder set: “walk”"]


async def test_a_rate_limit_is_obeyed_even_when_new_messages_come(slack):
    await slack.world.kill()
    await slack.write("missed", TWO)
    slack.api.calls.clear()
    slack.api.next["conversations.history"] = [429]
    await slack.world.start()
    await slack.ask("live")
    await slack.world.advance(seconds=6)
    assert len(slack.api.called("conversations.history")) == 1
    await slack.world.advance(seconds=1)
    assert asked(slack) == ["live", "missed"]


async def test_many_chats_are_read_at_slacks_pace_but_one_that_is_written_in_goes_first(slack):
    await slack.world.kill()
    slack.api.chats |= {f"D{number}": [] for number in range(100, 160)}
    await slack.write("missed")
    slack.api.calls.clear()
    await slack.world.start()
    assert (len(slack.api.called("conversations.history")), asked(slack)) == (45, [])
    await slack.tell("live")
    assert asked(slack) == ["missed", "live"]
    await slack.world.advance(minutes=1)
    assert len(slack.api.called("conversations.history")) == len(slack.api.chats)


@pytest.mark.parametrize("method", ["users.conversations", "conversations.history"])
async def test_the_bookmark_stays_until_everything_is_read(slack, method):
    await slack.world.kill()
    await slack.write("missed")
    await slack.world.jump(hours=1)
    slack.api.always[method] = 503
    await slack.world.start()
    await slack.world.restart()
    slack.api.always.clear()
    await slack.world.advance(minutes=1)
    assert asked(slack) == ["missed"]


async def test_one_chats_trouble_holds_up_no_other(slack):
    await slack.world.kill()
    await slack.write("one")
    await slack.write("two", TWO)
    slack.api.next["conversations.history"] = [503]
    await slack.world.start()
    assert asked(slack) == ["two"]
    await slack.world.advance(seconds=1)
    assert asked(slack) == ["two", "one"]


async def test_a_round_that_ends_during_the_next_gap_does_not_cover_it(slack):
    await slack.ask("hello")
    slack.api.always["users.conversations"] = 503
    await slack.world.restart()
    slack.api.always["apps.connections.open"] = 503
    await slack.hang_up()
    await slack.tell("missed")
    await slack.world.jump(hours=1)
    del slack.api.always["users.conversations"]
    await slack.world.advance(minutes=1)
    slack.api.always.clear()
    await slack.world.advance(minutes=1)
    assert asked(slack) == ["hello", "missed"]


async def test_history_that_makes_no_sense_keeps_out_no_other_message(slack):
    await slack.world.kill()
    slack.compose("chatter", chat=CHANNEL, latest_reply="never")
    await slack.write("missed")
    await slack.world.start()
    await slack.mention("live")
    assert asked(slack) == ["missed", "live"]


async def test_chats_that_were_heard_from_are_read_though_slack_will_not_list_them(slack):
    await slack.ask("hello")
    await slack.world.kill()
    slack.api.always["users.conversations"] = "missing_scope"
    await slack.write("missed")
    await slack.world.start()
    assert asked(slack) == ["hello", "missed"]


async def test_through_any_run_of_outages_each_message_gets_one_turn(slack):
    chance, written = random.Random(7), []
    for number in range(40):
        chat = chance.choice([direct(ONE), CHANNEL])
        written.append(await slack.post(f"<@{BOT}> item {number}", chat=chat))
        await slack.world.jump(minutes=chance.choice([0, 1, 90]))
        match chance.randrange(6):
            case 0:
                await slack.world.kill()
            case 1 | 2 if not slack.world.troth:
                await slack.world.start()
            case 3 if slack.is_connected:
                await slack.hang_up()
            case 4:
                await slack.repeat(chance.choice(written))
    await slack.world.restart()
    assert sorted(asked(slack)) == sorted(f"item {number}" for number in range(40))
