"""/memory, as people type it."""

import re

from tests.harness.memory import agree, state
from tests.harness.world import OWNER, STRANGER, TWO


async def test_values_are_entered_by_a_fields_whole_name_and_item_by_item(world, known):
    for text, answer in [
        ("/memory correct home city Porto", "Corrected. Home city: Porto"),
        ("/memory correct my Home City to Toledo", "Corrected. Home city: Toledo"),
        ("/memory correct home_city Isle of Man", "Corrected. Home city: Isle of Man"),
        ("/memory correct city Braga", "Corrected. Home city: Braga"),
        ("/memory correct home city", "Name a field and its value"),
        ("/memory set interests: golf, tennis", "Remembered."),
        ("add chess to my interests", "Remembered.\nInterests: chess"),
        ("put rock and roll on my interests list", "Remembered.\nInterests: rock and roll"),
        ("/memory set interests judo, Judo; polo and darts", "Remembered."),
        ("add milk to my shopping list", ""),
        ("add Lyon to my home city", ""),
    ]:
        assert (await world.tell(text))[0].text.startswith(answer), text
    held = re.search("Interests: (.+)", shown := (await world.ask("/memory")).text)[1]
    assert sorted(held.lower().split(", ")) == ["chess", "darts", "golf", "judo", "polo", "rock and roll", "tennis"]
    assert "Home city: Braga" in shown
    assert "one of Interests" in (await world.ask("/memory forget golf")).text
    assert "tennis" in (await world.ask("/memory")).text

    assert (await world.ask("/memory export")).file
    assert "Erase everything" in (await world.ask("/memory erase")).buttons
    assert (await world.ask("/memory pause")).text.startswith("Paused.")
    assert "paused" in (await world.ask("add go to my interests")).text
    assert (await world.ask("/memory resume")).text == "Remembering is on again."

    await agree(world, TWO)
    assert "I can remember: Preferred branch" in (await world.ask("/memory", TWO)).text


async def test_a_guest_who_asks_how_troth_knows_has_everything_explained(world, extractor):
    await world.tell(re.search(r"\w+-\w+", (await world.ask("/people invite guest", OWNER)).text)[0], STRANGER)
    await agree(world, STRANGER)
    assert (await world.ask("how do you know that?", STRANGER)).text == extractor.reply
    await state(world, "I live in Lyon", ("home_city", "Lyon"), user=STRANGER)
    extractor.reply = "There is one ten minutes from you."
    await world.ask("is there a branch nearby?", STRANGER)
    assert "“I live in Lyon”" in (await world.ask("how do you know that?", STRANGER)).text


async def test_setting_a_list_adds_to_it_and_replaces_nothing(world, known):
    for item in ("golf", "chess"):
        assert (await world.ask(f"/memory set interests: {item}")).text.startswith("Remembered.")
    shown = (await world.ask("/memory")).text
    assert ("golf" in shown, "chess" in shown) == (True, True)
