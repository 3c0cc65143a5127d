"""One import, or its preview. Both take the same steps, and only the last, which writes, is left out of a preview."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from zoneinfo import ZoneInfo

from core.errors import Refusal
from core.importing import jobs, staging, timing
from core.importing.found import Entry, Job
from core.importing.owners import ZONE, Answers, Unanswered
from core.people.roles import Caller
from core.schedule import tasks
from core.schedule.timing import Schedule, moment_text, zone_text
from core.store import savepoint
from core.text import listed, shorten
from models.importing import ImportedJob


class Fate(StrEnum):
    NEW = "new"
    KNOWN = "known"
    SKIPPED = "skipped"
    WAITING = "waiting"  # for an answer


@dataclass(frozen=True)
class Outcome:
    fate: str
    detail: str = ""
    questions: Sequence[str] = ()


@dataclass
class Intake:
    """Give it a few jobs or entries in each transaction. What is in already is not brought in again."""

    peer: str
    answers: Answers
    zone: ZoneInfo | None  # for the jobs that have none
    default_zone: ZoneInfo
    applies: bool
    again: bool  # bring back what was deleted or discarded since an earlier import
    receivers: dict[str, Caller] = field(default_factory=dict)  # by owner
    _planned: Counter[str] = field(default_factory=Counter)  # jobs that a preview has not written, by owner
    _seen: set[str] = field(default_factory=set)
    _unwritten: int = 0  # entries

    def take_jobs(self, some: Sequence[Job], now: datetime) -> list[Outcome]:
        outcomes = []
        for job in some:
            try:
                with savepoint():
                    outcomes.append(self._take(job, now))
            except Refusal as refusal:
                outcomes.append(Outcome(Fate.SKIPPED, str(refusal)))
            except Unanswered as unanswered:
                outcomes.append(Outcome(Fate.WAITING, questions=unanswered.questions))
        return outcomes

    def take_entries(self, some: Sequence[Entry], now: datetime) -> list[Outcome]:
        try:
            caller = self.answers.reviewer()
        except Unanswered as unanswered:
            return [Outcome(Fate.WAITING, questions=unanswered.questions)] * len(some)
        person, digests = caller.person, [staging.fingerprint(entry) for entry in some]
        if person.memory_paused:
            return [Outcome(Fate.SKIPPED, f"{person.name} has paused remembering, and /resume ends that")] * len(some)
        known, room = staging.known(person, digests, again=self.again), staging.MOST - staging.count(person)
        outcomes, new = [], list[Entry]()
        for entry, digest in zip(some, digests, strict=True):
            if digest in self._seen:
                outcomes.append(Outcome(Fate.SKIPPED, "said before, in the same words"))
            elif digest in known:
                outcomes.append(Outcome(Fate.KNOWN))
            elif len(new) + self._unwritten >= room:
                outcomes.append(Outcome(Fate.SKIPPED, f"{staging.MOST:,} are waiting for review, which is the most"))
            else:
                new.append(entry)
                outcomes.append(Outcome(Fate.NEW, f"for {person.name} to review"))
            self._seen.add(digest)
        if not self.applies:
            self._unwritten += len(new)
        elif new:
            staging.stage(person, self.peer, new, now)
            self.receivers.setdefault(person.id, caller)
        return outcomes

    def _take(self, job: Job, now: datetime) -> Outcome:
        if job.skipped:
            raise Refusal(job.skipped)
        if (mark := jobs.earlier(self.peer, job)) and not (self.again and jobs.is_gone(mark)):
            gone = "since deleted or finished; --again brings it back"
            return Outcome(Fate.KNOWN, gone if jobs.is_gone(mark) else self._difference(job, mark, now))
        caller, schedule = self._settle(job, now)
        owner = caller.owner.id
        if tasks.in_state(caller, *tasks.LIVE).count() + self._planned[owner] >= tasks.MOST:
            raise Refusal(f"its owner has {tasks.MOST:,} reminders and tasks, which is the most")
        what = "reminder" if job.is_reminder else "task"
        if self.applies:
            what += f" #{jobs.bring_in(caller, self.peer, job, schedule, now).number}"
            self.receivers.setdefault(owner, caller)
        else:
            self._planned[owner] += 1
        whom = f"the group {job.chat}" if caller.in_group else caller.person.name
        return Outcome(Fate.NEW, f"{what} for {whom}, {_when(schedule, now)}")

    def _difference(self, job: Job, mark: ImportedJob, now: datetime) -> str:
        """Either side may have been changed since, so the task is left as it is."""
        task, news = mark.task, ["is switched off"] * (mark.was_on and not job.was_on)
        assert task is not None
        ours = tasks.schedule_of(task)
        if not job.words.endswith(task.title):  # a plain reminder has lost its opening
            news.append(f"says “{shorten(job.words, 200)}”")
        with suppress(Refusal):
            theirs = timing.schedule_of(job, timing.zone_of(job, self.zone, ours.zone) or ours.zone, now)
            if _when(theirs, now) != _when(ours, now) and job.times_left is None:
                news.append(f"is for {_when(theirs, now)}")
        fix = f"To take that, delete #{task.number} and import with --again"
        return f"as #{task.number}, but in the file it {listed(news)}. {fix}" if news else ""

    def _settle(self, job: Job, now: datetime) -> tuple[Caller, Schedule]:
        """Both questions are put at once, and neither for a job that is overdue anyway."""
        caller, questions = None, []
        try:
            caller = self.answers.for_job(job)
        except Unanswered as unanswered:
            questions = unanswered.questions
        own = caller.person.zone_or(self.default_zone) if caller else self.default_zone
        if (zone := timing.zone_of(job, self.zone, own)) is None:
            raise Unanswered(*questions, ZONE)
        schedule = timing.schedule_of(job, zone, now)
        if caller is None:
            raise Unanswered(*questions)
        return caller, schedule


def _when(schedule: Schedule, now: datetime) -> str:
    when = schedule.describe() or moment_text(schedule.after(now) or now, schedule.zone, now)
    return when + f" ({zone_text(schedule.zone)})" * (not schedule.pinned)
