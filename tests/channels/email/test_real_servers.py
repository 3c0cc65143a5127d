"""Against Dovecot and aiosmtpd, over TLS that is verified."""

import ssl
from datetime import UTC, datetime

import pytest
import trustme

from bot import connectors
from bot.settings import Settings
from channels.email.intake import LARGEST_MAIL
from core.delivery.errors import MisconfiguredError
from core.mail import providers
from tests.harness.email_dovecot import Dovecot
from tests.harness.email_stand_in import composed, received
from tests.harness.world import until


@pytest.fixture
def authority(tmp_path, monkeypatch):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    monkeypatch.setattr(providers, "is_loopback", lambda host: False)  # as if the servers were elsewhere
    return authority


@pytest.fixture
async def secure(idle, authority):
    idle.world.clock.move_to(datetime.now(UTC).replace(microsecond=0))  # Dovecot takes no date far in its future
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    idle.imap = await idle.world.closing.enter_async_context(Dovecot(authority, idle.issuer.url))
    idle.urls = {
        "imaps": f"imaps://127.0.0.1:{idle.imap.tls_port}",
        "imap": f"imap://127.0.0.1:{idle.imap.port}",
        "smtps": f"smtps://127.0.0.1:{await idle.smtp.listen(tls=context)}",
        "smtp": f"smtp://127.0.0.1:{await idle.smtp.listen(starttls=context)}",
    }
    idle.world.env |= {"TROTH_EMAIL_IMAP_URL": idle.urls["imaps"], "TROTH_EMAIL_SMTP_URL": idle.urls["smtps"]}
    return idle


async def check(far, **changes):
    values = far.world.env | {f"TROTH_EMAIL_{name}": value for name, value in changes.items()}
    return await connectors.get("email").check(Settings.load(values))


async def shown(far, words):
    [seen] = await until(lambda: far.showing(words))
    await far.world.settle()
    return seen


@pytest.mark.parametrize(("imap", "smtp"), [("imaps", "smtps"), ("imap", "smtp")])
async def test_mail_is_noticed_at_once_and_the_mailbox_is_left_as_it_was(secure, imap, smtp):
    await secure.write("remind me in 1 minute to mind the past")
    await secure.world.start(EMAIL_IMAP_URL=secure.urls[imap], EMAIL_SMTP_URL=secure.urls[smtp])
    await secure.write("remind me in 5 minutes to stretch")
    await shown(secure, "Reminder set")  # with the clock still, only IDLE can have told
    await secure.world.advance(minutes=5)
    await secure.press(await shown(secure, "⏰ stretch"), "Done")
    await shown(secure, "✅ Done: stretch")
    assert len(secure.seen) == 3
    assert await secure.imap.do(lambda client: client.select_folder("INBOX") and client.search("UNSEEN")) == [1, 2, 3]


async def test_a_server_that_comes_back_with_new_uids_repeats_nothing_and_loses_nothing(secure):
    def validity(client):
        return client.folder_status("INBOX")[b"UIDVALIDITY"]

    await secure.write("remind me in 1 hour to mind the past")
    await secure.world.start()
    await secure.world.jump(seconds=5)
    await secure.write("remind me in 1 hour to do the first")
    await shown(secure, "the first")
    before = await secure.imap.do(validity)
    await secure.imap.stop()
    await until(lambda: secure.world.troth.channels["email"].problem)
    secure.imap.lose_index()
    assert await secure.imap.start()
    await secure.write("remind me in 1 hour to do the second")
    assert await secure.imap.do(validity) != before
    await secure.world.advance(seconds=30)
    await shown(secure, "the second")
    assert (len(secure.seen), await secure.world.troth.health.problems()) == (2, [])


async def test_xoauth2_and_a_token_that_is_revoked_early(secure, monkeypatch):
    monkeypatch.setattr(providers, "is_loopback", lambda host: True)
    await secure.world.start(**secure.issuer.settings)
    secure.issuer.access_tokens.clear()
    await secure.imap.stop()
    await until(lambda: secure.world.troth.channels["email"].problem)
    assert await secure.imap.start()
    await secure.write("/tasks")
    await secure.world.advance(seconds=5)
    await shown(secure, "You have no reminders")
    assert secure.issuer.issued == 2


async def test_another_folder_and_a_mail_too_large_to_fetch(secure):
    await secure.imap.do(lambda client: client.create_folder("Für Troth"))
    await secure.world.start(EMAIL_IMAP_URL=f"{secure.urls['imaps']}/F%C3%BCr Troth")
    large = received(composed("remind me in 1 hour to be unread")) + (b"x" * 998 + b"\r\n") * (LARGEST_MAIL // 999)
    for raw in (large, received(composed("/tasks"))):
        await secure.imap.deliver(raw, secure.world.clock.now(), "Für Troth")
    await shown(secure, "You have no reminders")
    assert len(secure.seen) == 2


async def test_each_fault_in_the_settings_is_named(secure, monkeypatch):
    await secure.write("hello")
    assert "checked by mx.example.org on 1 of the latest 1" in await check(secure)
    urls = secure.urls
    for changes, fix in [
        ({"PASSWORD": "wröng"}, "IMAP server .* refuses the user name or password"),
        ({"IMAP_URL": f"{urls['imaps']}/Nowhere"}, "no folder “Nowhere”"),
        ({"IMAP_URL": urls["imap"].replace("imap:", "imaps:")}, "begin TROTH_EMAIL_IMAP_URL with imap://"),
        ({"SMTP_URL": urls["smtp"].replace("smtp:", "smtps:")}, "begin TROTH_EMAIL_SMTP_URL with smtp://"),
        *(
            ({f"{name[:4].upper()}_URL": url.replace("127.0.0.1", "localhost")}, "mismatch")
            for name, url in urls.items()
        ),
    ]:
        with pytest.raises(MisconfiguredError, match=fix):
            await check(secure, **changes)
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(MisconfiguredError, match="SSL_CERT_FILE"):
        await check(secure)


async def test_no_password_goes_to_a_server_elsewhere_that_offers_no_tls(secure):
    for name in ("IMAP_URL", "SMTP_URL"):
        with pytest.raises(MisconfiguredError, match=f"offers no STARTTLS.*{name}"):
            await check(secure, **{name: secure.settings[f"EMAIL_{name}"]})
