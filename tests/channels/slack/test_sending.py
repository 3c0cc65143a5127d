"""Posts, their fallbacks, and files both ways."""

from datetime import timedelta

import pytest

from core.delivery import chats, outbox
from core.delivery.errors import RejectedError
from core.delivery.messages import FILE, PHOTO, VOICE, Address, File
from core.delivery.outbox import Message
from tests.harness.slack import CHANNEL, ONE
from tests.harness.stand_in import Upload

EXPORT = File("export.json", "application/json", b'{"a": 1}')


async def send(slack, message):
    def post():
        outbox.post(chats.enter(Address("slack", ONE)), message, slack.world.clock.now())

    return await slack.answers(slack.world.troth.store.run(post))


@pytest.fixture
def attached(slack, monkeypatch):
    """Shares files, and returns the attachments as they leave the channel."""
    channel, events = slack.world.troth.channels["slack"], []
    read = channel.read

    async def intercept(*arguments):
        events.append(await read(*arguments))

    async def share(*files, **more):
        await slack.say("", subtype="file_share", files=files, **more)
        return events.pop().content.attachments

    monkeypatch.setattr(channel, "read", intercept)
    return share


async def test_nothing_that_anyone_writes_can_ping(slack):
    """The stand-in refuses any post with a mention in its text or blocks."""
    await slack.mention("remind <!channel> in 1 minute to tell <!everyone> and &lt;!here&gt; &lt;@U12&gt;")
    await slack.world.advance(minutes=1)
    assert slack.seen[-1].text == "⏰ tell @everyone and <!here> <@U12>"
    slack.world.model.script.append("# Hi\n<!channel> `<@U12>` [x](!here) [<!subteam^S1>](https://example.org)")
    [answer] = await slack.mention("hello")
    assert answer.text == "Hi\n<!channel> <@U12> x (!here) <!subteam^S1>"


async def test_troths_commands_are_spelt_for_slack(slack):
    assert "/troth tasks" in (shown := (await slack.ask("help commands")).text)
    assert "/tasks" not in shown


async def test_a_models_layout_goes_as_markdown_and_then_ever_plainer(slack):
    slack.world.model.otherwise = "# Plan\n\n| a | b |\n|---|---|\n| 1 | 2 |"
    assert (await slack.ask("hello")).message["blocks"] == [{"type": "markdown", "text": slack.world.model.otherwise}]
    slack.api.next["chat.postMessage"] = ["invalid_blocks"]
    assert (await slack.ask("hello")).text == "Plan\n\na | b\n--+--\n1 | 2"


@pytest.mark.parametrize("refusals", [1, 2])
async def test_a_card_whose_blocks_are_refused_can_still_be_answered(slack, refusals):
    slack.api.next["chat.postMessage"] = ["invalid_blocks"] * refusals
    receipt = await slack.ask("remind me in 1 hour to ask R&D")
    assert "ask R&D" in receipt.text
    assert "Undo" in (receipt.buttons if refusals == 1 else receipt.text)
    assert (await slack.ask("undo")).text.startswith("Deleted")
    assert receipt.buttons == {}


async def test_a_lost_answer_about_one_part_repeats_no_part_even_after_a_restart(slack):
    slack.api.page = 2
    slack.world.model.script.append("same " * 2_000)
    slack.api.next["chat.postMessage"] = [None, "drop", 503]
    await slack.mention("go on")
    await slack.world.restart()
    await slack.world.advance(minutes=1)
    assert sum(len(seen.text.split()) for seen in slack.seen) == 2_000


async def test_nothing_is_resent_until_slack_says_whether_it_has_it(slack):
    slack.faults.append("unanswered")
    slack.api.next["conversations.history"] = [503, 429, "fatal_error"]
    await slack.tell("hello")
    await slack.world.advance(minutes=2)
    assert len(slack.api.called("chat.postMessage")) == 1
    assert await slack.world.troth.store.run(lambda: outbox.count(outbox.DELIVERED)) == 1


async def test_the_answer_to_a_tap_on_a_deleted_card_is_posted(slack):
    receipt = await slack.ask("remind me in 1 hour to stretch")
    slack.api.next["chat.update"] = ["message_not_found"]
    [answer] = await slack.answers(slack.press(receipt, "Undo"))
    assert answer.text.startswith("Deleted")


async def test_a_reminder_whose_thread_is_gone_goes_to_the_channel_once(slack):
    root = await slack.post("release day", chat=CHANNEL)
    await slack.mention("remind me in 1 minute to tag it", thread=root["ts"])
    slack.api.chats[CHANNEL].clear()
    slack.api.next["chat.postMessage"] = [None, "drop"]
    await slack.world.advance(minutes=2)
    assert [(seen.to, seen.thread) for seen in slack.showing("⏰")] == [(CHANNEL, None)]


async def test_a_reminder_waits_for_a_missing_scope_and_the_owner_hears_the_fix(slack):
    await slack.world.with_owner()
    await slack.ask("remind me in 1 minute to stretch")
    slack.api.always["chat.postMessage"] = "missing_scope"
    await slack.world.advance(minutes=13)
    assert slack.world.telegram.showing("chat:write")
    slack.api.always.clear()
    await slack.world.advance(minutes=1)
    assert slack.showing("⏰ stretch")


async def test_posts_keep_to_about_one_a_second(slack):
    await slack.world.restart(paced=True)
    slack.world.model.script.append("word " * 3_000)
    assert len(await slack.tell("go on")) == 3
    await slack.world.advance(seconds=3)
    assert len(slack.seen) == 5


@pytest.mark.parametrize(("caption", "fault"), [("Your data", None), ("", "drop"), ("<!channel>", 503)])
async def test_a_file_is_sent_once_with_its_caption(slack, caption, fault):
    slack.api.next["files.completeUploadExternal"] = [fault]
    await send(slack, Message(caption, file=EXPORT))
    await slack.world.advance(minutes=1)
    [seen] = slack.seen
    assert (seen.to, seen.text, seen.file.name, seen.file.data) == (
        ONE,
        caption or EXPORT.name,
        EXPORT.name,
        EXPORT.data,
    )


async def test_a_file_that_the_app_may_not_send_holds_nothing_up(slack):
    slack.api.always["files.getUploadURLExternal"] = "missing_scope"
    await send(slack, Message("Your data", file=EXPORT))
    assert await slack.world.troth.store.run(lambda: outbox.count(outbox.FAILED)) == 1
    assert (await slack.ask("hello")).text == "Quite so."


async def test_shared_files_have_their_kinds_and_load_up_to_a_limit(slack, attached):
    types = ["image/png", "application/pdf", "audio/mpeg", "video/mp4"]
    files = [slack.api.share(Upload("a", media_type, b"0123456789")) for media_type in types]
    voice = slack.api.share(Upload("clip.m4a", "audio/mp4", b"sound", is_voice=True))
    stub = {"id": files[1]["id"], "file_access": "check_file_info"}
    found = await attached(*files, voice, stub, attachments=[{"is_share": True, "files": [voice]}])
    assert [each.kind for each in found] == [PHOTO, FILE, "recording", "video", VOICE, FILE, "recording"]
    assert (found[4].name, found[4].media_type, found[4].size) == ("clip.m4a", "audio/mp4", 5)
    assert [await found[5].load(10), await found[0].load(3)] == [b"0123456789", b"0123"]


async def test_the_token_goes_only_to_slack(slack, attached):
    file = slack.api.share(Upload("a.pdf", "application/pdf", b"%PDF"))
    url = file["url_private_download"]
    elsewhere = url.replace("127.0.0.1", "localhost")  # the same server, so it would have answered
    addresses = [f"{url}?to={url}", elsewhere, f"{url}?to={elsewhere}", "", "http://["]
    moved, *refused = await attached(*(file | {"url_private_download": address} for address in addresses))
    assert await moved.load(10) == b"%PDF"
    for attachment in refused:
        with pytest.raises(RejectedError, match="won't hand"):
            await attachment.load(10)


async def test_a_sign_in_page_is_not_taken_for_the_file(slack, attached):
    slack.api.scopes.remove("files:read")
    [attachment] = await attached(slack.api.share(Upload("a.txt", "text/plain", b"words")))
    with pytest.raises(RejectedError, match="files:read"):
        await attachment.load(10)


async def test_a_post_whose_answer_was_lost_is_found_though_troths_clock_is_ahead(slack):
    clock = slack.world.clock
    await slack.world.jump(hours=2)
    slack.api.now = lambda: clock.now() - timedelta(hours=1)
    slack.faults.append("unanswered")
    await slack.tell("hello")
    await slack.world.advance(minutes=1)
    assert [seen.text for seen in slack.seen] == ["Quite so."]
