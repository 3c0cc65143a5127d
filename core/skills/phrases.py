"""Reads "the deals for Honeycrisp hourly, and tell me by email", with no model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.skills.manifest import Monitor
from core.skills.registry import Installed
from core.text import words_in
from core.watch import spans

_OPTION = re.compile(
    rf"(?i),? (?:and )?(?:(?:check(?:ing)? )?(?P<every>{spans.CADENCE})|for (?:the next )?(?P<lasts>{spans.SPAN})"
    r"|(?P<mail>e-?mail) me|(?:(?:(?:tell|ping|alert|notify) me|let me know) )?(?:by|via|on) "
    r"(?P<channel>e-?mail|slack|telegram|whatsapp)|(?:tell|ping|alert|notify) me|let me know"
    r"|for me(?=\Z|,| (?:for|about|and|every) ))(?=\W|\Z)"
)
_ABOUT = re.compile(
    r"(?i)(?:the |my )?(?P<what>.+?)(?: (?:for|about) (?:(?:new \w+|news|anything) (?:about|on) )?(?P<terms>.+))?"
)
_THANKS = re.compile(r"(?i)(?:[,.!?]{0,3} (?:please|pls|thanks|thank you|thx)){1,3}\Z")
_BETWEEN = re.compile(r"(?i),? (?:or|and) |[,;]")
# A condition, a time or more work is not a term.
_MORE = re.compile(r"(?i)\b(?:when|if|once|then|until|every|me|under|over|below|above|tomorrow|today|tonight|at \d+)\b")


@dataclass(frozen=True)
class Wish:
    what: str
    terms: list[str]
    every: int | None
    lasts: int | None
    channel: str | None


def read(text: str) -> Wish | None:
    text = _THANKS.sub("", " ".join(text.split()).rstrip(".!?"))
    options = {name: value for found in _OPTION.finditer(text) for name, value in found.groupdict().items() if value}
    found = _ABOUT.fullmatch(_OPTION.sub("", text))
    if found is None or _MORE.search(re.sub(r"[\"“][^\"”]*[\"”]", "", found["terms"] or "")):
        return None
    channel = options.get("channel") or options.get("mail")
    return Wish(
        found["what"],
        terms_in(found["terms"] or ""),
        spans.cadence(options.get("every", "")),
        spans.seconds(options.get("lasts", "")),
        channel and channel.lower().replace("-", ""),
    )


def terms_in(text: str) -> list[str]:
    """What is in quotation marks is one term, as in "salt and vinegar"."""
    parts = re.split(r"[\"“]([^\"”]*)[\"”]", f" {text} ")
    terms = [term for at, part in enumerate(parts) for term in ([part] if at % 2 else _BETWEEN.split(part))]
    return [term.strip() for term in terms if term.strip()]


def meant(what: str, skills: Sequence[Installed]) -> list[tuple[Installed, Monitor]]:
    """The monitors that are called so: by their own name, their skill's, or both."""
    wanted, found = _words(what), []
    for skill in skills:
        called = (skill.name, skill.name.replace("-", ""), skill.manifest.title, *skill.manifest.cues)
        names = [_words(name) for name in called]
        for monitor in skill.manifest.monitors.values():
            own = _words(monitor.name)
            if wanted in (own, *names, *(name | own for name in names)):
                found.append((skill, monitor))
    return found


def _words(text: str) -> set[str]:
    return set(words_in(text)) - {"the", "s", "at", "on", "of", "from"}
