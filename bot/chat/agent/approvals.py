"""An unattended run changes nothing without the person's say-so, once or for that task."""

from bot.chat.buttons import decline
from bot.chat.capability import Capability, button
from bot.chat.turn import Turn, quoted
from core.agent.tools import Result, Tool
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.schedule import tasks
from models.schedule import Run, Task

capability = Capability()


def covers(run: Run, tool: Tool) -> bool:
    task = Task.get_or_none(Task.id == run.origin)
    return task is not None and tool.name in task.approved.split()


def ask(turn: Turn, run: Run, tool: Tool, arguments: dict[str, str]) -> Result:
    """A task that runs every minute asks once a day."""
    buttons = [button("Approve", "approve", tool=tool.name, arguments=arguments)]
    if run.steps is None:
        always = {"task": run.origin, "prompt": run.title}
        buttons.append(button("Always for this task", "approve", tool=tool.name, arguments=arguments, always=always))
    details = "".join(f"\n- {name}: {quoted(value)}" for name, value in arguments.items())
    turn.say(
        f"{quoted(run.title, 60)} wants to use {escape(tool.name)}:{details}\n\nNothing has been done yet.",
        Face(run.title, [*buttons, decline("No", "Not approved. Nothing was done.")], asks=True),
        once=f"approval:{run.origin}:{tool.name}:{turn.now:%Y%m%d}",
    )
    return Result("Not done: the person has been asked to approve it. Say nothing more of it.", acted=True)


@capability.action("approve")
def _approve(turn: Turn, tool: str, arguments: dict[str, str], always: dict[str, str] | None = None) -> None:
    if always is not None:
        task = tasks.get(turn.caller, always["task"])
        if task.title != always["prompt"]:
            raise Refusal("That task has been edited since it asked. It will ask again if it needs to.")
        task.change(approved=" ".join(sorted({*task.approved.split(), tool})))
    turn.install.face.tools[tool].run(turn, **arguments)
