"""Who gets an answer: people whose mail is proven theirs, and no machine."""

import logging

import pytest

from channels.email.proof import Doubt, Trust
from core.mail import headers
from tests.harness.email_stand_in import MEMBER, STRANGER, TROTH, composed, received, verdict
from tests.harness.world import OWNER

SELF_RUN = Trust.by_name(TROTH, "imap.host.example")
GMAIL, MICROSOFT = Trust(("mx.google.com",)), Trust(("microsoft",))
ICLOUD = Trust(("icloud.com",), splits_results=True)
PASS, DKIM = "dmarc=pass header.from=example.com", "dkim=pass header.d=example.com"
WAY_IN, STORED = (
    "Received: from a (by evil.example) by in.relay.example with ESMTP",
    "Received: by store with LMTP id 1",
)
OUTLOOK = (
    "spf=pass (sender IP is 192.0.2.1) smtp.mailfrom=example.com; dkim=pass (signature was verified)"
    " header.d=example.com;dmarc=pass action=none header.from=example.com;compauth=pass reason=100"
)


@pytest.mark.parametrize(
    ("trust", "lines", "doubt"),
    [
        (GMAIL, ["mx.google.com; dkim=pass header.i=@example.com header.s=s1; spf=pass (a (b); c)"], None),
        (GMAIL, ['MX.Google.com 1; DMARC = Pass (p=NONE) header.from="Example.com"'], None),
        (MICROSOFT, [OUTLOOK], None),
        (ICLOUD, ["bimi.icloud.com; bimi=none", "dmarc.icloud.com; dmarc=none", f"dkim.icloud.com; {DKIM}"], None),
        (SELF_RUN, [WAY_IN, f"mail.example.org; {PASS}"], None),
        (SELF_RUN, [WAY_IN, f"mx3.host.example; dmarc=pass header.from=<{MEMBER}>"], None),
        (SELF_RUN, [WAY_IN, f"filter.relay.example; {PASS}"], None),
        (SELF_RUN, [STORED, "box; dmarc=none header.from=example.com", f"box; {DKIM}", WAY_IN], None),
        (SELF_RUN, [WAY_IN], Doubt.UNCHECKED),
        (SELF_RUN, [WAY_IN, f"evil.example; {PASS}", "Received: by evil.example"], Doubt.OTHER_SERVER),
        (SELF_RUN, [f"evil.example; {PASS}"], Doubt.OTHER_SERVER),
        (SELF_RUN, [WAY_IN, "unknown.example; dmarc=fail", f"mx.example.org; {PASS}"], Doubt.OTHER_SERVER),
        (SELF_RUN, [OUTLOOK, WAY_IN], Doubt.OTHER_SERVER),
        (GMAIL, [f"mx.google.com.evil.example; {PASS}", f"evilmx.google.com; {PASS}"], Doubt.OTHER_SERVER),
        (SELF_RUN, [WAY_IN, "mx.example.org; spf=none", f"mx.example.org; {PASS}"], Doubt.FAILED),
        (MICROSOFT, ["spf=fail; dkim=none; dmarc=none", OUTLOOK], Doubt.FAILED),
        (ICLOUD, ["dmarc.icloud.com; dmarc=none", "dkim.icloud.com; dkim=none", f"icloud.com; {PASS}"], Doubt.FAILED),
        *(
            (GMAIL, [f"mx.google.com; {results}"], Doubt.FAILED)
            for results in (
                "none",
                "spf=pass smtp.mailfrom=example.com",
                "dmarc=pass header.from=evil.example",
                "dmarc=bestguesspass header.from=example.com",
                "dkim=pass header.d=ample.com; dkim=pass header.d=evil.example.com; dkim=pass header.d=com",
                "dkim=fail header.d=example.com; dkim=pass header.d=evil.example",
                "dkim=pass header.d=evil.example header.i=@example.com",
                'dkim=pass header.i="a header.d=example.com "@evil.example',
                f"spf=pass (domain of x; {PASS} )",
                f'spf=pass smtp.mailfrom="x; {PASS};"@evil.example',
                f"spf=pass (x); {DKIM}; (@evil.example); dmarc=fail header.from=example.com",
                f"spf=pass (x); {DKIM}; ((@evil.example); dmarc=fail header.from=example.com",
                f"spf=pass (x); {PASS}; (@evil.example); dmarc=none header.from=example.com",
            )
        ),
    ],
)
def test_only_the_receiving_server_s_word_counts(trust, lines, doubt):
    raw = "".join(("" if line.startswith("Received") else "Authentication-Results: ") + f"{line}\r\n" for line in lines)
    assert trust.doubt(headers.split(raw.encode())[0], MEMBER) is doubt


@pytest.mark.parametrize(
    ("written", "address"),
    [
        ('"One, Member" <P11@Example.com>', MEMBER),
        ("Member Q. One <p11@example.com>", MEMBER),
        ("=?utf-8?q?M=C3=A9mber?= <p11@example.com>", MEMBER),
        ("Mémber <p11@example.com>", MEMBER),
        ('"p11@example.com" <p99@example.com>', STRANGER),
        ("p11@example.com <p99@example.com>", None),
        ("p11@example.com, p99@example.com", None),
        ("p11@example.com\r\nFrom: p99@example.com", None),
        ("=?utf-8?q?p11?=@example.com", None),
        ("\u212a@example.com", None),
        ("", None),
    ],
)
def test_a_mail_has_one_sender_or_none(written, address):
    sender = headers.sender(headers.split(f"From: {written}\r\n\r\n".encode())[0])
    assert (sender and sender.address) == address


async def test_the_answer_goes_to_the_sender_alone(far):
    answer = await far.ask("hello", From="P11@EXAMPLE.com", Reply_To=STRANGER, Cc=STRANGER)
    assert (answer.to, STRANGER.encode() in answer.raw) == (MEMBER, False)


async def test_being_in_a_thread_proves_nothing(far):
    receipt = await far.ask("remind me in 1 minute to stretch")
    assert await far.tell("Undo", In_Reply_To=receipt.mail["Message-ID"], stamp=verdict(MEMBER, "fail")) == []
    assert await far.tell("Undo", STRANGER, In_Reply_To=receipt.mail["Message-ID"]) == []
    await far.world.advance(minutes=1)
    assert far.showing("⏰ stretch")


async def test_the_owner_hears_once_a_day_why_a_known_sender_was_ignored(far, caplog):
    caplog.set_level(logging.INFO)
    await far.world.with_owner()
    await far.tell("hello", STRANGER, stamp="")
    for number in range(3):
        await far.tell("hello", stamp=verdict(MEMBER, server=f"evil{number}.example"))
    [notice] = far.world.telegram.showing("I ignored")
    assert (notice.chat, MEMBER in notice.text, Doubt.OTHER_SERVER in notice.text) == (OWNER, True, True)
    assert (Doubt.UNCHECKED in caplog.text, "@example.com" in caplog.text, far.seen) == (True, False, [])


async def test_an_owner_who_came_by_code_hears_that_their_mail_is_ignored(far):
    await far.ask(f"Hi Troth,\n\n{await far.world.owner_code()}\n\nSent from my iPhone", STRANGER)
    await far.world.advance(minutes=5)
    await far.world.restart()
    assert Doubt.FAILED in (await far.ask("hello", STRANGER, stamp=verdict(STRANGER, "fail"))).text


async def test_the_address_of_someone_who_was_removed_is_a_strangers_again(far):
    await far.world.with_owner()
    [code, *_] = (await far.world.ask("/people invite", OWNER)).styled("code")
    await far.ask(code, STRANGER)
    await far.world.ask(f"/people remove {STRANGER}", OWNER)
    assert "emoved" in (await far.world.ask("yes", OWNER)).text
    await far.tell("hello", STRANGER, stamp=verdict(STRANGER, "fail"))
    assert far.world.telegram.showing("I ignored") == []


async def test_a_code_in_a_forged_mail_lets_nobody_in(far):
    assert await far.tell(await far.world.owner_code(), STRANGER, stamp=verdict(STRANGER, "fail")) == []


async def test_a_named_server_is_the_only_one_trusted(idle):
    await idle.world.start(EMAIL_AUTHSERV_ID="Filter.example")
    assert await idle.tell("/tasks") == []
    assert await idle.tell("/tasks", stamp=verdict(MEMBER, server="filter.example"))


async def test_automatic_mail_gets_no_answer_and_no_model(idle):
    machines = ["no-reply@example.com", "noreply+7@example.com", "mailer-daemon@example.com", TROTH]
    await idle.world.start(EMAIL_ALLOW=",".join([MEMBER, *machines]))
    for signs in [
        {"Auto_Submitted": "auto-replied"},
        {"Auto_Submitted": "auto-generated; owner-email=x"},
        {"List_Id": "<news.example.com>"},
        {"List_Unsubscribe": "<mailto:leave@example.com>"},
        {"Precedence": "Bulk"},
        {"X_Autoreply": "yes"},
        {"Subject": "Automatic reply: ⏰ stretch"},
    ]:
        await idle.tell("hello", **signs)
    for sender in machines:
        await idle.tell("hello", sender)
    await idle.post(b"Return-Path: <>\r\n" + received(composed("hello")))
    await idle.post(received(composed("hello")).replace(b"text/plain", b"multipart/report"))
    assert (idle.seen, idle.world.model.requests) == ([], [])
    assert await idle.tell("hello", Auto_Submitted="No")


async def test_troth_s_own_mail_routed_back_to_it_gets_no_answer(far):
    async def route_back(seen):
        await far.deliver(received(seen.raw.replace(TROTH.encode(), MEMBER.encode())))

    far.on_mail = route_back
    assert len(await far.tell("hello")) == 1


@pytest.mark.parametrize(
    ("hours", "words", "subject", "most"),
    [
        (0, "I am away", "Away", 13),
        (0, "ok {}", "Re: hello", 31),
        (0, "ok {}", "{}", 61),
        (6, "We have your mail and will answer as soon as we can. Ticket {}.", "Ticket {}", 61),
        (1, "ok {}", "Re: hello", 121),
    ],
)
async def test_a_cap_ends_a_loop_with_a_responder_that_sets_no_headers(idle, hours, words, subject, most):
    await idle.world.start(MODEL="")
    for step in range(200):
        await idle.world.jump(hours=hours)
        if not await idle.tell(words.format(step), Subject=subject.format(step)):
            break
    assert len(idle.seen) == most
    assert "haven't acted on this one" in idle.seen[-1].text


async def test_heavy_use_stays_under_the_caps(far):
    for number in range(15):
        await far.ask(f"remind me every day at 10:30 to water plant {number}")
    for _ in range(2):
        before = len(far.seen)
        await far.world.jump(hours=24 if far.showing("⏰") else 0.5)
        for reminder in far.seen[before:]:
            await far.answer(reminder, "Done")
    assert len(far.showing("✅ Done")) == 30
