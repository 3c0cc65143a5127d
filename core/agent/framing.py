"""How a message is set out for a model, and how its parts are told apart again.

[Tuesday 2027-01-12 10:00 UTC, with a file]
In reply to:                                   or "Forwarded:"
> other people's words, on one line
Subject: the heading of a mail
The person's own words                         or "Forwarded:", and each line after a "> "

<file-1a2b3c4d name="plan.txt">
"""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence

from core.delivery.messages import Said

NO_REPLY = "(The receipt was sent.)"  # in history, for a turn whose model had nothing to add
_HEADING = re.compile(r"\A\[\w+ \d{4}-\d\d-\d\d \d\d:\d\d [^\n]*?\]\s*")
_HEADING_AND_QUOTE = re.compile(r"\A\[.*\]\n(?:In reply to:\n> .*\n|Forwarded:\n> .*\n(?!>))?")
_FORWARD = re.compile(r"\A(?:Subject: .*\n)?Forwarded:\n>")
_BROUGHT = re.compile(r"^(?:Forwarded:$|<file-)", re.MULTILINE)
_QUOTES_AND_FILES = re.compile(r"^(?:> [^\n]*|<file-.*)", re.MULTILINE | re.DOTALL)
_DATA = re.compile(r'(?s)<(data-\w+) name="([\w-]+)">\n(.*?)\n</\1>')


def with_heading(parts: Sequence[str], text: str) -> str:
    return f"[{', '.join(parts)}]\n{text}"


def without_heading(text: str) -> str:
    return _HEADING.sub("", text)


def body_of(said: Said, quoted: str) -> str:
    """`quoted` is as much of its quote as is shown, on one line."""
    opening = "Forwarded" if said.quote and said.quote.forwarded else "In reply to"
    text = "Forwarded:\n> " + said.text.replace("\n", "\n> ") if said.forwarded else said.text
    return f"{opening}:\n> {quoted}\n" * bool(quoted) + f"Subject: {said.subject}\n" * bool(said.subject) + text


def written_in(message: str) -> str | None:
    """All that the person wrote, with any lines that they quoted by hand. None if they only passed something on."""
    words = _HEADING_AND_QUOTE.sub("", message, count=1).strip()
    return None if _FORWARD.match(words) else words


def own_words(message: str) -> str:
    """Without whatever is quoted, forwarded or attached."""
    return _QUOTES_AND_FILES.sub("", message)


def opens_with_forward(message: str) -> bool:
    return "]\nForwarded:\n" in message


def has_brought(message: str) -> bool:
    """Whether a forward or a file came with it."""
    return bool(_BROUGHT.search(message))


def fenced(kind: str, name: str, text: str) -> str:
    """The fence is one that the text can't hold, so nothing in it can pass for the person's words."""
    fence = f"{kind}-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:8]}"
    return f"<{fence} name={json.dumps(name, ensure_ascii=False)}>\n{text}\n</{fence}>"


def data_in(text: str) -> Iterator[tuple[str, str]]:
    """The name and text of each tool's result that is fenced there, but not of any that one of those holds."""
    return ((found[2], found[3]) for found in _DATA.finditer(text))
