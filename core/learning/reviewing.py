"""A person's say over what has been learned. It works with learning off, and needs no model."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from enum import StrEnum

from core.attention import activity
from core.attention.activity import Mode
from core.errors import Refusal
from core.learning import decisions, facts, keeping, lines, observations, rejections, shortcuts, stated, suggestions
from core.learning.facts import Fact, Line
from core.learning.keeping import NO_RIVAL
from core.learning.stated import voice
from core.learning.wording import Relation
from core.memory import rights, spellings
from core.people.roles import Caller
from models.learning import LearnedFact
from models.people import Person

_FEELING = r"\b(?:dis)?(?:lov|lik|hat|enjoy|ador|prefer|favou?rite)\w* (?:\w+ (?:is|are) )?"
_NAME = re.compile(r"(?<= )(?!\w+days?\b)[A-Z]\w{2,}")


class Reason(StrEnum):
    FORGET = "Forget"
    NOT_TRUE = "Not true"
    OUTDATED = "Outdated"
    TOO_PERSONAL = "Too personal"

    @property
    def outcome(self) -> str:
        """It doesn't repeat the fact, as that would be to keep it."""
        return {
            Reason.FORGET: "Forgotten.",
            Reason.NOT_TRUE: "Removed, and I won't guess that again.",
            Reason.OUTDATED: "Removed. Only fresh evidence can bring it back.",
            Reason.TOO_PERSONAL: "Removed, and I'll take no note of that subject. You can also turn off its source.",
        }[self] + " Our talk starts afresh too, so that it can't come back."


def confirm(caller: Caller, fact_id: str, now: datetime) -> Fact:
    """Of a fact in conflict, this keeps the original."""
    fact = facts.get(caller, fact_id, now)
    decided = "Kept the original of a fact in conflict" if fact.rival else "Confirmed a fact"
    decisions.record(caller.person, f"{decided} ({fact.line.category}).", now)
    return _vouch(caller, fact, fact.line, fact.row.count)


def use_rival(caller: Caller, fact_id: str, shown: str, now: datetime) -> Fact:
    """`shown` is the suggestion as they saw it."""
    fact = facts.get(caller, fact_id, now)
    if fact.rival is None or fact.rival.text != shown:
        raise Refusal("That suggestion no longer stands. /learn facts shows what does.")
    decisions.record(caller.person, f"Took the new suggestion for a fact in conflict ({fact.line.category}).", now)
    _drop_evidence(caller.person, fact, sparing=fact.rival.evidence)
    return _vouch(caller, fact, fact.rival, len(fact.rival.evidence))


def edit(caller: Caller, fact_id: str, typed: str, channel: str, now: datetime) -> Fact:
    fact, typed = facts.get(caller, fact_id, now), " ".join(typed.split()).strip('"“”')
    if not re.search(r"\w", typed):
        raise Refusal("Say what it should be, such as: I like Fuji apples.")
    said = stated.read(typed, now)
    line = Line.of(said[0].text if len(said) == 1 else voice.fact(typed.rstrip(".")), quote=typed, channel=channel)
    keeping.check(line)
    if lines.relation(fact.line.text, line.text) is Relation.SAME:
        line = replace(line, evidence=fact.line.evidence, skill=fact.line.skill)
    else:
        _drop_evidence(caller.person, fact)
        rights.clear_conversation(caller.person, now)  # or the agent would go on from the old one
    rejections.lift(caller.person, line.text)
    decisions.record(caller.person, f"Corrected a fact ({line.category}).", now)
    fact = _vouch(caller, fact, line, fact.row.count if line.evidence else 1)
    return facts.update(fact, line, expires_at=said[0].expires) if len(said) == 1 and said[0].expires else fact


def remove(caller: Caller, fact_id: str, reason: str, now: datetime) -> Reason:
    """Whatever could bring it back goes with it."""
    if reason not in list(Reason):
        raise Refusal(f"The reasons are: {', '.join(Reason)}.")
    person, fact = caller.person, facts.get(caller, fact_id, now)
    if reason in (Reason.NOT_TRUE, Reason.TOO_PERSONAL):
        rejections.add(person, fact.line.text, now, is_private=reason == Reason.TOO_PERSONAL)
    unwanted = _spellings(caller, fact, Reason(reason))
    fact.row.delete_instance()
    _drop_evidence(person, fact)
    facts.changed.send(person, now)
    rights.clear_conversation(person, now)
    rights.blot_out(person, unwanted)
    decisions.record(person, f"Removed a fact ({fact.line.category}): {reason.lower()}.", now)
    return Reason(reason)


def start_fresh(caller: Caller, now: datetime) -> int:
    """Every guess, and the observations that it could be made from again. Returns how many there were."""
    person, known = caller.person, facts.of(caller, now)
    for fact in known:
        if not fact.is_confirmed:
            fact.row.delete_instance()
        elif fact.rival:
            fact.row.change(**NO_RIVAL)
    observations.drop(person, lambda _: True, now)
    suggestions.prune(person, now)
    person.change(forgettings=person.forgettings + 1)
    count = sum(not fact.is_confirmed for fact in known)
    decisions.record(person, f"Started fresh. Inferred facts cleared: {count}.", now)
    return count


def _vouch(caller: Caller, fact: Fact, line: Line, count: int) -> Fact:
    now = fact.now
    others = [
        one for one in facts.of(caller, now) if one.id != fact.id and not (one.is_confirmed and one.row.expires_at)
    ]
    is_temporary = fact.is_confirmed and fact.row.expires_at and line is fact.line
    for other in [] if is_temporary else others:
        if lines.relation(other.line.text, line.text) is not Relation.UNRELATED:
            other.row.delete_instance()
    expires_at = fact.row.expires_at if is_temporary else None
    fact = facts.update(fact, line, is_confirmed=True, count=count, seen_at=now, expires_at=expires_at, **NO_RIVAL)
    facts.changed.send(caller.person, now)
    return fact


def _drop_evidence(person: Person, fact: Fact, sparing: Sequence[str] = ()) -> None:
    """What it rests on, and whatever else speaks of the same."""
    gist, cited = lines.gist(fact.line.text), fact.line.evidence

    def speaks_of_it(text: str) -> bool:
        return frozenset() < gist <= lines.terms_in(text)

    observations.drop(
        person,
        lambda seen: seen.occasion not in sparing and (seen.occasion in cited or speaks_of_it(seen.about)),
        fact.now,
    )
    suggestions.prune(person, fact.now)
    activity.drop(person, lambda one: one.mode is not Mode.FOLLOW_UP and speaks_of_it(f"{one.headline} {one.why}"))


def _spellings(caller: Caller, fact: Fact, reason: Reason) -> re.Pattern[str]:
    """The bare "apples" goes from history and notes too, as a declared value would, if it is a matter of privacy.

    Not for a wrong guess, whose words a model chose, and not if it would take another fact or a shortcut with it.
    """
    is_private = reason is Reason.TOO_PERSONAL or (reason is Reason.FORGET and fact.is_confirmed)
    line, evidence = fact.line, [seen.digest.text for seen in facts.sources(caller, fact.line, fact.now)]
    pieces = [text.partition("…")[0].strip(" “”.!?").split() for text in (line.text, line.quote, *evidence)]
    phrases = [spellings.whole(" ".join(words)) for words in pieces if len(words) > 1] or [spellings.whole(line.text)]
    others = [one.line.text for one in facts.of(caller, fact.now) if one.id != fact.id]
    spared = "\n".join([*others, *(str(entry) for _, entry in shortcuts.listed(caller))]).casefold()
    matter = line.subject or lines.habit_in(line.text)
    names = [re.sub("(?i)^(?:the|an?) ", "", matter)] if matter else _NAME.findall(line.text)
    phrases += [_FEELING * (not is_private or name.casefold() in spared) + spellings.whole(name) for name in names]
    return spellings.any_of(phrases)


@rights.forgotten.connect
def _forget(person: Person, unwanted: re.Pattern[str]) -> None:
    for row in list(LearnedFact.select().where(LearnedFact.person == person)):
        if unwanted.search(row.content["text"]):
            row.delete_instance()
            continue
        if unwanted.search(row.content["quote"]):
            row.change(content=row.content | {"quote": ""})
        if row.rival and unwanted.search(row.rival["text"]):
            row.change(**NO_RIVAL)
