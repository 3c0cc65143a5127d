"""Reflection: every six hours, and on Run now. It asks one model, and only when something is new."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import chain
from typing import Any

from bot.chat.capability import Capability, button
from bot.chat.turn import Install, Turn
from core.agent.model import ModelError, Reply, TooSlowError
from core.attention import activity
from core.learning import decisions, learners, monitorings, suggestions, switches
from core.learning.initiative import Starter
from core.learning.learners import Health
from core.learning.observations import Seen
from core.learning.reflection import conclusion, outlook, question, services
from core.learning.reflection.conclusion import Findings
from core.learning.reflection.question import Question
from core.people import accounts, admission, reach
from core.people.roles import Caller
from core.poller import Poller
from core.store import Topic
from core.text import counted
from models.learning import Learner

capability = Capability()


@dataclass(frozen=True)
class _Job:
    learner: str
    model: str
    question: Question
    asked_in: str | None
    standing: tuple[object, ...]


class Reflector(Poller[Learner, _Job]):
    topic = Topic.REFLECTION
    table = Learner
    width = 4

    def __init__(self, install: Install) -> None:
        super().__init__(install.store, install.clock)
        self._install = install

    def begin(self, row: Learner, now: datetime) -> _Job | None:
        person, pool, asked_in = row.person, self._install.models, row.asked_in
        row.change(next_at=now + learners.EVERY, asked_in=None)
        if not (switches.is_active(person) and admission.has_access(person, self._install.channels)):
            return None
        turn, model = self._turn(row, asked_in, now), switches.model_of(person, pool)
        titles = outlook.observe(person, turn.zone, now) if model else {}
        suggestions.prune(person, now)
        monitorings.review(person, now)
        seen = question.evidence(turn.caller, now)
        is_due = any(one.is_new for one in seen) and (asked_in is not None or question.is_worth_asking(seen))
        if model and not is_due:
            _end(turn, row, Health.IDLE, Findings(), asked_in)
        elif model is None or turn.meter.reached():
            _end(turn, row, Health.UNAVAILABLE, Findings(), asked_in)
        elif asked_in is not None or not _has_given_up(row, seen):
            is_local = switches.stays_here(pool.settings_for(model))
            asked = question.compose(turn.caller, seen, titles if is_local else None, now.astimezone(turn.zone))
            return _Job(row.id, model, asked, asked_in, _standing(turn))
        return None

    async def work(self, job: _Job) -> None:
        replies = list[Reply]()
        try:
            model = await self._install.models.get(job.model)
            reply = await model.reply(job.question.messages, watch=replies.append, retry=False)
            outcome: dict[str, list[Any]] | Health = conclusion.read(reply.text)
        except ModelError as error:
            is_away = error.passing and not isinstance(error, TooSlowError) and not any(one.size for one in replies)
            outcome = Health.UNAVAILABLE if is_away else Health.FAILED
        finally:
            await self.store.run(partial(self._charge, job, replies))
        await self.store.run(partial(self._conclude, job, outcome))

    def _charge(self, job: _Job, replies: list[Reply]) -> None:
        if row := Learner.get_or_none(Learner.id == job.learner):
            for reply in replies:
                self._install.meter(row.person, self.clock.now()).charge(reply.spend)

    def _conclude(self, job: _Job, outcome: dict[str, list[Any]] | Health) -> None:
        row = Learner.get_or_none(Learner.id == job.learner)
        if row is None or not admission.has_access(row.person, self._install.channels):
            return
        turn = self._turn(row, job.asked_in, self.clock.now())
        if _standing(turn) != job.standing:
            if job.asked_in:
                turn.say("Your memory or its settings changed while I reflected, so I've kept nothing from that.")
        elif isinstance(outcome, Health):
            _end(turn, row, outcome, Findings(), job.asked_in)
        else:
            found = conclusion.draw(turn.caller, job.question, outcome, turn.now.astimezone(turn.zone))
            _end(turn, row, Health.HEALTHY, found, job.asked_in)

    def _turn(self, row: Learner, chat: str | None, now: datetime) -> Turn:
        asked_in = next((place for place in accounts.direct_places(row.person) if place.chat.id == chat), None)
        place = asked_in or reach.best(row.person, self._install.channels, now)
        return Turn(self._install, Caller(row.person, place), now, is_watched=True)


capability.workers += [Reflector, lambda one: Starter(one.store, one.clock, one.channels, one.default_zone)]


@capability.action("learn.run")
def run_now(turn: Turn) -> None:
    learners.run_now(turn.person, turn.place.chat.id, turn.install.models, turn.now)
    turn.say("I'm looking back over what is new.")


def _standing(turn: Turn) -> tuple[object, ...]:
    """If any of this changes while the model thinks, its answer is not used."""
    person = turn.person
    model = switches.model_of(person, turn.install.models)
    return person.id, person.forgettings, switches.is_active(person), model, switches.SOURCES.get(person)


def _has_given_up(row: Learner, seen: list[Seen]) -> bool:
    return row.failures >= learners.MOST_FAILURES and row.tried_at is not None and seen[-1].at <= row.tried_at


def _end(turn: Turn, row: Learner, health: Health, found: Findings, asked_in: str | None) -> None:
    """Someone who asked for it gets its offers at once. Otherwise they wait at the gate."""
    was, local = row.health, turn.now.astimezone(turn.zone)
    learners.note(row, health, turn.now)
    served = services.discover(turn.caller, turn.now) if health in (Health.HEALTHY, Health.IDLE) else ()
    made = suggestions.make(turn.caller, chain(found.proposals, served), local, pings=asked_in is None)
    summary = health.meaning
    if health is Health.HEALTHY:
        effects = ", ".join(f"{number} {effect}" for effect, number in found.effects.items() if number)
        summary = f"Reflected on {counted(found.read, 'new observation')}. Facts: {effects or 'no change'}."
    summary += f" Offers: {len(made)}." * bool(made) + f" Proposals not borne out: {found.refused}." * bool(
        found.refused
    )
    if made or health is Health.HEALTHY or (health is not Health.IDLE and health != was):
        decisions.record(turn.person, summary, turn.now)
    if asked_in:
        turn.say(summary + " /learn facts shows them." * bool(found.effects.total()))
        for one in made:
            why = button("Why this appeared", "activity.why", update=one.id).kept()
            turn.say(activity.update_of(one).text, activity.face_of(one, why), about=turn.person)
            activity.mark_told(one)
