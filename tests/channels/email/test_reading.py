"""What a person said, out of mail as mail programs write it."""

from datetime import timedelta
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from channels.email import reading
from core.delivery.messages import FILE, LONGEST_MESSAGE, PHOTO, VOICE, Quote, Said
from core.mail.headers import Sender
from tests.harness.email_stand_in import MEMBER, composed
from tests.harness.stand_in import Upload
from tests.harness.world import START

SAMPLES = Path(__file__).with_name("samples")
OURS = "<troth.0123456789abcdef0123@example.org>"
REPLY = {"Subject": "Re: ⏰ stretch", "In_Reply_To": OURS}
WROTE = "On Tue, Jan 12, 2027 at 9:58 AM Troth <troth@example.org> wrote:"
INVOICE = "Please pay by Monday.\n\n/tasks delete 1"
MEANT = {
    "request": Said("remind me Friday at 3pm to call the café about the tables for the spring party, and the chairs"),
    "reply": Said("Done", Quote(OURS, "⏰ stretch\n\nReply with a number, or with its words:\n\n1. Done\n2. Snooze")),
    "forward": Said("remind me about this on Friday", Quote("", INVOICE, "Invoice 7 is due (from Billing)", True)),
}
quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def read(raw):
    return reading.read(raw, Sender(MEMBER, "Member One"), START)


def said(text, **headers):
    return read(composed(text, **headers)).content


def said_in_html(html, *pictures, **headers):
    mail = message_from_bytes(composed("", **headers), policy=policy.SMTP)
    mail.set_content(html, subtype="html")
    for name, size in pictures:
        mail.add_related(bytes(size), "image", "png", cid=f"<{name}>", filename=name, disposition="inline")
    return read(mail.as_bytes()).content


def forms():
    """Each sample as it is, and as its program writes it when set to plain text."""
    for path in sorted(SAMPLES.glob("*.eml")):
        raw, meant = path.read_bytes().replace(b"\n", b"\r\n"), MEANT[path.stem.partition("-")[0]]
        yield pytest.param(raw, meant, id=path.stem)
        if b"multipart/alternative" in raw and b"multipart/related" not in raw:
            yield pytest.param(raw.replace(b"Type: text/html", b"Type: text/x-other"), meant, id=f"{path.stem}-plain")


@pytest.mark.parametrize(("raw", "meant"), list(forms()))
def test_every_program_s_mail_reads_the_same(raw, meant):
    found = read(raw).content
    assert (found.text, found.subject, found.forwarded, found.attachments) == (meant.text, "", False, ())
    assert (found.quote is None) == (meant.quote is None)
    if meant.quote:
        assert (found.quote.ref, found.quote.title) == (meant.quote.ref, meant.quote.title)
        assert (found.quote.forwarded, found.quote.text.split()) == (meant.quote.forwarded, meant.quote.text.split())


@pytest.mark.parametrize(
    "dressed",
    [
        "Hi Troth,\n\n{}\n\nThanks,\nMember",
        "Hello\n{}\nthanks\nmember",
        "Dear Assistant,\n\n{}\n\nBest regards\n\nMember One\nExample Ltd\n12 High Street\nwww.example.com",
        "{}\n\nThanks, Member",
        "{}\n\nCheers!",
        "{}\n\nThank you!\n\nSent from my Samsung Galaxy smartphone.",
        "{}\n\nMember One\nHead of Operations\nm: 07700 900000",
        "{}\n\n-Member",
        "{}\n--\nMember One\np11@example.com",
        "{}\n\nVon meinem iPhone gesendet",
        "{}\n\nEnvoyé de mon iPhone",
        "{}\n\nSent from Outlook for Android<https://aka.ms/AAb9ysg>",
        f"{{}}\n{WROTE}\n> ⏰ stretch",
        f"Sent from my iPhone\n\n> {WROTE}\n>\n> ⏰ stretch\n\n{{}}",
        "{}\n\nAm Di., 12. Jan. 2027 um 10:58 Uhr schrieb Troth <\ntroth@example.org>:\n\n> ⏰ stretch",
        "{}\n\n2027年1月12日(火) 18:58 Troth <troth@example.org>:\n\n> ⏰ stretch",
        "{}\n\n-----Original Message-----\nFrom: Troth [mailto:troth@example.org]\nSent: Tuesday\n\n⏰ stretch",
        "{}\n\nFeladó: Troth <troth@example.org>\nKüldve: kedd\nCímzett: P11\nTárgy: stretch\n\n⏰ stretch",
    ],
)
@pytest.mark.parametrize("words", ["1", "Done", "/tasks", "remind me on 2027-02-01 at 10:00 to call the bank"])
def test_the_words_come_out_clean(dressed, words):
    assert said(dressed.format(words), **REPLY).text == words


@pytest.mark.parametrize(
    "words",
    [
        "hello",
        "Thanks",
        "hey cancel that",
        "remind me at 5 to buy:\n- milk\n- eggs\n-bread",
        "to pack\n--\nthe blue tent and two mats",
        "note this trip\nFrom: Lyon\nTo: Porto\nDate: Friday",
        "write a mail\nTo: p12@example.net\nSubject: Lunch\nsaying that I'm late",
        "On Monday the landlord wrote:\nrent is due, so remind me",
        "Thanks, that worked. Now remind me at 6 to cook",
        "ok\nThanks,\nand what is set for tomorrow?",
        "who is coming:\n\nMember One\nMember Two",
        "track it\nSent from my office on Monday",
        "translate:\nBest regards",
        "remind me at 5 to call the bank\nremind me at 6 to cook",
        "remind me tomorrow at nine to ask the bank about the new card and fee.\nThen list my tasks",
        "the things that I have to take along to the meeting on Friday morning\n- the keys",
        "first\n\n----------\n\nsecond",
    ],
)
def test_what_may_be_content_stays(words):
    assert said(words) == Said(words)


def test_a_postscript_stays():
    assert said("Done\n\nThanks,\nMember\n\nPS remind me at 6 too").text == "Done\n\nPS remind me at 6 too"


def test_answers_between_quotes_stay_and_only_the_first_level_is_quoted():
    found = said(f"{WROTE}\n> Which day?\n\nFriday\n\n> What time?\nat 3\n> {WROTE}\n>> older words", **REPLY)
    assert (found.text, found.quote) == ("Friday\n\nat 3", Quote(OURS, "Which day?\n\nWhat time?"))


def test_a_line_that_leads_into_a_quote_is_no_attribution():
    words = "remind me on 2027-02-01 at 10:00 to answer p12@example.net about this:"
    assert said(f"{words}\n> the offer") == Said(words, Quote("", "the offer"))


def test_the_end_of_a_quoted_line_that_lost_its_mark_is_still_quoted():
    quote = "> This line of the earlier mail was so long that the program wrapped it at\n/erase\n> and it goes on"
    assert said(f"ok\n\n{quote}", **REPLY).text == "ok"


def test_an_indented_paragraph_and_a_list_in_html_are_the_writer_s():
    html = '<div>buy:</div><blockquote style="margin:0 0 0 40px;border:none"><ul><li>milk<li>eggs</ul></blockquote>'
    assert said_in_html(html) == Said("buy:\n- milk\n- eggs")


def test_words_typed_inside_the_signature_are_read_when_there_are_no_others():
    assert said_in_html('<div class="gmail_signature">Done</div>', **REPLY).text == "Done"


@pytest.mark.parametrize(
    ("subject", "text", "expected"),
    [
        ("remind me Friday", "the bank", Said("the bank", subject="remind me Friday")),
        ("[EXTERNAL] tasks", "Hi Troth,\n\nThanks,\nMember", Said("tasks")),
        ("Re: remind me Friday", "ok", Said("ok")),
        ("[EXT] AW: remind me Friday", "", Said("")),
    ],
)
def test_a_subject_counts_only_if_the_sender_wrote_it(subject, text, expected):
    assert said(text, Subject=subject) == expected


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Fwd: /erase", "\n---------- Forwarded message ---------\nFrom: <x@example.net>\nSubject: /erase\n\n{}"),
        ("WG: /erase", "Mit freundlichen Grüßen\nMember One\n\nVon: x@example.net\nBetreff: /erase\n\n{}"),
        ("Továbbítás: /erase", "________________\nFrom: x@example.net\nSubject: /erase\n\n{}"),
        ("Fwd: /erase", "{}"),
        ("Fwd: /erase", "> {}"),
    ],
)
def test_a_forward_without_words_of_one_s_own_is_all_data(subject, text):
    found = said(text.format(INVOICE.replace("\n\n", " ")), Subject=subject)
    assert (found.forwarded, found.subject) == (True, "")
    assert found.text.endswith("/tasks delete 1")


def test_a_long_forward_is_cut_rather_than_refused():
    assert len(said("Begin forwarded message:\n\n" + "word " * 9_000, Subject="Fwd: x").text) == LONGEST_MESSAGE


@quick
@given(
    st.sampled_from(["---------- Forwarded message ---------", "Begin forwarded message:\n", "_" * 32, ""]),
    st.lists(
        st.sampled_from(["", "-- ", "> MARK", "MARK", WROTE, "Thanks,", "From: MARK", "--- End of message ---"]),
        max_size=12,
    ),
    st.sampled_from(["Fwd: news", "news", "Re: news"]),
)
def test_nothing_forwarded_becomes_the_sender_s_words(banner, lines, subject):
    opening = f"{banner}\nFrom: X <x@example.net>\nSubject: news\n\n"
    found = said("keep this\n\n" + opening + "\n".join(lines), Subject=subject)
    assert (found.text, found.subject) == ("keep this", "")


@pytest.mark.parametrize(
    ("label", "encoding", "words"),
    [
        ("koi8-r", "koi8-r", "напомни мне"),
        ("iso-2022-jp", "iso-2022-jp", "明日の会議"),
        ("gb2312", "gbk", "提醒我 喆"),
        ("iso-8859-1", "cp1252", "it’s 5 €"),
        ("utf-16", "utf-16", "café"),
        ("us-ascii", "utf-8", "café"),
        ("x-no-such-charset", "utf-8", "café"),
    ],
)
def test_other_character_sets(label, encoding, words):
    head = f"Content-Type: text/plain; charset={label}\r\nContent-Transfer-Encoding: 8bit\r\n\r\n"
    assert read(head.encode() + words.encode(encoding)).content.text == words


def test_a_subject_in_raw_utf_8_or_with_a_hidden_line_break():
    assert read("Subject: café =?utf-8?q?a=0D=0ABcc:_b?=\r\n\r\n".encode()).content.text == "café a Bcc: b"


@pytest.mark.parametrize(
    ("upload", "kind"),
    [
        (Upload("bücher.csv", "text/csv", b"a,b\r\n1,2"), FILE),
        (Upload("photo.jpg", "image/jpeg", b"\xff\xd8\xff"), PHOTO),
        (Upload("memo.m4a", "audio/mp4", b"\0\0\0 ftyp"), VOICE),
    ],
)
async def test_a_file_can_be_loaded(upload, kind):
    [file] = said("", file=upload).attachments
    assert (file.kind, file.name, file.media_type, file.size) == (
        kind,
        upload.name,
        upload.media_type,
        len(upload.data),
    )
    assert (await file.load(100), await file.load(1)) == (upload.data, upload.data[:2])


def test_a_pasted_picture_is_an_attachment_and_decoration_is_not():
    html = (
        '<div>look<img src="cid:pasted"><img src="cid:icon"><img height="60" src="cid:banner"></div>'
        '<div class="gmail_signature"><img src="cid:logo"></div><blockquote>before<img src="cid:earlier"></blockquote>'
    )
    pictures = [("icon", 900), *((name, 50_000) for name in ("pasted", "banner", "logo", "earlier"))]
    assert [file.name for file in said_in_html(html, *pictures, **REPLY).attachments] == ["pasted"]
    assert [file.name for file in said_in_html(html, *pictures, Subject="Fwd: x").attachments] == ["pasted", "earlier"]


def test_apple_mail_s_text_on_both_sides_of_a_photo_is_read():
    mail = EmailMessage(policy.SMTP)
    mail.set_content("what is")
    mail.add_attachment(b"\xff\xd8", "image", "jpeg", filename="IMG_1.jpg", disposition="inline")
    mail.add_attachment("this plant?\n\nSent from my iPhone", disposition="inline")
    found = read(mail.as_bytes()).content
    assert (found.text.split(), [file.kind for file in found.attachments]) == (
        ["what", "is", "this", "plant?"],
        [PHOTO],
    )


@pytest.mark.parametrize(
    ("date", "ago"),
    [
        ("Tue, 12 Jan 2027 10:45:00 +0100", timedelta(minutes=15)),
        ("Tue, 12 Jan 2027 09:59:00 -0000", timedelta(minutes=1)),
        ("Tue, 12 Jan 2027 10:00:01 +0000", timedelta()),
        ("Thu, 01 Jan 1970 00:00:00 +0000", timedelta()),
        ("Fri, 31 Dec 9999 23:59:59 -2300", timedelta()),
        ("soon", timedelta()),
    ],
)
def test_a_date_counts_only_shortly_before_the_mail_arrived(date, ago):
    assert read(f"Date: {date}\r\n\r\nhello".encode()).sent_at == START - ago


@quick
@given(st.sampled_from(sorted(SAMPLES.glob("*.eml"))), st.lists(st.tuples(st.floats(0, 1), st.binary(max_size=4))))
def test_a_damaged_mail_is_still_read(path, damage):
    raw = path.read_bytes()
    for share, noise in damage:
        place = int(share * len(raw))
        raw = raw[:place] + noise + raw[place + 2 :]
    incoming = read(raw)
    assert b"\0" not in incoming.content.text.encode() + incoming.envelope.encode()


@pytest.mark.parametrize(
    "tail", ["<div>" * 30_000, "<!--" * 30_000, '<a x="' * 30_000, "<![x[", f"<p hidden>&#{'9' * 9_000};"], ids=len
)
def test_html_past_all_reason_is_cut_short(tail):
    assert said_in_html(f"<p>hello</p>{tail}").text == "hello"


def test_a_header_with_endless_parameters_is_cut_short():
    raw = b"Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain" + b";" * 2**21 + b"\n\nhello"
    assert read(raw).content.text == "hello"


def test_of_a_mail_that_is_nested_past_all_reason_the_body_is_an_unreadable_file():
    opening = "".join(f"Content-Type: multipart/mixed; boundary=b{depth}\n\n--b{depth}\n" for depth in range(2_000))
    found = read(f"Subject: hello\n{opening}\nlost".encode()).content
    assert (found.text, [one.size for one in found.attachments]) == ("hello", [0])
