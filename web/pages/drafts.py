"""Prepared work: the drafts, and the settings."""

from core.delivery.messages import File
from core.errors import Refusal
from core.learning import switches
from core.preparation import applying, desk, drafts, notices, openings
from core.preparation.openings import Kind
from core.text import counted
from web.part import Done, Part, View, members
from web.visit import Visit

part = Part(members)
_MOST_LISTED = 50


@part.section("/projects", order=10)
def _list(visit: Visit) -> View:
    found = [(one, drafts.heading(one)) for one in drafts.listed(visit.caller)[:_MOST_LISTED]]
    mode = desk.LABELS[desk.mode(visit.person)]
    return View("projects/prepared.html", drafts=found, counts=desk.counts(visit.caller), mode=mode)


@part.page("/projects/drafts/{draft}")
def _page(visit: Visit, draft: str) -> View:
    found, pool = drafts.get(visit.caller, draft), visit.install.models
    disclosure = notices.disclosure(found, pool)
    return View(
        "projects/draft.html",
        draft=found,
        heading=drafts.heading(found),
        written=drafts.content_of(found),
        project=drafts.project_of(found),
        apply_label=applying.LABEL if applying.is_possible(found) else "",
        is_outdated=found.state == drafts.State.READY and applying.is_outdated(found),
        feedback=drafts.FEEDBACK,
        disclosure=disclosure,
        told_of=disclosure and desk.reader(visit.person, pool),
    )


@part.action("draft.ask")
def _ask(visit: Visit, kind: str, subject: str, told_of: str) -> Done:
    if kind not in list(Kind):
        raise Refusal(f"The kinds are: {', '.join(Kind)}.")
    install, opening = visit.install, openings.get(visit.person, Kind(kind), subject, visit.asked_at)
    draft = drafts.request(
        visit.caller, opening, told_of, install.models, install.meter(visit.person, visit.now), visit.now
    )
    return Done(to=f"/projects/drafts/{draft.id}")


@part.action("draft.apply")
def _apply(visit: Visit, draft: str) -> Done:
    project, added = applying.apply(drafts.get(visit.caller, draft), visit.now)
    return Done(f"Next steps replaced, and {counted(added, 'item')} added.", to=f"/projects/{project.id}")


@part.action("draft.rate")
def _rate(visit: Visit, draft: str, verdict: str) -> Done:
    drafts.rate(drafts.get(visit.caller, draft), verdict, visit.now)
    asks = f" For {desk.ASKS_FIRST_FOR.days} days I'll ask first before I prepare this kind."
    return Done("Noted." + asks * (verdict == "not useful"), to="/projects")


@part.action("draft.snooze")
def _snooze(visit: Visit, draft: str) -> Done:
    drafts.snooze(drafts.get(visit.caller, draft), visit.now)
    return Done("Snoozed for a day.", to="/projects")


@part.action("draft.dismiss")
def _dismiss(visit: Visit, draft: str) -> Done:
    drafts.dismiss(drafts.get(visit.caller, draft), visit.now)
    return Done("Dismissed.", to="/projects")


@part.action("draft.download")
def _download(visit: Visit, draft: str) -> File:
    return drafts.as_file(drafts.get(visit.caller, draft))


@part.section("/settings", order=37)
def _settings(visit: Visit) -> View:
    person, pool = visit.person, visit.install.models
    return View(
        "projects/settings.html",
        desk=desk,
        mode=desk.mode(person),
        reader=desk.reader(person, pool),
        is_local=desk.is_local(person, pool),
        sees_meetings=desk.may_see_meetings(person, pool),
        hindrance=desk.hindrance(person, pool),
        asks_first={Kind(kind).label: until for kind, until in desk.asking_first(person, visit.now).items()},
        days=switches.RETENTION.get(person),
    )


@part.action("drafts.settings")
def _save_settings(visit: Visit, mode: str, told_of: str) -> Done:
    desk.set_mode(visit.caller, mode, visit.now)
    desk.allow_meetings(visit.caller, told_of, visit.install.models)
    return Done("Saved.")
