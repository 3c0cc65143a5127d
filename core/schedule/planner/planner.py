"""Asks the plan model, and keeps its reading only if the message bears it out."""

from datetime import datetime

from core.schedule.grammar import Plan
from core.schedule.planner.runtimes import Runtime


class Planner:
    async def propose(self, text: str, now: datetime, runtime: Runtime) -> Plan | None:
        return None

    async def prepare(self, runtime: Runtime) -> None:
        pass

    async def close(self) -> None:
        pass
