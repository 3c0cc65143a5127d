"""Monitors, and the example skill, against a stand-in for its API."""

from pathlib import Path

from aiohttp import web

from core.people import accounts
from core.people.roles import Caller
from core.skills import monitors, registry
from tests.bot.chat.skills.shelf import KEY, approve, open_shop, press, results, shelve
from tests.harness.model import call
from tests.harness.site import allowed_site
from tests.harness.world import ONE, OWNER, TWO
from tests.web.visitor import sign_in

EXAMPLE = Path(__file__).parents[4] / "examples/skills/hacker-news/skill.toml"


async def later(world, **delta):
    before = len(world.telegram.posts)
    await world.jump(**delta)
    return world.telegram.posts[before:]


async def test_the_example_searches_and_watches_across_a_restart(world):
    def search(request):
        least = int(request.query.get("numericFilters", "0").removeprefix("points>="))
        hits = [
            {"objectID": str(number), "title": title, "points": points, "url": None, "_highlightResult": {}}
            for number, (title, points) in enumerate(stories)
            if request.query["query"].lower() in title.lower() and points >= least and request.query["tags"] == "story"
        ]
        return web.json_response({"hits": hits[::-1], "nbHits": len(hits)})

    await world.with_owner()
    site, stories = await allowed_site(world), [("SQLite turns 27", 300)]
    site.pages = {"/api/v1/search": search, "/api/v1/search_by_date": search}
    folder = shelve(world, "anywhere", EXAMPLE.read_text().replace('"https://hn.algolia.com', f'"{site.url}'))
    assert "for every member" in (await approve(world, f'/skills install "{folder}/skill.toml"')).text

    receipt = await world.ask("Watch Hacker News for SQLite or Zig every 2 hours, please")
    assert "New stories with at least 20 points for SQLite, Zig" in receipt.text
    assert "1 listed, such as “SQLite turns 27”" in receipt.text
    assert "every 2 hours" in receipt.text
    question = await press(world, await world.ask("/skills hacker news", TWO), "Watch stories")
    assert "What shall I look for?" in question.text
    assert "Watch set" in (await world.ask("Forth", TWO)).text
    stories += [("Zig 1.0 *at last*", 90), ("SQLite, unread", 1), ("Go", 50)]
    await world.restart()
    [alert] = await later(world, hours=2)
    assert (alert.chat, "Zig 1.0 *at last*" in alert.text) == (ONE, True)
    assert "news.ycombinator.com/item?id=1" in repr(alert)
    assert await later(world, hours=2) == []
    assert world.model.requests == []

    link = "https://news.ycombinator.com/item?id=0"
    world.model.script = [call("hacker-news__search", query="turns"), f"It is 27: {link}"]
    assert (await world.ask("how old is SQLite, says HN?", TWO)).text == f"It is 27: {link}"
    assert '[{"objectID": "0", "title": "SQLite turns 27", "points": 300, "link": ' in results(world)[0]


async def test_a_monitor_stops_while_its_skill_is_changed_or_unshared_and_goes_with_it(world):
    site = await open_shop(world)
    deals = site.pages["/api/deals"]["deals"]
    world.model.script = [call("shop__watch_deals", terms="Honeycrisp apples", every="daily"), "I'll let you know."]
    receipt, answer = await world.tell("watch the deals daily and tell me when there are Honeycrisp apples")
    assert "nothing listed" in receipt.text
    assert answer.text == "I'll let you know."
    assert "Already watching" in (await world.ask("/skills watch shop for Honeycrisp apples daily")).text
    assert "You have no account there" in (await world.ask("watch the deals for figs hourly and tell me by email")).text

    deals += [{"id": 2, "name": "Pear"}, {"id": 3, "name": "Apple, Honeycrisp", "price": KEY}]
    [alert] = await later(world, days=1)
    assert "Apple, Honeycrisp at [secret]" in alert.text
    assert "Pear" not in alert.text

    site.requests.clear()
    (site.folder / "more").touch()
    assert [post.chat for post in await later(world, days=1)] == [OWNER]
    assert "has changed since it was reviewed" in (await later(world, minutes=5))[0].text
    (site.folder / "more").unlink()
    await world.ask("/skills unshare shop", OWNER)
    assert await later(world, days=1) == []
    assert site.requests == []
    await (await (await sign_in(world, OWNER)).get("/skills/shop")).press("Share with members")
    assert "again" in (await later(world, days=1))[0].text

    page = await (await (await sign_in(world, OWNER)).get("/skills/shop")).press("Clear")
    assert "needs key" in (await world.ask("/skills watch shop for figs")).text
    assert (await page.press("Remove it")).notice == "Removed Corner Shop."
    assert world.telegram.showing("as Corner Shop was removed")[0].chat == ONE
    assert "Honeycrisp" not in (await world.ask("/watches")).text


async def test_another_feature_starts_and_verifies_exactly_one_watch(world):
    site, store, now = await open_shop(world), world.troth.store, world.clock.now()
    await world.ask("/skills watch deals for figs")

    async def run(function, terms, *more):
        def work():
            person = accounts.find("telegram", str(ONE)).person
            return function(Caller(person, *accounts.direct_places(person)), "shop", "deals", terms, *more, label="x:")

        return await store.run(work)

    [skill] = await registry.recheck(store, now)
    assert (skill.tools["deals"].interest, skill.manifest.monitors["deals"].safe_initiative) == (("q",), False)
    watch = await run(monitors.start, ["Gala", "kiwi"], now)
    assert await run(monitors.start, ["KIWI", "gala"], now) == await run(monitors.verify, ["kiwi", "Gala"]) == watch
    assert "gala" not in watch.origin.lower()
    await world.ask(f"pause watch {watch.number}")
    await run(monitors.start, ["figs"], now)
    assert [await run(monitors.verify, terms) for terms in (["Gala", "kiwi"], ["Gala"], ["figs"])] == [None] * 3

    (site.folder / "more").touch()
    assert await registry.recheck(store, now) == []


async def test_the_example_is_installed_watched_and_checked_back_on_in_everyday_words(world):
    await world.with_owner()
    site = await allowed_site(world)
    site.pages = {"/api/v1/search": {"hits": []}, "/api/v1/search_by_date": {"hits": []}}
    shelve(world, "hacker-news", EXAMPLE.read_text().replace('"https://hn.algolia.com', f'"{site.url}'))
    assert "Installed" in (await approve(world, "install the Hacker News skill")).text
    assert "calendar and mail" in (await world.ask("/skills")).text
    for words, term in [
        ("can you watch HN for Rust please?", "Rust"),
        ("monitor hackernews for llamas every day", "llamas"),
        ("tell me when Hacker News has something about Postgres", "Postgres"),
        ("let me know if there's a story about Go on HN", "Go"),
    ]:
        assert f"points for {term}: " in (await world.ask(words)).text

    world.model.script = [call("hacker-news__search", query="Troth"), call("check_back", looking_for="Troth"), "No."]
    card, _ = await world.tell("is Troth on Hacker News yet?")
    assert "I can watch that instead" in card.text
    await world.tap(card, "Turn on and check back")
    site.pages["/api/v1/search"] = {"hits": [{"objectID": "1", "title": "Show HN: Troth"}]}
    world.model.otherwise = '{"found": true, "answer": "It is there.", "quote": "Show HN: Troth"}'
    [news] = await later(world, days=1)
    assert "It is there." in news.text
