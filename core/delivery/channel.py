"""What Troth needs from a channel, and how a channel says that a send went wrong.

A channel only classifies an error. Retrying and giving up are decided once, in `sender`.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import datetime
from typing import ClassVar, Protocol

from core.delivery.messages import Address, Arrival, Event, Outgoing, Sent
from core.delivery.pacing import Pace


class SendError(Exception):
    """Its message is stored and shown to the owner, so it holds no secret and nobody's words."""


class UnavailableError(SendError):
    """The platform did not take the message, and may later."""


class UnclearError(SendError):
    """The platform may have the message: the request left, and no answer came back."""


class UnreachableError(SendError):
    """Nothing can be sent to this chat until someone there lets Troth back in."""


class RejectedError(SendError):
    """The platform will never take this message."""


class ThrottledError(SendError):
    def __init__(self, seconds: float) -> None:
        super().__init__("the platform asked Troth to slow down")
        self.seconds = seconds


class MovedError(SendError):
    def __init__(self, address: str) -> None:
        super().__init__("the chat has a new address")
        self.address = address


class Port(Protocol):
    """A running channel's way in."""

    async def accept(self, channel: str, arrivals: Sequence[Arrival]) -> None:
        """Store events. Acknowledge them to the platform only after this returns."""

    async def report(self, channel: str, problem: str) -> None:
        """Tell the owner of a fault that will not mend by itself."""

    async def is_quiet(self, channel: str) -> bool:
        """Whether everything accepted from this channel is handled, and everything for it is sent."""

    def wake(self) -> None:
        """The channel has become able to send."""


class Channel(ABC):
    name: ClassVar[str]
    pace = Pace()
    numbers_buttons = False  # whether it shows the number that can be typed for a button
    members: frozenset[str] = frozenset()  # account ids that the settings let in
    problem: str | None = None  # what is wrong now, with its fix

    @property
    def can_send(self) -> bool:
        return True

    @abstractmethod
    async def start(self, port: Port) -> None:
        """Begin listening, in the background."""

    @abstractmethod
    async def stop_listening(self) -> None:
        """Take in nothing more. Sending still works."""

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    def read(self, payload: bytes, received_at: datetime) -> Event | None:
        """Translate a stored event; None if it is no concern of Troth's. If this raises, the event is parked."""

    @abstractmethod
    async def send(self, message: Outgoing, part: int) -> Sent:
        """Send one part, counting from 0, or raise a `SendError`."""

    @abstractmethod
    async def show_progress(self, address: Address, turn: str, text: str) -> None:
        """Show for a few seconds that an answer is coming, with its Markdown so far. Nothing depends on it."""

    def invitation(self, code: str) -> str | None:
        """A link that sends `code` to Troth, where the platform has such links."""
        return None
