import gzip
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot import cli
from bot.settings import Settings
from models import fitness, master_key
from models.backups import file, restoring, tables
from models.files import StorageError
from tests.harness import postgres
from tests.harness.postgres import only_sqlite


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def everything(world):
    files = {path: path.read_bytes() for path in world.home.rglob("*") if path.is_file()}
    return files, world.database_url and postgres.dump(world.database_url)


async def test_a_backup_made_while_it_runs_brings_a_new_machine_to_the_same_place(world, operator):
    receipt = await world.ask("remind me in 10 minutes to stretch")
    await world.ask("remind me in 20 minutes to see zebra")
    (world.home / "settings.env").write_text("TROTH_SPEECH_VOICE='calm'\n")
    said = await operator.backup()
    [key] = master_key.read(world.home / "master.key")
    for words in ("reminders and tasks: 2", key.fingerprint, str(world.home / "master.key"), "settings.env"):
        assert words in said
    assert operator.file.stat().st_mode & 0o777 == 0o600
    assert not re.search(b"zebra|" + re.escape(key.secret), operator.file.read_bytes())

    key_file = await operator.new_machine()
    with pytest.raises(StorageError, match=f"(?s)fingerprint {key.fingerprint}; this machine has none.*--key"):
        await operator.restore()
    assert not list(world.home.iterdir())
    said = await operator.restore(key_file=key_file, moving=True)
    assert f"{key.fingerprint}, in {world.home / 'master.key'}" in said
    assert {path.stat().st_mode & 0o077 for path in (world.home, *world.home.iterdir())} == {0}
    await world.start()
    await world.tap(receipt, "Undo")
    assert [post.text for post in await world.advance(minutes=21)] == ["⏰ see zebra"]


@pytest.mark.skipif(not postgres.IS_CHOSEN, reason="needs both databases")
async def test_from_postgresql_to_sqlite_and_back_every_cell_is_the_same(world, operator, monkeypatch):
    monkeypatch.setattr(tables, "_MOST_ROWS", 3)
    monkeypatch.setattr(tables, "_MOST_BYTES", 200)
    for minutes in range(1, 8):
        await world.ask(f"remind me in {minutes} minutes to stretch")
    await world.stop()
    names = [name for (name,) in world.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")]
    data = sorted(set(names) - {"schema_migration", "outdated", "pace"})
    before = [world.sql(f'SELECT * FROM "{name}" ORDER BY id') for name in data]
    constraints = world.sql("SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint ORDER BY 1")
    for on_sqlite in (True, False):
        await operator.backup(overwrite=True)
        await operator.restore(key_file=await operator.new_machine(on_sqlite=on_sqlite), moving=True)
    await operator.restore(replace=True, moving=True)  # with no start in between
    assert [world.sql(f'SELECT * FROM "{name}" ORDER BY id') for name in data] == before
    await world.start()
    assert world.sql("SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint ORDER BY 1") == constraints
    assert len(await world.advance(minutes=8)) == 7


@pytest.mark.skipif(not postgres.IS_CHOSEN, reason="needs both databases")
async def test_after_a_move_to_postgresql_nothing_takes_the_file_that_was_left_for_the_data(operator, database_server):
    world = operator.world
    await operator.new_machine(on_sqlite=True)
    await world.start()
    await world.stop()
    assert "troth.db" in await operator.backup()
    world.env["TROTH_DATABASE_URL"] = database_server.new_database()
    await operator.restore(moving=True)
    assert "from PostgreSQL" in await operator.backup(overwrite=True)
    world.env["TROTH_DATABASE_URL"] = ""
    for command in (world.start, operator.rotate, operator.restore, lambda: operator.backup(overwrite=True)):
        with pytest.raises(StorageError, match="is in PostgreSQL, and TROTH_DATABASE_URL is not set"):
            await command()
    (world.home / "in-postgresql").unlink()
    await world.start()


async def test_a_key_that_is_given_in_place_of_its_file_is_not_shown(world, operator):
    await operator.backup()
    key = (await operator.new_machine()).read_text().strip()
    with pytest.raises(StorageError, match="names no file") as refusal:
        await operator.restore(key_file=Path(key))
    assert key not in str(refusal.value)


async def test_a_backup_is_written_over_nothing_but_a_backup_and_that_only_when_told(world, operator, tmp_path):
    await operator.backup()
    (tmp_path / "link").symlink_to(world.home / "troth.db")
    (tmp_path / "thesis").write_text("three years")
    with pytest.raises(StorageError, match=r"already.*--overwrite"):
        await operator.backup()
    for path, words in [
        (world.home / "troth.db", "own files"),
        (world.home / "troth.db-wal", "own files"),
        (world.home / "master.key", "own files"),
        (tmp_path / "link", "own files"),
        (tmp_path / "thesis", "is not a backup"),
        (tmp_path, "not the name of a file"),
        (tmp_path / "nowhere" / "file", "There is no folder"),
    ]:
        with pytest.raises(StorageError, match=words):
            await operator.backup(path, overwrite=True)
    await world.ask("remind me tomorrow to stretch")
    assert "tasks: 1" in await operator.backup(overwrite=True)


async def test_a_full_disk_leaves_the_last_backup_and_no_draft(world, operator, monkeypatch):
    await operator.backup()
    before, sign = operator.file.read_bytes(), file.sign

    def with_no_room(draft, *arguments):
        draft.pragma("max_page_count", 1)
        sign(draft, *arguments)

    monkeypatch.setattr(file, "sign", with_no_room)
    with pytest.raises(StorageError, match=r"Can't write the backup .*disk is full"):
        await operator.backup(overwrite=True)
    assert operator.file.read_bytes() == before
    assert sorted(path.name for path in operator.file.parent.iterdir()) == ["home", "nightly.troth"]


async def test_there_is_nothing_to_back_up_in_a_new_home(operator):
    with pytest.raises(StorageError, match="no data"):
        await operator.backup()


async def test_one_damaged_value_is_reported_and_stops_neither_a_backup_nor_a_new_key(world, operator):
    await world.ask("remind me in 10 minutes to stretch")
    world.sql("UPDATE task SET source_text = title")
    assert "already damaged in the database: 1." in await operator.backup()
    await world.stop()
    await operator.rotate()
    await world.start()
    assert [post.text for post in await world.advance(minutes=11)] == ["⏰ stretch"]


@only_sqlite
async def test_a_row_that_was_deleted_by_hand_does_not_stop_backups(world, operator):
    await world.ask("/note the spare key is under the pot")
    world.sql("DELETE FROM notebook")
    assert "already damaged in the database: 1." in await operator.backup()


@only_sqlite
async def test_a_copy_that_does_not_read_back_is_not_kept(world, operator, monkeypatch):
    def sign_and_rot(draft, *arguments, sign=file.sign):
        sign(draft, *arguments)
        draft.execute_sql("UPDATE person SET role = 'guest'")

    monkeypatch.setattr(file, "sign", sign_and_rot)
    with pytest.raises(StorageError, match="The copy failed its check"):
        await operator.backup()
    assert not operator.file.exists()


@only_sqlite
async def test_a_reader_does_not_hold_up_the_emptying_of_the_log(world):
    """The sweep would wait for it for as long as SQLite's timeout, on the thread that every turn needs."""
    await world.troth.store.run(lambda: world.troth.store._engine.pragma("busy_timeout", 60_000))
    with closing(sqlite3.connect(world.home / "troth.db")) as reader:
        reader.executescript("BEGIN; SELECT * FROM task")
        await world.ask("remind me in 1 minute to stretch")
        assert len(await world.advance(minutes=2)) == 1
    await world.advance(minutes=1)
    assert (world.home / "troth.db-wal").stat().st_size == 0


async def test_a_bad_file_is_named_for_what_it_is_and_changes_nothing(world, operator, tmp_path):
    await world.ask("remind me tomorrow to stretch")
    await operator.backup()
    await world.stop()
    good, bad, before = operator.file.read_bytes(), tmp_path / "bad", everything(world)
    [(title,)] = sql(operator.file, "SELECT title FROM task")
    sql(tmp_path / "other.db", "CREATE TABLE recipe (name)")
    for harm, words in [
        (b"", "it is empty"),
        (good[:50], "cut short, at 50 bytes"),
        (good[:-1], "cut short"),
        (gzip.compress(good, 1), "not a backup.*unpack it"),
        ((tmp_path / "other.db").read_bytes(), "an SQLite database, but not a backup"),
        (good[:8192] + b"\xaa" * 40_960 + good[49_152:], "is damaged"),
        (good.replace(title, title[::-1]), "not as it was written"),
        ("UPDATE person SET role = 'admin'", "not as it was written"),
        ("DELETE FROM task", "not as it was written"),
        ("CREATE TRIGGER t AFTER INSERT ON task BEGIN DELETE FROM task; END", "not as it was written"),
        ("UPDATE backup SET made_at = 'yesterday'", "its label"),
        ("INSERT INTO schema_migration (name, applied) VALUES ('9999_later', '')", "newer Troth.*Upgrade"),
    ]:
        bad.write_bytes(harm if isinstance(harm, bytes) else good)
        if isinstance(harm, str):
            sql(bad, harm)
        with pytest.raises(StorageError, match=words):
            await operator.restore(bad, replace=True)
    for path, words in [(tmp_path / "missing", "No such file"), (tmp_path, "not a file")]:
        with pytest.raises(StorageError, match=words):
            await operator.restore(path, replace=True)
    assert everything(world) == before


async def test_it_replaces_data_only_when_stopped_and_told_to_and_keeps_it_aside(world, operator):
    await operator.backup()
    await world.ask("remind me tomorrow to stretch")
    with pytest.raises(StorageError, match="Troth is running"):
        await operator.restore(replace=True)
    await world.stop()
    with pytest.raises(StorageError, match=r"data in .* already.*--replace"):
        await operator.restore()
    said = await operator.restore(replace=True)
    [aside] = world.home.glob("replaced-*")
    assert str(aside) in said
    assert world.sql("SELECT count(*) FROM task") == [(0,)]
    assert sql(aside if world.database_url else aside / "troth.db", "SELECT count(*) FROM task") == [(1,)]


@only_sqlite
async def test_a_damaged_database_is_no_backup_and_is_replaced_with_its_log(world, operator):
    await world.ask("remind me in 10 minutes to stretch")
    await operator.backup()
    await world.stop()
    [(page,)] = world.sql("SELECT rootpage FROM sqlite_master WHERE name = 'task'")
    with (world.home / "troth.db").open("r+b") as database:
        database.seek((page - 1) * 4096)
        database.write(b"\xaa" * 4096)
    with pytest.raises(StorageError, match=r"troth\.db is damaged.*troth restore"):
        await operator.backup(overwrite=True)
    (world.home / "troth.db").rename(world.home / "troth.db-wal")
    await operator.restore(replace=True, moving=True)
    await world.start()
    assert [post.text for post in await world.advance(minutes=11)] == ["⏰ stretch"]


async def test_an_older_backup_is_upgraded_and_a_failure_in_that_changes_nothing(world, operator, monkeypatch):
    await world.ask("remind me in 10 minutes to stretch")
    await world.stop()
    later = shutil.copytree(fitness.MIGRATIONS, world.home.parent / "migrations")
    monkeypatch.setattr(fitness, "MIGRATIONS", later)
    step = "def up(migrator, db):\n    db.execute_sql('ALTER TABLE task ADD COLUMN colour TEXT')\n"
    (later / "9000_colour.py").write_text(step + "    db.execute_sql('nonsense')\n")
    await operator.backup()  # by the newer Troth, before its first start
    before = everything(world)
    with pytest.raises(StorageError):
        await operator.restore(replace=True)
    assert everything(world) == before
    (later / "9000_colour.py").write_text(step)
    await operator.restore(replace=True, moving=True)
    assert world.sql("SELECT colour FROM task") == [(None,)]


@pytest.mark.skipif(not postgres.IS_CHOSEN, reason="is about PostgreSQL")
async def test_postgresql_is_left_as_it_was_beside_another_machine_or_after_a_failure(world, operator, monkeypatch):
    await operator.backup()
    await world.ask("remind me tomorrow to stretch")
    key = (world.home / "master.key").read_text()
    with monkeypatch.context() as patch:
        patch.setitem(world.env, "TROTH_HOME", str(world.home / "elsewhere"))
        patch.setitem(world.env, "TROTH_SECRET_KEY", key)
        with pytest.raises(StorageError, match="running on this PostgreSQL"):
            await operator.restore(replace=True)
    await world.stop()
    before = postgres.dump(world.database_url)
    monkeypatch.setattr("models.postgres.backups.storable", lambda _: None)
    with pytest.raises(StorageError, match=r"Can't restore into the PostgreSQL database.*null value"):
        await operator.restore(replace=True)
    assert postgres.dump(world.database_url) == before


async def test_a_restore_that_is_refused_at_the_last_leaves_no_key(world, operator, monkeypatch):
    await operator.backup()
    key = await operator.new_machine()

    def refuse(*_):
        raise restoring.occupied("the database")

    monkeypatch.setattr(restoring, "install", refuse)
    with pytest.raises(StorageError, match="Nothing was changed"):
        await operator.restore(key_file=key)
    assert not list(world.home.glob("*.key"))


async def test_the_commands_take_their_options(world, operator, monkeypatch, capsys):
    def troth(*arguments):
        return cli._run(cli._parser().parse_args([*map(str, arguments)])), capsys.readouterr().out

    monkeypatch.setattr(Settings, "load", lambda load=Settings.load: load(world.env))
    await world.stop()
    old = shutil.copy(world.home / "master.key", world.home.parent)
    for arguments, words in [
        (["backup", operator.file], "read it back"),
        (["backup", operator.file, "--overwrite"], "read it back"),
        (["rotate-key"], "encrypted afresh"),
        (["restore", operator.file, "--replace", "--moving", "--key", old], "this machine's key"),
    ]:
        status, said = troth(*arguments)
        assert (status, words in said, "undone" in said) == (0, True, False)
