"""Storing before acknowledging, by socket and by HTTP."""

import asyncio
import json
import random

import pytest

from tests.channels import test_contract
from tests.harness.slack import BOT, CHANNEL, ONE
from tests.harness.slack_stand_in import Slack, as_mention, signed
from tests.harness.world import until

PROMISES = {name: test for name, test in vars(test_contract).items() if name.startswith("test_")}


@pytest.mark.parametrize("promise", PROMISES)
async def test_the_contract_holds_over_http(http, promise):
    await PROMISES[promise](http)


async def test_one_post_is_one_turn_in_whatever_forms_it_comes(either):
    chance = random.Random(1)
    for _ in range(6):
        event = either.compose(f"<@{BOT}> hello", chat=CHANNEL)
        unfurled = event | {"subtype": "message_changed", "message": event, "previous_message": event}
        copies = [event, as_mention(event), *chance.choices([event, as_mention(event), unfurled], k=3)]
        chance.shuffle(copies)
        await asyncio.gather(*(either.event(copy, retry=chance.randrange(2)) for copy in copies))
        await either.world.settle()
    await either.world.restart()
    assert len(either.seen) == len(either.world.model.requests) == len({seen.thread for seen in either.seen}) == 6


async def test_a_command_or_a_tap_delivered_twice_counts_once(either):
    body = either.command_body("remind me in 1 hour to stretch")
    for _ in range(2):
        await either.answers(either.deliver("slash_commands", body))
    [receipt] = either.seen
    tap = await either.press(receipt, "Undo")
    await either.answers(either.deliver("interactive", tap))
    assert [seen.text[:7] for seen in either.seen] == ["Deleted"]


async def test_what_cannot_be_stored_is_not_acknowledged_and_its_retry_is_handled(either, monkeypatch):
    tried = []

    async def full(*_):
        tried.append(True)
        raise OSError

    event = either.compose("hello")
    with monkeypatch.context() as patch:
        patch.setattr(either.world.troth, "accept", full)
        outcome = await either.send("events_api", either.callback(event))
        await until(lambda: tried)
    await either.event({"type": "emoji_changed"})
    assert outcome == 503 or outcome not in either.acknowledged
    assert outcome != 200
    assert [seen.text for seen in await either.answers(either.repeat(event))] == ["Quite so."]


async def test_what_is_no_concern_of_troths_is_acknowledged_and_ignored(either):
    for more in ({"bot_id": "B2"}, {"subtype": "channel_topic"}, {"subtype": "message_deleted"}, {"ts": "NaN"}):
        await either.event(either.compose("hello") | more)
    for user in (BOT, "USLACKBOT", None):
        await either.event(either.compose("hello") | {"user": user})
    await either.event({"type": "reaction_added", "user": ONE})
    await either.deliver("events_api", {"type": "app_rate_limited"})
    await either.deliver("interactive", {"type": "shortcut", "callback_id": "x"})
    await either.deliver("interactive", {"type": "block_actions", "actions": [{"action_id": "x"}]})
    await either.world.settle()
    assert either.seen == []


async def test_slack_can_verify_the_address_even_while_its_api_is_down(http):
    http.api.always["auth.test"] = 503
    await http.world.restart()
    body = json.dumps({"type": "url_verification", "challenge": "c4a11"}).encode()
    status, answer = await http.request(body, signed(body))
    assert (status, json.loads(answer)) == (200, {"challenge": "c4a11"})
    assert (await http.request(body, {}))[0] == 401


@pytest.mark.parametrize("body", [b"{", b"payload=[]", b"payload=%7B", b'{"a":' + b"[" * 100_000])
async def test_a_signed_body_that_is_garbled_is_refused(http, body):
    assert (await http.request(body, signed(body)))[0] == 400


@pytest.mark.parametrize(("headers", "length", "status"), [(signed(b""), 2**30, b"413"), ({}, 10, b"401")])
async def test_an_oversized_or_unsigned_request_is_refused_before_its_body_comes(http, headers, length, status):
    reader, writer = await asyncio.open_connection("127.0.0.1", http.world.env["TROTH_WEB_PORT"])
    lines = [f"{name}: {value}\r\n" for name, value in (headers | {"Host": "t", "Content-Length": length}).items()]
    writer.write(f"POST /hooks/slack HTTP/1.1\r\n{''.join(lines)}\r\n".encode())
    assert status in await reader.readline()
    writer.close()
    await writer.wait_closed()


async def test_strange_frames_do_not_end_the_connection(slack):
    for frame in ("", "{", "[]", '{"envelope_id": "x", "payload": {"event": 3, "user": []}}'):
        await slack.socket.send_str(frame)
    assert (await slack.ask("hello")).text == "Quite so."
    assert len(slack.api.called("apps.connections.open")) == 1


@pytest.mark.parametrize(
    ("reason", "problem"),
    [("refresh_requested", None), (None, "lost"), ("link_disabled", "Socket Mode"), ("too_many_websockets", "Other")],
)
async def test_a_connection_that_ends_is_made_again(slack, reason, problem):
    await slack.hang_up(reason)
    await slack.world.settle()
    assert [problem in each for each in await slack.world.troth.health.problems()] == ([True] if problem else [])
    await slack.world.advance(seconds=2)
    assert (await slack.ask("hello")).text == "Quite so."
    assert await slack.world.troth.health.problems() == []


@pytest.mark.parametrize(
    ("setting", "value"),
    [("SLACK_BOT_TOKEN", "xoxb-wrong"), ("SLACK_APP_TOKEN", "xapp-wrong"), ("SLACK_API_URL", None)],
)
async def test_a_wrong_setting_is_named_to_the_owner(slack, setting, value):
    await slack.world.with_owner()
    await slack.world.restart(**{setting: value or slack.api.url})
    [problem] = await slack.world.troth.health.problems()
    assert f"TROTH_{setting}" in problem
    assert slack.world.telegram.showing(f"TROTH_{setting}")


async def test_bolts_oauth_settings_in_the_environment_get_a_warning_and_do_no_harm(unstarted, monkeypatch, caplog):
    monkeypatch.setenv("SLACK_CLIENT_ID", "1.2")
    monkeypatch.setenv("SLACK_CLIENT_SECRET", "abc")
    slack = await unstarted.add(Slack)
    await unstarted.start()
    assert "SLACK_CLIENT_ID" in caplog.text
    assert (await slack.ask("hello")).text == "Quite so."
