import itertools
import json

import aiohttp
import pytest

from tests.harness.telegram import BOT, TOKEN, refuse
from tests.harness.world import GROUP, ONE, OWNER, TWO, until

SECRET = {"X-Telegram-Bot-Api-Secret-Token": "hook-secret"}
WEBHOOK = {"TELEGRAM_WEBHOOK_SECRET": "hook-secret", "PUBLIC_URL": "https://troth.example/"}


async def deliver(world, body, headers=SECRET):
    data = body if isinstance(body, bytes) else json.dumps(body)
    async with aiohttp.ClientSession() as web, web.post(f"{world.web}/hooks/telegram", data=data, headers=headers) as r:
        return r.status


async def test_it_publishes_its_menu_and_never_drops_the_backlog(world):
    [menu] = await until(lambda: world.telegram.called("setMyCommands"))
    assert {"remind", "tasks", "timezone", "people", "help"} <= {c["command"] for c in json.loads(menu["commands"])}
    assert world.telegram.called("deleteWebhook") == [{}]
    assert "callback_query" in world.telegram.called("getUpdates")[0]["allowed_updates"]


async def test_update_ids_may_start_again_lower(world):
    await world.ask("hello")
    world.telegram._arrived.set()  # the poll comes back empty, as it does through a quiet week
    polls = len(world.telegram.called("getUpdates"))
    await until(lambda: len(world.telegram.called("getUpdates")) > polls)
    assert "offset" not in world.telegram.called("getUpdates")[-1]
    world.telegram.ids = itertools.count(5)
    assert (await world.ask("hello again")).text == "Quite so."


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("lunch anyone?", 0),
        ("remind me at 3pm to stretch", 0),
        ("ask @troth_bot_two or x@troth_bot", 0),
        ("/tasks@other_bot", 0),
        ("/roll", 0),
        ("@Troth_Bot, lunch?", 1),
        ("lunch, @troth_bot?", 1),
        ("/tasks@troth_bot", 1),
        ("/tasks", 1),
    ],
)
async def test_in_a_group_it_answers_only_when_addressed(world, text, answers):
    assert len(await world.tell(text, chat=GROUP)) == answers


async def test_in_a_group_it_replies_to_the_asker_and_hears_replies(world):
    question = world.telegram.say(ONE, "@troth_bot lunch?", chat=GROUP)
    await world.settle()
    [answer] = world.telegram.posts
    assert answer.reply_to == question["message_id"]
    assert (await world.ask("why?", TWO, chat=GROUP, reply_to=answer)).text == "Quite so."


async def test_a_post_on_behalf_of_a_chat_is_nobodys(world):
    assert await world.tell("/tasks", chat=GROUP, sender_chat={"id": GROUP, "type": "supergroup"}) == []


async def test_a_reminder_lands_in_its_topic_after_a_restart(world):
    receipt = await world.ask("@troth_bot remind me in 5 minutes to ship", chat=GROUP, thread=23)
    await world.restart()
    [reminder] = await world.advance(minutes=5)
    assert (receipt.thread, reminder.chat, reminder.thread) == (23, GROUP, 23)


async def test_neither_a_topics_opening_nor_a_reply_thread_is_mistaken(world):
    opening = world.telegram.message(ONE, None, chat=GROUP, forum_topic_created={"name": "T", "icon_color": 1})
    assert await world.tell("lunch?", chat=GROUP, thread=23, reply_to=opening | {"from": BOT}) == []
    assert (await world.ask("@troth_bot lunch?", chat=GROUP, message_thread_id=55)).thread is None


async def test_when_its_topic_is_gone_a_reminder_goes_to_the_group(world):
    await world.ask("@troth_bot remind me in 5 minutes to ship", chat=GROUP, thread=23)
    gone = "Bad Request: message thread not found"
    world.telegram.refusal = lambda _, args: refuse(400, gone) if "message_thread_id" in args else None
    assert [(post.chat, post.thread) for post in await world.advance(minutes=5)] == [(GROUP, None)]


@pytest.mark.parametrize("learnt_from", ["a notice", "a refusal"])
async def test_reminders_follow_a_group_to_its_new_id(world, learnt_from):
    new = -1001234567890123
    await world.ask("@troth_bot remind me in 5 minutes to ship", chat=GROUP)
    await world.ask("@troth_bot remind me in 9 minutes to rest", chat=new)
    if learnt_from == "a notice":
        await world.tell(None, chat=GROUP, migrate_to_chat_id=new)
    else:
        world.telegram.refusal = lambda _, a: (
            refuse(400, migrate_to_chat_id=new) if a.get("chat_id") == str(GROUP) else None
        )
    assert [(post.chat, post.text) for post in await world.advance(minutes=5)] == [(new, "⏰ ship")]
    assert [(post.chat, post.text) for post in await world.advance(minutes=5)] == [(new, "⏰ rest")]


async def test_markdown_becomes_entities_counted_in_utf16(world):
    world.model.script = ["👩‍👩‍👧 **bold** and `a<b>`, [site](https://troth.example) [bad](tg://user?id=1)"]
    answer = await world.ask("hello")
    assert (answer.styled("bold"), answer.styled("code"), answer.styled("text_link")) == (["bold"], ["a<b>"], ["site"])


async def test_a_code_block_is_not_split(world):
    prose, code = "Some words here. " * 230, "\n".join(f"    line_{n:03} = {n}" for n in range(32))
    world.model.script = [f"{prose}\n\n```python\n{code}\n```"]
    first, second = await world.tell("hello")
    assert (first.text, second.styled("pre")) == (prose.strip(), [code])


async def test_a_refused_part_alone_is_resent_as_clean_text_in_order(world):
    world.model.script = ["\n\n".join(f"**Point {n}** is `x{n}` & <more>, " + "so on " * 25 for n in range(100))]
    world.telegram.faults = [None, 400, None, 502]
    await world.tell("hello")
    await world.advance(seconds=5)
    posts = world.telegram.posts
    assert [bool(post.entities) for post in posts] == [True, False, True, True, True]
    whole = "\n\n".join(post.text for post in posts)
    assert whole == "\n\n".join(f"Point {n} is x{n} & <more>, " + ("so on " * 25).strip() for n in range(100))


@pytest.mark.parametrize(
    ("content", "answer"),
    [
        ({"text": "  "}, "didn't find any text"),
        ({}, "didn't find any text"),
        ({"text": "x" * 100_000}, "too long"),
        ({"text": "\x00\x1b\ud83d\xff"}, "Quite so."),
        ({"voice": {"file_id": "f", "file_unique_id": "u", "duration": 1}}, "voice note"),
        ({"photo": "not what a photo looks like"}, "photo"),
        ({"hologram": {"new": True}}, "didn't find any text"),
        ({"text": "hi", "forward_origin": {"type": "from_the_future", "date": 1}}, "Quite so."),
    ],
)
async def test_odd_messages_get_a_short_answer(world, content, answer):
    world.telegram.push(message=world.telegram.message(ONE, None) | content)
    posts = await world.tell("/tasks")
    assert [answer in posts[0].text, posts[1].text] == [True, "You have no reminders."]


async def test_unreadable_and_unknown_updates_stall_nothing(world):
    await world.with_owner()
    world.telegram.push()
    world.telegram.push(teleport={"to": "Mars"})
    world.telegram.push(message={"chat": {"id": ONE}, "text": 5})
    world.telegram.push(message=[1, 2])
    world.telegram.push(callback_query={"id": 3})
    world.telegram.say(ONE, "x" * 2_000_000)
    assert [post.text for post in await world.tell("/tasks") if post.chat == ONE] == ["You have no reminders."]
    assert len(world.telegram.showing("I set aside a message")) == 1
    assert "set aside: 4" in (await world.ask("/status", OWNER)).text


async def test_a_message_is_sent_once_whatever_else_telegram_says_of_it(world, monkeypatch):
    as_json = world.telegram.as_json
    monkeypatch.setattr(world.telegram, "as_json", lambda post: as_json(post) | {"entities": "a form yet to come"})
    await world.ask("hello")
    assert await world.advance(minutes=5) == []


async def test_an_album_gets_one_answer(world):
    photo = [{"file_id": "f", "file_unique_id": "u", "width": 1, "height": 1}]
    for _ in range(3):
        await world.tell(None, photo=photo, media_group_id="album")
    assert len(world.telegram.posts) == 1


@pytest.mark.parametrize(("status", "words"), [(401, "refuses the bot token"), (409, "Another program")])
async def test_a_bad_token_or_a_rival_poller_shows_in_health_and_mends(unstarted, status, words, caplog):
    world = unstarted
    world.telegram.refusal = lambda method, _: refuse(status) if method == "getUpdates" else None
    await world.start()
    async with aiohttp.ClientSession() as web, web.get(f"{world.web}/healthz") as response:
        assert (response.status, words in await response.text()) == (503, True)
    assert TOKEN not in caplog.text
    world.telegram.refusal = lambda *_: None
    world.telegram.say(ONE, "hello")
    assert [post.text for post in await world.advance(seconds=30)] == ["Quite so."]


async def test_an_acknowledged_webhook_outlives_a_kill(unstarted):
    world = unstarted
    await world.start(**WEBHOOK)
    [registered] = world.telegram.called("setWebhook")
    assert (registered["url"], registered["secret_token"]) == ("https://troth.example/hooks/telegram", "hook-secret")
    update = {"update_id": 1, "message": world.telegram.message(ONE, "hello")}
    world.model.hang()
    assert await deliver(world, update) == 200
    await until(lambda: world.model.requests)
    world.telegram.calls.clear()
    await world.restart()
    assert await deliver(world, update) == 200
    await world.settle()
    assert [post.text for post in world.telegram.posts] == ["Quite so."]
    assert world.telegram.called("getUpdates") == []


async def test_the_webhook_takes_nothing_without_its_secret(world):
    update = {"update_id": 1, "message": world.telegram.message(ONE, "hello")}
    assert await deliver(world, update, {"X-Telegram-Bot-Api-Secret-Token": ""}) == 403  # while polling
    await world.restart(**WEBHOOK)
    assert await deliver(world, update, {}) == 403
    assert await deliver(world, update, {"X-Telegram-Bot-Api-Secret-Token": "hook-secrét"}) == 403
    assert await deliver(world, b"\xff\x00") == 400
    assert await deliver(world, b"[" * 100_000) == 400
    await world.settle()
    assert world.telegram.posts == []
