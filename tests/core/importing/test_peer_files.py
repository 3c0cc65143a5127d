import json
import os
import random
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from zoneinfo import ZoneInfo

import pytest

from core.errors import Refusal
from core.importing import files, markdown, peers, timing
from tests.harness.peers import hermes, ms, nanobot, openclaw, write
from tests.harness.world import START

KEY = "sk-abc123def456ghi789"


def fates(found):
    return {job.name: job.skipped for job in found.jobs}


def remarks(found):
    return {source.name: "; ".join(source.remarks) for source in found.sources}


def contents(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file() and not path.name.endswith("-shm")}


def test_openclaw_prefers_its_database_live_or_not_and_leaves_it_as_it_was(tmp_path):
    home = write(
        tmp_path / "odd ?#% name",
        {
            "openclaw.json": "{agents: {defaults: {userTimezone: 'Asia/Tokyo', workspace: '/srv/ws',}}} // mine",
            "cron/jobs.json": {"version": 1, "jobs": [openclaw("both"), openclaw("stranded")]},
            "cron/jobs.json.bak": {"jobs": [openclaw("stale")]},
            "state/openclaw.sqlite": b"",
            "workspace/SOUL.md": "Be kind.",
            "workspace-work/memory/2026-03-01.md": "# 2026-03-01\n\nBought a kettle.",
        },
    )
    with closing(sqlite3.connect(home / "state/openclaw.sqlite", isolation_level=None)) as live:
        live.execute("PRAGMA journal_mode = WAL")
        live.execute("CREATE TABLE cron_jobs (store_key, job_id, job_json, state_json)")
        both = json.dumps(openclaw("both", {"kind": "every", "everyMs": 120_000})), json.dumps({"nextRunAtMs": ms()})
        live.executemany("INSERT INTO cron_jobs VALUES ('a', 'b', ?, ?)", [both, ("{", None)])
        live.execute("BEGIN IMMEDIATE")
        live.execute("DELETE FROM cron_jobs")
        before, found = contents(home), peers.read("openclaw", home)
        assert contents(home) == before
    at_rest = set(home.rglob("*"))
    assert peers.read("openclaw", home) == found
    assert set(home.rglob("*")) == at_rest

    both, damaged, stranded = found.jobs
    assert (both.skipped, both.seconds, both.anchor, both.chat) == ("", 120, START.isoformat(), "telegram:11")
    assert "not JSON" in damaged.skipped
    assert "stranded by an upgrade" in stranded.skipped
    assert [vars(one) for one in found.entries] == [
        {"text": "Bought a kettle.", "file": "workspace-work/memory/2026-03-01.md", "line": 3, "day": "2026-03-01"}
    ]
    assert "elsewhere" in remarks(found)["/srv/ws"]
    assert "old copy" in remarks(found)["cron/jobs.json.bak"]
    assert fates(peers.read("openclaw", home / "cron/jobs.json")) == {"both": "", "stranded": ""}
    from_workspace = peers.read("openclaw", home / "workspace")
    assert (len(from_workspace.jobs), from_workspace.entries) == (3, [])


@pytest.mark.parametrize(
    ("peer", "job", "expected"),
    [
        (
            "openclaw",
            openclaw("a", payload={"kind": "systemEvent", "text": "Tea"}),
            {"is_reminder": True, "words": "Tea"},
        ),
        ("openclaw", openclaw("a", {"kind": "at", "at": "2027-02-01T09:00"}), {"at": "2027-02-01T09:00:00+00:00"}),
        (
            "openclaw",
            openclaw("a", {"kind": "at", "atMs": ms()}, enabled=False),
            {"at": START.isoformat(), "was_on": False},
        ),
        ("openclaw", openclaw("a", delivery={"channel": "last"}), {"chat": ""}),
        ("openclaw", openclaw("a", delivery={"to": "telegram:-100:topic:5"}), {"chat": "telegram:-100", "thread": "5"}),
        ("openclaw", openclaw("a", delivery={"mode": "webhook", "to": f"https://a.test/{KEY}"}), {"is_quiet": True}),
        ("hermes", hermes("a", deliver="origin", origin={"platform": "slack", "chat_id": "C1"}), {"chat": "slack:C1"}),
        ("hermes", hermes("a", deliver="whatsapp:1555@s.whatsapp.net"), {"chat": "whatsapp:+1555"}),
        ("hermes", hermes("a", deliver="local", state="paused"), {"chat": "", "is_quiet": True, "was_on": False}),
        ("hermes", hermes("a", repeat={"times": 5, "completed": 2}), {"times_left": 3}),
        ("hermes", hermes("a", prompt=f"Call it with {KEY}", base_url=KEY), {"words": "Call it with [secret]"}),
        ("hermes", hermes("a", prompt="\x1b[32mTea\x1b[0m"), {"words": "Tea"}),
        ("nanobot", nanobot("a", {"kind": "every", "every_ms": "60000"}), {"seconds": 60}),
        ("nanobot", nanobot("a", payload={"message": "b", "channel": "telegram", "to": 7}), {"chat": "telegram:7"}),
    ],
)
def test_a_job_is_read(tmp_path, peer, job, expected):
    [read] = peers.read(peer, write(tmp_path, {"cron/jobs.json": {"jobs": [job]}})).jobs
    assert vars(read) == vars(read) | expected | {"skipped": ""}
    assert KEY not in repr(read)


@pytest.mark.parametrize(
    ("peer", "job", "why"),
    [
        ("openclaw", openclaw("a", {"kind": "on-exit"}), "script or command"),
        ("openclaw", openclaw("a", payload={"kind": "command", "text": "ls"}), "script or command"),
        ("openclaw", openclaw("a", trigger={"script": "check()"}), "script or command"),
        ("openclaw", openclaw("a", {"kind": "at", "at": "01/02/2027"}), "not a time"),
        ("hermes", hermes("a", script="disk.sh"), "script or command"),
        ("hermes", hermes("a", monitor_url="https://a.test"), "/watches"),
        ("hermes", hermes("a", state="completed"), "run its course"),
        ("hermes", hermes("a", prompt="x" * 2001), "2,001 characters"),
        ("hermes", hermes("a", prompt=None), "no message"),
        ("hermes", nanobot("a"), "“every”"),
        ("nanobot", nanobot("dream"), "housekeeping"),
        ("nanobot", nanobot("a", {"kind": "every", "everyMs": 5000}), "between a minute"),
        ("nanobot", nanobot("a", {"kind": "at", "atMs": ms() // 1000}), "not a time"),
        ("nanobot", 7, "not an object"),
    ],
)
def test_a_job_is_skipped_with_its_reason(tmp_path, peer, job, why):
    [read] = peers.read(peer, write(tmp_path, {"cron/jobs.json": {"jobs": [job]}})).jobs
    assert why in read.skipped


def test_hermes_in_each_form_that_it_accepts(tmp_path, monkeypatch):
    monkeypatch.delenv("HERMES_TIMEZONE", raising=False)
    job = hermes("Café")
    home = write(
        tmp_path,
        {
            "config.yaml": "timezone: Asia/Tokyo",
            "cron/jobs.json": "\ufeff" + json.dumps([job, job]).replace('"prompt": "', '"prompt": "\x01'),
            "memories/USER.md": "One\r\n§\r\n\r\nTwo, see § 4\r\nand more\r\n § \r\n",
            "profiles/work/.env": f"KEY={KEY}\nHERMES_TIMEZONE=Europe/Lisbon",
            "profiles/work/config.yaml": "timezone: UTC",
            "profiles/work/cron/jobs.json": {"jobs": {"x": hermes("b")}},
        },
    )
    found = peers.read("hermes", home)
    assert [(one.words, one.likely_zone, one.skipped) for one in found.jobs] == [
        ("Café", "Asia/Tokyo", ""),
        ("", "Asia/Tokyo", "it is listed twice"),
        ("b", "Europe/Lisbon", ""),
    ]
    assert [(one.line, one.text) for one in found.entries] == [(1, "One"), (4, "Two, see § 4\nand more")]
    assert KEY not in repr(found)


def test_nanobot_with_changes_not_yet_merged(tmp_path):
    changes = [{"action": "del", "params": {"job_id": "gone"}}, {"action": "add", "params": nanobot("new")}]
    journal = {"cursor": 1, "timestamp": "2026-05-01 09:30", "content": f"- Likes figs\n- Key {KEY}"}
    home = write(
        tmp_path,
        {
            "config.json": {"agents": {"defaults": {"timezone": "UTC", "workspace": "~/.nanobot/workspace"}}},
            "workspace/cron/jobs.json": {"jobs": [nanobot("old"), nanobot("gone")]},
            "workspace/cron/action.jsonl": "\n".join(map(json.dumps, changes)) + '\n{"act',
            "workspace/USER.md": "# User Profile\n- **Name**: Me\n- **Role**: (your role)\n"
            "## Tone\n- [x] Dry\n- [ ] Warm\n-",
            "workspace/memory/history.jsonl": "oops\n" + json.dumps(journal),
            "workspace/memory/HISTORY.md": "Likes figs",
        },
    )
    for path in (home, home / "workspace"):
        found = peers.read("nanobot", path)
        assert [(job.words, "line 3" in job.skipped) for job in found.jobs] == [
            ("old", False),
            ("new", False),
            ("", True),
        ]
        assert [(one.text, one.line, one.day) for one in found.entries] == [
            ("Name: Me", 2, ""),
            ("Tone: ✓ Dry", 5, ""),
            ("Likes figs", 2, "2026-05-01"),
            ("Key [secret]", 2, "2026-05-01"),
        ]
        assert found.sources[-1].remarks == ["2 entries", "secrets taken out of 1", "1 left out as damaged"]


def test_markdown_comes_apart_into_entries_that_stand_alone():
    text = (
        "---\ntags: a\n---\n# The cat\n## Food\nShe **won't** eat:\n- fish\n  - even [tuna](https://a.test)\n\n"
        "```\nrm x\n```\n# Memory\n| Day | Bin |\n|-|-|\n| Mon | Glass |\n\n<!-- a\nb -->\n"
        "-\xa0[ ] Vet [score=0.8 recalls=0]\n\n> Two\n> lines"
    )
    left_out = Counter()
    assert list(markdown.entries(text, left_out)) == [
        (7, "The cat: Food: She won't eat: fish; even tuna (https://a.test)"),
        (16, "Day: Mon; Bin: Glass"),
        (20, "To do: Vet"),
        (22, "Two lines"),
    ]
    assert +left_out == {"code": 1}


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        ("cron/jobs.json", "[" * 100_000, "nested"),
        ("cron/jobs.json", "[" * 50 + "]" * 50, "nested"),
        ("cron/jobs.json", b" " * (files.LARGEST + 1), "over 8,192 KB"),
        ("cron/jobs.json", [{}] * 2001, "more than 2,000"),
        ("cron/jobs.json", '{"jobs": [', "not JSON"),
        ("cron/jobs.json", {"version": 1}, "no list of jobs"),
        ("cron/jobs.json", "[]".encode("utf-16"), "not UTF-8"),
        ("cron/jobs.json", None, "not an ordinary file"),
        ("state/openclaw.sqlite", "nonsense" * 20, "not a database"),
        ("openclaw.json", f"{{key: {KEY}", "syntax is wrong"),
        ("openclaw.json", "[" * 5000, "nested"),
        ("workspace/MEMORY.md", ">" * 100 + " deep", "nested"),
    ],
    ids=range(12),
)
def test_a_bad_file_is_named_and_the_rest_is_read(tmp_path, name, content, why):
    home = write(tmp_path, {name: content or "", "workspace/USER.md": "Fine"})
    if content is None:
        (home / name).unlink()
        os.mkfifo(home / name)
    found = peers.read("openclaw", home)
    assert [(source.name, why in source.remarks[0]) for source in found.sources if source.has_failed] == [(name, True)]
    assert [one.text for one in found.entries] == ["Fine"]


def test_a_wrong_path_is_no_silent_zero(tmp_path):
    with pytest.raises(Refusal, match="no jobs or memory of Hermes"):
        peers.read("hermes", tmp_path)
    with pytest.raises(Refusal, match="No such file"):
        peers.read("hermes", tmp_path / "missing")
    assert "not there" in remarks(peers.read("hermes", write(tmp_path, {"SOUL.md": ""})))["cron/jobs.json"]


@pytest.mark.parametrize("make", [openclaw, hermes, nanobot])
def test_every_job_is_accounted_for_however_it_is_mangled(tmp_path, make):
    chance = random.Random(9)
    odd = [None, True, -1, 0, 1e308, 10**14, float("nan"), "", "\ud800", "../x", "2999-12-31T23:59", [], [1], {"a": 1}]
    odd += ["at", "once", "every", "interval", "cron", "0 0 31 2 *", "0 0 29 2 1#5", ms(days=1)]
    keys = ["at", "atMs", "run_at", "minutes", "anchorMs", "expr", "tz", "times", "origin", "to", "nextRunAtMs"]
    jobs = [make(str(number), repeat={}, state={} if make is not hermes else "") for number in range(500)]
    for job in jobs:
        for _ in range(4):
            part = chance.choice([job, *(one for one in job.values() if isinstance(one, dict))])
            part[chance.choice([*part, *keys])] = json.loads(json.dumps(chance.choice(odd)))
    found = peers.read(make.__name__, write(tmp_path, {"cron/jobs.json": jobs}))
    assert len(found.jobs) == len(jobs)
    utc, scheduled = ZoneInfo("UTC"), []
    for job in (job for job in found.jobs if not job.skipped):
        with suppress(Refusal):
            scheduled.append(timing.schedule_of(job, timing.zone_of(job, utc, utc), START).after(START))
    assert len(scheduled) > 50
    assert min(scheduled) > START


def test_a_fact_in_brackets_or_in_a_heading_is_no_unfilled_form():
    text = "Budget: (about 300 euros)\n\nName: (your name)\n\n## Notes\n\n## Allergic to penicillin\n"
    assert list(markdown.entries(text, Counter())) == [(1, "Budget: (about 300 euros)"), (7, "Allergic to penicillin")]
