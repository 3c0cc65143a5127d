"""What is left to someone whom a setting let in, and lets in no longer.

Their reminders still come and their data is still here, so they can answer and end the one, and export or erase
the other.
"""

from dataclasses import replace

from bot.chat import buttons
from bot.chat.capability import Capability
from bot.chat.face import FACE
from bot.chat.memory import consenting, forgetting
from bot.chat.tasks import changing, firing, listing
from bot.chat.turn import Turn, first_word
from core.errors import Refusal

NOTICE = (
    "This assistant is private now, so I can't chat or set anything new. You can still answer your reminders, "
    "end them with /tasks, get your data with /export and delete it with /erase."
)
_COMMANDS = {"export", "erase", "forget", "undo"}
_ACTIONS = {
    *("decline", "which", "pick", "others.answer", "others.drop", "tasks.page", "tasks.change"),
    *("task.done", "task.snooze", "task.delete", "task.pause", "task.resume", "task.all"),
    *("task.snooze_more", "task.unsnooze", "task.done_early"),
    *("task.restore", "task.restore_all", "consent.no", "recall.forget"),
    *("memory.choose", "memory.forget", "memory.clear", "memory.erase", "memory.erase_scheduled"),
}


def confine(turn: Turn) -> Turn:
    return replace(turn, install=replace(turn.install, face=_FACE))


def _refuse(*_: object, text: str | None = None, **__: object) -> bool:
    """With `text`, an old question is asking whether that is its answer."""
    if text is None:
        raise Refusal(NOTICE)
    return False


def _closed(_: Turn, __: str) -> None:
    raise Refusal(NOTICE)


def _tasks(turn: Turn, rest: str) -> None:
    (listing.command if first_word(rest)[0] in ("", "list", *changing.VERBS) else _closed)(turn, rest)


_FACE = Capability(
    commands={
        name: one if name in _COMMANDS else replace(one, run=_tasks if one.name == "tasks" else _closed)
        for name, one in FACE.commands.items()
    },
    actions={name: one if name in _ACTIONS else _refuse for name, one in FACE.actions.items()},
    listeners=[one for part in (forgetting, firing, listing, changing, buttons) for one in part.capability.listeners],
    alerts=consenting.capability.alerts,
)
