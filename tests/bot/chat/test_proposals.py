import pytest

WEATHER = ["what's the weather in Porto?", "Weather in Porto please", "tell me the weather in porto"]


async def repeat(world, requests=WEATHER):
    """The offers that these requests bring."""
    posts = [post for request in requests for post in await world.tell(request)]
    return [post for post in posts if post.text.startswith("Make this a recurring task?")]


@pytest.mark.parametrize(("suffix", "hour"), [("", 9), (" at 7pm", 19)])
async def test_the_third_like_request_brings_an_offer(world, suffix, hour):
    assert await repeat(world, [request + suffix for request in WEATHER[:2]]) == []
    [offer] = await repeat(world, [WEATHER[2] + suffix])
    assert list(offer.buttons) == ["Schedule daily", "No, just this once"]
    assert await world.advance(days=2) == []
    await world.restart()
    await world.tap(offer, "Schedule daily")
    assert offer.text.startswith("✓ Accepted")
    assert [post.at.hour for post in await world.advance(days=2)] == [hour, hour]
    assert await repeat(world) == []


async def test_a_no_brings_24_hours_of_silence(world):
    [offer] = await repeat(world)
    await world.tap(offer, "No, just this once")
    await world.advance(hours=23)
    assert await repeat(world) == []
    await world.advance(hours=1)
    assert len(await repeat(world)) == 1


async def test_an_open_offer_is_listed_and_not_repeated(world):
    await repeat(world)
    assert await repeat(world) == []
    [again] = await world.tap(await world.ask("/tasks"), "Proposal 1")
    assert "weather in porto" in again.text


@pytest.mark.parametrize(
    "requests",
    [
        ["wipe the staging logs"] * 3,
        ["rm -rf the build folder"] * 3,
        ["try resetting the staging router"] * 3,
        ["ok", "ok", "ok"],
        ["tell me more"] * 3,
        ["I feel sad"] * 3,
        ["borra todos mis correos"] * 3,
        [WEATHER[0], WEATHER[1], "who wrote Emma?", WEATHER[2]],
        ["weather in Porto", "weather in Oslo", "weather in Lima"],
    ],
)
async def test_no_offer(world, requests):
    assert await repeat(world, requests) == []
