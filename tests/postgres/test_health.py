import psycopg

from bot import doctor
from bot.settings import Settings
from tests.harness.world import until


async def test_an_outage_of_the_database_is_a_fault_until_it_is_back(world, database_server):
    health, peers = world.troth.health, world.troth.store.peers
    database_server.stop()
    try:
        await until(lambda: peers.is_cut_off)
        assert (
            await health.problems() == health.of_the_database() == ["the database can't be reached. Check its server"]
        )
    finally:
        database_server.start()
    await until(lambda: not peers.is_cut_off)
    assert await health.problems() == []


async def test_doctor_names_a_lock_that_is_held_and_the_file_that_was_left(world, capsys, monkeypatch):
    await world.stop()
    (world.home / "troth.db").touch(mode=0o600)
    monkeypatch.setattr("bot.doctor.data.LOCK_WAIT", 0.05)
    with psycopg.connect(world.database_url) as holder:
        holder.execute("LOCK TABLE outbox")
        assert await doctor.run(Settings.load(world.env)) == 1
    printed = capsys.readouterr().out
    assert "FAULT Data: A table has been locked" in printed
    assert "troth.db is the data from before PostgreSQL" in printed
