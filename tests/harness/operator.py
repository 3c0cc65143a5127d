"""`troth backup`, `restore` and `rotate-key` in this process, on a world's settings and clock."""

import asyncio
import contextlib
import io

from bot.backups import backup, restore, rotation
from bot.settings import Settings


class Operator:
    """Each command returns what it printed."""

    def __init__(self, world, database_server):
        self.world, self.file = world, world.home.parent / "nightly.troth"
        self._server = database_server

    async def backup(self, path=None, **options):
        return await self._run(backup.run, path or self.file, self.world.clock.now(), **options)

    async def restore(self, path=None, **options):
        return await self._run(restore.run, path or self.file, self.world.clock.now(), **options)

    async def rotate(self):
        return await self._run(rotation.run)

    async def new_machine(self, *, on_sqlite=False):
        """Stop, and point the world at an empty home and database. Returns the old machine's key file."""
        world, key = self.world, self.world.home / "master.key"
        await world.kill()
        world.home = world.home.with_name(f"{world.home.name}+")
        world.env["TROTH_HOME"] = str(world.home)
        world.env["TROTH_DATABASE_URL"] = self._server.new_database() if self._server and not on_sqlite else ""
        return key

    async def _run(self, command, *arguments, **options):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            await asyncio.to_thread(command, Settings.load(self.world.env), *arguments, **options)
        return printed.getvalue()
