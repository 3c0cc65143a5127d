"""Hermes: jobs in JSON, with the zone in the settings; memory as entries between section signs."""

import io
import os
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import yaml
from dotenv import dotenv_values

from core.errors import Refusal
from core.importing import files
from core.importing.found import Job
from core.importing.record import Record
from core.importing.survey import COMMANDS, LARGEST_MEMORY, Survey, named, set_chat, set_cron, set_interval, unknown

TITLE = "Hermes"
_ZONE = "HERMES_TIMEZONE"
_LEFT_BEHIND = {
    "its skills stay behind": ("skills", "skill"),
    "it uses the agent's model, not its own": ("model", "provider", "base_url"),
    "it no longer sees other jobs' results": ("context_from",),
    "it has no working folder": ("workdir",),
}


def read_folder(survey: Survey, path: Path) -> None:
    if path.name in ("cron", "memories"):
        survey.root = path = path.parent
    for home in (path, *sorted(filter(Path.is_dir, path.glob("profiles/*")))):
        if (home / "cron/jobs.json").exists():
            _read_jobs(survey, home / "cron/jobs.json")
        for memory in named(home / "memories", "user.md", "memory.md"):
            _read_memory(survey, memory)
        for persona in named(home, "soul.md"):
            survey.add_instructions(persona)
        if (home / "state.db").exists():
            survey.mention(home / "state.db", "left out: conversations")


def read_file(survey: Survey, path: Path) -> None:
    (_read_memory if path.suffix.lower() == ".md" else _read_jobs)(survey, path)


def _read_jobs(survey: Survey, path: Path) -> None:
    home = path.parent.parent
    zone = os.environ.get(_ZONE, "")
    if path.parent.name == "cron":
        zone = survey.settings(home / ".env", _variables, _ZONE)[0] or zone
        zone = zone or survey.settings(home / "config.yaml", _yaml, "timezone")[0]
    with survey.reading(path) as source:
        survey.add_jobs(source, files.jobs_in(path), partial(_fill, zone))


def _variables(text: str) -> Any:
    return dotenv_values(stream=io.StringIO(text), interpolate=False)


def _yaml(text: str) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise ValueError from error


def _read_memory(survey: Survey, path: Path) -> None:
    with survey.reading(path) as source:
        survey.add_entries(source, _entries(files.text_of(path, LARGEST_MEMORY)), Counter())


def _entries(text: str) -> Iterator[tuple[int, str, str]]:
    for is_divider, run in groupby(enumerate(text.split("\n"), start=1), key=lambda line: line[1].strip() == "§"):
        if not is_divider and (lines := [(number, line.rstrip()) for number, line in run if line.strip()]):
            yield lines[0][0], "", "\n".join(line for _, line in lines)


def _fill(zone: str, job: Job, record: Record) -> None:
    if record.get("script") or record.get("monitor_script") or record.get("no_agent"):
        raise Refusal(COMMANDS)
    if record.get("monitor_url"):
        raise Refusal("it watches a page; ask Troth to watch that, or see /watches")
    schedule, repeat, state = record.part("schedule"), record.part("repeat"), record.text("state").lower()
    if times := repeat.number("times"):
        job.times_left = int(times - (repeat.number("completed") or 0))
    if state == "completed" or (job.times_left is not None and job.times_left < 1):
        raise Refusal("it has already run its course")
    job.words, job.was_on = record.text("prompt"), job.was_on and state != "paused"
    job.likely_zone, job.expected_at = zone, record.hint("next_run_at")
    match kind := schedule.text("kind").lower():
        case "once":
            job.at = schedule.time("run_at")
            if not job.at:
                raise Refusal("its schedule has no time")
        case "interval":
            anchors = map(record.hint, ("next_run_at", "last_run_at", "created_at"))
            set_interval(job, (schedule.number("minutes") or 0) * 60, *anchors)
        case "cron":
            set_cron(job, schedule.text("expr"), seconds_first=False)
        case _:
            raise unknown("schedule", kind, TITLE)
    _deliver(job, record)
    job.remarks += (remark for remark, names in _LEFT_BEHIND.items() if any(map(record.get, names)))


def _deliver(job: Job, record: Record) -> None:
    given, origin = record.get("deliver"), record.part("origin")
    first, *others = map(str, given) if given and isinstance(given, list) else str(given or "origin").split(",")
    channel, _, rest = first.strip().partition(":")
    job.is_quiet = channel == "local" and not others
    job.remarks += ["it goes to the first of its chats only"] * bool(others)
    if channel == "origin":
        set_chat(job, origin.text("platform"), origin.text("chat_id"), origin.text("thread_id"))
    else:
        set_chat(job, channel, *rest.split(":")[:2])
