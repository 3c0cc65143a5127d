import re

from tests.harness.world import ONE, OWNER, STRANGER, TWO
from tests.web.visitor import sign_in
from web import catalogue, paging


async def test_zone_delivery_and_channels(world):
    await world.ask("remind me every day at 9am to stretch")
    visitor = await sign_in(world)
    page = await visitor.get("/settings")
    assert "I'm assuming UTC" in page.text
    assert "Try a large city" in (await page.press("Save zone", place="")).problem
    asked = await page.press("Save zone", place="IST")
    assert "Asia/Kolkata (15:30)" in asked.problem
    page = await asked.press("Save zone", pick="Asia/Kolkata")
    assert "Asia/Kolkata, where it's 15:30" in page.text
    page = await page.press("Move to the same clock time here")
    assert page.notice == "Moved 1 reminder to Asia/Kolkata."
    assert [post.at.strftime("%H:%M") for post in await jump(world, hours=17, minutes=30)] == ["03:30"]

    visitor = await sign_in(world)
    page = await visitor.get("/settings")
    assert "Unlink" not in page.text
    code = re.search(r"LINK-\S{11}", (await page.press("Link another account")).text)[0]
    await world.tap(next(post for post in await world.tell(code, STRANGER) if post.chat == ONE), "Link")
    page = await page.press("Save delivery", delivery="all")
    assert "Reminders go to: All channels" in (await world.ask("/settings")).text
    assert "no account there" in (await page.press("Save delivery", delivery="slack")).problem
    assert "can't speak" in (await visitor.post("/settings", "delivery.set", delivery="all", voice="on")).problem
    account = page.soup.select_one("[name=account]")["value"]
    assert (await (await sign_in(world, TWO)).post("/settings", "channels.unlink", account=account)).status == 422
    page = await page.press("Unlink it", near="P99")
    assert ("P99" in page.text, world.telegram.posts[-1].text) == (False, "This account is unlinked.")
    assert (await page.press("Sign out everywhere")).status == 401


async def jump(world, **delta):
    before = len(world.telegram.posts)
    await world.jump(**delta)
    return world.telegram.posts[before:]


async def test_a_reminder_is_set_changed_paused_deleted_and_brought_back(world, monkeypatch):
    visitor, other = await sign_in(world), await sign_in(world, TWO)
    blank = await (await visitor.get("/tasks")).follow("New reminder")
    refused = await blank.press("Set it", words="<b>call</b> the bank", when="whenever")
    assert ("nothing" in refused.problem.lower(), refused.value("words")) == (True, "<b>call</b> the bank")
    assert "needs some words" in (await blank.press("Set it", words=" ", when="5pm")).problem
    asked = await refused.press("Set it", when="next Friday at 3pm")
    page = await asked.press("Set it", pick=asked.soup.select("[name=pick]")[-1]["value"])
    assert (page.notice, page.read("h1")) == ("Set: Fri 22 Jan at 15:00 (UTC).", "Reminder #1")

    task = page.url.name
    assert (await other.get(page.url)).status == 404
    for action in ("save", "pause", "resume", "delete", "restore", "run", "revoke"):
        assert (await other.post("/tasks", f"tasks.{action}", task=task, words="mine")).status == 422

    await world.ask("/tasks edit 1 text visit the bank")
    page = await page.press("Save", when="4pm")
    assert (page.notice, page.value("words")) == ("Saved: Fri 22 Jan at 16:00 (UTC).", "visit the bank")
    page = await (await page.press("Save", words="ring\r\nthe bank", when="0 11 * * 1-5")).press("Pause")
    page = await page.press("Delete")
    assert "Nothing is set" in page.text
    page = await page.press("Undo")
    assert "paused" in page.read(".chip")
    await page.press("Resume")
    assert [post.text for post in await jump(world, hours=1)] == ["⏰ ring\nthe bank"]

    await world.ask("remind me in 5 minutes to stretch")
    monkeypatch.setattr(paging, "SIZE", 1)
    first = await visitor.get("/tasks")
    assert [first.read("main h2"), (await first.follow("Next")).read("main h2")] == ["stretch", "ring the bank"]


async def test_a_task_is_given_to_an_agent_run_and_read_in_the_ledger(world):
    await world.with_owner()
    await world.ask("/agent new cook: You plan meals.", OWNER)
    await world.ask("/tasks new every Monday at 9am suggest three dinners", OWNER)
    owner, other = await sign_in(world, OWNER), await sign_in(world)
    assert "Nothing has run" in (await owner.get("/tasks/ledger")).text
    page = await (await owner.get("/tasks")).follow("Edit")
    assert "Mon 15 Feb at 09:00" in page.text
    cook = page.soup.find("option", string="cook")["value"]
    page = await page.press("Save", agent=cook, ledger_only=True, catches_up=True)
    assert "made up for, once" in (await world.ask("/tasks 1", OWNER)).text

    world.model.otherwise = "**Soup**, then <script>pie</script>."
    await page.press("Run now")
    assert ("You plan meals" in str(world.model.last), len(world.telegram.showing("Soup"))) == (True, 1)
    ledger = await (await (await owner.get(page.url)).follow("All its runs")).follow("Ledger")
    assert "succeeded #1 · today, Tue 12 Jan at 10:00 · cook (openai/scripted) · on request" in ledger.text
    run = await ledger.follow("suggest three dinners")
    assert (run.read(".prose strong"), run.read(".prose")) == ("Soup", "Soup, then <script>pie</script>.")
    assert ((await other.get(run.url)).status, "dinners" in (await other.get(ledger.url)).read("h3")) == (404, False)


async def test_every_page_opens_when_empty_and_keeps_to_the_content_policy(world):
    await world.with_owner()
    owner = await sign_in(world, OWNER)
    for path in ["/fields/coordinator", *(page.path for page in catalogue.whole().pages if "{" not in page.path)]:
        page = await owner.get(path)
        tags, ids = page.soup(), [tag["id"] for tag in page.soup.select("[id]")]
        assert (page.status, len(page.soup("h1")), len(ids)) == (200, 1, len(set(ids))), path
        assert not page.soup.select("style, [style], script:not([src]), [src*='//']"), path
        assert not [name for tag in tags for name in tag.attrs if name.startswith("on")], path
        for control in page.soup.select("input:not([type=hidden]), select, textarea"):
            assert control.find_parent("label") or page.soup.find("label", {"for": control["id"]}), (path, control)


async def test_routines_are_made_edited_tested_and_deleted(world):
    page = await (await sign_in(world)).get("/tasks/routines")
    assert "must start with say" in (await page.press("Add routine", name="bed", lines="dance")).problem
    page = await page.press("Add routine", name="bed", lines="say <b>lock up</b>\r\nwait 10 minutes\r\nsay lights out")
    assert "say <b>lock up</b>" in page.text
    assert "No routines yet" in (await (await sign_in(world, TWO)).get("/tasks/routines")).text

    page = await page.press("Save", phrase="off to bed")
    page = await page.press("Test")
    await world.settle()
    assert world.telegram.showing("lights out")
    assert (await world.tell("off to bed"))[0].text == "Started “bed”."
    assert (await page.press("Delete routine")).notice == "Deleted the routine “bed”."
    assert "You have no routines" in (await world.ask("/routines")).text


async def test_one_time_of_a_repeat_is_moved_or_skipped_from_its_page(world):
    blank = await (await (await sign_in(world)).get("/tasks")).follow("New reminder")
    page = await blank.press("Set it", words="pills", when="every day at 8am")
    asked = await page.press("Save", when="tomorrow at 9am")
    once, *_, ending = (option["value"] for option in asked.soup.select("[name=pick]"))
    assert ending.endswith("and no more")
    page = await (await asked.press("Save", pick=once)).press("Save", when="skip Friday")
    assert "Just once tomorrow, Wed 13 Jan at 09:00, not 08:00" in page.text
    assert "Skips Fri 15 Jan at 08:00" in page.text
