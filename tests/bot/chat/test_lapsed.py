"""Those whom a setting no longer lets in."""

import pytest

from bot.chat.lapsed import NOTICE
from tests.harness.world import ONE, OWNER, STRANGER, TWO


@pytest.mark.parametrize("who", [STRANGER, TWO], ids=["guest", "member"])
async def test_they_can_end_their_reminders_export_and_erase_and_no_more(world, who):
    await world.with_owner()
    await world.ask("/agent new desk: You are the front desk.", OWNER)
    await world.tap(await world.ask("/guests open telegram desk", OWNER), "Open it")
    await world.tell("remind me every 2 hours to take pills", who)
    await world.tell("remind me in 30 hours to call", who)
    await world.ask("/guests close telegram", OWNER)
    await world.restart(TELEGRAM_ALLOW=str(ONE))
    await world.advance(hours=2)
    assert "Done: take pills" in (await world.ask("Done", who)).text
    assert "Deleted" in (await world.ask("cancel that", who)).text
    for text in ("hello", "remind me at 5pm to go", "/remind at 5pm go", "/tasks new daily at 9 joke", "/web", "/help"):
        assert (await world.ask(text, who)).text in (NOTICE, "/web is for members. /help shows what you can do.")
    assert b"call" in (await world.ask("/export", who)).file.data
    await world.ask("delete my data", who)
    await world.tap(await world.ask("yes", who), "Delete those too")
    assert "no reminders" in (await world.ask("/tasks", who)).text
    assert world.model.requests == []


@pytest.mark.parametrize(("said", "answer"), [("done", "Done: take pills"), ("undo", "is off"), ("snooze", "Snoozed")])
async def test_they_can_follow_up_a_snooze(world, said, answer):
    await world.ask("remind me every 2 hours to take pills", TWO)
    await world.restart(TELEGRAM_ALLOW=str(ONE))
    await world.advance(hours=2)
    await world.ask("snooze", TWO)
    assert answer in (await world.ask(said, TWO)).text
