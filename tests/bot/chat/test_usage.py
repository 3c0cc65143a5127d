import pytest

from core.agent import prices
from tests.harness.model import call
from tests.harness.world import GROUP, ONE, OWNER, TWO, until


@pytest.fixture
async def world(world):
    await world.with_owner()
    world.model.usage = {"prompt_tokens": 900, "completion_tokens": 100}
    return world


async def test_caps_are_on_by_default_and_usage_is_counted(world):
    world.model.script = [call("list_tasks")]
    await world.ask("hello")
    text = (await world.ask("/usage")).text
    assert "Today: 2,000 tokens in 2 calls" in text
    assert ("Daily cap: 500,000 tokens or $2" in text, "Everyone" in text) == (True, False)
    assert "Everyone\nToday: 2,000 tokens" in (await world.ask("what's my usage?", OWNER)).text


async def test_a_provider_that_does_not_count_is_estimated(world):
    world.model.usage = None
    await world.ask("/usage cap person 100 tokens", OWNER)
    await world.ask("hello")
    assert "cap is reached" in (await world.ask("hello")).text


async def test_the_cap_survives_a_restart_gives_one_notice_and_leaves_reminders_running(world):
    await world.ask("/usage cap person 2k tokens", OWNER)
    await world.ask("/tasks new every 15 minutes check the queue")
    await world.ask("remind me at 9pm to lock up")
    await world.advance(hours=2)
    await world.restart()
    await world.advance(hours=11)
    assert (len(world.model.requests), len(world.telegram.showing("cap is reached"))) == (2, 1)
    assert len(world.telegram.showing("⏰ lock up")) == 1
    assert "cap is reached" in (await world.ask("hello")).text
    assert (await world.ask("hello", TWO)).text == "Quite so."
    assert "Quite so." in (await world.advance(hours=1))[0].text


async def test_the_installs_cap_stops_everyone_and_tells_the_owner_once(world):
    await world.ask("/usage cap install 1,000 tokens", OWNER)
    await world.ask("hello")
    posts = await world.tell("hello", TWO) + await world.tell("hello")
    assert (sorted(post.chat for post in posts), len(world.model.requests)) == ([OWNER, ONE, TWO], 1)
    await world.ask("/usage cap install off", OWNER)
    assert (await world.ask("hello")).text == "Quite so."


async def test_a_turn_stops_between_rounds_at_the_cap(world):
    await world.ask("/usage cap person 1500 tokens", OWNER)
    world.model.otherwise = lambda _: call("list_tasks")
    assert ("cap is reached" in (await world.ask("hello")).text, len(world.model.requests)) == (True, 2)


async def test_money_is_capped_where_the_price_is_known(world, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", world.env["TROTH_MODEL_API_BASE"])
    await world.restart(MODEL="openai/gpt-4o", MODEL_API_BASE="")
    await world.ask("/usage cap person $0.003", OWNER)
    await world.ask("hello")
    assert "1 call, $0.003" in (await world.ask("/usage")).text
    assert "cap is reached" in (await world.ask("hello")).text
    assert prices.find("ollama_chat/gpt-4o") is None


async def test_only_admins_change_caps_and_an_amount_needs_its_unit(world):
    assert "Only the owner or an admin" in (await world.ask("/usage cap person off")).text
    assert "tokens or dollars" in (await world.ask("/usage cap person 500", OWNER)).text


async def test_a_groups_task_is_charged_to_whoever_last_changed_it(world):
    await world.ask("/tasks new every day at 11am write a haiku", TWO, chat=GROUP)
    await world.ask("/tasks edit 1 text write my essay", chat=GROUP)
    await world.advance(hours=2)
    assert "Today: 0 tokens" in (await world.ask("/usage", TWO)).text
    assert "Today: 1,000 tokens" in (await world.ask("/usage")).text


async def test_a_run_that_is_stopped_is_still_charged(world):
    await world.ask("/routines new poem: ask for a poem")
    release = world.model.hang()
    await world.tell("poem")
    await world.ask("/routines stop poem")
    release.set()
    await until(lambda: world.troth.idle)
    assert "Today: 1,000 tokens" in (await world.ask("/usage")).text


async def test_at_the_cap_no_one_off_and_no_later_step_is_lost_in_silence(world):
    await world.ask("/usage cap person 0 tokens", OWNER)
    await world.ask("hello")
    await world.ask("/tasks new at 11am write a haiku")
    await world.ask("/routines new pills: ask for a poem; remind me in 1 minute to take my pills")
    await world.tell("pills")
    reminder, failure = await world.advance(hours=2)
    assert (reminder.text, "cap is reached" in failure.text, list(failure.buttons)) == (
        "⏰ take my pills",
        True,
        ["Run again"],
    )
