"""Reading headers that anyone may have written. Python's parsers are slow or raise on some, so each is cut short."""

import re
from email import errors, message_from_bytes, policy
from email.message import Message
from email.parser import BytesHeaderParser
from typing import Any, NamedTuple

from core.mail import addresses

_LONGEST = 2_000
_LONGEST_OF_CONTENT = 4_000  # a file's name may take nine characters for each of its own
_DEEPEST = 30
_LARGEST_HEAD = 256 * 1024
_END = re.compile(rb"\n\r?\n")
_ID = re.compile(r"<[!-;=?-~]{1,900}>")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Sender(NamedTuple):
    address: str
    name: str


class _Policy(policy.Compat32):
    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        """Python takes quadratic time over a header's parameters, and reads those of each part."""
        name, value = super().header_source_parse(sourcelines)
        return name, value[:_LONGEST_OF_CONTENT] if name.lower().startswith("content-") else value


class _Part(Message):
    depth = 0

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        if payload.depth > _DEEPEST:
            raise RecursionError
        super().attach(payload)


def parsed(raw: bytes) -> Message:
    """A whole mail. Of one whose parts are nested past all reason, only the headers."""
    try:
        return message_from_bytes(raw, _Part, policy=_Policy())
    except RecursionError:
        return split(raw)[0]


def split(raw: bytes) -> tuple[Message, bytes]:
    """A mail's headers, and its body unread. Headers longer than any server passes on count as none."""
    head, *body = _END.split(raw, maxsplit=1)
    return BytesHeaderParser(policy=_Policy()).parsebytes(head if len(head) <= _LARGEST_HEAD else b""), b"".join(body)


def unfolded(value: str) -> str:
    """A raw header on one line. Bytes beyond ASCII can only be UTF-8."""
    return " ".join(value.encode(errors="surrogateescape").decode(errors="replace").split())


def every(mail: Message, name: str) -> list[str]:
    return [unfolded(value) for key, value in mail.raw_items() if key.lower() == name]


def first(mail: Message, name: str) -> str:
    return next(iter(every(mail, name)), "")


def decoded(value: str) -> str:
    """Text that may have encoded words in it, on one line."""
    try:
        return one_line(str(policy.default.header_factory("subject", value[:_LONGEST])))
    except UnicodeError:
        return one_line(value[:_LONGEST])


def one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def ids(mail: Message, name: str) -> list[str]:
    return _ID.findall(first(mail, name))


def sender(mail: Message) -> Sender | None:
    """None unless there is one From with one address, so that every program that handled the mail saw the same."""
    found = every(mail, "from")
    if len(found) != 1 or len(found[0]) > _LONGEST:
        return None
    try:
        header = policy.default.header_factory("from", found[0])
        [only] = header.addresses
    except Exception:  # of many kinds, which differ between versions of Python
        return None
    address = addresses.valid(only.addr_spec)
    if address is None or any(isinstance(defect, errors.InvalidHeaderDefect) for defect in header.defects):
        return None
    return Sender(address, one_line(only.display_name) or address.partition("@")[0])
