"""Delivery preference, insisting, and reminders for others."""

import asyncio
import contextlib
from datetime import timedelta

import pytest

from channels.terminal import wire
from channels.terminal.session import Session
from tests.harness.model import call
from tests.harness.telegram import refuse, user_json
from tests.harness.world import GROUP, ONE, OWNER, START, TWO, until


def seen(posts):
    return [(post.chat, post.text.partition("\n")[0]) for post in posts]


def fail(world, user, status):
    world.telegram.refusal = lambda _, args: refuse(status) if args.get("chat_id") == str(user) else None


@contextlib.asynccontextmanager
async def terminal(world):
    shown = []
    session = Session(shown.append, lambda _: None, world.clock.now)
    task = asyncio.create_task(session.use(await wire.connect(world.home)))
    await until(lambda: world.troth.channels["terminal"].can_send)

    async def say(text):
        session.say(text)
        await session.finish()

    try:
        yield shown, say
    finally:
        task.cancel()
        await until(lambda: not world.troth.channels["terminal"].can_send)


@pytest.fixture
async def owned(world):
    await world.with_owner()
    return world


@pytest.mark.parametrize(
    ("preference", "on_telegram", "in_terminal"),
    [("/settings delivery here", 0, 1), ("send my reminders to Telegram", 1, 0), ("/settings delivery all", 1, 1)],
)
async def test_the_preference(owned, preference, on_telegram, in_terminal):
    async with terminal(owned) as (shown, say):
        await say(preference)
        await say("remind me in 1 minute to stretch")
        posts = await owned.advance(minutes=5)
        assert (len(posts), sum("⏰ stretch" in text for text in shown)) == (on_telegram, in_terminal)


async def test_only_a_linked_channel_can_be_chosen(world):
    assert "Choose from: here, all, telegram" in (await world.ask("/settings delivery terminal")).text
    card = await world.ask("/settings")
    await world.tap(card, "All channels")
    assert ("Reminders go to: All channels" in card.text, "parsing" in card.text) == (True, False)


async def test_in_the_terminal_a_number_answers_the_menu_on_screen(world):
    async with terminal(world) as (shown, say):
        for words in ("remind me at 3pm to stretch", "/settings", "/tasks", "1"):
            await say(words)
        assert shown[-1].startswith("Paused: “stretch”")


async def test_with_the_terminal_closed_a_reminder_set_there_goes_to_telegram(owned):
    async with terminal(owned) as (_, say):
        await say("remind me in 1 minute to stretch")
    [reminder] = await owned.advance(minutes=5)
    assert (reminder.chat, reminder.at) == (OWNER, START + timedelta(minutes=1))
    await owned.tap(reminder, "Snooze")
    assert reminder.text.startswith("Snoozed")


@pytest.mark.parametrize("status", [403, 502])
async def test_it_fails_open_to_the_next_channel_and_arrives_once(owned, status):
    await owned.ask("remind me in 1 minute to stretch", OWNER)
    async with terminal(owned) as (shown, say):
        fail(owned, OWNER, status)
        await owned.advance(minutes=2)
        await say("done")
        assert [text.partition("\n")[0] for text in shown] == ["⏰ stretch", "✅ Done: stretch"]
    fail(owned, None, 0)
    assert len(await owned.tell("hello", OWNER) + await owned.advance(hours=1)) == 1


async def test_at_the_last_it_comes_with_the_persons_next_message(owned):
    await owned.ask("remind me in 1 minute to stretch", OWNER)
    fail(owned, OWNER, 403)
    await owned.advance(days=2)
    async with terminal(owned) as (shown, say):
        await say("hello")
        assert [text for text in shown if "stretch" in text] == [
            "⏰ stretch\n\nLate: this was due Tue 12 Jan at 10:01 (UTC).\n[1] Done  [2] Snooze"
        ]


def minutes(posts):
    return [(post.at - START).total_seconds() / 60 for post in posts]


async def test_until_done_is_every_15_minutes_eight_times(world):
    receipt = await world.ask("remind me at 11am to take my pills and keep reminding me until I tap Done")
    assert receipt.text.endswith("Then every 15 minutes until Done, up to 8 times")
    posts = await world.advance(days=1)
    assert minutes(posts) == [60 + 15 * n for n in range(9)]
    assert posts[-1].text == "⏰ take my pills\nAgain, 8 of 8."


async def test_done_on_any_of_its_cards_ends_it_but_not_tomorrows(world):
    await world.ask("remind me daily at 11am to take my pills, and keep reminding me every 5 minutes until I tap Done")
    first, second = await world.advance(minutes=66)
    await world.restart()
    await world.tap(first, "Done")
    assert len(await world.advance(hours=23, minutes=55)) == 1
    await world.tap(second, "Done")
    assert "answered already" in second.text
    assert len(await world.advance(minutes=5)) == 1
    await world.ask("cancel that")
    assert await world.advance(days=2) == []


async def test_it_can_be_asked_for_afterwards_and_downtime_brings_no_volley(world):
    await world.ask("remind me in 1 minute to take my pills")
    await world.advance(minutes=2)
    await world.ask("keep reminding me every 10 minutes, up to 3 times, until I tap done")
    assert "pills" in (await world.ask("/tasks")).text
    await world.restart(at=START + timedelta(hours=5))
    await world.advance(days=1)
    assert minutes(world.telegram.showing("⏰")) == [1, 300, 310, 320]


async def test_a_snooze_quiets_it_and_then_it_insists_again(world):
    await world.ask("remind me at 11am to take my pills and keep reminding me until I tap Done")
    await world.advance(hours=1)
    await world.ask("remind me in an hour")
    assert minutes(await world.advance(minutes=80)) == [120, 135]


@pytest.fixture
async def pair(world):
    for user in (ONE, TWO):
        await world.ask("hello", user)
    return world


async def test_another_member_accepts_the_sender_once_and_the_sender_sees_done(pair):
    question, receipt = sorted(await pair.tell("remind p12 at 4 to fetch the keys"), key=lambda post: -post.chat)
    assert ("P11 would like to send you reminders" in question.text, "keys" in question.text) == (True, False)
    assert receipt.text.endswith("For P12, who has yet to accept your reminders")
    assert (ONE, "P12 accepts your reminders.") in seen(await pair.tap(question, "Accept"))
    [reminder] = await pair.advance(hours=7)
    assert (reminder.chat, reminder.text, reminder.at.hour) == (TWO, "⏰ fetch the keys\nFrom P11", 16)
    await pair.tap(reminder, "Snooze")
    [again] = await pair.advance(minutes=10)
    assert seen(await pair.tap(again, "Done")) == [(ONE, "✅ P12 marked “fetch the keys” done.")]
    assert (await pair.ask("remind P12 tomorrow at 9 to feed the cat")).text.endswith("For P12")


async def test_nothing_gets_through_before_the_yes(pair):
    await pair.tell("remind P12 in 1 minute to fetch the keys")
    [news] = await pair.advance(hours=1)
    assert (news.chat, "hasn't accepted" in news.text) == (ONE, True)
    await pair.ask("/tasks pause 1")
    await pair.tell("/tasks resume 1")
    assert not [post for post in pair.telegram.showing("keys") if post.chat == TWO]
    assert (await pair.ask("hello", TWO)).text == (await pair.ask("yes", TWO)).text == "Quite so."
    await pair.ask("accept", TWO)
    assert (TWO, "⏰ fetch the keys") in seen(await pair.tell("yes", TWO))


async def test_a_no_deletes_them_and_holds_until_taken_back(pair):
    await pair.tell("remind P12 every day at 4pm to fetch the keys")
    await pair.tell("accept", TWO)
    [reminder] = await pair.advance(days=1)
    assert "I've deleted 1 reminder" in (await pair.tap(reminder, "Stop these"))[0].text
    assert "isn't taking reminders from you" in (await pair.ask("remind P12 at 5pm to wave")).text
    assert await pair.advance(days=2) == []
    await pair.ask("accept reminders from P11", TWO)
    assert "Reminder set" in (await pair.ask("remind P12 at 5pm to wave")).text


@pytest.mark.parametrize(
    "words",
    [
        "remind P12 at 4 to get the kids and remind me at 6 to buy her present",
        "Remind me at 6 to buy her present. Then remind P12 at 4 to get the kids",
        "at 4pm remind P12 to get the kids; remind me at 6 to buy her present",
    ],
)
async def test_each_request_in_a_message_goes_to_its_own_person(pair, words):
    await pair.ask("accept reminders from P11", TWO)
    await pair.tell(words)
    assert seen(await pair.advance(days=1)) == [(TWO, "⏰ get the kids"), (ONE, "⏰ buy her present")]


async def test_where_it_cannot_tell_whose_is_whose_nothing_is_set(pair):
    assert "nothing was set" in (await pair.ask("remind P12 at 4 to go and at 6 remind me to buy her present")).text
    await pair.ask("remind me at 5 to remind P12 to eat")
    assert seen(await pair.advance(days=1)) == [(ONE, "⏰ remind P12 to eat")]


async def test_an_edit_cannot_turn_my_words_into_theirs(pair):
    message = pair.telegram.say(ONE, "remind P12 at 5 to wave")
    await pair.settle()
    pair.telegram.push(edited_message=message | {"text": "remind me at 5 to buy her present"})
    await pair.settle()
    assert list(pair.telegram.posts[-1].buttons) == ["Delete"]


async def test_the_model_writes_to_nobody_without_a_tap(pair):
    await pair.ask("accept reminders from P11", TWO)
    pair.model.script = [call("set_reminder", text="eat", when="7pm", person="P12"), "I'll remind P12 at 7pm."]
    question, answer = await pair.tell("recuérdale a P12 que coma a las siete")
    assert (question.text.startswith("Remind P12 of “eat”"), "I'll remind" in answer.text) == (True, False)
    await pair.tap(question, "Set it")
    assert seen(await pair.advance(days=1)) == [(TWO, "⏰ eat")]


async def test_the_recipient_sees_what_is_coming_and_can_stop_one(pair):
    await pair.ask("accept reminders from P11", TWO)
    receipt = await pair.ask("remind P12 daily at 9pm to take pills and keep reminding her until she taps done")
    assert "“take pills”" in receipt.text
    assert "Then every 15 minutes" in receipt.text
    assert "21:00 take pills (from P11)" in (await pair.ask("brief me", TWO)).text
    posts = await pair.tap(await pair.ask("/tasks", TWO), "Stop 1: take pills")
    assert (ONE, "P12 has stopped your reminder “take pills”.") in seen(posts)
    assert await pair.advance(days=1) == []


async def test_snoozing_on_each_channel_snoozes_once(owned):
    async with terminal(owned) as (_, say):
        await say("/settings delivery all")
        await say("remind me daily at 11am to stretch")
        [copy] = await owned.advance(hours=1)
        await say("snooze")
        await owned.tap(copy, "Snooze")
        assert len(await owned.advance(hours=1)) == 1


@pytest.mark.parametrize("words", ["ok done", "I took them", "stop reminding me"])
async def test_plain_words_end_the_insisting_and_keep_the_series(world, words):
    await world.ask("remind me daily at 11am to take my pills and keep reminding me until I tap Done")
    await world.advance(minutes=80)
    await world.ask(words)
    assert minutes(await world.advance(hours=23, minutes=45)) == [25 * 60]


async def test_a_member_is_found_by_their_whole_name_or_their_first(world):
    for user, last in ((ONE, "Lee"), (TWO, "Roe")):
        await world.ask("hello", user, **{"from": user_json(user) | {"first_name": "Élodie-Ann", "last_name": last}})
    await world.with_owner()
    assert (
        "could be Élodie-Ann Lee or Élodie-Ann Roe" in (await world.ask("remind élodie-ann at 4 to ring", OWNER)).text
    )
    assert {post.chat for post in await world.tell("remind ÉLODIE-ANN ROE at 4 to ring", OWNER)} == {OWNER, TWO}
    assert {post.chat for post in await world.tell("/remind p10 at 4 to ring")} == {OWNER, ONE}


async def test_an_unknown_name_and_a_guest_get_nowhere(pair):
    await pair.with_owner()
    assert "don't know anyone here called “my wife”" in (await pair.ask("remind my wife at 4 to ring")).text
    await pair.ask(f"/people role {TWO} guest", OWNER)
    assert "don't know anyone" in (await pair.ask("remind P12 at 4 to ring")).text
    assert "don't know anyone" in (await pair.ask("remind P11 at 4 to ring", TWO)).text
    assert await pair.advance(days=1) == []


async def test_remind_us_sets_one_for_the_group(world):
    await world.ask("@troth_bot remind us every Monday at 10 to plan the week", chat=GROUP)
    assert (await world.ask("/tasks pause 1", TWO, chat=GROUP)).text == "Paused: “plan the week”"


async def test_words_that_a_recipient_adds_never_reach_the_sender(pair):
    await pair.ask("accept reminders from P11", TWO)
    await pair.ask("remind P12 in 5 minutes to buy milk")
    await pair.tap((await pair.advance(minutes=5))[0], "Snooze")
    await pair.ask("/tasks edit 1 text buy milk and a surprise", TWO)
    [reminder] = await pair.advance(minutes=10)
    assert reminder.text == "⏰ buy milk and a surprise"
    assert await pair.tap(reminder, "Done") == []


async def test_a_repeat_that_waited_for_the_yes_arrives_late(pair):
    await pair.tell("remind P12 every Tuesday at 11am to put the bins out")
    await pair.advance(minutes=61)
    assert (TWO, "⏰ put the bins out") in seen(await pair.tell("accept", TWO))


async def test_a_card_for_someone_who_has_since_left_says_so(pair):
    await pair.with_owner()
    question = await pair.ask("remind P12 on 04/03 at 9am to feed the cat")
    await pair.tap(await pair.ask(f"/people remove {TWO}", OWNER), "Remove")
    [answer] = await pair.tap(question, next(iter(question.buttons)))
    assert answer.text == "That person is no longer here, so nothing was set."


async def test_one_set_from_a_groups_edit_is_the_senders_own(pair):
    await pair.ask("accept reminders from P11", TWO)
    message = pair.telegram.say(ONE, "@troth_bot hello", chat=GROUP)
    await pair.settle()
    pair.telegram.push(edited_message=message | {"text": "@troth_bot remind P12 at 4pm to fetch the keys"})
    await pair.settle()
    await pair.tap(pair.telegram.posts[-1], "Set it", ONE)
    assert seen(await pair.advance(days=1)) == [(TWO, "⏰ fetch the keys")]


async def test_linking_two_accounts_sorts_out_what_clashes(pair):
    await pair.with_owner()
    await pair.tell("remind P11 at 4pm to stretch", OWNER)
    for user in (OWNER, ONE):
        await pair.ask("/routines new bed: say night", user)
        await pair.tell("bed", user)
    await pair.ask(await pair.owner_code(), ONE)
    assert "bed 2" in (await pair.ask("/routines")).text
    assert list((await pair.ask("/runs")).buttons) == ["Open #2", "Open #1"]
    assert seen(await pair.advance(days=1)) == [(OWNER, "⏰ stretch")]


async def test_a_channel_is_named_in_any_words_before_the_subject(world):
    for words in ("remind me in 2 minutes on telegram to drink", "telegram me at 5pm to drink"):
        assert "“drink”" in (receipt := (await world.ask(words)).text)
        assert "By Telegram" in receipt
    assert "no account on Email" in (await world.ask("e-mail me in 5 minutes to stretch")).text
    assert (
        "“post on slack about it :tada:”" in (await world.ask("remind me at 6pm to post on slack about it :tada:")).text
    )
    for words in ("remind me on telegram instead", "use Telegram for my reminders", "send my reminders here"):
        await world.ask("/settings delivery all")
        assert "Reminders go to: Telegram" in (await world.ask(words)).text
