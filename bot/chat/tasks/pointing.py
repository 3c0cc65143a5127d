"""Which task someone means by "that", or by a name."""

from bot.chat.handoff import Unanswered
from bot.chat.turn import Turn
from core.delivery import cards
from core.delivery.markdown import prose
from core.schedule import search, tasks
from core.text import shorten
from models.schedule import Task

NOUN = r"(?:reminder|task|alarm|timer)"
THAT = rf"(?:that|this|it)(?: one| {NOUN})?|(?:the|my)(?: last)? {NOUN}|the last one"
NAMED = (
    rf"(?:(?:my|the) )?(?:{NOUN} (?:to |about |for |number |no\.? )?(?P<after>.+?)|(?P<before>.+?) {NOUN}"
    r"|(?:daily |morning )?(?P<briefing>briefing))|(?P<number>#\d+)"
)


def that(turn: Turn, *, moving: bool = False) -> tuple[Task | None, bool]:
    """The task last spoken of, and whether nothing has come between to make that doubtful.

    After a task's result, "change it to 6" is about what the result says, so no task is meant for `moving`.
    """
    history = [turn.replied_to] if turn.replied_to else cards.latest(turn.follows_on, turn.person, turn.asked_at)
    if moving and history and (face := cards.face_of(history[0])) and face.prose:
        return None, False
    if turn.replied_to is not None:
        return tasks.find(turn.caller, turn.replied_to.subject), True
    for card in history:
        if task := tasks.find(turn.caller, card.subject):
            lately = card.shown_at is None or turn.now - card.shown_at < cards.TYPED_WITHIN
            return task, lately and card is history[0] and not card.passed and not (turn.said and turn.said.quote)
    return None, False


def named(turn: Turn, name: str) -> list[Task]:
    """If no task fits, the model may know better."""
    if found := search.by_name(turn.caller, name, turn.now):
        return found
    raise Unanswered(lambda turn: turn.say(prose(not_found(name))), wants_action=True)


def not_found(name: str) -> str:
    return f"I found no reminder or task like “{shorten(name, 60)}”, so nothing was changed. /tasks lists them."
