"""What every peer's reader shares: finding files, and accounting for each of them and for all that is in them."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from core.errors import Refusal
from core.importing import cron, files, markdown
from core.importing.found import Entry, Found, Job, Source
from core.importing.record import Record, tidy, without_controls
from core.notes import notes
from core.redaction import without_secrets
from core.schedule import tasks
from core.text import counted

LARGEST_SETTINGS = 256 * 1024
LARGEST_MEMORY = 2**20
MOST_ENTRIES = notes.MOST
MOST_CHARACTERS = 4_000_000
COMMANDS = "it runs a script or command, and those are never carried over"
_INSTRUCTIONS = ("soul.md", "identity.md", "agents.md", "tools.md", "heartbeat.md")
Fill = Callable[[Job, Record], None]


class Survey:
    def __init__(self, root: Path, progress: Callable[[str], None]) -> None:
        self.root = root
        self.found = Found()
        self._progress = progress
        self._words: dict[str, str] = {}  # of each job so far, by identity
        self._characters = 0

    def mention(self, path: Path, remark: str) -> None:
        self.found.sources.append(Source(self._name(path), [remark]))

    @contextmanager
    def reading(self, path: Path) -> Iterator[Source]:
        """A file that can't be read is accounted for, and the others are read all the same."""
        self.found.sources.append(source := Source(self._name(path)))
        self._progress(f"Reading {source.name}")
        try:
            yield source
        except (Refusal, OSError, RecursionError) as error:
            why = files.TOO_DEEP if isinstance(error, RecursionError) else getattr(error, "strerror", error)
            source.remarks, source.has_failed = [f"NOT READ: {why}"], True

    def settings(self, path: Path, parse: Callable[[str], Any], *wanted: str) -> list[str]:
        """Only the values at these dotted paths, since the rest has keys and tokens in it."""
        values = [""] * len(wanted)
        if path.exists():
            with self.reading(path) as source:
                try:
                    whole = Record(parse(files.text_of(path, LARGEST_SETTINGS)))
                except ValueError:  # its message might quote a secret
                    raise Refusal("its syntax is wrong") from None
                for index, name in enumerate(wanted):
                    *parents, last = name.split(".")
                    record = whole
                    for parent in parents:
                        record = record.part(parent)
                    values[index] = record.text(last)
                source.remarks.append(f"settings; time zone {values[0][:60] or 'not set'}")
        return values

    def add_jobs(self, source: Source, raws: Iterable[Any], fill: Fill) -> None:
        """A raw job may be a `Refusal`, for one that could not even be parsed."""
        count = 0
        for count, raw in enumerate(raws, start=1):
            if len(self.found.jobs) >= files.MOST_JOBS:
                raise Refusal(f"from job {count:,} on, as one import takes {files.MOST_JOBS:,} jobs")
            self.found.jobs.append(job := Job(f"job {count} of {source.name}"))
            try:
                if isinstance(raw, Refusal):
                    raise raw
                if not raw:
                    raise Refusal("it is empty")
                self._fill(job, Record(raw), fill)
            except Refusal as refusal:
                job.skipped, job.words, job.remarks = str(refusal), "", []
        source.remarks.append(counted(count, "job"))

    def add_entries(self, source: Source, read: Iterable[tuple[int, str, str]], left_out: Counter[str]) -> None:
        """Each is a line, a day and its words."""
        before, hidden = len(self.found.entries), 0
        for line, day, words in read:
            if len(self.found.entries) >= MOST_ENTRIES or self._characters > MOST_CHARACTERS:
                left_out["past the limit of one import (give this file as the path)"] += 1
                continue
            safe = without_secrets(words := tidy(words))
            hidden += safe != words
            self._characters += len(safe)
            pieces = textwrap.wrap(safe, notes.LONGEST) if len(safe) > notes.LONGEST else filter(None, [safe])
            self.found.entries += (Entry(piece, source.name, line, day) for piece in pieces)
        count = len(self.found.entries) - before
        source.remarks.append(counted(count, "entry", "entries"))
        source.remarks += [f"secrets taken out of {hidden:,}"] * bool(hidden)
        source.remarks += (f"{number:,} left out as {why}" for why, number in left_out.items() if number)

    def add_markdown(self, path: Path) -> None:
        if path.name.lower() in _INSTRUCTIONS:
            self.add_instructions(path)
            return
        with self.reading(path) as source:
            left_out, dated = Counter[str](), re.match(r"\d{4}-\d\d-\d\d", path.name)
            text = without_controls(files.text_of(path, LARGEST_MEMORY))
            read = markdown.entries(text, left_out, is_form=path.name.lower() == "user.md")
            self.add_entries(source, ((line, dated[0] if dated else "", words) for line, words in read), left_out)

    def add_instructions(self, path: Path) -> None:
        schedules = "; set any schedules in it anew" * (path.name.lower() == "heartbeat.md")
        self.mention(path, f"left out: instructions, not facts{schedules}")

    def add_workspace(self, folder: Path, without: str = "") -> None:
        """What was distilled comes first, then the daily notes from the newest back."""
        for path in named(folder, "user.md", "memory.md", *_INSTRUCTIONS):
            self.add_markdown(path)
        below = sorted((folder / "memory").rglob("*.[mM][dD]"), reverse=True)
        for path in sorted(below, key=lambda path: path.name.lower() != "memory.md"):
            if path.name != without and not any(part.startswith(".") for part in path.relative_to(folder).parts):
                self.add_markdown(path)

    def workspaces(self, home: Path, configured: str) -> list[Path]:
        """Only those inside `home`: it may be a copy, whose settings point at another installation."""
        name = re.split(r"[/\\]", configured.rstrip("/\\"))[-1]
        inside = [
            one for one in sorted(home.iterdir()) if re.match(r"workspace(?:$|[-_])", one.name) or one.name == name
        ]
        if name and name not in (one.name for one in inside):
            self.found.sources.append(Source(configured, ["NOT READ: this workspace is elsewhere; import it too"]))
        return list(filter(Path.is_dir, inside))

    def _fill(self, job: Job, record: Record, fill: Fill) -> None:
        job.name = " ".join(without_secrets((record.text("name") or record.text("id"))[:500]).split())[:60] or job.name
        job.was_on = not record.is_off("enabled")
        fill(job, record)
        if not job.words:
            raise Refusal("it has no message or prompt; is this another assistant's file?")
        if len(job.words) <= tasks.LONGEST_TITLE and (safe := without_secrets(job.words)) != job.words:
            job.words = safe
            job.remarks.append(f"what looked like a secret was taken out, which leaves: “{' '.join(safe.split())}”")
        if len(job.words) > tasks.LONGEST_TITLE:
            raise Refusal(f"it has {len(job.words):,} characters, and a task takes {tasks.LONGEST_TITLE:,}")
        content = repr((job.words, job.at, job.seconds, job.cron, job.chat))
        job.identity = f"{record.text('id')[:200] or content} {record.hint('createdAtMs') or record.hint('createdAt')}"
        if self._words.get(job.identity, content) != content:
            job.identity += content
        if job.identity in self._words:
            raise Refusal("it is listed twice")
        self._words[job.identity] = content

    def _name(self, path: Path) -> str:
        return tidy(path.relative_to(self.root).as_posix() if self.root in path.parents else path.name)


def named(folder: Path, *names: str) -> list[Path]:
    """In any case of letters, and in the order given."""
    present = sorted(folder.iterdir()) if folder.is_dir() else []
    return [path for name in names for path in present if path.name.lower() == name]


def set_cron(job: Job, expression: str, *, seconds_first: bool) -> None:
    job.cron, second = cron.translate(expression, seconds_first=seconds_first)
    job.remarks += [f"it runs on the minute, not {second} seconds past"] * bool(second)


def set_interval(job: Job, seconds: float, *anchors: str) -> None:
    if not 60 <= seconds <= 10**9:
        raise Refusal("its interval is not between a minute and 30 years")
    job.seconds, job.anchor = round(seconds), next(filter(None, anchors), "")


def set_chat(job: Job, channel: str, address: str, thread: str = "") -> None:
    """Leaves the chat empty unless this names one."""
    channel = channel.lower()
    address = re.sub(r"(?i)^(?:(?:telegram|tg|slack|whatsapp|user|group|channel):)+", "", address)
    if channel == "telegram":
        address, _, topic = address.replace(":topic:", ":").partition(":")
        thread = thread or topic
    elif channel == "whatsapp":
        address = re.sub(r"^\+?(\d+)(?:@s\.whatsapp\.net|@c\.us)?$", r"+\1", address)
    elif channel == "email":
        address = address.lower()
    is_chat = channel not in ("last", "local", "cli", "webhook") and re.fullmatch(r"\w{1,40}", channel)
    if is_chat and re.fullmatch(r"[^\s/]{1,200}", address):
        job.chat, job.thread = f"{channel}:{address}", thread[:40]


def unknown(what: str, kind: str, peer: str) -> Refusal:
    return Refusal(f"its {what} is of a kind, “{kind[:30]}”, that Troth doesn't know {peer} to have")
