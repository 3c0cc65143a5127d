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
