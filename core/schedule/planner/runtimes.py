"""Where the plan model runs."""

from dataclasses import dataclass
from enum import StrEnum


class RuntimeKind(StrEnum):
    BUILT_IN = "built-in"
    OLLAMA = "ollama"
    LM_STUDIO = "lmstudio"


@dataclass(frozen=True)
class Runtime:
    kind: RuntimeKind
    model: str = ""
    address: str = ""


class PlannerError(Exception):
    """Its message gives an admin the cause and the fix."""
