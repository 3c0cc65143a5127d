"""A handler runs inside a transaction, so it cannot wait. It raises one of these, and what it had done is undone."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any, NoReturn, TypeVar

from bot.chat.turn import Turn
from core.agent.model import Spend
from core.delivery.markdown import escape
from models.delivery import Card

T = TypeVar("T")


class Unanswered(Exception):  # noqa: N818
    """Pass the message to the model.

    `otherwise` answers it if no model can. With `wants_action`, the person is known to expect a change, and is told
    if none was made, however the model words its reply.
    """

    def __init__(self, otherwise: Callable[[Turn], None] | None = None, *, wants_action: bool = False) -> None:
        self.wants_action = wants_action
        self._otherwise = otherwise

    def explain(self, turn: Turn, markdown: str) -> None:
        with turn.refusals_said():
            if self._otherwise is None:
                turn.say(markdown)
            else:
                self._otherwise(turn)


class Deferred(Exception):  # noqa: N818
    """Do slow work outside the transaction, then go on with its result. Without `then`, the handler starts again.

    A tool's `then` returns its `Result`. If the work raises a `Refusal`, it is as if the handler had. Work that changes
    something outside says what in `once`, as in "sending the mail": after a crash it is not tried again, and the person
    hears that its outcome is unknown.
    """

    def __init__(
        self,
        work: Callable[[], Awaitable[Any]],
        then: Callable[[Turn, Any], Any] | None = None,
        spends: Spend | None = None,
        *,
        once: str | None = None,
    ) -> None:
        self.spends = spends or Spend()
        self.once = once
        self.undone: list[Callable[[Turn], None]] = []  # see `redoing`
        self._work = work
        self._then = then

    async def wait(self, again: Callable[[Turn], T]) -> Callable[[Turn], T]:
        """Do the work. Returns what is to be done next, in a transaction."""
        try:
            result = await self._work()
        except Exception as error:
            return partial(_raise, error)
        return again if self._then is None else partial(self._go_on, self._then, result)

    def redo(self, turn: Turn) -> None:
        for step in self.undone:
            step(turn)

    def _go_on(self, then: Callable[[Turn, Any], T], result: Any, turn: Turn) -> T:
        self.redo(turn)
        with redoing(self.redo):
            return then(turn, result)


@contextmanager
def redoing(step: Callable[[Turn], None]) -> Iterator[None]:
    """For a caller that has taken a step, which a `Deferred` from inside would undo: take it again after the wait."""
    try:
        yield
    except Deferred as deferred:
        deferred.undone.append(step)
        raise


def answering(card: Card | None) -> AbstractContextManager[None]:
    """While a card is being answered."""

    def close(turn: Turn) -> None:
        if card is not None:
            Card.update(content=None).where(Card.id == card.id).execute()  # the row in hand may think that it is closed
            turn.answering = card

    return redoing(close)


def outcome_unknown(doing: str) -> str:
    return f"⚠️ Troth stopped while {escape(doing)}, so I don't know whether that happened. I haven't tried again."


def _raise(error: Exception, _: Turn) -> NoReturn:
    raise error
