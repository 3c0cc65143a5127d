import re
from pathlib import Path

import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families

from bot.settings import SettingError
from tests.harness.world import ONE, TWO

TOKEN = "0123456789abcdef"
ROOT = Path(__file__).parents[2]


async def scrape(world, authorization=f"Bearer {TOKEN}"):
    headers = {"Authorization": authorization} if authorization else {}
    async with aiohttp.ClientSession() as web, web.get(f"{world.web}/metrics", headers=headers) as answer:
        return answer.status, await answer.text()


def samples(text):
    families = text_string_to_metric_families(text)
    return {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}


async def test_there_are_none_without_a_token(world):
    assert (await scrape(world))[0] == 404
    with pytest.raises(SettingError, match="16 or more"):
        await world.restart(METRICS_TOKEN="short")


async def test_they_count_what_happens_for_whoever_has_the_token(world):
    await world.restart(METRICS_TOKEN=TOKEN)
    for wrong in ("", "Bearer", f"Bearer {TOKEN}0", f"Basic {TOKEN}", TOKEN, "Bearer é"):
        status, text = await scrape(world, wrong)
        assert (status, "troth_" in text) == (401, False)

    world.model.usage = {"prompt_tokens": 30, "completion_tokens": 12}
    await world.ask("hello")
    world.model.script = [401]
    await world.ask("hello")
    await world.ask("remind me in 1 minute to feed the quokka")
    await world.ask("remind me in 2 minutes to stretch", TWO)
    world.telegram.faults = [500, 500]
    await world.advance(seconds=90)
    world.telegram.faults = [403]
    await world.advance(seconds=60)

    status, text = await scrape(world)
    expected = {
        ("troth_received_total", "telegram"): 4,
        ("troth_turns_total", "telegram", "handled"): 4,
        ("troth_turn_seconds_count", "telegram"): 4,
        ("troth_model_calls_total", "answered"): 1,
        ("troth_model_calls_total", "key_refused"): 1,
        ("troth_model_tokens_total",): 42,
        ("troth_sends_total", "telegram", "sent"): 5,
        ("troth_sends_total", "telegram", "unreachable"): 1,
        ("troth_lateness_seconds_sum", "telegram"): 3,
        ("troth_queue_rows", "outbox", "held"): 1,
        ("troth_queue_oldest_seconds", "outbox", "held"): 30,
        ("troth_queue_rows", "task", "due"): 0,
        ("troth_channel_up", "telegram"): 1,
        ("troth_worker_failures_total", "Sender"): 0,
        ("troth_problems",): 0,
    }
    assert {key: samples(text).get(key) for key in expected} == expected
    documented = re.findall(r"troth_\w+", (ROOT / "docs" / "operating.md").read_text())
    offered = re.findall(r"^# TYPE (troth_\w+)", text, re.MULTILINE)
    assert {name.removesuffix("_bucket") for name in documented} == set(offered)
    assert not re.search(f'quokka|"{ONE}"|[0-9a-f]{{20}}', text)
