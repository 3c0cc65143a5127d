"""The words that say what a reminder is about."""

import re

from core.agent.claims.times import TIME
from core.agent.claims.verbs import VERBS
from core.agent.claims.wording import REMINDER, REPORT

_WORD = re.compile(r"[^\W\d_]{2,}")
_NOT_A_WORD = re.compile(rf"\b(?:{REMINDER}|{REPORT})\b|\b\w+/\w+|\b\w{{5,}}ly\b")
# Grammar, courtesy, and the talk that surrounds any reminder.
_FILLER = """
    about actually after again ago ahead all already alright also always am an and another any anymore are around as ask
    asked at away back be because been before being both but by can chat coming consider could course currently date
    day days detail details did do does done don down due earlier early ensure everything exactly existing expect few
    fire first following for forget forward frequency from further get give go goes going gone good got great had has
    have he hear her here him his hold hour hours how id if in instead into is it its just keep know last later left let
    like list little local longer me min minute minutes miss moment month more moving much my need needed new next no
    not noted now of off ok okay old on once one ones only or original other our out over per perfect planned please
    previous problem quick ready receive recurring remember remind reminded reminding repeat repeating repeats request
    requested right ring run same second see sharp she should so soon sorted sound start starting status still sure task
    tasks than thanks that the their them then there these they thing this those three through time times title titled
    to too trigger two until up upcoming us ve want wanted was we week well were what when which will with worries
    worry would year yep yes yesterday yet you your yours zone active called named labelled labeled saying says gentle
    friendly message notify notified alerted pinged nudged buzz shoot shout place rest assured fine indeed definitely
    got covered care thing absolutely certainly got onto way handled happy pm utc gmt bst cet est edt pst pdt promised
    live stays remains unchanged usual point pending touch books system sets includes running annual daily fires
    rings triggers routine extra separate brief short regular fresh handy off appointment arrive arrives
    land lands come comes underway edition waiting latest top radar shoulder
"""
_IGNORED = frozenset(_FILLER.split())
# "Call mum" and "call the bank" are different reminders, so such a verb tells them apart only when it stands alone.
_WEAK = frozenset(["call", "phone", "pick", "check", "meet", "visit", "meeting", "water", "feed", "wake"])
_DOING = frozenset(word for form in VERBS.values() for word in form)


def subject(text: str) -> set[str]:
    """Return the stems of the words in simplified text that could single a reminder out."""
    words = set(_WORD.findall(_NOT_A_WORD.sub(" ", TIME.sub(" ", text)))) - _IGNORED
    return {_stem(word) for word in words - _WEAK - _DOING or words & _WEAK}


def stems(text: str) -> set[str]:
    return {_stem(word) for word in _WORD.findall(text)}


def _stem(word: str) -> str:
    return word.removesuffix("s").removesuffix("ing").removesuffix("e").replace("mom", "mum")[:5]
