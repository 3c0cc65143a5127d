"""An input is short. A part of it in ⟦ ⟧ stands for that part repeated, up to the size that the parser takes."""

import json
import re

LARGEST = 8_000  # bytes, before any swelling
OPENS, CLOSES = "⟦", "⟧"
_SWELLING = re.compile(f"{OPENS}(.+?){CLOSES}".encode(), re.DOTALL)


def swelling(data):
    return found[1] if (found := _SWELLING.search(data)) else b""


def swollen(data, size):
    return _SWELLING.sub(lambda found: found[1] * max(1, (size - len(data)) // len(found[1])), data, count=1)


def as_bytes(start):
    if isinstance(start, dict | list):
        start = json.dumps(start, ensure_ascii=False)
    return start if isinstance(start, bytes) else start.encode(errors="backslashreplace")


def as_literal(data):
    try:
        return repr(data.decode())
    except UnicodeError:
        return repr(data)


def as_text(data):
    """As a channel hands it on."""
    return data.decode(errors="replace").replace("\0", "\ufffd")
