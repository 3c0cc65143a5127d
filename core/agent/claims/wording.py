"""One spelling for the many ways of writing the same words, and the vocabulary that the patterns share."""

import re
import unicodedata

REMINDER = r"(?:reminders?|alarms?|timers?|alerts?|notifications?|nudges?|pings?|heads-up|check-ins?|wake-up call)"
# What a scheduled task sends.
REPORT = r"(?:briefings?|digests?|round-?ups?|recaps?|rundowns?|summary|summaries|reports?|updates?)"
RECORD = r"(?:tasks?|events?|appointments?|meetings?|bookings?|reservations?|to-?dos?|entry|entries)"
STORE = (
    r"(?:calendar|lists?|schedule|agenda|diary|planner|notes|memory|records|profile|preferences|settings|contacts"
    r"|to-?dos?|time ?zone|account|cart|basket)"
)
MESSAGE = r"(?:e-?mails?|messages?|texts?|invites?|invitations?|reply|note|order|booking|payment|request)"
PRONOUN = re.compile(r"(?:it|that|this|they|those|these|both|everything|all)(?: one| of them)?\Z")
# What can be edited within the conversation, where the reply itself is the deed.
WRITING = (
    r"(?:paragraphs?|sentences?|words?|wording|phras(?:e|es|ing)|lines?|sections?|drafts?|essay|letter|poem|story|verse"
    r"|stanza|chapter|headings?|intro|introduction|conclusion|ending|tone|typos?|grammar|spelling|commas?|bullets?"
    r"|summary|translation|version|examples?|recipe|itinerary|outline|template|resume|cv|speech|slides?|scene|columns?"
    r"|rows?|formula|code|functions?|methods?|class|variables?|comments?|scripts?|snippet|loop|imports?|quer(?:y|ies)"
    r"|regex|bug|tests?|parameters?|arguments?|config|cron|css|html|json|timeout|below|above)"
)

_TYPOGRAPHY = str.maketrans("’‘“”„«»–", '\'\'"""""—', "*~¡¿")
_ACCENT = re.compile(r"[\u0300-\u036f\ufe0f]")
_TICK = re.compile("[✅✔☑✓👍👌]")
_ORNAMENT = re.compile(r"""[^\w\s.,;:!?'"`()\[\]{}<>/=&%$@+—✓-]+|(?<!\w)_+|(?<!_)_+(?!\w)""")
_MERIDIEM = re.compile(r"(?<![a-z])([ap])\.m\b\.?")
_CONTRACTION = re.compile(r"(?:won't|can't|cannot|'ve|'ll|'re|'m|n't|'s(?= been))\b")
_IN_FULL = {
    "won't": "will not",
    "can't": "can not",
    "cannot": "can not",
    "'ve": " have",
    "'ll": " will",
    "'re": " are",
    "'m": " am",
    "n't": " not",
    "'s": " has",
}
_NO_APOSTROPHE = re.compile(r"\bive\b")
_IS = re.compile(
    r"\b(it|that|there|here|everything|reminder|alarm|timer|one"
    r"|\w{1,20}(?='s (?:on|in|now|all|set|locked|gone|off) ))'s\b"
)


def simplify(text: str) -> str:
    """Lower the case, write contractions out, and drop accents, emphasis and emoji. Any tick or thumb becomes ✓."""
    text = text.lower().translate(_TYPOGRAPHY)
    if not text.isascii():
        text = _TICK.sub(" ✓ ", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    text = _MERIDIEM.sub(r"\1m", _ORNAMENT.sub(" ", text))
    text = _NO_APOSTROPHE.sub("i've", text)
    if "'" in text:
        text = _IS.sub(r"\1 is", _CONTRACTION.sub(lambda short: _IN_FULL[short[0]], text))
    return " ".join(text.split())


def phrase(pattern: str) -> re.Pattern[str]:
    """Compile a pattern that matches only whole words."""
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)")
