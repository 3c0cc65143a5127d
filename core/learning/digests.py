"""What an observation may hold. It is counted and cut by code, and never written by a model."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from core.memory.reading.words import fold, split, stem
from core.redaction import without_secrets
from core.text import counted

LONGEST = 400
MOST_TERMS = 3
LONGEST_TERM = 40
_PASTED_BEYOND = 600  # characters
_TYPES = {bool: "yes/no", int: "number", float: "number", str: "text", list: "list", dict: "object"}
# Where a person's own words end and something pasted begins.
_PASTE = re.compile(
    r"(?im)```|^\s*>|^\s*(?:from|to|subject|date|sent|cc):|^\W*(?:forwarded|original) message|^\s*dear\b|\n\s*\n"
    r"|:\s*\n|(?<!\d):(?=\s+(?:\S+\s+){5})|\b(?:wrote|says|said|reads)\s*:"
    r"|(?<=\bthis)\s*[:–—-]\s|(?:(?<=mail)|(?<=message)|(?<=text)|(?<=letter)|(?<=following))\s*:"
)
_WORKS_ON_TEXT = re.compile(r"(?i)\b(?:summari[sz]e|translate|proofread|rewrite|rephrase|reword|reply to|respond to)\b")
_QUOTED = re.compile(r"""["“„«](?:[^"“”»\s]+\s+){4}[^"“”»]*["“”»]?|`[^`]+`""")
_CONTACT = re.compile(r"(?i)\b(?:https?://|www\.)\S+|[\w.+-]{1,64}@[\w-]+\.[\w.]+|\+?(?:\d[ ()-]{0,2}){9,}")


@dataclass(frozen=True)
class Digest:
    text: str
    agent: str = ""  # the name of the one that it was said to, unless that was the coordinator
    tool: str = ""
    parameters: Sequence[str] = ()  # those that were given as text, if the tool only reads
    skill: str = ""
    terms: Sequence[str] = ()  # from the fields that the skill declares as showing an interest
    event: str = ""  # its id in the calendar
    label: str = ""  # what kind of event that is
    start: float | None = None  # of an event or a week, as a timestamp
    is_timed: bool = False


def of_words(message: str) -> str:
    """The opening of a message, without whatever may be pasted, quoted, secret or a way to reach someone."""
    text = without_secrets(message)
    own = _PASTE.split(text, maxsplit=1)[0].strip()
    if work := _WORKS_ON_TEXT.search(own):
        own = own[: work.end()]
    elif len(own) > _PASTED_BEYOND or own.count("\n") > 1:
        own = re.split(r"(?<=[.?!])\s|\n", own, maxsplit=1)[0]
    return cut(_CONTACT.sub("…", _QUOTED.sub("“…”", own)), LONGEST)


def of_call(tool: str, arguments: Mapping[str, object], result: str, terms: Sequence[str], *, worked: bool) -> str:
    """Only the shape: no value that was given but the `terms`, and nothing of what came back."""
    shape = ", ".join(f"{name}: {_TYPES.get(type(value), 'nothing')}" for name, value in arguments.items())
    lines, size = result.count("\n") + 1, f"{len(result) / 1000:.1f}k" if len(result) >= 1000 else len(result)
    outcome = f"worked; {counted(lines, 'line')}, {size} characters" if worked else "failed"
    looked_up = f"; looked up: {', '.join(terms)}" * bool(terms)
    return f"{cut(f'{tool}({shape})', LONGEST // 2)} {outcome}{looked_up}"


def interests(values: Iterable[object], asked: str) -> list[str]:
    """Only what the person named themselves: a model may as well be repeating a page, or a fact that it was shown."""
    own, found = stems(of_words(asked)), dict[str, str]()
    for value in (one for each in values for one in (each if isinstance(each, list) else [each])):
        term = " ".join(value.split()) if isinstance(value, str) else ""
        if 1 < len(term) <= LONGEST_TERM and of_words(term) == term and set() < stems(term) <= own - {"secret"}:
            found.setdefault(fold(term), term)
    return list(found.values())[:MOST_TERMS]


def stems(text: str) -> set[str]:
    return {stem(word.text) for word in split(text)}


def cut(text: str, longest: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 1].rsplit(" ", 1)[0] + "…"
