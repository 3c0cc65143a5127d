"""The account of an import: every file, every job, and what became of the memory."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from core.importing.found import Found, Job
from core.importing.intake import Fate, Outcome
from core.importing.owners import OWNER, ZONE

_WHO = "A name or id from /people, or “me”."


def questions(outcomes: Sequence[Outcome]) -> list[str]:
    return list(dict.fromkeys(question for outcome in outcomes for question in outcome.questions))


def wording(question: str) -> tuple[str, str]:
    """The question, and the option that answers it."""
    if question == ZONE:
        return "Which time zone was the old assistant's machine in? Some jobs don't say.", "--timezone ZONE"
    if question == OWNER:
        return f"Who reviews the memory, and gets the jobs that name no person? {_WHO}", "--owner me"
    ask = f"Whose are the jobs for {question}, which has not joined Troth? {_WHO}"
    return ask, f"--chat {shlex.quote(f'{question}=me')}"


def lines(found: Found, jobs: Sequence[Outcome], entries: Sequence[Outcome], *, applied: bool) -> Iterator[str]:
    labels: dict[str, str] = {
        Fate.NEW: "imported" if applied else "to import",
        Fate.KNOWN: "imported before",
        Fate.WAITING: "waiting for an answer",
        Fate.SKIPPED: "skipped",
    }
    yield "Files"
    yield from (f"  {source.name}: {'; '.join(source.remarks)}" for source in found.sources)
    yield from ("", f"Jobs: {_tally(jobs, labels)}")
    for job, outcome in zip(found.jobs, jobs, strict=True):
        needs = " and ".join(wording(question)[1].split()[0] for question in outcome.questions)
        yield f"  {job.name}: {': '.join(filter(None, [labels[outcome.fate], outcome.detail or needs]))}"
        yield from (f"      {remark}" for remark in (_remarks(job) if outcome.fate == Fate.NEW else ()))
    yield from ("", f"Memory: {_tally(entries, labels)}")
    for (fate, detail), count in Counter((one.fate, one.detail) for one in entries if one.detail).items():
        yield f"  {count:,} {labels[fate]}: {detail}"
    for question in questions([*jobs, *entries]):
        ask, option = wording(question)
        yield from ("", ask, f"  Answer with {option}")
    yield ""
    if not applied:
        yield "This was a preview, and nothing was changed. Add --apply to import."
        return
    if any(one.fate == Fate.NEW for one in jobs):
        yield "The jobs are paused, so that nothing comes twice. Stop the old assistant, then send in chat:"
        yield "  /imported resume       to resume yours; each person resumes their own"
        yield "  /imported reminder 3   to turn task #3 into a plain reminder, which needs no model"
    if any(one.fate == Fate.NEW for one in entries):
        yield "The memory is unconfirmed, and no model sees it. In chat, /imported review keeps or discards it."
    if all(one.fate != Fate.NEW for one in (*jobs, *entries)):
        yield "Nothing was added."


def _tally(outcomes: Sequence[Outcome], labels: dict[str, str]) -> str:
    counts = Counter(outcome.fate for outcome in outcomes)
    parts = (f"{counts[fate]:,} {label}" for fate, label in labels.items() if counts[fate])
    return ", ".join([f"{len(outcomes):,} found", *parts])


def _remarks(job: Job) -> list[str]:
    return [
        *["it was switched off, so resuming all will leave it paused"] * (not job.was_on),
        *["its results go to /runs only"] * job.is_quiet,
        *job.remarks,
    ]
