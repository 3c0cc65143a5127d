"""A work session's one card, which is edited as the work goes on, and the message with its result."""

from datetime import datetime

from bot.chat.capability import button
from bot.chat.projects import wording
from bot.chat.turn import Turn, quoted
from core.agent import agents
from core.delivery import cards, lanes, outbox
from core.delivery.cards import Face
from core.delivery.channel import Channels
from core.delivery.chats import Place
from core.delivery.markdown import escape
from core.delivery.outbox import Message
from core.projects import projects, sessions
from core.projects.sessions import State
from core.text import counted
from models.delivery import Card, Outbox
from models.projects import WorkSession

_MARKS = {State.WORKING: "⚙️", State.DELIVERED: "📦", State.STOPPED: "⏹"}


def card(session: WorkSession) -> str:
    minutes = int(sessions.TIME.total_seconds()) // 60
    used = (
        f"{session.rounds} of {sessions.ROUNDS} steps, {session.tokens:,} of {sessions.TOKENS:,} tokens, "
        f"{session.seconds // 60} of {minutes} minutes"
    )
    lead = f"{escape(agents.get(session.agent).name)}: {quoted(session.task, 200)}"
    return "\n".join(filter(None, [_heading(session), lead, escape(session.doing), f"_{used}_"]))


def face(session: WorkSession) -> Face:
    stop = button("Stop", "work.stop", session=session.id).kept()  # for `repaint` to finish
    return Face(f"work on {projects.name_of(session.project)}", [stop], session.id, menu=True)


def repaint(session: WorkSession, channels: Channels, now: datetime) -> bool:
    """False while an earlier state of the card is still on its way: edits never pile up."""
    is_painted, is_over = True, session.state != State.WORKING
    for shown in (one for one in cards.about(session.id) if is_over or not one.superseded):
        if Outbox.select().where(Outbox.card == shown, Outbox.state == lanes.PENDING).exists():
            is_painted = False
            continue
        channel = channels.get(shown.chat.channel)
        if shown.ref and channel and channel.edits:  # elsewhere it would be one more message, and perhaps a billed one
            _edit(shown, session, now)
        if is_over:
            cards.close(shown)
    return is_painted


def tell_result(turn: Turn, session: WorkSession) -> None:
    project = session.project
    reported = [
        wording.criterion_line(number, criterion)
        for number, criterion in enumerate(projects.sheet_of(project).criteria, start=1)
        if criterion.decisive and criterion.decisive.by == sessions.signature(session)
    ]
    if reported:
        reported.append(f"It reported on {counted(len(reported), 'point')}. Only you can verify.")
    buttons = [button("Review", "criteria.list", project=project.id).kept()] * bool(reported)
    turn.say(
        "\n\n".join(filter(None, [_heading(session), session.result, "\n".join(reported)])),
        Face(session.task, [*buttons, wording.back(project).kept()], project.id, prose=True),
        about=turn.person,
    )


def _heading(session: WorkSession) -> str:
    mark = _MARKS.get(State(session.state), "⚠️")
    return f"{mark} {wording.title(session.project)}, work session {session.number}: {session.state}"


def _edit(shown: Card, session: WorkSession, now: datetime) -> None:
    """It stays the same card. A new one would become the latest, and take what is typed for another."""
    row = outbox.post(Place(shown.chat, shown.thread), Message(card(session), replaces=shown.ref), now)
    if row and session.state == State.WORKING:
        row.change(card=shown, content=(row.content or {}) | {"labels": [one.label for one in face(session).buttons]})
