"""What Troth needs from a channel, and what it offers one."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, ClassVar, Protocol

from core.delivery.messages import Address, Arrival, Author, Event, File, Outgoing, Sent, Unconfirmed
from core.delivery.pacing import Pace


class Port(Protocol):
    """A running channel's way in."""

    async def accept(self, channel: str, arrivals: Sequence[Arrival], bookmarks: Mapping[str, Any] = {}) -> None:
        """Store events, and with them how far the channel has read. Acknowledge them only after this returns.

        A bookmark is anything that JSON can hold. None removes one.
        """

    async def bookmarks(self, channel: str) -> dict[str, Any]: ...

    async def bookmark(self, channel: str, name: str) -> Any: ...

    async def solely(self, role: str, work: Callable[[], Awaitable[None]], on_standby: Callable[[], None]) -> None:
        """Do `work` in only one of the processes that share a database. In the others this waits to take over."""

    async def unconfirmed(self, channel: str) -> list[Unconfirmed]: ...

    async def file(self, channel: str, message: str) -> File | None:
        """The file of a message that is on its way, for a platform that fetches files itself."""

    async def overview(self, channel: str, author: Author) -> str:
        """What is coming up for someone, in Markdown, for a page that only they see."""

    async def knows(self, channel: str, account: str) -> bool:
        """Whether this account belongs to someone who has been let in."""

    async def report(self, channel: str, problem: str) -> None:
        """Tell the owner of a fault that will not mend by itself."""

    async def is_quiet(self, channel: str) -> bool:
        """Whether everything accepted from this channel is handled, and everything for it is sent."""

    def wake(self) -> None:
        """The channel has become able to send."""


class Channel(ABC):
    name: ClassVar[str]
    title: ClassVar[str]  # its name as people write it
    pace = Pace()
    members: frozenset[str] = frozenset()  # account ids that the settings let in
    admits_insiders = False  # whether they also let in every `Author` who is one
    answers_strangers = True
    is_console = False  # whoever has it has the data folder, and so is the owner
    edits = False  # whether a message can be changed in place; if not, an edit is one more message
    bare_commands = False  # the platform keeps "/tasks" for itself, so "tasks" must do
    window: timedelta | None = None  # how long after a person's last message Troth may write freely
    reaches_past_window = False  # whether something can be sent even then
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
    async def read(self, payload: bytes, received_at: datetime) -> Event | None:
        """Translate a stored event; None if it is no concern of Troth's.

        After an `UnavailableError`, `UnclearError` or `ThrottledError` it is read again later. Any other parks it.
        """

    @abstractmethod
    async def send(self, message: Outgoing, part: int) -> Sent:
        """Send one part, counting from 0, or raise a `SendError`."""

    async def show_progress(self, address: Address, turn: str, text: str) -> None:  # noqa: B027
        """Show for a few seconds that an answer is coming, with its Markdown so far. Nothing depends on it."""

    def shows_numbers(self, labels: Sequence[str]) -> bool:
        """Whether these buttons are shown with the numbers that can be typed for them."""
        return False

    def invitation(self, code: str) -> str | None:
        """A link that sends `code` to Troth, where the platform has such links."""
        return None

    def outside_chat(self, text: str) -> str | None:
        """The chat that `text` is the address of, where the platform lets Troth write first to anyone."""
        return None

    def in_window(self, heard_at: datetime | None, at: datetime) -> bool:
        return self.window is None or (heard_at is not None and at < heard_at + self.window)

    def reaches(self, heard_at: datetime | None, at: datetime) -> bool:
        return self.reaches_past_window or self.in_window(heard_at, at)


Channels = Mapping[str, Channel]
