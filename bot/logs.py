"""The log carries ids, never words or secrets.

Troth's own lines are written that way. Libraries' lines and exceptions' messages may quote anything,
so of those only the origin is kept.
"""

import logging
import traceback
from typing import Any

_OURS = ("bot.", "channels.", "core.", "models.", "web.")


class _Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.startswith(_OURS)
        message = record.getMessage() if ours else f"reported from {record.filename}:{record.lineno}"
        line = f"{self.formatTime(record)} {record.levelname} {record.name}: {message}"
        return line + (self.formatException(record.exc_info) if record.exc_info else "")

    def formatException(self, ei: Any) -> str:  # noqa: N802
        error = ei[1]
        code = getattr(error, "strerror", None) or getattr(getattr(error, "orig", None), "sqlite_errorname", None)
        frames = "".join(traceback.format_tb(ei[2]))
        return f"\n{frames}{type(error).__name__}" + (f": {code}" if code else "")


def start(level: int) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.captureWarnings(True)
    for package in _OURS:
        logging.getLogger(package.rstrip(".")).setLevel(level)
