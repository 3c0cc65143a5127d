import itertools

import pytest
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from peewee import OperationalError

from bot.backups import rotation
from core.notes import chain
from models import master_key
from models.files import StorageError
from models.keys import decrypt, keyring, unwrap, wrap
from models.master_key import MasterKey
from models.recall import Notebook
from tests.harness import postgres
from tests.web.visitor import sign_in

NEW, OLD = (MasterKey(bytes([number] * 32), "") for number in (1, 2))


async def verdicts(world):
    return await world.troth.store.run(lambda: [chain.verify(book).broken_at for book in Notebook.select()])


async def test_the_old_key_with_an_old_backup_opens_nothing_and_everything_still_works(world, operator):
    receipt = await world.ask("remind me in 10 minutes to stretch")
    await world.ask("remind me in 20 minutes to rest")
    await world.ask("/note the spare key is under the pot")
    await world.ask("/routines new good night: say sleep well")
    visitor = await sign_in(world)
    with pytest.raises(StorageError, match="Troth is running"):
        await operator.rotate()
    await world.stop()
    [old] = master_key.read(world.home / "master.key")
    wrapped = dict(world.sql('SELECT id, wrapped FROM "key"'))
    titles = [title for (title,) in world.sql("SELECT title FROM task")]

    said = await operator.rotate()
    [new] = master_key.read(world.home / "master.key")
    assert new.fingerprint in said
    assert master_key.read(world.home / f"retired-{old.fingerprint}.key") == [old]
    assert not [cell for cell in [*wrapped.values(), *titles] if cell in world.stored_bytes()]
    for row_id, key_id, title in world.sql("SELECT id, key_id, title FROM task"):
        with pytest.raises(InvalidTag):
            decrypt(AESGCM(unwrap(old, key_id, wrapped[key_id])), title, f"task/title/{row_id}")

    await world.start()
    assert (await visitor.get("/settings")).status != 200
    assert await verdicts(world) == [None]
    assert "sleep well" in (await world.tell("good night"))[-1].text
    await world.tap(receipt, "Undo")
    assert [post.text for post in await world.advance(minutes=21)] == ["⏰ rest"]


async def test_a_note_that_was_tampered_with_is_not_signed_afresh(world, operator):
    await world.ask("/note the spare key is under the pot")
    world.sql("UPDATE note SET content = NULL")
    await world.stop()
    await operator.rotate()
    await world.start()
    assert await verdicts(world) == [1]


async def test_an_older_backup_needs_the_old_key_and_comes_back_under_the_new(world, operator):
    await world.ask("remind me in 10 minutes to stretch")
    await operator.backup()
    await world.stop()
    await operator.rotate()
    new, [retired] = (world.home / "master.key").read_text(), world.home.glob("retired-*")
    with pytest.raises(StorageError, match=f"before the key was changed, so add: --key {retired}"):
        await operator.restore(replace=True)
    assert "this machine's key" in await operator.restore(replace=True, moving=True, key_file=retired)
    assert (world.home / "master.key").read_text() == new
    await world.start()
    assert [post.text for post in await world.advance(minutes=11)] == ["⏰ stretch"]


class Death(BaseException):
    pass


async def test_cut_off_after_any_step_it_still_starts_and_is_finished_by_running_it_again(world, operator, monkeypatch):
    await world.ask("remind me in 10 minutes to stretch")
    await world.stop()
    steps = [(master_key, "write"), (rotation, "move_to"), (rotation, "_wipe_leftovers")]
    for fatal in range(3 if world.database_url else 4):
        taken, [before] = itertools.count(), master_key.read(world.home / "master.key")

        def mortal(step, taken=taken, fatal=fatal):
            def take(*arguments):
                step(*arguments)
                if next(taken) == fatal:
                    raise Death

            return take

        with monkeypatch.context() as patch:
            for module, name in steps:
                patch.setattr(module, name, mortal(getattr(module, name)))
            with pytest.raises(Death):
                await operator.rotate()
        new, old = master_key.read(world.home / "master.key")
        await world.start()
        assert "stretch" in (await world.ask("/tasks")).text
        await world.stop()
        await operator.rotate()
        assert (master_key.read(world.home / "master.key"), keyring.master, old) == ([new], new, before)


async def test_a_key_in_the_environment_is_changed_by_listing_both_and_neither_is_written_down(unstarted, operator):
    world = unstarted
    await world.start(SECRET_KEY=OLD.encoded)
    await world.ask("remind me in 10 minutes to stretch")
    await world.stop()
    with pytest.raises(StorageError, match="TROTH_SECRET_KEY to NEW,OLD"):
        await operator.rotate()
    world.env["TROTH_SECRET_KEY"] = f"{OLD.encoded},{NEW.encoded}"
    swapped = await operator.rotate()
    assert ("Nothing was changed" in swapped, "swap them" in swapped, "Next:" in swapped) == (True, True, False)
    world.env["TROTH_SECRET_KEY"] = f"{NEW.encoded}, {OLD.encoded}"
    assert f"afresh, under the master key {NEW.fingerprint}" in await operator.rotate()
    assert not list(world.home.glob("*.key"))
    with pytest.raises(StorageError, match="not the one"):
        await world.start(SECRET_KEY=OLD.encoded)
    await world.start(SECRET_KEY=NEW.encoded)
    assert [post.text for post in await world.advance(minutes=11)] == ["⏰ stretch"]


@pytest.mark.skipif(not postgres.IS_CHOSEN, reason="is about PostgreSQL")
async def test_a_process_that_was_cut_off_meanwhile_does_nothing_with_the_old_key(world):
    [(key_id,)] = world.sql("SELECT id FROM key WHERE purpose = 'digests'")
    world.sql(
        f"""UPDATE key SET wrapped = '\\x{wrap(NEW, key_id, bytes(32)).hex()}' WHERE id = '{key_id}';
        INSERT INTO outdated SELECT coalesce(max(serial), 0) + 1, 'master key', NULL, 'another' FROM outdated"""
    )
    for _ in range(2):
        with pytest.raises(OperationalError, match="master key has been changed"):
            await world.troth.store.run(lambda: keyring.key_for("someone", "notes"))
