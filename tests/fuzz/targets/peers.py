"""A home of OpenClaw's, Hermes' or nanobot's, as JSON: each file's name, and what it holds. All three read each."""

import contextlib
import json
import tempfile
from dataclasses import asdict
from pathlib import Path
from zoneinfo import ZoneInfo

from core.errors import Refusal
from core.importing import peers, timing
from core.importing.intake import Fate, Intake
from core.importing.owners import ME, Answers
from tests.fuzz.targets.when import check_schedule
from tests.harness.peers import hermes, ms, nanobot, openclaw, write

LONGEST = 200_000
SOURCE = ["core/importing/**/*.py"]
EXAMPLES = ["tests/core/importing/*.py"]
_JOBS, _ZONE = "cron/jobs.json", ZoneInfo("Europe/Berlin")
_NOTES = "---\na: b\n---\n# Ada\n\nLikes:\n- *tea*\n  - [x] [green](x)\n\n| a | b |\n|-|-|\n| 1 | 2 |\n<!-- c -->"
STARTS = [
    {_JOBS: {"jobs": [openclaw("a", {"kind": "cron", "expr": "0 */5 9-17 1-7 * +MON,FRI", "tz": "Asia/Tokyo"})]}},
    {_JOBS: [openclaw("a", {"kind": "every", "everyMs": 90_000, "anchorMs": ms()}, state={"nextRunAtMs": ms()})]},
    {_JOBS: [openclaw("a", {"kind": "at", "at": "2027-03-28T02:30"})], "openclaw.json": "{agents: {defaults: {}}}"},
    {_JOBS: [hermes("a", repeat={"times": 5, "completed": 1})], "config.yaml": "timezone: Asia/Tokyo", ".env": "A=b"},
    {_JOBS: [hermes("a", {"kind": "interval", "minutes": 30}, repeat={"times": 3}, next_run_at="2027-01-12T10:00")]},
    {_JOBS: [hermes("a", {"kind": "cron", "expr": "15 9 L * 5#2"}, deliver=["origin"], origin={"platform": "slack"})]},
    {
        _JOBS: [nanobot("a", {"kind": "cron", "expr": "0 9 */2 * 6-1"}, state={"nextRunAtMs": ms(days=1)})],
        "cron/action.jsonl": {"action": "add", "params": nanobot("b", {"kind": "at", "atMs": ms(days=1)})},
        "config.json": {"agents": {"defaults": {"timezone": "UTC", "workspace": "~/workspace"}}},
    },
    {"USER.md": _NOTES, "memories/MEMORY.md": "Ada\n§\nTea", "memory/2027-01-01.md": "password: hunter2"},
    {"memory/history.jsonl": {"timestamp": "2027-01-01 09:00", "content": _NOTES}},
]
FOUND = []
_NAMES = {name for start in STARTS for name in start}


async def prepare(world):
    await world.with_owner()


def check(data, install):
    try:
        given = {name: one for name, one in json.loads(data).items() if name in _NAMES}
    except (ValueError, AttributeError, RecursionError):
        given = {_JOBS: data}
    files = {name: one if isinstance(one, str | bytes) else json.dumps(one) for name, one in given.items()}
    files = {name: one.encode(errors="surrogatepass") if isinstance(one, str) else one for name, one in files.items()}
    with tempfile.TemporaryDirectory() as home:
        write(Path(home), files)
        for peer in ("openclaw", "hermes", "nanobot"):
            with contextlib.suppress(Refusal):
                _check_found(peer, peers.read(peer, Path(home)), install.clock.now())


def _check_found(peer, found, now):
    """It can be sent and printed, the preview tells what the import then does, and a second import adds nothing."""
    json.dumps(asdict(found), ensure_ascii=False).encode()
    answers, fates = Answers(ME, {job.chat: ME for job in found.jobs}), []
    for applies in (False, True, True):
        intake = Intake(peer, answers, _ZONE, _ZONE, applies, again=False)
        outcomes = [*intake.take_jobs(found.jobs, now), *intake.take_entries(found.entries[:20], now)]
        fates.append([one.fate for one in outcomes])
    assert fates[0] == fates[1]
    assert Fate.NEW not in fates[2]
    for job, fate in zip(found.jobs, fates[1], strict=False):
        if fate == Fate.NEW:
            check_schedule(timing.schedule_of(job, timing.zone_of(job, _ZONE, _ZONE), now), now)
