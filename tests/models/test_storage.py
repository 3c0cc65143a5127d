import base64
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from cryptography.exceptions import InvalidTag
from peewee import SqliteDatabase

from core.errors import Refusal
from models import fitness
from models.base import Row, database
from models.files import StorageError
from models.keys import Key, keyring
from models.schedule import Task
from tests.harness.forensics import tables
from tests.harness.model import call
from tests.harness.postgres import only_sqlite
from tests.harness.world import GROUP, ONE, OWNER, STRANGER, until

OTHER_KEY = base64.urlsafe_b64encode(bytes(range(32))).decode()


def sql(home, statement):
    with closing(sqlite3.connect(home / "troth.db")) as db, db:
        return db.execute(statement).fetchall()


def snapshot(home):
    return {path.name: path.read_bytes() for path in home.iterdir() if path.is_file()}


def truncate(size):
    return lambda home: os.truncate(home / "troth.db", size)


def scribble(home):
    with (home / "troth.db").open("r+b") as file:
        file.seek(4096 * 3)
        file.write(b"\xaa" * 4096 * 8)


def from_the_future(home):
    sql(home, "INSERT INTO schema_migration (name, applied) VALUES ('9999_flying_cars', '2040-01-01')")


@only_sqlite
@pytest.mark.parametrize(
    ("harm", "key", "words"),
    [
        (truncate(0), None, "is damaged.*troth restore"),
        (truncate(50), None, "is damaged.*troth restore"),
        (truncate(20_000), None, "is damaged.*troth restore"),
        (scribble, None, "is damaged.*troth restore"),
        (from_the_future, None, "newer Troth.*9999_flying_cars.*Upgrade"),
        (lambda home: (home / "master.key").unlink(), None, "master key is missing.*TROTH_SECRET_KEY"),
        (lambda home: (home / "master.key").write_text(OTHER_KEY), None, "master.key is not the one"),
        (lambda home: None, OTHER_KEY, "TROTH_SECRET_KEY is not the one"),
        (lambda home: None, "hunter2", "32 bytes in URL-safe base64"),
    ],
)
async def test_it_stops_with_the_cause_and_the_fix_and_touches_nothing(world, harm, key, words):
    await world.ask("remind me tomorrow to stretch")
    await world.stop()
    harm(world.home)
    before = snapshot(world.home)
    with pytest.raises(StorageError, match=words):
        await world.start(SECRET_KEY=key or "")
    assert snapshot(world.home) == before


@only_sqlite
@pytest.mark.parametrize("side_files", [["-wal", "-shm"], ["-wal"]])
async def test_the_log_that_a_crash_left_is_untouched_by_a_wrong_key_and_read_with_the_right_one(
    world, tmp_path, side_files
):
    await world.ask("remind me tomorrow to stretch")
    crashed = tmp_path / "crashed"
    crashed.mkdir()
    for name in ("master.key", "troth.db", *(f"troth.db{suffix}" for suffix in side_files)):
        shutil.copy(world.home / name, crashed)
    await world.stop()
    before = snapshot(crashed)
    assert before["troth.db-wal"]
    with pytest.raises(StorageError, match="not the one"):
        await world.start(HOME=str(crashed), SECRET_KEY=OTHER_KEY)
    assert snapshot(crashed) == before
    await world.start(SECRET_KEY="")
    assert "stretch" in (await world.ask("/tasks")).text


async def test_a_key_from_the_environment_is_never_written_down(unstarted):
    await unstarted.start(SECRET_KEY=OTHER_KEY)
    assert not (unstarted.home / "master.key").exists()
    assert base64.urlsafe_b64decode(OTHER_KEY) not in unstarted.stored_bytes()


async def test_a_misspelt_setting_is_in_the_log(unstarted, caplog):
    await unstarted.start(DATABSE_URL="postgresql://troth:zebra@/troth")
    assert "TROTH_DATABSE_URL is not a setting. Did you mean TROTH_DATABASE_URL?" in caplog.text
    assert "zebra" not in caplog.text


async def test_only_this_user_can_read_the_files(world):
    assert {path.stat().st_mode & 0o077 for path in (world.home, *world.home.iterdir())} == {0}


async def test_an_upgrade_keeps_every_reminder_and_a_failed_one_changes_nothing(world, tmp_path, monkeypatch):
    for minutes in range(1, 23):
        await world.ask(f"remind me in {minutes} minutes to stretch")
    await world.stop()
    later = shutil.copytree(fitness.MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(fitness, "MIGRATIONS", later)
    step = "def up(migrator, db):\n    db.execute_sql('ALTER TABLE task ADD COLUMN colour TEXT')\n"
    (later / "9000_colour.py").write_text(step + "    db.execute_sql('nonsense')\n")
    with pytest.raises(StorageError):
        await world.start()
    (later / "9000_colour.py").write_text(step)
    await world.start()
    assert world.sql("SELECT count(*) FROM task WHERE colour IS NULL") == [(22,)]
    assert len(await world.advance(hours=1)) == 22


@only_sqlite
async def test_the_migrations_build_what_the_models_describe(world):
    def schema(db):
        names = set(db.get_tables()) - {"schema_migration"}
        return {
            table: (sorted(db.get_columns(table)), sorted(db.get_indexes(table)), sorted(db.get_foreign_keys(table)))
            for table in names
        }

    migrated = await world.troth.store.run(lambda: schema(database))
    await world.stop()
    with closing(SqliteDatabase(":memory:")) as fresh:
        database.initialize(fresh)
        fresh.create_tables(tables(Row))
        assert migrated == schema(fresh)


def test_a_table_with_indexes_of_its_own_still_has_those_of_its_base():
    for table in tables(Row):
        assert set(table.__base__._meta.indexes) <= set(table._meta.indexes), table


def test_every_foreign_key_leads_an_index_so_that_a_deletion_reads_no_whole_table():
    for table in tables(Row):
        leading = {index._expressions[0].name for index in table._meta.fields_to_index()}
        assert {field.name for field in table._meta.refs} <= leading, table


async def test_no_words_are_in_the_data_folder_even_while_they_wait_in_a_queue(world):
    await world.ask("remind me tomorrow to see zebra1")
    await world.ask("remind me to see zebra2")
    await world.tell("zebra3", STRANGER, **{"from": {"id": STRANGER, "is_bot": False, "first_name": "zebra4"}})
    await world.tell("zebra5", chat=GROUP)
    world.model.script = ["zebra6", call("set_reminder", text="zebra7", when="in 1 hour")]
    await world.ask("zebra8")
    world.telegram.faults = [500]
    world.model.hang()
    world.telegram.say(ONE, "zebra9")
    await until(lambda: len(world.model.requests) == 3)
    assert b"zebra" not in world.stored_bytes()


async def test_what_is_deleted_leaves_the_file_and_its_log(world):
    await world.with_owner()
    release = world.model.hang()
    world.telegram.say(ONE, "hello")
    await until(lambda: world.model.requests)
    [(payload,)] = world.sql("SELECT payload FROM inbox WHERE payload IS NOT NULL")
    assert payload in world.stored_bytes()
    release.set()
    await world.settle()
    await world.advance(minutes=1)
    assert payload not in world.stored_bytes()

    await world.ask("remind me tomorrow to stretch")
    [secrets] = world.sql("SELECT title, wrapped FROM task JOIN key ON key.id = key_id")
    await world.tap(await world.ask(f"/people remove {ONE}", OWNER), "Remove")
    assert [secret in world.stored_bytes() for secret in secrets] == [False, False]


async def test_a_sealed_value_cannot_be_read_in_another_row_or_written_by_a_query(world):
    await world.ask("remind me at 2pm to stretch")
    await world.ask("remind me at 3pm to rest")
    world.sql("UPDATE task SET title = (SELECT title FROM task WHERE number = 1)")
    with pytest.raises(InvalidTag):
        await world.troth.store.run(lambda: Task.get(Task.number == 2).title)
    with pytest.raises(TypeError, match="sealed"):
        await world.troth.store.run(lambda: Task.update(title="plain").execute())


async def test_a_key_made_in_a_failed_transaction_is_not_used_afterwards(world):
    def fail():
        keyring.key_for("someone", "notes")
        raise Refusal

    with pytest.raises(Refusal):
        await world.troth.store.run(fail)
    assert await world.troth.store.run(lambda: Key.get_or_none(Key.id == keyring.key_for("someone", "notes")))


async def test_no_table_keeps_growing(world):
    await world.ask("hello")
    await world.ask("remind me in 1 minute to stretch")
    await world.tell("hello", STRANGER)
    await world.advance(minutes=2)
    await world.advance(days=8)
    for table in ("inbox", "journal", "outbox", "card", "task", "exchange", "tally"):
        assert world.sql(f"SELECT count(*) FROM {table}") == [(0,)], table
    assert world.sql("SELECT external_id FROM account ORDER BY 1") == [(str(ONE),), ("owner",)]


def test_sqlite_loads_no_driver_for_postgresql():
    program = "import sys, bot.gateway; sys.exit('psycopg' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
