"""Putting a mail's own words, subject, quote and files together as one message."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.message import Message
from email.utils import parsedate_to_datetime

from channels.email import CHANNEL
from channels.email.reading import caps, courtesies
from core.delivery.errors import RejectedError
from core.delivery.messages import FILE, LONGEST_MESSAGE, Address, Attachment, Author, Incoming, Quote, Said, Tapped
from core.mail import addresses, headers, subjects
from core.mail.headers import Sender
from core.mail.reading import history, lines, parts
from core.mail.reading.history import Parted
from core.mail.writing import Thread

_LONGEST_JOURNEY = timedelta(days=1)  # a Date further back than this is from a wrong clock
_MOST_ATTACHED_MAILS = 10


def read(raw: bytes, sender: Sender, arrived_at: datetime) -> Incoming:
    mail = headers.parsed(raw)
    said = _said(mail, sender)
    button = subjects.chosen(_subject(mail))
    is_only_a_choice = button and said == Said(subjects.topic(_subject(mail))) and not _is_answer(mail)
    return _incoming(mail, sender, arrived_at, Tapped(button) if button and is_only_a_choice else said)


def too_large(head: Message, sender: Sender, arrived_at: datetime, size: int) -> Incoming:
    """Its subject is left out too, as that may be only half of a request."""

    async def load(_: int) -> bytes:
        raise RejectedError("the mail is too large to fetch")

    whole = Attachment(FILE, "your mail", "text/plain", size, load)
    return _incoming(head, sender, arrived_at, Said("", attachments=(whole,)))


def _incoming(mail: Message, sender: Sender, arrived_at: datetime, content: Said | Tapped) -> Incoming:
    subject, replied_to = _subject(mail), _replied_to(mail)
    thread = Thread.of(mail)
    words = ""
    if isinstance(content, Said):
        words = " ".join([content.quote.title if content.quote else "", content.subject, content.text]).strip()
    return Incoming(
        Address(CHANNEL, sender.address),
        Author(sender.address, sender.name, direct_chat=sender.address),
        thread.message_id,
        _sent_at(mail, arrived_at),
        content,
        envelope=thread.envelope(),
        quotas=caps.of(sender.address, subjects.topic(subject), words, replied_to, is_reply=_is_answer(mail)),
    )


def _said(mail: Message, sender: Sender) -> Said:
    contents, subject = parts.contents(mail), _subject(mail)
    parted = history.part(contents.lines, is_answer=_is_answer(mail))
    forward, enclosed = _attached_forward(contents.mails) if contents.mails else (_inline_forward(mail, parted), [])
    attachments = (*contents.attachments(with_earlier=forward is not None), *enclosed)
    own = [courtesies.without(one, sender.name, is_first=not place) for place, one in enumerate(parted.own)]
    text = "\n\n".join(filter(None, map(lines.joined, own)))
    if forward is None and subjects.is_forward(subject) and text:
        # Nothing shows where the forwarded text begins, so none of it can be taken for the sender's.
        forward, text = Quote("", text, subjects.topic(subject), forwarded=True), ""
    heading = subjects.topic(subject) if _is_own(mail, forward) else ""
    if not text:
        text, heading = heading, ""
    if forward is not None and not text:
        passed_on = forward.text if forward.title in forward.text else f"{forward.title}\n\n{forward.text}"
        return Said(passed_on[:LONGEST_MESSAGE], forwarded=True, attachments=attachments)
    if not (text or attachments):  # "Hello" or "Thanks" was all that they had to say
        text = _barely_cut(parted, contents.page.signature)
    return Said(text, forward or _quote(mail, parted), attachments=attachments, subject=heading)


def _barely_cut(parted: Parted, signature: str) -> str:
    """People also type by mistake inside what their program marks as the signature."""
    own = [line for stretch in parted.own for line in stretch if line.text]
    return lines.joined(courtesies.unsigned(own) or courtesies.unsigned(lines.of_text(signature)))


def _quote(mail: Message, parted: Parted) -> Quote | None:
    ref, text = _replied_to(mail), lines.joined(parted.first_level)
    return Quote(ref, text) if ref or text else None


def _inline_forward(mail: Message, parted: Parted) -> Quote | None:
    """Outlook opens a reply and a forward alike, and gives both an In-Reply-To."""
    subject, opening = _subject(mail), parted.opening
    is_reply = subjects.is_reply(subject) or addresses.OWN_ID.fullmatch(_replied_to(mail))
    has_history = opening.length or parted.history
    if opening.is_forward or (subjects.is_forward(subject) and has_history) or (opening.fields and not is_reply):
        topic = opening.fields.get("subject") or (subjects.topic(subject) if subjects.is_forward(subject) else "")
        return _forward(topic, opening.fields.get("from", ""), lines.joined(parted.history))
    return None


def _attached_forward(mails: list[Message]) -> tuple[Quote, list[Attachment]]:
    quotes, attachments = [], []
    for mail in mails[:_MOST_ATTACHED_MAILS]:
        contents = parts.contents(mail)
        text = "\n\n".join([lines.joined(contents.lines), contents.page.signature]).strip()
        quotes.append(_forward(_subject(mail), headers.decoded(headers.first(mail, "from")), text))
        attachments += contents.attachments(with_earlier=True)
    first, *others = quotes
    return replace(first, text="\n\n".join([first.text, *(f"{one.title}\n{one.text}" for one in others)])), attachments


def _forward(subject: str, sender: str, text: str) -> Quote:
    who = sender.partition("<")[0].partition("[mailto:")[0].strip('"* ') or sender.strip("<> ")
    subject = subject.strip("* ")
    title = f"{subject} (from {who})" if subject and who else subject or (who and f"A mail from {who}")
    return Quote("", text or title, title, forwarded=True)


def _is_own(mail: Message, forward: Quote | None) -> bool:
    """Whether the sender wrote the subject. Before another's there may be a prefix in a language unknown here."""
    subject = _subject(mail)
    if subjects.is_reply(subject) or subjects.is_forward(subject):
        return False
    if forward is None:
        return not _replied_to(mail)
    original = subjects.topic(forward.title.rpartition(" (from ")[0] or forward.title)
    return bool(original) and original.casefold() not in subject.casefold()


def _is_answer(mail: Message) -> bool:
    subject = _subject(mail)
    return bool(_replied_to(mail)) or subjects.is_reply(subject) or subjects.is_forward(subject)


def _subject(mail: Message) -> str:
    return headers.decoded(headers.first(mail, "subject"))


def _replied_to(mail: Message) -> str:
    return "".join(headers.ids(mail, "in-reply-to")[:1] or headers.ids(mail, "references")[-1:])


def _sent_at(mail: Message, arrived_at: datetime) -> datetime:
    """The Date is the sender's to choose, so it counts only shortly before the mail arrived."""
    try:
        dated = parsedate_to_datetime(headers.first(mail, "date")[:100])
        dated = dated.replace(tzinfo=dated.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return arrived_at
    return dated if arrived_at - _LONGEST_JOURNEY < dated < arrived_at else arrived_at
