"""A question that someone keeps asking, as the watch that would spare them the asking."""

import re

from core.watch import phrases
from core.watch.spec import Wish

LONGEST = 1_000
_OPENING = r"(?:(?:hey|hi|ok|so|please|pls|(?:can|could) you)[,.!]? )*"
_AS_CLAUSES = (
    (r"(?:check|see|look) (?:if|whether) (.+)", r"\1"),
    (r"(?:has|did) (.+) (?:changed?|(?:been )?updated?)", r"\1 changes"),
    (r"does (.+?) (say|contain|show|exist|mention|return)\b(.*)", r"\1 \2s\3"),
    (
        r"is (.+?) ((?:up|down|back|there|online|gone|above|below|over|under|at least|at most|bigger|larger)\b.*)",
        r"\1 is \2",
    ),
    (r"(?:is there )?any(?:thing new| new \w+| updates| changes) (?:in|on|at|to|from) (.+)", r"\1 has something new"),
    (r"what(?:'s| is) new (?:in|on|at) (.+)", r"\1 has something new"),
    (r"check (.+?)(?: for (?:changes|updates))?", r"\1 changes"),
)
_AWAITS = re.compile(
    rf"(?i){_OPENING}(?:is|are|has|have|did|check (?:if|whether))\b"
    r".*\b(?:yet|in stock|(?:above|below|over|under|hit|reached|dropped to) \W?\d|changed|back up)"
)


def wish_in(question: str) -> Wish | None:
    """If it names what to read."""
    if len(question) > LONGEST:
        return None
    asked = re.sub(r"(?i)(?:,? (?:yet|now|again|already|please))*\Z", "", " ".join(question.split()).rstrip(" ?!."))
    for form, clause in _AS_CLAUSES:
        found = re.fullmatch(_OPENING + form, asked.replace("’", "'"), re.IGNORECASE)
        if found and (wish := phrases.read(f"tell me when {found.expand(clause)}")):
            return wish
    return None


def awaits_something(question: str) -> bool:
    """As "is SOL above $100 yet?" does, and "what's the weather?" doesn't."""
    return bool(_AWAITS.match(question[:LONGEST]))
