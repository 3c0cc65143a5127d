"""Prepared work: what is drafted, when, by which model, and what becomes of it."""

import json
import re
from datetime import UTC, datetime

import trustme

from core.learning import switches
from core.outside import addresses
from core.people import accounts
from tests.bot.chat.projects.steps import HALL, PROPOSAL, after, drafted, learning, press, upload
from tests.harness.calendars import event, published
from tests.harness.email_dovecot import Dovecot
from tests.harness.email_stand_in import PASSWORD, TROTH, composed
from tests.harness.forensics import all_that_can_be_recovered
from tests.harness.model import call
from tests.harness.world import ONE, TWO, until
from tests.web.visitor import sign_in

APPLY = "Use proposed next steps and add checklist"


async def listed(world):
    return re.findall(r"^\d+\. (.*)", (await world.ask("/prepare")).text, re.MULTILINE)


async def choose(world, setting, value):
    await world.troth.store.run(lambda: setting(accounts.find("telegram", str(ONE)).person, value, world.clock.now()))


async def test_a_draft_can_be_asked_for_with_all_of_it_off_and_its_steps_are_applied_once(world):
    await world.ask(HALL + "\nchecklist: buy primer\nnotes: the wifi password is hunter22")
    await world.ask("add to project", **upload("scan.doc", "x"))
    assert "needs a file that I can read first. I can't read “scan.doc”" in (await world.ask("/prepare summary")).text
    for number in range(7):
        await world.ask("add to project", **upload(f"q{number}.txt", f"Quote {number} " + "x " * 4_000 * (number == 6)))
    assert await after(world, days=1) == []
    assert world.model.requests == []

    world.model.script = ["They differ. I've booked the painter. See https://made.up/?q=1"]
    summary = (await world.tell("prepare a summary"))[-1]
    assert "tools" not in world.model.requests[0]
    assert re.findall(r"Quote (\d)", drafted(world)[0]) == list("123456")
    assert "hunter22" not in drafted(world)[0]
    for words in ("They differ.", "left out “q0.txt”", "can't read “scan.doc”", "first 8,000 characters was left out"):
        assert words in summary.text
    assert not re.search("booked|made.up", summary.text)
    assert "They differ." in (await press(world, summary, "Download")).file.data.decode()
    assert "They differ." in (await world.ask("prepare a summary")).text
    assert len(world.model.requests) == 1

    world.model.otherwise = f"Here:\n```json\n{json.dumps(PROPOSAL)}\n```"
    steps = (await world.tell("prepare next steps"))[-1]
    await world.ask("set the project's next steps to my own plan")
    assert "has changed since this was drafted" in (await press(world, steps, APPLY)).text
    assert "my own plan" in (await world.ask("/projects 1")).text
    steps = await press(world, steps, "Refresh")
    assert "1 item added" in (await press(world, steps, APPLY)).text
    assert "nothing was added" in (await press(world, steps, APPLY)).text
    await world.tap(steps, "I used this")
    status = (await world.ask("/projects 1")).text
    assert ("Next steps: Buy primer first." in status, "Checklist 0 of 2" in status) == (True, True)
    assert "3 drafts prepared, 1 used, 0 goals completed" in (await world.ask("my drafts")).text
    assert "You have no drafts" in (await world.ask("/prepare", TWO)).text

    await world.tap(summary, "Snooze 1 day")
    assert ["Summary: Paint the hall" in post.text for post in await after(world, days=1)] == [True]
    await choose(world, switches.choose_retention, 7)
    await world.jump(days=6, minutes=1)
    assert "They differ" not in await all_that_can_be_recovered(world)
    assert await listed(world) == []


async def test_automatic_drafts_are_four_a_day_and_only_for_what_has_changed(world):
    await learning(world)
    for number in range(5):
        await world.ask(f"new goal: learn song {number}")
    assert drafted(world) == []
    pings = await after(world, minutes=4)
    assert [post.text.startswith("📝 Ready — Next steps: Learn song") for post in pings] == [True, True]
    assert sorted(line[-6:-1] for line in await listed(world)) == ["ested", *["ready"] * 4]
    assert "Next step: Buy primer first." in (await press(world, pings[0], "Open", APPLY)).text
    assert "For 30 days I'll ask first" in (await press(world, pings[1], "Open", "Not useful")).text

    await world.restart()
    for _ in range(3):
        await world.jump(days=1)
    await world.ask("new goal: learn drums")
    await world.jump(minutes=4)
    assert (await listed(world))[0] == "Next steps: Learn drums (suggested)"
    await world.ask("complete goal 6")
    assert "drums" not in str(await listed(world))
    assert len(drafted(world)) == 4

    await world.jump(days=30)
    await world.ask("/pause")
    await world.ask("new goal: learn bass")
    await world.jump(minutes=4)
    assert await listed(world) == []
    await world.ask("/resume")
    world.model.hang()
    await world.jump(minutes=1)
    await world.ask("pause goal 7")
    await until(lambda: not world.model.hanging)
    assert await listed(world) == []


async def test_a_failed_task_gets_a_plan_from_the_reflection_model_or_from_none(world):
    await learning(world, "suggest")
    await world.ask("every day at 10:05, summarise the news")
    world.model.script = [call("give_up", reason="no feed is set")]
    await world.jump(minutes=5)
    assert await after(world, seconds=10) == []  # an ordinary suggestion waits
    assert "I could prepare — Recovery plan" in (await world.ask("brief me")).text

    await world.troth.store.run(lambda: switches.MODEL.set(accounts.find("telegram", str(ONE)).person, "openai/own"))
    world.model.script, asked = [401], len(world.model.requests)
    failure = await press(world, await world.ask("/prepare"), "Open 1", "Prepare draft")
    assert "I never use another in its place" in failure.text
    assert "The draft." in (await press(world, failure, "Try again")).text
    assert [request["model"] for request in world.model.requests[asked:]] == ["own", "own"]
    assert "no feed is set" in drafted(world)[-1]

    await choose(world, switches.choose_sources, ["calendar"])
    await world.ask(HALL)
    await world.jump(minutes=4)
    assert len(await listed(world)) == 1
    await world.tell("/learn model off")
    assert "there is none" in (await world.ask("prepare next steps")).text


async def test_a_brief_follows_its_meeting_and_a_cloud_model_sees_it_only_with_leave(world):
    await world.restart(MODEL="openai/scripted-cloud")
    later = event("Oncology review", "20270114T090000Z", "20270114T100000Z")
    others = [later, event("Holiday", "20270113")]
    calendar = await published(world, event("Hall survey", "20270112T150000Z", "20270112T160000Z"), *others)
    await world.ask("new project: Hall\noutcome: no damp")
    await choose(world, switches.choose_sources, ["calendar"])
    settings = await learning(world)
    assert (await listed(world), drafted(world)) == (
        ["Meeting brief: Hall survey, Tue 12 Jan at 15:00 (suggested)"],
        [],
    )
    offer = await world.ask("prepare a brief for the survey")
    assert "shows the meeting's title, place, notes and people to openai/scripted-cloud" in offer.text
    brief = await press(world, offer, "Prepare draft")
    assert re.search("(?s)Title: Hall survey.*no damp", drafted(world)[0])

    calendar.holds(event("Hall survey", "20270112T170000Z", "20270112T180000Z"), *others)
    await world.jump(minutes=16)
    await world.jump(minutes=1)
    assert await listed(world) == ["Meeting brief: Hall survey, Tue 12 Jan at 17:00 (suggested)"]
    assert "That draft is gone" in (await press(world, brief, "Useful")).text
    calendar.holds(*others)
    await world.jump(minutes=16)
    assert await listed(world) == []
    assert "Oncology" not in json.dumps(world.model.requests)

    await world.tap(settings, "Allow meeting details")
    [ping] = await after(world, hours=23)
    assert ping.text == "📝 Ready — Meeting brief: Oncology review, Thu 14 Jan at 09:00"


async def test_a_goal_follows_one_thread_and_keeps_its_excerpts_for_a_week(world):
    async def deliver(text, sender="agent@example.com", **headers):
        await imap.deliver(composed(text, sender, **headers), datetime(2024, 5, 1, tzinfo=UTC), "INBOX")

    authority = trustme.CA()
    authority.configure_trust(world.troth.install.fetcher.tls)
    imap = await world.closing.enter_async_context(Dovecot(authority, "http://127.0.0.1:9"))
    await world.troth.store.run(lambda: addresses.allow(accounts.owner(), f"127.0.0.1:{imap.tls_port}"))
    await deliver("We will look into it.", Subject="Deposit", Message_ID="<root@example.com>")
    page = await (await sign_in(world)).get("/connections")
    await page.press("Connect mailbox", address=TROTH, password=PASSWORD, imap=f"127.0.0.1:{imap.tls_port}")

    await press(world, await world.ask("new goal: get the deposit back"), "Manage goal", "Follow mail")
    assert "now follows “Deposit”" in (await press(world, await world.ask("deposit"), "1.")).text
    await deliver("Unrelated", Subject="Deposit rates")
    await deliver("Any news?", TROTH, Subject="Re: Deposit", References="<root@example.com>")
    assert await after(world, minutes=5) == []
    await deliver(
        "We offer 400 zlotys. " + "Terms apply. " * 200, Subject="Re: Deposit", References="<root@example.com>"
    )
    [notice] = await after(world, minutes=5)
    assert notice.text == "🎯 “Get the deposit back” has new mail in its thread."
    assert (await after(world, minutes=5), world.model.requests) == ([], [])

    assert "Unsent reply" in (await press(world, notice, "Draft a reply")).text
    assert ("400 zlotys" in drafted(world)[0], "Unrelated" in drafted(world)[0]) == (True, False)
    assert drafted(world)[0].count("Terms apply") < 80
    assert "400 zlotys" in (await world.ask("/goals 1")).text
    await world.troth.store.run(lambda: addresses.disallow(accounts.owner(), f"127.0.0.1:{imap.tls_port}"))
    await world.jump(days=7)
    assert "zlotys" not in await all_that_can_be_recovered(world)
    assert "is a private address" in (await world.ask("/goals 1")).text
    assert b"private address" not in world.stored_bytes()
