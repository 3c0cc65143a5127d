"""/memory: what is remembered of a person, and how Troth knows it."""

import re

from bot.chat.buttons import menu
from bot.chat.capability import Capability, button, misused
from bot.chat.learning import about
from bot.chat.learning import pointing as learned
from bot.chat.learning import wording as learned_words
from bot.chat.memory import correcting, pointing, staff, wording
from bot.chat.paging import Page
from bot.chat.turn import Turn, first_word
from core.agent import agents, history
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.learning import facts, switches
from core.learning.facts import Fact
from core.memory import access, consent, erasure, rights, schemas, values
from core.memory.values import Memory
from core.people.roles import Role
from core.schedule.timing import moment_text
from core.text import counted

capability = Capability()
_MOST_EXPLAINED = 12
_BARE = r"(?:why|correct|set|add|access|of|forget)\b.*|erase|export|pause|resume"
_HINT = "You can say “how do you know that?”, “forget my …”, “correct my … to …”, /export, /pause or /erase."
_USAGE = """\
/memory why (or why and a field)
/memory correct home city: Porto
/memory add interests: chess (to a list)
/memory access (who has looked)"""


@capability.command("memory", "What I remember about you", usage=_USAGE, bare=_BARE, role=Role.GUEST)
def _command(turn: Turn, rest: str) -> None:
    turn = turn.step_aside()
    verb, rest = first_word(rest)
    match verb:
        case "" | "list" | "show":
            _show(turn)
        case "why":
            _explain(turn, pointing.named(turn, rest), learned.named(turn, rest)) if rest else _explain_all(turn)
        case "correct" | "set" | "change" | "add":
            if not correcting.as_typed(turn, rest, adds=verb in ("set", "add")):
                raise Refusal(
                    "Name a field and its value, such as /memory correct home city: Porto. /memory lists them."
                )
        case "access" | "record":
            _show_looks(turn)
        case "of" if rest:
            staff.view(turn, rest)
        case "forget" | "erase" | "export":
            turn.install.face.run_command(turn, verb, rest)
        case "pause" | "resume" if not rest:
            turn.install.face.run_command(turn, verb, "")
        case _:
            misused(turn, "memory")


@capability.phrase(
    r"(?:(?:tell|show) me )?what(?: (?:else|exactly|all|data|information|info|details))* (?:do |have |did |are )?you"
    r"(?: (?:remember|know|have|hold|keep|store|stored|saved|kept|remembered|remembering|storing|keeping))+"
    r"(?: (?:about|of|on) me)(?: so far| now)?|what do you remember|do you (?:remember|know) (?:anything about )?me"
    r"|(?:(?:show|list|open|see|view)(?: me)? )?my (?:memory|memories|data)|what(?:'s| is) in (?:my|your) memory"
)
def _by_words(turn: Turn) -> None:
    _command(turn, "")


@capability.phrase(
    r"(?:(?:and|but|so),? )?(?:how (?:do|did|would) you know|why do you (?:know|think|remember|keep|have)|who told you"
    r"|where did you (?:get|learn|hear))(?: (?P<what>.+?))??(?P<personal> about me)?(?: from)?"
)
def _how_do_you_know(turn: Turn, what: str, personal: str) -> bool:
    """Asked of anything but a memory, it is a question for the model."""
    if turn.caller.in_group and not personal:
        return False
    turn = turn.step_aside()
    if what.lower() in ("", "that", "this", "it", "all that", "all this", "these things"):
        found = pointing.that(turn), learned.that(turn)
        # A guest's talk is about their details, which a reply may draw on without naming any.
        if not any(found) and (personal or turn.person.role == Role.GUEST):
            found = values.of(turn.caller, turn.now), facts.of(turn.caller, turn.now)
    elif personal or re.search(r"(?i)\b(?:my|i)\b", what):
        found = pointing.named(turn, what), learned.named(turn, what)
    else:
        return False
    if any(found) or personal:
        _explain(turn, *found)
    return bool(any(found) or personal)


@capability.phrase(r"who(?: has|'s)? (?:seen|saw|looked at|viewed|accessed) my (?:data|memory|information|details)")
def _who_looked(turn: Turn) -> None:
    _command(turn, "access")


def _show(turn: Turn) -> None:
    turn.only_looked = True
    memories, person = values.of(turn.caller, turn.now), turn.person
    several = len({one.agent.id for one in memories}) > 1
    entries = [
        f"{wording.line(items)}{f' ({escape(items[0].agent.name)})' * several}\n{wording.kept_because(turn, items)}"
        for items in wording.by_field(memories)
    ]
    entries += [
        "\n".join([f"**{heading}**", *(f"- {line}" for line in lines)])
        for heading, lines in (section(turn) for section in turn.install.face.memory_sections)
        if lines
    ]
    opening = "**What I remember about you**" if entries else "I remember nothing about you."
    state, buttons = _standing(turn, memories)
    besides = []
    if exchanges := history.count(person, turn.now):
        besides.append(f"{counted(exchanges, 'exchange')} of our recent conversation")
    if scheduled := erasure.scheduled(person):
        besides.append(f"{counted(scheduled, 'thing')} that you set, such as reminders or watches")
    notes = [state, f"I also hold {' and '.join(besides)}." if besides else ""]
    if looks := access.looks_at(turn.caller):
        notes.append(f"Staff last looked on {wording.day(turn, looks[0].at)}; see /memory access.")
    known = facts.of(turn.caller, turn.now)
    if memories or known:
        buttons = [
            button("How do you know?", "memory.why").kept(),
            button("Forget one", "learn.choose" if known else "memory.choose").kept(),
            *[button("About you", "learn.facts").kept()] * bool(known),
            *buttons,
        ]
    text = "\n\n".join(
        filter(None, [opening, *entries, " ".join(filter(None, notes)), _HINT * bool(memories or known or besides)])
    )
    turn.say(text, Face("memory", buttons, rights.subject(person), menu=True))


def _standing(turn: Turn, memories: list[Memory]) -> tuple[str, list[Button]]:
    agent = agents.current(turn.person)
    schema = schemas.in_force(agent, turn.person)
    offered, allowed = consent.offered(schema), consent.allowed(turn.person, agent, schema)
    if turn.person.memory_paused:
        return "Remembering is paused: I neither use nor add to this.", [button("Resume", "memory.pause", paused=False)]
    if not offered and switches.applies(turn.caller, agent):
        return "", [button("Pause", "memory.pause", paused=True)]
    if not offered and switches.is_personal(turn.caller, agent) and switches.is_set_up(turn.person):
        return "Learn about me is off, so I neither use nor add to what I learned.", []
    if not offered:
        ways = " /fields turns it on." * agents.may_edit(turn.person)
        ways += " With /learn, I keep what you tell me you like." * switches.is_personal(turn.caller, agent)
        return f"This agent's memory is off.{ways}", []
    filled = {one.field.key for one in memories if one.agent == agent}
    empty = ", ".join(escape(one.label) for one in offered if one.key not in filled)
    if allowed != offered:
        wanting = ", ".join(escape(one.label) for one in offered if one not in allowed)
        return f"If you agree, I can remember: {wanting}.", [button("Remember for me", "consent.ask", agent=agent.id)]
    room = empty and f"I can {'also ' * bool(filled)}remember: {empty}."
    return room, [button("Pause", "memory.pause", paused=True)]


@capability.action("memory.why")
def _explain_all(turn: Turn) -> None:
    _explain(turn, values.of(turn.caller, turn.now), facts.of(turn.caller, turn.now))


def _explain(turn: Turn, memories: list[Memory], known: list[Fact]) -> None:
    turn.only_looked = True
    if len(known) == 1 and not memories:
        about.explain(turn, known[0].id)
        return
    if not (memories or known):
        turn.say("That isn't something that I remember. I may have it from our recent conversation; see /memory.")
        return
    entries = [wording.provenance(turn, one) for one in memories[:_MOST_EXPLAINED]]
    entries += [learned_words.why(turn, one) for one in known[: _MOST_EXPLAINED - len(entries)]]
    entries += ["There is more. Ask about one, or /export it all."] * (len(memories) + len(known) > _MOST_EXPLAINED)
    buttons = []
    if len(memories) == 1 and not known:
        buttons = [button("Correct", "memory.ask_value", memory=memories[0].id)] * memories[0].field.correctable
        buttons.append(button("Forget", "memory.forget", memories=[memories[0].id]))
    turn.say("\n\n".join(entries), Face("memory", buttons, rights.subject(turn.person), menu=True))


@capability.action("memory.looks")
def _show_looks(turn: Turn, page: int = 1) -> None:
    turn.only_looked = True
    if not (looks := access.looks_at(turn.caller)):
        turn.say("Nobody has looked at your memory.")
        return
    paging = Page(len(looks), page)
    lines = [f"- {escape(look.viewer)}, {moment_text(look.at, turn.zone, turn.now)}" for look in looks[paging.rows]]
    text = "\n".join([f"**Who has looked at your memory**{paging.label}", *lines])
    turn.say(text, menu("the record", paging.buttons("memory.looks"), "looks"))
