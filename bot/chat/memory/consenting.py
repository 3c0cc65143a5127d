"""Noticing that a declared detail has come up, and asking whether it may be kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.chat.buttons import UNDO
from bot.chat.capability import Capability, Context, button
from bot.chat.memory import wording
from bot.chat.turn import Turn
from core.agent import agents
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.memory import capture, consent, organization, prompt, reading, rights, schemas, values
from core.memory.capture import Passage
from core.memory.fields import Field
from models.agent import Agent

capability = Capability()
_ASKS_TO_KEEP = re.compile(r"(?i)\b(?:remember|memori[sz]e|keep in mind|make a note|note that|don['’]t forget)\b")
_LONGEST_QUESTION = 300


@capability.context
def _remembered(turn: Turn, agent: Agent) -> Context:
    return Context(prompt.compose(turn.caller, agent, turn.words, turn.now))


@capability.alert
def _emergency(turn: Turn) -> None:
    """It needs no model, so no cap, outage or handover stands in its way."""
    if turn.incoming and not turn.caller.in_group:
        number = schemas.in_force(agents.current(turn.person), turn.person).emergency
        if number and reading.is_emergency(turn.words):
            once = f"emergency:{turn.place.chat.id}:{turn.incoming.ref}"
            turn.say(
                f"**If this is an emergency, call {escape(number)} now.** Don't wait for an answer here.", once=once
            )


@dataclass(frozen=True)
class Noticed:
    """A message that may hold a declared detail."""

    agent: Agent
    asked: str
    allowed: list[Field]  # those of the fields that it may fill for which there is consent
    undecided: list[Field]  # all that they have yet to answer for, if it may fill one of them
    must_ask: bool

    @property
    def is_answered(self) -> bool:
        """Whether the person will hear what became of it."""
        return bool(self.allowed) or self.must_ask

    def follow_up(self, turn: Turn, *, announce: bool) -> None:
        """Call it after the reply has been queued."""
        assert turn.incoming is not None
        announce = announce or bool(_ASKS_TO_KEEP.search(turn.words))
        for fields, consented in ((self.allowed, True), (self.undecided, False)):
            if fields:
                passage = Passage(turn.words, self.asked, [one.key for one in fields], announce, turn.incoming.envelope)
                capture.queue(turn.caller, self.agent, passage, turn.incoming.sent_at, turn.now, consented=consented)
        if self.must_ask:
            ask(turn, self.agent, self.undecided)


def notice(turn: Turn, agent: Agent, last_reply: str) -> Noticed | None:
    """The cheap filter. In a group nothing is kept of anyone."""
    person, schema = turn.person, schemas.in_force(agent, turn.person)
    if not schema.on or turn.caller.in_group or not turn.words:
        return None
    asked = last_reply[-_LONGEST_QUESTION:] if "?" in last_reply[-_LONGEST_QUESTION:] else ""
    mentioned = reading.mentions(consent.offered(schema), turn.words, asked)
    if not mentioned:
        return None
    allowed, undecided = consent.allowed(person, agent, schema), consent.undecided(person, agent, schema)
    allowed, undecided = (fields if set(fields) & set(mentioned) else [] for fields in (allowed, undecided))
    is_due = bool(undecided) and (
        not consent.was_asked(person, agent, undecided, turn.now) or bool(_ASKS_TO_KEEP.search(turn.words))
    )
    return Noticed(agent, asked, allowed, undecided, is_due) if allowed or undecided else None


def ask(turn: Turn, agent: Agent, fields: Sequence[Field]) -> None:
    scopes = consent.scopes_for(turn.person, agent, fields)
    consent.record(turn.person, agent, scopes, None, turn.now)
    opening = "May I remember a few things about you" if consent.ORDINARY in scopes else "May I also remember this"
    viewers = "Authorized staff can look, and you can see when they have." * organization.STAFF_MAY_VIEW.get()
    text = [
        f"{opening}, when you tell me? Nothing is kept until you say yes.",
        "\n".join(f"- {wording.declared(field)}" for field in fields),
        f"You can see, correct or erase it at any time: ask “what do you remember about me?”. {viewers}".strip(),
    ]
    about = {"agent": agent.id, "scopes": scopes}
    buttons = [button("Yes, remember", "consent.yes", **about), button("No thanks", "consent.no", **about).declining()]
    turn.say("\n\n".join(text), Face("remembering", buttons, f"consent:{agent.id}", asks=True))


@capability.action("consent.ask")
def offer(turn: Turn, agent: str) -> None:
    """For someone who asks for it, even after a no."""
    found = agents.existing(agent)
    schema = schemas.in_force(found, turn.person)
    wanting = [one for one in consent.offered(schema) if one not in consent.allowed(turn.person, found, schema)]
    if not wanting:
        raise Refusal("There is nothing more to agree to. /memory shows what I keep.")
    ask(turn, found, wanting)


@capability.action("consent.yes")
def _agree(turn: Turn, agent: str, scopes: list[str]) -> None:
    found = agents.existing(agent)
    consent.record(turn.person, found, scopes, True, turn.now)
    capture.release(turn.person, found, turn.now)
    text = "Thank you. I'll keep those details when you tell me them."
    if turn.person.memory_paused:
        text = "Thank you. Remembering is paused, so I'll start when you say /resume."
    turn.say(text, Face("remembering", [button(UNDO, "consent.no", agent=agent, scopes=scopes)], f"consent:{agent}"))


@capability.action("consent.no")
def _decline(turn: Turn, agent: str, scopes: list[str]) -> None:
    """Taking a yes back also takes back what was kept on it."""
    found = agents.existing(agent)
    consent.record(turn.person, found, scopes, False, turn.now)
    capture.drop_awaiting(turn.person, found)
    kept = [one for one in values.of(turn.caller, turn.now) if one.agent.id == agent]
    if covered := [one.id for one in kept if {consent.ORDINARY, consent.scope_of(one.field)} & set(scopes)]:
        rights.forget(turn.caller, covered, turn.now)
    turn.say("All right. I won't keep that, and I won't ask again. If you change your mind, see /memory.")
