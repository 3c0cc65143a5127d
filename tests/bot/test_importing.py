import asyncio
import json
import re
from datetime import timedelta

import pytest

from bot import cli, terminal
from bot.importing import command
from bot.settings import Settings
from core.errors import Refusal
from core.importing import staging
from models.importing import Staged
from tests.harness.peers import hermes, ms, openclaw, write
from tests.harness.process import Launcher
from tests.harness.world import GROUP, ONE, START, TWO


@pytest.fixture
def run(world, capsys, monkeypatch):
    """The command, in a thread beside the running Troth. Only the main thread could listen for signals."""

    async def attend(settings, work, use, socket):
        using = asyncio.create_task(use(await terminal.wire.connect(settings.home, socket)))
        try:
            return await work
        finally:
            using.cancel()

    async def run(*arguments, status=0):
        options = cli._parser().parse_args(["import", *map(str, arguments)])
        assert await asyncio.to_thread(command.run, Settings.load(world.env), options) == status
        await world.settle()
        return capsys.readouterr().out

    monkeypatch.setattr(terminal, "attend", attend)
    monkeypatch.delenv("HERMES_TIMEZONE", raising=False)
    return run


async def test_jobs_come_paused_once_and_to_the_right_people(world, run, tmp_path):
    await world.ask("/help")
    await world.ask("/help", TWO)
    await world.tell("/tasks", chat=GROUP)
    jobs = [
        openclaw("Remind me to take my pills"),
        openclaw("off", enabled=False),
        openclaw("soon", {"kind": "at", "atMs": ms(minutes=5)}),
        openclaw("late", {"kind": "at", "atMs": ms(days=-1)}),
        openclaw(
            "bins",
            {"kind": "cron", "expr": "0 7 * * 1"},
            payload={"kind": "systemEvent", "text": "Bins"},
            delivery=None,
        ),
        openclaw("theirs", delivery={"channel": "telegram", "to": "77"}),
        openclaw("ours", delivery={"channel": "telegram", "to": str(GROUP)}),
    ]
    home = write(tmp_path / "old", {"cron/jobs.json": {"jobs": jobs}})
    preview = await run("openclaw", home)
    assert "7 found, 3 to import, 3 waiting for an answer, 1 skipped" in preview
    assert "late: skipped: it is overdue, and won't be sent. It was for yesterday" in preview
    assert "bins: waiting for an answer: --owner and --timezone" in preview
    assert "no reminders" in (await world.ask("/tasks")).text
    with pytest.raises(Refusal, match="Nobody goes by"):
        await run("openclaw", home, "--apply", "--owner", "nobody")

    assert "3 imported, 3 waiting" in await run("openclaw", home, "--apply", status=1)
    notice = world.telegram.posts[-1]
    assert (notice.chat, "3 jobs paused" in notice.text) == (ONE, True)
    answers = "--owner", TWO, "--timezone", "tokyo", "--chat", f"telegram:77={TWO}"
    account = await run("openclaw", home, "--apply", *answers)
    assert "3 imported, 3 imported before" in account
    assert re.search(r"bins: imported: reminder #1 for .+, every Monday at 07:00 \(Asia/Tokyo\)", account)
    assert "ours: imported: task #1 for the group" in account
    posts = len(world.telegram.posts)
    assert "Nothing was added" in await run("openclaw", home, "--apply", *answers)
    await world.jump(days=1)
    assert len(world.telegram.posts) == posts
    assert (await world.ask("/tasks")).text.count("Paused") == 3

    assert "take my pills" in (await world.tap(notice, "Make reminders"))[0].text
    assert "Now a plain reminder: “take my pills”" in (await world.ask("turn #1 into a plain reminder")).text
    assert "A task again: “Remind me to take my pills”" in (await world.ask("/undo")).text
    await world.ask("/imported reminder 1")
    assert "not one of your imported" in (await world.ask("/imported reminder 3", TWO)).text
    resumed = await world.ask("resume my imported jobs")
    assert resumed.text.startswith(
        "Resumed 1 imported job.\nStill paused, as switched off before the import: #2.\n"
        "Still paused, as past their time: #3."
    )
    posts = len(world.telegram.posts)
    await world.jump(hours=22)
    [reminder] = world.telegram.posts[posts:]
    assert ("take my pills" in reminder.text, reminder.at) == (True, START + timedelta(days=1, hours=22))
    assert world.model.requests == []

    await world.ask("/tasks delete 2")
    await world.jump(days=2)
    assert "off: imported before: since deleted" in await run("openclaw", home, "--apply", *answers)
    assert "1 imported, 5 imported before" in await run("openclaw", home, "--apply", "--again", *answers)


async def test_memory_is_reviewed_by_one_person_and_no_model_sees_it_before(world, run, tmp_path, monkeypatch):
    await world.ask("/help")
    entries = [f"Zebra fact *{number}*" for number in range(1, 21)]
    home = write(tmp_path / "old", {"memories/USER.md": "\n§\n".join([*entries, entries[0]])})
    assert "21 waiting for an answer" in await run("hermes", home, "--apply", status=1)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: str(ONE))
    assert "21 found, 20 imported, 1 skipped" in await run("hermes", home, "--apply")
    notice = world.telegram.posts[-1]
    assert "20 entries of memory to review" in notice.text
    assert b"Zebra" not in world.stored_bytes()
    assert "No imported memory" in (await world.ask("/imported review", TWO)).text
    assert "not waiting" in (await world.ask("/imported keep 1", TWO)).text
    in_group = await world.tell("/imported review", chat=GROUP)
    assert {post.chat for post in in_group if "Zebra" in post.text} == {ONE}

    [page] = await world.tap(notice, "Review memory")
    assert "(page 1 of 3, 20 in all)\n\n#1 Zebra fact *1*\nHermes, memories/USER.md:1\n\n#2" in page.text
    assert "can't discuss" in (await world.ask("is that right?", reply_to=page)).text
    assert "Zebra" not in (await world.ask("/recall zebra")).text
    assert "20 entries, unused" in "".join(post.text for post in await world.tell("/memory"))
    await world.tell("what do you make of striped horses?")
    assert world.model.requests
    assert "Zebra" not in json.dumps(world.model.requests)

    page = await world.ask("review my imported memory")
    await world.tap(page, "Keep #1")
    assert page.text.startswith("Kept #1 in /notes.")
    assert (await world.ask("discard 2, 4-6")).text.startswith("Discarded 4 entries.")
    assert (await world.ask("/imported keep 3")).text.startswith("Kept #3")
    page = await world.ask("/undo")
    assert "#3 Zebra" in page.text
    await world.tap(page, "Next")
    await world.tap(page, "Discard page")
    assert page.text.startswith("Discarded 7 entries.")
    assert re.findall(r"fact \*(\d+)", (await world.ask("/recall zebra")).text) == ["1"]

    monkeypatch.setattr(staging, "AT_ONCE", 5)
    question = await world.ask("keep all my imported memories")
    await world.tap(question, "Yes, keep all")
    assert "3 to go" in question.text
    assert "Discard 3 entries?" in (await world.ask("/imported discard all")).text
    assert (await world.ask("yes")).text == "Discarded 3 entries."
    assert (await world.ask("/notes")).text.count("Zebra") == 6
    assert "Nothing was added" in await run("hermes", home, "--apply", "--owner", ONE)

    def held():
        return world.troth.store.run(lambda: [row.content is not None for row in Staged.select()])

    await world.jump(days=2)
    assert await held() == [False] * 20
    assert "14 imported, 6 imported before" in await run("hermes", home, "--apply", "--again", "--owner", ONE)
    await world.jump(days=91)
    assert await held() == [False] * 20
    await world.jump(days=365)
    assert await held() == []


async def test_the_real_command_alone_and_beside_a_running_troth(unstarted, tmp_path):
    world = unstarted
    troth = Launcher(world.env)
    world.closing.push_async_callback(troth.kill_all)
    jobs = [hermes("News \x1b[2J", deliver="local")]
    home = write(tmp_path / "old", {"config.yaml": "timezone: Asia/Tokyo", "cron/jobs.json": jobs})
    arguments = "import", "hermes", str(home), "--apply", "--owner", "me"
    assert "1 to import" in await troth.run(*arguments[:3], *arguments[4:])
    assert world.database_url or not list(world.home.glob("*.key"))
    assert "News [2J: imported: task #1 for Owner, every day at 09:00 (Asia/Tokyo)" in await troth.run(*arguments)
    await world.start()
    assert "1 found, 1 imported before" in await troth.run(*arguments)


async def test_a_second_import_says_what_has_changed_in_the_file(world, run, tmp_path):
    def imported(prompt, hour, **more):
        job = hermes("pill", {"kind": "cron", "expr": f"0 {hour} * * *"}, prompt=prompt, **more)
        home = write(tmp_path / "old", {"cron/jobs.json": {"jobs": [job]}})
        return run("hermes", home, "--apply", "--owner", ONE, "--timezone", "UTC")

    await world.ask("/help")
    await imported("take 1 pill", 9)
    assert "pill: imported before\n" in await imported("take 1 pill", 9)
    assert (
        "pill: imported before: as #1, but in the file it is switched off, says “take 2 pills” and is for "
        "every day at 21:00 (UTC). To take that, delete #1 and import with --again"
    ) in await imported("take 2 pills", 21, enabled=False)


async def test_hermes_settings_zone_gives_way_to_a_next_run_that_contradicts_it(world, run, tmp_path):
    await world.ask("/help")
    job = hermes("pill", {"kind": "cron", "expr": "0 9 * * *"}, next_run_at="2027-01-13T09:00:00-05:00")
    home = write(tmp_path / "old", {"cron/jobs.json": {"jobs": [job]}, "config.yaml": "timezone: Europe/Berlin"})
    assert "pill: waiting for an answer: --timezone" in await run("hermes", home, "--owner", ONE)
    assert "09:00 (America/New_York)" in await run("hermes", home, "--owner", ONE, "--timezone", "New York")
