"""Finding the tasks that a person means."""

import re
from datetime import datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from core.people.roles import Caller
from core.schedule import grammar, tasks
from core.schedule.grammar.portions import Portion
from models.keys import keyring
from models.schedule import Task

_NUMBER = re.compile(r"#?([0-9]{1,9})")
_FILLER = {"a", "an", "the", "my", "to", "about", "for", "at", "on"}


def by_name(caller: Caller, text: str, now: datetime) -> list[Task]:
    """The tasks that a number, words from the title, or a day and time could mean."""
    if number := _NUMBER.fullmatch(text.strip()):
        return list(tasks.in_state(caller, *tasks.LIVE, tasks.State.FINISHED).where(Task.number == int(number[1])))
    wanted = _words(text)
    titled = [(task, _words(task.title)) for task in tasks.listed(caller)] if wanted else []
    return (
        [task for task, words in titled if wanted == words]
        or [task for task, words in titled if wanted <= words]
        or [task for task, words in titled if wanted <= words | _next_time(task, now) or _is_then(task, text, now)]
    )


def time_words(task: Task, name: str) -> str:
    """What is left of a name for it without its own words: of "tomorrow's pills", "tomorrow's"."""
    own = _words(task.title)
    left = [word for word in name.split() if _words(word) - own or word.lower() in ("for", "to")]
    return "" if _NUMBER.fullmatch(name.strip()) or not _words(" ".join(left)) else " ".join(left)


def set_by(caller: Caller, ref: str) -> list[Task]:
    """The tasks that a message set, in the order that it named them."""
    made = Task.select().where(tasks.visible(caller), Task.chat == caller.place.chat, Task.source_ref == ref)
    return list(made.order_by(Task.number))


def is_new_edit(task: Task, text: str) -> bool:
    """Platforms repeat edits, and send some that change nothing. Each real one is reported once."""
    digest = keyring.digest(text)
    is_new = digest != (task.edit_digest or keyring.digest(task.source_text))
    task.change(edit_digest=digest)
    return is_new


def _words(text: str) -> set[str]:
    joined = re.sub(r"(?<=\d) (?=[ap]m\b)|['’]s\b", "", text.casefold())
    return set(re.findall(r"\d+:\d+\w*|\w+", joined)) - _FILLER


def _is_then(task: Task, name: str, now: datetime) -> bool:
    """Whether the name fits any of its times."""
    schedule = tasks.schedule_of(task)
    now = now.astimezone(schedule.zone)
    portion = _portion_in(time_words(task, name), now, schedule.zone)
    return portion is not None and portion.is_in(schedule, now)


@lru_cache(maxsize=1)  # most tasks leave the same words
def _portion_in(words: str, now: datetime, _: ZoneInfo) -> Portion | None:
    return grammar.portion_in(words, now)


def _next_time(task: Task, now: datetime) -> set[str]:
    """What someone might call a task by its next time: "my 3pm reminder", "Friday's reminder"."""
    zone = tasks.schedule_of(task).zone
    at = task.next_at.astimezone(zone)
    clock = f"{at.hour % 12 or 12}:{at:%M}".removesuffix(":00")
    day = {0: "today", 1: "tomorrow"}.get((at.date() - now.astimezone(zone).date()).days, "")
    return _words(f"{day} {at:%A %H:%M} {at.hour}:{at:%M} {clock} {clock}{at:%p}")
