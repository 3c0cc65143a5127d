"""A local model's reading of a request that the grammar can't explain. Small models invent times and lose days, so a
reading stands only if the message's own words bear it out, and even then it is a proposal for the person to confirm.

    clues, doubts    the time words that the message holds, and reasons not to propose anything
    form             what the model is asked, and the fields that it fills in
    grounding        whether the two agree, and the plan if they do
    runtimes         where the model runs: `built_in`, or `hosted` by Ollama or LM Studio

`planner` runs these in turn.
"""

from core.schedule.planner.planner import Planner
from core.schedule.planner.runtimes import PlannerError, Runtime, RuntimeKind

__all__ = ["Planner", "PlannerError", "Runtime", "RuntimeKind"]
