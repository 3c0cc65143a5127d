"""When a person edits a message. An edit is never run as a fresh request: at most it leads to an offer."""

from dataclasses import replace

from bot.chat.buttons import LEAVE
from bot.chat.capability import Capability, button
from bot.chat.tasks import drafting, setting, wording
from bot.chat.tasks.drafting import Request
from bot.chat.tasks.moving import revision
from bot.chat.turn import Turn, quoted
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.schedule import search, tasks
from core.schedule.grammar import Plan
from core.schedule.timing import Schedule
from models.schedule import Task

capability = Capability()


@capability.on_edit
def _edited(turn: Turn, text: str) -> None:
    assert turn.incoming is not None
    ref, requests = turn.incoming.ref, _read(turn, text)
    made = search.set_by(turn.caller, ref)
    if not made:
        for index, (draft, reading) in enumerate(requests):
            if isinstance(reading, Plan) and reading.schedule.after(turn.now):
                accept = setting.pick("Set it", replace(draft, source_ref=ref, source_text=text), reading.schedule)
                _offer(turn, f"{ref}:{index}", "Nothing is set from it yet. Set", draft.title, reading.schedule, accept)
    for index, task in enumerate(made):
        if task.state in tasks.LIVE and search.is_new_edit(task, text):
            before = _read(turn, task.source_text)
            old, new = (each[index] if len(each) == len(made) else None for each in (before, requests))
            _offer_update(turn, task, old, new)


def _read(turn: Turn, text: str) -> list[Request]:
    request = text.removeprefix("/remind")
    return drafting.read(turn, request.strip(), command=request != text)


def _offer_update(turn: Turn, task: Task, old: Request | None, new: Request | None) -> None:
    """Only what the edit changed is offered, so mending a typo does not undo "actually make it 5pm"."""
    current = f"{wording.title(task)} is set for {wording.when(turn, task)}"
    old_time, new_time = (each[1].schedule if each and isinstance(each[1], Plan) else None for each in (old, new))
    if new is None or (new_time is None and (old_time is not None or new[0].title == task.title)):
        return _leave(turn, task, f"I couldn't read a new time in your edit, so {current} as before.")
    if new[0].recipient != task.recipient_id or (old and old[0].kind != new[0].kind):
        return _leave(turn, task, f"An edit can't change whom or what it is for, so {current} as before.")
    title = task.title if old and old[0].title == new[0].title else new[0].title
    schedule = tasks.schedule_of(task) if new_time is None or new_time == old_time else new_time
    if (title, schedule) != (task.title, tasks.schedule_of(task)):
        _offer(turn, task.id, f"{current}. Update it to", title, schedule, revision("Update", task, title, schedule))
    return None


def _leave(turn: Turn, task: Task, why: str) -> None:
    turn.say(why, wording.face(task, button("Delete", "task.delete", task=task.id)))


def _offer(turn: Turn, about: str, question: str, title: str, schedule: Schedule, accept: Button) -> None:
    offer = f"{quoted(title)}, {escape(wording.option(turn, schedule))}"
    turn.say(f"You edited your message. {question} {offer}?", Face(title, [accept, LEAVE], f"edit:{about}", asks=True))
