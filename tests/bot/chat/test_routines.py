import re
from datetime import timedelta

import aiohttp
import pytest

from core.schedule import runs
from tests.harness.world import ONE, START, TWO

BEDTIME = "create a routine called bedtime: say Lock the *door*; wait 10 minutes; say Lights out"


def texts(posts):
    return [post.text for post in posts]


async def knock(world, secret, **headers):
    headers["Authorization"] = f"Bearer {secret}"
    async with aiohttp.ClientSession() as web, web.post(f"{world.web}/hooks/routine", headers=headers) as response:
        await world.settle()
        return response.status


async def secret_of(world):
    return re.search(r"Bearer (\S+)\"", (await world.ask("/routines webhook bedtime")).text)[1]


@pytest.mark.parametrize("start", ["Bedtime!", "run my bedtime routine", "/routines run Bedtime", "button"])
async def test_it_starts_in_several_ways_and_its_wait_survives_a_restart(world, start):
    card = await world.ask(BEDTIME)
    posts = await (world.tap(card, "Run") if start == "button" else world.tell(start))
    assert texts(posts) == ["Started “bedtime”.", "Lock the *door*"]
    await world.restart(at=START + timedelta(minutes=4))
    assert [(post.text, post.at) for post in await world.advance(hours=1)] == [
        ("Lights out", START + timedelta(minutes=10))
    ]
    assert len(world.telegram.showing("Lock the")) == 2  # on its card, and once said
    assert ("succeeded" in (await world.ask("/runs")).text, world.model.requests) == (True, [])


@pytest.mark.parametrize(
    "body",
    [
        ": say hello; wait 5 minutes; briefing",
        ": say hello, then wait 5 minutes and then briefing",
        "\n1. Say hello\n\n2. Wait for 5 minutes\n3. brief me.",
        ":\n- say hello\n- wait 5 minutes\n- briefing;",
    ],
)
async def test_steps_as_people_type_them(world, body):
    card = await world.ask(f"/routines new morning{body}")
    assert "1. say hello\n2. wait 5 minutes\n3. briefing\n" in card.text


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("say hi; dance", "Step 2, “dance”, must start with"),
        ("wait a while", "how long step 1 waits"),
        ("wait 5", "how long step 1 waits"),
        ("wait 90 days", "up to 30 days"),
        ("remind me to stretch", "when step 1 should remind you"),
        ("say hi;" * 21, "from 1 to 20 steps"),
    ],
)
async def test_a_bad_step_is_named_and_nothing_is_saved(world, body, why):
    assert why in (await world.ask(f"/routines new x: {body}")).text
    assert (await world.ask("/routines")).text.startswith("You have no routines.")


async def test_steps_can_remind_and_ask_an_agent(world):
    await world.ask(
        "/routines new tea: remind me in 4 minutes to take the bag out; ask for a fact about tea; say Enjoy"
    )
    world.model.script = [503, "Tea is a camellia."]
    await world.tell("tea")
    assert texts(await world.advance(minutes=5)) == ["tea\n\nTea is a camellia.", "Enjoy", "⏰ take the bag out"]


async def test_edit_phrase_test_stop_and_delete(world):
    await world.ask(BEDTIME)
    await world.tap(await world.ask("/routines edit bedtime: say Other"), "Undo")
    await world.ask("/routines phrase bedtime: I'm off to bed")
    assert texts(await world.tell("test my bedtime routine"))[1:] == [
        "Lock the *door*",
        "Here it would wait 10 minutes.",
        "Lights out",
    ]
    started, _ = await world.tell("im off to bed")
    await world.tap(started, "Stop")
    assert await world.advance(hours=1) == []
    assert (await world.ask("I'm off to bed", TWO)).text == "Quite so."
    await world.tell("I'm off to bed")
    await world.tap(await world.ask("delete my bedtime routine"), "Delete")
    assert await world.advance(hours=1) == []
    assert (await world.ask("I'm off to bed")).text == "Quite so."


async def test_it_can_be_scheduled_and_says_when_it_goes_on_late(world):
    await world.ask(BEDTIME)
    assert (await world.ask("every day at 10pm run my bedtime routine")).text.startswith("Routine scheduled")
    assert texts(await world.advance(hours=12, minutes=5)) == ["Lock the *door*"]
    await world.restart(at=START + timedelta(hours=20))
    assert ["going on late" in post.text for post in world.telegram.posts[-2:]] == [True, False]


@pytest.mark.parametrize("words", ["create a routine for my toddler: she is 2", "stop the routine maintenance"])
async def test_talk_of_routines_is_left_alone(world, words):
    await world.tell(words)
    assert len(world.model.requests) == 1


async def test_a_reply_does_not_take_the_secret_to_the_model(world):
    await world.ask(BEDTIME)
    secret = await secret_of(world)
    await world.ask("what is curl?", reply_to=world.telegram.posts[-1])
    assert ("curl -X" in str(world.model.last), secret in str(world.model.last)) == (True, False)


async def test_the_webhook_needs_the_current_secret(world):
    await world.ask(BEDTIME)
    old, new = await secret_of(world), await secret_of(world)
    assert [await knock(world, secret) for secret in ("", "guess", old)] == [403] * 3
    assert new.encode() not in world.stored_bytes()
    assert [await knock(world, new, **{"Idempotency-Key": "a"}) for _ in range(2)] == [202, 202]
    assert [(post.chat, post.text) for post in world.telegram.posts[3:]] == [(ONE, "Lock the *door*")]
    await world.tap(world.telegram.posts[2], "Turn off")
    assert await knock(world, new) == 403


async def test_a_flood_of_webhooks_is_refused(world):
    await world.ask(BEDTIME)
    secret = await secret_of(world)
    assert [await knock(world, secret) for _ in range(runs.MOST_WAITING + 1)] == [202] * runs.MOST_WAITING + [429]
