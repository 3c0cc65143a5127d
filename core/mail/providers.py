"""Where a mailbox is: a server's URL, and what is known of the common providers."""

import re
import socket
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from core.outside.addresses import is_loopback

MICROSOFT = "microsoft"  # stands for the server id that Microsoft leaves out of Authentication-Results
_PORTS = {"imaps": 993, "imap": 143, "smtps": 465, "smtp": 587}
_PLAIN_PORTS = (":25", ":143", ":587")


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    user: str
    opens_with_tls: bool  # otherwise it needs STARTTLS, unless it is on this machine
    setting: str  # what to call the place where its address is set
    folder: str = "INBOX"
    # For one that a person named. It is trusted with nothing unencrypted, wherever it is.
    connect: Callable[[str, int], Awaitable[socket.socket]] | None = None

    @classmethod
    def at(cls, url: str, protocol: str, default_user: str, setting: str) -> "Server":
        """The message of a `ValueError` says what the URL should be, and never quotes it."""
        if "://" not in url:
            url = f"{protocol}{'' if url.endswith(_PLAIN_PORTS) else 's'}://{url}"
        try:
            parts = urlsplit(url)
            host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        except ValueError:
            host, port = "", None
        if not re.fullmatch(r"[\w.:-]+", host) or port == 0 or parts.scheme not in (protocol, f"{protocol}s"):
            raise ValueError(f"must look like {protocol}s://host, or {protocol}://host:port for STARTTLS")
        if parts.password is not None:
            raise ValueError("holds a password, which has a setting of its own")
        user, folder = unquote(parts.username or default_user), unquote(parts.path.strip("/")) or "INBOX"
        return cls(host, port or _PORTS[parts.scheme], user, parts.scheme != protocol, setting, folder)

    @property
    def is_local(self) -> bool:
        return self.connect is None and is_loopback(self.host)

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Issuer:
    """Who gives out OAuth tokens for a provider's mailboxes."""

    consent_url: str
    token_url: str
    asks: Mapping[str, str]


@dataclass(frozen=True)
class Provider:
    name: str
    domains: str  # a pattern for those of its own addresses
    imap_host: str
    smtp_url: str
    server_ids: tuple[str, ...]  # in its Authentication-Results
    splits_results: bool = False  # it always writes one such header for each check
    passwords_at: str | None = None  # where an app password is made, if it takes them
    issuer: Issuer | None = None


_GOOGLE = Issuer(
    "https://accounts.google.com/o/oauth2/v2/auth",
    "https://oauth2.googleapis.com/token",
    {"scope": "https://mail.google.com/", "access_type": "offline", "prompt": "consent"},
)
_ENTRA = Issuer(
    "https://login.microsoftonline.com/common/oauth2/v2.0/authorize",
    "https://login.microsoftonline.com/common/oauth2/v2.0/token",
    {"scope": "offline_access https://outlook.office.com/IMAP.AccessAsUser.All https://outlook.office.com/SMTP.Send"},
)
PROVIDERS = (
    Provider(
        "Gmail",
        r"(gmail|googlemail)\.com",
        "imap.gmail.com",
        "smtps://smtp.gmail.com",
        ("mx.google.com",),
        passwords_at="https://myaccount.google.com/apppasswords",
        issuer=_GOOGLE,
    ),
    Provider(
        "Microsoft 365",
        r".+\.onmicrosoft\.com",
        "outlook.office365.com",
        "smtp://smtp.office365.com",
        (MICROSOFT, "mx.microsoft.com"),
        issuer=_ENTRA,
    ),
    Provider(
        "Outlook.com",
        r"(outlook|hotmail|live|msn)\.com|(outlook|hotmail|live)\.(co\.uk|de|es|fr|it)",
        "outlook.office365.com",
        "smtp://smtp-mail.outlook.com",
        (MICROSOFT, "mx.microsoft.com"),
        issuer=_ENTRA,
    ),
    Provider(
        "iCloud",
        r"(icloud|me|mac)\.com",
        "imap.mail.me.com",
        "smtp://smtp.mail.me.com",
        ("icloud.com",),
        splits_results=True,
        passwords_at="https://account.apple.com, under Sign-In and Security",
    ),
    Provider(
        "Fastmail",
        r"fastmail\.(com|fm)",
        "imap.fastmail.com",
        "smtps://smtp.fastmail.com",
        ("messagingengine.com",),
        splits_results=True,
        passwords_at="Fastmail's Settings, under Privacy & Security",
    ),
    Provider(
        "Yahoo",
        r"(yahoo|ymail)\.com|yahoo\.(co\.uk|de|es|fr|it)",
        "imap.mail.yahoo.com",
        "smtps://smtp.mail.yahoo.com",
        ("yahoo.com",),
        passwords_at="https://login.yahoo.com/account/security",
    ),
)


def of_domain(domain: str) -> Provider | None:
    return next((provider for provider in PROVIDERS if re.fullmatch(provider.domains, domain)), None)


def of_host(imap_host: str) -> Provider | None:
    return next((provider for provider in PROVIDERS if provider.imap_host == imap_host), None)


def named(name: str) -> Provider | None:
    return next((one for one in PROVIDERS if name and one.name.lower().startswith(name.lower())), None)
