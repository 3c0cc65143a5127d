"""The real command, with real signals and the real clock."""

import asyncio
import re
import signal

import pytest

from tests.harness.model import call
from tests.harness.postgres import only_sqlite
from tests.harness.telegram import TOKEN
from tests.harness.world import ONE, OWNER, TWO, until

ALONE = {"TROTH_MODEL": "", "TROTH_TELEGRAM_TOKEN": ""}


async def serve(real, **env):
    await until(lambda: not real.telegram.polling)
    process = await real.troth.start("serve", **env)
    await until(lambda: real.telegram.polling, 60)
    return process


def imported(output):
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in output.splitlines() if "import time" in line}


async def test_piped_chat_needs_nothing_and_waits_for_what_is_due(real):
    output = await real.troth.run("chat", "--wait", "2", typed="remind me in 1 second to stretch\n\nwhy?\n", **ALONE)
    assert re.search(r"Reminder set: “stretch”\n.*\n\[1\] Undo\n", output)
    assert "isn't set up" in output
    assert "⏰ stretch\n[1] Done  [2] Snooze\n" in output
    assert "✅ Done: stretch" in await real.troth.run(typed="1", **ALONE)


async def test_piped_input_as_it_really_comes(real):
    typed = b"\xef\xbb\xbf/tasks\r\n\xff\xfe\x00\x1b[2J\n" + b"x" * 3_000_000 + b"\n/tasks"
    lines = (await real.troth.run(typed=typed, **ALONE)).splitlines()
    assert [line[:14] for line in lines] == ["You have no re", "I can't chat b", "That's too lon", "You have no re"]


@pytest.mark.parametrize("arguments", [["--help"], ["chat"]])
async def test_help_and_chat_without_a_model_import_no_channel_or_model_library(real, arguments):
    output = await real.troth.run(*arguments, typed="hello\n", TROTH_MODEL="", PYTHONPROFILEIMPORTTIME="1")
    assert "bot" in imported(output)
    assert not imported(output) & {"aiogram", "aiohttp", "litellm", "openai"}


async def test_an_openai_endpoint_does_not_load_litellm(real):
    output = await real.troth.run(typed="hello\n", PYTHONPROFILEIMPORTTIME="1")
    assert ("Quite so." in output, "litellm" in imported(output)) == (True, False)


async def test_other_providers_go_through_litellm_with_tools_and_errors(real):
    real.model.script = [call("set_reminder", text="stretch", when="in 1 hour"), "Enjoy.", 401]
    output = await real.troth.run(typed="hello\nzebra\n", TROTH_MODEL="deepseek/scripted", TROTH_MODEL_API_KEY="k")
    lines = output.splitlines()
    assert (lines[0], lines[3]) == ("Reminder set: “stretch”", "Enjoy.")
    assert ["refused Troth's key" in line for line in lines[4:]] == [True]
    assert len(real.model.requests) == 3


async def test_the_first_start_prints_a_code_that_links_to_the_terminals_owner(real):
    await real.troth.run(typed="remind me in 2 days to stretch\n")
    server = await serve(real)
    [code] = await until(lambda: re.findall(r"^ +(\w{5}-\w{5})$", server.output, re.MULTILINE))
    real.telegram.say(OWNER, code)
    real.telegram.say(OWNER, "/tasks")
    await until(lambda: real.telegram.showing("#1 stretch"))
    assert await server.end(signal.SIGTERM) == 0
    again = await serve(real)
    await again.end(signal.SIGTERM)
    assert "code" not in again.output


async def test_kill_9_loses_nothing_and_the_log_holds_no_words(real):
    first = await serve(real)
    real.model.hang()
    real.telegram.say(ONE, "zebra one")
    real.telegram.say(TWO, "remind me in 2 seconds to feed the zebra")
    await until(lambda: real.model.requests and real.telegram.posts and not real.telegram.pending)
    await first.end(signal.SIGKILL)
    real.model.script = ["A zebra!", 400]
    real.telegram.faults = [502]
    real.telegram.say(ONE, "zebra two")
    real.telegram.push(message={"chat": {"id": ONE}, "date": "zebra three"})
    second = await serve(real)
    await until(lambda: real.telegram.showing("⏰") and real.telegram.showing("refused the request"))
    await second.end(signal.SIGTERM)
    assert (len(real.telegram.showing("A zebra!")), len(real.telegram.showing("⏰ feed the zebra"))) == (1, 1)
    assert "outcome=parked" in second.output
    assert not [word for word in ("zebra", TOKEN) if word in first.output + second.output]
    assert not [path for path in real.home.iterdir() if b"zebra" in path.read_bytes()]


async def test_sigterm_finishes_the_work_in_hand(real):
    server = await serve(real)
    release = real.model.hang()
    real.telegram.say(ONE, "hello")
    await until(lambda: real.model.requests)
    ending = asyncio.create_task(server.end(signal.SIGTERM))
    await until(lambda: not real.telegram.polling)
    release.set()
    assert await ending == 0
    assert [post.text for post in real.telegram.posts] == ["Quite so."]


async def test_chat_hands_over_to_serve_works_beside_it_and_takes_over_again(real):
    chat = await real.troth.start("chat")
    chat.type("remind me in 2 days to stretch")
    await until(lambda: "Reminder set" in chat.output)
    server = await serve(real)
    assert "already running" in await real.troth.run("serve", status=1)
    chat.type("/status")
    await until(lambda: "Telegram: working" in chat.output)
    await server.end(signal.SIGKILL)
    chat.type("/tasks")
    assert await chat.end() == 0
    assert "#1 stretch" in chat.output


@only_sqlite
async def test_a_storage_fault_is_one_line_and_a_status(real):
    await real.troth.run(**ALONE)
    (real.home / "troth.db").write_bytes(b"not a database")
    for command in ("chat", "serve"):
        output = await real.troth.run(command, status=1)
        assert (output.count("\n"), "is damaged" in output) == (1, True)


async def test_setup_tries_each_answer_and_saves_only_what_works(real):
    for name in ("TROTH_TELEGRAM_TOKEN", "TROTH_MODEL", "TROTH_MODEL_API_BASE"):
        del real.troth.env[name]
    real.model.script = [401]
    model = f"openai/scripted\n{real.url}/v1\n"
    output = await real.troth.run("setup", typed=f"nonsense\n777:wrong\n{TOKEN}\n{model}bad\n{model}it's $GOOD\\\n")
    assert output.count("That didn't work") == 3
    assert "Found @troth_bot" in output
    assert (real.home / "settings.env").stat().st_mode & 0o077 == 0

    await serve(real)
    real.telegram.say(ONE, "hello")
    await until(lambda: real.telegram.showing("Quite so."))
    assert real.model.keys[-1] == "Bearer it's $GOOD\\"
