"""A file of history: one JSON object a line, with `id`, `at`, `speaker` and `text`."""

import json
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Any

from core.errors import Refusal
from core.importing.record import tidy
from core.recall.history import MOST_IMPORTED, Imported

LARGEST = 200 * 1024 * 1024
LONGEST_TEXT = 32_000
_LONGEST_NAME = 200
_EXAMPLE = '{"id": "1", "at": "2026-03-01T09:30:00Z", "speaker": "Me", "text": "Hello"}'


def read(path: Path, zone: tzinfo) -> list[Imported]:
    """In order of time. `zone` is for a time that names none."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST + 1)
        if len(data) > LARGEST:
            raise Refusal(f"{path} is over {LARGEST // 2**20} MB. Import it in parts.")
        lines = data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    except OSError as error:
        raise Refusal(f"Can't read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise Refusal(f"{path} is not UTF-8 text. Save it as that.") from None
    if lines[0].lstrip().startswith("["):
        raise Refusal(f"{path} is a JSON array, and must have one object a line. This makes that of it: jq -c '.[]'")
    messages = []
    for number, line in enumerate(lines, start=1):
        try:
            messages += [_message(line, number, zone)] if line.strip() else []
        except Refusal as refusal:
            raise Refusal(f"Line {number:,} of {path} {refusal}. Nothing was imported.") from None
        if len(messages) > MOST_IMPORTED:
            raise Refusal(f"{path} has more than {MOST_IMPORTED:,} messages, which is the most. Nothing was imported.")
    if not messages:
        raise Refusal(f"{path} has no messages. Each line should be like {_EXAMPLE}")
    return sorted(messages, key=lambda one: one.at)


def _message(line: str, number: int, zone: tzinfo) -> Imported:
    try:
        given = {name.strip().lower(): value for name, value in json.loads(line).items()}
    except json.JSONDecodeError as error:
        raise Refusal(f"is not a JSON object ({error.msg.removesuffix(' at')} at column {error.colno:,})") from None
    except (ValueError, AttributeError, RecursionError):
        raise Refusal(f"is not a JSON object such as {_EXAMPLE}") from None
    if missing := [name for name in ("at", "text") if name not in given]:
        raise Refusal(f"has no “{missing[0]}”")
    try:
        at = datetime.fromisoformat(_text(given, "at", _LONGEST_NAME).upper())
    except ValueError:
        at = None
    if at is None or not 1900 <= at.year < 3000:
        raise Refusal("has an “at” that is not an ISO time such as 2026-03-01T09:30:00Z")
    return Imported(
        _text(given, "id", _LONGEST_NAME) or str(number),
        at.replace(tzinfo=at.tzinfo or zone).astimezone(UTC).isoformat(),
        _text(given, "speaker", _LONGEST_NAME),
        _text(given, "text", LONGEST_TEXT),
    )


def _text(given: dict[str, Any], name: str, longest: int) -> str:
    value = given.get(name)
    if isinstance(value, dict | list | bool):
        raise Refusal(f"has something other than text as its “{name}”")
    text = "" if value is None else tidy(str(value))
    if len(text) > longest:
        raise Refusal(f"has more than {longest:,} characters in its “{name}”")
    return text
