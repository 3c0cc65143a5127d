"""A mail as it arrives, from anyone."""

import json
from datetime import UTC, datetime

from channels.email import reading
from core.delivery.messages import Said
from core.mail import headers, machines, subjects
from core.mail.writing import Thread, encoded
from tests.fuzz.harvest import ROOT

LONGEST = 100_000
SOURCE = ["core/mail/**/*.py", "channels/email/reading/*.py"]
EXAMPLES = ["tests/channels/email/test_reading.py"]
STARTS = [path.read_bytes() for path in sorted(ROOT.glob("tests/channels/email/samples/*.eml"))]
STARTS += [
    b"From: mailer-daemon@example.org\r\nContent-Type: multipart/report; boundary=b\r\n\r\n--b\r\n"
    b"Content-Type: message/delivery-status\r\n\r\nAction: failed\r\nStatus: 5.1.1\r\n--b\r\n\r\n"
    b"Message-ID: <troth.0123@example.org>\r\n--b--\r\n",
    b"From: =?utf-8?q?Zo=C3=AB?= <zoe@example.org>\r\nSubject: =?iso-8859-1?b?Y2Fm6Q==?=\r\n"
    b"Content-Type: text/plain; charset=utf-7; name*=utf-8''a%20b.txt\r\nContent-Transfer-Encoding: base64\r\n\r\naGk=",
]
FOUND = ["Content-Type: text/⟦plain;⟧ charset=utf-8\n\nHello", "⟦Content-Type: message/rfc822\n\n⟧Hello"]


def check(data):
    """No mail is refused, and whatever is read of one can be stored and put in a header."""
    head, _ = headers.split(data)
    machines.is_automatic(head)
    machines.bounce(head, data)
    sender = headers.sender(head) or headers.Sender("one@example.org", "One")
    incoming = reading.read(data, sender, datetime(2027, 1, 12, tzinfo=UTC))
    if incoming and isinstance(said := incoming.content, Said):
        quoted = [said.quote.text, said.quote.title] if said.quote else []
        names = [part for one in said.attachments for part in (one.name, one.media_type)]
        assert b"\0" not in "".join([said.text, said.subject, sender.name, incoming.ref, *quoted, *names]).encode()
    thread = Thread.of(head)
    assert Thread(*json.loads(thread.envelope())) == thread
    assert all(line.startswith(" ") for line in encoded(subjects.of_answer(thread.subject)).splitlines()[1:])
