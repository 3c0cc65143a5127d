"""The lines of detail that models list under a confirmation, and which stand or fall with it."""

import re
from collections.abc import Sequence

from core.agent.claims.sentences import Line, Sentence, Voice

_FIELD = re.compile(
    r"\W{0,8}(?:what|when|time|date|day|task|title|text|message|reminder|repeats?|frequency|status|where|for|id)"
    r"[*_ ]{0,3}:|\|",
    re.IGNORECASE,
)
_INTRODUCTION = re.compile(
    r"\W{0,4}(?:here (?:are|is) |here['’]s )?(?:the |a )?(?:details|summary)\W*\Z", re.IGNORECASE
)
_BULLET = re.compile(r"[-*+•\d]")
_PICTURE = re.compile(r"[\u2300-\u27bf\U0001f300-\U0001faff]")
_LONGEST_FRAGMENT = 60


def card_under(sentences: Sequence[Sentence], index: int) -> list[Sentence]:
    """Return the sentences that spell out the details of the one at `index`."""
    above = heading = sentences[index]
    card = []
    for following in range(index + 1, len(sentences)):
        sentence = sentences[following]
        if sentence.text.rstrip().endswith("?") or sentence.line.voice is Voice.CODE:
            break
        if _INTRODUCTION.match(sentence.text):
            heading = sentence
        elif sentence.line is heading.line or not _is_detail(sentence.line, heading, above.line):
            break
        card.append(above := sentence)
    return card


def _is_detail(line: Line, heading: Sentence, above: Line) -> bool:
    if _FIELD.match(line.text):
        return True
    if _BULLET.search(heading.line.lead):  # the other items of its list are not about it
        return len(line.lead) > len(heading.line.lead)
    adjoining = line is above or above.trail.count("\n") == 1
    fragment = len(line.text) <= _LONGEST_FRAGMENT and not line.text.endswith((".", "!", ":"))
    announced = not heading.text.rstrip("*_ ").endswith(".")
    if _BULLET.search(line.lead) or _PICTURE.match(line.text):
        return (announced or fragment) and (adjoining or above is heading.line or fragment)
    if above is heading.line and heading.text.rstrip("*_ ").endswith(":"):
        return True
    return announced and adjoining and fragment and "#" not in line.lead
