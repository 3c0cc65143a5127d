"""One attempt by an agent at a prompt, with nobody there to ask."""

from dataclasses import dataclass

from bot.chat.agent import approvals, brief
from bot.chat.agent.brief import Brief
from bot.chat.capability import Offer
from bot.chat.turn import Turn
from core.agent.exposure import Exposure
from core.agent.framing import fenced
from core.agent.loop import MOST_ACTIONS, MOST_ROUNDS, Halt, Loop, Outcome
from core.agent.model import Json, KeyRefusedError, ModelError
from core.agent.tools import Result, Tool
from core.agent.transcript import Transcript
from core.schedule import runs
from core.schedule.runner import Shift
from core.text import shorten
from models.agent import Agent

UNATTENDED = """\
This is a scheduled run, and nobody can answer questions. Do the work now, and reply with its result alone. If it \
needs live information that no tool gives you, or a tool fails, call give_up: never make the result up."""

GIVE_UP = Tool("give_up", "Say that the work cannot be done.", {"reason": "What is missing"}, frozenset(), acts=False)


@dataclass(frozen=True)
class Failure:
    reason: str  # plain text
    passing: bool = False
    key_refused: bool = False


class Errand:
    def __init__(self, turn: Turn, shift: Shift, agent: Agent, model: str, prompt: str, material: str = "") -> None:
        """Gathers the prompt, so it must be called inside a transaction. `material` is outside text to go with it."""
        self._turn, self._shift, self._model = turn, shift, model
        self._brief = Brief(turn, agent, Exposure(prompt, material), Transcript(), self._guard, UNATTENDED)
        self._brief.toolbox.add(Offer(GIVE_UP, self._give_up))
        self._gave_up: str | None = None
        prompt += f"\n\n{fenced('data', 'material', material)}" if material else ""
        messages = [self._brief.system, brief.with_heading(turn, prompt)]
        # The run has its own attempts.
        self.loop = Loop(shift, turn.meter, messages, self._brief, self._brief.transcript, retry=False)

    async def run(self) -> str | Failure:
        """The result in Markdown, with nothing in it that is known to be untrue."""
        outcome = await self.loop.finish(await self._turn.install.models.get(self._model))
        return self._judge(outcome)

    def _give_up(self, _: Turn, reason: str) -> Result:
        self._gave_up = reason
        return Result("Noted.", ends=True)

    def _guard(self, turn: Turn, offer: Offer, arguments: Json) -> Result | None:
        run = self._shift.current()
        if runs.is_orphaned(run):
            return Result("Not done: the task was deleted.", ends=True)
        return approvals.in_run(turn, run, offer, arguments)

    def _judge(self, outcome: Outcome) -> str | Failure:
        transcript = self.loop.transcript
        if transcript.dead_sources:
            return Failure(f"A source failed: {', '.join(transcript.dead_sources)}.", passing=True)
        if self._gave_up is not None:
            return Failure(f"The agent couldn't do it: “{shorten(self._gave_up, 300)}”")
        if isinstance(outcome, ModelError):
            return Failure(f"The model {outcome}.", outcome.passing, isinstance(outcome, KeyRefusedError))
        if outcome is Halt.CAP:
            return Failure("It reached today's spending cap.")
        if isinstance(outcome, Halt):
            return Failure(f"It was stopped at the limit of {MOST_ACTIONS} changes and {MOST_ROUNDS} steps.")
        verdict = self._brief.check(outcome.text)
        text = verdict.text.strip()
        if not text and not transcript.actions:
            return Failure(
                "The model only claimed to have done it." if verdict.withheld else "The model sent an empty answer.",
                passing=True,
            )
        notes = [self._brief.correction] * (verdict.withheld or transcript.fell_short) + self._brief.cautions
        return "\n\n".join(filter(None, [text, *notes, *["_The answer was cut short._"] * outcome.cut_short]))
