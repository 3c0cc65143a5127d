"""The settings' names, and the values that no other check uses. A line of the file may be a secret: none is quoted."""

import difflib
import io
from collections.abc import Iterator

from dotenv.parser import parse_stream
from yarl import URL

from bot import connectors
from bot.doctor.findings import Finding, fault, note, ok
from bot.settings import FILE, SettingError, Settings, saved
from core.outside.addresses import is_loopback
from core.schedule.timing import zone_text


async def check(settings: Settings) -> list[Finding]:
    found = [*map(fault, misspelt(settings)), *_file(settings), *_values(settings)]
    return found or [ok(f"The default time zone is {zone_text(settings.zone)}.")]


def _known() -> list[str]:
    return [*Settings.NAMES, *(one for name in connectors.NAMES for one in connectors.get(name).settings)]


def _guess(name: str) -> str:
    close = difflib.get_close_matches(name, _known(), n=1)
    return f"Did you mean TROTH_{close[0]}?" if close else "Remove it."


def misspelt(settings: Settings) -> Iterator[str]:
    for name in sorted(settings.values):
        if name.startswith("TROTH_") and name[6:] not in _known():
            yield f"{name} is not a setting. {_guess(name[6:])}"


def _file(settings: Settings) -> Iterator[Finding]:
    path = settings.home / FILE
    for line in parse_stream(io.StringIO(path.read_text("utf-8-sig") if path.exists() else "")):
        text, start = line.original  # with the blank lines before it
        number = start + text.removesuffix(text.lstrip()).count("\n")
        where, name = f"Line {number} of {path}", (line.key or "").upper()
        if line.error or (name and line.value is None):
            yield fault(f"{where} is skipped. Write it as NAME='value'")
        elif name == "TROTH_HOME":
            yield fault(f"{where} is skipped. Set TROTH_HOME in the environment")
        elif name and not name.startswith("TROTH_"):
            fix = f"Name it TROTH_{name}" if name in _known() else "Set it in the environment"
            yield fault(f"{where} is skipped, as only TROTH_ settings are read there. {fix}")
    for name, value in saved(settings.home).items():
        if settings.values[name] != value and name != "TROTH_HOME":
            yield note(f"{name} is set in the environment, which overrides {FILE}.")


def _values(settings: Settings) -> Iterator[Finding]:
    for name in ("zone", "log_level", "logs_json", "metrics_token"):
        try:
            getattr(settings, name)
        except SettingError as error:
            yield fault(str(error))
    try:
        public = URL(settings.url("PUBLIC_URL") or "")
    except SettingError as error:
        yield fault(str(error))
    else:
        if public.scheme == "http" and not is_loopback(public.host):
            yield note("TROTH_PUBLIC_URL is plain http, so anyone on the network can take over a sign-in. Use https.")
