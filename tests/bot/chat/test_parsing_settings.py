import pytest

from tests.core.schedule.planner.conftest import form, host
from tests.harness.model import call
from tests.harness.world import OWNER

__all__ = ["host"]
HARD = "remind me on June 4 when the clock strikes 6pm to buy a bone"


@pytest.fixture
async def world(world):
    await world.with_owner()
    return world


async def test_with_parsing_off_the_agent_does_it_all_and_commands_still_work(world):
    assert "Only the owner or an admin" in (await world.ask("/settings parsing off")).text
    card = await world.ask("/settings parsing off", OWNER)
    world.model.script = [call("set_reminder", text="call the bank", when="2027-01-15T15:00"), ""]
    assert "Fri 15 Jan at 15:00" in (await world.ask("remind me Friday at 3pm to call the bank")).text
    for words in ("actually make it 4pm", "cancel that"):
        await world.ask(words)
    assert "Fri 15 Jan at 15:00" in (await world.ask("/tasks")).text
    assert "Reminder set" in (await world.ask("/remind at 5pm rest")).text
    await world.tap(card, "Turn parsing on")
    asked = len(world.model.requests)
    assert "Reminder set" in (await world.ask("remind me at 6pm to eat")).text
    assert len(world.model.requests) == asked == 4


async def test_the_planners_reading_is_a_proposal_and_is_dropped_if_it_invents(world, host):
    choose = f"/settings planner ollama tiny {host.runtime.address}"
    assert "Only the owner or an admin" in (await world.ask(choose)).text
    assert "Planner: ollama tiny" in (await world.ask(choose, OWNER)).text

    host.answer = form("June 4", "6pm")
    proposal = await world.ask(HARD)
    assert proposal.text.endswith("Fri 4 Jun at 18:00. Set it?")
    assert ((await world.ask("/tasks")).text, world.model.requests) == ("You have no reminders.", [])
    await world.tap(proposal, "Set it")
    assert proposal.text.startswith("Reminder set")

    host.answer = form("June 4", "9am")
    assert "Set it?" not in (await world.ask(HARD)).text
    assert len(world.model.requests) == 1


async def test_the_planner_is_tried_before_it_is_saved_and_can_be_turned_off(world, host):
    answer = await world.ask(f"/settings planner lmstudio missing {host.runtime.address}", OWNER)
    assert answer.text.startswith("The planner is unchanged. LM Studio has no model named missing.")
    await world.ask(f"/settings planner ollama {host.runtime.address} tiny", OWNER)
    assert "Planner: off" in (await world.ask("/settings planner off", OWNER)).text
    host.requests.clear()
    await world.ask(HARD)
    assert host.requests == []
