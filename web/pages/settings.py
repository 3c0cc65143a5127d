"""Settings: a person's time zone, their channels, and where their reminders go."""

import asyncio
from datetime import timedelta
from zoneinfo import ZoneInfo

from core.delivery import outbox
from core.delivery.outbox import Message
from core.errors import Refusal
from core.people import accounts, codes, linking, preferences, zones
from core.schedule import control, tasks
from core.schedule.timing import zone_text
from core.text import counted
from web.part import Done, Entry, Group, Part, View, WhichError, everyone
from web.visit import Visit

part = Part(everyone)
_LONGEST_PLACE = 100


@part.page("/settings", Entry("Settings", Group.SETUP, 10))
def _page(_: Visit) -> View:
    return View("settings/page.html")


@part.section("/settings", order=10)
def _zone(visit: Visit) -> View:
    elsewhere = len(tasks.movable(visit.caller, visit.zone, visit.now))
    return View("settings/zone.html", elsewhere=elsewhere, longest=_LONGEST_PLACE)


@part.action("zone.set")
async def _set_zone(visit: Visit, place: str, browser: str, pick: str) -> Done:
    place = (browser or place)[:_LONGEST_PLACE]
    found = await asyncio.to_thread(zones.find, place) if place else []  # the first city takes half a second
    if not found:
        raise Refusal("I don't know that place. Try a large city nearby, or a zone such as Europe/Lisbon.")
    options = {zone.key: f"{zone_text(zone)} ({visit.now.astimezone(zone):%H:%M})" for zone in found}
    if len(found) > 1 and pick not in options:
        raise WhichError("That could be more than one zone. Which has your time now?", options)
    zone = ZoneInfo(pick) if pick in options else found[0]
    await visit.run(lambda visit: visit.person.change(zone=zone.key))
    return Done(f"Your time zone is {zone_text(zone)}.")


@part.action("zone.move")
def _move(visit: Visit) -> Done:
    moved = control.move_to_zone(visit.caller, visit.zone, visit.now)
    return Done(f"Moved {counted(len(moved), 'reminder')} to {zone_text(visit.zone)}.")


@part.section("/settings", order=20)
def _delivery(visit: Visit) -> View:
    choices = preferences.deliveries(visit.person, visit.install.title_of)
    return View("settings/delivery.html", choices=choices, chosen=visit.person.delivery or preferences.HERE)


@part.action("delivery.set")
def _set_delivery(visit: Visit, delivery: str, voice: bool) -> Done:
    preferences.set_delivery(visit.person, delivery)
    if voice != visit.person.wants_voice:
        preferences.set_voice(visit.person, visit.install.speech, on=voice)
    return Done("Saved.")


@part.section("/settings", order=30)
def _channels(visit: Visit) -> View:
    linked = accounts.of(visit.person)
    parting = [one for one in linked if linking.may_part(visit.person, one, visit.install.channels)]
    return View("settings/channels.html", linked=linked, parting=parting)


@part.action("channels.link")
def _link(visit: Visit) -> View:
    code, minutes = codes.for_linking(visit.caller, visit.now), codes.LINK_CODE_LASTS // timedelta(minutes=1)
    return View("settings/link.html", code=code, minutes=minutes)


@part.action("channels.unlink")
def _unlink(visit: Visit, account: str) -> Done:
    found = next((one for one in accounts.of(visit.person) if one.id == account), None)
    if found is None:
        raise Refusal("That account is no longer linked.")
    left = linking.part(visit.person, found, visit.install.channels, visit.now)
    outbox.post(left, Message("This account is unlinked."), visit.now)
    return Done(f"Unlinked: {visit.install.title_of(found.channel)}.")
