"""A watch's lines and buttons."""

from bot.chat.buttons import UNDO
from bot.chat.capability import button
from bot.chat.turn import Turn, quoted
from core.agent import agents
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape, prose
from core.people import reach
from core.text import shorten
from core.watch import stored, words
from models.watch import Watch


def title(watch: Watch) -> str:
    return quoted(stored.title_of(watch), 80)


def heading(watch: Watch) -> str:
    """Its name if it has one, and always what it really waits for."""
    return escape(f"{watch.title}: " * bool(watch.title) + f"when {words.when(watch)}")


def status(turn: Turn, watch: Watch) -> str:
    seen, lines = words.last_seen(watch), []
    if watch.problem is not None:
        lines.append(f"⚠️ {prose(watch.problem)}")
    if seen:
        is_current = watch.state == stored.State.ACTIVE and watch.check_at and not watch.problem
        lines.append(f"{'Now' if is_current else 'Last seen'}: {escape(seen)}")
    lines.append(escape(words.term(watch, turn.zone, turn.now)))
    if watch.delivery is not None:
        lines.append(
            f"By {'every channel' if watch.delivery == reach.EVERYWHERE else turn.install.title_of(watch.delivery)}"
        )
    if watch.task is not None:
        has_model = turn.install.models.name_for(agents.get(watch.task.agent_id).model) is not None
        lines.append(escape(words.work(watch)) + " There is no model yet, so that will fail." * (not has_model))
    return "\n".join(lines)


def receipt(turn: Turn, news: str, watch: Watch, *buttons: Button) -> None:
    turn.say(f"{news}: **#{watch.number}** {heading(watch)}\n{status(turn, watch)}", face(watch, *buttons))


def face(watch: Watch, *buttons: Button, matter: str = "") -> Face:
    """A card of another `matter` leaves the receipt its Undo."""
    return Face(shorten(stored.title_of(watch), 60), buttons, subject=watch.id + (matter and f":{matter}"))


def control(label: str, action: str, watch: Watch, **args: object) -> Button:
    return button(label, f"watch.{action}", watch=watch.id, **args)


def undo(action: str, watch: Watch, **args: object) -> Button:
    return control(UNDO, action, watch, **args)
