"""A local model as the chat model."""

from collections.abc import AsyncGenerator

from core.agent.model import Json


class LocalRoute:
    def __init__(self, name_or_path: str) -> None:
        self._name = name_or_path

    async def stream(self, request: Json) -> AsyncGenerator[Json, None]:
        yield {}

    async def close(self) -> None:
        pass
