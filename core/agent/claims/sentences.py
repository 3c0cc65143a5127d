"""A Markdown reply as sentences, and the reply again with some of them taken out."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby


class Voice(Enum):
    OWN = auto()
    QUOTED = auto()
    """A block quote, or a letter drafted for the person."""
    CODE = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """A line of prose, or a whole fenced block. The source is `lead + text + trail`."""

    lead: str
    """Indentation, and the marks of lists, quotes and headings."""
    text: str
    trail: str
    """The white space that follows, blank lines included."""
    voice: Voice


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    text: str
    """With the spaces that follow it."""
    line: Line


_LEAD = re.compile(r"\s*(?:(?:>|(?:[-*+•]|\d{1,3}[.)]|#{1,6})(?=[ \t]))[ \t]*)*")
_FENCE = re.compile(r"(`{3,})[^`]*\Z|(~{3,})")
_CALL_TAG = re.compile(r"<(tool_call|function_calls?|tool_use|function|invoke)\b")
_SPACE = re.compile(r"\s*")
_LETTER_OPENS = re.compile(
    r"\W{0,3}(?:subject\W{0,2}:|dear .{1,40}|to whom it|(?:hi|hello|hey) (?!there)[^,.!?]{1,30},\Z)"
    r"|.{0,80}\b(?:draft|template|sample|translation|you (?:could|can|might) (?:say|send|write|reply|use))\b"
    r".{0,80}:\W*\Z",
    re.IGNORECASE,
)
_LETTER_CLOSES = re.compile(
    r"(?:(?:best|kind|warm) (?:regards|wishes)|regards|best|sincerely|yours \w+|cheers|(?:many )?thanks|thank you),\Z",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-*_]{3,}")
_BOUNDARY = re.compile(
    r"""
      "[^"]{0,400}[^".!?]" | “[^“”]{0,400}[^“”.!?]” | `[^`]{1,400}`  # passed over: a stop in here ends nothing
    | \b(?i:mrs?|ms|dr|prof|st|vs|e\.g|i\.e|jan|feb|aug|sept?|oct|nov|dec)\.
    | [ap]\.m\.(?=\ (?:[a-z(]|[A-Z][a-z]+day|[A-Z]{2}))
    | (?P<end>
        (?: (?:"[^"]{1,400}" | “[^“”]{1,400}”) (?=[*_]*\ +[A-Z]) | (?<![.!?…])[.!?…]+ ["”’')]? )
        [*_~]{0,3} (?:\ ?[\u2300-\u27bf\U0001f300-\U0001faff]\ufe0f?){0,3} [ \t]+
      )
    | "[^"]{1,400}" | “[^“”]{1,400}”
    """,
    re.VERBOSE,
)


def read(markdown: str, *, partial: bool) -> list[Sentence]:
    """Divide a reply into sentences. Of a `partial` one, leave out the last unless it is certain to have ended."""
    sentences = [Sentence(text, line) for line in _lines(markdown) for text in _divide(line)]
    if partial and sentences and not _has_ended(sentences[-1]):
        sentences.pop()
    return sentences


def without(sentences: Sequence[Sentence], unwanted: Collection[Sentence]) -> str:
    """Put the reply together again. A line that loses all its sentences loses its bullet too."""
    pieces: list[str] = []
    for line, group in groupby(sentences, key=lambda sentence: sentence.line):
        text = "".join(sentence.text for sentence in group if sentence not in unwanted).rstrip()
        if text.count("**") % 2 > line.text.count("**") % 2:  # its partner went with another sentence
            text = text.replace("**", "")
        if text:
            pieces += line.lead + text, line.trail
        elif pieces and line.trail.count("\n") > pieces[-1].count("\n"):
            pieces[-1] = line.trail
    return "".join(pieces[:-1])


def _has_ended(sentence: Sentence) -> bool:
    line = sentence.line
    if line.voice is Voice.CODE:
        return "\n" in line.trail
    last = list(_BOUNDARY.finditer(sentence.text + line.trail))[-1:]
    return "\n" in line.trail or any(found["end"] and found.end() >= len(sentence.text) for found in last)


def _divide(line: Line) -> Iterator[str]:
    start = 0
    if line.voice is not Voice.CODE:
        for found in _BOUNDARY.finditer(line.text):
            if found["end"]:
                yield line.text[start : found.end()]
                start = found.end()
    yield line.text[start:]


def _lines(markdown: str) -> Iterator[Line]:
    position = 0
    letter = 0  # how many lines of a drafted letter have been read
    signing = False
    may_be_code = False  # indentation makes code after a blank line, unless it continues a list
    while position < len(markdown):
        start = _skip(_LEAD, markdown, position)
        lead = markdown[position:start]
        text = markdown[start : _find(markdown, "\n", start)].rstrip()
        if closer := _closer(text):
            closed = _find(markdown, closer, start + len(closer))
            text, voice = markdown[start : _find(markdown, "\n", closed)], Voice.CODE
        elif may_be_code and lead.startswith(("    ", "\t")):
            voice = Voice.CODE
        else:
            voice = Voice.QUOTED if letter or ">" in lead else Voice.OWN
        end = start + len(text)
        position = markdown.rfind("\n", end, _skip(_SPACE, markdown, end)) + 1 or len(markdown)
        yield Line(lead, text, markdown[end:position], voice)

        may_be_code = (voice is Voice.CODE and not closer) or (not lead and markdown.count("\n", end, position) > 1)
        if (
            signing
            or (letter > 1 and _RULE.fullmatch(text))
            or (letter and (closer or ">" in lead or text[:1] in '"“'))
        ):
            letter = 0
        elif letter or _LETTER_OPENS.match(text):
            letter += 1
        signing = bool(letter and _LETTER_CLOSES.match(text))


def _closer(text: str) -> str | None:
    """Return what ends the block of code that a line opens, if it opens one."""
    if fence := _FENCE.match(text):
        return fence[1] or fence[2]
    if tag := _CALL_TAG.match(text):
        return f"</{tag[1]}>"
    return None


def _skip(pattern: re.Pattern[str], text: str, start: int) -> int:
    return found.end() if (found := pattern.match(text, start)) else start


def _find(text: str, wanted: str, start: int) -> int:
    found = text.find(wanted, start)
    return len(text) if found < 0 else found
