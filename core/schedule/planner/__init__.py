"""A local model's reading of a request that the grammar can't explain."""

from core.schedule.planner.planner import Planner
from core.schedule.planner.runtimes import PlannerError, Runtime, RuntimeKind

__all__ = ["Planner", "PlannerError", "Runtime", "RuntimeKind"]
