"""From Troth's messages to mail: one for each, in text and in HTML."""

import json
import re
from collections.abc import Sequence
from datetime import datetime
from email.message import EmailMessage
from email.utils import format_datetime
from html import escape
from urllib.parse import quote

from channels.markup import Span, Styled, render
from core.delivery.messages import Outgoing
from core.mail import addresses, headers, subjects
from core.mail.writing import BODIES, Thread, as_bytes, encoded, inert
from core.text import shorten

CHOOSE = "Reply with a number, or with its words:"
_LONGEST_SUBJECT = 80  # of a new mail
_TAGS = {"bold": "b", "italic": "i", "strikethrough": "s", "text_link": "a"}
_STYLES = {"blockquote": ' style="margin:0;padding-left:1em;border-left:3px solid #ccc"', "pre": ' style="margin:0"'}
_PAGE = (
    '<!DOCTYPE html>\n<html><head><meta charset="utf-8"></head>\n'
    '<body style="font-family:sans-serif;line-height:1.4">\n<div dir="auto">{}</div>{}\n</body></html>\n'
)


def compose(message: Outgoing, sender: str, now: datetime) -> tuple[str, bytes]:
    """Its Message-ID, which is the same on every attempt, and the mail."""
    styled = render(message.text)
    thread = Thread(*json.loads(message.envelope)) if message.envelope else None
    message_id = addresses.message_id(message.id, sender, is_answer=thread is not None)
    fields = {
        "From": f"Troth <{sender}>",
        "To": message.address.chat,
        "Subject": encoded(subjects.of_answer(thread.subject) if thread else _heading(styled.text)),
        "Date": format_datetime(now),
        "Message-ID": message_id,
        "Auto-Submitted": "auto-replied" if thread else "auto-generated",
        "X-Auto-Response-Suppress": "All",
    }
    return message_id, as_bytes(_body(message, styled, sender), fields | (thread.fields() if thread else {}))


def _body(message: Outgoing, styled: Styled, sender: str) -> EmailMessage:
    numbered = [f"{number}. {headers.one_line(label)}" for number, (label, _) in enumerate(message.buttons, start=1)]
    text = "\n".join([styled.plain(), *(["", CHOOSE, *numbered] if numbered else [])])
    mail = EmailMessage(BODIES)
    mail.set_content(text, cte="quoted-printable")
    page = _PAGE.format(_html(styled), _choices(message.buttons, sender))
    mail.add_alternative(page, subtype="html", cte="quoted-printable")
    if file := message.file:
        kind = re.match(r"([\w.+-]+)/([\w.+-]+)", file.media_type, re.ASCII)
        maintype, subtype = kind.groups() if kind else ("application", "octet-stream")
        mail.add_attachment(file.data, maintype, subtype, filename=inert(file.name)[:200] or "file")
    return mail


def _heading(text: str) -> str:
    return shorten(headers.one_line(text.strip().partition("\n")[0]), _LONGEST_SUBJECT) or "Troth"


def _html(styled: Styled) -> str:
    pieces: list[str] = []
    inside: list[Span] = []
    done = 0

    def write_up_to(place: int) -> None:
        nonlocal done
        words = escape(styled.text[done:place])
        if not any(span.kind == "pre" for span in inside):
            words = re.sub(r"(?<=[\n ]) ", "&nbsp;", words).replace("\n", "<br>\n")
        pieces.append(words)
        done = place

    for span in (*styled.spans, None):
        while inside and (span is None or inside[-1].end <= span.start):
            write_up_to(inside[-1].end)
            kind = inside.pop().kind
            pieces.append(f"</{_TAGS.get(kind, kind)}>")
        write_up_to(span.start if span else len(styled.text))
        if span:
            attributes = f' href="{escape(span.url)}"' if span.url else _STYLES.get(span.kind, "")
            pieces.append(f"<{_TAGS.get(span.kind, span.kind)}{attributes}>")
            inside.append(span)
    return re.sub(r"(</(?:pre|blockquote)>)<br>", r"\1", "".join(pieces))  # a block ends its own line


def _choices(buttons: Sequence[tuple[str, str]], sender: str) -> str:
    """A link starts a mail that is no reply, so its subject must name the very button."""
    items = "".join(
        f'<li><a href="mailto:{quote(sender, "@")}?subject={quote(subjects.of_choice(label, button), "")}">'
        f"{escape(label)}</a></li>\n"
        for label, button in buttons
    )
    return f'\n<p style="color:#666">{CHOOSE}</p>\n<ol>\n{items}</ol>' if items else ""
