"""Each fuzzer's starting inputs, and what it has found, without the fuzzer."""

import contextlib

import pytest

from tests.fuzz import harvest, inputs, running
from tests.fuzz.mutation import Mutator


@pytest.mark.parametrize("name", running.TARGETS)
async def test_a_parser_keeps_its_promises(name, tmp_path):
    target = running.load(name)
    async with contextlib.AsyncExitStack() as stack:
        check = await running.checker(target, tmp_path / "home", stack)
        for start in (*target.STARTS, *target.FOUND):
            await check(inputs.swollen(inputs.as_bytes(start), target.LONGEST))
    assert harvest.source_of(name) == target.SOURCE
    assert all(any(harvest.ROOT.glob(glob)) for glob in (*target.SOURCE, *target.EXAMPLES))


def test_mutation_changes_an_input_and_leaves_json_as_json():
    mutate = Mutator([b'{"at": ["9 am"]}'], ["noon"], lambda data, _: data)
    changed = {mutate(b'{"at": ["9 am"]}', 200, seed) for seed in range(200)}
    assert len(changed) > 50
    assert all(one.startswith(b"{") and one.endswith(b"}") for one in changed)
