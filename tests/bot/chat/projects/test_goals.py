"""Goals, and the notices of their deadlines."""

from tests.bot.chat.projects.steps import after, press
from tests.harness.model import call
from tests.harness.world import TWO


async def test_a_goal_is_kept_told_of_and_completed_with_no_model(world):
    card = await world.ask("new goal: renew my passport by Friday at 3pm; done when it has arrived")
    assert "In General goals\nDone when: it has arrived\nDeadline: Fri 15 Jan at 15:00" in card.text
    assert "could be Thu 4 Mar at 15:00 or Sat 3 Apr" in (await world.ask("/goals 1 deadline 03/04")).text
    await press(world, card, "Manage goal", "Edit", "Next step")
    await world.ask("get a photo")
    assert "Blocker: the booth is broken" in (await world.ask("goal 1 is blocked by the booth is broken")).text
    assert "Blocker" not in (await world.ask("/undo")).text
    await world.ask("/goals 1 next check tomorrow at 11am")
    assert "no such goal" in (await world.ask("/goals complete 1", TWO)).text
    assert "stays open" in (await world.ask("/projects close general")).text

    await world.restart()
    [check] = await after(world, days=1, hours=1)
    assert check.text == "🎯 Time to check on “Renew my passport”.\nNext step: get a photo"
    await world.ask("pause the passport goal")
    assert await after(world, days=1, hours=5) == []
    await world.ask("resume goal 1")
    [notice] = await after(world, minutes=5)
    assert "is due on Fri 15 Jan at 15:00" in notice.text
    assert await after(world, days=2) == []
    assert "was due" in (await world.ask("my goals")).text

    review = await press(world, notice, "Manage goal", "Complete")
    assert "is done when “it has arrived”. Is that so?" in review.text
    assert "Removed" in (await press(world, review, "Complete it", "Manage goal", "Remove", "Remove it")).text
    assert world.model.requests == []


async def test_a_goal_joins_the_selected_project_and_rests_when_that_is_put_away(world):
    world.model.script = [
        [call("create_project", title="Move"), call("save_goal", title="Book a van", deadline="2027-01-15T12:00")],
        "I've created the project and added the goal.",
        call("save_goal", number="1", blocker="no date yet"),
        "Noted.",
    ]
    _, goal, answer = await world.tell("I'm moving, track it as a project; the van must be booked by Friday noon")
    assert ("In Move" in goal.text, answer.text) == (True, "I've created the project and added the goal.")
    await world.tell("I can't book until we have a date")
    await world.ask("hello")
    assert "Goal 1: Book a van; blocked by: no date yet; deadline: Fri 2027-01-15" in world.model.last[0]["content"]

    assert "say nothing of its 1 active goal" in (await world.ask("archive the move project")).text
    assert await after(world, days=2, hours=3) == []
    await world.ask("unarchive the move project")
    assert "Blocked by: no date yet" in (await after(world, minutes=5))[0].text
    assert "In General goals" in (await world.ask("/goals 1 project none")).text


async def test_a_new_deadline_keeps_what_it_does_not_say(world):
    await world.ask("new goal: renew my passport by 20 March")
    for said, deadline in [
        ("a week later", "27 Mar at 09:00"),
        ("5pm", "27 Mar at 17:00"),
        ("the 25th", "25 Mar at 17:00"),
    ]:
        assert deadline in (await world.ask(f"/goals 1 deadline {said}")).text
