"""Checking a lead: the same reading again, and then the person's reflection model."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import TypeVar

from bot.chat.handoff import Deferred
from bot.chat.turn import Install, Turn, quoted
from core.agent.model import ModelError, Reply
from core.agent.tools import Result
from core.attention import activity
from core.attention.activity import Mode, Update
from core.delivery.markdown import escape, prose
from core.errors import Refusal
from core.leads import judging, leads
from core.leads.judging import Finding
from core.leads.leads import Quest
from core.learning import switches
from core.people import admission, reach
from core.people.roles import Caller
from core.poller import Poller
from core.schedule.timing import date_text
from core.store import Topic, announce
from core.text import shorten
from models.attention import Lead
from models.keys import keyring

T = TypeVar("T")
_AFTER_TROUBLE = timedelta(hours=3)


@dataclass(frozen=True)
class _Check:
    lead: str
    quest: Quest


class _EndedError(Exception):
    """The lead was dismissed or stopped meanwhile."""


def _take(step: Callable[[Turn], Result], turn: Turn, _: Lead) -> Result:
    return step(turn)


class Checker(Poller[Lead, _Check]):
    topic = Topic.LEADS
    table = Lead
    width = 8

    def __init__(self, install: Install) -> None:
        super().__init__(install.store, install.clock)
        self._install = install

    def begin(self, row: Lead, now: datetime) -> _Check | None:
        """A check counts only once it has been made, so one that fails, or that Troth dies in, is tried again."""
        if not admission.has_access(row.person, self._install.channels):
            row.delete_instance()
        elif switches.model_of(row.person, self._install.models) is None:
            self._give_up(row, "There is no model to judge it.", now)
        else:
            row.change(next_at=now + min(_AFTER_TROUBLE, timedelta(hours=row.hours)))
            return _Check(row.id, leads.quest_of(row))
        return None

    async def work(self, job: _Check) -> None:
        try:
            try:
                shown = judging.excerpt(job.quest, await self._read(job))
                found = await self._judge(job, shown)
            except (Refusal, ModelError) as error:
                why = f"The model {error}." if isinstance(error, ModelError) else str(error)
                await self._with(job, partial(self._put_off, why))
            else:
                await self._with(job, partial(self._conclude, shown, found))
        except _EndedError:
            pass

    async def _read(self, job: _Check) -> str:
        def call(turn: Turn) -> Result:
            offer = turn.install.face.offer(turn, job.quest.tool)
            if not offer.repeatable:
                raise Refusal(f"{job.quest.tool} is no longer approved as read-only.")
            return offer.run(turn, **job.quest.arguments)

        step: Callable[[Turn], Result] = call
        while True:
            try:
                return (await self._with(job, partial(_take, step))).text
            except Deferred as deferred:
                step = await deferred.wait(again=step)

    async def _judge(self, job: _Check, shown: str) -> Finding | None:
        def choose(turn: Turn, lead: Lead) -> str | None:
            if lead.seen == keyring.digest(shown):
                return None
            if turn.meter.reached():
                raise Refusal("The spending cap was reached.")
            return switches.model_of(turn.person, turn.install.models)

        model, replies = await self._with(job, choose), list[Reply]()
        if model is None:
            return None
        meter = await self._with(job, lambda turn, _: turn.meter)
        try:
            judge = await self._install.models.get(model)
            reply = await judge.reply(judging.question(job.quest, shown), watch=replies.append, retry=False)
        finally:
            for spent in replies:
                await self.store.run(partial(meter.charge, spent.spend))
        return judging.finding(reply.text, shown)

    def _conclude(self, shown: str, found: Finding | None, turn: Turn, lead: Lead) -> None:
        if found is not None:
            text = f"🔎 You asked: {quoted(leads.quest_of(lead).asked, 100)}\n\n{escape(found.answer)}"
            self._report(lead, found.answer, f"{text}\n\n_The source says: {quoted(found.quote)}_", turn.now)
        elif lead.checks + 1 >= leads.CHECKS:
            lead.delete_instance()
        else:
            next_at = turn.now + timedelta(hours=lead.hours)
            lead.change(checks=lead.checks + 1, seen=keyring.digest(shown), next_at=next_at)
            announce(Topic.LEADS)

    def _put_off(self, why: str, turn: Turn, lead: Lead) -> None:
        if leads.is_overdue(lead, turn.now):
            self._give_up(lead, why, turn.now)

    def _give_up(self, lead: Lead, why: str, now: datetime) -> None:
        """Silence would be taken for "still not yet"."""
        asked = shorten(leads.quest_of(lead).asked, 100)
        text = f"I couldn't finish checking on {quoted(asked)}, and have stopped. {prose(why)}"
        self._report(lead, f"I couldn't finish checking on “{asked}”", text, now)

    def _report(self, lead: Lead, headline: str, text: str, now: datetime) -> None:
        quest, day = leads.quest_of(lead), lead.created_at.astimezone(self._turn(lead, now).zone).date()
        why = (
            f"On {date_text(day, with_year=False)} you asked “{shorten(quest.asked, 100)}”, and I said I'd check back."
        )
        activity.record(lead.person, lead.id, Update(headline, text, Mode.FOLLOW_UP, why, chat=quest.chat), now)
        lead.change(next_at=None)

    async def _with(self, job: _Check, work: Callable[[Turn, Lead], T]) -> T:
        def afresh() -> T:
            lead = Lead.get_or_none(Lead.id == job.lead)
            if lead is None:
                raise _EndedError
            return work(self._turn(lead, self.clock.now()), lead)

        return await self.store.run(afresh)

    def _turn(self, lead: Lead, now: datetime) -> Turn:
        return Turn(self._install, Caller(lead.person, reach.best(lead.person, self._install.channels, now)), now)
