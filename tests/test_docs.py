"""Runs every "You say" row of the manual. A line "After `…`:" above a table is said first."""

import re
from pathlib import Path

import pytest

from tests.harness.world import OWNER

DOCS = Path(__file__).parents[1] / "docs"


def examples():
    for page in ("chat.md", "scheduling.md", "tasks.md"):
        text = (DOCS / page).read_text()
        for before, rows in re.findall(
            r"(?:^After `(.+)`:\n\n)?^\| You say \|.*\n.*\n((?:\|.*\n)+)", text, re.MULTILINE
        ):
            for row in rows.splitlines():
                said, answer = re.fullmatch(r"\| `(.+)` \| (.+) \|", row).groups()
                yield pytest.param(before, said, answer, id=said)


@pytest.mark.parametrize(("before", "said", "answer"), list(examples()))
async def test_the_manual_is_true(world, before, said, answer):
    await world.with_owner()
    if before:
        await world.ask(before, OWNER)
    assert answer in "\n".join(post.text for post in await world.tell(said, OWNER))
    assert world.model.requests == [] or said.startswith("/tasks run")
