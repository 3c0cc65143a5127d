"""Mail that no person wrote. It is never answered, but a bounce says what became of a message of Troth's."""

import re
from email.message import Message

from core.delivery.errors import RejectedError, SendError, UnreachableError
from core.delivery.messages import Fate, Report, Sent
from core.mail import addresses, headers

STATUS = re.compile(r"(?<![\d.])[45]\.\d{1,3}\.\d{1,3}(?!\.?\d)")
_DAEMON = re.compile(r"(?i)(?:^|[<\s])(?:mailer-daemon|postmaster)(?:@|$)")
_NOBODY = re.compile(r"(?:^|[-_.+])(?:no[-_.]?reply|do[-_.]?not[-_.]?reply|bounces?)(?:[-_.+].*)?@")
_FLAGS = {"x-autoreply", "x-autorespond", "x-autoresponder", "x-failed-recipients", "mailing-list"}
_AWAY = re.compile(
    r"(?i)(?:automatic reply|(?:out of office )?auto[- ]?(?:reply|response)|automatische antwort|automatisch antwoord"
    r"|réponse automatique|respuesta automática|risposta automatica) ?:"
)
_RETURNED_ID = re.compile(rf"(?im)^(?:x-original-)?message-id:\s*({addresses.OWN_ID.pattern})")
_GIVEN_UP = re.compile(r"(?i)permanent (?:error|failure)|I've given up")
_FAULT_OF_THE_MESSAGE = ("5.2.3", "5.3.4", "5.6.", "5.7.")  # its size, its content, or a policy
_READ_OF_A_BOUNCE = 200_000  # bytes; the report and the returned headers come first


def is_automatic(mail: Message) -> bool:
    names = {name.lower() for name in mail}
    sender = headers.sender(mail)
    return bool(
        any(not re.match(r"(?i)no\b", value) for value in headers.every(mail, "auto-submitted"))
        or any(value in ("", "<>") for value in headers.every(mail, "return-path")[:1])
        or mail.get_content_type() == "multipart/report"
        or names & _FLAGS
        or any(name.startswith("list-") for name in names)
        or headers.first(mail, "precedence").lower() in ("bulk", "list", "junk", "auto_reply")
        or (sender and (_DAEMON.search(sender.address) or _NOBODY.search(sender.address)))
        or _AWAY.match(headers.decoded(headers.first(mail, "subject")))
    )


def bounce(head: Message, raw: bytes) -> Report | None:
    """It needs no proof of its sender: only those who handled a mail know the random id that it must name."""
    raw = raw[:_READ_OF_A_BOUNCE]
    text = raw.decode(errors="replace")
    returned = [found[1] for found in _RETURNED_ID.finditer(text)] + headers.ids(head, "in-reply-to")
    own = next(filter(None, map(addresses.OWN_ID.fullmatch, returned)), None)
    if own is None or (account := _failure(headers.parsed(raw), text)) is None:
        return None
    codes = [code for code in STATUS.findall(account) if not code.endswith(".0.0")]
    return Report(own["message"], 0, Sent(own[0], fate=Fate.RELAYED), refusal("the mail came back", *codes[:1]))


def refusal(what: str, status: str = "") -> SendError:
    """Unless the message itself is at fault, the next would fare no better, and this one is worth keeping."""
    kind = RejectedError if status.startswith(_FAULT_OF_THE_MESSAGE) else UnreachableError
    return kind(f"{what} (status {status})" if status else what)


def _failure(mail: Message, text: str) -> str | None:
    """What it says of a failure. None for news of a delay or a delivery, or for an out-of-office reply."""
    for part in mail.walk():
        if part.get_content_type() in ("message/delivery-status", "message/global-delivery-status"):
            fields = "\n".join(f"{name}: {value}" for block in part.walk() for name, value in block.raw_items())
            return fields if re.search(r"(?im)^action: ?failed", fields) else None
    body = text.partition("\r\n\r\n")[2]
    is_daemon = _DAEMON.search(headers.first(mail, "from"))
    return body if "x-failed-recipients" in mail or (is_daemon and _GIVEN_UP.search(body)) else None
