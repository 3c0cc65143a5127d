"""Where the plan model runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Protocol, Self

from core.agent.model import Json


class RuntimeKind(StrEnum):
    BUILT_IN = "built-in"
    OLLAMA = "ollama"
    LM_STUDIO = "lmstudio"


_DEFAULTS = {
    RuntimeKind.BUILT_IN: ("Qwen/Qwen2.5-1.5B-Instruct-GGUF:qwen2.5-1.5b-instruct-q4_k_m.gguf", ""),
    RuntimeKind.OLLAMA: ("qwen2.5:1.5b", "http://localhost:11434"),
    RuntimeKind.LM_STUDIO: ("qwen2.5-1.5b-instruct", "http://localhost:1234"),
}


@dataclass(frozen=True)
class Runtime:
    """An empty model or address stands for the kind's default."""

    kind: RuntimeKind
    model: str = ""
    address: str = ""

    def in_full(self) -> Self:
        model, address = _DEFAULTS[self.kind]
        return replace(self, model=self.model or model, address=self.address or address)


class PlannerError(Exception):
    """Its message gives an admin the cause and the fix."""


class Host(Protocol):
    """A runtime at work. It raises `PlannerError` for the faults that it can explain."""

    async def prepare(self) -> None:
        """Get the model, or make sure that it is there."""

    async def complete(self, messages: Sequence[Json], schema: Json, most_tokens: int) -> str: ...

    async def close(self) -> None: ...
