"""Makes this version's fixture: uv run python -m tests.stored.make

It uses Troth as people would until nearly every table has rows, and backs it up with work still in hand.
"""

import argparse
import asyncio
import gzip
import json
import re
import shutil
import tempfile
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import trustme

from core.outside import addresses
from core.people import accounts
from models import master_key
from models.backups import file
from tests.bot.chat.learning.mind import Mind, fact, reflect, reminder, shortcut, talk
from tests.bot.chat.projects.steps import HALL, press, upload
from tests.bot.chat.skills.shelf import approve, enter_secret, shelve
from tests.harness import embeddings, peers
from tests.harness.calendars import Published, connect_calendar, event
from tests.harness.email_dovecot import Dovecot
from tests.harness.email_stand_in import PASSWORD, TROTH, composed
from tests.harness.memory import Extractor, agree, declare, state
from tests.harness.model import call
from tests.harness.operator import Operator
from tests.harness.process import Launcher
from tests.harness.site import allowed_site
from tests.harness.telegram import refuse
from tests.harness.whatsapp_stand_in import WhatsApp
from tests.harness.world import GROUP, ONE, OWNER, STRANGER, TWO, World, environment, far_end, until
from tests.stored.timetable import timetable
from tests.web.visitor import sign_in

MAY_BE_EMPTY = {"scrub", "utterance"}  # their rows last for seconds
SCHEDULES = [
    "remind me on 3 March to renew the passport",
    "remind me friday, sat, and sunday at 12 to meditate",
    "remind me every 8 hours, 6 times, to take the antibiotic",
    "remind me every day at 8pm until Friday to use the drops",
    "remind me every other week on Monday to put the bins out",
    "remind me on the 15th of every month to read the meter",
    "remind me on the last Friday of every month to send the invoice",
    "remind me every day at 3pm New York time to ring the office",
    "remind me tomorrow at 8pm to take my pills, and keep reminding me until I tap Done",
    "/remind 30 7 * * 1-5 stretch",
    "every Monday at 9, suggest three dinners for the week",
    "/briefing every weekday at 7",
]
GROCER = """
name = "grocer"
title = "Grocer"
summary = "deals"
secrets.key = "From your account page"
[http]
url = "URL"
headers.Authorization = "Bearer {secrets.key}"
[tools.deals]
effect = "read-only"
description = "Deals."
path = "/deals"
parameters.q = {}
interest = ["q"]
[monitors.deals]
description = "New deals"
tool = "deals"
term = "q"
id = "{id}"
title = "{name}"
informational = true
private = true
safe_initiative = true
preferences = { keywords = ["apples"] }
"""


async def says(world, text, words, user=ONE, **options):
    """The answer that has these words. Without this check, a changed wording would quietly thin the fixture out."""
    posts = await world.tell(text, user, **options)
    found = [post for post in posts if words in post.text]
    assert found, (text, [post.text for post in posts])
    return found[0]


async def people(world):
    await world.with_owner()
    await world.ask("/timezone UTC")
    await world.ask("/timezone Lisbon", TWO)
    await world.tell("hello", STRANGER)
    await world.ask("/usage cap person 900k tokens", OWNER)


async def guests(world):
    whatsapp = await world.add(WhatsApp)
    await world.restart()
    await world.ask("/agent new desk: You are the bakery's front desk.", OWNER)
    await world.tap(await world.ask("open WhatsApp to guests with desk", OWNER), "Open it")
    await world.ask("/guests staff", OWNER, chat=GROUP)
    await whatsapp.ask("talk to a person", whatsapp.stranger)


async def memory(world):
    await declare(world)
    Extractor(world.model)
    await agree(world)
    await state(world, "I live in Lyon", ("home_city", "Lyon"))
    await world.ask("/organization viewing on", OWNER)
    await world.ask("/organization grant me access to coordinator", OWNER)
    await says(world, f"/memory of {ONE}", "Lyon", OWNER)
    for note in ("the spare key is under the pot", "the old code was 1234", "private: the surgery is in May"):
        await world.ask(f"/note {note}")
    await press(world, await world.ask("/note this one goes again"), "Undo")
    [question] = await world.tap(await world.ask("/recall key"), "Search by meaning")
    await world.tap(question, "Yes, send them")
    await says(world, "/recall spare key", "under the pot")


async def learning(world, site):
    Mind(world.model)
    site.pages["/deals"] = [{"id": 1, "name": "Old news"}]
    shelve(world, "grocer", GROCER.replace("URL", site.url))
    receipt = await approve(world, "/skills install grocer")
    await enter_secret(world, "grocer", "test-key")
    await world.tap(receipt, "Share with members")
    await world.ask("/learn on")
    await world.ask("/learn initiative on")
    await talk(world, "I love Honeycrisp apples", "I hate fried figs", "my essay is due on 20 January")
    await press(world, await world.ask("/learn facts fried figs"), "Not true")
    await talk(world, "how far is the shack, that's our cabin at Loch Tay?", "I went rowing again")
    _, offer = await reflect(world, shortcuts=[shortcut("alias", "the shack", "our cabin at Loch Tay", "shack")])
    await world.tap(offer, "Accept")
    await talk(world, "the essay is hard going", "I went rowing at dawn", "I went rowing after work")
    await reflect(
        world, facts=[fact("Goes rowing", "rowing")], reminders=[reminder("Finish the essay", "2027-01-20", "essay")]
    )
    site.pages["/kettle"] = "Sold out"
    looking = call("check_back", looking_for="kettle back in stock", hours="48")
    world.model.script = [call("read_page", url=f"{site.url}/kettle"), looking, "Not yet."]
    await world.tell(f"is the kettle in stock yet? {site.url}/kettle")
    await world.jump(hours=6)
    world.model.otherwise = "Quite so."


async def schedules(world):
    for request in SCHEDULES:
        await says(world, request, " set")
    await says(world, "@troth_bot remind us on Friday at 5pm to leave", "Reminder set", chat=GROUP)
    await world.ask("accept reminders from P11", TWO)
    await says(world, "remind P12 on Friday at 9am to feed the cat", "For P12")
    for chore, change in (("mow the lawn", "pause that"), ("wash the car", "/undo")):
        await world.ask(f"remind me on Sunday at 4pm to {chore}")
        await world.ask(change)
    await world.ask("/tasks new 0 7 * * 1 write me a haiku, ledger only", TWO)
    await world.tell("/tasks run 1", TWO)
    world.model.script = [400]
    await world.tell("/tasks run 1", TWO)
    await world.ask("/routines new bedtime: say lock the door; wait 1 day; say lights out")
    await world.ask("/routines new coffee: say kettle on; remind me in 4 minutes to pour")
    await says(world, "every Sunday at 10pm run my coffee routine", "Routine scheduled")
    await world.tell("bedtime")
    for request in ("what's the weather in Porto?", "Weather in Porto please", "tell me the weather in porto"):
        await world.tell(request, OWNER)


async def watches(world, site):
    site.pages |= {"/terms": "Be good.", "/api": {"price": 90}}
    for request in (
        f"tell me when {site.url}/terms changes every day",
        f"tell me when $.price at {site.url}/api hits 100 every day",
        "tell me when a task fails",
        "tell me when my GitHub webhook has action: closed",
    ):
        await world.tell(request)


async def connections(world, site):
    calendar = Published(site)
    calendar.holds(event("Dentist", "20270114T150000Z", "20270114T154500Z"), event("Holiday", "20270118", "20270119"))
    await connect_calendar(world, address=calendar.url)
    await says(world, "remind me 30 min before my dentist appointment", "Reminder set")
    authority = trustme.CA()
    authority.configure_trust(world.troth.install.fetcher.tls)
    imap = await world.closing.enter_async_context(Dovecot(authority, "http://127.0.0.1:9"))
    await world.troth.store.run(lambda: addresses.allow(accounts.owner(), f"127.0.0.1:{imap.tls_port}"))
    mail = composed("We will look into it.", "agent@example.com", Subject="Deposit", Message_ID="<root@example.com>")
    await imap.deliver(mail, datetime(2024, 5, 1, tzinfo=UTC), "INBOX")
    page = await (await sign_in(world)).get("/connections")
    await page.press("Connect mailbox", address=TROTH, password=PASSWORD, imap=f"127.0.0.1:{imap.tls_port}")


async def projects(world):
    await world.ask(HALL)
    await world.ask("add to project", **upload("quote.txt", "White paint, 20 a tin"))
    await world.ask("verify criterion 1 with quote.txt")
    await world.ask("/prepare suggest")
    await says(world, "prepare a summary", "Quite so.")
    goal = await world.ask("new goal: get the deposit back by 1 February at 3pm")
    await press(world, goal, "Manage goal", "Follow mail")
    await press(world, await world.ask("deposit"), "1.")
    world.model.script = [call("report", criterion="2", finding="Two quotes found"), "It is 20 a tin."]
    await world.tell("start work: price the paint")


async def imports(world):
    files = {"cron/jobs.json": {"jobs": [peers.hermes("water the ferns")]}, "memories/USER.md": "Keeps bees."}
    old = peers.write(world.home.parent / "hermes", files)
    said = {"id": "1", "at": "2026-03-01T09:30:00Z", "speaker": "Me", "text": "The boiler was serviced."}
    (old / "history.jsonl").write_text(json.dumps(said))
    troth = Launcher(world.env)
    await troth.run("import", "hermes", str(old), "--apply", "--owner", "P11", "--timezone", "UTC")
    await troth.run("import", "history", str(old / "history.jsonl"))
    await world.settle()


async def work_in_hand(world):
    """Returns what the test needs to know of it."""

    def shut_the_sites():  # or a later run would call on whatever has their ports then
        for host in addresses.ALLOWED.get():
            addresses.disallow(accounts.owner(), host)

    await world.troth.store.run(shut_the_sites)
    await world.ask("/link", OWNER)
    await world.tell("I live in Porto", TWO)  # which waits for their consent
    secret = re.search(r"Bearer ([\w-]+)", (await world.ask("/routines webhook coffee")).text)[1]
    await world.ask("remind me in 10 minutes to check the oven")
    receipt = await world.ask("remind me in 20 minutes to turn the mattress")
    await world.ask("remind me in 1 minute to ring the bell", OWNER)
    world.telegram.refusal = lambda _, args: refuse(500) if args.get("chat_id") == str(OWNER) else None
    await world.advance(minutes=1)
    world.model.script = [call("report", criterion="3", finding="The floor is clean")]
    world.model.hang()
    await world.tell("start work: look at the floor")
    await until(lambda: world.model.hanging == 1)
    question = await says(world, "remind me to call mum", "When")
    world.model.script = [call("set_reminder", text="buy stamps", when="in 30 minutes")]
    world.model.hang()
    world.telegram.say(TWO, "I must get stamps soon, see to it")
    await until(lambda: world.model.hanging == 2)
    posts = {"receipt": receipt, "question": question}
    cards = {name: {"id": post.id, "chat": post.chat, "buttons": post.buttons} for name, post in posts.items()}
    return {"cards": cards, "webhook": secret, "next_id": next(world.telegram.ids) + 1}


async def make(scratch):
    world = World(scratch / "home")
    async with far_end(world.telegram, world.model) as url, world.closing:
        world.env = environment(world.home, url)
        await world.add(embeddings.provider)
        await world.start()
        try:
            site = await allowed_site(world)
            await people(world)
            await memory(world)
            await learning(world, site)
            await schedules(world)
            await watches(world, site)
            await connections(world, site)
            await projects(world)
            await imports(world)
            await guests(world)
            facts, now = await work_in_hand(world), world.clock.now()
            facts |= {"now": now.isoformat(), "timetable": await world.troth.store.run(lambda: timetable(now))}
            await Operator(world, None).backup(scratch / "backup")
        finally:
            await world.kill()
    rows = file.verify(scratch / "backup", master_key.read(world.home / "master.key")).rows
    empty = {table for table, count in rows.items() if not count} - MAY_BE_EMPTY
    assert not empty, f"add steps that put rows in: {sorted(empty)}"
    return facts | {"rows": rows}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--again", action="store_true", help="replace it, which is right only before its release")
    folder = Path(__file__).with_name(version("troth"))
    if not parser.parse_args().again and folder.exists():
        parser.exit(1, f"{folder} exists, and a released version's fixture never changes.\n")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        facts = asyncio.run(make(scratch))
        folder.mkdir(exist_ok=True)
        (folder / "backup.troth.gz").write_bytes(gzip.compress((scratch / "backup").read_bytes(), mtime=0))
        shutil.copyfile(scratch / "home" / "master.key", folder / "test.key")
        (folder / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")
    print(f"Wrote {folder}, with {sum(facts['rows'].values())} rows.")


if __name__ == "__main__":
    main()
