"""A reminder for several people is never set for the asker alone."""

import pytest

from tests.harness.model import call
from tests.harness.world import GROUP

REFUSAL = "From here I can remind only you, or one member by name"


async def test_a_direct_chat_cannot_reach_several(world):
    for text in [
        "remind the team at 4pm to submit timesheets",
        "remind everyone at 3pm to eat",
        "please remind everybody to eat at 3pm",
        "tomorrow at 9 remind the family about the trip",
        "remind the kids at 5 to practise",
        "remind all staff on Friday to lock up",
        "keep reminding the team every hour to drink",
        "remind us all at 5 to leave",
        "remind @channel at 5 to leave",
        "/remind the whole family at 5 to leave",
        "remind me at 2 to eat and remind everyone at 3 to meet",
    ]:
        assert REFUSAL in (await world.ask(text)).text, text
    assert await world.advance(days=7) == []
    assert "Reminder set" in (await world.ask("remind me at 4pm to remind the team to vote")).text
    assert "Reminder set" in (await world.ask("/remind team meeting at 4pm")).text


async def test_a_group_can(world):
    await world.ask("hi")
    [receipt] = await world.tell("/remind everyone at 3pm to eat", chat=GROUP)
    assert (receipt.chat, "Reminder set" in receipt.text) == (GROUP, True)


@pytest.mark.parametrize(
    ("text", "person"), [("the team mustn't miss lunch", "the team"), ("is there a way to remind everyone to eat", "")]
)
async def test_nor_can_the_model(world, text, person):
    world.model.script = [call("set_reminder", text="eat", when="3pm", person=person), "I can't do that from here."]
    await world.tell(text)
    assert REFUSAL in world.model.last[-1]["content"]
    assert await world.advance(days=1) == []
