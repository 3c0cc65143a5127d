"""/forget finds words wherever they are kept."""


async def test_it_finds_a_note_even_if_private_or_paused(world):
    await world.ask("note to self: the safe code is zebra4471")
    await world.ask("/note private: zebra4471 opens the vault too")
    await world.ask("/pause")
    offer = await world.ask("/forget zebra4471")
    assert ("safe code" in offer.text, "Private" in offer.text, "vault" in offer.text) == (True, True, False)
    await world.tap(offer, "Forget them all")
    assert "no notes" in (await world.ask("/notes")).text
    assert "didn't find" in (await world.ask("/forget zebra4471")).text


async def test_it_finds_old_history_which_clearing_owns_up_to(world):
    await world.tell("my sister lives in Quimper and is pregnant")
    await world.jump(days=9)
    assert "still has 1 other exchange" in (await world.ask("/forget conversation")).text
    assert "pregnant" in (await world.ask("/forget quimper")).text
    assert "Forgotten" in (await world.ask("yes")).text
    assert "pregnant" not in (await world.ask("/recall Quimper")).text


async def test_what_another_forgetting_left_in_history_is_owned_up_to_and_found(world):
    await world.tell("my sister lives in Quimper and is pregnant")
    await world.ask("note to self: buy marzipan")
    await world.tap(await world.ask("/forget marzipan"), "Delete it")
    assert "still has 1 other exchange" in (await world.ask("/forget conversation")).text
    await world.tap(await world.ask("/forget Quimper"), "Delete it")
    assert "pregnant" not in (await world.ask("/recall Quimper")).text
