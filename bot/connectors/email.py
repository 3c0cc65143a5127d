"""Email's settings."""

import asyncio
import re
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from bot.connectors import Answers, Ask, Connection, Connector
from bot.settings import SettingError, Settings
from channels.email.proof import Trust
from core.clock import Clock, SystemClock
from core.delivery.errors import SendError
from core.mail import addresses, providers
from core.mail.login import Login, Password, as_meant
from core.mail.providers import Issuer, Provider, Server
from core.outside.addresses import is_loopback

if TYPE_CHECKING:
    from channels.email.channel import Account
    from channels.email.login import App

_OAUTH = ("OAUTH_CLIENT_ID", "OAUTH_CLIENT_SECRET", "OAUTH_REFRESH_TOKEN")


class _Form:
    """The settings as an interview changes them."""

    def __init__(self, settings: Settings, ask: Ask) -> None:
        self.answers: Answers = {}
        self.ask = ask
        self._before = settings

    @property
    def settings(self) -> Settings:
        return Settings(self._before.home, {**self._before.values, **self.answers})

    def set(self, name: str, value: str) -> None:
        self.answers[f"TROTH_EMAIL_{name}"] = value

    def fill(self, name: str, prompt: str, *, secret: bool = False) -> str:
        """Enter keeps what is set. Returns only what was typed."""
        kept = self.settings.get(f"EMAIL_{name}")
        shown = "unchanged" if secret else kept
        typed = self.ask(f"{prompt} [{shown}]: " if kept else f"{prompt}: ", secret=secret)
        if typed:
            self.set(name, typed)
        return typed


def _interview(settings: Settings, ask: Ask) -> Answers:
    print("Troth needs a mailbox of its own, such as a new Gmail account. It answers mail that arrives there.")
    form = _Form(settings, ask)
    form.fill("ADDRESS", "Troth's address")
    if not form.settings.get("EMAIL_ADDRESS"):
        return {}
    try:
        _ask_for_servers(form)
        _ask_for_login(form)
    except (SettingError, SendError) as error:
        print(f"That didn't work. {str(error).rstrip('.')}.")
        return _interview(settings, ask) if form.answers else {}
    print("You get in with the code that `troth serve` prints. Others can be invited later, or listed now.")
    if form.fill("ALLOW", "Addresses to let in, with commas between, or “none”").lower() in ("none", "nobody"):
        form.set("ALLOW", "")
    if not form.answers:
        try:
            print(asyncio.run(_check(settings)))
        except (SettingError, SendError) as error:
            print(f"These settings don't work. {str(error).rstrip('.')}.")
    return form.answers


def _ask_for_servers(form: _Form) -> None:
    if providers.of_domain(addresses.domain_of(_address(form.settings))):
        return
    print(f"Name its host ({', '.join(one.name for one in providers.PROVIDERS)}), or give the host's IMAP server.")
    if provider := providers.named(form.fill("IMAP_URL", "Host, or a URL such as imaps://imap.example.org")):
        form.set("IMAP_URL", f"imaps://{provider.imap_host}")
        form.set("SMTP_URL", provider.smtp_url)
    elif not _provider(form.settings):
        form.fill("SMTP_URL", "SMTP server, such as smtps://smtp.example.org or smtp://smtp.example.org:587")


def _ask_for_login(form: _Form) -> None:
    provider = _provider(form.settings)
    issuer = provider.issuer if provider else None
    if provider is None or provider.passwords_at:
        if provider:
            print(f"Make an app password at {provider.passwords_at}" + (". Or type oauth." if issuer else ""))
        kept = form.settings.get("EMAIL_PASSWORD")
        typed = form.fill("PASSWORD", "Password", secret=True)
        if typed.lower() != "oauth" or issuer is None:
            for name in _OAUTH if typed else ():
                form.set(name, "")
            return
        form.set("PASSWORD", kept)
    assert issuer is not None
    _ask_for_consent(form, issuer)


def _ask_for_consent(form: _Form, issuer: Issuer) -> None:
    from channels.email.login import REDIRECT, Consent

    print("OAuth needs an app that you register with the provider: see docs/email.md.")
    form.fill("OAUTH_CLIENT_ID", "Its client id")
    form.fill("OAUTH_CLIENT_SECRET", "Its client secret, if it has one", secret=True)
    consent = Consent(_app(form.settings), issuer)
    print(f"Open this, sign in as Troth's mailbox and allow access:\n\n{consent.url(_address(form.settings))}\n")
    print(f"The browser ends at a page on {REDIRECT} that doesn't load.")
    is_signed_in = form.settings.get("EMAIL_OAUTH_REFRESH_TOKEN")
    landed_at = form.ask(f"That page's address{' [stay signed in]' if is_signed_in else ''}: ")
    if landed_at or not is_signed_in:
        form.set("OAUTH_REFRESH_TOKEN", asyncio.run(consent.refresh_token(landed_at)))


async def _check(settings: Settings) -> str:
    account, members = _account(settings, SystemClock()), _members(settings)

    from channels.email.survey import survey

    return await survey(account, members)


def _connect(settings: Settings, clock: Clock) -> Connection:
    account, members = _account(settings, clock), _members(settings)

    from channels.email.channel import Email

    return Connection(Email(account, clock, members))


def _account(settings: Settings, clock: Clock) -> "Account":
    address, imap, smtp = _address(settings), _server(settings, "IMAP"), _server(settings, "SMTP")
    login, trust = _login(settings, clock), _trust(settings, imap)

    from channels.email.channel import Account

    return Account(address, imap, smtp, login, trust, is_hosted=providers.of_host(imap.host) is not None)


def _address(settings: Settings) -> str:
    entries = addresses.pasted(settings.require("EMAIL_ADDRESS", "It is the address of Troth's own mailbox"))
    if len(entries) != 1 or (address := addresses.valid(entries[0])) is None:
        raise SettingError("TROTH_EMAIL_ADDRESS must be one mail address, such as troth@example.org.")
    return address


def _provider(settings: Settings) -> Provider | None:
    by_address = providers.of_domain(addresses.domain_of(_address(settings)))
    return by_address or providers.of_host(_server(settings, "IMAP").host)


def _server(settings: Settings, protocol: str) -> Server:
    address, name = _address(settings), f"EMAIL_{protocol}_URL"
    provider = providers.of_domain(addresses.domain_of(address)) if protocol == "IMAP" else _provider(settings)
    if provider is None or settings.get(name):
        url = settings.require(
            name, f"The mail provider names the server, as in {protocol.lower()}s://mail.example.org"
        )
    else:
        url = provider.imap_host if protocol == "IMAP" else provider.smtp_url
    try:
        return Server.at(url, protocol.lower(), address, f"TROTH_{name}")
    except ValueError as error:
        raise SettingError(f"TROTH_{name} {error}.") from None


def _login(settings: Settings, clock: Clock) -> Login:
    from channels.email.login import Tokens

    if any(settings.get(f"EMAIL_{name}") for name in _OAUTH):
        return Tokens(_app(settings), settings.require("EMAIL_OAUTH_REFRESH_TOKEN", "Signing in gives one"), clock)
    password = settings.require("EMAIL_PASSWORD", "It is the mailbox's password, or an app password")
    return Password(as_meant(password, _provider(settings)), "Run troth setup email, or set TROTH_EMAIL_PASSWORD")


def _app(settings: Settings) -> "App":
    from channels.email.login import App

    provider = _provider(settings)
    if not (url := settings.url("EMAIL_OAUTH_TOKEN_URL") and settings.get("EMAIL_OAUTH_TOKEN_URL")):
        if provider is None or provider.issuer is None:
            raise SettingError("TROTH_EMAIL_OAUTH_TOKEN_URL is missing. Set it to the provider's token endpoint.")
        url = provider.issuer.token_url
    if urlsplit(url).scheme != "https" and not is_loopback(urlsplit(url).hostname):
        raise SettingError("TROTH_EMAIL_OAUTH_TOKEN_URL must start with https://, since secrets are sent to it.")
    client_id = settings.require("EMAIL_OAUTH_CLIENT_ID", "Registering an app with the provider gives one")
    return App(url, client_id, settings.get("EMAIL_OAUTH_CLIENT_SECRET"))


def _trust(settings: Settings, imap: Server) -> Trust:
    named = tuple(re.findall(r"[^\s,;]+", settings.get("EMAIL_AUTHSERV_ID").lower()))
    if not all(re.fullmatch(r"[\w.-]+", name) for name in named):
        raise SettingError(
            "TROTH_EMAIL_AUTHSERV_ID must be the first word of your server's Authentication-Results header, such as "
            f"mx.example.org, or {providers.MICROSOFT} if that header names no server."
        )
    if provider := providers.of_host(imap.host):
        return Trust(named or provider.server_ids, splits_results=provider.splits_results)
    return Trust(named) if named else Trust.by_name(_address(settings), imap.host)


def _members(settings: Settings) -> frozenset[str]:
    entries = addresses.pasted(settings.get("EMAIL_ALLOW"))
    if wrong := [entry for entry in entries if addresses.valid(entry) is None or entry.startswith("*@")]:
        raise SettingError(f"TROTH_EMAIL_ALLOW holds “{wrong[0]}”. It takes whole addresses, with commas between.")
    members = frozenset(entry.lower() for entry in entries)
    if members == {_address(settings)}:
        raise SettingError(
            "TROTH_EMAIL_ALLOW holds only Troth's own address, whose mail it never answers. "
            "Give Troth a mailbox of its own, and list the address that you write from."
        )
    return members


_SETTINGS = ("ADDRESS", "PASSWORD", "IMAP_URL", "SMTP_URL", "ALLOW", "AUTHSERV_ID", "OAUTH_TOKEN_URL", *_OAUTH)
CONNECTOR = Connector("Email", _interview, _check, _connect, [f"EMAIL_{name}" for name in _SETTINGS])
