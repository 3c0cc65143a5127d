"""What /memory says of intentions, recent experiences and the whole. It is all counted or quoted, by no model."""

from collections import Counter

from bot.chat.capability import Capability
from bot.chat.memory.wording import day
from bot.chat.recall import keeping
from bot.chat.tasks import wording
from bot.chat.turn import Turn
from core.agent import history as recent
from core.delivery.markdown import escape, prose
from core.memory import values
from core.notes import notes
from core.notes.notes import Entry
from core.people.roles import Role
from core.recall import choices, history, words
from core.schedule import tasks
from core.text import counted, shorten

capability = Capability()
SHOWN = 3
_LATELY = 30  # notes


@capability.memory_section
def _intentions(turn: Turn) -> tuple[str, list[str]]:
    """Reminders alone are no memory of someone, and /memory counts them anyway."""
    coming = tasks.soonest(turn.caller, SHOWN) if _held(turn) else []
    return "Intentions", [f"{wording.title(task, 80)}, {wording.next_time(turn, task)}" for task in coming]


@capability.memory_section
def _experiences(turn: Turn) -> tuple[str, list[str]]:
    return "Recent experiences", [
        f"{escape(shorten(one.text, 120))} (note {one.number}, {day(turn, one.at)})" for one in _lately(turn)[:SHOWN]
    ]


@capability.memory_section
def _synthesis(turn: Turn) -> tuple[str, list[str]]:
    if not (held := _held(turn)):
        return "", []
    uses = Counter(word for one in _lately(turn) for word in dict.fromkeys(words.split(one.text)))
    themes = [word for word, count in uses.most_common() if count > 1 and len(word) > 3 and word not in words.SMALL]
    lately = f" Your notes keep coming back to: {escape(', '.join(themes[:4]))}." if themes else ""
    listed = " and ".join(filter(None, [", ".join(held[:-1]), held[-1]]))
    choices.record(turn.person, is_told=True)
    return "In short", [f"I hold {listed}, which /recall searches.{lately}", prose(keeping.notice(turn))]


def _held(turn: Turn) -> list[str]:
    """Nothing while it is no more than the recent conversation, of which /memory speaks anyway."""
    if turn.person.role == Role.GUEST:
        return []
    details, kept, past = len(values.of(turn.caller, turn.now)), notes.count(turn.person), history.count(turn.person)
    if not (details or kept) and past <= recent.count(turn.person, turn.now):
        return []
    counts = [(details, "detail", ""), (kept, "note", ""), (past, "exchange", " of history")]
    return [counted(count, noun) + rest for count, noun, rest in counts if count]


def _lately(turn: Turn) -> list[Entry]:
    entries = [] if turn.person.role == Role.GUEST else notes.latest(turn.caller, _LATELY)
    return [one for one in entries if not one.private]
