"""Taking mail in: nothing twice, nothing lost, and nothing from before."""

from datetime import timedelta

from channels.email.channel import POLL, RENEW_IDLE
from channels.email.intake import LARGEST_MAIL, Stored
from tests.harness.email_stand_in import MEMBER, composed, received
from tests.harness.world import OWNER, START, until


def request(thing):
    return received(composed(f"remind me in 1 hour to {thing}"))


def things_set(far):
    return [seen.text.split("“")[1].partition("”")[0] for seen in far.showing("Reminder set")]


async def test_what_was_there_before_the_first_start_is_left_alone(idle):
    await idle.deliver(request("mind the past"))
    await idle.world.start()
    await idle.world.restart()
    await idle.post(request("stretch"))
    assert things_set(idle) == ["stretch"]


async def test_mail_from_after_the_first_start_is_read_even_if_the_server_was_down_then(idle):
    idle.imap.add(request("mind the past"), START - timedelta(minutes=1))
    idle.imap.is_down = True
    await idle.world.start()
    assert "TROTH_EMAIL_IMAP_URL" in (await idle.world.troth.health.problems())[0]
    await idle.world.advance(seconds=5)
    await idle.deliver(request("stretch"))
    idle.imap.is_down = False
    await idle.world.restart()
    assert (things_set(idle), await idle.world.troth.health.problems()) == (["stretch"], [])


async def test_old_mail_that_is_moved_into_the_folder_is_not_acted_on(far):
    far.imap.add(request("mind the past"), START - timedelta(days=1))
    await far.world.settle()
    await far.world.jump(days=1)
    handled = request("stretch")
    await far.post(handled)
    await far.world.jump(days=8)
    far.imap.add(handled, START + timedelta(days=1))
    await far.world.settle()
    assert things_set(far) == ["stretch"]


async def test_new_uids_repeat_nothing_and_lose_nothing(far):
    await far.world.jump(seconds=1)
    for thing in ("one", "two", "three"):
        await far.post(request(f"do {thing} thing"))
    del far.imap.mails[1], far.imap.mails[2]
    far.imap.renumber()
    await far.post(request("do a last thing"))
    assert things_set(far) == ["do one thing", "do two thing", "do three thing", "do a last thing"]


async def test_a_message_id_used_again_for_other_words_is_another_mail(far):
    for text in ("/tasks", "/help"):
        await far.ask(text, Message_ID="<same@example.com>")
    assert "Quite so" in (await far.ask("hello", Message_ID=None)).text


async def test_mail_that_comes_just_after_a_search_is_not_left_waiting(far):
    def once():
        far.imap.after_search = None
        far.imap.add(request("hurry"), START)

    far.imap.after_search = once
    await far.post(request("stretch"))
    assert things_set(far) == ["stretch", "hurry"]


async def test_idle_is_renewed_and_finds_what_was_not_announced(far):
    far.imap.idlers.clear()
    await far.deliver(request("stretch"))
    await far.world.advance(seconds=RENEW_IDLE)
    assert (things_set(far), far.imap.commands.count("IDLE")) == (["stretch"], 2)


async def test_a_server_without_idle_is_polled(idle):
    idle.imap.capabilities.remove("IDLE")
    await idle.world.start()
    await idle.deliver(request("stretch"))
    await idle.world.advance(seconds=POLL)
    assert things_set(idle) == ["stretch"]


async def test_mail_gets_in_while_the_server_allows_one_connection(idle):
    idle.imap.most_connections = 1
    await idle.world.start()
    await idle.deliver(request("stretch"))
    await idle.world.advance(minutes=1)
    assert things_set(idle) == ["stretch"]


async def test_a_dropped_connection_is_made_again(far):
    await far.imap.hang_up()
    await far.deliver(request("stretch"))
    await until(lambda: far.world.troth.channels["email"].problem)
    await far.world.settle()
    await far.world.advance(seconds=1)
    assert (things_set(far), await far.world.troth.health.problems()) == (["stretch"], [])


async def test_a_mail_that_the_server_cannot_read_is_skipped_out_loud(far):
    await far.world.with_owner()
    (await far.deliver(request("be damaged"))).is_damaged = True
    await far.deliver(request("stretch"))
    await until(lambda: far.world.troth.channels["email"].problem)
    await far.world.settle()
    [notice] = await far.world.advance(minutes=2)
    assert (notice.chat, "skipped" in notice.text, things_set(far)) == (OWNER, True, ["stretch"])


async def test_rubbish_holds_up_nothing_and_troubles_nobody(far):
    await far.world.with_owner()
    for raw in (
        b"",
        b"\xff\0\r\n",
        b"From: <\r\n\r\n",
        b"From: a@\r\nMessage-ID: <@>\r\n\r\n",
        b"From: " + b"(" * 1_500,
    ):
        await far.deliver(raw)
    await far.post(request("stretch"))
    assert (things_set(far), len(far.world.telegram.posts)) == (["stretch"], 1)


async def test_of_a_mail_that_is_too_large_only_the_headers_are_fetched(far):
    raw = received(composed("x", Subject="remind me in 1 hour to do half")) + b"x" * LARGEST_MAIL
    [answer] = await far.post(raw)
    assert (answer.to, things_set(far), far.world.model.requests) == (MEMBER, [], [])
    assert "UID FETCH 1 (BODY.PEEK[])" not in far.imap.commands
    incoming = await far.world.troth.channels["email"].read(Stored(raw[:2_000], len(raw), START).packed(), START)
    assert [file.size for file in incoming.content.attachments] == [len(raw)]


async def test_a_date_in_the_future_moves_no_reminder(far):
    await far.ask("remind me in 10 minutes to stretch", Date="Wed, 13 Jan 2027 10:00:00 +0000")
    await far.world.advance(minutes=10)
    assert far.showing("⏰ stretch")


async def test_a_wrong_password_is_reported_and_mends_by_itself(far):
    await far.world.with_owner()
    right, far.password = far.password, "changed"
    await far.world.restart()
    await until(lambda: far.world.telegram.showing("TROTH_EMAIL_PASSWORD"))
    far.password = right
    await far.deliver(request("stretch"))
    await far.world.advance(seconds=2)
    assert things_set(far) == ["stretch"]


async def test_a_password_beyond_ascii(idle):
    idle.password = 'pä"ss\\'
    await idle.world.start(EMAIL_PASSWORD=idle.password)
    assert await idle.tell("/tasks")


async def test_oauth_tokens_are_renewed_and_a_new_refresh_token_is_kept(idle):
    await idle.world.start(**idle.issuer.settings)
    await idle.ask("remind me in 2 hours to stretch")
    assert idle.issuer.issued == 1
    await idle.world.jump(hours=2)
    assert (len(idle.showing("⏰ stretch")), idle.issuer.issued) == (1, 2)
    await idle.world.restart()
    await idle.ask("/tasks")
    assert b"refresh-" not in idle.world.stored_bytes()
    idle.issuer.refresh_token = "from-signing-in-again"
    await idle.world.restart(**idle.issuer.settings)
    await idle.ask("/tasks")


async def test_the_oauth_service_s_faults_are_told_apart(idle):
    idle.issuer.is_down = True
    await idle.world.start(**idle.issuer.settings)
    assert "setup" not in (await idle.world.troth.health.problems())[0]
    idle.issuer.is_down, idle.issuer.refresh_token = False, "revoked"
    await idle.world.advance(seconds=1)
    assert "(invalid_grant). Run troth setup email" in (await idle.world.troth.health.problems())[0]


async def test_a_request_in_the_subject_keeps_what_the_body_adds(idle):
    await idle.world.start()
    await idle.post(received(composed("to call the bank", subject="remind me friday at 3pm")))
    await idle.post(received(composed("The number is 555 1234", subject="Remind me friday at 5pm to call the vet")))
    assert things_set(idle) == ["call the bank", "call the vet (The number is 555 1234)"]
