"""`troth when`: shows how the grammar reads a phrase, through the same `read` that chat uses."""

import asyncio
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from heapq import merge
from itertools import groupby, islice
from typing import Any
from zoneinfo import ZoneInfo

from core.schedule.grammar import Choice, Plan, Question, Reading, Unclear, read, read_time
from core.schedule.planner import Planner, PlannerError, Runtime, RuntimeKind
from core.schedule.timing import Schedule, moment_text

Propose = Callable[[str, datetime], Plan | None]
_SHOWN = 5
_EXAMPLE = 'troth when "remind me Friday at 3pm to call the bank"'


def run(text: str | None, jsonl: bool, zone: ZoneInfo, plan_model: str | None = None) -> int:
    """Returns the exit status: 2 for wrong use, 1 if a line of input was bad or the plan model can't be used."""
    if jsonl == (text is not None):
        print(f"Give either a phrase or --jsonl, as in: {_EXAMPLE}", file=sys.stderr)
        return 2
    try:
        with _planner(plan_model) as propose:
            if text is None:
                return _answer_lines(sys.stdin.buffer, zone, propose)
            print(account(text, datetime.now(zone), propose))
    except PlannerError as error:
        print(f"troth when: {error}", file=sys.stderr)
        return 1
    return 0


@contextmanager
def _planner(model: str | None) -> Iterator[Propose | None]:
    if model is None:
        yield None
        return
    planner, runtime = Planner(), Runtime(RuntimeKind.BUILT_IN, model)
    with asyncio.Runner() as loop:
        try:
            loop.run(planner.prepare(runtime))
            yield lambda text, now: loop.run(planner.propose(text, now, runtime))
        finally:
            loop.run(planner.close())


def _proposal(readings: Sequence[Reading], text: str, now: datetime, propose: Propose | None) -> Plan | None:
    return propose(text, now) if propose and any(isinstance(reading, Unclear) for reading in readings) else None


def account(text: str, now: datetime, propose: Propose | None = None) -> str:
    """What would come of sending `text` at `now`, in words."""
    if readings := read(text, now):
        if proposal := _proposal(readings, text, now, propose):
            return "\n".join(
                ["The plan model's reading, which Troth would ask you to confirm:", *_describe(proposal, now)]
            )
        return "\n\n".join("\n".join(_describe(reading, now)) for reading in readings)
    if time := read_time(text, now):
        return "\n".join(_describe(time, now))
    return f"That isn't a scheduling request that the grammar knows. Try: {_EXAMPLE}"


def _describe(reading: Reading, now: datetime) -> Iterator[str]:
    yield f"{'Task' if reading.task else 'Reminder'}: {reading.title}" if reading.title else "A time, with no request."
    match reading:
        case Plan(schedule=schedule):
            yield from _describe_schedule(schedule, now)
        case Choice(options=options):
            for number, schedule in enumerate(options, 1):
                yield f"Reading {number} of {len(options)}:"
                yield from (f"  {line}" for line in _describe_schedule(schedule, now))
        case Question(text=question):
            yield f"Troth would ask: {question}"
        case Unclear():
            yield "The grammar can't explain all of its time words, so Troth would ask the model, or you."


def _describe_schedule(schedule: Schedule, now: datetime) -> Iterator[str]:
    zone = ZoneInfo(str(now.tzinfo))
    if schedule.repeats:
        yield f"Repeats: {schedule.describe()}"
    for index, moment in enumerate(islice(schedule.upcoming(now), _SHOWN)):
        yield f"Then: {moment_text(moment, zone, now)}" if index else f"When: {moment_text(moment, zone, now)} ({zone})"


def _answer_lines(lines: Iterable[bytes], zone: ZoneInfo, propose: Propose | None) -> int:
    status = 0
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            case_id, text, now = _case(line, zone)
        except ValueError as error:
            print(f"troth when: line {number}: {error}", file=sys.stderr)
            status = 1
        else:
            readings = read(text, now)
            proposal = _proposal(readings, text, now, propose)
            answer = _answer([proposal], now) | {"proposed": True} if proposal else _answer(readings, now)
            print(json.dumps({"id": case_id, **answer}), flush=True)
    return status


def _case(line: bytes, zone: ZoneInfo) -> tuple[Any, str, datetime]:
    """A line's id, text and moment. Without "tz" and "now" it is read in the default zone, at present."""
    try:
        case = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not JSON ({error})") from None
    if not isinstance(case, dict) or not isinstance(case.get("text"), str):
        raise ValueError('expected an object with a "text" string')
    try:
        zone = ZoneInfo(case.get("tz", zone.key))
    except (LookupError, OSError, TypeError, ValueError):
        raise ValueError(f'"tz" must be a zone such as Europe/London, not {case["tz"]!r}') from None
    try:
        now = datetime.fromisoformat(case["now"]) if "now" in case else datetime.now(zone)
    except (TypeError, ValueError):
        raise ValueError(f'"now" must be a time such as 2027-01-05T15:00:00, not {case["now"]!r}') from None
    if not 1970 <= now.year <= 9000:
        raise ValueError(f'"now" must be in the years 1970 to 9000, not {now.year}')
    return case.get("id"), case["text"], now.astimezone(zone) if now.tzinfo else now.replace(tzinfo=zone)


def _answer(readings: Sequence[Reading], now: datetime) -> dict[str, Any]:
    """Several requests in one message count as one series, and as a question if any of them is."""
    plans = [reading for reading in readings if isinstance(reading, Plan)]
    title = "; ".join(dict.fromkeys(reading.title for reading in readings))
    if not readings or len(plans) < len(readings):
        return {"kind": "ask" if readings else "none", "next": [], "title": title}
    moments = (moment for moment, _ in groupby(merge(*(plan.schedule.upcoming(now) for plan in plans))))
    upcoming = [moment.astimezone(now.tzinfo).isoformat() for moment in islice(moments, _SHOWN)]
    return {"kind": "once" if len(upcoming) == 1 else "recurring", "next": upcoming, "title": title}
