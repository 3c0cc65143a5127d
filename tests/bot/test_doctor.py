import asyncio
import re
import shutil
import sqlite3
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import pytest

from bot import doctor
from bot.settings import Settings
from tests.harness.email_stand_in import Email
from tests.harness.postgres import only_sqlite
from tests.harness.site import serve_site
from tests.harness.slack_stand_in import Slack
from tests.harness.whatsapp_stand_in import WhatsApp
from tests.harness.world import OWNER


async def examine(world, capsys, verdict="FAULT", **settings):
    status = await doctor.run(Settings.load(world.env | {f"TROTH_{name}": value for name, value in settings.items()}))
    lines = capsys.readouterr().out.replace("\n      ", " ").splitlines()
    assert status == any(line.startswith("FAULT") for line in lines)
    assert verdict == "FAULT" or status == 0
    return [line[6:] for line in lines if line.startswith(verdict)]


async def test_a_sound_install_on_every_channel_has_no_fault(unstarted, capsys):
    for service in (Slack, WhatsApp, Email):
        await unstarted.add(service)
    assert await examine(unstarted, capsys, SPEECH_MODEL="openai/mouth", TRANSCRIPTION_MODEL="openai/ears") == []
    assert not unstarted.home.exists()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"TELEGRAM_TOKEN": "1:wrong"}, "Telegram: Telegram refuses the bot token"),
        ({"TELEGRAM_ALOW": "1"}, "Did you mean TROTH_TELEGRAM_ALLOW?"),
        ({"SLACK_BOT_TOKEN": "xoxb-1"}, "TROTH_SLACK_APP_TOKEN"),
        ({"EMAIL_ADDRESS": "troth@example.org"}, "TROTH_EMAIL_"),
        ({"WHATSAPP_FROM": "+15550000000"}, "TROTH_WHATSAPP_"),
        ({"TIMEZONE": "Mars"}, "TROTH_TIMEZONE"),
        ({"LOG_LEVEL": "loud"}, "It must be debug, info, warning or error."),
        ({"METRICS_TOKEN": "short"}, "openssl rand"),
        ({"PUBLIC_URL": "example.org"}, "TROTH_PUBLIC_URL must be"),
        ({"SECRET_KEY": "hunter2"}, "TROTH_SECRET_KEY"),
    ],
)
async def test_a_fault_comes_with_its_fix(unstarted, capsys, settings, words):
    [fault] = await examine(unstarted, capsys, **settings)
    assert words in fault


async def test_it_tries_the_search_engine(unstarted, capsys):
    site = await unstarted.add(serve_site)
    site.pages = {"/search": 403}
    [fault] = await examine(unstarted, capsys, SEARCH_URL=site.url)
    assert "search.formats include json" in fault


async def test_it_finds_the_lines_of_the_file_that_have_no_effect_and_quotes_none(unstarted, capsys):
    unstarted.home.mkdir(mode=0o700)
    lines = [
        "# a comment",
        "",
        "MODEL_API_KEY=quokka",
        "TROTH_HOME=/srv",
        "TROTH_MODEL quokka",
        "OPENAI_API_KEY=quokka",
    ]
    (unstarted.home / "settings.env").write_text("\n".join(lines))
    (unstarted.home / "settings.env").chmod(0o600)
    faults = await examine(unstarted, capsys)
    assert [(fault.split()[2], fault.rpartition(". ")[2]) for fault in faults] == [
        ("3", "Name it TROTH_MODEL_API_KEY."),
        ("4", "Set TROTH_HOME in the environment."),
        ("5", "Write it as NAME='value'."),
        ("6", "Set it in the environment."),
    ]
    assert "quokka" not in str(faults)


async def test_it_finds_a_key_that_others_can_read_and_a_full_disk(world, capsys, monkeypatch):
    await world.stop()
    (world.home / "master.key").chmod(0o644)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2**20))
    mode, disk = await examine(world, capsys)
    assert (mode.endswith(f"chmod go= {world.home}/master.key"), "disk is full" in disk) == (True, True)


async def test_it_finds_a_value_that_cannot_be_decrypted(world, capsys):
    await world.ask("hello")
    await world.stop()
    world.sql("UPDATE account SET name = (SELECT name FROM agent) WHERE channel = 'telegram'")
    [fault] = await examine(world, capsys)
    assert "Rows of the table account that can't be decrypted: 1" in fault


@only_sqlite
async def test_it_finds_an_index_that_would_hide_a_reminder(world, capsys):
    await world.ask("remind me tomorrow to stretch")
    await world.stop()
    with closing(sqlite3.connect(world.home / "troth.db")) as db:
        db.executescript("""
            PRAGMA writable_schema = on;
            UPDATE sqlite_master SET sql = replace(sql, '"next_at")', '"number")') WHERE name = 'task_state_next_at'
        """)
    assert "missing from index task_state_next_at" in (await examine(world, capsys))[0]


async def test_as_in_health_a_blocked_bot_is_no_fault_and_nothing_is_changed(world, capsys):
    await world.ask("remind me in 1 minute to stretch")
    world.telegram.faults.append(403)
    await world.advance(minutes=2)
    await world.stop()
    before = world.stored_bytes()
    notes = await examine(world, capsys, "note")
    assert any("Messages not sent on telegram: 1, as the bot is blocked" in note for note in notes)
    assert world.stored_bytes() == before


async def test_it_finds_reminders_that_a_running_troth_leaves_overdue(world, capsys, monkeypatch):
    await world.ask("remind me tomorrow to stretch")
    await world.stop()
    world.sql("UPDATE task SET next_at = 1")
    assert "Troth isn't running to send them" in (await examine(world, capsys))[0]
    monkeypatch.setattr(doctor.data, "SECOND_LOOK", 0)
    monkeypatch.setattr(doctor.data, "_tasks", partial(_as_if_served, doctor.data._tasks))
    assert "long overdue, and none is being taken" in (await examine(world, capsys))[0]


def _as_if_served(check, now, **_):
    return check(now, is_served=True)


@pytest.mark.parametrize(("status", "said"), [(421, "changes the Host header"), (502, "status 502"), (None, "is well")])
async def test_it_tries_the_public_address(world, status, said):
    proxy = await world.add(serve_site)
    proxy.pages = {"/login": status}
    settings = Settings.load(world.env | {"TROTH_PUBLIC_URL": proxy.url if status else world.web})
    assert said in (await doctor.server.check(settings))[-1].text


async def test_it_works_beside_a_running_troth(real):
    serve = await real.troth.start("serve", TROTH_SLACK_BOT_TOKEN="xoxb-1")
    async with asyncio.timeout(30):
        while "To become" not in serve.output:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    output = await real.troth.run("doctor", status=1)
    assert "troth serve reports: slack:" in output
    assert re.search("ok    Data: .+ the master key opens every value", output)


async def test_a_channel_that_cannot_start_stops_no_other(unstarted):
    await unstarted.start(WHATSAPP_FROM="+15550000000")
    await unstarted.with_owner()
    assert "WhatsApp: not started. TROTH_WHATSAPP_" in (await unstarted.ask("/status", OWNER)).text


@only_sqlite
async def test_a_key_with_no_database_is_not_taken_for_a_new_install(world, capsys):
    await world.stop()
    for path in world.home.glob("troth.db*"):
        path.unlink()
    assert any("has a master key but no database" in note for note in await examine(world, capsys, "note"))
