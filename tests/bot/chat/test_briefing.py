import pytest

from bot.chat.face import FACE
from tests.harness.world import GROUP


@pytest.mark.parametrize("words", ["/briefing", "brief me", "what's on today?"])
async def test_it_is_built_from_what_is_due_with_no_model(world, words):
    for request in ("at 3pm to call the bank", "every day at 8am and 8pm to take my pills", "on Friday to rest"):
        await world.ask(f"remind me {request}")
    assert (await world.ask(words)).text.replace("\n\n", "\n") == (
        "Briefing for Tue 12 Jan\nToday\n• 15:00 call the bank\n• 20:00 take my pills\n"
        "Tomorrow\n• 08:00, 20:00 take my pills"
    )
    assert "Nothing is due" in (await world.ask("/briefing", chat=GROUP)).text
    assert world.model.requests == []


@pytest.mark.parametrize("words", ["/briefing every weekday at 7", "send me my briefing every weekday at 7am"])
async def test_on_a_schedule(world, words):
    assert (await world.ask(words)).text.startswith("Briefing set")
    posts = await world.advance(days=5)
    assert [post.text.partition("\n")[0] for post in posts] == [
        f"Briefing for {day} Jan" for day in ("Wed 13", "Thu 14", "Fri 15")
    ]
    await world.ask("stop my briefing")
    assert (await world.advance(days=5), world.model.requests) == ([], [])


async def test_it_shows_what_went_wrong_and_takes_new_sections(world, monkeypatch):
    monkeypatch.setattr(FACE, "sections", [*FACE.sections, lambda _: ("Tides", ["High at noon"])])
    world.model.otherwise = 400
    await world.ask("/tasks new at 11am write a haiku")
    await world.advance(hours=2)
    text = (await world.ask("/briefing")).text
    assert ("“write a haiku”: failed" in text, "High at noon" in text) == (True, True)
