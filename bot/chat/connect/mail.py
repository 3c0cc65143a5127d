"""A person's mailbox: /mail, and the model's tools."""

import asyncio
import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import partial
from typing import TYPE_CHECKING

from bot.chat.capability import Capability, Kit
from bot.chat.connect.managing import private
from bot.chat.handoff import Deferred
from bot.chat.turn import Turn, quoted
from core import connections
from core.agent.claims import Fact
from core.agent.tools import Outside, Result
from core.calendar import periods
from core.connections import Kind
from core.delivery.markdown import escape, prose
from core.errors import Refusal, SourceError
from core.mail import addresses
from core.mailbox import boxes
from core.mailbox.boxes import Box
from core.mailbox.searches import Search
from core.schedule.timing import moment_text
from core.text import counted, shorten

if TYPE_CHECKING:
    from core.mailbox.letters import Letter

capability = Capability()
KIT = Kit("mail", "search, read and send their email", re.compile(r"(?i)mail|inbox|unread|\brepl(?:y|ied)|\bwrote\b"))
_ID = "Its id, from search_mail"
_MAIL = r"(?:e-?mails?|mails?)"
_Found = tuple[list["Letter"], int, str]  # the newest, how many there are, and what could not be read


@capability.command(
    "mail",
    "Your unread mail, or a search of it",
    usage="/mail deposit (words to search for)",
    addressed=r"(?!me\b|it\b|th(?:is|at)\b).*",
)
def _command(turn: Turn, words: str) -> None:
    turn.only_looked = True
    search = Search(words, unread=not words)
    own = boxes.of(private(turn).caller, turn.install.fetcher)
    raise Deferred(partial(_search, own, search), partial(_show, words))


@capability.phrase(
    rf"(?:(?:do i have|have i got|is there|are there) )?any (?:new |unread )?{_MAIL}"
    rf"|(?:check|show(?: me)?|list) my (?:(?:new |unread )?{_MAIL}|inbox)|what(?:'s| is) (?:new )?in my inbox"
    rf"|search my (?:{_MAIL}|inbox) for (?P<words>\S+?(?: \S+?)??)"
)
def _by_words(turn: Turn, words: str) -> bool:
    if Kind.MAILBOX not in connections.kinds(private(turn).caller):
        return False
    _command(turn, words)
    return True


def _show(words: str, turn: Turn, found: _Found) -> None:
    letters, count, failure = found
    turn.only_looked = True
    heading = f"{counted(count, 'mail')} with {quoted(words, 60)}" if words else counted(count, "unread mail")
    lines = [f"**{heading}**" + ". The newest:" * (count > len(letters))]
    for one in letters:
        when = f", {moment_text(one.at, turn.zone, turn.now)}" if one.at else ""
        lines.append(f"- {quoted(one.subject or '(no subject)', 80)} from {escape(shorten(one.sender, 80))}{when}")
    turn.step_aside().say("\n".join(lines) + (f"\n\n⚠️ {prose(failure)}" if failure else ""))


@capability.tool(
    "Find mail, newest first. With no words, sender or to, it lists the inbox.",
    acts=False,
    kit=KIT.name,
    repeatable=True,
    words="A few words that must all be in it",
    sender="A name or address",
    to="A name or address",
    since="YYYY-MM-DD",
    until="YYYY-MM-DD",
    unread='"yes" for only unread mail',
)
def search_mail(
    turn: Turn, words: str = "", sender: str = "", to: str = "", since: str = "", until: str = "", unread: str = ""
) -> Result:
    def describe(later: Turn, found: _Found) -> Result:
        letters, count, failure = found
        entries = [
            f"- id {one.id}, {_arrival(later, one)}{'' if one.is_read else ', unread'}\n"
            f"  From: {shorten(one.sender, 100)}\n  Subject: {shorten(one.subject, 150)}\n  {shorten(one.text, 200)}"
            for one in letters
        ]
        text = "\n".join([f"{len(letters)} of {count} found. {failure}".strip(), *entries])
        return Result(text, outside=Outside.PRIVATE, failed_source=failure.rstrip(".") or None)

    search = Search(words, sender, to, _day(turn, since), _day(turn, until), unread.lower() in ("yes", "true", "1"))
    raise Deferred(partial(_search, boxes.of(turn.caller, turn.install.fetcher), search), describe)


@capability.tool("Read one mail.", acts=False, kit=KIT.name, repeatable=True, mail=_ID)
def read_mail(turn: Turn, mail: str) -> Result:
    from core.mailbox import reading

    def describe(later: Turn, one: "Letter") -> Result:
        fields = {"From": one.sender, "Reply-To": one.reply_to, "To": one.to, "Arrived": _arrival(later, one)}
        fields |= {"Subject": one.subject, "Files, not read": ", ".join(one.files)}
        head = "\n".join(f"{name}: {value}" for name, value in fields.items() if value)
        return Result(f"{head}\n\n{one.text}" + "\n[The rest is left out.]" * one.is_cut, outside=Outside.PRIVATE)

    raise Deferred(partial(reading.read, boxes.holding(turn.caller, turn.install.fetcher, mail), mail), describe)


def _recipients(_: Turn, to: str, **__: str) -> str:
    return " ".join(sorted(addresses.pasted(to.lower()))) or to


@capability.tool(
    "Send a mail in the person's name. Troth shows it to them for approval, so don't ask first.",
    acts=True,
    kit=KIT.name,
    asks_first=True,
    approval=_recipients,
    applies=lambda turn: any(one.access["smtp"] for one in connections.of(turn.caller, Kind.MAILBOX)),
    to="Addresses",
    subject="Leave it out of a reply",
    text="The whole of it, in plain text",
    reply_to=f"The mail that it answers. {_ID}",
    mailbox="Their address to send from, if they have several",
)
def send_mail(turn: Turn, to: str, text: str, subject: str = "", reply_to: str = "", mailbox: str = "") -> Result:
    from core.mailbox import sending

    def report(later: Turn, sent: sending.Sent) -> Result:
        what = f"{quoted(sent.subject or '(no subject)', 100)} to {escape(', '.join(sent.recipients))}"
        if not sent.is_certain:
            later.say(f"⚠️ The mail server broke off, so I don't know whether it sent {what}. I haven't tried again.")
            return Result("Its outcome is unknown, and the person has been told. Do not repeat it.", acted=True)
        later.say(f"Sent {what}, from {escape(box.address)}.")
        return Result("Sent.", [Fact(subject or text[:80], None, deed="sent")], acted=True)

    sending.recipients_in(to)
    box = boxes.to_send_from(turn.caller, turn.install.fetcher, mailbox, reply_to)
    work = partial(sending.send, box, to, subject, text, turn.now.astimezone(turn.zone), reply_to)
    raise Deferred(work, report, once="sending your mail")


async def _search(own: Sequence[Box], search: Search) -> _Found:
    """One mailbox that fails does not hide the others."""
    from core.mailbox import reading

    async def of(box: Box) -> reading.Results | str:
        try:
            return await reading.search(box, search)
        except SourceError as error:
            return f"{box.address} can't be read. {error}"

    outcomes = await asyncio.gather(*map(of, own))
    results = [one for one in outcomes if not isinstance(one, str)]
    failure = " ".join(one for one in outcomes if isinstance(one, str))
    if not results:
        raise SourceError(failure)
    letters = [letter for one in results for letter in one.newest]
    letters.sort(key=lambda one: one.at or datetime.min.replace(tzinfo=UTC), reverse=True)
    return letters[: reading.MOST_FOUND], sum(one.count for one in results), failure


def _day(turn: Turn, words: str) -> date | None:
    period = periods.read(words, turn.asked_at) if words else None
    if words and period is None:
        raise Refusal("Give days as YYYY-MM-DD.")
    return period.start.date() if period else None


def _arrival(turn: Turn, letter: "Letter") -> str:
    return f"{letter.at.astimezone(turn.zone):%a %Y-%m-%d %H:%M}" if letter.at else ""
