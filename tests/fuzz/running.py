"""Running a target, for the fuzzer and for the tests alike.

A target is a module in `targets/`:

    check(data)      raises if a parser breaks a promise
    STARTS, FOUND    inputs to start from, and those that once broke one
    LONGEST          the size that an input is swollen to
    SOURCE           the files to trace, whose words are the dictionary
    EXAMPLES         the tests whose strings are further inputs

One that also has `prepare(world)` is checked inside a whole Troth, as `check(data, install)`, in a transaction that is
then undone. So no worker ever sees what an input asked for: nothing is fetched, run or sent.
"""

import contextlib
import importlib
from functools import partial
from pathlib import Path

TARGETS = sorted(path.stem for path in Path(__file__).with_name("targets").glob("*.py"))


class _UndoneError(Exception):
    pass


def load(name):
    return importlib.import_module(f"tests.fuzz.targets.{name}")


async def checker(target, home, stack):
    """An async function that checks one input, for as long as `stack` is open."""
    if not hasattr(target, "prepare"):
        return partial(_check, target)
    from tests.harness.world import World, environment, far_end

    world = World(home)
    world.env = environment(home, await stack.enter_async_context(far_end(world.telegram, world.model)))
    stack.push_async_callback(world.kill)
    await world.start()
    await target.prepare(world)
    return partial(_check_within, target, world.troth.install)


async def _check(target, data):
    target.check(data)


async def _check_within(target, install, data):
    def check_and_undo():
        target.check(data, install)
        raise _UndoneError

    with contextlib.suppress(_UndoneError):
        await install.store.run(check_and_undo, durable=False)
