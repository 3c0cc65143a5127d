"""The data of every released version still opens, reads the same and works."""

import gzip
import inspect
import json
import logging
from contextlib import closing
from datetime import datetime
from importlib.metadata import version
from itertools import count
from pathlib import Path

import aiohttp
import pytest

from bot.chat.face import FACE
from core.delivery import cards
from core.notes import chain
from core.schedule import tasks
from core.watch import sources, stored
from models.base import Row
from models.delivery import Card
from models.opening import open_database
from models.recall import Notebook
from models.schedule import Task
from models.watch import Watch
from tests.harness.forensics import tables
from tests.harness.operator import Operator
from tests.harness.telegram import Post
from tests.harness.world import GROUP, ONE, OWNER, TWO
from tests.stored.timetable import timetable
from tests.web.visitor import sign_in

VERSIONS = sorted(path.parent for path in Path(__file__).parent.glob("*/facts.json"))
SHOWN = [
    (ONE, "/tasks", "take the antibiotic"),
    (ONE, "/routines", "bedtime"),
    (ONE, "/watches", "$.price"),
    (ONE, "/leads", "kettle back in stock"),
    (ONE, "/memory", "Lyon"),
    (ONE, "/learn facts", "Honeycrisp apples"),
    (ONE, "/learn shortcuts", "Loch Tay"),
    (ONE, "/recall spare key", "under the pot"),
    (OWNER, "/recall boiler", "was serviced"),
    (ONE, "/projects 1", "1 of 3 settled"),
    (ONE, "/goals", "Get the deposit back"),
    (ONE, "/calendar", "Dentist"),
    (ONE, "/connect", "troth@example.org"),
    (ONE, "/skills", "Grocer"),
    (ONE, "/imported review", "Keeps bees"),
    (TWO, "/runs", "write me a haiku"),
    (OWNER, "/people", "P12"),
    (OWNER, "/usage", "900,000 tokens"),
]


def read_everything():
    """Every column of every row, and then each stored shape by the code that uses it."""
    counts = {}
    for table in tables(Row):
        rows = [{name: getattr(row, name) for name in table._meta.fields} for row in table.select()]
        counts[table._meta.table_name] = len(rows)
    for task in Task.select():
        assert all([tasks.Kind(task.kind), tasks.State(task.state)])
    for watch in Watch.select():
        assert all([stored.State(watch.state), sources.SOURCES[watch.source].label(stored.spec_of(watch))])
    for face in filter(None, map(cards.face_of, Card.select())):
        for button in face.buttons:
            inspect.signature(FACE.actions[button.action]).bind_partial(None, **button.args)
    assert [chain.verify(book).broken_at for book in Notebook.select()] == [None]
    return counts


@pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)
async def test_it_opens_and_carries_on(unstarted, database_server, folder, caplog):
    world, facts = unstarted, json.loads((folder / "facts.json").read_text())
    operator, now = Operator(world, database_server), datetime.fromisoformat(facts["now"])
    world.clock.move_to(now)
    world.telegram.ids = count(facts["next_id"])
    operator.file.write_bytes(gzip.decompress((folder / "backup.troth.gz").read_bytes()))
    assert "damaged" not in await operator.restore(key_file=folder / "test.key", moving=True)
    await operator.rotate()  # so that this, too, meets every table

    with closing(open_database(world.home, None, world.database_url or "")) as db, db.atomic():
        counts = read_everything()
        assert timetable(now) == facts["timetable"]
    lost = {table for table, rows in facts["rows"].items() if counts.get(table, rows) < rows}
    assert lost == {"login", "code"}  # which a new key ends

    await world.start()
    assert [post.chat for post in world.telegram.showing("⏰ ring the bell")] == [OWNER]
    assert world.telegram.showing("work session 2: delivered")
    assert "buy stamps" in str(world.model.requests)  # the turn went on from its journal
    assert (await world.ask("/tasks", TWO)).text.count("buy stamps") == 1

    receipt, question = (Post(thread=None, at=now, **facts["cards"][name]) for name in ("receipt", "question"))
    world.telegram.posts += [receipt, question]
    assert "call mum" in (await world.ask("on Friday at 6pm", reply_to=question)).text
    await world.tap(receipt, "Undo")
    assert [post.text for post in await world.advance(minutes=25) if "⏰" in post.text] == ["⏰ check the oven"]
    signed = {"Authorization": f"Bearer {facts['webhook']}"}
    async with aiohttp.request("POST", f"{world.web}/hooks/routine", headers=signed) as answer:
        assert answer.status == 202
    await world.settle()
    assert world.telegram.showing("kettle on")

    for user, command, words in SHOWN:
        assert words in (await world.tell(command, user))[-1].text, command
    assert [post.chat for post in await world.tell("/tasks", chat=GROUP) if "leave" in post.text] == [GROUP]
    assert "Paint the hall" in (await world.ask("/export")).file.data.decode()
    visitor = await sign_in(world)
    for link in (await visitor.get("/settings")).soup.select("#menu a"):
        assert (await visitor.get(link["href"])).status == 200, link["href"]
    await world.jump(days=1)
    assert world.telegram.showing("lights out")
    assert [record.getMessage() for record in caplog.records if record.levelno >= logging.ERROR] == []


def test_this_version_has_a_fixture():
    assert version("troth") in [folder.name for folder in VERSIONS], "run: uv run python -m tests.stored.make"
