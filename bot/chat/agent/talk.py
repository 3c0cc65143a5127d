"""A message that goes to the model, and what of its answer reaches the person."""

import re
from datetime import datetime

from bot.chat import buttons, proposals, usage
from bot.chat.agent import approvals, brief
from bot.chat.agent.brief import Brief
from bot.chat.handoff import Unanswered
from bot.chat.learning import noticing, shortcuts, stating
from bot.chat.memory import consenting
from bot.chat.turn import Opened, Turn, quoted
from core.agent import agents, framing, history
from core.agent.exposure import Exposure
from core.agent.loop import MOST_ACTIONS, MOST_ROUNDS, Halt, Loop, Outcome
from core.agent.model import Json, ModelError, Reply, RequestRefusedError
from core.agent.transcript import Transcript
from core.delivery import cards
from core.delivery.dispatcher import Ticket
from core.delivery.markdown import escape
from core.delivery.messages import Said
from core.delivery.progress import showing_progress
from core.memory import schemas
from core.people.roles import Role
from core.text import shorten
from models.agent import Agent

NOT_YET = "_Nothing has been set or changed yet._"
ASK_FOR_STAFF = "_For anything that I can't do myself, say “talk to a person”._"
STOPPED = f"I stopped there: one message gets at most {MOST_ACTIONS} changes and {MOST_ROUNDS} steps."
CANNOT_SEE = "The model refused that. It may not be one that can see pictures."
_LONGEST_QUOTE = 4_096
_SECRET = re.compile(r"(?<=Bearer )[\w-]+|\b[A-Z0-9]{5}-[A-Z0-9]{5}\b")  # in Troth's own messages: webhooks and codes


def begin(turn: Turn, ticket: Ticket, unanswered: Unanswered) -> "Talk | None":
    """Call it inside a transaction. If no model may be asked, it answers the person itself."""
    agent, override = shortcuts.route(turn, agents.current(turn.person))
    has_stated = bool(stating.notice(turn, agent))
    model = turn.install.models.name_for(agent.model)
    if model is None:
        why = _cannot_chat(turn, "isn't set up (the owner can add one with troth setup)")
    elif scope := turn.meter.reached():
        why = usage.capped(turn, scope)
    else:
        return Talk(turn, ticket, unanswered, agent, model, override, has_stated=has_stated)
    before = cards.last_serial(turn.place)
    unanswered.explain(turn, why)
    # An "undo" may now be meant for this message, and not for the change before it.
    if not (turn.only_looked or has_stated):
        cards.overtake(turn.place, turn.person, before)
    return None


class Talk:
    def __init__(
        self,
        turn: Turn,
        ticket: Ticket,
        unanswered: Unanswered,
        agent: Agent,
        model: str,
        override: str | None,
        *,
        has_stated: bool,
    ) -> None:
        """`override` is what routed it to this agent. With `has_stated`, Troth has said what it kept of the message."""
        self._override, self._has_stated = override, has_stated
        said = turn.said
        assert said is not None
        self._turn, self._ticket, self._unanswered, self._agent, self._model = turn, ticket, unanswered, agent.id, model
        past = history.recall(turn.caller, agent.id, turn.now)
        self._earlier = [
            framing.without_heading(message["content"]) for message in reversed(past) if message["role"] == "user"
        ]
        self._last_reply = past[-1]["content"] if past else ""
        # A few words in answer to the model's question ("yes please", "at five") carry on the request before them.
        follows_on = len(said.text.split()) <= 5 and "?" in self._last_reply
        asked = f"{framing.own_words(self._earlier[0])}\n{turn.words}" if follows_on and turn.words else turn.words
        self._waiting = cards.open_question(buttons.within_reach(turn), turn.now)
        self._not_an_answer = buttons.not_an_answer(turn)
        self._question = _word_question(turn, said, self._waiting)
        transcript = Transcript(ticket.recorded() if ticket.row.attempts > 1 else [])
        self._opened = turn.opened or Opened()
        self._files = "".join(
            f"\n\n{framing.fenced('file', shorten(name, 80), text)}" for name, text in self._opened.texts
        )
        brought = [said.quote.text if said.quote else "", said.text * said.forwarded, self._files]
        exposure = Exposure(asked, " ".join(filter(None, brought)) or "photo" * bool(self._opened.photos), past)
        self._brief = Brief(turn, agent, exposure, transcript, approvals.in_talk)
        prompt = [self._brief.system, *past, history.with_material(self._question, self._files, self._opened.photos)]
        self._loop = Loop(ticket, turn.meter, prompt, self._brief, transcript)
        if not transcript.entries:
            cards.move_on(turn.follows_on, turn.person)

    async def run(self) -> None:
        ticket = self._ticket
        try:
            async with showing_progress(ticket.channel, self._turn.place.address, ticket.row.id, self._draft):
                outcome = await self._loop.finish(await self._turn.install.models.get(self._model))
            await ticket.run(lambda now: self._conclude(outcome, now))
        finally:
            await self._loop.charge_regardless(ticket.store)

    def _draft(self) -> str:
        return self._brief.check(self._loop.text_so_far, partial=True).text

    def _conclude(self, outcome: Outcome, now: datetime) -> None:
        self._ticket.finish(now)
        self._loop.charge()
        turn, transcript = self._turn.later(now), self._loop.transcript
        if turn is None:
            return
        if isinstance(outcome, Reply) and not outcome.text and not transcript.actions:
            outcome = ModelError("sent an empty answer")
        if isinstance(outcome, ModelError) and not transcript.actions:
            is_blind = self._opened.photos and isinstance(outcome, RequestRefusedError)
            self._unanswered.explain(turn, CANNOT_SEE if is_blind else _cannot_chat(turn, str(outcome)))
            return
        agent = agents.get(self._agent)
        is_forgotten = turn.person.forgettings != self._turn.person.forgettings or agent.id != self._agent
        noticed = None if is_forgotten else consenting.notice(turn, agent, self._last_reply)
        may_keep = self._has_stated or (noticed is not None and noticed.is_answered)
        answer, promised = self._word_answer(turn, outcome, may_keep=may_keep)
        if answer:
            cards.move_on(turn.place, turn.person, sparing_answers=True)  # past any that came while the model thought
            turn.say(f"{answer}\n\n_Answered by {escape(agent.name)}._" if self._override else answer)
        if self._override:
            shortcuts.note_answer(turn, self._override, answer)
        if noticed is not None:
            noticed.follow_up(turn, announce=promised)
        if is_forgotten:
            return
        noticing.observe(turn, agent, transcript, self._brief.toolbox.find)
        last_word = {"role": "assistant", "content": answer or framing.NO_REPLY}
        history.remember(
            turn.caller,
            self._agent,
            [self._question, *self._brief.exposure.for_history(transcript, answer), last_word],
            now,
            self._files,
            briefly=schemas.keeps_briefly(agent),
        )
        if self._waiting and any(
            fact.deed and fact.title == self._waiting.face.about for fact in transcript.facts([], turn.zone)
        ):
            cards.close(self._waiting.card)  # the model has seen to it
        if turn.said and not (transcript.actions or turn.said.forwarded or turn.said.quote or turn.said.attachments):
            proposals.consider(turn, [turn.said.text, *self._earlier])

    def _word_answer(self, turn: Turn, outcome: Outcome, *, may_keep: bool) -> tuple[str, bool]:
        """Also whether the model said that it would remember. With `may_keep`, Troth's own word on that follows."""
        transcript = self._loop.transcript
        correction = self._brief.correction
        if isinstance(outcome, ModelError):
            return f"I couldn't finish, as the model {escape(str(outcome))}. {correction}", False
        if outcome is Halt.TOOL:
            return "", False
        if isinstance(outcome, Halt):
            scope = turn.meter.reached() if outcome is Halt.CAP else None
            return f"{usage.capped(turn, scope) if scope else STOPPED} {correction}", False
        verdict = self._brief.check(outcome.text)
        parts = [verdict.text.strip()]
        if (verdict.withheld and not (may_keep and verdict.only_keeping)) or transcript.fell_short:
            parts += [correction, ASK_FOR_STAFF * (turn.person.role == Role.GUEST)]
        elif self._unanswered.wants_action and not transcript.actions:
            parts.append(NOT_YET)
        if self._waiting and not self._waiting.card.passed and not transcript.actions:
            parts.append(f"_I'm still waiting for your answer about {quoted(self._waiting.face.about, 60)}._")
        parts += [self._not_an_answer * (not transcript.actions), *self._brief.cautions, *self._opened.problems]
        if outcome.cut_short:
            parts.append("_The answer was cut short._")
        return "\n\n".join(filter(None, parts)), verdict.only_keeping


def _cannot_chat(turn: Turn, why: str) -> str:
    if turn.person.role == Role.GUEST:  # why is the owner's business
        return "I can't chat just now. Reminders still work, and you can say “talk to a person”."
    return f"I can't chat because the model {escape(why)}, but /remind and the other commands still work."


def _word_question(turn: Turn, said: Said, waiting: cards.Press | None) -> Json:
    notes = []
    if turn.caller.in_group:
        notes.append(f"from {turn.person.name} in a group chat")
    notes += [f"with a {attachment.kind}" for attachment in said.attachments]
    if turn.opened and turn.opened.problems:
        notes.append("not all of which could be read")
    if waiting:
        notes.append(f"Troth is waiting for an answer about “{shorten(waiting.face.about, 100)}”")
    quote = _SECRET.sub("…", shorten(said.quote.text, _LONGEST_QUOTE)) if said.quote else ""
    return brief.with_heading(turn, framing.body_of(said, quote), *notes)
