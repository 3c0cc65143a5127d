"""A mail as bounded text. It takes a while over hostile mail, so call it on a thread."""

from dataclasses import dataclass
from datetime import datetime
from email.message import Message

from core.mail import headers, subjects
from core.mail.imap import Opening
from core.mail.reading import history, lines, parts

_LONGEST_FIELD = 300
_MOST_FILES = 10


@dataclass(frozen=True)
class Letter:
    """All of it is other people's words, and its sender may be forged."""

    id: str
    at: datetime | None  # when it arrived
    sender: str
    to: str  # with those in copy
    reply_to: str
    subject: str
    text: str
    files: tuple[str, ...]  # their names
    is_read: bool
    is_cut: bool


def of(mail_id: str, opening: Opening, longest: int, *, own_words: bool) -> Letter:
    """With `own_words`, a reply is without the earlier mail that it quotes."""
    head, _ = headers.split(opening.raw)
    subject = _field(head, "subject")
    try:
        contents = parts.contents(headers.parsed(opening.raw))
        files = tuple(headers.decoded(one.get_filename() or "")[:100] for one in contents.files[:_MOST_FILES])
        written, signature = contents.lines, "" if own_words else contents.page.signature
        if own_words and subjects.is_reply(subject):
            written = [line for stretch in history.part(written, is_answer=True).own for line in stretch] or written
        for enclosed in contents.mails[:1]:
            written = [*written, lines.Line(0, ""), *(one._replace(depth=1) for one in parts.contents(enclosed).lines)]
        text = f"{lines.joined(written)}\n\n{signature}".strip()
    except Exception:  # of many kinds; one such mail must not hide the others
        text, files = "(Its text can't be read.)", ()
    return Letter(
        id=mail_id,
        at=opening.entry.arrived_at,
        sender=_field(head, "from"),
        to=", ".join(filter(None, [_field(head, "to"), _field(head, "cc")])),
        reply_to=_field(head, "reply-to"),
        subject=subject,
        text=text[:longest],
        files=tuple(filter(None, files)),
        is_read=opening.is_read,
        is_cut=len(text) > longest or opening.entry.size > len(opening.raw),
    )


def _field(head: Message, name: str) -> str:
    return headers.decoded(headers.first(head, name))[:_LONGEST_FIELD]
