"""No table grows for ever, and keeping it so costs little."""

import re
from pathlib import Path

from core import sweeper
from core.sweeper import Sweeper
from models.base import Row, database
from tests.harness.forensics import tables
from tests.harness.memory import Extractor, agree, declare, state
from tests.harness.postgres import only_sqlite
from tests.harness.telegram import refuse
from tests.harness.world import GROUP, ONE, OWNER, STRANGER, TWO

DATA = (Path(__file__).parents[2] / "docs" / "data.md").read_text()
ROWS = re.findall(r"^\| (.+) \| (`.+`) \|$", DATA.partition("### No table grows for ever")[2], re.MULTILINE)
BOUNDS = {bound: re.findall(r"`(\w+)`", names) for bound, names in ROWS}
NAMES = sorted(table._meta.table_name for table in tables(Row))


def sizes(world):
    counts = world.sql(" UNION ALL ".join(f"""SELECT '{name}', count(*) FROM "{name}" """ for name in NAMES))
    return {name: count for name, count in counts if count}


def test_the_manual_gives_every_table_a_bound():
    assert sorted(name for names in BOUNDS.values() for name in names) == NAMES


async def live_a_month(world, month):
    """The same three people, and a new stranger, guest and group each time."""
    await state(world, "I live in Lyon", ("home_city", "Lyon"))
    for text in ("any news of tides?", "remind me in 5 minutes to stretch", "/web", "/link", "/memory", "Bedtime!"):
        await world.tell(text)
    await world.tell("hello", STRANGER + 10 * month)
    await world.tell("/tasks", OWNER, chat=GROUP - month)
    await world.tap(await world.ask("/guests open telegram", OWNER), "Open it")
    await world.tell("remind me in 5 minutes to call", STRANGER + 10 * month + 1)
    await world.advance(minutes=6)
    await world.ask("/guests close telegram", OWNER)
    await world.jump(days=30)


async def test_after_use_and_a_silent_year_the_tables_are_as_small_as_before(world):
    await world.with_owner()
    Extractor(world.model)
    await declare(world)
    await agree(world)
    for text in ("/learn on", "create a routine called bedtime: say Lock the door"):
        await world.tell(text)

    await live_a_month(world, 0)
    await world.jump(days=400)
    await world.jump(days=8)
    before = sizes(world)
    for month in (1, 2):
        await live_a_month(world, month)
    await state(world, "I live in Lyon", ("home_city", "Lyon"))
    grown = {name for name, count in sizes(world).items() if count > before.get(name, 0)}
    assert grown >= {"account", "chat", "exchange", "inbox", "key", "outbox", "passage", "person", "run", "value"}
    await world.jump(days=400)
    await world.jump(days=8)

    assert sizes(world) == before
    assert set(before) & set(next(iter(BOUNDS.values()))) == set()


async def test_what_waits_for_someone_who_blocked_the_bot_does_not_pile_up(world):
    for text in ("every day at 11:00 summarise the news", "remind me every day at 12:00 to stretch"):
        await world.tell(text, TWO)
    world.telegram.refusal = lambda _, args: refuse(403, "Forbidden") if args.get("chat_id") == str(TWO) else None
    held = []
    await world.jump(hours=1)
    for _ in range(4):
        await world.jump(days=8)
        held += world.sql("SELECT count(*) FROM outbox WHERE state = 'held'")
    assert held[-1] == held[-2] != (0,)


async def test_a_lane_whose_head_went_with_its_author_moves_on(world):
    world.telegram.faults = [500]
    await world.tell("/tasks")
    await world.tell("hello")
    world.sql("DELETE FROM outbox WHERE ready_at IS NOT NULL")
    assert [post.text for post in await world.advance(minutes=1)] == ["Quite so."]


async def test_much_that_expires_at_once_goes_a_batch_at_a_time(world, monkeypatch):
    for _ in range(5):
        await world.ask("hello")
    monkeypatch.setattr(sweeper, "BATCH", 2)
    left, run = [], world.troth.store.run

    async def watched(work, **options):
        result = await run(work, **options)
        left.extend(count for (count,) in world.sql("SELECT count(*) FROM exchange") if count not in left)
        return result

    monkeypatch.setattr(world.troth.store, "run", watched)
    await world.jump(days=8)
    assert [count for count in left if count < 5] == [3, 1, 0]


async def test_a_sweep_that_fails_stops_no_other_and_is_a_fault(world):
    await world.ask("hello", ONE)
    sweeps = world.troth.health.workers.of(Sweeper).sweeps
    sweeps.insert(0, lambda _: 1 / 0)
    await world.jump(days=8)
    assert "exchange" not in sizes(world)
    assert await world.troth.health.problems() == ["the worker Sweeper keeps failing. See the log"]


@only_sqlite
async def test_the_sweeps_of_every_minute_read_no_table_through(world, monkeypatch):
    monkeypatch.setattr(Row, "has_rows", lambda: True)

    def scans(sweep):
        asked = []
        database.connection().set_trace_callback(asked.append)
        sweep(world.clock.now())
        database.connection().set_trace_callback(None)
        steps = [step for sql in asked for *_, step in database.execute_sql(f"EXPLAIN QUERY PLAN {sql}")]
        return any(re.match("SCAN (?!CONSTANT)", step) for step in steps)

    often = set(world.troth.health.workers.of(Sweeper).sweeps) - sweeper._hourly
    scanning = await world.troth.store.run(lambda: {sweep.__module__ for sweep in often if scans(sweep)})
    # These two must heed a pause promptly, and read no more than a few rows for each person.
    assert scanning <= {"core.learning.monitorings", "core.learning.suggestions"}
