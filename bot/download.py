"""`troth download`: fetches a local model ahead of its first use."""

import sys

from core.local import LocalError, files
from core.schedule.planner import Runtime, RuntimeKind


def run(model: str | None) -> int:
    """Prints the file's path, and returns the exit status."""
    name = Runtime(RuntimeKind.BUILT_IN, model or "").in_full().model
    try:
        print(files.fetch(name))
    except LocalError as error:
        print(f"troth download: {name} {error}.", file=sys.stderr)
        return 1
    return 0
