"""A new mail's subject and text may each hold a part of one request."""

import re
from dataclasses import replace
from datetime import datetime

from core.delivery.messages import Quote, Said
from core.schedule import grammar
from core.schedule.grammar import Choice, Plan, Question

_SENTENCE_END = re.compile(r"\n|(?<=[.!?]) +(?=[A-Z])")
_ASKING = re.compile(r"(?i)\A.*?\bremind (?:me|us)\b")
_CHANGING = re.compile(r"(?i)\b(?:it|that|instead|actually)\b")


def joined(said: Said, now: datetime) -> Said | None:
    """The two as one message, if either gives the time that the other lacks."""
    subject, text = said.subject.rstrip(" .,:;!?…"), said.text.strip()
    if not (subject and text):
        return None
    asked = grammar.read(text, now)
    if grammar.read_time(subject, now):
        when = _ASKING.sub("", subject).strip()
        if len(asked) == 1 and not asked[0].task:
            whole = f"{when}, {text}"
        elif _ASKING.match(subject) and not asked and grammar.read_time(text.partition(" to ")[0], now):
            whole = f"{subject} {text}"  # "Remind me tomorrow", "at 5 to buy flowers"
        else:
            return None
        return replace(said, text=whole, subject="") if _is_settled(whole, now) else None
    when, *more = _SENTENCE_END.split(text, maxsplit=1)
    if not _ASKING.match(subject) and not grammar.read(subject, now) and (asked or more or _CHANGING.search(text)):
        return None  # the subject is only a topic
    if grammar.read_time(when, now):
        about = said.quote or (Quote("", more[0].strip()) if more else None)
        return replace(said, text=f"{subject}, {_ASKING.sub('', when).strip()}", subject="", quote=about)
    lacks_all = [type(one) for one in grammar.read(subject, now)] == [Question]
    whole = f"{subject} {text}"  # "Remind me", "to buy flowers at 5"
    return (
        replace(said, text=whole, subject="") if lacks_all and not (asked or more) and _is_settled(whole, now) else None
    )


def with_text_as_topic(said: Said, now: datetime) -> Said:
    """The request may be in the subject, and the text what it is about."""
    if not _ASKING.match(said.subject) and grammar.read_time(said.subject, now):  # alone, it would move a reminder
        return replace(said, text=f"{said.subject}, {said.text.strip()}", subject="")
    return replace(said, text=said.subject, quote=said.quote or Quote("", said.text.strip()), subject="")


def _is_settled(text: str, now: datetime) -> bool:
    return [isinstance(one, Plan | Choice) for one in grammar.read(text, now)] == [True]
