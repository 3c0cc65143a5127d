"""Routines: the list, and the editor."""

from core.delivery.cards import Button
from core.schedule import routines, runs, steps
from core.schedule.runs import Trigger
from core.text import counted
from web.part import Done, Part, View
from web.visit import Visit

part = Part()


@part.page("/tasks/routines")
def _list(visit: Visit) -> View:
    listed = [(one, [steps.words(step) for step in one.steps]) for one in routines.everyone(visit.caller)]
    return View("tasks/routines.html", listed=listed, limits=routines)


@part.action("routines.create")
def _create(visit: Visit, name: str, phrase: str, lines: str) -> Done:
    routine = routines.create(visit.caller, name, steps.read(lines, visit.asked_at), phrase or None)
    return Done(f"Saved. Say “{routine.phrase}” to start it.")


@part.action("routines.save")
def _save(visit: Visit, routine: str, phrase: str, lines: str) -> Done:
    found = routines.get(visit.caller, routine)
    found.change(steps=steps.read(lines, visit.asked_at))
    routines.set_phrase(visit.caller, found, phrase)
    return Done(f"Saved. Say “{found.phrase}” to start it.")


@part.action("routines.run")
def _run(visit: Visit, routine: str) -> Done:
    found = routines.get(visit.caller, routine)
    runs.of_routine(found, visit.caller.place, Trigger.PERSON, visit.now)
    return Done(f"Started “{found.name}”, in chat.", offer=Button("Stop", "routines.stop", {"routine": routine}))


@part.action("routines.test")
def _test(visit: Visit, routine: str) -> Done:
    found = routines.get(visit.caller, routine)
    runs.of_routine(found, visit.caller.place, Trigger.TEST, visit.now)
    return Done(f"Testing “{found.name}” in chat, without its waits.")


@part.action("routines.stop")
def _stop(visit: Visit, routine: str) -> Done:
    found = routines.get(visit.caller, routine)
    return Done(f"Stopped “{found.name}”." if routines.stop(found, visit.now) else f"“{found.name}” isn't running.")


@part.action("routines.delete")
def _delete(visit: Visit, routine: str) -> Done:
    found = routines.get(visit.caller, routine)
    name, schedules = found.name, routines.delete(visit.caller, found, visit.now)
    return Done(
        f"Deleted the routine “{name}”" + (f", and its {counted(schedules, 'schedule')}." if schedules else ".")
    )
