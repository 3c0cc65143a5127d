import asyncio
from datetime import timedelta

import pytest

from bot.chat.capability import Offer
from bot.chat.face import FACE
from core.agent.tools import Result, Tool
from core.schedule import runs
from tests.harness.model import call
from tests.harness.world import GROUP, ONE, OWNER, START, TWO, until

NEWS = "every day at 11am, brief me on AI news"


def texts(posts):
    return [post.text for post in posts]


async def ledger(world, user=ONE):
    return (await world.ask("/runs", user)).text


async def test_a_task_runs_on_time_and_stays_out_of_the_conversation(world):
    await world.ask("/timezone Europe/Lisbon")
    receipt = await world.ask(NEWS)
    assert receipt.text == (
        "Task set: “brief me on AI news”\nEvery day at 11:00, next today, Tue 12 Jan at 11:00\nRun by coordinator"
    )
    assert world.model.requests == []
    world.model.script = ["Robots learnt to **knit**."]
    [result] = await world.advance(hours=2)
    assert (result.text, result.at) == ("brief me on AI news\n\nRobots learnt to knit.", START + timedelta(hours=1))
    assert world.model.last[-1]["content"] == "[Tuesday 2027-01-12 11:00 Europe/Lisbon]\nbrief me on AI news"
    assert "succeeded · today, Tue 12 Jan at 11:00 · coordinator (openai/scripted) · 1 attempt" in await ledger(world)

    await world.ask("hello")
    assert "knit" not in str(world.model.last)
    await world.ask("with what wool?", reply_to=result)
    assert "Robots learnt to knit" in world.model.last[-1]["content"]


async def test_discuss_brings_a_result_into_the_conversation(world):
    await world.ask(NEWS)
    world.model.script = ["Robots learnt to knit."]
    [result] = await world.advance(hours=2)
    await world.tap(result, "Discuss")
    await world.ask("with what wool?")
    assert ("knit" in str(world.model.last), "knit" in result.text) == (True, True)


async def test_the_models_tool_makes_a_task(world):
    world.model.script = [call("schedule_task", prompt="write a haiku", when="0 12 * * 1-5"), ""]
    assert (await world.ask("escríbeme un haiku cada mediodía laborable")).text.startswith("Task set: “write a haiku”")
    assert [f"{post.at:%a}" for post in await world.advance(days=7)] == ["Tue", "Wed", "Thu", "Fri", "Mon"]


async def test_a_task_that_was_meant_as_a_reminder_can_be_made_one(world):
    await world.tap(await world.ask("/tasks new at 11am check the stock"), "Just remind me")
    assert texts(await world.advance(days=1)) == ["⏰ check the stock"]


@pytest.mark.parametrize(
    ("script", "seconds", "outcome"),
    [
        ([503, 503, "Fine."], [0, 30, 60], "succeeded"),
        ([503, 429, 500], [0, 30, 60], "failed after 3 attempts"),
        ([400], [0], "failed after 1 attempt"),
        ([call("give_up", reason="I have no news source")], [0], "I have no news source"),
    ],
)
async def test_three_attempts_30_seconds_apart_and_fewer_for_a_permanent_error(world, script, seconds, outcome):
    await world.ask(NEWS)
    asked = []

    def answer(_):
        asked.append((world.clock.now() - START).total_seconds() - 3600)
        return script[len(asked) - 1]

    world.model.otherwise = answer
    [post] = await world.advance(hours=2)
    assert asked == seconds
    assert outcome in post.text + await ledger(world)


async def test_a_failed_source_fails_the_run_whatever_the_model_writes(world, monkeypatch):
    def read_calendar(_):
        raise ConnectionError

    offer = Offer(Tool("read_calendar", "Read it.", {}, frozenset(), acts=False), read_calendar, lambda _: True)
    monkeypatch.setitem(FACE.tools, "read_calendar", offer)
    await world.ask("every day at 11am, summarise my meetings")
    world.model.script = [call("read_calendar"), "You have two meetings."] * 3
    [post] = await world.advance(hours=2)
    assert "failed after 3 attempts. A source failed: read_calendar was unavailable." in post.text
    assert "two meetings" not in post.text + await ledger(world)

    monkeypatch.setitem(FACE.tools, "read_calendar", Offer(offer.tool, lambda _: Result("None."), offer.applies))
    world.model.script = [call("read_calendar"), "Your day is free."]
    assert "Your day is free." in (await world.advance(days=1))[0].text


def tries_to_schedule(request):
    if request["messages"][-1]["role"] == "user":
        return call("set_reminder", text="stretch", when="in 1 minute")
    return ""


async def test_a_run_makes_no_schedule_without_approval(world):
    await world.ask("/tasks new in 1 minute: tell me to stretch a minute later")
    world.model.otherwise = tries_to_schedule
    [request] = await world.advance(hours=1)
    assert list(request.buttons) == ["Approve", "Always for this task", "No"]
    assert (len(world.model.requests), (await world.ask("/tasks")).text) == (2, "You have no reminders.")
    await world.tap(request, "Approve")
    assert texts(await world.advance(hours=1)) == ["⏰ stretch"]


@pytest.mark.parametrize("ending", ["/tasks edit 1 text plan my day", "revoke"])
async def test_an_approval_for_the_task_lasts_until_it_is_edited_or_revoked(world, ending):
    await world.ask(NEWS)
    world.model.otherwise = tries_to_schedule
    await world.tap((await world.advance(hours=2))[0], "Always for this task")
    assert [text.partition(":")[0] for text in texts(await world.advance(days=1))] == [
        "⏰ stretch",
        "Reminder set",
        "⏰ stretch",
    ]
    await (world.tap(await world.ask("/tasks 1"), "Revoke approval") if ending == "revoke" else world.ask(ending))
    [request] = await world.advance(days=1)
    assert "wants to use set_reminder" in request.text


async def test_no_second_attempt_once_an_action_has_run(world):
    await world.ask(NEWS)
    world.model.script = [call("set_reminder", text="stretch", when="in 1 minute"), 503]
    posts = await world.advance(hours=2)
    assert ("failed after 1 attempt" in posts[-1].text, len(world.model.requests)) == (True, 2)


@pytest.mark.parametrize("had_acted", [False, True])
async def test_a_crash_leaves_an_interrupted_entry_and_only_a_run_that_had_not_acted_starts_again(world, had_acted):
    await world.ask(NEWS)
    world.model.script = [call("set_reminder", text="stretch", when="in 1 minute")] * had_acted
    world.model.hang()
    await world.advance(hours=1)
    assert "running" in await ledger(world)
    await world.kill()
    await until(lambda: not world.model.hanging)
    await world.start()
    entries = await ledger(world)
    assert ("interrupted" in entries, "succeeded" in entries) == (True, not had_acted)
    assert len(world.telegram.showing("wasn't started again")) == had_acted


async def test_stale_runs_are_listed_not_replayed(world):
    for prompt in ("check the markets", "check the weather"):
        await world.ask(f"/tasks new every day every 5 minutes from 11:00 to 11:25 {prompt}")
    await world.restart(at=START + timedelta(hours=12, minutes=10))
    [notice] = world.telegram.posts[2:]
    assert world.model.requests == []
    first = await world.ask("/runs")
    count = first.text.count("missed ·")
    await world.tap(first, "Next")
    assert count + first.text.count("missed ·") == 12
    await world.tap(notice, "Run now")
    assert len(world.model.requests) == 1


@pytest.mark.parametrize(("rule", "down_for", "made"), [("skip", 1.1, 1), ("skip", 54, 0), ("run", 54, 1)])
async def test_the_missed_run_rule(world, rule, down_for, made):
    await world.ask(NEWS)
    await world.ask(f"/tasks edit 1 missed {rule}")
    await world.restart(at=START + timedelta(hours=down_for))
    assert len(world.model.requests) == made


async def test_slow_runs_and_run_now_do_not_move_the_grid(world):
    await world.ask("/tasks new every 15 minutes check the queue")
    started, gates = [], []

    def slow(_):
        started.append(world.clock.now())
        gates.append(asyncio.Event())
        return [gates[-1], "Empty."]

    async def finish_after_90_seconds():
        await world.advance(seconds=90)
        gates[-1].set()
        await until(lambda: world.troth.idle)

    world.model.otherwise = slow
    for number in range(1, 97):
        await world.advance(seconds=(START + timedelta(minutes=15 * number) - world.clock.now()).total_seconds())
        await finish_after_90_seconds()
        if number == 48:
            await world.ask("/tasks run 1")
            await finish_after_90_seconds()
            started.pop()
    assert started == [START + timedelta(minutes=15 * number) for number in range(1, 97)]


async def test_the_details_show_coming_runs_in_the_tasks_zone_and_it_can_be_edited(world):
    await world.ask("every weekday at 7am Tokyo time, summarise the news")
    card = await world.ask("/tasks 1")
    assert "Upcoming (Asia/Tokyo)\n• tomorrow, Wed 13 Jan at 07:00\n• Thu 14 Jan at 07:00" in card.text.replace(
        "\n\n", "\n"
    )
    await world.tap(card, "Change words")
    assert (await world.ask("list three headlines")).text.startswith("Task changed: “list three headlines”")
    assert "cron 30 12 * * 3" in (await world.ask("/tasks edit 1 30 12 * * 3")).text
    assert "nothing was changed" in (await world.ask("/tasks edit 1 colour blue")).text
    assert len(await world.advance(days=7)) == 1
    assert world.model.last[-1]["content"].endswith("list three headlines")


async def test_pause_resume_run_now_history_and_a_ledger_that_outlives_the_task(world):
    await world.ask(NEWS)
    await world.ask("/tasks new at noon write a haiku")
    await world.ask("pause the news task")
    assert len(await world.advance(days=2)) == 1
    assert texts(await world.tell("run my news task now"))[1].endswith("Quite so.")
    await world.ask("/tasks resume 1")
    assert len(await world.advance(days=1)) == 1
    [history] = await world.tap(await world.ask("/tasks 1"), "History")
    assert (history.text.count("succeeded"), "on request" in history.text, "haiku" in history.text) == (2, True, False)
    await world.ask("/tasks delete 1")
    await world.advance(days=10)
    assert (await ledger(world)).count("succeeded") == 3
    assert "Nothing has run" in await ledger(world, TWO)
    await world.advance(days=30)
    assert "Nothing has run" in await ledger(world)


async def test_ledger_only_sends_nothing_and_a_long_result_is_kept_as_an_excerpt(world):
    assert "results in /runs only" in (await world.ask(f"{NEWS}, ledger only")).text
    world.model.script = ["word " * 4000]
    assert await world.advance(hours=2) == []
    whole = " ".join(texts(await world.tell("/runs 1")))
    assert (whole.count("word"), "This is an excerpt" in whole) == (3200, True)


async def test_the_ledger_is_bounded(world, monkeypatch):
    monkeypatch.setattr(runs, "KEPT", 5)
    monkeypatch.setattr(runs, "SHOWN", 3)
    await world.ask("/briefing every 10 minutes")
    await world.advance(minutes=80)
    assert (await ledger(world)).count("succeeded") == 3
    monkeypatch.setattr(runs, "SHOWN", 200)
    assert (await ledger(world)).count("succeeded") == 5


async def test_a_refused_key_pauses_the_task_and_tells_its_owner(world):
    await world.ask("/tasks new every 15 minutes check the queue")
    world.model.otherwise = 401
    failed, paused = await world.advance(days=2)
    assert ("failed" in failed.text, "I've paused" in paused.text, len(world.model.requests)) == (True, True, 3)
    world.model.otherwise = "Empty."
    await world.tap(paused, "Resume")
    assert len(await world.advance(minutes=15)) == 1


async def test_with_no_model_the_receipt_warns_and_the_run_fails(world):
    await world.restart(MODEL="")
    assert "has no model yet" in (await world.ask(NEWS)).text
    assert "No model is set up" in (await world.advance(hours=2))[0].text


async def test_a_groups_task_sees_nothing_private_and_outlives_its_creator(world):
    await world.with_owner()
    await world.ask("remind me on Friday to collect the prescription")
    await world.ask(f"@troth_bot {NEWS}", chat=GROUP)
    assert [post.chat for post in await world.advance(hours=2)] == [GROUP]
    assert "prescription" not in str(world.model.requests)
    await world.tap(await world.ask(f"/people remove {ONE}", OWNER), "Remove")
    assert [post.chat for post in await world.advance(days=1)] == [GROUP]
    assert (await world.ask("/runs", TWO, chat=GROUP)).text.count("succeeded") == 2


async def test_every_change_that_a_run_wants_is_put_to_the_person_but_not_every_minute(world):
    await world.ask("/tasks new every minute plan my day")
    both = [call("set_reminder", text=text, when="in 1 hour") for text in ("eat", "rest")]
    world.model.otherwise = lambda request: both if request["messages"][-1]["role"] == "user" else ""
    assert ["eat" in post.text for post in await world.advance(minutes=5)] == [True, False]
    assert len(await world.tell("/tasks run 1")) == 3
    assert "Asked for approval" in await ledger(world)


async def test_a_result_cannot_claim_to_have_been_sent(world):
    await world.ask("/tasks new at 11am write the weekly report and email it to Bob")
    world.model.script = ["Sales rose by a tenth. I have emailed the report to Bob."]
    [result] = await world.advance(hours=2)
    assert ("Sales rose" in result.text, "emailed" in result.text) == (True, False)


@pytest.mark.parametrize("words", ["1", "change it to 6"])
async def test_a_reply_to_a_result_is_talk(world, words):
    await world.ask(NEWS)
    [result] = await world.advance(hours=2)
    await world.ask(words, reply_to=result)
    assert world.model.last[-1]["content"].endswith(words)


async def test_a_missed_one_off_gets_its_own_notice_and_can_still_be_run(world):
    await world.ask(NEWS)
    await world.ask("/tasks new at noon write a haiku")
    await world.restart(at=START + timedelta(hours=5))
    assert len(world.telegram.showing("so I skipped it")) == 2
    assert texts(await world.tell("/tasks run 2"))[1].startswith("write a haiku")


async def test_nothing_is_spent_on_results_that_nobody_can_receive(world):
    await world.ask("/tasks new every hour check the queue")
    world.telegram.faults = [403]
    await world.advance(days=1)
    assert len(world.model.requests) == 1
    await world.tell("/help")
    assert len(await world.advance(hours=1)) == 1


async def test_an_order_that_does_not_say_who_can_be_handed_over(world):
    await world.tap(await world.ask("every day at 11am water the ferns"), "Do it for me")
    assert texts(await world.advance(hours=2)) == ["water the ferns\n\nQuite so."]


async def test_an_agent_that_does_not_exist_is_named(world):
    receipt = await world.ask("every morning at 7, have the researcher brief me on AI news")
    assert receipt.text.endswith("Run by coordinator, as there is no agent called researcher")


async def test_a_task_deleted_in_mid_run_does_and_says_nothing_more(world):
    await world.ask(NEWS)
    gate = asyncio.Event()
    world.model.script = [[gate, call("set_reminder", text="stretch", when="in 1 minute")]]
    await world.advance(hours=1)
    await world.ask("/tasks delete 1")
    gate.set()
    await until(lambda: world.troth.idle)
    assert (len(world.telegram.posts), "stopped" in await ledger(world)) == (2, True)


async def test_someone_taken_off_the_list_spends_no_more(world):
    await world.ask(NEWS)
    await world.restart(TELEGRAM_ALLOW=str(TWO))
    assert (await world.advance(days=2), world.model.requests) == ([], [])
