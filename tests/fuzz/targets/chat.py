"""Commands, phrases and typed answers, through the router: a few messages, parted by blank lines."""

import zlib

from bot.chat import router
from bot.chat.handoff import Deferred, Unanswered
from bot.chat.turn import Turn
from core.delivery import chats
from core.delivery.messages import LONGEST_MESSAGE, Address, Author, Incoming, Said
from core.people import accounts
from core.people.roles import Caller
from core.schedule import tasks
from models.delivery import Outbox
from models.schedule import Task
from tests.fuzz.inputs import as_text
from tests.harness.world import GROUP, ONE, OWNER

LONGEST = LONGEST_MESSAGE
SOURCE = [
    "bot/chat/**/*.py",
    "core/learning/stated/*.py",
    "core/memory/forms.py",
    "core/attention/manner.py",
    "core/calendar/requests.py",
    "core/calendar/periods.py",
    "core/schedule/steps.py",
    "core/people/zones.py",
]
EXAMPLES = ["tests/bot/chat/**/*.py"]
_HAD = [
    "remind me Friday at 3pm to call the bank",
    "every Monday at 9, suggest three dinners for the week",
    "create a routine called bedtime: say lock the door; wait 10 minutes; say lights out",
    "/note The boiler was serviced in March",
    "new project: Paint the hall",
]
STARTS = [
    "remind me to ring Ada\n\ntomorrow at 8\n\nactually make it 4pm\n\nundo",
    "/tasks\n\n/tasks move 1 to Monday\n\n/tasks delete 2\n\n1",
    "/projects 1\n\n/goals add Buy paint\n\n/goals 1 deadline Friday\n\n/projects export 1",
    "remember that I prefer morning flights\n\nwhat do you remember about me?\n\nforget that I prefer morning flights",
    "tell me when my backup task fails\n\ntell me when a webhook arrives\n\n/watches\n\n/watches extend 1 3 days",
    "my time zone is Lisbon\n\n/settings\n\n/routines\n\n/runs\n\n/usage\n\n/people",
]
FOUND = [
    "/goals add Buy paint never ⟦ ⟧watch the deadline",
    "/routines new pills: ask for a poem; remind me in 1⟦ ⟧minute to take my pills",
]


async def prepare(world):
    await world.with_owner()
    await world.tell("/help", ONE)
    await world.tell("/help", OWNER, chat=GROUP)
    for text in _HAD:
        await world.tell(text, OWNER)


def check(data, install):
    """A message is answered, or handed on. What is handed on is left undone."""
    user, chat = [(OWNER, OWNER), (OWNER, OWNER), (OWNER, GROUP), (ONE, ONE)][zlib.crc32(data[:8]) % 4]
    address, now = Address("telegram", str(chat), is_group=chat == GROUP), install.clock.now()
    for number, text in enumerate(as_text(data).split("\n\n", 5)):
        account = accounts.find("telegram", str(user))
        if account is None or account.person is None:
            break  # they have had themselves removed
        incoming = Incoming(address, Author(str(user), "P", str(user)), str(number), now, Said(text))
        turn = Turn(install, Caller(account.person, chats.enter(address)), now, incoming)
        before = {row.id for row in Outbox.select(Outbox.id)}
        try:
            with turn.refusals_said():
                router._dispatch(turn)
        except Unanswered as unanswered:
            router._alert(turn)
            try:
                unanswered.explain(turn, "There is no model.")
            except Deferred:
                continue
        except Deferred:
            continue
        answers = list(Outbox.select().where(Outbox.id.not_in(before)))
        assert answers or chat == GROUP, "it gets no answer"
        assert all(row.content["text"].strip() or row.file for row in answers)
    for task in Task.select().where(Task.state == tasks.State.ACTIVE):
        assert task.title.strip()
        assert tasks.schedule_of(task).after(now) is not None
