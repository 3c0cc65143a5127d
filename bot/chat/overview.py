"""What is coming up, for a platform that gives each person a page of their own."""

from datetime import datetime

from bot.chat import door
from bot.chat.tasks import wording
from bot.chat.turn import Install, Turn
from core.delivery import chats
from core.delivery.markdown import escape
from core.delivery.messages import Address, Author
from core.people import admission
from core.people.roles import Caller
from core.schedule import tasks
from core.text import shorten

MOST = 20
_HINT = "Write to me in plain words, such as “remind me Friday at 3pm to call the bank”. /tasks changes what is set."


def compose(install: Install, channel: str, author: Author, now: datetime) -> str:
    person = admission.identify(install.channels, channel, author, now, direct=False)
    if person is None:
        return door.PRIVATE
    turn = Turn(install, Caller(person, chats.enter(Address(channel, author.direct_chat))), now)
    found = tasks.soonest(turn.caller, MOST + 1)
    entries = [f"**#{one.number}** {escape(shorten(one.title, 150))}\n{wording.status(turn, one)}" for one in found]
    if len(found) > MOST:
        entries[MOST] = "There are more."
    return "\n\n".join(["**Coming up**", *(entries or ["Nothing is set."]), _HINT])
