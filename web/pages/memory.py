"""Your memory: what is remembered of a person, why, and their say over it."""

from core.agent import agents, history
from core.delivery.messages import File
from core.learning import facts
from core.memory import access, belongings, clean_slate, consent, erasure, export, rights, schemas, values
from core.recall import scrubbing
from web.part import Done, Entry, Group, Part, View, everyone
from web.visit import Visit

part = Part(everyone)
_WHERE = "Web"  # in place of the channel that a value was said on
_MOST_LOOKS = 5


@part.page("/memory", Entry("Your memory", Group.YOU, 10))
def _page(visit: Visit) -> View:
    memories, agent = values.of(visit.caller, visit.now), agents.current(visit.person)
    schema = schemas.in_force(agent, visit.person)
    filled = {one.field.key for one in memories if one.agent == agent}
    return View(
        "memory/page.html",
        memories=memories,
        unfilled=[field for field in consent.offered(schema) if field.key not in filled],
        allowed=consent.allowed(visit.person, agent, schema),
        has_learned=bool(facts.of(visit.caller, visit.now)),
        may_edit=agents.may_edit(visit.person),
    )


@part.section("/memory", order=80)
def _looks(visit: Visit) -> View:
    looks = access.looks_at(visit.caller)
    return View("memory/looks.html", latest=looks[:_MOST_LOOKS], earlier=looks[_MOST_LOOKS:])


@part.section("/memory", order=90)
def _rights(visit: Visit) -> View:
    exchanges, scheduled = history.count(visit.person, visit.now), erasure.scheduled(visit.person)
    return View("memory/rights.html", exchanges=exchanges, scheduled=scheduled)


@part.action("memory.correct")
def _correct(visit: Visit, memory: str, value: str) -> Done:
    new = rights.correct(visit.caller, memory, value, _WHERE, visit.now)
    return Done(f"Corrected: {new.field.label}.")


@part.action("memory.forget")
def _forget(visit: Visit, memory: str) -> Done:
    [gone] = rights.forget(visit.caller, [memory], visit.now)
    is_item = any(one.field.key == gone.field.key for one in values.of(visit.caller, visit.now))
    return Done(f"Forgotten: {'one of ' * is_item}{gone.field.label}. Our recent conversation is cleared too.")


@part.action("memory.pause")
def _pause(visit: Visit, paused: bool) -> Done:
    rights.pause(visit.person, paused=paused)
    return Done("Paused. Nothing is erased." if paused else "The pause is over.")


@part.action("memory.export")
async def _export(visit: Visit) -> File:
    copy = await export.copy_for(visit.install.store, visit.caller, visit.now)
    await visit.run(lambda later: export.require_current(visit.person, later.person))
    return copy


@part.page("/memory/erase")
def _ask_to_erase(visit: Visit) -> View:
    besides = belongings.warning(visit.person)
    return View("memory/erase.html", besides=besides, stays=erasure.WHAT_STAYS, out_of_reach=erasure.OUT_OF_REACH)


@part.action("memory.erase")
async def _erase(visit: Visit) -> Done:
    await scrubbing.clear(visit.install.store, visit.person.id)
    left = await visit.run(lambda later: clean_slate.begin(later.person, later.now))
    notice = "Erased, along with the key that your memory was sealed with."
    return Done(notice, to="/memory/erase/reminders" if left else "/memory")


@part.page("/memory/erase/reminders")
def _ask_about_reminders(visit: Visit) -> View:
    return View("memory/reminders.html", count=erasure.scheduled(visit.person))


@part.action("memory.erase_scheduled")
def _erase_scheduled(visit: Visit) -> Done:
    clean_slate.finish(visit.person, visit.install.channels, visit.now)
    return Done("Your reminders, tasks, routines and watches are erased.", to="/memory")
