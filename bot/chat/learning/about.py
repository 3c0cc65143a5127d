"""About you: the facts, why Troth thinks so, and putting them right."""

import re
from collections.abc import Sequence

from bot.chat.buttons import LEAVE, backs_out, confirm
from bot.chat.capability import Capability, button
from bot.chat.learning import pointing, wording
from bot.chat.memory import pointing as declared
from bot.chat.paging import Page
from bot.chat.turn import Turn, quoted
from core.delivery.cards import Button, Face
from core.errors import Refusal
from core.learning import facts, lines, observations, reviewing, shortcuts, switches
from core.learning.facts import Fact
from core.learning.reviewing import Reason
from core.memory import values
from core.memory.values import Memory
from core.text import counted, shorten

capability = Capability()
_IN_MEMORY = 15
_MOST_CHOICES = 20
_A_STATEMENT = re.compile(r"(?i)(?:that |where |what )?i(?:'?m)? |my favou?rite ")


@capability.memory_section
def _in_memory(turn: Turn) -> tuple[str, list[str]]:
    if not switches.is_set_up(turn.person):
        return "", []
    known = facts.of(turn.caller, turn.now)
    counts = {
        "more fact": len(known[_IN_MEMORY:]),
        "observation": observations.count(turn.person, turn.now),
        "shortcut": len(shortcuts.listed(turn.caller)),
    }
    besides = ", ".join(counted(number, noun) for noun, number in counts.items() if number)
    shown = [wording.entry(turn, fact) for fact in known[:_IN_MEMORY]]
    return "About you", shown + [f"{besides}; see /learn"] * bool(besides)


@capability.action("learn.facts")
def show(turn: Turn, page: int = 1) -> None:
    turn.only_looked = True
    known = facts.of(turn.caller, turn.now)
    if not known:
        how = "Tell me what you like, or what to remember." if switches.is_on(turn.person) else "/learn turns that on."
        return turn.say(f"I haven't learned anything about you. {how}")
    paging = Page(len(known), page)
    shown = paging.numbered(known)
    text = "\n".join(
        [f"**About you**{paging.label}", *(f"{number}. {wording.entry(turn, one)}" for number, one in shown)]
    )
    buttons = [button(f"Open {number}", "learn.fact", fact=one.id).kept() for number, one in shown]
    return _say(turn, text, [*buttons, *paging.buttons("learn.facts")], "list")


def open_numbered(turn: Turn, typed: str) -> None:
    known = {str(number): [fact] for number, fact in enumerate(facts.of(turn.caller, turn.now), start=1)}
    found = known.get(typed.strip("#. ")) or pointing.named(turn, typed)
    if not found:
        raise Refusal("I know nothing like that. /learn facts lists what I do.")
    _open(turn, found[0].id)


@capability.action("learn.fact")
def _open(turn: Turn, fact: str, news: str = "") -> None:
    turn.only_looked = not news
    found = facts.get(turn.caller, fact, turn.now)
    _say(turn, news + wording.entry(turn, found), [*buttons_for(found), button("Why", "learn.why", fact=fact).kept()])


@capability.action("learn.why")
def explain(turn: Turn, fact: str) -> None:
    turn.only_looked = True
    found = facts.get(turn.caller, fact, turn.now)
    _say(turn, wording.why(turn, found), buttons_for(found))


def buttons_for(fact: Fact) -> list[Button]:
    first = [button("Confirm", "learn.confirm", fact=fact.id)] * (not fact.is_confirmed)
    if fact.rival:
        first = [
            button("Keep original", "learn.confirm", fact=fact.id),
            button("Use new suggestion", "learn.use_rival", fact=fact.id, shown=fact.rival.text),
        ]
    removals = [Reason.NOT_TRUE, Reason.OUTDATED, Reason.TOO_PERSONAL, Reason.FORGET]
    return [*first, button("Edit", "learn.ask_edit", fact=fact.id)] + [
        button(reason, "learn.remove", fact=fact.id, reason=reason) for reason in removals
    ]


@capability.action("learn.confirm")
def _confirm(turn: Turn, fact: str) -> None:
    _open(turn, reviewing.confirm(turn.caller, fact, turn.now).id, "Kept: ")


@capability.action("learn.use_rival")
def _use_rival(turn: Turn, fact: str, shown: str) -> None:
    _open(turn, reviewing.use_rival(turn.caller, fact, shown, turn.now).id, "Changed: ")


@capability.action("learn.ask_edit")
def _ask_edit(turn: Turn, fact: str) -> None:
    text = facts.get(turn.caller, fact, turn.now).line.text
    face = Face(
        "About you", [LEAVE], wording.subject(turn, "edit"), asks=True, awaits=button("", "learn.edit", fact=fact)
    )
    turn.say(f"What should {quoted(text)} say?", face, about=turn.person)


@capability.action("learn.edit")
def _edit(turn: Turn, text: str, fact: str) -> bool:
    """Only the very next message, and not a question, is taken for the wording."""
    if text.endswith("?") or (turn.answering and turn.answering.passed):
        return False
    if backs_out(text):
        turn.say("Nothing was changed.")
    else:
        _open(turn, reviewing.edit(turn.caller, fact, text, turn.channel.title, turn.asked_at).id, "Corrected: ")
    return True


@capability.phrase(r"(?:correct|change|update) (?P<name>my favou?rite .+?) to (?P<value>.+)")
def _edit_by_words(turn: Turn, name: str, value: str) -> bool:
    found = [one for one in pointing.named(turn, name) if one.line.text.startswith("Favourite")]
    return len(found) == 1 and not declared.named(turn, name) and _edit(turn, f"{name} is {value}", found[0].id)


@capability.action("learn.remove")
def _remove(turn: Turn, fact: str, reason: str = Reason.FORGET) -> None:
    turn.say(reviewing.remove(turn.caller, fact, reason, turn.now).outcome)


@capability.action("learn.ask_fresh")
def ask_to_start_fresh(turn: Turn) -> None:
    guesses = sum(not fact.is_confirmed for fact in facts.of(turn.caller, turn.now))
    question = f"Clear {counted(guesses, 'inferred fact')}, and my observations? What you have confirmed stays."
    confirm(turn, question, button("Start fresh", "learn.fresh"), "starting fresh")


@capability.action("learn.fresh")
def _start_fresh(turn: Turn) -> None:
    turn.say(f"Cleared {counted(reviewing.start_fresh(turn.caller, turn.now), 'inferred fact')}.")


@capability.phrase(
    r"(?:no,? )?(?:that(?:'s| is)|this is) (?:(?P<false>not true|wrong|not right|false)|(?P<private>too personal)"
    r"|outdated|out of date|no longer true|not true any ?more)"
)
def _object_by_words(turn: Turn, false: str, private: str) -> bool:
    """Only of a card that shows one fact. Of anything else, it is talk."""
    found = pointing.that(turn)
    if len(found) != 1 or declared.that(turn) or not _is_on_a_card(turn):
        return False
    _remove(turn, found[0].id, Reason.NOT_TRUE if false else Reason.TOO_PERSONAL if private else Reason.OUTDATED)
    return True


@capability.phrase(r"forget (?:about )?(?P<words>.+?)(?: from (?:your |my )?memory)?")
def _forget_by_words(turn: Turn, words: str) -> bool:
    if not switches.is_set_up(turn.person) or re.search(r"(?i)\b(?:reminder|task|alarm|timer|routine)s?\b", words):
        return False
    if turn.caller.in_group:
        is_known = _A_STATEMENT.match(words) and pointing.named(turn.in_private(), words)
        return bool(is_known) and _forget(turn.step_aside(), words)
    if words.lower() in ("that", "this"):
        found, memories = pointing.that(turn), declared.that(turn)
        return bool(found) and _forget_or_ask(turn, found, memories, is_sure=_is_on_a_card(turn))
    is_named = declared.CONVERSATION.fullmatch(words) or _A_STATEMENT.match(words) or words.lower().startswith("my ")
    is_exact = any(
        pointing.matter_of(words) in (lines.gist(one.line.text), lines.terms_in(one.line.subject))
        for one in pointing.named(turn, words)
    )
    return bool(is_named or is_exact) and _forget(turn, words)


@capability.phrase(r"(?:delete|remove|erase) (?P<words>my .+?) from (?:your |my )?memory")
def _delete_by_words(turn: Turn, words: str) -> bool:
    """ "Delete my flight" comes in this form too, so it must be said to be a taste."""
    return bool(re.search(r"(?i)favou?rite|preference|\b(?:love|liking|dislike)\b", words)) and _forget_by_words(
        turn, words
    )


@capability.ahead_of("forget")
def _forget_by_command(turn: Turn, words: str) -> bool:
    if not switches.is_set_up(turn.person):
        return False
    private = turn.in_private() if turn.caller.in_group else turn
    if not words:
        return bool(facts.of(private.caller, turn.now)) and choose(turn.step_aside())
    return _forget(turn.step_aside() if pointing.named(private, words) else private, words)


@capability.action("learn.choose")
def choose(turn: Turn) -> bool:
    return _forget_or_ask(turn, facts.of(turn.caller, turn.now), values.of(turn.caller, turn.now), is_sure=False)


def _forget(turn: Turn, words: str) -> bool:
    """With no such fact, the request goes on to the declared fields and the conversation."""
    if declared.CONVERSATION.fullmatch(words):
        return False
    found, matter = pointing.named(turn, words), pointing.matter_of(words)
    if not found:  # it may be waiting to become a fact
        observations.drop(turn.person, lambda seen: frozenset() < matter <= lines.terms_in(seen.about), turn.now)
        return False
    is_sure = bool(_A_STATEMENT.match(words)) or lines.gist(found[0].line.text) == matter
    return _forget_or_ask(turn, found, declared.named(turn, words), is_sure=is_sure)


def _forget_or_ask(turn: Turn, found: Sequence[Fact], memories: Sequence[Memory], *, is_sure: bool) -> bool:
    """Forgetting has no Undo."""
    if is_sure and len(found) == 1 and not memories:
        _remove(turn, found[0].id)
        return True
    buttons = [
        button(shorten(f"{one.field.label}: {one.shown}", 50), "memory.forget", memories=[one.id]) for one in memories
    ]
    buttons += [button(shorten(one.line.text, 50), "learn.remove", fact=one.id) for one in found]
    question = "Which shall I forget?" + " /learn facts has the rest." * (len(buttons) > _MOST_CHOICES)
    face = Face("forgetting", [*buttons[:_MOST_CHOICES], LEAVE], wording.subject(turn, "which"), asks=True)
    turn.say(question, face, about=turn.person)
    return True


def _is_on_a_card(turn: Turn) -> bool:
    return not isinstance(declared.last_said(turn), str)


def _say(turn: Turn, text: str, buttons: list[Button], matter: str = "fact") -> None:
    turn.say(
        text,
        Face("About you", buttons, wording.subject(turn, matter), menu=True, guarded=matter == "fact"),
        about=turn.person,
    )
