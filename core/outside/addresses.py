"""Which addresses Troth may connect to: public ones, and the private hosts that the owner has named."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from yarl import URL

from core.errors import Refusal
from core.options import Setting
from core.people import roles
from models.people import Person

ALLOWED: Setting[list[str]] = Setting("outside.hosts", [])
MOST_ALLOWED = 50
LONGEST_URL = 2_000
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Older Pythons take these for public. The last is Azure's platform address.
_SPECIAL = [ip_network(one) for one in ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20", "168.63.129.16/32")]


def is_public(text: str) -> bool:
    address = ip_address(text.partition("%")[0])
    if isinstance(address, IPv6Address):
        carried = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
        if carried is not None:
            return is_public(str(carried))
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in one for one in _SPECIAL)


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def url_of(typed: str) -> URL:
    """An address as people paste it: with or without its scheme, or in angle brackets."""
    text = re.sub(r"(?i)\Awebcals?://", "https://", typed.strip().strip("<>"))
    try:
        url = URL(text if "://" in text else f"https://{text}")
        is_valid = url.scheme in ("http", "https") and url.raw_host and url.port and not re.search(r"\s", url.raw_host)
    except ValueError:
        is_valid = False
    if not is_valid or len(text) > LONGEST_URL:
        raise Refusal(
            f"That isn't a web address. I take http:// and https:// ones, of up to {LONGEST_URL:,} characters."
        )
    return url.with_fragment(None)


def name_of(host: str, port: int | None) -> str:
    """As the list of allowed hosts has it."""
    host = host.lower().rstrip(".")
    return (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")


def is_allowed(allowed: list[str], host: str, port: int) -> bool:
    return name_of(host, None) in allowed or name_of(host, port) in allowed


def allow(owner: Person, typed: str) -> str:
    """With a port, only that port."""
    roles.require_owner(owner)
    name, others = _entry(typed), ALLOWED.get()
    if len(others) >= MOST_ALLOWED:
        raise Refusal(f"{MOST_ALLOWED} hosts is the most. Remove one first.")
    ALLOWED.set(owner, sorted({*others, name}))
    return name


def disallow(owner: Person, typed: str) -> str:
    roles.require_owner(owner)
    name, allowed = _entry(typed), ALLOWED.get()
    if name not in allowed:
        raise Refusal(f"“{name}” isn't among the allowed hosts. /hosts lists them.")
    ALLOWED.set(owner, [one for one in allowed if one != name])
    return name


def _entry(typed: str) -> str:
    url = url_of(typed)
    if not re.fullmatch(r"[\w.:%-]+", url.raw_host or ""):
        raise Refusal("Name one host, such as nas.local or 192.168.1.20:8080.")
    return name_of(url.raw_host or "", url.explicit_port)
