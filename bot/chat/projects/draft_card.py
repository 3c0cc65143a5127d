"""One draft's card, and its buttons."""

from bot.chat.buttons import UNDO
from bot.chat.capability import Capability, button
from bot.chat.projects import goals, wording
from bot.chat.turn import Turn, quoted
from core.attention import activity
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape, prose
from core.preparation import applying, desk, drafts, notices, openings
from core.preparation.drafts import FEEDBACK, State
from core.preparation.openings import Kind
from core.projects import goals as aims
from core.projects import projects
from core.schedule.timing import moment_text
from core.text import counted
from models.projects import Draft

capability = Capability()
NEVER_ACTS = "A private draft: nothing was sent or changed."


def show(turn: Turn, draft: Draft) -> None:
    content, pool = drafts.content_of(draft), turn.install.models
    parts = [f"📝 **{escape(drafts.heading(draft))}**"]
    if draft.state == State.QUEUED:
        parts, buttons = [f"{parts[0]}\nI'm writing it, with {escape(desk.reader(turn.person, pool))}."], []
    elif draft.state == State.READY:
        outdated = ["Its project or goal has changed since."] * applying.is_outdated(draft)
        parts += [content.text, f"_{escape(' '.join([*content.remarks, *outdated, NEVER_ACTS]))}_"]
        buttons = _for_ready(draft)
    else:
        parts += [f"I couldn't prepare it. {prose(content.text)}" if content.text else escape(draft.why)]
        parts += filter(None, [escape(notices.disclosure(draft, pool))])
        buttons = [
            *notices.buttons(draft, pool),
            button("Not useful", "draft.rate", draft=draft.id, verdict="not useful"),
        ]
    face = Face(drafts.heading(draft), buttons, draft.id, prose=draft.state == State.READY) if buttons else None
    turn.say("\n\n".join(parts), face, about=turn.person)


@capability.action("draft.ask")
def ask(turn: Turn, kind: str, subject: str, told_of: str = "") -> None:
    opening = openings.get(turn.person, Kind(kind), subject, turn.asked_at)
    draft = drafts.request(turn.caller, opening, told_of, turn.install.models, turn.meter, turn.now)
    draft.change(chat=turn.place.chat.id)
    show(turn, draft)


@capability.action("draft.prepare")
def _prepare(turn: Turn, draft: str, told_of: str) -> None:
    found = drafts.get(turn.caller, draft)
    ask(turn, found.kind, found.subject, told_of)


@capability.action("draft.open")
def _open(turn: Turn, draft: str) -> None:
    turn.only_looked = True
    show(turn, drafts.get(turn.caller, draft))
    activity.mark_read([one for one in activity.listed(turn.caller) if one.subject == draft])


@capability.action("draft.apply")
def _apply(turn: Turn, draft: str) -> None:
    found = drafts.get(turn.caller, draft)
    before = found.goal and goals.values(found.goal, ["next_step"])
    project, added = applying.apply(found, turn.now)
    checklist = f"{counted(added, 'item')} added to the checklist of {wording.title(project)}."
    if found.goal:
        undo = button(UNDO, "draft.undo", goal=found.goal.id, parts=before, revision=project.revision * bool(added))
        goals.receipt(turn, found.goal, f"Next step replaced, and {checklist}", undo)
    else:
        wording.receipt(turn, project, [f"Next steps replaced, and {checklist}"], wording.undo(project))


@capability.action("draft.undo")
def _undo_for_goal(turn: Turn, goal: str, parts: dict[str, str], revision: int) -> None:
    if revision:
        projects.undo(aims.get(turn.caller, goal).project, revision, turn.now)
    goals.restore(turn, goal, parts)


@capability.action("draft.rate")
def _rate(turn: Turn, draft: str, verdict: str) -> None:
    drafts.rate(found := drafts.get(turn.caller, draft), verdict, turn.now)
    days, kind = desk.ASKS_FIRST_FOR.days, Kind(found.kind).label.lower()
    thanks = {"useful": "Noted as useful.", "used": "Noted: you used it."}
    turn.say(thanks.get(verdict, f"Noted. For {days} days I'll ask first before I prepare this kind ({kind})."))


@capability.action("draft.snooze")
def _snooze(turn: Turn, draft: str) -> None:
    drafts.snooze(found := drafts.get(turn.caller, draft), turn.now)
    until = moment_text(turn.now + drafts.SNOOZE, turn.zone, turn.now)
    turn.say(f"Snoozed until {until}: {quoted(drafts.heading(found))}. It stays in /prepare.")


@capability.action("draft.dismiss")
def _dismiss(turn: Turn, draft: str) -> None:
    drafts.dismiss(drafts.get(turn.caller, draft), turn.now)
    turn.say("Dismissed. I won't offer it again unless something changes.")


@capability.action("draft.download")
def _download(turn: Turn, draft: str) -> None:
    turn.only_looked = True
    turn.say("Here is your own copy.", file=drafts.as_file(drafts.get(turn.caller, draft)), about=turn.person)


def _for_ready(draft: Draft) -> list[Button]:
    """All but Dismiss leave the text where it is."""
    here = {"draft": draft.id}
    buttons = [button(applying.LABEL, "draft.apply", **here)] * applying.is_possible(draft)
    if buttons or applying.is_outdated(draft):
        buttons.append(button("Refresh", "draft.ask", kind=draft.kind, subject=draft.subject))
    buttons += [button(label, "draft.rate", verdict=verdict, **here) for verdict, label in FEEDBACK.items()]
    buttons += [button("Download", "draft.download", **here), button("Snooze 1 day", "draft.snooze", **here)]
    return [*(one.kept() for one in buttons), button("Dismiss", "draft.dismiss", **here)]
