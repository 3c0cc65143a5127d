"""The promises of docs/delivery.md."""

import random
from datetime import timedelta

import aiohttp
import pytest
from aiohttp import web
from peewee import OperationalError

from bot.chat import door
from core.delivery import bookmarks, dispatcher
from core.delivery.pacing import Limit, Pace
from models.base import database
from models.files import StorageError
from tests.harness.postgres import only_sqlite
from tests.harness.slack_stand_in import Slack
from tests.harness.telegram import chat_json, refuse, user_json
from tests.harness.world import ONE, OWNER, START, TWO, until


def echo(request):
    return "Heard " + request["messages"][-1]["content"].rpartition("\n")[2]


def texts(posts, user=ONE):
    return [post.text for post in posts if post.chat == user]


def block(world, user):
    world.telegram.refusal = lambda _, args: (
        refuse(403, "Forbidden: blocked") if args.get("chat_id") == str(user) else None
    )


async def health(world):
    async with aiohttp.ClientSession() as session, session.get(f"{world.web}/healthz") as response:
        return response.status, (await response.json())["problems"]


async def test_a_reminder_is_pending_until_telegram_takes_it(world):
    await world.ask("remind me in 1 minute to stretch")
    world.telegram.faults = [500, 500]
    assert await world.advance(seconds=62) == []
    assert texts(await world.advance(seconds=1)) == ["⏰ stretch"]
    assert await world.advance(days=1) == []


async def test_a_throttled_message_waits_as_long_as_it_is_told(world):
    world.telegram.faults = [429]
    await world.tell("hello")
    [answer] = await world.advance(minutes=1)
    assert answer.at == START + timedelta(seconds=7)


async def test_an_unclear_send_is_repeated(world):
    world.telegram.faults = ["drop"]
    await world.tell("hello")
    await world.advance(minutes=5)
    assert texts(world.telegram.posts) == ["Quite so."] * 2


async def test_a_proxys_error_page_is_outlasted(world):
    world.telegram.refusal = lambda method, _: web.Response(status=502, text="<html>") if "send" in method else None
    await world.tell("hello")
    await world.advance(minutes=3)
    world.telegram.refusal = lambda *_: None
    assert texts(await world.advance(minutes=1)) == ["Quite so."]


async def test_a_blocked_bot_tells_the_owner_and_delivers_once_let_back_in(world):
    await world.with_owner()
    await world.ask("remind me in 1 minute to see the doctor")
    block(world, ONE)
    [notice] = await world.advance(days=20)
    assert (notice.chat, "can't reach P11" in notice.text, "doctor" in notice.text) == (OWNER, True, False)
    assert "Held for chats that I can't reach: 1" in (await world.ask("/status", OWNER)).text

    block(world, None)
    member = {"user": user_json(777), "status": "member"}
    change = {"chat": chat_json(ONE), "from": user_json(ONE), "date": 1, "old_chat_member": member}
    world.telegram.push(my_chat_member=change | {"new_chat_member": member})
    await world.settle()
    assert world.telegram.posts[-1].text == "⏰ see the doctor\n\nLate: this was due Tue 12 Jan at 10:01 (UTC)."


async def test_a_refused_reminder_is_shown_as_failed(world):
    await world.ask("remind me in 1 minute to stretch")
    world.telegram.faults = [400]
    assert "didn't arrive" in texts(await world.advance(minutes=1))[0]
    assert "⚠️ Failed" in (await world.ask("/tasks")).text


async def test_an_outage_shows_in_health_and_ends_in_one_reminder(world):
    await world.ask("remind me every 5 minutes to stretch")
    world.telegram.refusal = lambda method, _: refuse(502) if method == "sendMessage" else None
    await world.advance(minutes=32)
    assert (await health(world))[0] == 503
    world.telegram.refusal = lambda *_: None
    assert texts(await world.advance(minutes=2)) == [
        "⏰ stretch\n\nLate: this was due Tue 12 Jan at 10:05 (UTC), and 5 more times since."
    ]
    assert await health(world) == (200, [])


async def test_a_sent_reminder_is_not_sent_again_after_a_restart(world):
    await world.ask("remind me every day at 22:00 to lock up")
    assert len(await world.advance(hours=12, minutes=30)) == 1
    await world.restart()
    await world.advance(hours=1)
    assert len(world.telegram.showing("⏰")) == 1


async def test_missed_repeats_arrive_once_marked_late_and_keep_their_grid(world):
    await world.ask("remind me every 5 minutes to stretch")
    await world.restart(at=START + timedelta(hours=12, minutes=12))
    [late] = world.telegram.showing("⏰")
    assert late.text == "⏰ stretch\n\nLate: this was due Tue 12 Jan at 10:05 (UTC), and at least 99 more times since."
    assert [(post.text, f"{post.at:%H:%M}") for post in await world.advance(minutes=10)] == [
        ("⏰ stretch", "22:15"),
        ("⏰ stretch", "22:20"),
    ]


async def test_an_interval_does_not_drift(world):
    await world.ask("remind me every 15 minutes to stretch")
    world.telegram.faults = [429, None] * 96
    posts = await world.advance(hours=24, seconds=10)
    assert [post.at for post in posts] == [START + timedelta(minutes=15 * n, seconds=7) for n in range(1, 97)]


async def test_messages_written_while_down_are_handled_in_order_from_when_they_were_sent(world):
    world.model.otherwise = echo
    await world.kill()
    for text in ("one", "two", "remind me in 10 minutes to stretch", "four", "five", "six"):
        world.telegram.say(ONE, text)
    await world.restart(at=START + timedelta(minutes=4))
    receipt = "Reminder set: “stretch”\nToday, Tue 12 Jan at 10:10 (UTC)"
    assert texts(world.telegram.posts) == ["Heard one", "Heard two", receipt, "Heard four", "Heard five", "Heard six"]
    assert [post.at for post in await world.advance(hours=1)] == [START + timedelta(minutes=10)]


async def test_a_reminder_both_asked_for_and_due_while_down_arrives_late(world):
    await world.kill()
    world.telegram.say(ONE, "remind me in 10 seconds to stretch")
    await world.restart(at=START + timedelta(seconds=12))
    assert "Late" in world.telegram.showing("⏰ stretch")[0].text


async def test_a_slow_conversation_holds_up_only_itself(world):
    release = world.model.hang()
    world.telegram.say(ONE, "hello")
    world.telegram.say(ONE, "/tasks")
    await until(lambda: world.model.requests)
    world.telegram.say(TWO, "hello")
    await until(lambda: texts(world.telegram.posts, TWO))
    assert texts(world.telegram.posts) == []
    release.set()
    await world.settle()
    assert texts(world.telegram.posts) == ["Quite so.", "You have no reminders."]


async def test_a_reminder_goes_out_while_its_owners_turn_hangs_and_a_clock_jump_starts_nothing_twice(world):
    await world.ask("remind me in 1 hour to stretch")
    release = world.model.hang()
    world.telegram.say(ONE, "hello")
    await until(lambda: world.model.requests)
    world.clock.move_to(START + timedelta(hours=1))
    world.troth.dispatcher.wake()
    await until(lambda: world.telegram.showing("⏰ stretch"))
    release.set()
    await world.settle()
    assert (len(world.model.requests), len(world.telegram.showing("Quite so."))) == (1, 1)


async def test_an_update_delivered_twice_is_handled_once(world):
    update = world.telegram.push(message=world.telegram.message(ONE, "hello"))
    await world.settle()
    await world.kill()
    world.telegram.push(**update)
    await world.start()
    assert len(world.telegram.posts) == 1


async def test_sending_is_paced(unstarted):
    world = unstarted
    await world.start(paced=True, TELEGRAM_ALLOW=",".join(map(str, range(100, 140))))
    for user in [*range(100, 140), *[100] * 6]:
        world.telegram.say(user, "/tasks")
    await world.settle()
    assert len(world.telegram.posts) == 30
    await world.advance(seconds=20)
    times = [post.at for post in world.telegram.posts if post.chat == 100]
    assert len(world.telegram.posts) == 46
    assert all(later - earlier >= timedelta(seconds=2) for earlier, later in zip(times, times[3:], strict=False))


async def test_an_answer_does_not_queue_behind_everyones_reminders(unstarted):
    world, people = unstarted, range(100, 200)
    await world.start(TELEGRAM_ALLOW=",".join(map(str, people)))
    for user in people:
        world.telegram.say(user, "remind me in 1 minute to stretch")
    await world.settle()
    world.troth.channels["telegram"].pace = Pace(overall=[Limit(10, 1)])
    await world.jump(minutes=1)
    waiting = max(set(people) - {post.chat for post in world.telegram.showing("⏰")})
    world.telegram.say(waiting, "hello")
    await world.settle()
    assert texts(await world.advance(seconds=5), waiting) == ["⏰ stretch", "Quite so."]
    assert len(world.telegram.showing("⏰")) < 70
    await world.advance(seconds=6)
    assert sorted(post.chat for post in world.telegram.showing("⏰")) == [*people]


async def test_a_message_that_keeps_killing_troth_is_set_aside(world):
    await world.with_owner()
    world.telegram.say(ONE, "hello")
    for attempt in range(1, dispatcher.MOST_ATTEMPTS + 1):
        world.model.hang()
        await until(lambda: len(world.model.requests) == attempt)  # noqa: B023
        await world.kill()
        await world.start(settle=False)
    await world.settle()
    assert "couldn't finish" in texts(world.telegram.posts)[0]
    await world.tap(await world.ask("/status", OWNER), "Try those again")
    assert texts(world.telegram.posts)[1:] == ["Quite so."]


async def test_one_damaged_reminder_stalls_no_other(world):
    await world.ask("remind me in 1 minute to stretch")
    await world.ask("remind me in 2 minutes to drink water")
    world.sql("UPDATE task SET title = substr(title, 1, 2) WHERE number = 1")
    first, second = texts(await world.advance(minutes=5))
    assert ("reminder #1 is damaged" in first, second) == (True, "⏰ drink water")
    assert (await world.ask("/tasks")).text == "You have no reminders."
    assert (await world.ask("hello")).text == "Quite so."


async def test_a_damaged_reminder_spoils_one_turn_at_most(world):
    await world.ask("remind me tomorrow to stretch")
    world.sql("UPDATE task SET timing = title")
    assert "reminder #1 is damaged" in texts(await world.tell("hello"))[1]
    assert (await world.ask("hello")).text == "Quite so."


@only_sqlite
async def test_with_a_full_disk_nothing_is_acknowledged_and_nothing_is_lost(world):
    await world.troth.store.run(lambda: database.pragma("max_page_count", 1))
    world.telegram.say(ONE, "word " * 1500)
    await world.settle()
    assert (len(world.telegram.pending), world.telegram.posts) == (1, [])
    assert (await health(world))[0] == 503
    await world.troth.store.run(lambda: database.pragma("max_page_count", 10**6))
    assert texts(await world.advance(minutes=1)) == ["Quite so."]


@only_sqlite
async def test_a_disk_with_room_for_a_message_but_not_for_its_turn_does_not_get_it_set_aside(world):
    await world.ask("hello")
    release = world.model.hang()
    world.model.otherwise = world.model.script[0][1] = "word " * 800
    world.telegram.say(ONE, "go on")
    await until(lambda: world.model.hanging)
    await world.troth.store.run(lambda: database.pragma("max_page_count", 1))
    release.set()
    await world.settle()
    assert await world.advance(minutes=2) == []
    await world.troth.store.run(lambda: database.pragma("max_page_count", 10**6))
    assert texts(await world.advance(minutes=1))[0].startswith("word word")


async def test_a_statement_that_the_database_will_never_take_gets_its_message_set_aside(world, monkeypatch):
    monkeypatch.setattr(door, "let_in", lambda *_: database.execute_sql("SELECT nothing FROM nowhere"))
    await world.tell("hello")
    await world.advance(minutes=2)
    assert world.sql("SELECT state FROM inbox") == [("parked",)]


async def test_a_database_that_fails_during_a_start_is_named_as_the_cause(unstarted, monkeypatch):
    def fail(*_):
        raise OperationalError

    monkeypatch.setattr(bookmarks, "keep", fail)
    await unstarted.add(Slack)
    with pytest.raises(StorageError, match="Can't write to the database"):
        await unstarted.start()


@pytest.mark.parametrize("seed", range(4))
async def test_whatever_fails_and_restarts_everything_arrives_once_and_in_order(world, seed):
    chance = random.Random(seed)
    world.model.otherwise = echo
    said, set_for = {ONE: [], TWO: []}, {ONE: [], TWO: []}
    for step in range(40):
        user = chance.choice([ONE, TWO])
        match chance.choice(["say", "say", "remind", "fault", "wait", "down"]):
            case "say":
                said[user].append(f"Heard m{step}x")
                await world.tell(f"m{step}x", user)
            case "remind":
                set_for[user].append(f"⏰ r{step}x")
                await world.tell(f"remind me in {chance.randint(2, 300)} seconds to r{step}x", user)
            case "fault":
                world.telegram.faults += chance.choices([500, 502, 429, None], k=3)
            case "wait":
                await world.advance(seconds=chance.randint(1, 90))
            case "down":
                await world.restart(at=world.clock.now() + timedelta(seconds=chance.randint(0, 200)))
    await world.advance(hours=1)
    for user in (ONE, TWO):
        lines = [text.partition("\n")[0] for text in texts(world.telegram.posts, user)]
        assert [line for line in lines if line.startswith("Heard")] == said[user]
        assert sorted(line for line in lines if line.startswith("⏰")) == sorted(set_for[user])
