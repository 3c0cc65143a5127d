"""The log has one event a line. It carries ids, never words or secrets.

Troth's own lines are written that way. Libraries' lines and exceptions' messages may quote anything,
so of those only the origin is kept.
"""

import json
import logging
import traceback
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any

from core import events

_OURS = ("bot.", "channels.", "core.", "models.", "web.")
_CODES = ("strerror", "sqlite_errorname", "sqlstate")  # of an error: these quote nothing
_handler = logging.StreamHandler()


class Lines(logging.Formatter):
    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        event, fields = _read(record)
        if self._as_json:
            return json.dumps({"time": time, "level": record.levelname.lower(), "event": event, **fields})
        return f"{time} {record.levelname} {' '.join(event.split())}{events.pairs(fields)}"


def _read(record: logging.LogRecord) -> tuple[str, dict[str, Any]]:
    if isinstance(record.msg, events.Event):
        return record.msg.kind, dict(record.msg.fields)
    is_ours = record.name.startswith(_OURS)
    event = record.getMessage() if is_ours else f"reported from {record.filename}:{record.lineno}"
    error = record.exc_info[1] if record.exc_info else None
    return event, {"logger": record.name, **events.at_hand(), **(_of_error(error) if error else {})}


def _of_error(error: BaseException) -> dict[str, str]:
    codes = [getattr(getattr(error, "orig", error), name, None) for name in _CODES]
    places = [
        f"{'/'.join(PurePath(frame.f_code.co_filename).parts[-2:])}:{line} {frame.f_code.co_name}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    return {"error": ": ".join(filter(None, [type(error).__name__, *codes])), "trace": " < ".join(reversed(places))}


def start(level: int, *, as_json: bool = False) -> None:
    """It may be called again, once the settings are known."""
    _handler.setFormatter(Lines(as_json=as_json))
    logging.basicConfig(level=logging.WARNING, handlers=[_handler])
    logging.captureWarnings(True)
    for package in _OURS:
        logging.getLogger(package.rstrip(".")).setLevel(level)
